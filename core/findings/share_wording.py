"""Shares in words and as a table. The model's raw share is always called uncorrected."""

from collections.abc import Iterable, Iterator

from core.base.wording import counted, listed
from core.corpus.documents import Unit as CodingUnit
from core.corpus.slices import Slice
from core.findings.shares import (
    FEWEST_DOCUMENTS,
    FEWEST_JUDGED,
    NO_MODEL,
    GroupShare,
    Lack,
    ModelFault,
    Shares,
)
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Column, Row, Table

_LACKS = {
    Lack.UNREACHED: "partly unsampled",
    Lack.AWAITED: "awaiting judgments",
    Lack.EXHAUSTED: "too few {noun}s left to draw",
    Lack.BARRED: "outside sets took too many {noun}s",
    Lack.VAGUE: "too many judged only by group",
}
_FAULTS = {
    ModelFault.MAY_HAVE_SEEN_LABELS: "may have been trained on these judgments",
    ModelFault.OTHER_LABELS: "does not predict this label",
    ModelFault.INCOMPLETE: "has not predicted all the {noun}s",
}


def shares_title(shares: Shares) -> str:
    request = shares.request
    by = f", by {request.by}" if request.by else ""
    where = f", where {shares.condition}" * bool(shares.condition)
    return f"Share of “{shares.label_name}” in {_measured(shares, request.slice)}{where}{by}"


def _measured(shares: Shares, chosen: Slice) -> str:
    is_part = chosen.only_matching and not _is_of_documents(shares)
    return f"the matching {shares.question.noun}s of " * is_part + chosen.describe()


def _is_of_documents(shares: Shares) -> bool:
    return shares.question.unit is CodingUnit.DOCUMENT


def group_title(shares: Shares, row: GroupShare) -> str:
    return f"All {row.slice.plural}" if row is shares.rows[0] else row.group


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


def lack_in_words(shares: Shares, row: GroupShare) -> str:
    """Why a group has no estimate. Empty if it has one."""
    if not row.documents:
        return "nothing matches"
    if row.lack is Lack.TOO_SMALL:
        different = "different " * (row.documents >= FEWEST_DOCUMENTS)
        return f"under {FEWEST_DOCUMENTS} {different}{row.slice.plural}"
    noun = shares.question.noun
    if row.lack is Lack.TOO_FEW:
        return f"too few {f'{noun}s' if row.judged < FEWEST_JUDGED else row.slice.plural} judged"
    if row.lack is Lack.EXHAUSTED and shares.condition:
        return f"asked of too few {noun}s"
    return _LACKS[row.lack].format(noun=noun) if row.lack else ""


def share_in_words(shares: Shares, row: GroupShare) -> str:
    """`69% (61 to 77)`, or why there is no estimate and what would help."""
    if row.lack is Lack.TOO_FEW:
        is_too_close = row.judged >= FEWEST_JUDGED and not _is_of_documents(shares)
        where = f", from more {row.slice.plural}" * is_too_close
        return f"needs {counted(row.wanted, f'more {shares.question.noun}')}{where}"
    if row.lack:
        return lack_in_words(shares, row) + (f": draw {row.wanted:,} more" if row.wanted else "")
    low, high = (percent(end).removesuffix("%") for end in row.estimate.interval or ())
    return f"{percent(row.estimate.value)} ({low} to {high})"


def quantity(shares: Shares) -> str:
    chosen = shares.request.slice
    which = "matching " * chosen.only_matching + f"{shares.question.noun}s"
    labelled = f"that evaluators would label “{shares.label_name}”"
    junk = ", leaving out fragments and boilerplate" * (shares.question.unit is CodingUnit.SENTENCE)
    among = f", among those where {shares.condition}" * bool(shares.condition)
    if _is_of_documents(shares):
        return f"the share of {chosen.plural} {labelled}{among}"
    return f"the share of the average {chosen.noun}'s {which} {labelled}{among}{junk}"


def unpredicted(shares: Shares) -> list[GroupShare]:
    """The groups for which the model has no raw share, although it predicts the label."""
    if shares.request.model == NO_MODEL or shares.rows[0].model_fault is ModelFault.OTHER_LABELS:
        return []
    return [row for row in shares.rows if row.documents and row.counted is None]


def _model_cautions(shares: Shares) -> Iterator[str]:
    def named(rows: Iterable[GroupShare]) -> str:
        return listed((group_title(shares, row) for row in rows), 3)

    model, noun = f"“{shares.request.model}”", shares.question.noun
    if shares.is_model_stale:
        yield (
            f"The study has changed since the model {model} was run. That biases "
            "no estimate, but running it again will move these figures."
        )
    for fault in dict.fromkeys(row.model_fault for row in shares.rows if row.model_fault):
        groups = named(row for row in shares.rows if row.model_fault is fault)
        whose = f" for {groups}" if fault is ModelFault.INCOMPLETE else ""
        why = _FAULTS[fault].format(noun=noun)
        yield f"The model {model} {why}, so only the judgments are used{whose}."
        if fault is ModelFault.MAY_HAVE_SEEN_LABELS:
            yield "If it was not, import it again and say so."
    if partly := unpredicted(shares):
        where = f" for {named(partly)}" if shares.has_counts else ""
        why = f"can't tell of which {noun}s the question is asked"
        why = why if shares.condition else f"left {noun}s unpredicted"
        yield f"No uncorrected share is shown{where}, as {model} {why}."
    if unchanged := [row for row in shares.rows if row.is_model_useless]:
        yield (
            f"The model {model} predicts the judgments no better than chance for "
            f"{named(unchanged)}, so the share there is the same as with no model."
        )


