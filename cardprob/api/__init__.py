"""The entry points, the built-ins' names, and the cache."""
