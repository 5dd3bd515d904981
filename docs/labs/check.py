#!/usr/bin/env python3
"""Checks the answer to a lab, and stops at the first of the lab's goals that it does not meet."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from checker.compiler import Wrong
from checker.goals import GOALS, Attempt
from checker.own_pass import PassAttempt
from checker.variants import folder_of, task_of

PASS_LAB = 6


def checks_of(lab: int, answer: Path, seed: str | None) -> list[tuple[str, Callable[[], object]]]:
    if lab != PASS_LAB:
        attempt = Attempt(answer, task_of(lab, seed))
        return [(claim, partial(goal, attempt)) for claim, goal in GOALS[lab]]
    own = PassAttempt(answer, seed)
    return [("the pass compiles", lambda: own.compiler),
            ("the verifier accepts what it makes", lambda: own.result),
            ("that does what the original does", own.same_results),
            ("no mul, udiv or urem by a power of two is left", own.nothing_costly),
            ("each change has a remark", own.has_remarks)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lab", type=int, choices=sorted([*GOALS, PASS_LAB]))
    parser.add_argument("answer", type=Path, nargs="?")
    parser.add_argument("--start", action="store_true", help="print the starting file instead")
    parser.add_argument("--seed", help="any text, such as a student's name; it picks a variant")
    options = parser.parse_intermixed_args()
    if options.start == bool(options.answer):
        parser.error("give either a file to check, or --start")
    if options.start:
        print((folder_of(PASS_LAB) / "start.h").read_text() if options.lab == PASS_LAB
              else task_of(options.lab, options.seed).start, end="")
        return 0
    if not options.answer.is_file():
        parser.error(f"there is no file '{options.answer}'")

    for claim, check in checks_of(options.lab, options.answer, options.seed):
        try:
            check()
        except Wrong as wrong:
            print(f"FAIL  {claim}\n{str(wrong).rstrip()}")
            return 1
        print(f"ok    {claim}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
