"""Exact answers: a registry, and a folder for each way of counting."""
