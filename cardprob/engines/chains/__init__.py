"""Play that can come back to where it has been, and long runs of draws with replacement."""
