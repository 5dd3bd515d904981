"""Random programs with what Csmith lacks: array loops and interpreters.

A *kernel* is a loop over integer or floating-point arrays. It is called for every small trip count,
with pointers that overlap unless they are `restrict`. A *machine* dispatches random bytecode by
`switch` or by computed goto. lanes.py adds loops for the vectorizer, and counters.py loops whose
counters wrap. The program prints a hash of all that each one computed.

Integer arithmetic is unsigned, divisors are positive and shifts are in range, so nothing is
undefined. Floating-point results are exactly IEEE's, but for the bits of a NaN, which are ignored.
"""

import random

from tests.suites.generators.counters import counters
from tests.suites.generators.lanes import lanes

MAX_TRIPS = 20
MAX_OFFSET = 4
# Room for one pointer: the largest stride's reach, offsets on either side, and a misalignment.
REGION = 3 * MAX_TRIPS + 4 * MAX_OFFSET

PRELUDE = """\
int printf(const char *, ...);
void *memcpy(void *, const void *, unsigned long);
void *malloc(unsigned long);
void free(void *);
static unsigned long hash;
__attribute__((noinline)) static void note_integer(unsigned long value) {
  hash = (hash ^ value ^ hash >> 29) * 0x9E3779B97F4A7C15;
}
static void note_real(double value) {
  unsigned long bits = 1;
  if (value == value) memcpy(&bits, &value, sizeof bits);
  note_integer(bits);
}
"""

# The type that arithmetic is done in, and the element types that go with it.
ELEMENTS = {
    "unsigned": ["signed char", "unsigned char", "short", "unsigned short", "int", "unsigned"],
    "unsigned long": ["int", "unsigned", "long", "unsigned long"],
    "double": ["double", "double", "float"],
    "float": ["float"],
}

# Each form has a head, a tail, and the name of the element at an offset from the current one.
LOOPS = [
    ("for (int i = 0; i < n; i++) {", "}", "{array}[i + {offset}]"),
    ("for (long i = 0; i != n; i++) {", "}", "{array}[i + {offset}]"),
    ("for (unsigned i = 1; i <= (unsigned)n; ++i) {", "}", "({array} + {offset})[i]"),
    ("for (int i = n - 1; i >= 0; i--) {", "}", "{array}[i + {offset}]"),
    ("for (unsigned long i = n; i-- > 0;) {", "}", "({array} + {offset})[i]"),
    ("for (long i = 0; i < 2 * n; i += 2) {", "}", "{array}[i + {offset}]"),
    ("for (int i = 0; i < n; i++) {", "}", "{array}[3 * i + {offset}]"),
    ("for (int i = 0; i < 4; i++) {", "}", "{array}[i + {offset}]"),
    ("for (int i = n; i; i--, a++, b++, c += 2) {", "}", "{array}[{offset}]"),
    ("for (long i = 0, *unused = 0; !unused && i < n; i++) { a++;", "b++; }", "{array}[{offset}]"),
    ("{ int i = 0; do {", "} while (++i < n); }", "{array}[i + {offset}]"),
    ("for (int j = 0; j < 3; j++) for (int i = j; i < n; i++) {", "}", "{array}[i - j + {offset}]"),
]


