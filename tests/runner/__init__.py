"""Runs file tests, self-checking programs and the examples in the docs."""
