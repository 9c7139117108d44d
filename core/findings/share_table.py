"""Findings as a table, for reading or as a file of numbers."""

from collections.abc import Mapping, Sequence

from core.findings.share_wording import (
    cautions,
    figure_name,
    gap_in_words,
    group_title,
    label_name,
    lack_in_words,
    measured,
    quantity,
    share_in_words,
    shares_title,
    wants_narrowing,
)
from core.findings.shares import GroupShare, Shares
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Column, Row, Table

MOST_ACROSS = 4
"""For reading, more labels than this get a row each, and not a column."""

_OLD_MODEL = "The study has changed since the model was run. That biases no estimate."

Cells = Mapping[str, Estimate | str]


def shares_table(shares: Shares, as_numbers: bool = False) -> Table:
    """In a file of numbers each group is one row, and a missing figure is an empty cell."""
    request, labels = shares.request, shares.labels
    is_long = not as_numbers and len(labels) > (MOST_ACROSS if request.by else 1)
    is_single = is_long or len(labels) == 1
    interval = " (95% interval)" * any(it.estimate.shown_interval for it in shares.cells)
    columns = [
        *[Column("label", "Label", Unit.TEXT)] * is_long,
        *[Column("documents", request.slice.plural.title(), Unit.COUNT)] * (not request.is_merged),
        Column("judged", "Judged", Unit.COUNT),
    ]
    if is_single:
        title = "Mean" if request.is_mean else "Share"
        columns.append(Column(_key(shares, shares.label), title + interval, shares.unit))
    else:
        columns += [Column(_key(shares, it), shares.name_of(it), shares.unit) for it in labels]
    has_counts = shares.has_counts and (is_single or as_numbers)
    columns += [Column("counted", "Model, uncorrected", shares.unit)] * has_counts
    columns += [Column("wanted", "To draw", Unit.COUNT)] * wants_narrowing(shares)

    rows = _long_rows(shares) if is_long else _wide_rows(shares, as_numbers)
    notes = [f"Each figure is {quantity(shares)}."]
    notes += ["The 95% intervals are in brackets."] * bool(interval and not is_single)
    notes += [
        f"The uncorrected figure is what the model “{request.model}” says. It is not an estimate."
    ] * has_counts
    about = {
        "label": figure_name(shares) if request.is_mean else label_name(shares, shares.label),
        "slice": measured(shares, request.slice),
        "by": request.by,
        "model": request.model,
    } | ({"asked_if": shares.condition} if shares.condition else {})
    note = " ".join([*notes, *cautions(shares)])
    table = Table("shares", shares_title(shares), tuple(columns), tuple(rows), note, about=about)
    # For reading, the note says so already.
    return table.out_of_date(_OLD_MODEL) if as_numbers and shares.is_model_stale else table


def _key(shares: Shares, label: str) -> str:
    if shares.request.is_mean:
        return "mean"
    return "share" if label == shares.label else f"share_{label}"


def _sizes(row: GroupShare) -> Cells:
    sizes = {"documents": row.documents, "judged": row.judged, "wanted": row.wanted}
    return {key: Estimate(size) for key, size in sizes.items()}


def _figure(shares: Shares, cell: GroupShare, as_numbers: bool = False) -> Estimate | str:
    if cell.lack:
        return "" if as_numbers else share_in_words(shares, cell)
    return cell.estimate


def _counted(cell: GroupShare) -> Cells:
    return {"counted": "" if cell.counted is None else Estimate(cell.counted)}


def _wide_rows(shares: Shares, as_numbers: bool) -> Sequence[Row]:
    rows = []
    for row in shares.rows:
        cells = [row.about(it) for it in (shares.labels[:1] if row.shortage else shares.labels)]
        figures = {_key(shares, it.label): _figure(shares, it, as_numbers) for it in cells}
        note = f"no estimate ({lack_in_words(shares, row)})." if row.lack and as_numbers else ""
        if as_numbers:
            figures = dict.fromkeys((_key(shares, it) for it in shares.labels), "") | figures
        rows.append(
            Row(group_title(shares, row), {**_sizes(row), **figures, **_counted(row)}, note)
        )
    gaps = {
        _key(shares, label): gap if as_numbers else gap_in_words(shares, gap)
        for label, gap in shares.differences.items()
    }
    return rows + [Row(_difference_title(shares), gaps)] * bool(gaps)


def _long_rows(shares: Shares) -> Sequence[Row]:
    rows = []
    for cell in shares.cells:
        is_first = shares.is_first(cell)
        label = "" if cell.shortage else shares.name_of(cell.label)
        cells = {"label": label, "share": _figure(shares, cell), **_counted(cell)}
        cells |= _sizes(cell) if is_first else {}
        rows.append(Row(group_title(shares, cell) * is_first, cells))
    gaps = [it for it in shares.labels if it in shares.differences]
    return rows + [
        Row(
            _difference_title(shares) * (not place),
            {
                "label": shares.name_of(label),
                "share": gap_in_words(shares, shares.differences[label]),
            },
        )
        for place, label in enumerate(gaps)
    ]


def _difference_title(shares: Shares) -> str:
    return " − ".join(shares.request.versus)
