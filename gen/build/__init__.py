"""Write a library, assemble it, link it, load it."""
