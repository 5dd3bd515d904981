"""MIR as minicc prints it, which has one spelling for everything."""

import re
from dataclasses import dataclass

VALUE = re.compile(r"%[\w.]+")
FORMS = ("selected", "allocated", "framed")
CONTROL = ("phi", "jump", "return")


@dataclass(frozen=True)
class Instruction:
    text: str

    @property
    def result(self) -> str | None:
        found = VALUE.search(self.text.partition(" = ")[0]) if " = " in self.text else None
        return found[0] if found else None

    @property
    def operation(self) -> str:
        return self.text.rpartition(" = ")[2]

    @property
    def opcode(self) -> str:
        return self.operation.split()[0]

    @property
    def uses(self) -> list[str]:
        return VALUE.findall(self.operation)

    @property
    def choices(self) -> dict[str, str]:
        """Of a phi: the operand for each predecessor."""
        return {block: operand for operand, block in re.findall(r"(\S+) from ([\w.]+)", self.text)}


class Function:
    """The first function of a module."""

    def __init__(self, module: str) -> None:
        self.lines = [line for line in module.splitlines()
                      if line and not line.startswith(("mir ", "source "))]
        self.header = next((line for line in self.lines if line.startswith("function ")), "")
        self.form = next((form for form in FORMS if f" {form} " in self.header), "generic")
        self.labels: dict[str, str] = {}
        self.blocks: dict[str, list[Instruction]] = {}
        for label, name, body in re.findall(r"^(([\w.]+):.*)\n((?:  .*\n)+)", module, re.MULTILINE):
            self.labels[name] = label
            self.blocks[name] = [Instruction(line.strip()) for line in body.splitlines()]

    @property
    def declarations(self) -> list[str]:
        """All that stands outside the functions' bodies, without the names of parameters."""
        return [re.sub(r"%[\w.]+:", "", line).removesuffix(" {") for line in self.lines
                if not line.startswith(("  ", "}")) and line not in self.labels.values()]

    @property
    def entry(self) -> str:
        return next(iter(self.blocks))

    def instructions(self) -> list[Instruction]:
        return [instruction for block in self.blocks.values() for instruction in block]

    def successors(self, block: str) -> list[str]:
        words = re.split(r"[ ,]+", self.blocks[block][-1].text)[1:]
        return [word for word in words if word in self.blocks]

    def sources_of(self, value: str) -> set[str]:
        """The values that are no phis, and flow into this one."""
        phis = {each.result: each.uses for each in self.instructions() if each.opcode == "phi"}
        found = [value]
        for each in found:
            found += [use for use in set(phis.get(each, [])) if use not in found]
        return set(found) - phis.keys()

    def reaches(self, start: str) -> set[str]:
        """The blocks at the end of a path of at least one edge."""
        found: set[str] = set()
        pending = [start]
        while pending:
            for block in set(self.successors(pending.pop())) - found:
                found.add(block)
                pending.append(block)
        return found
