"""Makes the C++ matcher of passes/fold/integer.rules.

Each rule becomes a list of tests and an action, once for each order of its commutative operands.
The rules of one opcode share a function, and neighbours share the tests that they start with.
"""

import argparse
import ast
import itertools
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tools.process import Failure
from tools.rules.language import (COMMUTATIVE, COMPARISONS, CONDITIONS, CONVERSIONS, MAY_WRAP,
                                  RESIZES, RULE_FILE, SIGNATURES, Form, Node, Rule, read_rules)

OUTPUT = RULE_FILE.with_name("integer_rules.cpp")
OPCODES = {name.lower(): name for name in """Add Sub Mul SDiv UDiv SRem URem SMulHigh UMulHigh And
           Or Xor Shl LShr AShr Neg Not PopCount SExt ZExt Trunc Select""".split()} | {
    "ptradd": "PointerAdd", "rotl": "RotateLeft", "bswap": "ByteSwap", "cmp": "Compare",
    "clz": "LeadingZeros", "ctz": "TrailingZeros"}
CONDITION_NAMES = {name.lower(): f"Condition::{name}"
                   for name in "Eq Ne SLt SGe SGt SLe ULt UGe UGt ULe".split()}
# Numbers are uint64_t, so that they wrap.
OPERATORS: dict[type, str] = {
    ast.Add: "({} + {})", ast.Sub: "({} - {})", ast.Mult: "({} * {})", ast.BitAnd: "({} & {})",
    ast.BitOr: "({} | {})", ast.BitXor: "({} ^ {})", ast.LShift: "({} << ({} & 63))",
    ast.USub: "-{}", ast.Invert: "~{}", ast.Not: "!({})", ast.And: " && ", ast.Or: " || ",
    ast.Eq: "{} == {}", ast.NotEq: "{} != {}", ast.Lt: "isLess({}, {})",
    ast.Gt: "isLess({1}, {0})", ast.LtE: "!isLess({1}, {0})", ast.GtE: "!isLess({}, {})"}
# Any other function has its own name in folder.h or rule_functions.h.
CALLS = {"width": "uint64_t(bitsOf({}.type))", "unsigned": "{}.unsignedNumber()",
         "log2": "uint64_t(std::countr_zero({}))", "isPowerOfTwo": "std::has_single_bit({})",
         "min": "signedMin({}, {})", "holds": "holdsOfNumbers(root.condition, {}, {})",
         "addFits": "fitsIn(root.type, Add, {}, {})", "subFits": "fitsIn(root.type, Sub, {}, {})",
         "isNonNegative": "{}.isNonNegative()", "oneUse": "hasOneUse({})"}
ROOT_OPERANDS = "abcd"
NUMBERS = ("constant", "number")


@dataclass
class Case:
    tests: list[str]
    action: list[str]


def source(operand: str) -> str:
    """The instruction that defines an operand."""
    if operand == "root.def()":
        return "root"
    return f"{operand}Source" if operand in ROOT_OPERANDS else f"sourceOf({operand})"


def placements(node: Node, operand: str) -> Iterator[dict[Node, str]]:
    """Each way to give the nodes of a pattern their operands, in the order of testing."""
    def use(index: int) -> str:
        is_root = source(operand) == "root"
        return ROOT_OPERANDS[index] if is_root else f"{source(operand)}.use({index})"
    slots = [use(index + (node.op == "select")) for index in range(len(node.operands))]
    if node.op in ("cmp", "select"):
        slots[0] = operand  # a test lives in its instruction
    orders = [slots]
    # Constants are on the right already.
    if node.op in COMMUTATIVE and node.operands[1].op not in NUMBERS:
        orders.append(slots[::-1])
    for order in orders:
        pairs = sorted(zip(node.operands, order), key=lambda pair: pair[0].op not in NUMBERS)
        for parts in itertools.product(*(placements(child, slot) for child, slot in pairs)):
            yield {node: operand} | {child: at for part in parts for child, at in part.items()}


