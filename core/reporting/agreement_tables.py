"""Agreement as tables, the same on the command line, the page and the report."""

from collections.abc import Callable, Iterable

from core.records.agreement import (
    ALONE_MARGIN,
    IDLE_SECONDS,
    Agreement,
    AgreementResults,
    EvaluatorStats,
)
from core.records.codebook import Codebook
from core.records.estimates import Estimate, Unit
from core.records.labels import Level
from core.records.rounds import Round
from core.records.wording import spelled_out
from core.reporting.tables import Column, Row, Table

_MOST_NAMED_COLUMNS = 8  # beyond which a matrix fits only with its labels numbered


def level_names(codebook: Codebook) -> dict[Level, str]:
    """The name of each level that a codebook has, such as `Seven labels` or `Three classes`."""
    nouns = {Level.FINE: ("label", "labels"), Level.COARSE: ("class", "classes")}
    return {
        level: spelled_out(len(codebook.classes(level)), *nouns[level]).capitalize()
        for level in codebook.levels
    }


def round_name(round: Round) -> str:
    return f"Round {round.number}{' (practice)' * round.protocol.is_practice}"


def levels_table(findings: AgreementResults) -> Table:
    names = level_names(findings.codebook) if findings.codebook else {Level.FINE: "Labels as given"}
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
            "items": Estimate(agreement.items),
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
        (Column("share", "Agreement", Unit.PERCENT), Column("alpha", "α against the rest")),
        tuple(
            Row(
                label,
                {"share": share, "alpha": agreement.per_label_alpha[label]},
                share.reason,
                title=agreement.title(label),
            )
            for label, share in agreement.per_label.items()
        ),
        "Agreement: of the pairs of judgments in which either gave the label, those in which both "
        "did. For α, all the other labels count as one.",
    )


def confusion_table(agreement: Agreement) -> Table:
    """The confusion matrix. It is symmetric, so only the lower half is filled in."""
    labels = agreement.labels
    row_titles = column_titles = {label: agreement.title(label) for label in labels}
    if len(agreement.titles) > _MOST_NAMED_COLUMNS:
        column_titles = {label: str(number) for number, label in enumerate(labels, 1)}
        row_titles = {
            label: f"{column_titles[label]}. {agreement.title(label)}" for label in labels
        }
    rows = (
        Row(
            one,
            {other: Estimate(agreement.confusion[one, other]) for other in labels[:count]},
            title=row_titles[one],
        )
        for count, one in enumerate(labels, 1)
    )
    return Table(
        "confusion",
        "Confusion between labels",
        count_columns(labels, column_titles.__getitem__),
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
            {
                "items": Estimate(pair.items),
                "observed": Estimate(pair.observed),
                "kappa": pair.kappa,
            },
            pair.kappa.reason,
        )
        for pair in agreement.pairs
    )
    note = (
        "With so many pairs, κ has no intervals until they are asked for."
        * agreement.lacks_pair_intervals
    )
    return Table("pairs", "Pairs of evaluators", columns, tuple(rows), note)


def evaluators_table(agreement: Agreement) -> Table:
    columns = (
        Column("judgments", "Judged", Unit.COUNT),
        Column("shared", "Shared", Unit.COUNT),
        Column("alone", "Alone in their label", Unit.PERCENT),
        Column("alpha_without", "α without"),
        Column("seconds", "Median time", Unit.TEXT),
    )

    often = (
        f"Often alone, with the whole interval over {100 * ALONE_MARGIN:.0f} points above "
        "the team's median."
    )

    def row(stats: EvaluatorStats) -> Row:
        cells: dict[str, Estimate | str] = {
            "judgments": Estimate(stats.judgments),
            "shared": Estimate(stats.shared),
            "alone": stats.alone,
            "alpha_without": stats.alpha_without,
            "seconds": show_seconds(stats.median_seconds),
        }
        return Row(stats.evaluator, cells, often if stats.is_often_alone else stats.alone.reason)

    return Table(
        "evaluators",
        "Evaluators",
        columns,
        tuple(map(row, agreement.evaluators)),
        "Alone: shared sentences on which nobody else gave their label. "
        "α without: what the team's α would be if they were excluded. "
        f"Times over {IDLE_SECONDS} s count as idle, and are left out.",
    )


def label_use_table(agreement: Agreement) -> Table:
    labels = agreement.labels
    rows = (
        Row(stats.evaluator, {label: Estimate(stats.labels.get(label, 0)) for label in labels})
        for stats in agreement.evaluators
    )
    return Table(
        "label_use",
        "Each evaluator's use of labels",
        count_columns(labels, agreement.title),
        tuple(rows),
    )


def show_seconds(seconds: Estimate) -> str:
    return "not timed" if seconds.value is None else f"{seconds.value:.1f} s"


def count_columns(labels: Iterable[str], title: Callable[[str], str]) -> tuple[Column, ...]:
    return tuple(Column(label, title(label), Unit.COUNT) for label in labels)
