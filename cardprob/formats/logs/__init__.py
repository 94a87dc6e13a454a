"""Logs of deals, and of whole shuffled decks."""
