"""Shares as a figure for a paper: a row for each group or, over time, a line with a band."""

from collections import defaultdict
from math import nan
from typing import TYPE_CHECKING, Any

from core.base.wording import listed, shortened
from core.corpus.slices import NO_VALUE
from core.findings.share_wording import group_title, lack_in_words
from core.findings.shares import GroupShare, Shares
from core.tables.figures import SERIES_COLOURS, FigureSize

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


ESTIMATE_KEY = "Estimate, with its 95% interval"
COUNT_KEY = "The model's share, uncorrected"
MOST_ROWS = 30
MOST_TICKS = 8
LONGEST_NAME = 32

_INK, _GREY = SERIES_COLOURS[0], SERIES_COLOURS[-1]
_CM_PER_ROW = 0.6
_REASON: dict[str, Any] = {
    "va": "center",
    "color": _GREY,
    "size": 7,
    "zorder": 1,
    "bbox": {"color": "white", "pad": 1},
}


def timeline(shares: Shares) -> list[tuple[str, GroupShare | None]]:
    """Every year or month from the first to the last, with None where it has no documents."""
    rows = {row.group: row for row in shares.groups if row.group != NO_VALUE}
    years = [int(period[:4]) for period in rows if period[:4].isdecimal()] or [0]
    months = [f"-{month:02}" for month in range(1, 13)] if any("-" in it for it in rows) else [""]
    every = (f"{year}{month}" for year in range(min(years), max(years) + 1) for month in months)
    periods = {*rows, *(it for it in every if rows and min(rows) < it < max(rows))}
    return [(period, rows.get(period)) for period in sorted(periods)]


def is_timeline(shares: Shares) -> bool:
    return shares.request.is_over_time and len(timeline(shares)) > 1


def fitting_size(shares: Shares) -> FigureSize:
    if is_timeline(shares):
        return FigureSize()
    return FigureSize(height=max(4, 2.5 + _CM_PER_ROW * len(_drawn_rows(shares))))


def draw_shares(shares: Shares, figure: "Figure") -> None:
    from matplotlib.ticker import PercentFormatter

    axes = figure.add_subplot()
    (_draw_over_time if is_timeline(shares) else _draw_rows)(shares, axes)
    axis = axes.yaxis if is_timeline(shares) else axes.xaxis
    where = f"\nwhere {shortened(shares.condition, 2 * LONGEST_NAME)}" * bool(shares.condition)
    axis.set_label_text(f"Share of “{shares.label_name}”{where}")
    axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axis.grid()
    axes.set_axisbelow(True)
    if axes.get_legend_handles_labels()[0]:
        figure.legend(loc="outside lower center", ncols=2 if figure.get_figwidth() > 5 else 1)


def _drawn_rows(shares: Shares) -> list[GroupShare]:
    """The rows to draw. If there are too many, those with an estimate and the largest are kept."""
    kept = sorted(shares.groups, key=lambda row: (bool(row.lack), -row.documents))[:MOST_ROWS]
    names = {row.group for row in kept}
    return [shares.rows[0], *(row for row in shares.groups if row.group in names)]


def _draw_rows(shares: Shares, axes: "Axes") -> None:
    rows = _drawn_rows(shares)
    places = range(len(rows))
    values, lows, highs, counts = zip(*map(_numbers, rows), strict=True)
    axes.hlines(places, lows, highs, color=_INK, linewidth=2)
    if shares.has_estimate:
        axes.plot(values, places, "o", color=_INK, clip_on=False, label=ESTIMATE_KEY)
    if shares.has_counts:
        axes.plot(counts, places, "o", color=_GREY, mfc="none", clip_on=False, label=COUNT_KEY)
    axes.set_yticks(places, [shortened(group_title(shares, row), LONGEST_NAME) for row in rows])
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5))
    for place, row in enumerate(rows):
        if row.lack:
            # At the end that is further from the model's ring.
            x, side = (
                (0.99, "right") if row.counted is not None and row.counted < 0.5 else (0.01, "left")
            )
            axes.text(x, place, f"No estimate: {lack_in_words(shares, row)}", ha=side, **_REASON)
    if len(rows) < len(shares.rows):
        axes.set_title(f"{len(rows) - 1} of {len(shares.groups):,} groups", loc="right", size=9)


def _draw_over_time(shares: Shares, axes: "Axes") -> None:
    periods, rows = zip(*timeline(shares), strict=True)
    places = range(len(rows))
    values, lows, highs, counts = zip(*map(_numbers, rows), strict=True)
    axes.fill_between(places, lows, highs, color=_INK, alpha=0.15, linewidth=0)
    axes.vlines(places, lows, highs, color=_INK, alpha=0.4)  # a lone estimate has no band
    if shares.has_estimate:
        axes.plot(places, values, "o-", color=_INK, ms=4, label=ESTIMATE_KEY)
    if shares.has_counts:
        axes.plot(places, counts, "o:", color=_GREY, ms=4, mfc="none", label=COUNT_KEY)
    step = -(-len(periods) // MOST_TICKS)
    axes.set_xticks(places[::step], periods[::step])
    axes.set_ylim(0, 1)
    lacking = defaultdict(list)
    for period, row in zip(periods, rows, strict=True):
        if row and row.lack:
            lacking[lack_in_words(shares, row)].append(period)
    reasons = (f"No estimate for {listed(each, 2)}: {why}" for why, each in lacking.items())
    axes.set_xlabel("\n".join(reasons), color=_GREY, size=7)


def _numbers(row: GroupShare | None) -> tuple[float, ...]:
    """The estimate, its interval's ends and the model's share. NaN leaves a gap in the figure."""
    if row is None:
        return (nan,) * 4
    numbers = row.estimate.value, *(row.estimate.interval or (None, None)), row.counted
    return tuple(nan if each is None else each for each in numbers)
