"""How compile time and memory grow when one dimension of a program grows tenfold.

The smaller program must print what tcc's build of it prints. tcc cannot build all the larger ones,
so those must print the same however minicc builds them.
"""

from collections.abc import Callable

from benchmarks.bench import Bench, work_folder
from benchmarks.measure import Job
from benchmarks.parts.compile_speed import ONE_THREAD
from benchmarks.shapes import SHAPES
from benchmarks.tables import milliseconds, print_table
from tools.process import check, expect_output

SMALL, LARGE = 2_000, 20_000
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
