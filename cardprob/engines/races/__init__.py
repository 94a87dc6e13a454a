"""Races and counts of patterns, which the sweep or the walk takes."""
