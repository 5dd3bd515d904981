"""Asks z3 for an input on which a rule is wrong, at each choice of types.

A rule is right if, wherever its guard holds and the pattern does not trap, the result does not
trap, and keeps every bit that the pattern defines.
"""

import ast
import functools
import itertools
import operator
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import z3

from tools.rules import meaning
from tools.rules.exhaustive import search
from tools.rules.language import (CONDITIONS, CONVERSIONS, HINTS, MAY_WRAP, NARROWEST, SHIFTS,
                                  WIDTHS, Form, Node, Rule, TypeVariable)
from tools.rules.meaning import Term, Value, resized

# z3's own count of its steps, so that a verdict does not depend on the machine or its load. About
# a million go by in a second.
FIRST_TRY, BUDGET = 400_000, 6_000_000
NARROW = 16

Typing = dict[TypeVariable, int]

OPERATORS: dict[type, Callable[..., Term]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_, ast.BitXor: operator.xor, ast.LShift: lambda a, b: a << (b & 63),
    ast.USub: operator.neg, ast.Invert: operator.invert, ast.Not: z3.Not, ast.And: z3.And,
    ast.Or: z3.Or, ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt,
    ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


def low_bits(count: Term) -> Term:
    return ~(z3.BitVecVal(-1, 64) << count)


# Of 64-bit numbers. A fact is taken as a statement about the operand itself.
FUNCTIONS: dict[str, Callable[..., Term]] = {
    "lowBits": low_bits,
    "log2": meaning.BITS["ctz"],
    "min": lambda a, b: z3.If(a < b, a, b),
    "isPowerOfTwo": lambda a: z3.And(a != 0, a & a - 1 == 0),
    "isNonNegative": lambda a: a >= 0,
    "fits": lambda a, width: z3.And(a >= ~low_bits(width - 1), a <= low_bits(width - 1)),
    "fitsUnsigned": lambda a, width: z3.And(a >= 0, z3.ULE(a, low_bits(width))),
    "subset": lambda a, b: a & ~b == 0,
    "disjoint": lambda a, b: a & b == 0,
}


@dataclass(frozen=True)
class Verdict:
    kind: str  # proved, tested, refuted or unproved
    detail: str = ""


def is_well_typed(root: Node, width: Callable[[Node], int]) -> bool:
    def is_valid(node: Node) -> bool:
        if node.op in CONVERSIONS:
            growth = width(node) - width(node.operands[0])
            return growth < 0 if node.op == "trunc" else growth > 0
        return width(node) >= NARROWEST.get(node.op, 0)
    return all(map(is_valid, root.walk()))


class Claim:
    """One form of a rule at one choice of types, as formulas."""

    def __init__(self, form: Form, typing: Typing) -> None:
        self.form = form
        self.typing = typing
        self.inputs: dict[str, Term] = {}
        self.values: dict[str, Value] = {}
        self.flags: list[Term] = []  # those written nsw?
        self.traps: list[Term] = []
        self.result_traps: list[Term] = []
        self.uses = Counter(leaf.name for node in form.result.walk() if node.name
                            for leaf in form.names[node.name].walk())
        self.old = self.match(form.pattern)
        self.applies = z3.And(*map(self.expression, form.guard), z3.Not(z3.Or(self.traps)))
        self.is_well_typed = is_well_typed(form.result, self.width)
        self.new = self.build(form.result)
        self.is_wrong = z3.And(self.applies, z3.Or(
            not self.is_well_typed, *self.result_traps,
            z3.Not(meaning.refines(self.new, self.old))))

    def width(self, node: Node) -> int:
        return node.type.find().width or self.typing[node.type.find()]

    def input(self, name: str, width: int) -> Term:
        return self.inputs.setdefault(name, z3.BitVec(name, width))

    def choose(self, of_condition: Callable[[str], Term]) -> Term:
        """For `cond`, which is any condition."""
        chosen = of_condition(CONDITIONS[-1])
        for index, condition in enumerate(CONDITIONS[:-1]):
            chosen = z3.If(self.input("cond", 4) == index, of_condition(condition), chosen)
        return chosen

    def operate(self, node: Node, operands: list[Value], nsw: Term) -> Value:
        if node.op in CONDITIONS:
            return meaning.compare(node.op, *operands)
        if node.op in ("cond", "ucond"):
            def under(condition: str) -> Value:
                is_changed = node.op == "ucond" and condition[0] == "s"
                return meaning.compare("u" + condition[1:] if is_changed else condition, *operands)
            return Value(self.choose(lambda each: under(each).bits),
                         self.choose(lambda each: under(each).arbitrary))
        return meaning.compute(node.op, operands, self.width(node), nsw)

    def match(self, node: Node) -> Value:
        width = self.width(node)
        if node.operands:
            operands = list(map(self.match, node.operands))
            self.traps.append(meaning.traps(node.op, operands))
            # Without its flag an instruction is more defined, which is the harder case, unless the
            # result takes the flag over or uses the instruction.
            nsw = z3.BoolVal(node.flag == "nsw")
            if node.op in MAY_WRAP and (node.flag == "nsw?" or self.uses[node.name]):
                nsw = z3.Or(nsw, self.input(f"nsw of {node.name}", 1) == 1)
            if node.flag == "nsw?":
                self.flags.append(nsw)
            value = self.operate(node, operands, nsw)
        elif node.number:
            value = meaning.defined(resized(self.expression(node.number), width, True))
        elif node.op == "undef":
            value = Value(z3.BitVecVal(0, width), z3.BitVecVal(-1, width))
        elif node.op != "constant" and self.uses[node.name] > 1:
            value = Value(self.input(node.name, width),
                          self.input(f"arbitrary bits of {node.name}", width))
        else:
            # Whatever a single use sees of an arbitrary value, the pattern could have seen too.
            value = meaning.defined(self.input(node.name, width))
        self.values[node.name] = value
        return value

    def build(self, node: Node) -> Value:
        if node.number:
            return meaning.defined(resized(self.expression(node.number), self.width(node), True))
        if node.op == "negated test":
            return Value(~self.values["t"].bits, self.values["t"].arbitrary)
        if not node.operands:
            return self.values[node.name]
        operands = list(map(self.build, node.operands))
        self.result_traps.append(meaning.traps(node.op, operands))
        nsw = z3.And(self.flags) if node.flag == "nsw?" else z3.BoolVal(node.flag == "nsw")
        return self.operate(node, operands, nsw)

    def call(self, node: ast.Call) -> Term:
        name = ast.unparse(node.func)
        if name in HINTS:
            return self.input(ast.unparse(node), 1) == 1
        if name in ("width", "unsigned", "isStable"):
            value = self.values[ast.unparse(node.args[0])]
            return {"width": z3.BitVecVal(value.bits.size(), 64), "isStable": value.arbitrary == 0,
                    "unsigned": resized(value.bits, 64, False)}[name]
        arguments = list(map(self.expression, node.args))
        root = self.form.pattern
        if name in ("addFits", "subFits"):
            narrow = (resized(each, self.width(root.operands[0]), True) for each in arguments)
            return z3.Not(meaning.WRAPS[name[:3]](*narrow))
        if name == "holds" and root.op == "cond":
            return self.choose(lambda condition: meaning.HOLDS[condition](*arguments))
        if name not in FUNCTIONS:
            raise SystemExit(f"error: {name} needs cond in the pattern")
        return FUNCTIONS[name](*arguments)

    def expression(self, node: ast.expr) -> Term:
        if isinstance(node, ast.Name):
            return resized(self.values[node.id].bits, 64, True)
        if isinstance(node, ast.Call):
            return self.call(node)
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](self.expression(node.left), self.expression(node.right))
        if isinstance(node, ast.UnaryOp):
            return OPERATORS[type(node.op)](self.expression(node.operand))
        if isinstance(node, ast.BoolOp):
            return OPERATORS[type(node.op)](*map(self.expression, node.values))
        if isinstance(node, ast.Compare):
            terms = list(map(self.expression, [node.left, *node.comparators]))
            return z3.And([OPERATORS[type(op)](left, right)
                           for op, left, right in zip(node.ops, terms, terms[1:])])
        return z3.BitVecVal(ast.literal_eval(node), 64)

    def special_values(self) -> list[tuple[Term, list[int]]]:
        """Inputs that have few values of interest: counts, and powers of two."""
        found = {}
        for condition in self.form.guard:
            if ast.unparse(condition).startswith("isPowerOfTwo"):
                for name in {each.id for each in ast.walk(condition) if isinstance(each, ast.Name)}:
                    if name in self.inputs:
                        found[name] = [1 << bit for bit in range(self.inputs[name].size())]
        for node in self.form.pattern.walk():
            if node.op in SHIFTS and node.operands[1].name in self.inputs:
                found[node.operands[1].name] = list(range(self.width(node)))
        return [(self.inputs[name], values) for name, values in found.items()]

    def counterexample(self, inputs: dict[str, int]) -> str:
        def show(term: Term) -> str:
            pairs = [(each, meaning.number(inputs[name], each))
                     for name, each in self.inputs.items()]
            return str(z3.simplify(z3.substitute(term, *pairs)))

        def describe(value: Value, node: Node) -> str:
            bits, arbitrary = int(show(value.bits)), int(show(value.arbitrary))
            return (f"{bits & ~arbitrary:#x}:i{self.width(node)}"
                    + f" with arbitrary bits {arbitrary:#x}" * bool(arbitrary))

        def name_input(name: str, term: Term) -> str:
            if name == "cond":
                return f"cond = {CONDITIONS[min(inputs[name], len(CONDITIONS) - 1)]}"
            if name.startswith("nsw of "):
                return f"nsw of {self.form.names[name.split()[-1]].op} = {inputs[name]}"
            if term.size() == 1:
                return f"{name} = {inputs[name]}"
            return f"{name} = {inputs[name]:#x}:i{term.size()}"
        outcome = ("has wrong types" if not self.is_well_typed
                   else "traps" if show(z3.Or(self.result_traps)) == "True"
                   else f"gives {describe(self.new, self.form.result)}")
        return (f"with {', '.join(itertools.starmap(name_input, self.inputs.items()))}: "
                f"{self.form.pattern.op} gives {describe(self.old, self.form.pattern)}, "
                f"but the result {outcome}")


