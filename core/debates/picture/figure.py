"""One debate as a figure for a paper. Every fact has a shape, so that it can be printed in grey.

The figure has only the graph and its key. A paper sets its own caption, so that stays text.
"""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from core.base.errors import Refusal
from core.base.wording import SAMPLE_NOTICE
from core.debates.debate import Side
from core.debates.graph import LinkKind
from core.debates.picture.layout import (
    DrawnSpeakers,
    Layout,
    bent,
    in_lanes,
    least_height,
    tick_text,
)
from core.debates.picture.name_places import NameSpots
from core.debates.whatif.outcome import Outcome
from core.statistics.bootstrap import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure


NAME_ID, LANE_ID = "name-", "lane-"
"""What the ids of these parts start with in an SVG file."""
INK, MUTED = "#1b2330", "#5d6778"
_LANE_FILL, _RULE, _FLIPPED = "#f1f3f7", "#c3c9d3", "#a8467f"
_MARGIN, _SAMPLE, _GAP = 4, 22, 10
_SET = "set by hand"
_LINKS: dict[str, dict[str, Any]] = {
    "reference": {"color": MUTED, "lw": 0.7},
    "across sides": {"color": MUTED, "lw": 0.7, "ls": "dashed"},
    _SET: {"color": INK, "lw": 1.4},
}
_LARGER = "more speeches"
_MANY_LINKS = 80

POINTS_PER_PIXEL = 0.6
TEXT_SIZE = 7
"""In points."""

_LINE = TEXT_SIZE * 1.25 / POINTS_PER_PIXEL
_SLACK = 1.04  # each format sets the same words a little differently

_COLOURS = {Side.SUPPORT: "#1f6fb5", Side.OPPOSE: "#d47c00", None: MUTED}
_CM_PER_PIXEL = POINTS_PER_PIXEL / 72 * 2.54


@dataclass(frozen=True)
class DebatePicture:
    outcome: Outcome
    drawn: DrawnSpeakers
    caption: str
    """With every caution."""
    is_sample: bool


def draw_debate(picture: DebatePicture, figure: "Figure") -> None:
    sheet, outcome, drawn = Sheet(figure), picture.outcome, picture.drawn
    line = _LINE
    notice = len(sheet.wrapped(SAMPLE_NOTICE, sheet.width)) * picture.is_sample  # added on export
    top = _MARGIN + notice * (line + 3) + (line + 3) * any(drawn.lanes)
    bottom = _draw_key(sheet, picture) - 2 * line - 9
    if (lack := least_height(drawn.lanes, line + 2) - (bottom - top)) > 0:
        needed = math.ceil((sheet.height + lack) * _CM_PER_PIXEL)
        raise Refusal(f"At this width the debate needs a figure at least {needed} cm high.")

    longest = max(sheet.width_of(f"{party or 'No party'} (000)") for party in set(drawn.lanes))
    left = _MARGIN + (min(longest, 0.2 * sheet.width) + 4) * any(drawn.lanes)
    width, nodes = sheet.width - left - _MARGIN, outcome.inputs.graph.nodes
    layout = in_lanes(nodes, drawn.lanes, width, bottom - top, title_room=(0, 0))
    points = layout.points + np.array([left, top])

    _draw_lanes(sheet, layout, left, top)
    if any(drawn.lanes):
        _title_lanes(sheet, layout, drawn.lane_kind, left, top)
    if layout.ticks:
        _draw_axis(sheet, layout, left, top, bottom)
    _draw_links(sheet, outcome, points)
    for it, point, radius in zip(outcome.results.values(), points, layout.radii, strict=True):
        _draw_mark(sheet, point, radius, it.side, drawn.facts(it))

    lanes = {it.party: (left, top + it.top, left + width, top + it.bottom) for it in layout.lanes}
    spots = NameSpots(
        points,
        layout.radii,
        [lanes[party] for party in drawn.lanes],
        lambda place: (sheet.width_of(drawn.names[place]) + 3, line),
        width * (bottom - top),
    )
    for place, spot in spots.assign(drawn.who_matters(outcome)).items():
        x, y = np.reshape(spot.box, (2, 2)).mean(axis=0)
        paper = {"fc": _LANE_FILL, "ec": "none", "alpha": 0.75, "pad": 0.3}
        name = drawn.names[place]
        sheet.write(x, y, name, ha="center", bbox=paper, zorder=6, gid=f"{NAME_ID}{place}")
        if spot.leader:
            sheet.axes.plot(spot.leader[::2], spot.leader[1::2], color=INK, lw=0.4, zorder=5)


