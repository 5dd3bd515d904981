#!/usr/bin/env python3
"""Checks every file of a folder as an answer to one lab, and prints a row for each."""

import argparse
import csv
import json
import os
import re
import resource
import signal
import subprocess
import sys
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path
from tempfile import TemporaryDirectory

from checker.compiler import LABS, minicc
from checker.goals import GOALS

LONGEST_DETAIL = 2000
OUT_OF_MEMORY = re.compile(r"^(minicc: error: (out of|.*allocate) memory|MemoryError)", re.M)


@dataclass
class Grade:
    file: str
    result: str  # pass, fail, timeout, memory or error
    goals_met: int
    goals: int
    failed_goal: str
    detail: str


def run_checker(answer: Path, options: argparse.Namespace) -> tuple[int | None, str]:
    """The status, or None if time ran out, and the output."""
    seed = [f"--seed={answer.stem}"] if options.variants else []
    memory = options.megabytes << 20
    with TemporaryDirectory() as scratch, subprocess.Popen(
            [sys.executable, LABS / "check.py", str(options.lab), *seed, f"./{answer.name}"],
            cwd=answer.parent, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
            errors="replace", start_new_session=True,
            env={**os.environ, "TMPDIR": scratch, "PYTHONIOENCODING": "utf-8:replace",
                 "PATH": f"{minicc().parent}:{os.environ['PATH']}"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (memory, memory))) as checker:
        try:
            output = checker.communicate(timeout=options.seconds)[0]
            return checker.returncode, output
        except subprocess.TimeoutExpired:
            os.killpg(checker.pid, signal.SIGKILL)
            return None, checker.communicate()[0]


def grade(answer: Path, options: argparse.Namespace) -> Grade:
    name = os.fsencode(answer.name).decode(errors="backslashreplace")
    claims = [claim for claim, _ in GOALS[options.lab]]
    if answer.is_symlink() or not answer.is_file():
        return Grade(name, "error", 0, len(claims), "", "it is not a regular file")
    status, output = run_checker(answer, options)
    met = 0
    while met < len(claims) and output.startswith(line := f"ok    {claims[met]}\n"):
        output, met = output.removeprefix(line), met + 1
    if status == 0:
        return Grade(name, "pass", met, len(claims), "", "")
    claim = claims[min(met, len(claims) - 1)]
    detail = output.removeprefix(f"FAIL  {claim}\n")
    result = ("timeout" if status is None
              else "memory" if OUT_OF_MEMORY.search(detail)
              else "fail" if detail != output else "error")
    return Grade(name, result, met, len(claims), claim, detail.rstrip()[:LONGEST_DETAIL])


def as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r\n]", cell) else cell


def positive(text: str) -> int:
    if int(text) <= 0:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Lab 6 is left out: its answers are C++, which runs natively.")
    parser.add_argument("lab", type=int, choices=GOALS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--format", choices=("csv", "json"), default="csv")
    parser.add_argument("--variants", action="store_true",
                        help="take each file's name, without its suffix, as its seed")
    parser.add_argument("--seconds", type=positive, default=30, help="for each; 30 by default")
    parser.add_argument("--megabytes", type=positive, default=2048,
                        help="of address space, for each process; 2048 by default")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"there is no folder '{options.folder}'")

    grades = [grade(answer, options) for answer in sorted(options.folder.iterdir())]
    if options.format == "json":
        print(json.dumps([asdict(each) for each in grades], indent=2))
    else:
        csv.writer(sys.stdout, lineterminator="\n").writerows(
            [[column.name for column in fields(Grade)],
             *([as_text(cell) for cell in astuple(each)] for each in grades)])


if __name__ == "__main__":
    main()
