"""Agreement in tables and in words, the same on the command line, the page and the report."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import combinations, starmap
from math import ceil

from core.base.wording import counted, listed, spelled_out
from core.coding.agreement.figures import (
    ENOUGH_ITEMS,
    EPSILONS,
    FEWEST_ITEMS,
    IDLE_SECONDS,
    RESAMPLES,
    Agreement,
    AgreementResults,
    EvaluatorStats,
    MarkReading,
    MarkSide,
    ReplacementTest,
    TeamAgreement,
)
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import FLAG_NAMES, Codebook, Kind, Question
from core.coding.rounds.protocol import Exclusion, Recoding, RoundPlan
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Column, Row, Table

NOT_TIMED = "not timed"
MOST_LABELS_SHOWN = 20
_MODEST_CODING = 500  # items, which are worth advising however few were coded twice so far
_MOST_NAMED_COLUMNS = 8  # beyond which a matrix fits only with its labels numbered

_ABOUT_KINDS: dict[Kind | None, str] = {
    Kind.MULTIPLE: "Yes-or-no α takes each label as a question of its own, and pools them. "
    "Observed agreement needs the whole set to be the same."
}
_ABOUT_KAPPA = {
    Kind.MULTIPLE: " Here two answers agree only if the whole set is the same.",
    **dict.fromkeys([Kind.ORDINAL, Kind.INTERVAL], " κ is not weighted: it ignores the scale."),
}
_UNTESTED = "Too few {noun}s were judged by this model and by two people."
_COLUMNS = (
    Column("passed", "Could replace", Unit.TEXT),
    Column("winning_rate", "Winning rate", Unit.PERCENT),
    Column("advantage_probability", "Advantage", Unit.PERCENT),
    Column("with_people", "With people", Unit.PERCENT),
    Column("among_people", "Among people", Unit.PERCENT),
)


def level_names(question: Question) -> dict[Level, str]:
    """The name of each level that a codebook has, such as `Seven labels` or `Three classes`."""
    nouns = {Level.FINE: ("label", "labels"), Level.COARSE: ("class", "classes")}
    return {
        level: spelled_out(len(question.classes(level)), *nouns[level]).capitalize()
        for level in question.levels
    }


def round_name(round: RoundPlan) -> str:
    return f"Round {round.number}{' (practice)' * round.protocol.is_practice}"


def levels_table(findings: AgreementResults) -> Table:
    names = level_names(findings.question) if findings.question else {Level.FINE: "Labels as given"}
    return headline_table((names[level], each) for level, each in findings.levels.items())


def headline_table(rows: Iterable[tuple[str, Agreement]]) -> Table:
    """A row for each level or round, with nominal α beside that of a scale."""
    named = [(name, agreement) for name, agreement in rows if not agreement.has_only_groups]
    kinds = {agreement.kind: agreement.alpha_name for _, agreement in named}
    other = next((kind for kind in kinds if kind is not Kind.SINGLE), None)
    columns = [
        Column("items", "Judged twice or more", Unit.COUNT),
        Column("alpha", kinds[other] if other else "Krippendorff's α"),
        *[Column("nominal_alpha", "Nominal α")] * bool(other and other.is_scale),
        Column("observed", "Observed", Unit.PERCENT),
        *[Column("fleiss_kappa", "Fleiss' κ")] * (other is not Kind.MULTIPLE),
    ]

    def row(name: str, agreement: Agreement) -> Row:
        fleiss = agreement.fleiss_kappa
        notes = [agreement.remark]
        if fleiss.reason not in ("", agreement.remark) and other is not Kind.MULTIPLE:
            notes.append(f"Fleiss' κ is undefined. {fleiss.reason}")
        cells: dict[str, Estimate | str] = {
            "items": Estimate(agreement.items),
            "alpha": agreement.alpha,
            "nominal_alpha": agreement.nominal_alpha,
            "observed": agreement.observed,
            "fleiss_kappa": fleiss,
        }
        if other and agreement.kind is not other:  # groups are on no scale
            del cells["alpha"]
        return Row(name, cells, " ".join(notes).strip())

    return Table(
        "agreement",
        "Agreement",
        tuple(columns),
        tuple(starmap(row, named)),
        _ABOUT_KINDS.get(other, ""),
    )


def questions_table(questions: Sequence[TeamAgreement]) -> Table:
    """The table that a paper prints: a row for each question."""
    kinds = dict.fromkeys(each.kind for each in questions)
    columns = [
        Column("kind", "Kind of α", Unit.TEXT),
        Column("items", "Judged twice or more", Unit.COUNT),
        Column("alpha", "Krippendorff's α"),
        *[Column("nominal_alpha", "Nominal α")] * any(kind.is_scale for kind in kinds),
        Column("observed", "Observed", Unit.PERCENT),
    ]

    def row(figures: TeamAgreement) -> Row:
        cells: dict[str, Estimate | str] = {
            "kind": figures.alpha_kind,
            "items": Estimate(figures.items),
            "alpha": figures.alpha,
            "observed": replace(figures.observed, interval=None),
        }
        if figures.kind.is_scale:
            cells["nominal_alpha"] = replace(figures.nominal_alpha, interval=None)
        return Row(figures.question.name, cells, figures.alpha.reason)

    note = " ".join(filter(None, map(_ABOUT_KINDS.get, kinds)))
    return Table(
        "questions", "Agreement on each question", tuple(columns), tuple(map(row, questions)), note
    )


def labels_to_show(agreement: Agreement, labels: Collection[str]) -> list[str]:
    """All of these labels or, of very many, those that someone gave."""
    given = {
        it for each in agreement.evaluators for it in agreement.question.label_counts(each.labels)
    }
    return [label for label in labels if label in given or len(labels) <= MOST_LABELS_SHOWN]


def most_confused(agreement: Agreement) -> list[tuple[str, str]]:
    pairs = Counter(
        {it: agreement.confusion.get(it, 0) for it in combinations(agreement.labels, 2)}
    )
    return [pair for pair, count in pairs.most_common(MOST_LABELS_SHOWN) if count]


def per_label_table(agreement: Agreement) -> Table:
    def row(label: str) -> Row:
        share = agreement.per_label[label]
        cells = {"share": share, "alpha": agreement.per_label_alpha[label]}
        return Row(label, cells, share.reason, title=agreement.title(label))

    title, how = "α against the rest", "all the other labels count as one"
    if agreement.kind is Kind.MULTIPLE:
        title, how = "α", "each label is a question of yes or no"
    return Table(
        "per_label",
        "Agreement per label",
        (Column("share", "Agreement", Unit.PERCENT), Column("alpha", title)),
        tuple(map(row, labels_to_show(agreement, agreement.labels))),
        "Agreement: of the pairs of judgments in which either gave the label, those in which both "
        f"did. For α, {how}.",
    )


def confusion_table(agreement: Agreement) -> Table:
    """The lower half of the confusion matrix, which is symmetric, or the worst of a large one."""
    labels = agreement.labels
    if len(labels) > MOST_LABELS_SHOWN:
        worst = (
            Row(
                " or ".join(map(agreement.title, pair)),
                {"pairs": Estimate(agreement.confusion[pair])},
            )
            for pair in most_confused(agreement)
        )
        column = Column("pairs", "Pairs of judgments", Unit.COUNT)
        return Table("confusion", "The labels most often confused", (column,), tuple(worst))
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
        f"Pairs of judgments of one {agreement.question.noun}.",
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
    note += _ABOUT_KAPPA.get(agreement.kind, "")
    return Table("pairs", "Pairs of evaluators", columns, tuple(rows), note.strip())


def evaluators_table(agreement: Agreement) -> Table:
    columns = (
        Column("judgments", "Judged", Unit.COUNT),
        Column("shared", "Shared", Unit.COUNT),
        Column("alone", "Alone in their label", Unit.PERCENT),
        Column("alpha_without", "α without"),
        Column("seconds", "Median time", Unit.TEXT),
    )

    often = "Often alone: clearly more than the team, and not because of another evaluator."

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
        f"Alone: shared {agreement.question.noun}s on which nobody else gave their label. "
        "α without: what the team's α would be if they were excluded. "
        f"Times over {IDLE_SECONDS} s count as idle, and are left out.",
    )


def label_use_table(agreement: Agreement) -> Table:
    labels = labels_to_show(agreement, agreement.titles)

    def row(stats: EvaluatorStats) -> Row:
        uses = agreement.question.label_counts(stats.labels)
        return Row(stats.evaluator, {label: Estimate(uses[label]) for label in labels})

    rows = map(row, agreement.evaluators)
    return Table(
        "label_use",
        "Each evaluator's use of labels",
        count_columns(labels, agreement.title),
        tuple(rows),
    )


def show_seconds(seconds: Estimate) -> str:
    return NOT_TIMED if seconds.value is None else f"{seconds.value:.1f} s"


def count_columns(labels: Iterable[str], title: Callable[[str], str]) -> tuple[Column, ...]:
    return tuple(Column(label, title(label), Unit.COUNT) for label in labels)


def about_alpha(agreement: Agreement) -> str:
    """α and its kind, and where its whole interval stands against the usual marks."""
    if (value := agreement.alpha.value) is None:
        return ""
    said = f"{agreement.alpha_name} is {value:z.3f}"
    few = f"{said}, but rests on only {counted(agreement.items, agreement.question.noun)}."
    if not agreement.marks:
        return few if agreement.items < ENOUGH_ITEMS else f"{said}, but rests on only one document."
    tentative, reliable = agreement.marks
    low, high = agreement.alpha.interval or (value, value)
    if _in_doubt(agreement):
        return f"{said}, but could be as low as {low:z.3f}." if low < value else few
    if reliable.side is MarkSide.ABOVE:
        return f"{said}, so the labels are reliable (above {reliable.mark:.3f})."
    if tentative.side is MarkSide.ABOVE:
        return f"{said}, enough for tentative conclusions (above {tentative.mark:.3f})."
    if tentative.side is MarkSide.BELOW:
        return f"{said}, too low for even tentative conclusions ({tentative.mark:.3f})."
    return f"{said}, short of {tentative.mark:.3f}, but could be as high as {high:z.3f}."


def _in_doubt(agreement: Agreement) -> MarkReading | None:
    """The lowest mark that α passes, and its interval does not."""
    undecided = (each for each in agreement.marks if each.side is MarkSide.UNDECIDED)
    return next((each for each in undecided if each.mark <= (agreement.alpha.value or 0)), None)


def items_advised(agreement: Agreement) -> int:
    """How many more items to code twice. It is 0 where that would be out of all proportion."""
    more = (reading.more_items or 0) if (reading := _in_doubt(agreement)) else 0
    return more if more <= max(agreement.items, _MODEST_CODING) else 0


def advice(agreement: Agreement) -> str:
    if not ((reading := _in_doubt(agreement)) and (more := items_advised(agreement))):
        return ""
    return (
        f"Code about {more:,} more {agreement.question.noun}s twice to be sure that it passes "
        f"{reading.mark:.3f}."
    )


def about_marks(agreement: Agreement) -> str:
    return f"{about_alpha(agreement)} {advice(agreement)}".strip()


def about_exclusion(exclusion: Exclusion) -> str:
    reason = (
        f"Reason: {exclusion.reason.removesuffix('.')}."
        if exclusion.reason
        else "No reason was given."
    )
    judgments = counted(exclusion.judgments, "judgment")
    return f"{exclusion.evaluator} is excluded, with {judgments}. {reason}"


def about_recoding(recoding: Recoding, sentences: int, codebook: Codebook) -> str:
    """A second coding, without names: `12 sentences that had been labelled “Fact”`."""
    which = " of one evaluator" * bool(recoding.evaluator)
    if question := codebook.by_id.get(recoding.question_id):
        which += f" that had been labelled “{question.name_of(question.current(recoding.label))}”"
    how = f", chosen at random (seed {recoding.seed})" if recoding.share < 1 else ""
    return f"{counted(sentences, codebook.noun)}{which}{how}"


def about_intervals(agreement: Agreement) -> str:
    unit = "document" if agreement.documents < agreement.items else agreement.question.noun
    return (
        f"Intervals are 95%, from {RESAMPLES:,} bootstrap resamples of "
        f"{counted(agreement.documents, unit)}. A figure has none if every resample gave the same."
    )


def timed_step(findings: AgreementResults) -> str:
    """What a working time is of: `a sentence`, or among several questions `an answer`."""
    noun = "answer" if findings.questions[1:] else findings.coarsest.question.noun
    return f"{'an' if noun.startswith('a') else 'a'} {noun}"


def about_work(findings: AgreementResults) -> str:
    seconds, flag = findings.coarsest.median_seconds, FLAG_NAMES[findings.coarsest.question.unit]
    pace = f"The median time for {timed_step(findings)} was {show_seconds(seconds)}. "
    return f"{pace if seconds.value else ''}Flags of “{flag.lower()}”: {findings.flags:,}."


def replacement_table(tests: Sequence[ReplacementTest]) -> Table:
    def row(test: ReplacementTest) -> Row:
        figures = {
            "winning_rate": test.winning_rate,
            "advantage_probability": test.advantage_probability,
            "with_people": test.with_people,
            "among_people": test.among_people,
        }
        why = _UNTESTED.format(noun=test.noun)
        cells = {key: Estimate(it, reason=why * (it is None)) for key, it in figures.items()}
        verdict = {None: "untested", True: "yes", False: "no"}[test.passed]
        return Row(test.model, {"passed": verdict, **cells}, _cautions(test))

    noun = tests[0].noun if tests else "sentence"
    return Table(
        "models",
        "Models beside the people",
        _COLUMNS,
        tuple(map(row, tests)),
        "Each evaluator in turn is left out, and is compared with the model by how many of the "
        "other people give the same label. Advantage: how often the model does at least as well. "
        "Winning rate: the evaluators whom it beats, with an allowance for being cheaper; half "
        "is a pass (Calderon, Reichart and Dror 2025). The last two columns say how often it "
        f"agrees with a person, and how often people agree on the same {noun}s. Sets of labels "
        "count label by label.",
    )


def verdicts(tests: Sequence[ReplacementTest]) -> list[str]:
    """A sentence or two for each outcome, with the models that had it."""
    models = defaultdict(list)
    for test in tests:
        models[_outcome(test)].append(f"“{test.model}”")
    return [f"{listed(names, most=4)} {outcome}" for outcome, names in models.items()]


def about_epsilon(epsilon: float) -> str:
    usual = f", as against {EPSILONS[epsilon]}" if epsilon in EPSILONS else ""
    return f"ε = {epsilon:g}{usual}"


def _outcome(test: ReplacementTest) -> str:
    if test.passed is None:
        return (
            f"can't be tested yet. An evaluator needs {FEWEST_ITEMS} {test.noun}s that the model "
            "and another person also labelled, and none has more than "
            f"{max(test.skipped, default=0)}. "
            f"That takes a second coding of at least {counted(test.items_needed, test.noun)}, "
            f"or a round in which each block shares {ceil(FEWEST_ITEMS / 2)} with the next."
        )
    score = f"beating {test.wins} of {len(test.contests)} ({about_epsilon(test.epsilon)})"
    if test.passed:
        return f"could replace an evaluator, {score}."
    return f"could not be shown to replace an evaluator, {score}."


def _cautions(test: ReplacementTest) -> str:
    notes = [test.training] if test.training else []
    if test.level is Level.COARSE:
        notes.append("Compared by class, not by label.")
    if test.contests and test.skipped:
        notes.append(
            f"The test leaves out {counted(len(test.skipped), 'evaluator')} with fewer than "
            f"{FEWEST_ITEMS} shared {test.noun}s."
        )
    if test.is_stale:
        notes.append("The study has changed since it ran.")
    return " ".join(notes)
