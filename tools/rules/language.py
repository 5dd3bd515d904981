"""Reads a rule file. The matcher and the prover both start from what this gives.

Instructions are written as in MIR, with nesting. Numbers in results, and guards, are Python
expressions on 64-bit signed integers that wrap.
"""

import ast
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tools.paths import ROOT

RULE_FILE = ROOT / "passes/fold/integer.rules"

SHIFTS = {"shl", "lshr", "ashr", "rotl"}
COMMUTATIVE = {"add", "mul", "and", "or", "xor", "smulhigh", "umulhigh"}
DIVISIONS = {"sdiv", "udiv", "srem", "urem"}
UNARY = {"neg", "not", "bswap", "clz", "ctz", "popcount"}
CONVERSIONS = {"sext", "zext", "trunc"}
RESIZES = {"sresize", "zresize"}  # in results: an extension, a truncation or nothing
MAY_WRAP = {"add", "sub", "mul", "neg", "shl"}
# In the order of minicc's Condition, where each stands beside its negation.
CONDITIONS = ["eq", "ne", "slt", "sge", "sgt", "sle", "ult", "uge", "ugt", "ule"]
COMPARISONS = {*CONDITIONS, "cond", "ucond"}
ARITY = (dict.fromkeys(SHIFTS | COMMUTATIVE | DIVISIONS | COMPARISONS | {"sub", "ptradd"}, 2)
         | dict.fromkeys(UNARY | CONVERSIONS | RESIZES | {"cmp"}, 1) | {"select": 3})
WIDTHS = (8, 16, 32, 64)
TRUTH = 1  # the width of a comparison
NARROWEST = {"bswap": 16, "clz": 32, "ctz": 32, "popcount": 32, "smulhigh": 32, "umulhigh": 32}

# What expressions may call, with a letter for each argument: n is a number, o names an operand,
# and k is either.
FUNCTIONS = {"width": "o", "unsigned": "o", "lowBits": "n", "log2": "n", "min": "nn",
             "isPowerOfTwo": "n", "addFits": "nn", "subFits": "nn", "holds": "nn"}
# What analysis has shown. Its failure to show something means nothing, so these cannot be negated.
FACTS = {"isNonNegative": "k", "fits": "kn", "fitsUnsigned": "kn", "subset": "kk",
         "disjoint": "kk", "isStable": "o"}
# Whether a rule pays. A proof must hold whatever these say.
HINTS = {"oneUse": "o", "forMachine": "", "prefersSign": "o", "comparesNarrow": "o"}
SIGNATURES = FUNCTIONS | FACTS | HINTS
OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.USub,
             ast.Invert, ast.Not, ast.And, ast.Or, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt,
             ast.GtE)


class RuleError(Exception):
    """A rule is badly written."""


@dataclass(eq=False)
class TypeVariable:
    """Operands that must have one type share one of these, by union-find."""
    width: int | None = None
    parent: "TypeVariable | None" = None

    def find(self) -> "TypeVariable":
        return self.parent.find() if self.parent else self

    def unify(self, other: "TypeVariable") -> None:
        mine, theirs = self.find(), other.find()
        if mine is theirs:
            return
        if mine.width and theirs.width and mine.width != theirs.width:
            raise RuleError(f"an operand would have both {mine.width} and {theirs.width} bits")
        mine.width = mine.width or theirs.width
        theirs.parent = mine


