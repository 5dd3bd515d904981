"""Runs the file tests, programs and marked pages under the given paths, or all of them."""

import argparse
import shlex
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tests.runner.file_test import run_file_test
from tests.runner.page import has_examples, run_page
from tests.runner.program import VARIANTS, run_program
from tools.cases import Case, add_jobs_option, run_cases
from tools.paths import ROOT

EVERYTHING = ["tests/files", "tests/programs", "examples", "docs", "README.md"]


def is_test(path: Path) -> bool:
    if path.suffix == ".md":
        return has_examples(path)
    if path.is_relative_to(ROOT / "tests/files"):
        return path.suffix in (".c", ".mir", ".test") and "inputs" not in path.parts[-3:]
    is_program = path.is_relative_to(ROOT / "tests/programs") or path.parent == ROOT / "examples"
    return is_program and path.suffix in (".c", ".mir") and "inputs" not in path.parts[-3:]


def find_tests(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        yield from filter(is_test, sorted(path.rglob("*")) if path.is_dir() else [path])


def make_case(path: Path, options: argparse.Namespace) -> Case:
    name = str(path.relative_to(ROOT) if path.is_relative_to(ROOT) else path)
    if path.suffix == ".md":
        return Case(name, partial(run_page, path, options.update))
    if path.is_relative_to(ROOT / "tests/files"):
        return Case(name, partial(run_file_test, path))
    return Case(name, partial(run_program, path, options.variants, options.flags))


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev test", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    parser.add_argument("--only", default="", metavar="TEXT",
                        help="build programs only in the ways whose flags hold TEXT, such as "
                        "--only='-O0 --emit=obj' or --only=nasm")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more flags for programs")
    parser.add_argument("--update", action="store_true",
                        help="rewrite the outputs in a page that are no longer true")
    parser.add_argument("--list", action="store_true", help="print the tests' names and run none")
    add_jobs_option(parser)
    options = parser.parse_args()
    options.variants = [variant for variant in VARIANTS if options.only in str(variant)]
    if not options.variants:
        parser.error("--only matches none of:\n" + "\n".join(map(str, VARIANTS)))
    for path in options.paths:
        if not path.exists():
            parser.error(f"no such file: {path}")

    paths = [path.resolve() for path in options.paths]
    paths = paths or [ROOT / name for name in EVERYTHING if (ROOT / name).exists()]
    cases = [make_case(path, options) for path in find_tests(paths)]
    if options.list:
        print(*(case.name for case in cases), sep="\n")
        return 0
    return 0 if run_cases(cases, options.jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
