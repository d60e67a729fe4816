"""The C test and timing harness."""