class CaseWriter:
    def __init__(self, form: Form, places: dict[Node, str]) -> None:
        self.form = form
        self.places = places
        self.lines: list[str] = []

    def named(self, name: str) -> str:
        return self.places[self.form.names[name]]

    def type_of(self, node: Node) -> str:
        if width := node.type.find().width:
            return f"Type::I{width}"
        return next(f"{place}.type" for other, place in self.places.items()
                    if other.type.find() is node.type.find())

    def expression(self, node: ast.expr, kind: str = "n") -> str:
        if isinstance(node, ast.Name):
            return {"n": "uint64_t({}.number)", "o": "{}", "k": "known({})"}[kind].format(
                self.named(node.id))
        if kind == "k":
            return f"Known::exactly(int64_t({self.expression(node)}))"
        if isinstance(node, ast.Call):
            name = ast.unparse(node.func)
            arguments = list(map(self.expression, node.args, SIGNATURES[name]))
            if name in CALLS:
                return CALLS[name].format(*arguments)
            return f"{name}({', '.join(arguments)})"
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)].format(*map(self.expression, (node.left, node.right)))
        if isinstance(node, ast.UnaryOp):
            return OPERATORS[type(node.op)].format(self.expression(node.operand))
        if isinstance(node, ast.BoolOp):
            return f"({OPERATORS[type(node.op)].join(map(self.expression, node.values))})"
        if isinstance(node, ast.Compare):
            terms = list(map(self.expression, [node.left, *node.comparators]))
            return "(" + " && ".join(OPERATORS[type(op)].format(left, right) for op, left, right
                                     in zip(node.ops, terms, terms[1:])) + ")"
        return f"uint64_t({ast.unparse(node)})"

    def shape_tests(self) -> Iterator[str]:
        for node, place in self.places.items():
            if node.op in NUMBERS:
                yield f"{place}.isImmediate()"
                if node.number:
                    yield f"{place}.number == {ast.unparse(node.number)}"
                if self.form.pattern.op == "select":
                    yield f"isInteger({place}.type)"
            elif node.op == "undef":
                yield f"{place}.isUndef()"
            elif node.operands and node is not self.form.pattern:
                yield f"{source(place)}.opcode == {OPCODES[node.op]}"
        if self.form.pattern.op in CONDITIONS:
            yield f"isOrNegates(root.condition, {CONDITION_NAMES[self.form.pattern.op]})"

    def tests(self) -> Iterator[str]:
        yield from self.shape_tests()
        for node, place in self.places.items():
            if node.flag == "nsw":
                yield f"{source(place)}.flags.has(kNoWrap)"
            if self.form.names[node.name] is not node:
                yield " == ".join(sorted([place, self.named(node.name)]))
            if isinstance(node.required, Node):
                yield f"{place}.type == {self.places[node.required]}.type"
            elif node.required:
                yield f"{place}.type == Type::I{node.required}"
        yield from map(self.expression, self.form.guard)

    def flags(self, node: Node) -> list[str]:
        if not node.flag or node.op not in MAY_WRAP:
            return []
        marked = [f"{source(place)}.flags" for each, place in self.places.items()
                  if each.flag == "nsw?" and node.flag == "nsw?"]
        return [" & ".join([*marked, "kNoWrap"])]

    def comparison(self, node: Node) -> list[str]:
        """A condition and its two operands."""
        if node.op in COMPARISONS:
            condition = {"cond": "root.condition", "ucond": "asUnsigned(root.condition)",
                         **CONDITION_NAMES}[node.op]
            return [condition, *map(self.operand, node.operands)]
        owner = source(self.named("t"))
        return [f"{owner}.condition" if node.op == "test" else f"negated({owner}.condition)",
                f"{owner}.use(0)", f"{owner}.use(1)"]

    def operand(self, node: Node) -> str:
        """New instructions are made by statements, so that their order is the same everywhere."""
        if node.op == "variable":
            return self.named(node.name)
        if node.number:
            return f"Operand::ofBits({self.type_of(node)}, {self.expression(node.number)})"
        if node.op in CONVERSIONS | RESIZES:
            made = (f"resize({self.type_of(node)}, {self.operand(node.operands[0])}, "
                    f"{str(node.op in ('sext', 'sresize')).lower()})")
        elif node.op == "cmp":
            made = f"makeComparison({', '.join(self.comparison(node.operands[0]))})"
        else:
            arguments = [OPCODES[node.op], *map(self.operand, node.operands), *self.flags(node)]
            made = f"make({', '.join(arguments)})"
        self.lines.append(f"Operand made{len(self.lines)} = {made};")
        return f"made{len(self.lines) - 1}"

    def rewrite(self) -> str:
        pattern, result = self.form.pattern, self.form.result
        if pattern.op in COMPARISONS:
            condition, a, b = self.comparison(result)
            if pattern.op != "cond":
                condition = (f"root.condition == {CONDITION_NAMES[pattern.op]} ? {condition} : "
                             f"negated({condition})")
            return f"compareInstead({condition}, {a}, {b})"
        if result.op in ("cmp", "select"):
            condition, *uses = self.comparison(result.operands[0])
            uses += map(self.operand, result.operands[1:])
            self.lines.append(f"root.condition = {condition};")
        elif result.operands and result.op not in RESIZES:
            uses = list(map(self.operand, result.operands))
        else:
            return f"replaceWith({self.operand(result)})"
        arguments = [OPCODES[result.op], f"{{{', '.join(uses)}}}", *self.flags(result)]
        return f"become({', '.join(arguments)})"

    def case(self, rule: Rule) -> Case:
        rewrite = self.rewrite()
        return Case(list(self.tests()),
                    [f'noteRule("rule {rule.name}");', *self.lines, f"return {rewrite};"])