class Code:
    """Random expressions and statements over some variables of one type."""

    def __init__(self, rng: random.Random, element_form: str) -> None:
        self.random = rng
        self.element_form = element_form
        self.type = rng.choice(list(ELEMENTS))
        self.element_type = rng.choice(ELEMENTS[self.type])
        self.is_real = self.type in ("float", "double")
        self.note = "note_real" if self.is_real else "note_integer"
        self.variables = [f"v{index}" for index in range(rng.choice([2, 3, 4, 6, 9, 18]))]

    def variable(self) -> str:
        return self.random.choice(self.variables)

    def element(self) -> str:
        offset = self.random.choice([0, 0, self.random.randint(-MAX_OFFSET, MAX_OFFSET)])
        return self.element_form.format(array=self.random.choice("abc"), offset=offset)

    def constant(self) -> str:
        if self.is_real:
            return f"({self.type}){self.random.choice([0, 1, self.random.randint(-20, 20) / 10])}"
        return f"({self.type}){self.random.getrandbits(self.random.choice([1, 3, 8, 31, 64]))}ul"

    def condition(self) -> str:
        signed = "" if self.is_real or self.random.random() < 0.5 else f"({self.signed_type()})"
        comparison = self.random.choice(["<", "<=", ">", ">=", "==", "!="])
        return f"{signed}{self.expression(1)} {comparison} {signed}{self.expression(0)}"

    def signed_type(self) -> str:
        return "int" if self.type == "unsigned" else "long"

    def expression(self, depth: int) -> str:
        if depth == 0:
            return self.random.choices(
                [self.variable(), f"({self.type}){self.element()}", self.constant(), "k",
                 f"({self.type})i"], [8, 6, 2, 1, 1])[0]
        left, right = self.expression(depth - 1), self.expression(self.random.randrange(depth))
        if self.random.random() < 0.04:
            return f"({self.condition()} ? {left} : {right})"
        forms = [f"{left} {operator} {right}" for operator in "++--**"] + [f"-{left}"]
        if self.is_real:
            forms += [f"{left} / ({right} * {right} + 1)", f"{left} * {self.constant()}"]
        else:
            count, divisor = self.random.randint(1, 31), self.random.choice([2, 3, 7, 8, 10, 641])
            signed = f"({self.signed_type()}){left}"
            forms += [f"{left} {operator} {right}" for operator in "^^&|"] + [
                f"{left} << {count}", f"{left} >> ({right} & 31)", f"{left} % ({right} | 1)",
                f"{left} << {count} | {left} >> (8 * sizeof k - {count})", f"{left} / {divisor}",
                f"({self.type})({signed} {self.random.choice(['/', '%'])} {divisor})",
                f"({self.type})({signed} >> {count})", f"({self.type})(short){left}"]
        return f"({self.random.choice(forms)})"

    def chain(self) -> str:
        """A long dependent chain, which is what the modulo scheduler finds worth its while."""
        x = self.variable()
        value = self.constant()
        for _ in range(self.random.randint(3, 12)):
            value = f"({value} * {x} + {self.constant()})"
        return f"{x} = {self.element()}; {self.element()} = {value};"

    def rotation(self) -> str:
        """Variables that take each other's values become phis that read each other."""
        names = ["t", *self.random.sample(self.variables, min(3, len(self.variables))), "t"]
        moves = " ".join(f"{to} = {source};" for to, source in zip(names, names[1:]))
        return f"{{ {self.type} {moves} }}"

    def assignment(self) -> str:
        kind = self.random.random()
        if kind < 0.12:
            return self.chain()
        if kind < 0.22:
            return self.rotation()
        place = self.variable() if kind < 0.65 else self.element()
        operator = self.random.choice(["=", "=", "+=", "-="])
        return f"{place} {operator} {self.expression(self.random.randint(0, 3))};"

    def branch(self) -> str:
        cases = " ".join(f"case {label}: {self.assignment()} {self.random.choice(['break;', ''])}"
                         for label in self.random.sample(range(8), self.random.randint(1, 6)))
        return self.random.choice([
            f"if ({self.condition()}) {{ {self.assignment()} }}",
            f"if ({self.condition()}) {{ {self.assignment()} }} else {{ {self.assignment()} }}",
            f"if ({self.condition()} && {self.condition()}) break;",
            f"if ({self.condition()}) continue;",
            f"switch (i & 7) {{ {cases} default: {self.assignment()} }}",
            f"{self.note}({self.variable()});",
        ])

    def function(self, name: str, body: str, restrict: bool) -> str:
        """The function `name` around a body, and `run_name`, which calls it in many ways."""
        element, rng = self.element_type, self.random
        pointers = ", ".join(f"{element} *{'restrict ' * restrict}{array}" for array in "abc")
        variables = ", ".join(f"{variable} = {self.constant()} + k" for variable in self.variables)
        results = " ".join(f"{self.note}({variable});" for variable in self.variables
                           if rng.random() < 0.7)
        regions = range(3) if restrict else [rng.randrange(2) for _ in range(3)]
        starts = ", ".join(f"memory + {region * REGION + MAX_OFFSET} + "
                           f"(n + shift * {rng.randint(0, 3)}) % {MAX_OFFSET + 1}"
                           for region in regions)
        start_value = "(j * 37 % 29 - 14) / 8.0" if self.is_real else "(j + n) * 0x9E3779B97F4Aul"
        return f"""
{rng.choice(['static ', '', '__attribute__((noinline)) '])}\
void {name}({pointers}, int n, {self.type} k) {{
  {self.type} {variables};
{body}
  {results}
}}
static void run_{name}(void) {{
  static {element} memory[{3 * REGION}];
  for (int n = 0; n <= {MAX_TRIPS}; n++)
    for (int shift = 0; shift < 3; shift++) {{
      for (int j = 0; j < {3 * REGION}; j++) memory[j] = {start_value};
      {name}({starts}, n, {self.constant()});
      for (int j = 0; j < {3 * REGION}; j++) {self.note}(memory[j]);
    }}
  printf("{name} %lx\\n", hash);
  hash = 0;
}}
"""


