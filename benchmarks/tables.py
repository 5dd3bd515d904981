"""Prints figures as Markdown tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import geometric_mean

# A figure for each program (the row) and each compiler or setting (the column).
Figures = Mapping[str, Mapping[str, float]]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column is set to the left, and the others, which hold numbers, to the right."""
    lines = [header, *rows]
    first, *widths = [max(3, *map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    print(f"{title}:\n")
    for name, *cells in lines:
        print("|", " | ".join([name.ljust(first), *map(str.rjust, cells, widths)]), "|")
    print(flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{int(seconds < 0.1)}f}"


def ratio(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1}f}"


def relative(figures: Figures, base: str, inverse: bool = False) -> Figures:
    """Each figure over its row's `base`, or the inverse, which makes speeds of times."""
    return {name: {column: row[base] / value if inverse else value / row[base]
                   for column, value in row.items()} for name, row in figures.items()}


def columns(figures: Figures) -> list[str]:
    return list(next(iter(figures.values()), {}))


def means(figures: Figures) -> dict[str, float]:
    return {column: geometric_mean(row[column] for row in figures.values())
            for column in columns(figures)}


def print_figures(title: str, figures: Figures, show: Callable[[float], str]) -> None:
    print_table(title, ["program", *columns(figures)],
                [[name, *map(show, row.values())] for name, row in figures.items()])


def print_ratios(title: str, ratios: Figures, show: Callable[[float], str] = ratio) -> None:
    print_figures(title, {**ratios, f"**geometric mean of {len(ratios)}**": means(ratios)}, show)
