"""A trial that has been cut, as states and moves of the walk."""
