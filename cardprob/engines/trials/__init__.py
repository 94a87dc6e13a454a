"""Solving a trial: which engine takes it, the interpreter's attempts, and replay."""
