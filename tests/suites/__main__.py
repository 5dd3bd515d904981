"""Runs one of the long suites, with --verify-each, at each optimization level.

A test that fails leaves its files, and report.txt, in build/suites/SUITE/NAME.
"""

import argparse
import random
import shlex
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tests.suites import (corruptions, hardened, intrinsics, libraries, packages, pass_lists,
                          projects, remarks, torture, validation)
from tests.suites.flags import varied_flags
from tests.suites.random_programs import GENERATORS, compare_mir_batch
from tests.suites.workspace import failed_tests, workspace
from tools.cases import Case, Skip, add_jobs_option, run_cases
from tools.paths import emptied
from tools.process import Failure

# A test takes minicc's flags and an empty folder.
Test = Callable[[list[str], Path], None]

FIXED_SUITES: dict[str, Callable[[], dict[str, Test]]] = {
    "torture": torture.tests, "libraries": libraries.tests, "projects": projects.tests,
    "hardened": hardened.tests, "validate": validation.tests, "intrinsics": intrinsics.tests,
    "packages": packages.tests}
# About one Csmith program in eight never ends, and is skipped.
DEFAULT_COUNTS = {"csmith": 600, "csmith-small": 1000, "abi": 105, "loops": 500, "mir": 10_000,
                  "corruptions": 1150, "pass-lists": 400, "remarks": 400, "vectors": 100}


def run_test(name: str, test: Test, options: argparse.Namespace) -> None:
    """A test that is skipped at one level is still tried at the others, where it may fail."""
    skip = None
    with workspace(options.suite, name) as folder:
        for level in options.levels:
            try:
                test([f"-O{level}", *options.flags], emptied(folder))
            except Skip as reason:
                skip = reason
            except Failure as failure:
                raise Failure(f"with -O{level}:\n{failure}") from None
    if skip:
        raise skip


def run_seed(seed: int, options: argparse.Namespace) -> None:
    with workspace(options.suite, str(seed)) as folder:
        if options.suite == "corruptions":
            return corruptions.try_seed(seed, folder)
        if options.suite == "pass-lists":
            return pass_lists.try_seed(seed, folder)
        if options.suite == "remarks":
            return remarks.try_seed(seed, folder)
        program = GENERATORS[options.suite](seed, folder)
        for level in options.levels:
            flags = varied_flags(level, seed) if options.vary else [f"-O{level}"]
            program.verify(flags + options.flags)


def run_batch(seeds: range, options: argparse.Namespace) -> None:
    for level in options.levels:
        flags = varied_flags(level, seeds.start) if options.vary else [f"-O{level}"]
        with workspace("mir-batches", f"{seeds.start}-O{level}") as folder:
            compare_mir_batch(seeds, flags + options.flags, folder)


def batch_cases(_: list[str], options: argparse.Namespace) -> list[Case]:
    seeds = range(options.seed, options.seed + (options.count or DEFAULT_COUNTS["mir"]))
    batches = [seeds[start:start + options.batch] for start in range(0, len(seeds), options.batch)]
    return [Case(f"mir {batch[0]} to {batch[-1]}", partial(run_batch, batch, options))
            for batch in batches]


def random_cases(names: list[str], options: argparse.Namespace) -> list[Case]:
    if not all(name.isdecimal() for name in names):
        raise SystemExit(f"error: the tests of {options.suite} are named by their seeds")
    count = options.count or DEFAULT_COUNTS[options.suite]
    seeds = map(int, names) if names else range(options.seed, options.seed + count)
    return [Case(f"{options.suite} {seed}", partial(run_seed, seed, options)) for seed in seeds]


def fixed_cases(names: list[str], options: argparse.Namespace) -> list[Case]:
    tests = FIXED_SUITES[options.suite]()
    for name in set(names) - set(tests):
        raise SystemExit(f"error: {options.suite} has no test '{name}'")
    names = names or list(tests)
    if options.count and options.count < len(names):
        names = sorted(random.Random(options.seed).sample(names, options.count))
    return [Case(name, partial(run_test, name, tests[name], options)) for name in names]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev suite", description=__doc__)
    parser.add_argument("suite", choices=[*FIXED_SUITES, *DEFAULT_COUNTS])
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only these tests or seeds")
    parser.add_argument("--failed", action="store_true",
                        help="run only the tests that failed when they last ran")
    parser.add_argument("-O", dest="levels", type=int, choices=range(3), action="append",
                        help="a level to test; may be repeated (default: all three)")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more flags for minicc")
    parser.add_argument("--vary", action="store_true",
                        help="give each random program a random allocator, expander and so on")
    parser.add_argument("-n", "--count", type=int, metavar="N",
                        help="how many random programs, or how large a sample of the other suites")
    parser.add_argument("--seed", type=int, default=1, help="the first seed, or the sample's")
    parser.add_argument("--batch", type=int, metavar="N",
                        help="for mir: build N programs as one, and without --verify-each")
    parser.add_argument("--brief", action="store_true", help="print one line for each failure")
    add_jobs_option(parser)
    options = parser.parse_intermixed_args()
    options.levels = options.levels or range(3)

    if options.batch is not None and (options.batch < 1 or options.suite != "mir"
                                      or options.names or options.failed):
        parser.error("--batch takes a positive number, and is for a range of seeds of mir")

    names = options.names + (failed_tests(options.suite) if options.failed else [])
    if options.failed and not names:
        print("no test failed when it last ran")
        return 0
    select: Callable[[list[str], argparse.Namespace], list[Case]]
    select = random_cases if options.suite in DEFAULT_COUNTS else fixed_cases
    select = batch_cases if options.batch else select
    cases = select(list(dict.fromkeys(names)), options)
    return 0 if run_cases(cases, options.jobs, options.brief) else 1


if __name__ == "__main__":
    sys.exit(main())
