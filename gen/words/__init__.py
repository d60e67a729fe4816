"""Lowering of a plan to 64-bit word operations and claims about them."""
