"""Draws a scatter chart with logarithmic axes, as SVG."""

import math
from collections.abc import Iterable, Mapping
from html import escape

WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 70, 700, 20, 340  # the edges of the plot
X_TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]
Y_TICKS = [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12]
LABEL_WIDTH, LABEL_HEIGHT = 90, 22

STYLE = """
  text { font: 14px sans-serif; fill: #24292f; text-anchor: middle }
  rect { fill: #fff } line { stroke: #d8dee4 } circle { fill: #6e7781 }
  .ours { fill: #0550ae; font-weight: bold; text-anchor: start }
  polyline { fill: none; stroke: #0550ae; stroke-width: 2 }
"""


class Axis:
    def __init__(self, values: Iterable[float], ticks: list[float], start: int, end: int) -> None:
        logarithms = [math.log(value) for value in [1, *values]]
        margin = 0.1 * max(max(logarithms) - min(logarithms), 1)
        self.low, self.high = min(logarithms) - margin, max(logarithms) + margin
        self.start, self.end = start, end
        self.ticks = [tick for tick in ticks if self.low <= math.log(tick) <= self.high]

    def place(self, value: float) -> int:
        share = (math.log(value) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start))


def draw_points(places: Mapping[str, tuple[int, int]]) -> list[str]:
    """A label stands above its point, or below it if another point is in the way. minicc's stand
    to the right, clear of the line that joins them."""
    ours = {name: f"{x},{y}" for name, (x, y) in places.items() if name.startswith("minicc")}
    shapes = [f'<polyline points="{" ".join(ours.values())}"/>']
    for name, (x, y) in places.items():
        crowded = any(abs(other_x - x) < LABEL_WIDTH and other != name
                      and 0 <= y - other_y < 2 * LABEL_HEIGHT
                      for other, (other_x, other_y) in places.items())
        style, dx, dy = "", 0, LABEL_HEIGHT if crowded else -12
        if name in ours:
            style, dx, dy = ' class="ours"', 10, -6
        shapes += [f'<circle{style} cx="{x}" cy="{y}" r="6"/>',
                   f'<text{style} x="{x + dx}" y="{y + dy}">{escape(name)}</text>']
    return shapes


def draw_chart(points: Mapping[str, tuple[float, float]], x_title: str, y_title: str) -> str:
    across = Axis((x for x, _ in points.values()), X_TICKS, LEFT, RIGHT)
    upward = Axis((y for _, y in points.values()), Y_TICKS, BOTTOM, TOP)
    shapes = [f'<rect width="{WIDTH}" height="{HEIGHT}"/>']
    for tick in across.ticks:
        x = across.place(tick)
        shapes += [f'<line x1="{x}" x2="{x}" y1="{TOP}" y2="{BOTTOM}"/>',
                   f'<text x="{x}" y="{BOTTOM + 20}">{tick}</text>']
    for tick in upward.ticks:
        y = upward.place(tick)
        shapes += [f'<line x1="{LEFT}" x2="{RIGHT}" y1="{y}" y2="{y}"/>',
                   f'<text x="{LEFT - 20}" y="{y + 5}">{tick}</text>']
    shapes += [f'<text x="{(LEFT + RIGHT) // 2}" y="{HEIGHT - 14}">{escape(x_title)}</text>',
               f'<text transform="translate(20 {(TOP + BOTTOM) // 2}) rotate(-90)">'
               f'{escape(y_title)}</text>']
    shapes += draw_points({name: (across.place(x), upward.place(y))
                           for name, (x, y) in points.items()})
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
                      f'width="{WIDTH}" height="{HEIGHT}">',
                      "<title>Compile time against run time; lower left is better</title>",
                      f"<style>{STYLE}</style>", *shapes, "</svg>\n"])
