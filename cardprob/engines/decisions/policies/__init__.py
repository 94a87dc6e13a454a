"""Policies: the one that a solve finds, its table, and a user's own."""
