"""The readers of users' files. What can be read in two ways is refused."""
