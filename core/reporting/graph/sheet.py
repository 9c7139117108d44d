"""A figure's page, measured in the layout's pixels from its top left corner."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

POINTS_PER_PIXEL = 0.6
SMALL, LARGE = 7, 9
"""Sizes of text, in points."""
INK, MUTED = "#1b2330", "#5d6778"

_LEADING = 1.25
_SLACK = 1.04  # each format sets the same words a little differently


class Sheet:
    def __init__(self, figure: "Figure") -> None:
        self.width = figure.get_figwidth() * 72 / POINTS_PER_PIXEL
        self.height = figure.get_figheight() * 72 / POINTS_PER_PIXEL
        figure.set_layout_engine("none")
        self.axes = figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
        self.axes.set_axis_off()

    def write(self, x: float, y: float, text: str, size: float = SMALL, **look: Any) -> None:
        """Write one line of text, whose vertical middle is at `y`."""
        self.axes.text(x, y, text, size=size, **{"color": INK, "va": "center_baseline", **look})

    def line_height(self, size: float = SMALL) -> float:
        return size * _LEADING / POINTS_PER_PIXEL

    def width_of(self, text: str, size: float = SMALL) -> float:
        from matplotlib.font_manager import FontProperties
        from matplotlib.textpath import text_to_path

        font = FontProperties(size=size)
        width = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        return float(width * _SLACK / POINTS_PER_PIXEL)

    def wrapped(
        self, text: str, width: float, size: float = SMALL, most: int | None = None
    ) -> list[str]:
        """Lines that fit the width. What is past the last of them gives way to an ellipsis."""
        lines = list(self._lines(text, width, size))
        if most:
            lines[most - 1 :] = [" ".join(lines[most - 1 :])] if lines[most - 1 :] else []
        return [self._cut_short(line, width, size) for line in lines]

    def _lines(self, text: str, width: float, size: float) -> Iterator[str]:
        line = ""
        for word in text.split():
            if line and self.width_of(f"{line} {word}", size) > width:
                yield line
                line = ""
            line = f"{line} {word}".strip()
        yield line

    def _cut_short(self, line: str, width: float, size: float) -> str:
        line = line[: int(width)]  # no letter is as narrow as a pixel
        while len(line) > 1 and self.width_of(line, size) > width:
            line = f"{line[:-2].rstrip()}…"
        return line
