"""Cuts: play stops, all that it still needs is frozen, and a later leg goes on from there."""
