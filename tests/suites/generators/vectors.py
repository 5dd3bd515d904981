"""Random programs on GNU C's vectors: every operator, conversion and shuffle, at every size.

Each function computes one expression, and the program prints a hash of what it gave. Floats are
small whole numbers, so that no result depends on rounding.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

LANES = {"signed char": 1, "unsigned char": 1, "short": 2, "unsigned short": 2, "int": 4,
         "unsigned": 4, "long": 8, "unsigned long": 8, "float": 4, "double": 8}
SIZES = [4, 8, 16, 16, 16, 16, 32, 32, 32, 64]
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]
FUNCTIONS_PER_PROGRAM = 60

PRELUDE = """\
#include <stdio.h>
#include <string.h>
static unsigned long state = 1;
static unsigned long next(void) {
  state = state * 6364136223846793005ul + 1442695040888963407ul;
  unsigned long edges[] = {0, 1, -1, 0x80, 0x8000, 0x80000000, 1ul << 63, 0x7fffffff};
  return state >> 62 ? state ^ state >> 29 : edges[state >> 40 & 7];
}
#define RUN(f, In, Out, lane) do {                                              \\
    unsigned long hash = 0;                                                     \\
    for (int round = 0; round < 40; round++) {                                  \\
      In x[3]; Out y;                                                           \\
      for (int i = 0; i < 3; i++)                                               \\
        for (unsigned k = 0; k < sizeof x[0] / sizeof x[0][0]; k++) x[i][k] = lane; \\
      f(&y, x, next() >> 8 & 63);                                               \\
      for (unsigned k = 0; k < sizeof y; k++) hash = hash * 131 + ((unsigned char *)&y)[k]; \\
    }                                                                           \\
    printf(#f " %lx\\n", hash);                                                  \\
  } while (0)
