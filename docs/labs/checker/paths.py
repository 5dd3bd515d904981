"""Runs two generic functions on symbols instead of numbers, along every path of a few branches.

Tests try some inputs. This shows that on those paths the two compute the same expressions for all.
"""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from checker.compiler import Wrong
from checker.mir import VALUE, Function, Instruction

MOST_BRANCHES = 7  # two turns of a loop, and the way out of it
COMMUTATIVE = ("add", "mul", "and", "or", "xor")


@dataclass
class Run:
    function: Function
    numbers: dict[str, str]  # a short name for each expression, which both runs share
    values: dict[str, str]
    path: list[str]
    computed: list[tuple[str, Instruction]] = field(default_factory=list)

    def spell(self, text: str) -> str:
        return VALUE.sub(lambda value: self.values[value[0]], text)

    def compute(self, instruction: Instruction) -> None:
        words = re.split(r",? ", self.spell(instruction.operation))
        if instruction.opcode in COMMUTATIVE:
            words[2:4] = sorted(words[2:4])
        if instruction.opcode == "branch":
            del words[-2:]
        name = self.numbers.setdefault(" ".join(words), f"#{len(self.numbers)}")
        self.computed.append((name, instruction))
        self.values[instruction.result or ""] = name

    def decided(self, branch: Instruction) -> str | None:
        """The successor, if both operands are constants."""
        found = re.match(r"branch (eq|ne) \w+ (-?\d+), (-?\d+),", self.spell(branch.text))
        successors = self.function.successors(self.path[-1])
        return successors[(found[2] == found[3]) != (found[1] == "eq")] if found else None

    def entered(self, block: str) -> "Run":
        phis = {phi.result or "": self.spell(phi.choices[self.path[-1]])
                for phi in self.function.blocks[block] if phi.opcode == "phi"}
        return replace(self, values=self.values | phis, path=[*self.path, block], computed=[])

    def to_next_branch(self) -> "Run":
        run = self
        computed: list[tuple[str, Instruction]] = []
        for _ in self.function.blocks:
            *body, last = run.function.blocks[run.path[-1]]
            for instruction in body:
                if instruction.opcode == "copy":
                    run.values[instruction.result or ""] = run.spell(instruction.text.split()[-1])
                elif instruction.opcode != "phi":
                    run.compute(instruction)
            following = last.text.split()[-1] if last.opcode == "jump" else run.decided(last)
            if not following:
                run.compute(last)
                return replace(run, computed=computed + run.computed)
            computed += run.computed
            run = run.entered(following)
        raise Wrong(f"the path {' -> '.join(run.path)} never ends")


def follow(answer: Run, original: Run, branches: int) -> None:
    answer, original = answer.to_next_branch(), original.to_next_branch()
    mine, wanted = (Counter(name for name, _ in run.computed) for run in (answer, original))
    where = f"on the path {' -> '.join(answer.path)}"
    for name, instruction in answer.computed:
        if name in mine - wanted:
            raise Wrong(f"{where}, the original does not compute this:\n  {instruction.text}")
    for name, instruction in original.computed:
        if name in wanted - mine:
            raise Wrong(f"{where}, nothing computes the original's\n  {instruction.text}")
    if branches < MOST_BRANCHES:
        for ours, theirs in zip(*(run.function.successors(run.path[-1])
                                  for run in (answer, original))):
            follow(answer.entered(ours), original.entered(theirs), branches + 1)


def compare_paths(answer: Function, original: Function) -> None:
    numbers: dict[str, str] = {}

    def start(function: Function) -> Run:
        parameters = {name: f"#p{i}" for i, name in enumerate(VALUE.findall(function.header))}
        return Run(function, numbers, parameters, [function.entry])
    follow(start(answer), start(original), 0)
