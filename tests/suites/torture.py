"""gcc's C torture tests: programs that abort when they were compiled wrongly."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tools.cases import Skip
from tools.paths import cached, minicc
from tools.process import Failure, check, run

EXCEPTIONS = Path(__file__).with_name("torture_exceptions.txt")
# What minicc may exit with, for each kind of exception.
COMPILER_STATUSES = {None: [0], "refused": [1], "gcc-only": [0, 1]}
RUN_SECONDS = 20
# Of the options that a test asks for, those that change what it means.
MEANINGFUL_FLAG = re.compile(
    r"-std=\w+|-f(?:wrapv|gnu89-inline|no-strict-aliasing|no-strict-overflow|instrument-functions)")


def unpack(folder: Path) -> None:
    check(["tar", "-xf", *Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz"), "--strip-components=5",
           "--wildcards", "*/gcc/testsuite/gcc.c-torture/execute/*"], folder, 900)


def read_exceptions() -> dict[str, str]:
    """The kind of each listed test."""
    lines = EXCEPTIONS.read_text().splitlines()
    rows = [line.split(maxsplit=2) for line in lines if line and not line.startswith("#")]
    for row in rows:
        if len(row) != 3 or row[1] not in COMPILER_STATUSES:
            raise SystemExit(f"{EXCEPTIONS}: expected a name, a kind and a reason: {' '.join(row)}")
    return {name: kind for name, kind, _ in rows}


def run_test(source: Path, exception: str | None, flags: list[str], folder: Path) -> None:
    requests = re.findall(r"dg-(?:additional-)?options.*", source.read_text("latin-1"))
    own_flags = MEANINGFUL_FLAG.findall(" ".join(requests))
    compiled = run([minicc(), "--verify-each", "-w", *flags, *own_flags, source, "-lm",
                    "-o", "program"], folder)
    if compiled.status not in COMPILER_STATUSES[exception]:
        raise Failure(compiled.report() + (f", but listed as {exception}" if exception else ""))
    if exception:
        raise Skip(exception)
    if (result := run(["./program"], folder, RUN_SECONDS)).status != 0:
        raise Failure(f"$ {compiled.command}\n{result.report()}")


def tests() -> dict[str, Callable[[list[str], Path], None]]:
    exceptions = read_exceptions()
    return {source.stem: partial(run_test, source, exceptions.get(source.stem))
            for source in sorted(cached("sources/torture", unpack).glob("*.c"))}