"""


@dataclass(frozen=True)
class Vector:
    lane: str
    count: int

    def __str__(self) -> str:
        return f"{self.lane.replace(' ', '_')}_{self.count}"

    @property
    def bits(self) -> int:
        return 8 * LANES[self.lane]

    @property
    def is_float(self) -> bool:
        return self.lane in ("float", "double")

    @property
    def masks(self) -> "Vector":
        return Vector(next(name for name in LANES if 8 * LANES[name] == self.bits), self.count)


class Function:
    def __init__(self, number: int, chooser: random.Random) -> None:
        self.name = f"f{number}"
        self.random = chooser
        lane = chooser.choice(list(LANES))
        self.type = self.result = Vector(lane, max(chooser.choice(SIZES) // LANES[lane], 2))
        self.body = chooser.choice([self.computation] * 5 + [self.shuffle] * 4 + [
            self.conversion, self.conversion, self.lanes, self.building, self.loop])()

    def number(self) -> str:
        if self.type.is_float:
            return str(self.random.randint(1, 9))
        edges = [0, 1, -1, 255, 0xffffffff, 1 << self.type.bits - 1, self.random.getrandbits(64)]
        return f"({self.type.lane}){self.random.choice(edges) % (1 << 64)}ul"

    def constant(self) -> str:
        return f"({self.type}){{{', '.join(self.number() for _ in range(self.type.count))}}}"

    def expression(self, depth: int) -> str:
        if depth == 0:
            return self.random.choice(list("aabbc") + [self.constant()])
        x, y = self.expression(depth - 1), self.expression(self.random.randrange(depth))
        last = self.type.bits - 1
        count = self.random.choice([8, 16, 32, self.random.randint(1, last)]) % last or 1
        mask = f"({x} {self.random.choice(COMPARISONS)} {y})"
        bits = f"({self.type.masks})"
        forms = [f"{x} + {y}", f"{x} - {y}", f"{x} * {y}", f"{x} * {self.number()}", f"-({x})",
                 f"({self.type})(({mask} & {bits}{x}) | (~{mask} & {bits}{y}))"]
        if not self.type.is_float:
            shift = self.random.choice(["<<", ">>"])
            forms += [f"{x} {self.random.choice('&|^')} {y}", f"~{x} & {y}", f"({self.type}){mask}",
                      f"({self.type}){mask}", f"{x} {shift} {count}", f"{x} {shift} (n & {last})",
                      f"{x} {shift} ({y} & {last})", f"{x} << {count} | {x} >> {last + 1 - count}",
                      f"{x} {self.random.choice('/%')} (({y} & 15) + 1)"]
        return f"({self.random.choice(forms)})"

    def computation(self) -> str:
        return f"*y = {self.expression(self.random.randint(1, 2))};"

    def order(self, count: int) -> list[int]:
        """Mostly the shapes that have instructions of their own."""
        lanes, pick = self.type.count, self.random.randrange
        step, start, half = 1 << pick(4), pick(2 * lanes), 128 // self.type.bits
        flips, pattern = pick(lanes), [pick(half) + lanes * pick(2) for _ in range(half)]
        shapes: list[Callable[[int], int]] = [
            lambda k: pick(2 * lanes), lambda k: pick(lanes), lambda k: k ^ flips, lambda k: start,
            lambda k: k + start, lambda k: k * step + start % step, lambda k: k + lanes * pick(2),
            lambda k: (k // step // 2 * step + k % step
                       + (k // step % 2 * 2 + start % 2) * lanes // 2),
            lambda k: pattern[k % half] + k // half * half, lambda k: k // 2 + start,
            lambda k: pattern[k // step % half] * step + k % step]
        shape = self.random.choice(shapes)
        return [shape(k) % (2 * lanes) for k in range(count)]

    def shuffle(self) -> str:
        sources = ", ".join(self.random.choice(["a b"] * 3 + ["a a", "a z", "z a"]).split())
        zero = f"{self.type} z = {{0}}; "
        way = self.random.random()
        if way < 0.1:
            return f"{zero}*y = __builtin_shuffle({sources}, ({self.type.masks})c);"
        if way < 0.4:
            count = self.random.choice([max(self.type.count // 2, 2), self.type.count * 2])
            self.result = Vector(self.type.lane, count)
        order = ", ".join(map(str, self.order(self.result.count)))
        if way < 0.8:
            return f"{zero}*y = __builtin_shufflevector({sources}, {order});"
        return f"{zero}*y = __builtin_shuffle({sources}, ({self.type.masks}){{{order}}});"

    def conversion(self) -> str:
        self.result = Vector(self.random.choice(list(LANES)), self.type.count)
        source = "a * a / 2" if self.type.is_float else "a"
        return f"*y = __builtin_convertvector({source}, {self.result});"

    def lanes(self) -> str:
        def index() -> str:
            last = self.type.count - 1
            return self.random.choice([str(self.random.randint(0, last))] * 4 + [f"n & {last}"])
        return "".join(f"a[{index()}] = b[{index()}] + (c + b)[{index()}]; "
                       for _ in range(self.random.randint(1, 3))) + "*y = a;"

    def building(self) -> str:
        choices = self.random.choice([["n"], ["n", "3"], ["n + {}", "a[{}]"], ["x[1][{}]"]])
        lanes = [self.random.choice(choices).format(self.random.randrange(self.type.count))
                 for _ in range(self.random.choice([1, self.type.count, self.type.count]))]
        return f"*y = ({self.type}){{{', '.join(lanes)}}};"

    def loop(self) -> str:
        """Many vectors are live across a call, so some are spilled."""
        names = [f"v{k}" for k in range(self.random.choice([2, 18]))]
        starts = ", ".join(f"{name} = {self.expression(1)}" for name in names)
        steps = " ".join(f"{name} += {self.random.choice('abc')};" for name in names)
        return (f"{self.type} {starts}; for (int i = 0; i < n; i++) {{ {steps} "
                f"{self.type} t = v0; v0 = v1; v1 = t; if (i == 7) next(); }} "
                f"*y = {' + '.join(names)};")

    def __str__(self) -> str:
        return (f"__attribute__((noinline)) void {self.name}({self.result} *y, {self.type} *x, "
                f"int n) {{\n  {self.type} a = x[0], b = x[1], c = x[2];\n  {self.body}\n}}\n")

    def call(self) -> str:
        lane = "(long)(next() % 31) - 15" if self.type.is_float else "next()"
        return f"  RUN({self.name}, {self.type}, {self.result}, {lane});\n"


def generate(seed: int) -> str:
    chooser = random.Random(seed)
    functions = [Function(number, chooser) for number in range(FUNCTIONS_PER_PROGRAM)]
    types = {each for f in functions for each in (f.type, f.result, f.type.masks)}
    typedefs = sorted(f"typedef {each.lane} {each} "
                      f"__attribute__((vector_size({each.count * each.bits // 8})));\n"
                      for each in types)
    return (PRELUDE + "".join(typedefs) + "".join(map(str, functions))
            + f"int main(void) {{\n{''.join(f.call() for f in functions)}}}\n")
