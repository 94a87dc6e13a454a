"""The letter sweep. docs/method.md tells each step under the name that it has here."""
