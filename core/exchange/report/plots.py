"""Where the marks of a plot go, in the template's SVG."""

import math
from dataclasses import dataclass

from core.records.results import Plot

LEFT, RIGHT, TOP, BOTTOM = 64, 620, 14, 244

Point = tuple[float, float]


@dataclass(frozen=True)
class Drawing:
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    lines: dict[str, list[Point]]
    left: int = LEFT
    right: int = RIGHT
    bottom: int = BOTTOM


def draw(plot: Plot) -> Drawing:
    values = [value for line in plot.lines.values() for value in line if value is not None]
    ticks = _round_ticks(min(values, default=0), max(values, default=1))
    column = (RIGHT - LEFT) / max(len(plot.categories), 1)

    def x(index: int) -> float:
        return round(LEFT + column * (index + 0.5), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    return Drawing(
        [(x(index), category) for index, category in enumerate(plot.categories)],
        [(y(tick), f"{tick:g}") for tick in ticks],
        {
            name: [(x(index), y(value)) for index, value in enumerate(line) if value is not None]
            for name, line in plot.lines.items()
        },
    )


def _round_ticks(low: float, high: float) -> list[float]:
    span = high - low or 0.1
    power = 10 ** math.floor(math.log10(span / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 6)
    first = math.floor(low / step)
    return [index * step for index in range(first, max(math.ceil(high / step), first + 1) + 1)]