def widths_to_try(form: Form, variable: TypeVariable) -> tuple[int, ...]:
    """A constant count means the same at every type, unless the rule asks for that type."""
    counts = [node.operands[1] for node in (*form.pattern.walk(), *form.result.walk())
              if node.op in SHIFTS - {"rotl"}]
    text = " ".join(map(ast.unparse, [*form.guard, *(node.number for node in form.result.walk()
                                                     if node.number)]))
    matters = any(node.op != "constant" or node not in counts
                  or f"width({node.name})" in text or f"unsigned({node.name})" in text
                  for node in (*form.pattern.walk(), *form.result.walk())
                  if node.type.find() is variable)
    return WIDTHS if matters else WIDTHS[:1]


def claims(form: Form) -> Iterator[Claim]:
    free = list(dict.fromkeys(node.type.find() for node in form.pattern.walk()
                              if not node.type.find().width))
    for widths in itertools.product(*(widths_to_try(form, each) for each in free)):
        typing = dict(zip(free, widths))
        if is_well_typed(form.pattern, lambda n: n.type.find().width or typing[n.type.find()]):
            yield Claim(form, typing)


class TimeOut(Exception):
    """The solver has spent its budget."""


def solve(formula: Term, inputs: dict[str, Term], budget: int) -> dict[str, int] | None:
    """Inputs that satisfy the formula, if there are any."""
    formula = z3.simplify(formula)
    if z3.is_false(formula):
        return None
    solver = z3.SolverFor("QF_BV")
    solver.set("rlimit", budget)
    solver.add(formula)
    answer = solver.check()
    if answer == z3.unsat:
        return None
    if answer != z3.sat:
        raise TimeOut
    model = solver.model()
    return {name: model.eval(term, True).as_long() for name, term in inputs.items()}


