"""Tries wrong answers on each lab, and each variant's own solution. Takes the labs' folder."""

import re
import sys
from importlib import import_module
from pathlib import Path

sys.path.insert(0, sys.argv[1])
check, compiler, variants = map(import_module, ("check", "checker.compiler", "checker.variants"))

# A lab; a part of the goal that must refuse the answer; and the edits that make it of the solution.
WRONG = [
    (1, "form", r"\Z", "data @n internal = i64 0\n"),
    (1, "form", r"return %peak.3", "call @exit(0:i32)\n  unreachable"),
    (1, "form", r"\ndone:", "\nspare:\n  jump spare\ndone:"),
    (1, "in memory", r"entry:", "  slot $n size 8 align 8\nentry:\n  store i64 1, [$n]"),
    (1, "does what", r"return %peak.3", "return %peak.0"),
    (1, "does what", r"%n.2, %peak.3, h", "%n.2, %peak.0, h"),
    (1, "edges", r"return %peak.3", "jump out\nout:\n  return %peak.3"),
    (1, "phis", r"return %peak.3", "%p = phi i64 %peak.3 from head\n  return %p"),
    # No test finds the one input on which this is wrong.
    (1, "expressions", r"return %peak.3",
     "%a = mul i64 %start, %start\n  %b = mul i64 %a, 7046029254386353131\n"
     "  %c = select eq i64 %b, 4242424242424242427, 0, %peak.3\n  return %c"),
    (1, "own variable", r"%peak.0 from entry", "%n.0 from entry"),
    (1, "own variable", r"%n.2 from higher", "%peak.1 from higher"),
    (2, "predecessors", r"jump flip", "jump join\njoin:\n  jump flip"),
    (2, "does what", r"%square.2, %x", "%square.2, 3"),
    (2, "form", r"mul i64 %x, %x", "mul i64 %x, %x nsw"),
    (2, "one branch", r"jump flip", "branch eq i64 1, 1, flip, spin\nspin:\n  jump spin"),
    (2, "expressions", r"mul i64 %minus, %minus", "mul i64 %x, %x"),
    (2, "phis", r"%flipped = ", "%c = phi i64 %cube.1 from negative\n  %flipped = "),
    (3, "verifier", r"ii 3", "ii 2"),
    (3, "does what", r"%count = x86.load f64 \[%p \+ 8\]", "%count = x86.load f64 [%p]"),
    (3, "form", r"\Z", "function @idle() {\n  return\n}\n"),
    (3, "only its schedule", r"%price, %count", "%count, %price"),
    (3, "as low", r": ii 3| stage .*", lambda found: ":" * (found[0][0] == ":")),
    (4, "callee-saved", r"rbx", "r13"),
    (4, "form", r"8 spill", "8 incoming"),
    (4, "form", r"@weigh, rdi:%n", "@weigh, rdi:%n pure"),
    (4, "no slot", r"loop:", "loop:\n  rsi:%scale = reload i64 $0:%scale"),
    (4, "does what", r"rbx:%n, -1", "rbx:%n, -2"),
    (4, "form", r"(?s).*", lambda _: (variants.folder_of(4) / "original.mir").read_text()),
    (5, "comment says", r"%number, 0,", "%number, -2,"),
    (5, "comment says", r"sgt i32", "ugt i32"),
    (5, "comment says", r"0 from entry, %total from latch +;", "1 from entry, %total from latch ;"),
    (5, "operations", r"return %result", "%r = add i64 %result, 0\n  return %r"),
    (7, "each set", r"in: %c %y", "in: %c %y %b"),
    (7, "each set", r"in: %c %y", "in: %c"),
    (7, "each set", r"in: %c %y", "in: %c %y %none"),
    (7, "each set", r"; live out:\n", "\n"),
    (7, "each set", r"in: %c %y", "in: %c %y\n  ; live in: %a"),
    (7, "each set", r"in: %c %y", "in: %c %y\n  ; %a"),
    (7, "comments", r"%y, %c\n", "%c, %y\n"),
    (8, "does what", r"\* 8", "* 4"),
    (8, "does what", r"x86.addto i64 %result", "x86.addto i64 %sum"),
    (8, "does what", r"x86.addto i64", "x86.addto i32"),
    (8, "does what", r"  x86.addto.*\n", ""),
    (8, "form", r"\[%table\]", "[%table] align 16"),
    (8, "as few", r"x86.return rax:%result", "%r = copy i64 %result\n  x86.return rax:%r"),
]


def refusal(lab: int, text: str, seed: str | None = None) -> str:
    Path("answer.mir").write_text(text)
    for claim, attempt in check.checks_of(lab, Path("answer.mir"), seed):
        try:
            attempt()
        except compiler.Wrong as wrong:
            return f"{claim}\n{wrong}"
    return ""


for lab, goal, pattern, replacement in WRONG:
    solution = (variants.folder_of(lab) / "solution.mir").read_text()
    count = int(pattern == "(?s).*")
    said = refusal(lab, re.sub(pattern, replacement, solution, count))  # type: ignore
    assert goal in said.partition("\n")[0], f"lab {lab}, {pattern}: {said or 'accepted'}"

for lab in check.GOALS:
    seeds = [f"student {number}" for number in range(int(sys.argv[2]))]
    tasks = [variants.task_of(lab, seed) for seed in seeds]
    assert len({task.start for task in tasks}) > 1, f"lab {lab} has one variant"
    for seed, task in zip(seeds, tasks):
        assert not (said := refusal(lab, task.solution, seed)), f"lab {lab}, {seed}: {said}"
        assert refusal(lab, task.start, seed), f"lab {lab}, {seed}: the start is accepted"
    assert refusal(lab, tasks[0].solution), f"lab {lab}: a variant's answer is accepted"
