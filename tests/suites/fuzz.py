"""Compiles random programs in random ways until the time is up, and reduces those that fail.

A failure leaves the original, the reduced program and blame.txt in build/suites/KIND/SEED.
"""

import argparse
import itertools
import random
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial

from tests.suites.flags import varied_flags
from tests.suites.random_programs import GENERATORS, Program
from tests.suites.reduce import blame, isolate_signature, shrink_c, shrink_mir
from tests.suites.workspace import workspace
from tools.cases import Case, add_jobs_option, run_cases
from tools.process import Failure

# Programs of each kind in a round, so that each kind gets a fair share of the time.
ROUND = {"csmith": 1, "csmith-small": 3, "abi": 1, "loops": 3, "mir": 30}


def investigate(kind: str, seed: int, program: Program, flags: list[str], seconds: int) -> str:
    folder = program.source.parent
    shutil.copy(program.source, program.source.with_stem("original"))
    if kind == "abi":
        program = isolate_signature(seed, flags, folder)
    elif seconds > 0:
        program = (shrink_mir if kind == "mir" else shrink_c)(program, flags, seconds)
    return blame(program, flags)


def try_seed(kind: str, seed: int, reduce_seconds: int) -> None:
    with workspace(kind, str(seed)) as folder:
        program = GENERATORS[kind](seed, folder)
        for level in range(3):
            flags = varied_flags(level, seed)
            try:
                program.verify(flags)
            except Failure as failure:
                verdict = investigate(kind, seed, program, flags, reduce_seconds)
                raise Failure(f"{failure}\n{verdict}\n"
                              f"repeat with ./dev suite {kind} {seed} --vary") from None


def cases(options: argparse.Namespace, tried: Counter[str]) -> Iterator[Case]:
    deadline = time.monotonic() + options.seconds
    kinds = options.kinds or ROUND
    for kind in itertools.cycle([kind for kind in kinds for _ in range(ROUND[kind])]):
        if time.monotonic() > deadline:
            return
        seed = options.seed + tried[kind]
        tried[kind] += 1
        yield Case(f"{kind} {seed}", partial(try_seed, kind, seed, options.reduce_seconds))


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**7),
                        help="the first seed (default: a random one)")
    parser.add_argument("--seconds", type=int, default=600, help="the time budget (default: 600)")
    parser.add_argument("--reduce-seconds", type=int, default=600, metavar="SECONDS",
                        help="the time to reduce a failure; 0 for none (default: 600)")
    parser.add_argument("--only", dest="kinds", choices=ROUND, action="append",
                        help="one kind of program; may be repeated")
    add_jobs_option(parser)
    options = parser.parse_args()
    print(f"seed {options.seed}", flush=True)
    tried: Counter[str] = Counter()
    passed = run_cases(cases(options, tried), options.jobs)
    print("tried", ", ".join(f"{count} {kind}" for kind, count in tried.items()))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
