#!/usr/bin/env python3
"""Checks the answer to a lab: minicc must accept it, its test must pass, and it must meet the
lab's goals."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path

LABS = Path(__file__).resolve().parent
TEST_SECONDS = 10
TABLE_LINE = '  {"cheapen", cheapen, 1, Local, Generic, "shift instead of multiplying"},\n'
# What ninja and make print around the compiler's messages.
BUILD_CHATTER = re.compile(r"^(\[|FAILED:|ninja:|g?make|.*lab_table\.cpp).*\n", re.MULTILINE)

# Given the answer as minicc prints it, a goal's function returns what falls short, if anything.
Goal = tuple[str, Callable[[str], str]]


class Wrong(Exception):
    """The answer fails a check. The text says how."""


def lines_with(pattern: str, mir: str) -> list[str]:
    return [line for line in mir.splitlines() if re.search(pattern, line)]


def at_most(limit: int, pattern: str) -> Callable[[str], str]:
    def excess(mir: str) -> str:
        found = lines_with(pattern, mir)
        return "\n".join(found) if len(found) > limit else ""
    return excess


def slots_in_loop(mir: str) -> str:
    """Looks at every block that can reach itself, whatever its name and place."""
    blocks = dict(re.findall(r"^([\w.]+):.*\n((?:  .*\n)+)", mir, re.MULTILINE))
    reach = {name: blocks.keys() & re.split(r"[ ,]+", code.splitlines()[-1])
             for name, code in blocks.items()}
    for middle, start in product(blocks, blocks):  # Warshall's transitive closure
        if middle in reach[start]:
            reach[start] |= reach[middle]
    return at_most(0, r"\$")("".join(blocks[name] for name in blocks if name in reach[name]))


def slow_schedule(mir: str) -> str:
    interval = re.search(r": ii (\d+)", mir)
    if not interval:
        return "the loop has no schedule"
    return f"II is {interval[1]}" if int(interval[1]) > 3 else ""


GOALS: dict[int, list[Goal]] = {
    1: [("no variable is in memory", at_most(0, r"^  slot ")),
        ("it has no more phis than it needs", at_most(4, r"= phi "))],
    2: [("only one branch is left", at_most(1, r"^  (branch|switch) |= select "))],
    3: [("II is as low as it can be", slow_schedule)],
    4: [("rbx and r12 are its only callee-saved registers", at_most(0, r"\b(rbp|r1[345]):")),
        ("the loop uses no slot", slots_in_loop)],
    5: [],
    6: [("no mul, udiv or urem by a power of two is left",
         at_most(0, r"= (mul|udiv|urem) .*, (8|16)$"))],
}


def run(*command: str | Path, seconds: int | None = None) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                              timeout=seconds)
    except subprocess.TimeoutExpired:
        raise Wrong(f"it is still running after {seconds} seconds") from None
    if done.returncode != 0:
        raise Wrong(done.stdout + done.stderr or f"it ended with status {done.returncode}")
    return done.stdout


def check(claim: str, attempt: Callable[[], str]) -> str:
    """Prints whether the attempt succeeds, and ends the run if it does not."""
    try:
        result = attempt()
    except Wrong as wrong:
        print(f"FAIL  {claim}\n{str(wrong).rstrip()}")
        sys.exit(1)
    print(f"ok    {claim}", flush=True)
    return result


def meet(shortfall: str) -> str:
    if shortfall:
        raise Wrong(shortfall)
    return ""


def build_with_pass(minicc: Path, answer: Path) -> str:
    """Builds minicc-lab beside minicc, from a copy of the pass table that has one more line."""
    build = minicc.parent.parent
    if not (build / "CMakeCache.txt").exists():
        raise Wrong(f"{minicc} is not in a build folder; run ./dev build")
    settings = (build / "CMakeCache.txt").read_text()
    root = Path(re.findall(r"^minicc_SOURCE_DIR:STATIC=(.*)", settings, re.MULTILINE)[0])
    table = (root / "driver/pass_table.cpp").read_text()
    if '{"cheapen"' in table:
        raise Wrong("the pass is in driver/pass_table.cpp already, so minicc itself runs it")
    table = re.sub(r'^ *\{"build-ssa".*\n', lambda line: line[0] + TABLE_LINE, table, 1, re.M)
    (build / "driver/lab_table.cpp").write_text(f'#include "{answer.resolve()}"\n{table}')
    try:
        run("cmake", "--build", build, "--target", "minicc-lab")
    except Wrong as wrong:
        raise Wrong(BUILD_CHATTER.sub("", str(wrong))) from None
    return str(minicc.with_name("minicc-lab"))


def find_minicc() -> Path:
    found = shutil.which("minicc") or shutil.which(f"{LABS}/../../build/bin/minicc")
    if not found:
        sys.exit("check.py: there is no minicc; run ./dev build")
    return Path(found).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lab", type=int, choices=GOALS)
    parser.add_argument("answer", type=Path)
    options = parser.parse_args()
    folder, answer = next(LABS.glob(f"{options.lab}-*")), options.answer
    if not answer.is_file():
        parser.error(f"there is no file '{answer}'")

    minicc = str(find_minicc())
    compile_answer = [minicc, answer, "--passes=", "--verify-each", "-mtune=textbook"]
    if options.lab == 4:
        compile_answer.append(f"--original={folder / 'original.mir'}")
    if options.lab == 6:
        own = check("the pass compiles", lambda: build_with_pass(Path(minicc), answer))
        compile_answer = [own, folder / "input.mir", "--passes=cheapen", "--verify-each"]

    with tempfile.TemporaryDirectory() as scratch:
        code, program = Path(scratch, "answer.o"), Path(scratch, "test")
        check("the verifier accepts it", lambda: run(*compile_answer, "-c", "-o", code))
        check("it passes its test", lambda: run(minicc, folder / "test.c", code, "-o", program)
              + run(program, seconds=TEST_SECONDS))
    mir = run(*compile_answer, "--emit=mir")
    for claim, shortfall in GOALS[options.lab]:
        check(claim, lambda: meet(shortfall(mir)))


if __name__ == "__main__":
    main()
