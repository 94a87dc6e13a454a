"""The interpreter's own lists, dicts, objects and other values, and what can be done with any value."""
