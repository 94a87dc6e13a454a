"""The builtins and libraries that the interpreter knows, and its way of calling those that it does not."""
