"""How compile time and memory grow when one dimension of a program grows tenfold.

The larger program must print what tcc's build of it prints.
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
    expected = check(["tcc", "-run", f"{LARGE}.c"], folder)
    cells = []
    for compiler in compilers:
        small, large = bench.stopwatch.race({count: Job([*compiler, "-c", f"{count}.c"], folder)
                                             for count in (SMALL, LARGE)}).values()
        check([*compiler, f"{LARGE}.o", "-o", "program"], folder)
        expect_output(expected, check(["./program"], folder))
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
