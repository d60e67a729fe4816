"""Bounds, and where to reduce."""
