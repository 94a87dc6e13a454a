"""What a user's real functions reach outside themselves: globals, closures and random generators."""
