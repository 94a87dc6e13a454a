"""Lists, tuples and deques, and the forms in which they hold cards."""