def statements(cases: list[Case]) -> Iterator[str]:
    for first, neighbours in itertools.groupby(cases, lambda case: case.tests[:1]):
        group = list(neighbours)
        if not first:
            if len(group) > 1 or group[0] is not cases[-1]:
                raise SystemExit(f"error: {group[0].action[0]} hides the rules after it")
            yield from group[0].action
            return
        shared = group[0].tests if len(group) == 1 else first
        yield f"if ({' && '.join(shared)}) {{"
        for line in statements([Case(each.tests[len(shared):], each.action) for each in group]):
            yield f"  {line}"
        yield "}"


def function(opcode: str, cases: list[Case]) -> Iterator[str]:
    body = list(statements(cases))
    yield f"template <>\nbool Folder::rewrite<Opcode::{opcode}>(Instruction& root) {{"
    for index, name in enumerate(ROOT_OPERANDS):
        if re.search(rf"\b{name}(Source)?\b", re.sub(r'".*"', "", "\n".join(body))):
            yield f"  const Operand& {name} = root.use({index});"
        if any(f"{name}Source" in line for line in body):
            yield f"  const Instruction& {name}Source = sourceOf({name});"
    yield from (f"  {line}" for line in body)
    yield "  return false;\n}\n"


def matcher_text() -> str:
    cases: dict[str, list[Case]] = defaultdict(list)
    for rule in read_rules().rules:
        for form in rule.forms:
            known = cases["Compare" if form.pattern.op in COMPARISONS else OPCODES[form.pattern.op]]
            start = len(known)
            for places in placements(form.pattern, "root.def()"):
                case = CaseWriter(form, places).case(rule)
                if all(set(case.tests) != set(other.tests) for other in known[start:]):
                    known.append(case)
    return "\n".join([
        "// Made from integer.rules by `./dev rules`. Do not edit.",
        "// clang-format off\n// NOLINTBEGIN\n",
        '#include "passes/fold/folder.h"\n#include "passes/fold/rule_functions.h"\n',
        "namespace minicc {\n\nusing namespace rule_functions;\n",
        *(line for opcode in cases for line in function(opcode, cases[opcode])),
        "bool Folder::rewriteOperation(Instruction& root) {\n  switch (root.opcode) {",
        *(f"    case {opcode}: return rewrite<{opcode}>(root);"
          for opcode in cases if opcode != "Compare"),
        "    default: return false;\n  }\n}\n",
        "bool Folder::rewriteComparison(Instruction& root) { return rewrite<Compare>(root); }\n",
        "}  // namespace minicc\n\n// NOLINTEND\n"])


def check_matcher() -> None:
    if OUTPUT.read_text() != matcher_text():
        raise Failure(f"{OUTPUT.name} is not what {RULE_FILE.name} gives; run ./dev rules")


def main() -> int:
    argparse.ArgumentParser(prog="./dev rules", description=__doc__).parse_args()
    OUTPUT.write_text(matcher_text())
    return 0


if __name__ == "__main__":
    sys.exit(main())
