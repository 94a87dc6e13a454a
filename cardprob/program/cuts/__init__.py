"""Cuts: play stops, all that it still needs is frozen, and a later leg goes on from there.

A statement in which play is cut is *lowered* to single operations, with each finished part in a temporary.
A loop's iterator gets a variable, and a builtin that was reading a generator is replaced by the prelude's.
What is left of each function is then ordinary syntax, which repeats nothing. Backward dataflow on it finds
the *live* variables.
"""
