"""Random loops of the kind that can be vectorized, and near misses.

Each goes element by element through three arrays of mixed types, which may overlap, and may gather
sums, minima and the like. Trip counts reach beyond twice the 16 lanes of a vector of bytes.
"""

import random

MAX_TRIPS = 37
MAX_OFFSET = 3
REGION_BYTES = 8 * (MAX_TRIPS + 2 * MAX_OFFSET + 20)

BYTES = ["signed char", "unsigned char"]
SHORTS = ["short", "unsigned short"]
INTS = ["int", "unsigned"]
# The type that arithmetic is done in, and the element types that go with it.
FAMILIES = [("unsigned", BYTES), ("unsigned", SHORTS), ("unsigned", INTS),
            ("unsigned", BYTES + SHORTS + INTS), ("unsigned long", ["long", "unsigned long"]),
            ("unsigned long", ["long", *INTS, *BYTES]), ("float", ["float"]),
            ("double", ["double"])]
HEADS = ["for (int i = 0; i < n; i++)", "for (long i = 1; i <= n; i++)",
         "for (int i = n - 1; i >= 0; i--)", "for (unsigned long i = n; i-- > 0;)",
         "for (int i = 0; i < 19; i++)"]


class LaneCode:
    def __init__(self, rng: random.Random) -> None:
        self.random = rng
        self.type, elements = rng.choice(FAMILIES)
        self.is_real = self.type in ("float", "double")
        self.elements = [rng.choice(elements) for _ in "abc"]
        self.total_types = [rng.choice([*elements, self.type]) for _ in range(2)]

    def element(self, arrays: str = "abc") -> str:
        offset = self.random.choice([0, 0, 0, self.random.randint(-MAX_OFFSET, MAX_OFFSET)])
        return f"{self.random.choice(arrays)}[i + {offset}]"

    def leaf(self) -> str:
        number = self.random.getrandbits(self.random.choice([1, 3, 8, 16, 32]))
        return self.random.choices([self.element(), "k", "i", "c[1]", f"{number}u"],
                                   [12, 2, 1, 1, 3])[0]

    def condition(self) -> str:
        cast = "" if self.is_real else f"({self.random.choice([*self.elements, self.type])})"
        comparison = self.random.choice(["<", "<=", ">", ">=", "==", "!="])
        return f"{cast}{self.expression(1)} {comparison} {cast}{self.expression(0)}"

    def expression(self, depth: int) -> str:
        if depth == 0:
            return f"({self.type}){self.leaf()}"
        left, right = self.expression(depth - 1), self.expression(self.random.randrange(depth))
        if self.random.random() < 0.1:
            return f"({self.type})({self.condition()})"
        forms = [f"{left} {operator} {right}" for operator in "++-*"] + [f"-{left}"]
        if self.is_real:
            forms += [f"{left} / {right}", f"({self.type})__builtin_fabs({left})"]
        else:
            count, narrow = self.random.randint(1, 31), self.random.choice(self.elements)
            forms += [f"{left} {operator} {right}" for operator in "^&|"] + [
                f"~{left}", f"{left} << {count}", f"{left} >> {count}",
                f"({self.type})(({narrow}){left} >> {count % 7 + 1})",
                f"{left} << {count} | {left} >> (8 * sizeof k - {count})"]
        return f"({self.random.choice(forms)})"

    def statement(self) -> str:
        value, other = self.expression(self.random.randint(0, 2)), self.expression(0)
        kind, index = self.random.random(), self.random.randrange(2)
        total, total_type = f"total{index}", self.total_types[index]
        if kind < 0.15:
            return (f"{{ {self.type} x = {value}, y = {other}; "
                    f"{self.element('ab')} = {self.condition()} ? x : y; }}")
        if kind < 0.6 or self.is_real:
            return f"{self.element('aab')} {self.random.choice(['=', '=', '+='])} {value};"
        if kind < 0.7:
            return (f"{{ {total_type} x = {value}; "
                    f"if (x {self.random.choice(['<', '>', '<=', '>='])} {total}) {total} = x; }}")
        if kind < 0.8:
            return f"{{ {self.type} x = {value}; if ({self.condition()}) {total} += x; }}"
        return f"{total} {self.random.choice('++-^&|')}= {value};"


def lanes(name: str, rng: random.Random) -> str:
    code = LaneCode(rng)
    restrict = rng.random() < 0.3
    note = "note_real" if code.is_real else "note_integer"
    unit = code.type if code.is_real else "unsigned char"
    pointers = ", ".join(f"{element} *{'restrict ' * restrict}{array}"
                         for element, array in zip(code.elements, "abc"))
    # Only arrays of one type, or of bytes, may share memory.
    regions = [index if restrict or rng.random() < 0.4 else
               0 if element in BYTES else code.elements.index(element)
               for index, element in enumerate(code.elements)]
    starts = ", ".join(f"({element} *)memory + {region * REGION_BYTES} / sizeof({element}) + "
                       f"{MAX_OFFSET} + (n + shift * {rng.randint(0, 9)}) % 18"
                       for element, region in zip(code.elements, regions))
    start_value = "(j * 37 % 29 - 14) / 8.0" if code.is_real else "(j + n) * j * 0x9E3779B9u >> 13"
    statements = "\n    ".join(code.statement() for _ in range(rng.choice([1, 1, 2, 3])))
    return f"""
__attribute__((noinline)) void {name}({pointers}, int n, {code.type} k) {{
  {code.total_types[0]} total0 = k; {code.total_types[1]} total1 = 77;
  {rng.choice(HEADS)} {{
    {statements}
  }}
  {note}(total0); {note}(total1);
}}
static void run_{name}(void) {{
  {unit} *memory = malloc({3 * REGION_BYTES});
  int count = {3 * REGION_BYTES} / sizeof *memory;
  for (int n = 0; n <= {MAX_TRIPS}; n++)
    for (int shift = 0; shift < 3; shift++) {{
      for (int j = 0; j < count; j++) memory[j] = {start_value};
      {name}({starts}, n, {rng.getrandbits(rng.choice([3, 8, 32]))}u);
      for (int j = 0; j < count; j++) {note}(memory[j]);
    }}
  free(memory);
  printf("{name} %lx\\n", hash);
  hash = 0;
}}
"""
