"""Shrinks a program that minicc gets wrong, and names the pass at fault.

Run as `python3 -m tests.suites.reduce FILE SYMPTOM FLAG...`, it is C-Vise's test: it succeeds if
the file is still a valid program and still shows the symptom.
"""

import re
import shlex
import sys
import tempfile
import time
from pathlib import Path

from tests.suites.random_programs import (C_FLAGS, RUN_SECONDS, Program, interpreted,
                                          reference_output, signature_numbers, signatures_program)
from tests.suites.reduce_mir import reduce_mir
from tools.cases import Skip
from tools.paths import minicc
from tools.process import Failure, check, expect_output, run

WRONG_CODE = "wrong code"
ENDLESS_SECONDS = 0.2  # a random MIR program is interpreted in a tenth of this
# A reducer soon finds its way into undefined behaviour, where compilers may differ.
UNDEFINED_BEHAVIOUR_WARNINGS = [
    "uninitialized", "return-type", "implicit-int", "implicit-function-declaration", "format",
    "int-conversion", "incompatible-pointer-types", "unsequenced", "array-bounds",
    "deprecated-non-prototype", "return-stack-address"]


def symptom(program: Program, flags: list[str]) -> str | None:
    """WRONG_CODE, or the compiler's complaint without its numbers and names, or None."""
    for build in program.builds:
        compiled = run(program.command(flags, build), program.source.parent)
        if compiled.status != 0:
            complaint = re.sub(r"\d+|'.*?'|block \S+", "", compiled.stderr.partition("\n")[0])
            return f"{compiled.ending()}: {complaint}"
        result = run(["./program"], program.source.parent, RUN_SECONDS)
        if result.status != 0 or result.stdout != program.expected:
            return WRONG_CODE
    return None


def valid_program(source: Path, must_run: bool) -> Program:
    check(["clang-19", "-fsyntax-only", *C_FLAGS[1:], source,
           *(f"-Werror={name}" for name in UNDEFINED_BEHAVIOUR_WARNINGS)])
    if not must_run:
        return Program(source, "")
    expected = reference_output(source, ["gcc", "-fsanitize=address,undefined",
                                         "-fno-sanitize=alignment", "-fno-sanitize-recover=all"])
    expect_output(expected, reference_output(source, ["clang-19", "-O1"]))
    return Program(source, expected)


def write_script(path: Path, text: str) -> Path:
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def shrink_mir(program: Program, flags: list[str], seconds: int) -> Program:
    source, goal = program.source, symptom(program, flags)
    deadline = time.monotonic() + seconds

    def still_fails(text: str) -> bool:
        source.write_text(text)
        result = run([minicc(), "--interpret", source], timeout=ENDLESS_SECONDS)
        return result.status == 0 and symptom(Program(source, result.stdout, [[]]), flags) == goal
    source.write_text(reduce_mir(source.read_text(), still_fails,
                                 lambda: time.monotonic() < deadline))
    return interpreted(source)


def shrink_c(program: Program, flags: list[str], seconds: int) -> Program:
    source, goal = program.source, symptom(program, flags) or ""
    test = shlex.join(["env", f"MINICC={minicc()}", sys.executable, "-m", "tests.suites.reduce",
                       source.name, goal, *flags])
    # C-Vise keeps the smallest file so far in place, so running out of time loses nothing.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        run(["cvise", "--tidy", write_script(source.with_name("interesting.sh"), test),
             source.name], source.parent, seconds, {"TMPDIR": scratch})
    return valid_program(source, goal == WRONG_CODE)


def isolate_signature(seed: int, flags: list[str], folder: Path) -> Program:
    """The first of a program's signatures that fails alone, or else all of them."""
    for number in signature_numbers(seed):
        program = signatures_program([number], folder)
        if symptom(program, flags):
            return program
    return signatures_program(signature_numbers(seed), folder)


def blame(program: Program, flags: list[str]) -> str:
    """What minicc says of the failure: its own error, or the verdict of --bisect."""
    folder = program.source.parent
    (folder / "expected").write_text(program.expected)
    write_script(folder / "passes.sh",
                 f"timeout {RUN_SECONDS} ./program > actual && cmp -s expected actual")
    for build in program.builds:
        command = program.command(flags, build)
        result = run(command, folder)
        if result.status == 0:
            if run(["./passes.sh"], folder).status == 0:
                continue
            result = run([*command, "--bisect=./passes.sh"], folder, 900)
        (folder / "blame.txt").write_text(f"$ {result.command}\n{result.stdout}{result.stderr}")
        return (result.stdout + result.stderr).partition("\n")[0]
    return "the failure does not repeat"


def main() -> int:
    name, goal, *flags = sys.argv[1:]
    try:
        return int(symptom(valid_program(Path(name).resolve(), goal == WRONG_CODE), flags) != goal)
    except (Failure, Skip):
        return 1


if __name__ == "__main__":
    sys.exit(main())
