"""What a prime allows: representations, and ways to reduce."""
