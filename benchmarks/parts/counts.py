"""What the code runs, in figures that do not depend on the machine or its load."""

import os
from collections.abc import Mapping

from benchmarks.bench import Bench, label, work_folder
from benchmarks.catalog import Program
from benchmarks.counting import Counts, count
from benchmarks.tables import print_figures, print_ratios, relative


def print_counts(bench: Bench, compilers: Mapping[str, list[str]]) -> None:
    """A column for each compiler, and then each over the last."""
    def measure(program: Program) -> dict[str, Counts]:
        return {name: count(program, compiler, work_folder(program.name, compiler))
                for name, compiler in compilers.items()}

    rows = bench.rows(bench.programs(), measure)
    *others, base = compilers
    for kind in ("instructions", "stack_accesses"):
        figures = {program: {name: getattr(counts, kind) for name, counts in row.items()}
                   for program, row in rows.items()}
        title = kind.replace("_", " ")
        print_figures(f"Millions of {title}", figures, lambda figure: f"{figure / 1e6:,.1f}")
        if others:
            print_ratios(f"The {title}, with {base} as 1", relative(figures, base), "{:.3f}".format)


def counts(bench: Bench) -> None:
    """Instructions run and accesses to the stack, alone or --against another minicc."""
    for level in bench.levels(2):
        compilers = [bench.minicc(level)]
        for first, *rest in bench.options.against:
            compilers.append(bench.minicc(level, first, *rest) if first.startswith("-")
                             else [os.path.abspath(first), f"-O{level}", *rest])
        print_counts(bench, {label(compiler): compiler for compiler in compilers})
