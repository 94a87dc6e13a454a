"""Functions that score many deals in one call."""