class Sheet:
    def __init__(self, figure: "Figure") -> None:
        self.width = figure.get_figwidth() * 72 / POINTS_PER_PIXEL
        self.height = figure.get_figheight() * 72 / POINTS_PER_PIXEL
        figure.set_layout_engine("none")
        self.axes = figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
        self.axes.set_axis_off()

    def write(self, x: float, y: float, text: str, **look: Any) -> None:
        """Write one line of text, whose vertical middle is at `y`."""
        self.axes.text(
            x, y, text, size=TEXT_SIZE, **{"color": INK, "va": "center_baseline", **look}
        )

    def width_of(self, text: str) -> float:
        from matplotlib.font_manager import FontProperties
        from matplotlib.textpath import text_to_path

        font = FontProperties(size=TEXT_SIZE)
        width = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        return float(width * _SLACK / POINTS_PER_PIXEL)

    def wrapped(self, text: str, width: float, most: int | None = None) -> list[str]:
        """Lines that fit the width. What is past the last of them gives way to an ellipsis."""
        lines = list(self._lines(text, width))
        if most:
            lines[most - 1 :] = [" ".join(lines[most - 1 :])] if lines[most - 1 :] else []
        return [self._cut_short(line, width) for line in lines]

    def _lines(self, text: str, width: float) -> Iterator[str]:
        line = ""
        for word in text.split():
            if line and self.width_of(f"{line} {word}") > width:
                yield line
                line = ""
            line = f"{line} {word}".strip()
        yield line

    def _cut_short(self, line: str, width: float) -> str:
        line = line[: int(width)]  # no letter is as narrow as a pixel
        while len(line) > 1 and self.width_of(line) > width:
            line = f"{line[:-2].rstrip()}…"
        return line


def _draw_key(sheet: Sheet, picture: DebatePicture) -> float:
    """Draw the key to the marks that the picture has, and return the height at which it starts."""
    placed, x, row = [], float(_MARGIN), 0
    for entry in _key_entries(picture):
        size = _SAMPLE + sheet.width_of(entry[0])
        if x > _MARGIN and x + size > sheet.width - _MARGIN:
            x, row = _MARGIN, row + 1
        placed.append((x, row, entry))
        x += size + _GAP
    line = _LINE + 3
    top = sheet.height - _MARGIN - (row + 1) * line
    for x, row, (text, side, facts) in placed:
        y = top + (row + 0.5) * line
        if text in _LINKS:
            sheet.axes.plot([x, x + _SAMPLE - 4], [y, y], **_LINKS[text])
        else:
            radius = 6.5 if text == _LARGER else 4
            _draw_mark(sheet, np.array([x + _SAMPLE / 2, y]), radius, side, facts)
        sheet.write(x + _SAMPLE, y, text, color=MUTED)
    return top


def _key_entries(picture: DebatePicture) -> Iterator[tuple[str, Side | None, list[str]]]:
    outcome = picture.outcome
    yield from (("supports", Side.SUPPORT, []), ("opposes", Side.OPPOSE, []))
    if outcome.undecided:
        yield "no side", None, []
    if len({node.speeches for node in outcome.inputs.graph.nodes}) > 1:
        yield _LARGER, None, []
    facts = {fact for it in outcome.results.values() for fact in picture.drawn.facts(it)}
    for fact in sorted(facts, reverse=True):
        yield ("moved from the text's side" if fact == "moved" else fact), None, [fact]
    for text in _LINKS:
        if _set_links(outcome) if text == _SET else outcome.strengths[LinkKind.REFERENCE].any():
            yield text, None, []


def _set_links(outcome: Outcome) -> set[tuple[int, ...]]:
    """The links that the user added or changed and that still pull, by their speakers' places."""
    places = {speaker: place for place, speaker in enumerate(outcome.labels)}
    links = (pair for (_, pair), strength in outcome.scenario.links.items() if strength)
    return {tuple(sorted(map(places.__getitem__, it))) for it in links if places.keys() >= {*it}}


def _draw_lanes(sheet: Sheet, layout: Layout, left: float, top: float) -> None:
    from matplotlib.patches import Rectangle

    for number, lane in enumerate(layout.lanes):
        height, corner = lane.bottom - lane.top, (left, top + lane.top)
        box = Rectangle(corner, sheet.width - left - _MARGIN, height, gid=f"{LANE_ID}{number}")
        box.set(color=_LANE_FILL, linewidth=0, zorder=0)
        sheet.axes.add_patch(box)