def shifts_as_products(term: Term) -> Term:
    """z3 can regroup products, but cannot move a shift from one factor to another."""
    @functools.cache
    def visit(each: Term) -> Term:
        children = list(map(visit, each.children()))
        if z3.is_app_of(each, z3.Z3_OP_BSHL):
            return children[0] * (1 << children[1])
        return z3.substitute(each, *zip(each.children(), children)) if children else each
    return visit(term)


def solve_by_cases(claim: Claim, budget: int) -> dict[str, int] | None:
    """A shift or a product by an unknown is hard, and by each of 64 constants is easy."""
    special = claim.special_values()
    try:
        return solve(claim.is_wrong, claim.inputs, min(budget, FIRST_TRY) if special else budget)
    except TimeOut:
        if not special:
            raise
    term, values = special[0]
    multiplies = any(node.op == "mul" for node in claim.form.result.walk())
    is_wrong = shifts_as_products(claim.is_wrong) if multiplies else claim.is_wrong
    for value in values:
        case = z3.substitute(is_wrong, (term, meaning.number(value, term)))
        if found := solve(case, claim.inputs, budget):
            return found | {str(term): value}
    return solve(z3.And(claim.is_wrong, *(term != value for value in values)), claim.inputs, budget)


def widest(claim: Claim) -> int:
    return max(map(claim.width, claim.form.pattern.walk()))


def test_exhaustively(narrow: list[Claim], unproved: str) -> Verdict:
    tried = 0
    for claim in narrow:
        outcome = search(claim.applies, claim.is_wrong, claim.inputs)
        if outcome is None:
            return Verdict("unproved", f"{unproved}, and it has too many inputs to try them all")
        if outcome.counterexample:
            return Verdict("refuted", claim.counterexample(outcome.counterexample))
        tried += outcome.tried
    if not tried:
        return Verdict("unproved", f"{unproved}, and it does not apply at 8 or 16 bits")
    return Verdict("tested", f"{unproved}; right on all {tried:,} inputs of 8 and 16 bits")


def prove(rule: Rule, budget: int = BUDGET) -> Verdict:
    narrow: list[Claim] = []
    timed_out: set[int] = set()
    for form in rule.forms:
        ever_applies = False
        for claim in claims(form):
            ever_applies = ever_applies or solve(claim.applies, claim.inputs, BUDGET) is not None
            if widest(claim) <= NARROW:
                narrow.append(claim)
            try:
                if inputs := solve_by_cases(claim, budget):
                    return Verdict("refuted", claim.counterexample(inputs))
            except TimeOut:
                timed_out.add(widest(claim))
        if not ever_applies:
            return Verdict("unproved", "its guard never holds")
    if not timed_out:
        return Verdict("proved")
    widths = ", ".join(f"i{width}" for width in sorted(timed_out))
    return test_exhaustively(narrow, f"z3 timed out at {widths}")
