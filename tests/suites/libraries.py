"""The benchmark programs as tests: each must print what gcc's build of it prints."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.catalog import PROGRAMS, Program
from tools.paths import minicc
from tools.process import check, expect_output


def run_program(program: Program, flags: list[str], folder: Path) -> None:
    command = program.build([minicc(), "--verify-each", *flags], folder)
    expect_output(program.expected, check(command))


def tests() -> dict[str, Callable[[list[str], Path], None]]:
    return {program.name: partial(run_program, program) for program in PROGRAMS}
