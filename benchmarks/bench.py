"""What every part of the benchmarks works with: the choices made, builds, and failures."""

import argparse
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from benchmarks.catalog import PROGRAMS, Program
from benchmarks.measure import CLOCKS, Job, Stopwatch
from tools.paths import ROOT, emptied, minicc
from tools.process import Failure, check

Item = TypeVar("Item")
Row = TypeVar("Row")

FOLDER = ROOT / "build/bench"


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.stopwatch = Stopwatch(CLOCKS[options.clock], options.seconds)
        self.failed = False

    def levels(self, *default: int) -> list[int]:
        return list(self.options.levels or default)

    def minicc(self, level: int, *flags: str) -> list[str]:
        return [minicc(), f"-O{level}", *self.options.flags, *flags]

    def programs(self, default: Iterable[Program] = PROGRAMS) -> dict[str, Program]:
        named = [program for program in PROGRAMS if program.name in self.options.names]
        return {program.name: program for program in named or default}

    def rows(self, items: Mapping[str, Item], measure: Callable[[Item], Row]) -> dict[str, Row]:
        """An item that fails is reported and left out, so that it does not cost the others."""
        rows: dict[str, Row] = {}
        for name, item in items.items():
            if sys.stderr.isatty():
                print(f"\x1b[K[{len(rows)} of {len(items)}] {name}", end="\r", file=sys.stderr)
            try:
                rows[name] = measure(item)
            except Failure as failure:
                self.failed = True
                print(f"FAIL {name}\n{failure}\n", flush=True)
        if sys.stderr.isatty():
            print("\x1b[K", end="", file=sys.stderr, flush=True)
        return rows

    def run_times(self, program: Program, builds: Mapping[str, Path]) -> dict[str, float]:
        """Runs the program in each folder, and checks what it prints."""
        jobs = {name: run_job(program, folder) for name, folder in builds.items()}
        return {name: cost.seconds for name, cost in self.stopwatch.race(jobs).items()}


def run_job(program: Program, folder: Path) -> Job:
    return Job(program.run_command(folder), folder, program.expected)


def label(compiler: list[str]) -> str:
    return " ".join(["minicc" if compiler[0] == minicc() else compiler[0], *compiler[1:]])


def work_folder(name: str, compiler: list[str]) -> Path:
    return emptied(FOLDER / name / label(compiler).replace(" ", "").replace("/", "_"))


def build(program: Program, compiler: list[str]) -> Path:
    """A folder with the program as minicc builds it."""
    folder = work_folder(program.name, compiler)
    program.build(compiler, folder)
    return folder


def code_size(objects: list[Path]) -> int:
    """The bytes of machine code in some object files."""
    sections = map(str.split, check(["size", "-A", *objects]).splitlines())
    return sum(int(words[1]) for words in sections if words and words[0].startswith(".text"))
