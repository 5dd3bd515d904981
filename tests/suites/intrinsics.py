"""Each intrinsic of one of gcc's headers, on edge and random operands, against gcc's own build.

The names and prototypes are read from gcc, so one that minicc lacks or mistypes fails too.
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tests.suites.flags import require_processor
from tests.suites.random_programs import Program, reference_output
from tools.paths import cached, digest
from tools.process import check

HEADERS = {"mm": "sse2", "xmm": "sse2", "emm": "sse2", "pmm": "sse3", "tmm": "ssse3",
           "smm": "sse4.2", "wmm": "aes pclmul", "popcnt": "popcnt", "avx": "avx", "avx2": "avx2",
           "fma": "fma", "f16c": "f16c", "sha": "sha", "lzcnt": "lzcnt", "bmi": "bmi",
           "bmi2": "bmi2", "adx": "adx"}
# minicc leaves out the names of MMX that repeat an instruction's, its masked store, and what is for
# the kernel. The others have no result to compare.
LEFT_OUT = re.compile(r"_m_(p|mask)|_mm_(maskmove_si64|monitor|mwait|broadcastsi128)"
                      r"|.*_undefined|_mm_(.etcsr|prefetch)|_MM_")
# The largest constant that each takes, if that is not 255. A lane's number is worked out.
LARGEST = {"(extract|insert).128": 1, "round": 15, "_cmp_": 31, "sha1rnds4": 3, "cvt.s_.h": 7,
           "mm_(blend|shuffle|permute)_pd": 3, "256_(blend|shuffle|permute)_pd": 15,
           "mm_blend_(ps|epi32)": 15, "extract_ps": 3, "s[lr]li_(si(128|256)|epi128)|alignr": 31}
TYPES = {"__m64": 8, "__m128": 16, "__m256": 32}
FLOAT_SIZES = {"float": 4, "__m128": 4, "__m256": 4, "double": 8, "__m128d": 8, "__m256d": 8}

PRELUDE = """\
#include <immintrin.h>
#include <stdio.h>
#include <string.h>
static unsigned long state = 1, hash;
static unsigned long next(void) {
  state = state * 6364136223846793005ul + 1442695040888963407ul;
  return state >> 32 ^ state << 17;
}
/* Words of 8 bytes: the operands, and what pointers point to. */
static _Alignas(32) unsigned long in[32][4], memory[40];
__attribute__((noinline)) static void fill(int hasNans) {
  static const unsigned long edges[] = {0, 1, 7, 15, 16, 31, 33, 64, 255, 0x7f7f7f7f7f7f7f7f,
    0x8080808080808080, 0x7fff80007fff8000, 0x8000000080000000, 0x8000000000000000,
    0x3ff8000000000000, 0xc0200000bfc00000, 0x4f0000003f000000, 0x7f8000007f800000,
    0x0000000500000011, 0x6162006361626162, 0x7ff0000000000000, -1ul, 0x7fffffff7fffffff};
  int kinds = sizeof edges / sizeof *edges - (hasNans ? 0 : 7);
  for (int i = 0; i < 32 * 4; i++) {
    unsigned long word = next() % 3 ? next() : edges[next() % kinds];
    if (i >= 4 && next() % 5 == 0) word = in[i / 4 - 1][i % 4];
    in[i / 4][i % 4] = hasNans ? word : word & 0xbfffffffbfffffff;
  }
  for (int i = 0; i < 40; i++) memory[i] = next();
}
/* Which of two NaNs comes out depends on an order of operands that a compiler may choose. */
__attribute__((noinline)) static void take(const void *result, int size, int floatSize) {
  for (int i = 0, step = floatSize ? floatSize : 1; i < size; i += step) {
    union { unsigned long bits; float f; double d; } lane = {0};
    memcpy(&lane, (const char *)result + i, step);
    if (step == 4 ? lane.f != lane.f : step == 8 && lane.d != lane.d) lane.bits = 1;
    hash = (hash ^ lane.bits ^ hash >> 40) * 1099511628211ul;
  }
}
#define IN(Type, k) (*(const Type *)in[k])
"""


def prototypes(header: str) -> list[tuple[str, str, list[str]]]:
    def record(entry: Path) -> None:
        (entry / "all.c").write_text("#include <immintrin.h>\n")
        check(["gcc", "-O1", "-fsyntax-only", "-aux-info", "prototypes", "all.c"], entry)
    text = (cached("intrinsics/prototypes", record) / "prototypes").read_text()
    text = text.replace("const const", "const")
    found = re.findall(rf"/{header}intrin\.h:\S+ \*/ extern (.*?) ?(\w+) \((.*?)\);", text)
    return [(result, name, [re.sub(r" ?\w+$", "", each) for each in parameters.split(", ")
                            if each != "void"])
            for result, name, parameters in found if not LEFT_OUT.match(name)]


def constants(name: str, first: str) -> list[int]:
    if "gather" in name:
        return [1, 2, 4, 8]
    largest = next((most for pattern, most in LARGEST.items() if re.search(pattern, name)), 255)
    if lanes := re.search(r"(?:extract|insert)_e?pi(\d+)", name):
        largest = 8 * TYPES[first.split()[-1].rstrip("i")] // int(lanes[1]) - 1
    return sorted({number & largest for number in (0, 1, 2, 12, 0x1b, 0x39, 0x4e, 0xd8, 0xff)})


def test_of(result: str, name: str, parameters: list[str]) -> str:
    is_numbered = (bool(parameters) and parameters[-1] == "const int"
                   and not re.search("set|cvtsi", name))
    indices = (2 if "mask" in name else 1) if "gather" in name else None
    size = "16" if re.search("cast.*128_.*256", name) else "sizeof result"
    floats = FLOAT_SIZES.get(result, 0)
    lines = []
    for constant in constants(name, parameters[0]) if is_numbered else [0]:
        arguments = ["(void *)(memory + 8)" if "*" in type
                     else f"IN({type.removeprefix('const ')}, {index})"
                     for index, type in enumerate(parameters)]
        if indices is not None:
            arguments[indices] += " & 7" if "i64gather" in name else " & 0x700000007"
        if is_numbered:
            arguments[-1] = str(constant)
        call = f"{name}({', '.join(arguments)})"
        lines.append(f"{call};" if result == "void" else
                     f"{{ {result} result = {call}; take(&result, {size}, {floats}); }}")
    if any("*" in type for type in parameters):
        lines.append("take(memory, sizeof memory, 0);")
    # gcc 12 takes a NaN to be equal to, and less than, anything.
    return (f"static void test{name}(void) {{\n  hash = 0;\n  for (int i = 0; i < 60; i++) {{\n"
            f"    fill({int('comi' not in name)});\n    " + "\n    ".join(lines)
            + f'\n  }}\n  printf("{name} %lx\\n", hash);\n}}\n')


def try_header(header: str, flags: list[str], folder: Path) -> None:
    features = [f"-m{name}" for name in HEADERS[header].split()] + ["-fno-strict-aliasing"]
    require_processor(features)
    found = prototypes(header)
    source = folder / "test.c"
    source.write_text(PRELUDE + "".join(test_of(*each) for each in found) + "int main(void) {\n"
                      + "".join(f"  test{name}();\n" for _, name, _ in found) + "}\n")

    def record(entry: Path) -> None:
        (entry / "expected").write_text(reference_output(source, ["gcc", "-O1", *features]))
    expected = (cached(f"intrinsics/{digest(source.read_text())}", record) / "expected").read_text()
    Program(source, expected, [features]).verify(flags)
    # With AVX, the same instructions have another encoding.
    require_processor(["-mavx"])
    Program(source, expected, [[*features, "-mavx"]]).verify(flags)


def tests() -> dict[str, Callable[[list[str], Path], None]]:
    return {f"{header}intrin": partial(try_header, header) for header in HEADERS}
