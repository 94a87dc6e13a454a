"""Whole casino games: trials that read their cards only by scores, and tell them to the player."""
