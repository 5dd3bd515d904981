"""Random function signatures, to test the calling convention between two compilers.

A program builds in halves, -DCALLER and -DCALLEE. Each side checks every value that the other
passed or returned, and prints the signature and position of any that is wrong.
"""

import random
from collections.abc import Iterable
from dataclasses import dataclass

INTEGERS = {"_Bool": 1, "signed char": 8, "unsigned char": 8, "short": 16, "unsigned short": 16,
            "int": 32, "unsigned": 32, "long": 64, "unsigned long": 64}
COMMON = [*INTEGERS, "void *", *["float"] * 5, *["double"] * 4]
RARE = ["long double", "long double", "__int128", "_Complex float", "_Complex double",
        "_Complex long double"]
ODD = ["signed char", "signed char", "short", "int", "long", "float", "float", "float", "double",
       "_Complex float", "long double"]
# By name: the type of a lane, and how many there are.
VECTORS = {f"{lane.split()[-1]}{count}": (lane, count) for lane, counts in {
    "signed char": [1, 4, 8, 16], "short": [2, 16], "int": [1, 2, 4], "long": [1, 2, 4, 8],
    "float": [1, 2, 4, 4, 8], "double": [1, 2, 4], "__int128": [1]}.items() for count in counts}
PROMOTED = {"float": "double", **{name: "int" for name, bits in INTEGERS.items() if bits < 32}}

PRELUDE = """\
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
static void check(int signature, const char *what, int right) {
  if (!right) printf("signature %d: %s is wrong\\n", signature, what);
}
"""


@dataclass(frozen=True)
class Member:
    name: str
    type: "Type"
    length: int = 0  # of an array
    width: int = 0  # of a bit-field


@dataclass(frozen=True)
class Type:
    name: str
    members: tuple[Member, ...] | None = None  # of a struct or union


@dataclass(frozen=True)
class Value:
    """A variable, and a constant for each scalar in it."""
    name: str
    type: Type
    scalars: list[tuple[str, str]]

    def define(self) -> str:
        stores = "".join(f" {place} = {constant};" for place, constant in self.scalars)
        fill = f"memset(&{self.name}, 0xA5, sizeof {self.name});"
        return f"  {self.type.name} {self.name}; {fill}{stores}\n"

    def check(self, signature: int) -> str:
        right = " & ".join(f"({place} == {constant})" for place, constant in self.scalars)
        return f'  check({signature}, "{self.name}", {right or 1});\n'


