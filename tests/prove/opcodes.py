"""Holds the prover's meaning of each opcode against the interpreter's, which uses `evaluate`."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

import z3

from tools.rules import meaning
from tools.rules.language import (ARITY, CONDITIONS, CONVERSIONS, MAY_WRAP, NARROWEST, SHIFTS,
                                  WIDTHS)

RANDOM_OPERANDS = 24


@dataclass(frozen=True)
class Question:
    op: str
    nsw: bool
    width: int
    operands: tuple[tuple[int, int, int], ...]  # width, bits, arbitrary bits

    def __str__(self) -> str:
        numbers = [self.nsw, self.width, *itertools.chain(*self.operands), 0, 0, 0][:8]
        return " ".join([self.op, *(str(int(each)) for each in numbers)])

    def answer(self) -> str:
        values = [meaning.Value(z3.BitVecVal(bits, width), z3.BitVecVal(arbitrary, width))
                  for width, bits, arbitrary in self.operands]
        if z3.is_true(z3.simplify(meaning.traps(self.op, values))):
            return "traps"
        result = (meaning.compare(self.op, *values) if self.op in CONDITIONS
                  else meaning.compute(self.op, values, self.width, z3.BoolVal(self.nsw)))
        return f"{z3.simplify(result.bits & ~result.arbitrary)} {z3.simplify(result.arbitrary)}"


def signatures(op: str) -> Iterator[tuple[int, ...]]:
    """The widths of the result and the operands."""
    for width, other in itertools.product(WIDTHS, WIDTHS):
        if op in CONVERSIONS:
            if width < other if op == "trunc" else width > other:
                yield width, other
        elif op in SHIFTS:
            if other in (width, 8, 64):
                yield width, width, other
        elif width == other >= (64 if op == "ptradd" else NARROWEST.get(op, 0)):
            yield (width,) * (1 + ARITY[op])


def questions() -> Iterator[Question]:
    rng = random.Random(1)
    for op in [*meaning.BITS, *sorted(CONVERSIONS), *CONDITIONS]:
        for (width, *widths), nsw in itertools.product(signatures(op), {False, op in MAY_WRAP}):
            edges = [[0, 1, width - 1, width] if op in SHIFTS and index else
                     [0, 1, 2**(each - 1) - 1, 2**(each - 1), 2**each - 1]
                     for index, each in enumerate(widths)]
            for numbers in itertools.product(*edges):
                yield Question(op, nsw, width, tuple(zip(widths, numbers, (0, 0))))
            for _ in range(RANDOM_OPERANDS):
                yield Question(op, nsw, width, tuple(
                    (each, rng.getrandbits(rng.choice([3, each // 2, each])),
                     rng.choice([0, 0, 0, 1 << rng.randrange(each), rng.getrandbits(each)]))
                    for each in widths))