def _question_cautions(shares: Shares) -> Iterator[str]:
    question = shares.question
    if shares.condition:
        yield f"Only the {question.noun}s of which the question was asked count as judged."
    if question.is_multiple:
        yield "An answer can have several labels or none, so their shares need not add up to 100%."
    if off := [f"“{label.name}”" for label in question if label.is_off_scale]:
        yield f"Answers off the scale ({listed(off)}) stay in the total, with a share of their own."


def cautions(shares: Shares) -> Iterator[str]:
    """What a reader must know about this table in particular."""
    noun = shares.question.noun
    yield from _question_cautions(shares)
    yield from _model_cautions(shares)
    if any(row.lack in (Lack.TOO_FEW, Lack.TOO_SMALL, Lack.EXHAUSTED) for row in shares.rows):
        spread = f" from {FEWEST_DOCUMENTS} different {shares.request.slice.plural}"
        yield (
            f"An estimate needs at least {FEWEST_JUDGED} judged {noun}s"
            f"{spread * (not _is_of_documents(shares))}, and more if their chances were unequal."
        )
    if any(row.wanted for row in shares.rows):
        yield f"Aisle asks for some {noun}s to spare, so that one more round is enough."
    in_groups = [id for row in shares.groups for id in row.judgments]
    if len(in_groups) > len(set(in_groups)):
        part = f"judged {noun} of a " * (not _is_of_documents(shares))
        yield (
            f"A {part}reprinted article counts in every group that printed it, "
            f"so the groups add up to {len(in_groups):,} judged and not {len(set(in_groups)):,}."
        )
    if shares.is_beyond_the_rounds:
        drawn_from = (_measured(shares, it) for it in shares.reached)
        yield f"A round measures only what it was drawn from: {listed(drawn_from, 3)}."
    if shares.unjudged:
        yield f"{counted(shares.unjudged, f'drawn {noun}')} had not been judged."
        if any(row.wanted for row in shares.rows):
            yield "What a group still needs comes on top of those that are awaited."
    if shares.unrecovered:
        yield (
            f"Round {listed(shares.unrecovered)} is left out. An earlier Aisle drew it without "
            "keeping its chances, and the corpus has changed too much since to work them out."
        )


def shares_table(shares: Shares, for_export: bool = False) -> Table:
    """The shares as a table. For export, a missing share is an empty cell with a note."""
    model = shares.request.model
    columns = [
        Column("documents", shares.request.slice.plural.title(), Unit.COUNT),
        Column("judged", "Judged", Unit.COUNT),
        Column("share", "Share (95% interval)", Unit.PERCENT),
    ]
    notes = [f"The estimate is {quantity(shares)}."]
    if shares.has_counts:
        columns.append(Column("counted", "Model, uncorrected", Unit.PERCENT))
        notes.append(
            f"The uncorrected share is what the model “{model}” says. It is not an estimate."
        )
    rows = tuple(_row(shares, row, for_export) for row in shares.rows)
    note = " ".join([*notes, *cautions(shares)])
    about = {
        "label": shares.label_name,
        "slice": _measured(shares, shares.request.slice),
        "by": shares.request.by,
        "model": model,
    } | ({"asked_if": shares.condition} if shares.condition else {})
    return Table("shares", shares_title(shares), tuple(columns), rows, note, about=about)


def _row(shares: Shares, row: GroupShare, for_export: bool) -> Row:
    reason = share_in_words(shares, row) if row.lack else ""
    note = f"no estimate ({lack_in_words(shares, row)})." if row.lack and for_export else ""
    cells: dict[str, Estimate | str] = {
        "documents": Estimate(row.documents),
        "judged": Estimate(row.judged),
        "share": ("" if for_export else reason) if row.lack else row.estimate,
        "counted": "" if row.counted is None else Estimate(row.counted),
    }
    return Row(group_title(shares, row), cells, note)


def methods_sentence(shares: Shares) -> str:
    """A description of the method, for a paper. It is empty if there is no estimate."""
    estimated = [row for row in shares.rows if not row.lack]
    if not estimated:
        return ""
    request = shares.request
    judged = len({id for row in estimated for id in row.judgments})
    by = f", by {request.by}" if request.by else ""
    corrected = [row for row in estimated if not row.model_fault and request.model != NO_MODEL]
    estimator = (
        f"with a regression estimator (prediction-powered inference) on the predictions of "
        f"the model “{request.model}”"
        + ("" if len(corrected) == len(estimated) else " where it covered the group")
        if corrected
        else "from the judgments alone"
    )
    return (
        f"For {request.slice.describe()}{by}, we estimated {quantity(shares)}. We used blind "
        f"judgments of {counted(judged, shares.question.noun)} drawn at random, weighted by "
        f"their chances of inclusion, and computed each share {estimator}. The 95% intervals are "
        "Korn and Graubard's, from a jackknife over documents."
    )
