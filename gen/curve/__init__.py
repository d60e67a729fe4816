"""The mathematics: Cantor's algorithm, Kummer surfaces, curve files, group-law checks."""
