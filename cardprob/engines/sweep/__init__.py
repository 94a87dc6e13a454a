"""The letter sweep. docs/method.md gives the idea, and `letter` the steps."""
