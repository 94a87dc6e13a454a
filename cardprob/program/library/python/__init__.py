"""Python's builtins and standard library, as a trial uses them."""
