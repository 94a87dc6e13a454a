"""Perfect randomness for a trial that CPython itself plays, one path at a time."""