@dataclass(eq=False)
class Node:
    """An instruction, or a leaf: a variable, constant, number, undef, test or negated test."""
    op: str
    operands: list["Node"] = field(default_factory=list)
    name: str = ""
    flag: str = ""  # nsw, or nsw?
    number: ast.expr | None = None
    type: TypeVariable = field(default_factory=TypeVariable)
    # Of a pattern: a width that its opcodes do not imply, or a node that must have the same.
    required: "int | Node | None" = None

    def walk(self) -> Iterator["Node"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


@dataclass
class Form:
    """A rule with one choice made wherever it has `a|b`."""
    pattern: Node
    result: Node
    guard: list[ast.expr]  # all must hold
    names: dict[str, Node]


@dataclass
class Rule:
    name: str
    text: str
    forms: list[Form]


@dataclass
class RuleFile:
    rules: list[Rule]
    left_in_cxx: dict[str, str]


def split_operands(text: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def parse_expression(text: str) -> ast.expr:
    try:
        return ast.parse(text, mode="eval").body
    except SyntaxError:
        raise RuleError(f"cannot read '{text}'") from None


def parse_node(text: str, in_pattern: bool) -> Node:
    if nested := re.fullmatch(r"(?:([a-z])@)?\(([a-z]+[.:]?\S* [^-+*&|^<].*|[a-z]+ -.*)\)", text):
        node = parse_node(nested[2], in_pattern)
        node.name = nested[1] or ""
        return node
    if text in ("t", "not t"):
        return Node("test" if text == "t" else "negated test", name="t", type=TypeVariable(TRUTH))
    if head := re.fullmatch(r"([a-z]+)(?:\.(nsw\??))?(?::i(8|16|32|64))?(?: (.+))?", text):
        word, flag, width, rest = head.groups()
        node = Node(word, flag=flag or "", type=TypeVariable(int(width) if width else None))
        if not rest and not flag and (len(word) == 1 or word == "undef" and in_pattern):
            node.op, node.name = ("undef", "") if word == "undef" else ("variable", word)
            return node
        if word not in ARITY or (in_pattern and word in RESIZES | {"ucond"}):
            raise RuleError(f"unknown opcode '{word}'")
        node.operands = [parse_node(part, in_pattern) for part in split_operands(rest or "")]
        if len(node.operands) != ARITY[word]:
            raise RuleError(f"{word} takes {ARITY[word]} operands")
        if flag == "nsw" and word not in MAY_WRAP:
            raise RuleError(f"{word} has no nsw")
        return node
    if in_pattern and re.fullmatch(r"[A-Z]", text):
        return Node("constant", name=text)
    if in_pattern and not re.fullmatch(r"-?\d+", text):
        raise RuleError(f"a pattern cannot hold '{text}'")
    return Node("number", number=parse_expression(text))


def check_expression(node: ast.expr, names: dict[str, Node], kind: str = "n",
                     may_be_fact: bool = False) -> None:
    if isinstance(node, ast.Name):
        if node.id not in names:
            raise RuleError(f"the pattern has no '{node.id}'")
        if kind == "n" and names[node.id].op != "constant":
            raise RuleError(f"'{node.id}' is not a constant")
    elif kind == "o":
        raise RuleError(f"'{ast.unparse(node)}' does not name an operand")
    elif isinstance(node, ast.Call):
        function = ast.unparse(node.func)
        if function not in SIGNATURES or len(node.args) != len(SIGNATURES[function]):
            raise RuleError(f"no function '{function}' takes {len(node.args)} arguments")
        if function in FACTS and not may_be_fact:
            raise RuleError(f"'{function}' can only be required, not negated or computed with")
        for argument, letter in zip(node.args, SIGNATURES[function]):
            check_expression(argument, names, letter)
    elif isinstance(node, (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare)):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                check_expression(child, names, "n", may_be_fact and isinstance(node, ast.BoolOp))
            elif not isinstance(child, OPERATORS):
                raise RuleError(f"unknown operator in '{ast.unparse(node)}'")
    elif not (isinstance(node, ast.Constant) and isinstance(node.value, int)):
        raise RuleError(f"cannot read '{ast.unparse(node)}'")


def infer_types(root: Node, names: dict[str, Node]) -> None:
    for node in root.walk():
        types = [operand.type for operand in node.operands]
        if node.name:
            names[node.name].type.unify(node.type)
        if node.op in COMPARISONS:
            node.type.unify(TypeVariable(TRUTH))
            types[0].unify(types[1])
            continue
        if node.op in ("cmp", "select"):
            types.pop(0).unify(TypeVariable(TRUTH))
        if node.op in ("cmp", "ptradd"):
            node.type.unify(TypeVariable(32 if node.op == "cmp" else 64))
        if node.op not in CONVERSIONS | RESIZES:
            for each in types[:1] if node.op in SHIFTS else types:
                node.type.unify(each)


def type_both_sides(form: Form) -> None:
    """A rule applies only at the types that its annotations and its result allow."""
    nodes = list(form.pattern.walk())
    annotated = [(node, node.type.width) for node in nodes if node.type.width in WIDTHS]
    for node, _ in annotated:
        node.type.width = None
    infer_types(form.pattern, form.names)
    free = {node.type.find(): node for node in reversed(nodes) if not node.type.find().width}
    for node, width in annotated:
        node.type.unify(TypeVariable(width))
    infer_types(form.result, form.names)
    form.pattern.type.unify(form.result.type)
    first: dict[TypeVariable, Node] = {}
    for node in free.values():
        same = first.setdefault(node.type.find(), node)
        node.required = node.type.find().width or (same if same is not node else None)
    for node in form.result.walk():
        if not node.type.find().width and node.type.find() not in first:
            if node.op != "number":
                raise RuleError(f"the type of {node.op} must be written, as in {node.op}:i32")
            node.type.find().width = 32


def parse_form(pattern_text: str, result_text: str, guard_text: str) -> Form:
    form = Form(parse_node(pattern_text, True), parse_node(result_text, False), [], {})
    for index, node in enumerate(form.pattern.walk()):
        if node.op == "negated test" or (node.op in COMPARISONS and index > 0):
            raise RuleError("inside a pattern, a comparison can only be t")
        node.name = node.name or f"_{index}"
        if form.names.setdefault(node.name, node) is not node and node.operands:
            raise RuleError(f"'{node.name}' names two things")
    if not form.pattern.operands or form.pattern.op == "cmp":
        raise RuleError("a pattern must be an operation or a comparison")
    # A constant count matches only if it is less than the width.
    counts = {node.operands[1].name: node.name for node in form.pattern.walk()
              if node.op in SHIFTS - {"rotl"} and node.operands[1].op == "constant"}
    form.guard = [parse_expression(f"0 <= {count} < width({shift})")
                  for count, shift in counts.items()]
    if guard_text:
        guard = parse_expression(guard_text)
        is_conjunction = isinstance(guard, ast.BoolOp) and isinstance(guard.op, ast.And)
        form.guard += guard.values if isinstance(guard, ast.BoolOp) and is_conjunction else [guard]
    for condition in form.guard:
        check_expression(condition, form.names, may_be_fact=True)
    for node in form.result.walk():
        if node.name and (node.name not in form.names or node.name == form.pattern.name):
            raise RuleError(f"the pattern has no operand '{node.name}'")
        if node.op in ("cond", "ucond") and form.pattern.op != "cond":
            raise RuleError(f"{node.op} needs cond in the pattern")
        if node.number:
            check_expression(node.number, form.names)
    if any(node.flag == "nsw?" for node in form.result.walk()) and not any(
            node.flag == "nsw?" for node in form.pattern.walk()):
        raise RuleError("nsw? in the result needs nsw? in the pattern")
    type_both_sides(form)
    return form


def parse_rule(name: str, text: str) -> Rule:
    parts = re.fullmatch(r"(.+?) => (.+?)(?: if (.+))?", text)
    if not parts:
        raise RuleError("expected 'pattern => result'")
    pieces = re.split(r"([a-z]+(?:\|[a-z]+)+)", parts[1])
    forms = []
    for choice in itertools.product(*(piece.split("|") for piece in pieces)):
        result = re.sub(r"\bop\b", choice[1], parts[2]) if len(choice) > 1 else parts[2]
        forms.append(parse_form("".join(choice), result, parts[3]))
    return Rule(name, text, forms)


def read_rules(path: Path = RULE_FILE) -> RuleFile:
    found = RuleFile([], {})
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            parts = re.fullmatch(r"([a-z0-9-]+): +(.+)", line.strip())
            if not parts:
                raise RuleError("expected 'name: pattern => result'")
            name, text = parts.groups()
            if name in found.left_in_cxx or any(rule.name == name for rule in found.rules):
                raise RuleError(f"two rules are named '{name}'")
            if text.startswith("in "):
                found.left_in_cxx[name] = text
            else:
                found.rules.append(parse_rule(name, text))
        except RuleError as error:
            raise SystemExit(f"{path}:{number}: error: {error}") from None
    return found
