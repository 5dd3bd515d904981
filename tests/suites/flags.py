"""Random choices among the ways in which minicc can compile a program."""

import random

# One of each row is taken. An empty string leaves the default.
CHOICES = [
    ["", "", *(f"--regalloc={name}" for name in ("bottom-up", "fast", "top-down", "global"))],
    ["", "--pipeline-all", "--pipeline-all"],
    ["--pipeliner=classic", "--pipeliner=peeling", "--pipeliner=validate"],
    ["", "", "", "-mtune=textbook"],
    ["", "", "--tail-dup-size=12", "--tail-dup-size=40"],
    ["", "", "", "--registers=6", "--registers=9"],
    ["", "", "", "-fPIC"],
]


def varied_flags(level: int, seed: int) -> list[str]:
    rng = random.Random(f"{level} {seed}")
    return [f"-O{level}", *(flag for row in CHOICES if (flag := rng.choice(row)))]
