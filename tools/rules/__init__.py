"""The fold rules: their notation, the matcher that is made of them, and their proofs."""
