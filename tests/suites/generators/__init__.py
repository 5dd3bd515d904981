"""Seeded generators of C programs that have no undefined behaviour."""
