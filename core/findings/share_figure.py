"""Findings as a figure for a paper, with a panel for each label.

A panel has a row for each group or, over time, a line with a band. The figure holds no
cautions and no prose: those are in its `caption`.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import ceil, nan
from typing import TYPE_CHECKING, Any

from core.base.wording import listed, shortened
from core.corpus.slices import NO_VALUE
from core.findings.share_wording import (
    cautions,
    figure_name,
    finding,
    group_title,
    lack_in_words,
    quantity,
    shares_title,
)
from core.findings.shares import GroupShare, Shares
from core.tables.figures import LARGEST_CM, SERIES_COLOURS, FigureSize

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


COUNT_KEY = "The model's figure, uncorrected"
MOST_ROWS = 30
MOST_PANELS = 12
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


def timeline(shares: Shares, label: str) -> list[tuple[str, GroupShare | None]]:
    """Every year or month from the first to the last, with None where it has no documents."""
    rows = {row.group: row.about(label) for row in shares.groups if row.group != NO_VALUE}
    years = [int(period[:4]) for period in rows if period[:4].isdecimal()] or [0]
    months = [f"-{month:02}" for month in range(1, 13)] if any("-" in it for it in rows) else [""]
    every = (f"{year}{month}" for year in range(min(years), max(years) + 1) for month in months)
    periods = {*rows, *(it for it in every if rows and min(rows) < it < max(rows))}
    return [(period, rows.get(period)) for period in sorted(periods)]


def is_timeline(shares: Shares) -> bool:
    request = shares.request
    return request.is_over_time and not request.versus and len(timeline(shares, shares.label)) > 1


def fitting_size(shares: Shares) -> FigureSize:
    down = ceil(len(_panels(shares)) / _across(shares))
    if is_timeline(shares):
        return FigureSize(height=max(9, 2 + 4.5 * down))
    height = 2 + down * (
        0.5 + 0.7 * (down > 1) + _CM_PER_ROW * len(_drawn_rows(shares, shares.label))
    )
    return FigureSize(height=min(max(4, height), LARGEST_CM))


def caption(shares: Shares) -> str:
    """What the figure shows, what it leaves out, and its cautions."""
    parts = [f"{shares_title(shares)}. Each dot is {quantity(shares)}."]
    parts += ["Each ring is the model's own count, which is no estimate."] * shares.has_counts
    parts += [finding(shares), omissions(shares)]
    lacking = defaultdict(list)
    for row in shares.compared or shares.rows:
        lacking[lack_in_words(shares, row)].append(group_title(shares, row))
    parts += [
        f"There is no estimate for {listed(it)}: {why}." for why, it in lacking.items() if why
    ]
    return " ".join(filter(None, [*parts, *cautions(shares)]))


def omissions(shares: Shares) -> str:
    """The labels and groups for which the figure has no room."""
    most, said = MOST_PANELS if shares.groups else MOST_ROWS, []
    if len(shares.labels) > most:
        said.append(f"the {most} commonest of {len(shares.labels):,} labels")
    if len(shares.groups) > MOST_ROWS and not (is_timeline(shares) or shares.compared):
        said.append(f"{MOST_ROWS} of {len(shares.groups):,} groups")
    return f"The figure shows only {listed(said)}." if said else ""


def draw_shares(shares: Shares, figure: "Figure") -> None:
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    labels, across, over_time = _panels(shares), _across(shares), is_timeline(shares)
    grid = figure.subplots(ceil(len(labels) / across), across, squeeze=False, sharey=True).flatten()
    for axes, label in zip(grid, labels, strict=False):
        (_draw_over_time if over_time else _draw_rows)(shares, label, axes)
        axis = axes.yaxis if over_time else axes.xaxis
        if len(labels) > 1:
            axes.set_title(shortened(shares.name_of(label), LONGEST_NAME * 2 // across), size=9)
            axis.set_major_locator(MaxNLocator(2 if across > 2 else 4))
        if not shares.request.is_mean:
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        axis.grid()
        axes.set_axisbelow(True)
    for unused in grid[len(labels) :]:
        unused.remove()
    name = figure_name(shares)
    name += f" in the judged {shares.question.noun}s" * bool(shares.request.is_merged)
    name += f"\nwhere {shortened(shares.condition, 2 * LONGEST_NAME)}" * bool(shares.condition)
    keys = {str(it.get_label()): it for axes in figure.axes for it in axes.lines}
    if len(labels) == 1:
        (grid[0].set_ylabel if over_time else grid[0].set_xlabel)(name)
    if keys:
        figure.legend(
            keys.values(),
            keys,
            title=name if len(labels) > 1 else None,
            loc="outside lower center",
            ncols=2 if figure.get_figwidth() > 5 else 1,
        )


def _panels(shares: Shares) -> Sequence[str]:
    """The labels that get a panel. If there are no groups, one panel has a row for each."""
    if not shares.groups:
        return [shares.label]
    kept = _commonest(shares, MOST_PANELS)
    return [label for label in shares.labels if label in kept]


def _commonest(shares: Shares, most: int) -> list[str]:
    def total(label: str) -> float:
        return sum(row.about(label).estimate.value or 0 for row in shares.rows)

    return sorted(shares.labels, key=total, reverse=True)[:most]


def _across(shares: Shares) -> int:
    count = len(_panels(shares))
    return min(count, 2 if is_timeline(shares) else 4 if count % 3 else 3)


def _drawn_rows(shares: Shares, label: str) -> list[tuple[str, GroupShare]]:
    """The rows with their names. Of too many, those with an estimate and the largest are kept."""
    whole = shares.rows[0]
    if not shares.groups and len(shares.labels) > 1 and not whole.shortage:
        kept = _commonest(shares, MOST_ROWS)
        return [(shares.name_of(it), whole.about(it)) for it in shares.labels if it in kept]
    largest = sorted(shares.groups, key=lambda row: (bool(row.lack), -row.documents))[:MOST_ROWS]
    names = {row.group for row in largest}
    rows = shares.compared or [whole, *(row for row in shares.groups if row.group in names)]
    if len(shares.labels) > 1:  # a narrow panel has no room for both a ring and "No estimate"
        rows = [replace(row, counts={}) if row.shortage else row for row in rows]
    return [(group_title(shares, row), row.about(label)) for row in rows]


def _draw_rows(shares: Shares, label: str, axes: "Axes") -> None:
    names, rows = zip(*_drawn_rows(shares, label), strict=True)
    places = range(len(rows))
    values, lows, highs, counts = zip(*map(_numbers, rows), strict=True)
    axes.hlines(places, lows, highs, color=_INK, linewidth=2)
    if shares.has_estimate:
        axes.plot(values, places, "o", color=_INK, ms=5, clip_on=False, label=_key(shares))
    if shares.has_counts:
        axes.plot(
            counts, places, "o", color=_GREY, ms=5, mfc="none", clip_on=False, label=COUNT_KEY
        )
    axes.set_yticks(places, [shortened(name, LONGEST_NAME) for name in names])
    axes.set(xlim=shares.span, ylim=(len(rows) - 0.5, -0.5))
    for place, row in enumerate(rows):
        if row.lack:
            # At the end that is further from the model's ring.
            is_low = row.counted is not None and row.counted < sum(shares.span) / 2
            x, side = (0.99, "right") if is_low else (0.01, "left")
            across = axes.get_yaxis_transform()
            axes.text(x, place, "No estimate", ha=side, transform=across, **_REASON)


def _draw_over_time(shares: Shares, label: str, axes: "Axes") -> None:
    periods, rows = zip(*timeline(shares, label), strict=True)
    places = range(len(rows))
    values, lows, highs, counts = zip(*map(_numbers, rows), strict=True)
    axes.fill_between(places, lows, highs, color=_INK, alpha=0.15, linewidth=0)
    axes.vlines(places, lows, highs, color=_INK, alpha=0.4)  # a lone estimate has no band
    if shares.has_estimate:
        axes.plot(places, values, "o-", color=_INK, ms=4, label=_key(shares))
    if shares.has_counts:
        axes.plot(places, counts, "o:", color=_GREY, ms=4, mfc="none", label=COUNT_KEY)
    step = ceil(len(periods) * _across(shares) / MOST_TICKS)
    axes.set_xticks(places[::step], periods[::step])
    axes.set_ylim(shares.span)


def _key(shares: Shares) -> str:
    if any(row.estimate.shown_interval for row in shares.rows):
        return "Estimate, with its 95% interval"
    return "As judged"


def _numbers(row: GroupShare | None) -> tuple[float, ...]:
    """The estimate, its interval's ends and the model's share. NaN leaves a gap in the figure."""
    if row is None:
        return (nan,) * 4
    numbers = row.estimate.value, *(row.estimate.interval or (None, None)), row.counted
    return tuple(nan if each is None else each for each in numbers)
