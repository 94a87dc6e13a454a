"""Finding a function's syntax tree, and walking it."""