def kernel(name: str, rng: random.Random) -> str:
    head, tail, element_form = rng.choice(LOOPS)
    code = Code(rng, element_form)
    branch_share = rng.choice([0, 0, 0.3])  # only a loop of one block can be pipelined
    statements = [code.branch() if rng.random() < branch_share else code.assignment()
                  for _ in range(rng.choice([1, 2, 3, 4, 6, 12]))]
    body = "\n    ".join([f"  {head}", *statements]) + f"\n  {tail}"
    return code.function(name, body, restrict=rng.random() < 0.4)


def machine(name: str, rng: random.Random) -> str:
    code = Code(rng, "{array}[i + {offset}]")
    count = rng.randint(2, 12)
    threaded = rng.random() < 0.5
    opcodes = range(count) if threaded else rng.sample(range(count * rng.choice([1, 2, 20])), count)
    # The first opcode halts. `i` only grows, and the code ends in halts, so every run ends.
    program = [*rng.choices(opcodes[1:], k=2 * MAX_TRIPS), opcodes[0], opcodes[0]]
    dispatch = "goto *handlers[program[++i]];" if threaded else "continue;"
    label = "op{0}:" if threaded else "case {0}: op{0}:"
    handlers = [f"{label.format(opcodes[0])} goto halt;"]
    for position in range(1, count):
        ending = rng.choices([dispatch, f"if ({code.condition()}) i++; {dispatch}",
                              f"{code.note}({code.variable()}); {dispatch}",
                              f"if ({code.condition()}) goto op{rng.choice(opcodes[:position])}; "
                              f"{dispatch}"], [4, 2, 1, 2])[0]
        work = " ".join(code.assignment() for _ in range(rng.randint(0, 2)))
        handlers.append(f"{label.format(opcodes[position])} {work} {ending}")
    addresses = ", ".join(f"&&op{opcode}" for opcode in opcodes)
    head = (f"static void *const handlers[] = {{{addresses}}};\n  {dispatch} {{" if threaded
            else "for (;;) switch (program[++i]) {")
    lines = [f"  static const unsigned char program[] = {{{', '.join(map(str, program))}}};",
             "int i = n;", head, *handlers, "}", "halt:;"]
    return code.function(name, "\n  ".join(lines), restrict=False)


def generate(seed: int) -> str:
    rng = random.Random(seed)
    makers = [kernel] * 6 + [machine] * 2 + [lanes] * 4 + [counters] * 12
    functions = {f"{make.__name__}{index}": make for index, make in enumerate(makers)}
    calls = "".join(f"  run_{name}();\n" for name in functions)
    return (PRELUDE + "".join(make(name, rng) for name, make in functions.items())
            + f"\nint main(void) {{\n{calls}  return 0;\n}}\n")
