"""Random loops of the kind that can be vectorized, and near misses.

Each goes through three arrays of mixed types, which may overlap: up or down, element by element or
in steps. It may branch, and gather sums, minima and the like. Trip counts reach beyond the 32 lanes
of a vector of bytes. Some have the same statements in a row instead of a loop, or a loop inside.
"""

import random

MAX_TRIPS = 37
MAX_OFFSET = 3
MAX_STEP = 5
REGION_BYTES = 8 * (MAX_STEP * (MAX_TRIPS + 1) + 2 * MAX_OFFSET + 20)

BYTES = ["signed char", "unsigned char"]
SHORTS = ["short", "unsigned short"]
INTS = ["int", "unsigned"]
# The type that arithmetic is done in, and the element types that go with it.
FAMILIES = [("unsigned", BYTES), ("unsigned", SHORTS), ("unsigned", INTS),
            ("unsigned", BYTES + SHORTS + INTS), ("unsigned long", ["long", "unsigned long"]),
            ("unsigned long", ["long", *INTS, *BYTES]), ("float", ["float"]),
            ("double", ["double"]), ("double", ["float", "double"]), ("int", BYTES),
            ("int", BYTES + SHORTS)]
HEADS = ["for (int i = 0; i < n; i++)", "for (long i = 1; i <= n; i++)",
         "for (int i = n - 1; i >= 0; i--)", "for (unsigned long i = n; i-- > 0;)",
         "for (int i = 0; i < 19; i++)", "for (int i = 0; i < 8; i++)"]
STEPS = ["i"] * 12 + [f"{MAX_TRIPS} - i", f"2 * ({MAX_TRIPS} - i)", "2 * i", "2 * i", "3 * i",
                      "4 * i", "5 * i"]


class LaneCode:
    def __init__(self, rng: random.Random) -> None:
        self.random = rng
        self.type, elements = rng.choice(FAMILIES)
        self.is_real = self.type in ("float", "double")
        self.elements = [rng.choice(elements) for _ in "abc"]
        self.total_types = [rng.choice([*elements, self.type]) for _ in range(2)]
        self.steps = {array: rng.choice(STEPS) for array in "abc"}

    def element(self, arrays: str = "abc") -> str:
        offset = self.random.choice([0, 0, 0, self.random.randint(-MAX_OFFSET, MAX_OFFSET)])
        array = self.random.choice(arrays)
        return f"{array}[{self.steps[array]} + {offset}]"

    def leaf(self) -> str:
        number = self.random.getrandbits(self.random.choice([1, 3, 8, 16, 32]))
        if self.type == "int":
            small = [self.element(), "(k & 63)", f"{number % 300}"]
            return self.random.choices(small, [6, 1, 2])[0]
        return self.random.choices([self.element(), "k", "i", "c[1]", f"{number}u"],
                                   [12, 2, 1, 1, 3])[0]

    def leaf_in_range(self) -> str:
        element = self.element()
        return f"({element} > -99 && {element} < 99 ? {element} : 0)"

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
            forms += [f"{left} / {right}", f"({self.type})__builtin_fabs({left})",
                      f"({self.type})(float){left}", f"({self.type})(int){self.leaf_in_range()}"]
        elif self.type == "int":  # small numbers, which fit in narrow lanes and cannot overflow
            high = self.random.choice([127, 255, 32767])
            low = self.random.choice([0, ~high, ~high])
            forms = [f"{left} + {right}", f"{left} - {right}", f"{left} & {right}",
                     f"(short){left} * (short){right} >> {self.random.choice([3, 8, 15])}",
                     f"{left} >> {self.random.randint(1, 9)}", f"__builtin_abs({left} - {right})",
                     f"({left} & 65535) / {self.random.choice([3, 7, 10, 255])}",
                     f"{left} > {high} ? {high} : {left} < {low} ? {low} : {left}",
                     f"(int)((short){left} * 0.75f)"]
        else:
            count, narrow = self.random.randint(1, 31), self.random.choice(self.elements)
            forms += [f"{left} {operator} {right}" for operator in "^&|"] + [
                f"~{left}", f"{left} << {count}", f"{left} >> {count}", f"{left} >> (k & 15)",
                f"{left} << ({right} & 7)", f"({self.type})__builtin_bswap32({left})",
                f"({self.type})(({narrow}){left} >> {count % 7 + 1})",
                f"{left} << {count} | {left} >> (8 * sizeof k - {count})"]
        return f"({self.random.choice(forms)})"

    def statement(self) -> str:
        value, other = self.expression(self.random.randint(0, 2)), self.expression(0)
        kind, index = self.random.random(), self.random.randrange(2)
        total, total_type = f"total{index}", self.total_types[index]
        if kind < 0.05:
            target = self.element("ab")
            return (f"if ({self.condition()}) {target} = {value}; "
                    f"else {self.random.choice([target, target, self.element()])} = {other};")
        if kind < 0.1:
            return (f"{{ {self.type} x = {value}, y = {other}; if ({self.condition()}) {{ "
                    f"x = x - y; if (x > y) x = x + k + 3; }} else y = y + 1; "
                    f"{self.element('ab')} = x - y; }}")
        if kind < 0.15:
            step, array = self.steps["a"], self.random.choice("bc")
            count = int(step[0]) if step[1:3] == " *" else 1
            return " ".join(f"a[{step} + {place}] = {array}[{self.steps[array]}] + {place};"
                            for place in self.random.sample(range(count), count))
        if kind < 0.18:
            return f"{total} = {value};"
        if kind < 0.25:
            return (f"{{ {self.type} x = {value}, y = {other}; "
                    f"{self.element('ab')} = {self.condition()} ? x : y; }}")
        if kind < 0.6 or self.is_real:
            return f"{self.element('aab')} {self.random.choice(['=', '=', '+='])} {value};"
        if self.type == "int":
            term = self.random.choice([f"{self.element()} * (short){self.element()}", value,
                                       f"__builtin_abs({self.element()} - {self.element()})"])
            return f"sum += {term};"
        if kind < 0.7:
            return (f"{{ {total_type} x = {value}; "
                    f"if (x {self.random.choice(['<', '>', '<=', '>='])} {total}) {total} = x; }}")
        if kind < 0.8:
            return f"{{ {self.type} x = {value}; if ({self.condition()}) {total} += x; }}"
        return f"{total} {self.random.choice('++-^&|')}= {value};"

    def body(self) -> str:
        kind = self.random.random()
        count = self.random.choice([1, 1, 2, 3])
        statements = "\n    ".join(self.statement() for _ in range(count))
        if kind < 0.15:
            self.steps = dict.fromkeys("abc", "i")
            statement = f"{self.element('a')} = {self.expression(self.random.randint(1, 2))};"
            places = range(self.random.choice([2, 4, 8, 16]))
            return "\n  ".join(f"{{ int i = {place}; {statement} }}" for place in places)
        if kind < 0.25 and self.type != "int":
            total = self.random.choice(["sum_here", "a[i]"])
            return (f"for (int i = 0; i < n; i++) {{ {self.type} sum_here = 1;\n"
                    f"    for (int j = 0; j < n % {MAX_STEP}; j++) "
                    f"{total} += ({self.type})c[j] * b[j * n + i];\n"
                    f"    a[i] -= sum_here; }}")
        return f"{self.random.choice(HEADS)} {{\n    {statements}\n  }}"


