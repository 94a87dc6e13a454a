"""The disk cache of results."""
