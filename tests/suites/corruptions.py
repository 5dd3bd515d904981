"""Corrupts real allocations and schedules, and expects minicc to refuse each one that matters.

A seed picks a random MIR program and stops its compilation after allocation or after scheduling.
Small edits of that text are then built without any checker, until one changes what the program
prints. minicc itself must refuse that one.
"""

import random
import re
from collections.abc import Callable
from pathlib import Path

from tests.suites.random_programs import Program, mir_program
from tools.cases import Skip
from tools.paths import ROOT, minicc
from tools.process import Failure, check, run

UNCHECKED = ROOT / "build/bin/compile-unchecked"
UNREADABLE = 1  # its status for text that is not MIR; any other failure is a crash
ATTEMPTS = 30
RUN_SECONDS = 2  # a sound program takes a few milliseconds

INTEGER_REGISTERS = ["rax", "rbx", "rcx", "rdx", "rsi", "rdi", *(f"r{n}" for n in range(8, 16))]
FLOAT_REGISTERS = [f"xmm{n}" for n in range(16)]
MOVE = r"^  \S+ = (?:spill|reload|copy) .*\n"
VARIADIC_CALL = re.compile(r"x86\.call .*, (?:kill )?rax:")

Corruption = Callable[[str, random.Random], str]


def edit(pattern: str, replace: Callable[[re.Match[str], random.Random], str]) -> Corruption:
    """Replaces one match, taken at random."""
    def corrupt(text: str, rng: random.Random) -> str:
        matches = list(re.finditer(pattern, text, re.MULTILINE))
        if not matches:
            return text
        match = rng.choice(matches)
        return text[:match.start()] + replace(match, rng) + text[match.end():]
    return corrupt


def other_register(match: re.Match[str], rng: random.Random) -> str:
    return rng.choice(FLOAT_REGISTERS if match[0] in FLOAT_REGISTERS else INTEGER_REGISTERS)


def other_slot(match: re.Match[str], rng: random.Random) -> str:
    function = match.string[match.string.rfind("\nfunction ", 0, match.start()):match.start()]
    return str(rng.choice(re.findall(r"slot (\S+) .* spill", function)))


def move_to_other_register(text: str, rng: random.Random) -> str:
    """A consistent mistake: one value changes register in all of its operands."""
    operand = rng.choice(list(re.finditer(r"\b(\w+)(:%[\w.]+)", text)))
    begin = text.rfind("\nfunction ", 0, operand.start())
    end = text.index("\n}", begin)
    new = rng.choice(FLOAT_REGISTERS if operand[1] in FLOAT_REGISTERS else INTEGER_REGISTERS)
    body = re.sub(rf"\b{re.escape(operand[0])}(?![\w.])", new + operand[2], text[begin:end])
    return text[:begin] + body + text[end:]


def nearby(match: re.Match[str], rng: random.Random) -> str:
    return str(max(0, int(match[0]) + rng.choice([-2, -1, -1, 1, 1, 2])))


OF_ALLOCATIONS = [
    edit(r"\b(?:r\w+|xmm\d+)(?=:%)", other_register),
    move_to_other_register,
    edit(r"\$[\w.]+(?=:%)", other_slot),
    edit(MOVE, lambda match, rng: ""),
    edit(rf"({MOVE})(  .* = .*\n)", lambda match, rng: match[2] + match[1]),
]
OF_SCHEDULES = [edit(r"(?<= stage )\d+", nearby), edit(r"(?<= cycle )\d+", nearby)]


def changes_result(folder: Path, program: Program) -> bool:
    """So it does if it crashes the code generator, but not if the text cannot even be read."""
    built = run([UNCHECKED, "corrupt.mir", "corrupt.o"], folder, RUN_SECONDS * 10)
    if built.status != 0:
        return built.status != UNREADABLE
    check([minicc(), "corrupt.o", "-o", "corrupt"], folder)
    result = run(["prlimit", f"--cpu={RUN_SECONDS}", "--core=0", "./corrupt"], folder)
    return result.status != 0 or result.stdout != program.expected


def try_seed(seed: int, folder: Path) -> None:
    rng = random.Random(seed)
    program = mir_program(seed, folder)
    stop = [minicc(), "--pipeline-all", str(program.source)]
    text, corruptions = check([*stop, "--stop-after=modulo-schedule"]), OF_SCHEDULES
    if " stage " not in text or rng.random() < 0.5:
        allocator = rng.choice(["bottom-up", "fast", "top-down", "global"])
        text = check([*stop, f"--regalloc={allocator}", "--stop-after=regalloc"])
        corruptions = OF_ALLOCATIONS

    (folder / "corrupt.mir").write_text(text)
    check([minicc(), "-O0", "-c", "corrupt.mir"], folder)
    check([UNCHECKED, "corrupt.mir", "corrupt.o"], folder)
    if changes_result(folder, program):
        raise Failure("the program is wrong before it is corrupted")
    (folder / "sound.mir").write_text(text)

    for _ in range(ATTEMPTS):
        corrupt = rng.choice(corruptions)(text, rng)
        (folder / "corrupt.mir").write_text(corrupt)
        if not changes_result(folder, program):
            continue
        command = [minicc(), "-O0", "-c", "corrupt.mir"]
        # A last argument in rax makes a valid variadic call, which only the original can refute.
        if len(VARIADIC_CALL.findall(corrupt)) > len(VARIADIC_CALL.findall(text)):
            check([*stop, "--stop-after=place-increments", "-o", "original.mir"], folder)
            command.append("--original=original.mir")
        verdict = run(command, folder)
        if verdict.status != 1 or not re.search(r"\[[a-z-]+\]$", verdict.stderr, re.MULTILINE):
            raise Failure(f"no rule refuses corrupt.mir, an edit of sound.mir\n{verdict.report()}")
        return
    raise Skip("no corruption changed the result")
