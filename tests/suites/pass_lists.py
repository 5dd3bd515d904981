"""Random lists for --passes and --disable-pass. Each must work, or be refused with its reason."""

import random
import re
from functools import cache
from pathlib import Path

from tests.suites.random_programs import GENERATORS
from tools.cases import Skip
from tools.paths import minicc
from tools.process import Failure, check

LISTS_PER_PROGRAM = 4
REFUSAL = re.compile(r"error: the pass '[\w-]+' cannot follow '[\w-]+': it ")


@cache
def table() -> list[tuple[str, bool]]:
    """The label of each row, and whether it can be disabled."""
    rows = [line.split() for line in check([minicc(), "--list-passes"]).splitlines()]
    return [(row[0], row[1] != "-O0") for row in rows]


def random_list(rng: random.Random) -> str:
    if rng.random() < 0.25:
        optional = [label for label, is_optional in table() if is_optional]
        return "--disable-pass=" + ",".join(rng.sample(optional, rng.randint(1, 8)))
    labels = [label for label, _ in table() if not re.search(r"\.\D", label)]
    selection = labels.index("select")
    # Most lists keep the forms in order, since any other is refused before a pass runs.
    names = ["build-ssa"] * rng.randint(0, 1)
    names += rng.choices(labels[:selection], k=rng.randint(1, 30))
    names += [label for label in labels[selection:] if rng.random() < 0.6]
    if rng.random() < 0.2:
        names.insert(rng.randint(0, len(names)), rng.choice(labels[selection:]))
    return "--passes=" + ",".join(names)


def try_seed(seed: int, folder: Path) -> None:
    rng = random.Random(seed)
    program = GENERATORS["mir" if seed % 2 else "loops"](seed, folder)
    worked = 0
    for _ in range(LISTS_PER_PROGRAM):
        try:
            program.verify(["-O2", "--pipeline-all", random_list(rng)])
            worked += 1
        except Failure as failure:
            if not REFUSAL.search(str(failure)):
                raise
    if not worked:
        raise Skip("every list was refused")
