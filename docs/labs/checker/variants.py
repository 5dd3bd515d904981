"""Each lab's task for a seed. With no seed, it is the one in the lab's folder."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from checker.compiler import LABS, compiled
from checker.liveness import annotated

LATENCIES = {"x86.load": 2, "x86.fmul": 3, "x86.fadd": 2}


@dataclass
class Task:
    start: str
    original: str  # what an answer must compute
    solution: str


def folder_of(lab: int) -> Path:
    return next(LABS.glob(f"{lab}-*"))


def edits_for(lab: int, rng: random.Random) -> dict[str, str]:
    """Patterns, and what replaces them in each of the lab's files."""
    def number() -> int:
        return rng.randint(2, 99)

    if lab == 1:
        return {r"eq (i64 %n\S*), 1,": rf"ule \1, {number()},",
                r"(%n\.1 = .*\n  jump) latch": rf"\1 {rng.choice(['latch', 'head', 'higher'])}",
                r"(%peak\.1 = .*\n  jump) latch": rf"\1 {rng.choice(['latch', 'head', 'done'])}"}
    if lab == 2:
        return {"; x . x . x .*": "; A polynomial of x, by way of its magnitude and its sign.",
                r"slt i64 %x, 0": f"slt i64 %x, {-number()}",
                r"(%cube\S* =) mul": rf"\1 {rng.choice(['mul', 'add', 'sub', 'xor'])}",
                r"%sum = add": f"%sum = {rng.choice(['add', 'sub', 'xor'])}"}
    if lab == 3:
        extras = ["", "x86.fadd f64 %part, [literal 1.5]", "x86.fadd f64 %part, %cost"]
        edits = {r"%p, 16": f"%p, {8 * rng.randint(3, 60)}", r"; For each.*": "; A running total."}
        if extra := rng.choice(extras):
            edits[r"%sum = (x86.fadd .*)"] = rf"%part = \1\n  %sum = {extra}"
        if extra := rng.choice(["", "x86.load f64 [%p + 16]", "x86.fmul f64 %price, %price"]):
            edits[r"%cost = (x86.fmul .*)"] = (rf"%net = \1\n  %rate = {extra}"
                                               r"\n  %cost = x86.fmul f64 %net, %rate")
        return edits
    if lab == 4:
        first, second = rng.sample(["rbx", "r12", "r13", "r14", "r15"], 2)
        step = number()
        return {r"\b(rbx)\b|\br12\b": "<\\1>", "<rbx>": first, "<>": second,
                r"%n, -1": f"%n, -{step}", r"n - 1\) .*weigh\(1\)": f"n - {step}) + ...",
                r"i64 0\b": f"i64 {number()}", r"scale \* \(": "scale * (a constant + "}
    if lab == 5:
        threshold = number()
        return {r"%number, 0": f"%number, {threshold}", "above zero": f"above {threshold}"}
    if lab == 7:
        # What the second operand of each may become, beside the parameters.
        others = {"low": "%i", "bigger": "%i %low", "smaller": "%i %low %x",
                  "result": "%i %x %y %next %low"}
        return {rf"(%{name} = \w+ i64 %\w+), %\w+":
                rf"\1, {rng.choice(f'%a %b %c %n {more}'.split())}"
                for name, more in others.items()}
    scale, factor = rng.randint(1, 3), rng.randint(1, 3)
    return {r"%i, 3\b": f"%i, {scale}", r"%i \* 8": f"%i * {2 ** scale}",
            r"%sum, 2\b": f"%sum, {factor}", r"%sum \* 4": f"%sum * {2 ** factor}",
            r"\b16\b": f"{8 * number()}", r"\b7\b": f"{number()}"}


def with_slots(start: str) -> str:
    """Lab 1's starting file as valid MIR, with its two variables in memory."""
    lines = []
    for number, line in enumerate(start.splitlines()):
        for name in re.findall(r"%(n|peak)\b(?!\.)", line.partition(";")[0]):
            lines.append(f"  %{name}_{number} = load i64 [${name}]")
            line = re.sub(rf"%{name}\b(?!\.)", f"%{name}_{number}", line)
        lines.append(line)
        if definition := re.match(r"  (%(n|peak)\.\d) =", line):
            lines.append(f"  store i64 {definition[1]}, [${definition[2]}]")
        if line.startswith("function"):
            lines += [f"  slot ${name} size 8 align 8" for name in ("n", "peak")]
    return "\n".join(lines) + "\n"


def unscheduled(mir: str) -> str:
    return re.sub(r" +stage \d+ cycle \d+| ii \d+", "", mir)


def in_sequence(mir: str) -> str:
    """Lab 3's loop with a schedule in which each instruction waits for the one before."""
    lines, cycle = [], 0
    for line in unscheduled(mir).splitlines():
        if opcode := re.search(r"x86\.(?!return)\w+", line):
            line = f"{line:46} stage 0 cycle {cycle}"
            cycle += LATENCIES.get(opcode[0], 1)
        lines.append(line)
    return "\n".join(lines).replace("loop:", f"loop: ii {cycle}") + "\n"


def task_of(lab: int, seed: str | None) -> Task:
    edits = {} if seed is None else edits_for(lab, random.Random(f"{lab} {seed}"))

    def read(name: str) -> str:
        text = (folder_of(lab) / name).read_text()
        for pattern, replacement in edits.items():
            text = re.sub(pattern, replacement, text)
        return text

    start = read("start.mir")
    if lab == 1:
        solution = compiled(with_slots(start), "--passes=build-ssa")
        return Task(start, solution, solution)
    if lab == 3 and edits:
        best = compiled(unscheduled(start), "--passes=modulo-schedule", "--pipeline-all")
        return Task(in_sequence(start), in_sequence(start), best)
    if lab == 7:
        return Task(start, start, annotated(start))
    solution = read("solution.mir")
    return Task(start, read("original.mir") if lab == 4 else solution if lab == 5 else start,
                solution)
