"""What MIR's integer opcodes mean, as z3 terms. It follows docs/mir.md, and is tested against the
interpreter, which computes with `evaluate`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import z3

from tools.rules.language import CONDITIONS, CONVERSIONS, DIVISIONS, RESIZES, SHIFTS

Term = Any  # z3 has no annotations


@dataclass(frozen=True)
class Value:
    bits: Term
    arbitrary: Term  # a mask of the bits that could be anything

    @property
    def least(self) -> Term:
        return self.bits & ~self.arbitrary

    @property
    def greatest(self) -> Term:
        return self.bits | self.arbitrary


def number(value: int, like: Term) -> Term:
    return z3.BitVecVal(value, like.size())


def defined(bits: Term) -> Value:
    return Value(bits, number(0, bits))


def all_if(condition: Term, like: Term) -> Term:
    return z3.If(condition, number(-1, like), number(0, like))


def upwards_from(bits: Term) -> Term:
    """The lowest set bit, and all above it: what a carry can reach."""
    return bits | -bits


def resized(x: Term, width: int, is_signed: bool) -> Term:
    if width <= x.size():
        return z3.Extract(width - 1, 0, x)
    return (z3.SignExt if is_signed else z3.ZeroExt)(width - x.size(), x)


def high_product(a: Term, b: Term, is_signed: bool) -> Term:
    width = 2 * a.size()
    product = resized(a, width, is_signed) * resized(b, width, is_signed)
    return z3.Extract(width - 1, a.size(), product)


def zeros_before_first_one(x: Term, positions: range) -> Term:
    count = number(x.size(), x)
    for index in reversed(range(x.size())):
        count = z3.If(z3.Extract(positions[index], positions[index], x) == 1, index, count)
    return count


def rotated(x: Term, count: Term) -> Term:
    return x << count | z3.LShR(x, -count & x.size() - 1)


BITS: dict[str, Callable[..., Term]] = {
    "add": lambda a, b: a + b, "ptradd": lambda a, b: a + b, "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b, "neg": lambda a: -a, "not": lambda a: ~a,
    "and": lambda a, b: a & b, "or": lambda a, b: a | b, "xor": lambda a, b: a ^ b,
    "sdiv": lambda a, b: a / b, "udiv": z3.UDiv, "srem": z3.SRem, "urem": z3.URem,
    "smulhigh": lambda a, b: high_product(a, b, True),
    "umulhigh": lambda a, b: high_product(a, b, False),
    "shl": lambda a, b: a << b, "lshr": z3.LShR, "ashr": lambda a, b: a >> b, "rotl": rotated,
    "bswap": lambda a: z3.Concat([z3.Extract(i + 7, i, a) for i in range(0, a.size(), 8)]),
    "clz": lambda a: zeros_before_first_one(a, range(a.size())[::-1]),
    "ctz": lambda a: zeros_before_first_one(a, range(a.size())),
    "popcount": lambda a: sum(z3.LShR(a, i) & 1 for i in range(a.size())),
}
WRAPS: dict[str, Callable[..., Term]] = {
    "add": lambda a, b: (a + b ^ a) & (a + b ^ b) < 0,
    "sub": lambda a, b: (a ^ b) & (a - b ^ a) < 0,
    "mul": lambda a, b: high_product(a, b, True) != all_if(a * b < 0, a),
    "neg": lambda a: a & -a < 0,
    "shl": lambda a, b: a << b >> b != a,
}
HOLDS: dict[str, Callable[[Term, Term], Term]] = {
    "eq": lambda a, b: a == b, "ne": lambda a, b: a != b,
    "slt": lambda a, b: a < b, "sge": lambda a, b: a >= b,
    "sgt": lambda a, b: a > b, "sle": lambda a, b: a <= b,
    "ult": z3.ULT, "uge": z3.UGE, "ugt": z3.UGT, "ule": z3.ULE,
}
assert list(HOLDS) == CONDITIONS


def compare(condition: str, a: Value, b: Value) -> Value:
    """One bit. Defined bits that differ settle an equality, and the extremes settle an order."""
    holds = HOLDS[condition]
    either = a.arbitrary | b.arbitrary
    if condition in ("eq", "ne"):
        is_open = (a.bits ^ b.bits) & ~either == 0
    else:
        sign = 1 << either.size() - 1 if condition[0] == "s" else 0
        low = [x.least ^ x.arbitrary & sign for x in (a, b)]
        high = [x.greatest ^ x.arbitrary & sign for x in (a, b)]
        is_open = holds(low[0], high[1]) != holds(high[0], low[1])
    bit = z3.BitVecVal(0, 1)
    return Value(all_if(holds(a.bits, b.bits), bit), all_if(z3.And(either != 0, is_open), bit))


def shift(op: str, x: Value, count: Value, nsw: Term) -> Value:
    width = x.bits.size()
    amount = resized(count.bits, width, False) & width - 1
    is_lost = count.arbitrary != 0
    if op != "rotl":
        is_lost = z3.Or(is_lost, z3.UGE(count.bits, width))
    if op == "shl":
        is_lost = z3.Or(is_lost, z3.And(nsw, z3.Or(x.arbitrary != 0, WRAPS[op](x.bits, amount))))
    return Value(BITS[op](x.bits, amount), BITS[op](x.arbitrary, amount) | all_if(is_lost, x.bits))


def compute(op: str, operands: list[Value], width: int, nsw: Term) -> Value:
    """The result, of `width` bits, of an instruction that does not trap."""
    a, b = operands[0], operands[-1]
    if op in CONVERSIONS | RESIZES or op == "cmp":
        is_signed = op in ("sext", "sresize")
        return Value(resized(a.bits, width, is_signed),
                     resized(a.arbitrary, width, is_signed or op == "cmp"))
    if op == "select":
        x, is_true = operands[1], a.bits == 1
        return Value(z3.If(is_true, x.bits, b.bits),
                     z3.If(is_true, x.arbitrary, b.arbitrary) | all_if(a.arbitrary == 1, b.bits))
    if op in SHIFTS:
        return shift(op, a, b, nsw)

    inputs = [each.bits for each in operands]
    either = a.arbitrary | b.arbitrary
    if op == "and":
        arbitrary = either & a.greatest & b.greatest
    elif op == "or":
        arbitrary = either & ~a.least & ~b.least
    elif op in ("xor", "not"):
        arbitrary = either
    elif op == "bswap":
        arbitrary = BITS[op](either)
    elif op in ("add", "ptradd"):  # a carry is arbitrary if it differs between the extremes
        arbitrary = either | a.least + b.least ^ a.greatest + b.greatest
    elif op == "sub":
        arbitrary = either | a.least - b.greatest ^ a.greatest - b.least
    elif op == "mul":
        arbitrary = upwards_from(a.arbitrary * b.greatest) | upwards_from(b.arbitrary * a.greatest)
    elif op == "neg":
        arbitrary = upwards_from(either)
    else:
        arbitrary = all_if(either != 0, either)
    if op in WRAPS:
        arbitrary |= all_if(z3.And(nsw, z3.Or(either != 0, WRAPS[op](*inputs))), either)
    if op in ("clz", "ctz"):
        arbitrary |= all_if(a.bits == 0, either)
    return Value(BITS[op](*inputs), arbitrary)


def traps(op: str, operands: list[Value]) -> Term:
    """Whether the instruction makes the whole program undefined."""
    if op not in DIVISIONS:
        return z3.BoolVal(False)
    a, b = operands
    overflows = z3.And(op in ("sdiv", "srem"), a.arbitrary == 0, WRAPS["neg"](a.bits), b.bits == -1)
    return z3.Or(b.arbitrary != 0, b.bits == 0, overflows)


def refines(new: Value, old: Value) -> Term:
    """Each bit that was defined still is, and is the same."""
    return z3.If(new.bits == old.bits, new.arbitrary,
                 new.arbitrary | new.bits ^ old.bits) & ~old.arbitrary == 0
