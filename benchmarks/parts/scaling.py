"""How compile time and memory grow when one dimension of a program grows tenfold.

Each shape is a program whose results depend on its argument count, so that no optimizer can fold
it away, and must print what tcc's build of it prints.
"""

from collections.abc import Callable

from benchmarks.bench import Bench, work_folder
from benchmarks.measure import Job
from benchmarks.tables import milliseconds, print_table
from tools.process import check, expect_output

SMALL, LARGE = 2_000, 20_000
ELEMENTS_PER_UNIT = 50  # makes the large initializer a million elements long


def lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(f"{line(index)}\n" for index in range(count))


def program(body: str, before: str = "") -> str:
    return f"""int printf(const char *, ...);
unsigned memory[256];
{before}
unsigned work(unsigned x, unsigned y) {{
{body}
  return x ^ y;
}}
int main(int argc, char **argv) {{
  for (int i = 0; i < 256; i++) memory[i] = i * 2654435761u + argc;
  printf("%u\\n", work(argc, argc + 2));
  return 0;
}}
"""


def functions(count: int) -> str:
    return program(f"for (int i = 0; i < {count}; i++) x = table[i](x, y);",
                   lines(count, lambda i: f"unsigned f{i}(unsigned x, unsigned y) "
                                          f"{{ return x > y ? x * {i} + y : memory[y & 255]; }}")
                   + "unsigned (*table[])(unsigned, unsigned) = {"
                   + lines(count, lambda i: f"f{i},") + "};")


def statements(count: int) -> str:
    return program(lines(count, lambda i: f"x = x * 3 + memory[{i % 251}]; "
                                          f"memory[{i % 241}] = y ^= x + {i};"))


def ifs(count: int) -> str:
    return program(lines(count, lambda i: f"if (x >> {i % 29} & 1) memory[{i % 256}] = x += y; "
                                          f"else y = y * 5 + x + {i};"))


def switch_cases(count: int) -> str:
    cases = lines(count, lambda i: f"case {i + i // 8 * 40}: x = x * {i} + y; y += {i}; break;")
    return program(f"for (unsigned i = 0; i < {6 * count}; i++) switch (i + (y & 1)) {{\n{cases}}}")


def loops(count: int) -> str:
    return program(lines(count, lambda i: f"for (unsigned i = 0; i < (y & 7); i++) "
                                          f"x = x * 3 + memory[i + {i % 200}]; y += x;"))


def live_values(count: int) -> str:
    return program(lines(count, lambda i: f"unsigned v{i} = x = x * 5 + memory[{i % 256}];")
                   + lines(count, lambda i: f"y = y * x + v{count - 1 - i};"))


def goto_labels(count: int) -> str:
    return program("static void *const labels[] = {" + lines(count, lambda i: f"&&l{i},")
                   + "&&end, &&end};\nunsigned next = 0;\n"
                   + lines(count, lambda i: f"l{i}: x = x * 3 + {i}; y ^= x; "
                                            "goto *labels[next += 1 + (y >> 9 & 1)];")
                   + "end:")


def macros(count: int) -> str:
    return program(lines(count, lambda i: f"x = STEP{i}(x, y);"),
                   lines(count, lambda i: f"#define STEP{i}(a, b) ((a) * 3 + ((b) ^ {i}))"))


def initializer(count: int) -> str:
    length = count * ELEMENTS_PER_UNIT
    return program(f"for (int i = 0; i < {length}; i++) x = x * 3 + table[i];",
                   "unsigned table[] = {" + lines(length, lambda i: f"{i * 7919 % 65521},") + "};")


SHAPES = {shape.__name__: shape for shape in [functions, statements, ifs, switch_cases, loops,
                                              live_values, goto_labels, macros, initializer]}


def measure_shape(bench: Bench, shape: Callable[[int], str], levels: list[int]) -> list[str]:
    folder = work_folder("scaling", [shape.__name__])
    for count in (SMALL, LARGE):
        (folder / f"{count}.c").write_text(shape(count))
    expected = check(["tcc", "-run", f"{LARGE}.c"], folder)
    cells = []
    for compiler in map(bench.minicc, levels):
        small, large = bench.stopwatch.race({count: Job([*compiler, "-c", f"{count}.c"], folder)
                                             for count in (SMALL, LARGE)}).values()
        check([*compiler, f"{LARGE}.o", "-o", "program"], folder)
        expect_output(expected, check(["./program"], folder))
        cells += [f"{large.seconds / small.seconds:.1f} ({milliseconds(large.seconds)} ms)",
                  f"{large.mebibytes / small.mebibytes:.1f}"]
    return cells


def scaling(bench: Bench) -> None:
    """The growth of compile time and memory for ten times the input."""
    levels = bench.levels(0, 1, 2)
    named = {name: shape for name, shape in SHAPES.items() if name in bench.options.names}
    rows = bench.rows(named or SHAPES, lambda shape: measure_shape(bench, shape, levels))
    print_table(f"Growth from {SMALL:,} to {LARGE:,} of each, and the time of the larger",
                ["shape", *(f"-O{level} {what}" for level in levels
                            for what in ("time", "memory"))],
                [[name, *cells] for name, cells in rows.items()])
