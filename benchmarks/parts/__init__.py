"""The parts of `./dev bench`. Each prints its own tables, and can run alone."""