def mixed_reals(name: str, code: LaneCode) -> str:
    """Floats beside doubles, in arrays of their own."""
    length = REGION_BYTES // 8
    arrays = " ".join(f"static {element} {name}_{array}[{length}];"
                      for element, array in zip(code.elements, "abc"))
    pointers = " ".join(f"{element} *{array} = {name}_{array} + {MAX_OFFSET};"
                        for element, array in zip(code.elements, "abc"))
    return f"""
{arrays}
__attribute__((noinline)) void {name}(int n, double k) {{
  {pointers} double total0 = k, total1 = 77;
  {code.body()}
  note_real(total0); note_real(total1);
}}
static void run_{name}(void) {{
  for (int n = 0; n <= {MAX_TRIPS}; n++) {{
    for (int j = 0; j < {length}; j++)
      {name}_a[j] = j % 7 / 3.0, {name}_b[j] = j * 37 % 29 - 14, {name}_c[j] = (n - j) / 8.0;
    {name}(n, n / 5.0);
    for (int j = 0; j < {length}; j++)
      note_real({name}_a[j]), note_real({name}_b[j]), note_real({name}_c[j]);
  }}
  printf("{name} %lx\\n", hash);
  hash = 0;
}}
"""


def lanes(name: str, rng: random.Random) -> str:
    code = LaneCode(rng)
    restrict = rng.random() < 0.3
    note = "note_real" if code.is_real else "note_integer"
    unit = code.elements[0] if code.is_real else "unsigned char"
    if len(set(code.elements)) > 1 and code.is_real:
        return mixed_reals(name, code)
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
    return f"""
__attribute__((noinline)) void {name}({pointers}, int n, {code.type} k) {{
  {code.total_types[0]} total0 = k; {code.total_types[1]} total1 = 77;
  unsigned sum = 0;
  {code.body()}
  {note}(total0); {note}(total1); {note}(sum);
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
