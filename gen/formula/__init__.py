"""Formula files: read, evaluate, count and specialise op graphs."""
