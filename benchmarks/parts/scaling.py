"""How compile time and memory grow when one dimension of a program grows tenfold.

The smaller program must print what tcc's build of it prints. tcc cannot build all the larger ones,
so those must print the same however minicc builds them.
"""

import re
from collections.abc import Callable

from benchmarks.bench import Bench, work_folder
from benchmarks.measure import LIMIT_SECONDS, Job
from benchmarks.parts.compile_speed import ONE_THREAD
from benchmarks.shapes import SHAPES
from benchmarks.tables import milliseconds, print_table
from tools.process import check, expect_output, run

SMALL, LARGE = 2_000, 20_000
COUNTED = 500, 5_000  # under valgrind, which is slow
DEBUG_FLAGS: list[list[str]] = [[], ["-g"]]


def measure_shape(bench: Bench, shape: Callable[[int], str],
                  compilers: list[list[str]]) -> list[str]:
    folder = work_folder("scaling", [shape.__name__])
    for count in (SMALL, LARGE):
        (folder / f"{count}.c").write_text(shape(count))
    expected = {SMALL: check(["tcc", "-run", f"{SMALL}.c"], folder)}
    cells = []
    for compiler in compilers:
        small, large = bench.stopwatch.race({count: Job([*compiler, "-c", f"{count}.c"], folder)
                                             for count in (SMALL, LARGE)}).values()
        for count in (SMALL, LARGE):
            check([*compiler, f"{count}.o", "-o", "program"], folder)
            output = check(["./program"], folder)
            expect_output(expected.setdefault(count, output), output)
        cells.append(f"{large.seconds / small.seconds:.0f}, {large.mebibytes / small.mebibytes:.0f}"
                     f" ({milliseconds(large.seconds)})")
    return cells


def scaling(bench: Bench) -> None:
    """The growth of compile time and memory for ten times the input."""
    ways = [(level, debug) for level in bench.levels(0, 1, 2) for debug in DEBUG_FLAGS]
    compilers = [bench.minicc(level, ONE_THREAD, *debug) for level, debug in ways]
    named = {name: shape for name, shape in SHAPES.items() if name in bench.options.names}
    rows = bench.rows(named or SHAPES, lambda shape: measure_shape(bench, shape, compilers))
    print_table(f"Growth of time and of memory from {SMALL:,} to {LARGE:,}, and the larger's ms",
                ["shape", *(" ".join([f"-O{level}", *debug]) for level, debug in ways)],
                [[name, *cells] for name, cells in rows.items()])


def growth(bench: Bench) -> None:
    """The growth of the instructions that minicc runs, for ten times the input."""
    def count(shape: Callable[[int], str], size: int, level: int) -> int:
        folder = work_folder("growth", [shape.__name__])
        (folder / "shape.c").write_text(shape(size))
        report = run(["valgrind", "--tool=cachegrind", "--cache-sim=no",
                      *bench.minicc(level, ONE_THREAD), "-c", "shape.c"], folder, LIMIT_SECONDS)
        total = re.findall(r"I +refs: +([\d,]+)", report.require_success().stderr)[0]
        return int(total.replace(",", ""))

    def measure(shape: Callable[[int], str]) -> list[str]:
        counts = [[count(shape, size, level) for size in COUNTED] for level in bench.levels(2)]
        return [f"{large / small:.1f}" for small, large in counts]

    named = {name: shape for name, shape in SHAPES.items() if name in bench.options.names}
    print_table(f"Growth of instructions from {COUNTED[0]:,} to {COUNTED[1]:,}",
                ["shape", *(f"-O{level}" for level in bench.levels(2))],
                [[name, *cells] for name, cells in bench.rows(named or SHAPES, measure).items()])
