"""Tries a formula on every input, by writing it in C for gcc."""

from dataclasses import dataclass

import z3

from tools.paths import scratch
from tools.process import check
from tools.rules.meaning import Term

MOST_INPUT_BITS = 33  # a minute or so

# {0} and {1} are the operands, and {a} and {b} the same read as signed. A case in which a division
# traps is excluded by the rest of the formula, so it only must not crash.
IN_C = {
    z3.Z3_OP_TRUE: "1", z3.Z3_OP_FALSE: "0", z3.Z3_OP_NOT: "!{0}", z3.Z3_OP_ITE: "{0} ? {1} : {2}",
    z3.Z3_OP_EQ: "{0} == {1}", z3.Z3_OP_DISTINCT: "{0} != {1}",
    z3.Z3_OP_SLT: "{a} < {b}", z3.Z3_OP_SLEQ: "{a} <= {b}", z3.Z3_OP_SGT: "{a} > {b}",
    z3.Z3_OP_SGEQ: "{a} >= {b}", z3.Z3_OP_ULT: "{0} < {1}", z3.Z3_OP_ULEQ: "{0} <= {1}",
    z3.Z3_OP_UGT: "{0} > {1}", z3.Z3_OP_UGEQ: "{0} >= {1}",
    z3.Z3_OP_BNEG: "-{0}", z3.Z3_OP_BNOT: "~{0}", z3.Z3_OP_BSUB: "{0} - {1}",
    z3.Z3_OP_SIGN_EXT: "{a}", z3.Z3_OP_ZERO_EXT: "{0}",
    z3.Z3_OP_BSHL: "{1} < 64 ? {0} << {1} : 0", z3.Z3_OP_BLSHR: "{1} < 64 ? {0} >> {1} : 0",
    z3.Z3_OP_BASHR: "{a} >> ({1} < 64 ? {1} : 63)",
    z3.Z3_OP_BUDIV: "{1} ? {0} / {1} : 0", z3.Z3_OP_BUREM: "{1} ? {0} % {1} : 0",
    z3.Z3_OP_BSDIV: "{1} ? {a} / {b} : 0", z3.Z3_OP_BSREM: "{1} ? {a} % {b} : 0",
}
# Of any number of operands: the operator, and its identity.
CHAINS = {z3.Z3_OP_AND: (" & ", "1"), z3.Z3_OP_OR: (" | ", "0"), z3.Z3_OP_BADD: (" + ", "0"),
          z3.Z3_OP_BMUL: (" * ", "1"), z3.Z3_OP_BAND: (" & ", "-1"), z3.Z3_OP_BOR: (" | ", "0"),
          z3.Z3_OP_BXOR: (" ^ ", "0")}


@dataclass(frozen=True)
class Outcome:
    tried: int  # inputs to which the rule applies
    counterexample: dict[str, int] | None


class Translator:
    def __init__(self, inputs: dict[str, Term]) -> None:
        self.names = {term.get_id(): f"in{index}" for index, term in enumerate(inputs.values())}
        self.lines: list[str] = []

    def formula(self, term: Term) -> str:
        kind, children = term.decl().kind(), term.children()
        operands = list(map(self.name, children))
        if z3.is_bv_value(term):
            return f"{term.as_long()}UL"
        if kind in CHAINS:
            return CHAINS[kind][0].join(operands) or CHAINS[kind][1]
        if kind == z3.Z3_OP_EXTRACT:
            return f"{operands[0]} >> {term.params()[1]}"
        if kind == z3.Z3_OP_CONCAT:
            return f"{operands[0]} << {children[1].size()} | {operands[1]}"
        signed = [f"((long)({name} << {64 - child.size()}) >> {64 - child.size()})"
                  for name, child in zip(operands, children) if z3.is_bv(child)]
        return IN_C[kind].format(*operands, **dict(zip("ab", signed)))

    def name(self, term: Term) -> str:
        if term.get_id() not in self.names:
            mask = (1 << term.size()) - 1 if z3.is_bv(term) else 1
            text = self.formula(term)
            self.names[term.get_id()] = name = f"t{len(self.lines)}"
            self.lines.append(f"unsigned long {name} = ({text}) & {mask}UL;")
        return self.names[term.get_id()]


def search(applies: Term, is_wrong: Term, inputs: dict[str, Term]) -> Outcome | None:
    """None if there are too many inputs."""
    if sum(term.size() for term in inputs.values()) > MOST_INPUT_BITS:
        return None
    body = Translator(inputs)
    body.lines.append(f"if (!{body.name(applies)}) continue; ++tried;")
    report = "".join(f'printf("%lu ", in{index});' for index in range(len(inputs)))
    body.lines.append(f'if ({body.name(is_wrong)}) {{ {report} goto done; }}')
    loops = [f"for (unsigned long in{index} = 0; in{index} < {1 << term.size()}; ++in{index})"
             for index, term in enumerate(inputs.values())]
    with scratch() as folder:
        (folder / "search.c").write_text("\n".join([
            "#include <stdio.h>", "int main(void) {", "unsigned long tried = 0;", *loops, "{",
            *body.lines, "}", 'done: printf("%lu", tried);', "}"]))
        check(["gcc", "-O2", "search.c", "-o", "search"], folder)
        *values, tried = map(int, check(["./search"], folder, timeout=3600).split())
    return Outcome(tried, dict(zip(inputs, values)) or None)
