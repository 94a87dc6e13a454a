"""The walk in draw order, which solves any game."""
