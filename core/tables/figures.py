"""Figures for papers, drawn by Matplotlib. It is slow to import, so only an export loads it."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

from core.base.errors import Refusal
from core.tables.results import Plot

if TYPE_CHECKING:
    from matplotlib.figure import Figure


Drawing = Callable[["Figure"], object]
"""Draws on an empty figure that already has its size."""

FIGURE_FORMATS = ("pdf", "svg", "png")
SERIES_COLOURS = ("#0072b2", "#d47c00", "#00805f", "#a8467f", "#6b4fbb", "#4d5a6e")
"""Told apart with any colour vision. A series has its own marker too, for print in grey."""
SMALLEST_CM, LARGEST_CM = 4, 60

_MARKERS = "os^Dv*"
_CM_PER_INCH = 2.54
_DOTS_PER_INCH = 300
_STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,  # a user's $ stays a dollar
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "aisle",  # the same figure gives the same file
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#d8dce3",
    "legend.frameon": False,
}
_NO_METADATA: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": {"CreationDate": None},
}


@dataclass(frozen=True)
class FigureSize:
    """A figure's size in centimetres. The default fills the width of a page's text."""

    width: float = 16
    height: float = 9

    def __post_init__(self) -> None:
        if not all(SMALLEST_CM <= side <= LARGEST_CM for side in (self.width, self.height)):
            raise Refusal(f"Each side of a figure must be from {SMALLEST_CM} to {LARGEST_CM} cm.")


def figure_bytes(drawing: Drawing, format: str, size: FigureSize, notice: str = "") -> bytes:
    written = io.BytesIO()
    with _blank_figure(size) as figure:
        drawing(figure)
        if notice:
            figure.suptitle(notice, size=7, wrap=True)
        figure.savefig(
            written, format=format, dpi=_DOTS_PER_INCH, metadata=_NO_METADATA.get(format)
        )
    return written.getvalue()


def inline_svg(drawing: Drawing, size: FigureSize | None = None) -> str:
    """An `svg` element for a web page. Its text is escaped."""
    document = figure_bytes(drawing, "svg", size or FigureSize()).decode()
    return document[document.index("<svg") :]


def draw_plot(plot: Plot, figure: "Figure") -> None:
    axes = figure.add_subplot(xlabel=plot.x_title, ylabel=plot.y_title)
    styles = cycle(zip(SERIES_COLOURS, _MARKERS, strict=True))
    lines = []
    for values, (colour, marker) in zip(plot.lines.values(), styles, strict=False):
        points = {place: value for place, value in enumerate(values) if value is not None}
        lines += axes.plot(list(points), list(points.values()), color=colour, marker=marker, ms=4)
    axes.set_xticks(range(len(plot.categories)), plot.categories)
    axes.grid(axis="y")
    columns = 2 if figure.get_figwidth() * _CM_PER_INCH > 12 else 1
    figure.legend(lines, list(plot.lines), loc="outside lower center", ncols=columns)


@contextmanager
def _blank_figure(size: FigureSize) -> Iterator["Figure"]:
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", _STYLE]):
        yield Figure((size.width / _CM_PER_INCH, size.height / _CM_PER_INCH), layout="constrained")
