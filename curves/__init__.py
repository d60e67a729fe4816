"""The built-in curve files."""
