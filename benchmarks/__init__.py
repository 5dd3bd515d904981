"""Measures minicc beside tcc, gcc and clang."""
