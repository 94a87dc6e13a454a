"""What a user's Python means. The interpreter runs a trial once, down both sides of every branch."""
