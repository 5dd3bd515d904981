"""Random choices among the ways in which minicc can compile a program."""

import random
from functools import cache

from tools.cases import Skip
from tools.process import check

FEATURE_LEVELS = ["-march=x86-64", "-mssse3", "-march=x86-64-v2", "-mavx", "-march=x86-64-v3"]

# One of each row is taken. An empty string leaves the default.
CHOICES = [
    ["", "", *(f"--regalloc={name}" for name in ("bottom-up", "fast", "top-down", "global"))],
    ["", "--pipeline-all", "--pipeline-all"],
    ["--pipeliner=classic", "--pipeliner=peeling", "--pipeliner=validate"],
    ["", "", "", "-mtune=textbook"],
    ["", "", "--tail-dup-size=12", "--tail-dup-size=40"],
    ["", "", "", "--registers=6", "--registers=9"],
    ["", "", "", "-fPIC"],
    ["", "", "-march=x86-64-v2", "-march=x86-64-v3 -ffp-contract=off"],
]


def varied_flags(level: int, seed: int) -> list[str]:
    rng = random.Random(f"{level} {seed}")
    flags = [flag for row in CHOICES for flag in rng.choice(row).split()]
    return ["-Os" if level == 2 and rng.randrange(5) == 0 else f"-O{level}", *flags]


@cache
def feature_macros(*flags: str) -> frozenset[str]:
    text = check(["gcc", *flags, "-dM", "-E", "-xc", "/dev/null"])
    return frozenset(name for line in text.splitlines() if (name := line.split()[1]).isupper())


def require_processor(flags: list[str]) -> None:
    """Skips the test unless this machine can run what the -m flags among `flags` allow."""
    wanted = [flag for flag in flags if flag.startswith("-m") and not flag.startswith("-mtune")]
    if wanted and (missing := feature_macros(*wanted) - feature_macros("-march=native")):
        raise Skip(f"this processor lacks {min(missing)}")