def _title_lanes(sheet: Sheet, layout: Layout, kind: str, left: float, top: float) -> None:
    line = _LINE
    [heading] = sheet.wrapped(f"{kind} (speakers)", sheet.width - 2 * _MARGIN, most=1)
    sheet.write(_MARGIN, top - line / 2 - 1, heading, color=MUTED)
    for lane in layout.lanes:
        height = lane.bottom - lane.top
        title = f"{lane.party or 'No party'} ({lane.speakers})"
        lines = sheet.wrapped(title, left - _MARGIN - 4, most=max(int(height / line), 1))
        for row, text in enumerate(lines):
            y = top + lane.top + height / 2 + (row - (len(lines) - 1) / 2) * line
            sheet.write(_MARGIN, y, text)


def _draw_axis(sheet: Sheet, layout: Layout, left: float, top: float, bottom: float) -> None:
    line, right = _LINE, sheet.width - _MARGIN
    sheet.axes.plot([left + layout.ticks[0]] * 2, [top, bottom], color=_RULE, lw=0.7, zorder=1)
    shown: list[float] = []
    for value, offset in layout.ticks.items():
        x = left + offset
        if left + 12 < x < right - 12 and all(abs(x - other) > 40 for other in shown):
            shown.append(x)
            sheet.axes.plot([x, x], [bottom, bottom + 3], color=MUTED, lw=0.5)
            sheet.write(x, bottom + 3 + line / 2, tick_text(value), ha="center", color=MUTED)
    title = "← opposes      Pull of the speaker's own text (asinh scale)      supports →"
    title = title if sheet.width_of(title) <= right - left else "Pull of own text"
    sheet.write((left + right) / 2, bottom + 3 + 1.5 * line, title, ha="center", color=MUTED)


def _draw_links(sheet: Sheet, outcome: Outcome, points: Floats) -> None:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    sides, codes = (
        list(map(outcome.sides.get, outcome.labels)),
        [Path.MOVETO, Path.CURVE3, Path.CURVE3],
    )
    links = np.argwhere(np.triu(outcome.strengths[LinkKind.REFERENCE]))
    width, opacity = (0.35, 0.3) if len(links) > _MANY_LINKS else (0.6, 0.55)
    by_hand = _set_links(outcome)
    for one, other in sorted(by_hand.union(map(tuple, links.tolist()))):
        side = sides[one] if sides[one] is sides[other] else None
        curve = PathPatch(Path(bent(points[one], points[other]), codes), fill=False, zorder=2)
        curve.set(
            color=_COLOURS[side], linestyle="solid" if sides[one] is sides[other] else (0, (4, 3))
        )
        curve.set(linewidth=width, alpha=opacity)
        if (one, other) in by_hand:
            curve.set(**_LINKS[_SET], ls="solid", alpha=1)
        sheet.axes.add_artist(curve)


def _draw_mark(
    sheet: Sheet, centre: Floats, radius: float, side: Side | None, facts: Collection[str]
) -> None:
    shape, scale = ("s", 0.9) if side is Side.OPPOSE else ("o", 1.0)
    outer = radius + 2.4 * ("wrong" in facts)

    def put(reach: float, fill: str, edge: str, marker: str = shape, down: float = 0) -> None:
        size, x, y = 2 * reach * scale * POINTS_PER_PIXEL, centre[0], centre[1] + down
        sheet.axes.plot(x, y, marker=marker, ms=size, mfc=fill, mec=edge, mew=0.6, zorder=3)

    if "flipped" in facts:
        for rays in "+x":
            put((outer + 4) * (1 if rays == "+" else 0.72), "none", _FLIPPED, rays)
    if "wrong" in facts:
        put(outer, "white", INK)
    if "no vote" in facts:
        put(radius, "white", _COLOURS[side])
    else:
        put(radius, _COLOURS[side], "none")
    if "moved" in facts:
        ends = centre + 0.7 * radius * np.array([[-1, 1], [1, -1]])
        width = max(1.4, 0.3 * radius) * POINTS_PER_PIXEL
        colour = _COLOURS[side] if "no vote" in facts else "white"
        sheet.axes.plot(*ends.T, color=colour, lw=width, solid_capstyle="butt", zorder=3)
    if "labelled" in facts:
        put(radius / 2, INK, "white", "o")
    if "rebel" in facts:
        put(2.6, INK, "none", "^", down=outer + 2.6)
    if "pinned" in facts:
        put(outer / 2 + 2, "none", INK, "|", down=-outer / 2 - 2)
        put(2.6, INK, "none", "o", down=-outer - 4)
