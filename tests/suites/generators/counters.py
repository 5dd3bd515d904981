"""Random loops whose counters start and stop near the ends of their types, and may wrap.

They test trip counts and the proofs that a counter does not wrap. All arithmetic is unsigned, so
wrapping is defined. Each loop is run here first, and is called only with bounds for which it ends.
"""

import operator
import random
from dataclasses import dataclass

MAX_TRIPS = 40
CALLS = 12
TYPES = [("int", 32, True)] * 4 + [("unsigned", 32, False)] * 3 + [
    ("long", 64, True), ("unsigned long", 64, False), ("short", 16, True),
    ("unsigned char", 8, False)]
TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
         "!=": operator.ne}
BODIES = [
    "sum += (unsigned long)i;",
    "sum = sum * 3 + (unsigned long)(T)((U)i + {small}) + (unsigned)i;",
    "sum = sum * 3 + (unsigned long)(T)((U)i * {small});",
    "*out++ = (unsigned)i;",
    "*out++ = 0;",
    "out[count++] += 7;",
    "*out++ += 1; if (out == cells + 9) break;",
    "count += 3;",
]


@dataclass
class Loop:
    bits: int
    is_signed: bool
    test: str
    step: int
    form: str

    def wrapped(self, number: int) -> int:
        lowest = -(1 << self.bits - 1) if self.is_signed else 0
        return (number - lowest) % (1 << self.bits) + lowest

    def ends(self, start: int, limit: int) -> bool:
        first = start + self.step if self.form == "do" else start
        return not all(TESTS[self.test](self.wrapped(first + trips * self.step), limit)
                       for trips in range(MAX_TRIPS))

    def bounds(self, rng: random.Random) -> tuple[int, int]:
        while True:
            edge = rng.choice([0, 1 << self.bits - 1]) + rng.randint(-3, 3)
            length = self.step * rng.randint(-1, 20) + rng.choice([0, 0, rng.randint(-2, 2)])
            start = self.wrapped(edge - rng.choice([0, length, length, length // 2]))
            limit = self.wrapped(start + length)
            if self.ends(start, limit):
                return start, limit

    def text(self, start: str, limit: str, body: str) -> str:
        step = f"i = (T)((U)i + {self.step})"
        test = f"i {self.test} {limit}"
        return f"T i = {start}, old;\n  " + {
            "for": f"for (; {test}; {step}) {{ {body} }}",
            "do": f"do {{ {body} {step}; }} while ({test});",
            "after": f"do {{ {body} old = i; {step}; }} while (old {self.test} {limit});",
        }[self.form]


def counters(name: str, rng: random.Random) -> str:
    type_name, bits, is_signed = rng.choice(TYPES)
    step = rng.choice([1, 1, 1, 2, 3, 4, 8]) * rng.choice([1, 1, -1])
    test = rng.choice([*(["<", "<", "<="] if step > 0 else [">", ">", ">="]) * 3, "!=", *TESTS])
    loop = Loop(bits, is_signed, test, step, rng.choice(["for", "for", "do", "after"]))

    def literal(number: int) -> str:
        return f"({type_name}){number % (1 << 64)}ul"

    start, limit = loop.bounds(rng)
    fixes_start, fixes_limit = rng.random() < 0.4, rng.random() < 0.4
    others = [loop.bounds(rng) for _ in range(CALLS)]
    pairs = [(start, limit)] + [(start if fixes_start else a, limit if fixes_limit else b)
                                for a, b in others]
    text = loop.text(literal(start) if fixes_start else "start",
                     literal(limit) if fixes_limit else "limit",
                     rng.choice(BODIES).format(small=rng.choice([-2, -1, 1, 2, 5])))
    calls = "".join(f"  {name}({literal(a)}, {literal(b)});\n"
                    for a, b in dict.fromkeys(pairs) if loop.ends(a, b))
    return f"""
__attribute__((noinline)) void {name}({type_name} start, {type_name} limit) {{
  typedef {type_name} T;
  typedef unsigned {'long' if bits == 64 else 'int'} U;
  static unsigned cells[{MAX_TRIPS + 1}];
  unsigned *out = cells;
  unsigned long sum = 0, count = 0;
  {text}
  note_integer(sum + count + (unsigned long)i + (out - cells));
  for (int k = 0; k <= {MAX_TRIPS}; k++) note_integer(cells[k]++);
}}
static void run_{name}(void) {{
{calls}  printf("{name} %lx\\n", hash);
}}
"""
