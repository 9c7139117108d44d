"""Agreement and the standards as tables, the same on the command line, the page and the report."""

from collections.abc import Iterable

from core.annotation.standards import Standards
from core.records.agreement import (
    ALONE_MARGIN,
    IDLE_SECONDS,
    RESAMPLES,
    Agreement,
    Findings,
    Habits,
)
from core.records.judgments import Standard
from core.records.labels import Coarse, Label, Level
from core.records.results import Column, Figure, Row, Table, Unit
from core.records.rounds import Round
from core.records.wording import counted

LEVEL_NAMES = {Level.FINE: "Seven labels", Level.COARSE: "Three classes"}

STANDARD_NAMES = {
    standard: standard.name if len(standard) == 1 else standard.capitalize()
    for standard in Standard
}

DEFINITIONS = {
    Standard.A: "Every judged sentence, with the label of its first evaluator.",
    Standard.B: "Sentences judged more than once, always alike.",
    Standard.MAJORITY: "Sentences on which more than half of the judgments agree.",
    Standard.ADJUDICATED: "Sentences without disagreement, and those that have been settled.",
}


def round_name(round: Round) -> str:
    return f"Round {round.number}{' (practice)' * round.protocol.is_practice}"


def levels_table(findings: Findings) -> Table:
    names = LEVEL_NAMES if len(findings.levels) > 1 else {Level.FINE: "Labels as given"}
    return headline_table((names[level], each) for level, each in findings.levels.items())


def headline_table(rows: Iterable[tuple[str, Agreement]]) -> Table:
    """A row for each level or round."""
    columns = (
        Column("items", "Judged twice or more", Unit.COUNT),
        Column("alpha", "Krippendorff's α"),
        Column("observed", "Observed", Unit.PERCENT),
        Column("fleiss_kappa", "Fleiss' κ"),
    )

    def row(name: str, agreement: Agreement) -> Row:
        fleiss = agreement.fleiss_kappa
        notes = [agreement.remark]
        if fleiss.reason not in ("", agreement.remark):
            notes.append(f"Fleiss' κ is undefined. {fleiss.reason}")
        cells = {
            "items": Figure(agreement.items),
            "alpha": agreement.alpha,
            "observed": agreement.observed,
            "fleiss_kappa": fleiss,
        }
        return Row(name, cells, " ".join(notes).strip())

    return Table("agreement", "Agreement", columns, tuple(row(*each) for each in rows))


def per_label_table(agreement: Agreement) -> Table:
    return Table(
        "per_label",
        "Agreement per label",
        (Column("share", "Agreement", Unit.PERCENT),),
        tuple(
            Row(label, {"share": share}, share.reason, title=_title(label))
            for label, share in agreement.per_label.items()
        ),
        "Of the pairs of judgments in which either gave the label, those in which both did.",
    )


def confusion_table(agreement: Agreement) -> Table:
    """The lower half, since the matrix is symmetric."""
    labels = agreement.labels
    rows = (
        Row(
            one,
            {other: Figure(agreement.confusion[one, other]) for other in labels[:count]},
            title=_title(one),
        )
        for count, one in enumerate(labels, 1)
    )
    return Table(
        "confusion",
        "Confusion between labels",
        _count_columns(labels),
        tuple(rows),
        "Pairs of judgments of one sentence.",
    )


def pairs_table(agreement: Agreement) -> Table:
    columns = (
        Column("items", "Shared", Unit.COUNT),
        Column("observed", "Observed", Unit.PERCENT),
        Column("kappa", "Cohen's κ"),
    )
    rows = (
        Row(
            " & ".join(pair.evaluators),
            {"items": Figure(pair.items), "observed": Figure(pair.observed), "kappa": pair.kappa},
            pair.kappa.reason,
        )
        for pair in agreement.pairs
    )
    return Table("pairs", "Pairs of evaluators", columns, tuple(rows))


def evaluators_table(agreement: Agreement) -> Table:
    columns = (
        Column("judgments", "Judged", Unit.COUNT),
        Column("shared", "Shared", Unit.COUNT),
        Column("alone", "Alone in their label", Unit.PERCENT),
        Column("seconds", "Median time", Unit.TEXT),
    )

    often = (
        f"Often alone, with the whole interval over {100 * ALONE_MARGIN:.0f} points above "
        "the team's median."
    )

    def row(habits: Habits) -> Row:
        cells: dict[str, Figure | str] = {
            "judgments": Figure(habits.judgments),
            "shared": Figure(habits.shared),
            "alone": habits.alone,
            "seconds": show_seconds(habits.median_seconds),
        }
        return Row(habits.evaluator, cells, often if habits.is_often_alone else habits.alone.reason)

    return Table(
        "evaluators",
        "Evaluators",
        columns,
        tuple(map(row, agreement.evaluators)),
        "Alone: shared sentences on which nobody else gave their label. "
        f"Times over {IDLE_SECONDS} s count as idle, and are left out.",
    )


def label_use_table(agreement: Agreement) -> Table:
    labels = agreement.labels
    rows = (
        Row(habits.evaluator, {label: Figure(habits.labels.get(label, 0)) for label in labels})
        for habits in agreement.evaluators
    )
    return Table("label_use", "Each evaluator's use of labels", _count_columns(labels), tuple(rows))


def standards_table(standards: Standards, level: Level) -> Table:
    rows = (
        Row(
            STANDARD_NAMES[standard],
            {"all": Figure(counts.total())}
            | {name: Figure(counts[name]) for name in level.classes},
            DEFINITIONS[standard],
        )
        for standard, counts in standards.counts[level].items()
    )
    columns = Column("all", "All", Unit.COUNT), *_count_columns(level.classes)
    return Table("standards", "Gold standards", columns, tuple(rows))


def shares_table(standards: Standards) -> Table:
    counts = standards.first_judgments
    columns = Column("count", "Sentences", Unit.COUNT), Column("share", "Share", Unit.PERCENT)
    rows = (
        Row(name, {"count": Figure(n), "share": Figure(n / counts.total())})
        for name, n in counts.most_common()
    )
    return Table("shares", "Whose labels make up standard A", columns, tuple(rows))


def about_intervals(agreement: Agreement) -> str:
    unit = "document" if agreement.documents < agreement.items else "sentence"
    return (
        f"Intervals are 95%, from {RESAMPLES:,} bootstrap resamples of "
        f"{counted(agreement.documents, unit)}."
    )


def about_work(findings: Findings) -> str:
    seconds = findings.levels[Level.FINE].median_seconds
    pace = f"The median time for a sentence was {show_seconds(seconds)}. " if seconds.value else ""
    return f"{pace}Flags of “not a sentence”: {findings.flags:,}."


def about_rulings(standards: Standards, level: Level) -> str:
    again = standards.for_another_look
    return (
        f"{counted(standards.rulings, 'ruling')} made, and "
        f"{counted(standards.unsettled[level], 'sentence')} still to settle"
        + (f", {again:,} of them for another look after a later judgment." if again else ".")
    )


def show_seconds(seconds: Figure) -> str:
    return "not timed" if seconds.value is None else f"{seconds.value:.1f} s"


def _count_columns(labels: Iterable[str]) -> tuple[Column, ...]:
    return tuple(Column(label, _title(label), Unit.COUNT) for label in labels)


def _title(label: str) -> str:
    """One of the seven is called as on its key. A file's own labels stay as they were typed."""
    if isinstance(label, Label):
        return label.short_name
    return label.capitalize() if isinstance(label, Coarse) else label
