"""Solving a trial from one run of the interpreter, by counting the diagram of its outcome."""