class Signature:
    def __init__(self, number: int) -> None:
        self.number = number
        self.random = random.Random(number)
        self.definitions: list[str] = []
        # The corners of the convention are in small aggregates: nested, packed, with bit-fields.
        self.is_odd = self.chance(0.4)
        count = self.random.choice([0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16])
        self.arguments = [self.value(f"a{index}", self.type()) for index in range(count)]
        self.result = self.value("result", self.type())
        self.variadic = count > 0 and self.chance(0.3)
        self.named = self.random.randint(1, count) if self.variadic else count
        if self.variadic:  # va_start is undefined after a parameter that would be promoted
            last = self.arguments[self.named - 1]
            if last.type.name in PROMOTED:
                self.arguments[self.named - 1] = self.value(last.name,
                                                            Type(PROMOTED[last.type.name]))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def type(self, depth: int = 0) -> Type:
        if depth < 3 and self.chance(0.55 if depth == 0 else 0.35 if self.is_odd else 0.15):
            return self.aggregate(depth)
        if self.chance(0.08):
            return Type(self.random.choice(list(VECTORS)))
        if self.is_odd and depth > 0:
            return Type(self.random.choice(ODD))
        return Type(self.random.choice(RARE if self.chance(0.1) else COMMON))

    def aggregate(self, depth: int) -> Type:
        members, lines = [], []
        counts = [1, 1, 2, 2, 3] if self.is_odd else [1, 2, 2, 2, 3, 3, 5]
        for index in range(0 if self.chance(0.01) else self.random.choice(counts)):
            member = self.member(f"m{index}", depth)
            members.append(member)
            suffix = f"[{member.length}]" if member.length else ""
            suffix += f" : {member.width}" if member.width else ""
            lines.append(f"{member.type.name} {member.name}{suffix};")
            if self.chance(0.03):
                lines.append(f"int : {self.random.choice([0, 3, 16, 17])};")
            if self.is_odd and self.chance(0.05):
                lines.append(f"{self.random.choice(ODD)} empty{index}[0];")
        keyword = "union" if self.chance(0.4 if self.is_odd else 0.2) else "struct"
        attribute = self.random.choices(
            ["", " __attribute__((packed))", " __attribute__((aligned(16)))"],
            [30, 15 if self.is_odd else 2, 1])[0]
        name = f"{keyword} t{self.number}_{len(self.definitions)}"
        self.definitions.append(f"{name} {{ {' '.join(lines)} }}{attribute};\n")
        return Type(name, tuple(members))

    def member(self, name: str, depth: int) -> Member:
        if self.chance(0.15):
            integer = self.random.choice(list(INTEGERS))
            width = self.random.randint(1, INTEGERS[integer])
            if self.chance(0.3):
                width = 1 << width.bit_length() - 1
            return Member(name, Type(integer), width=width)
        length = self.random.randint(1, 4) if self.chance(0.15) else 0
        return Member(name, self.type(depth + 1), length)

    def constant(self, type: str, width: int) -> str:
        if type in INTEGERS:
            bits = width or INTEGERS[type]
            value = self.random.getrandbits(bits)
            if type != "_Bool" and not type.startswith("unsigned"):
                value -= 1 << (bits - 1)
            return f"({type}){value % (1 << 64):#x}ul"
        if type == "void *":
            return f"(void *){self.random.getrandbits(47):#x}ul"
        if type == "__int128":
            high, low = self.random.getrandbits(62), self.random.getrandbits(63)
            return f"((__int128){high} << 64 | {low})"
        if type.startswith("_Complex"):
            return f"({self.random.randint(1, 999)}.25 + {self.random.randint(1, 999)}.5i)"
        return f"({type})({self.random.randint(-10**6, 10**6)} / 3.0L)"

    def scalars(self, place: str, type: Type, width: int = 0) -> list[tuple[str, str]]:
        if type.name in VECTORS:
            lane, count = VECTORS[type.name]
            return [(f"{place}[{index}]", self.constant(lane, 0)) for index in range(count)]
        if type.members is None:
            return [(place, self.constant(type.name, width))]
        members = type.members
        if members and type.name.startswith("union"):
            members = (self.random.choice(members),)
        found = []
        for member in members:
            for index in [f"[{index}]" for index in range(member.length)] or [""]:
                found += self.scalars(f"{place}.{member.name}{index}", member.type, member.width)
        return found

    def value(self, name: str, type: Type) -> Value:
        return Value(name, type, self.scalars(name, type))

    def prototype(self) -> str:
        parameters = [f"{value.type.name} {value.name}" for value in self.arguments[:self.named]]
        parameters += ["..."] * self.variadic
        return f"{self.result.type.name} callee{self.number}({', '.join(parameters) or 'void'})"

    def callee(self) -> str:
        text = self.prototype() + " {\n"
        if self.variadic:
            text += f"  va_list list; va_start(list, {self.arguments[self.named - 1].name});\n"
            for value in self.arguments[self.named:]:
                passed = PROMOTED.get(value.type.name, value.type.name)
                text += f"  {value.type.name} {value.name} = va_arg(list, {passed});\n"
            text += "  va_end(list);\n"
        text += "".join(value.check(self.number) for value in self.arguments)
        return f"{text}{self.result.define()}  return result;\n}}\n"

    def caller(self) -> str:
        names = ", ".join(value.name for value in self.arguments)
        return (f"void caller{self.number}(void) {{\n"
                + "".join(value.define() for value in self.arguments)
                + f"  {self.result.type.name} result = callee{self.number}({names});\n"
                + self.result.check(self.number) + "}\n")

    def __str__(self) -> str:
        return (f"\n{''.join(self.definitions)}{self.prototype()};\n"
                f"#ifdef CALLEE\n{self.callee()}#else\n{self.caller()}#endif\n")


def generate(numbers: Iterable[int]) -> str:
    """A program with one signature for each number, which is that signature's seed."""
    signatures = [Signature(number) for number in numbers]
    calls = "".join(f"  caller{signature.number}();\n" for signature in signatures)
    typedefs = "".join(f"typedef {lane} {name} "
                       f"__attribute__((vector_size({count} * sizeof({lane}))));\n"
                       for name, (lane, count) in VECTORS.items())
    flags = "// Build with -mavx.\n" if signatures[0].number // 50 % 2 else ""
    return (flags + PRELUDE + typedefs + "".join(map(str, signatures))
            + f'\n#ifdef CALLER\nint main(void) {{\n{calls}  puts("done");\n}}\n#endif\n')
