"""The tables and the plot of the stance models, with the published figures beside them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from core.base.wording import counted, listed
from core.debates.stance.registry import (
    LINKED,
    LOYALTY,
    STANCE_MODELS,
    LinkSign,
    System,
    model_title,
)
from core.models.runs import Task
from core.models.scoring.evaluation_tables import row, table
from core.models.scoring.evaluations import Evaluation, Measurement, Remark, Splitting, Subject
from core.statistics.estimates import FEWEST_CLUSTERS, Estimate, Unit
from core.tables.results import Column, Plot, Row, Table

_METHODS: dict[str, str] = {
    System.MAJORITY: "the commoner vote in training",
    System.PARTY_LINE: "the true party's commoner vote in training",
    System.PARTY_PAIR: "the same, given the mover's party",
    System.SVM: "each speech alone",
    System.SPEAKER: "+ same-speaker links",
    System.REFERENCE: "+ reference links",
    System.REFERENCE_ZERO: "the same, with θ = 0",
    System.REFERENCE_MU: "the same, with θ = μ",
    System.PARTY: "+ party links",
    System.PAPER: "+ similarity links",
    System.TUNED_TEXT: "each speaker alone",
    System.TUNED_REFERENCE: "+ reference links",
    System.TUNED: "+ party links, and any mover",
    System.SAME_INPUT: "party from the classified speeches only",
    System.TRUE_PARTY: "true party in place of predicted",
}
_LINK_NAMES = {
    LinkSign.AGREEMENT_ZERO: "reference ⇒ agreement, θ = 0",
    LinkSign.AGREEMENT_MU: "reference ⇒ agreement, θ = μ",
    LinkSign.PARTY_ZERO: "reference ⇒ same party, θ = 0",
    LinkSign.PARTY_MU: "reference ⇒ same party, θ = μ",
    LinkSign.SIMILARITY: "similarity ⇒ agreement",
}
_ACCURACY = (
    Column("speech_accuracy", "speeches right", Unit.PERCENT),
    Column("speaker_accuracy", "speakers right", Unit.PERCENT),
)
_REBELS = Column("rebel_accuracy", "rebels right", Unit.PERCENT)
_PUBLISHED = Column("published", "published", Unit.PERCENT)
_FILTERS = "As in published work, speeches that only yield or that name an amendment are left out."

_THOMAS = "Thomas, Pang and Lee 2006"
BURFOOT = "Burfoot 2008"

BURFOOT_LINKS = {
    LinkSign.AGREEMENT_ZERO: (0.8080, 0.8023),
    LinkSign.AGREEMENT_MU: (0.8948, 0.8023),
    LinkSign.PARTY_ZERO: (0.7623, 0.7968),
    LinkSign.PARTY_MU: (0.7874, 0.7968),
    LinkSign.SIMILARITY: (0.5994, 0.4902),
}
"""The precision and its baseline, over ten folds."""
BURFOOT_PARTY = 0.85
BURFOOT_LOYALTY = 0.92


def stance_tables(evaluation: Evaluation) -> Iterator[Table]:
    for place, corpus in enumerate(_corpora(evaluation)):
        for each in (corpus.stance(), corpus.spread(), corpus.links(), corpus.party()):
            key = each.key + corpus.suffix if place else each.key
            yield replace(each, key=key, title=each.title + corpus.suffix)


def stance_plots(evaluation: Evaluation) -> list[Plot]:
    return [plot for corpus in _corpora(evaluation) if (plot := corpus.development_folds()).lines]


def _corpora(evaluation: Evaluation) -> list["_CorpusTables"]:
    corpora = evaluation.of(Subject.CORPUS)
    scored = (each for each in corpora if Remark.NOTHING_TO_SCORE not in each.remarks)
    return [
        _CorpusTables(evaluation, each, f": {each.name}" if len(corpora) > 1 else "")
        for each in scored
    ]


@dataclass(frozen=True)
class _CorpusTables:
    evaluation: Evaluation
    corpus: Measurement
    suffix: str
    """Names the corpus in a title, where the study has several."""

    @property
    def _splitting(self) -> Splitting:
        return Splitting(str(self.evaluation.settings["split"]))

    @property
    def _is_published(self) -> bool:
        return Remark.WHOLE_OF_CONVOTE in self.corpus.remarks

    @property
    def _is_as_burfoot(self) -> bool:
        return self._is_published and self._splitting is Splitting.FOLDS

    def _of(self, subject: Subject) -> list[Measurement]:
        return self.evaluation.of(subject, corpus=self.corpus.name)

    def stance(self) -> Table:
        rebels = (_REBELS,) if self.corpus.count("rebels") else ()
        columns = (Column("method", "method", Unit.TEXT), *_ACCURACY, *rebels)
        rows = tuple(
            self._with_coverage(
                self._annotated(row(Task.STANCE, each, columns, {"method": _method_of(each.name)})),
                each.count("speakers"),
            )
            for each in self._of(Subject.MODEL)
        )
        extra = (_PUBLISHED,) if self._is_published else ()
        return Table("stance", "Support or oppose", (*columns, *extra), rows, self._method())

    def _with_coverage(self, plain: Row, covered: int) -> Row:
        speakers = self.corpus.count("speakers")
        if not 0 < covered < speakers:
            return plain
        note = f"Scored on the {covered:,} of {counted(speakers, 'speaker')} that it covers."
        return replace(plain, note=f"{note} {plain.note}".strip())

    def _annotated(self, plain: Row) -> Row:
        for unit, figures in (("speech", PER_SPEECH), ("speaker", PER_SPEAKER)):
            if self._is_published and (figure := figures.get((self._splitting, plain.name))):
                note = f"Published per {unit} by {figure.source}."
                return replace(_with(plain, published=figure.value), note=note)
        if plain.name == System.PARTY_LINE and not plain.note:
            right = {it.name: it.value("speech_accuracy") or 0 for it in self._of(Subject.MODEL)}
            if right[System.PARTY_LINE] < right[System.MAJORITY]:
                note = "Below the majority, because the parties change sides from debate to debate."
                return replace(plain, note=note)
        return plain

    def _method(self) -> str:
        is_fixed = self._splitting is Splitting.FIXED
        seed = self.evaluation.settings.get("seed")
        how = "the test part of the fixed split" if is_fixed else f"folded by seed {seed}"
        corpora = self.evaluation.of(Subject.CORPUS)
        unscored = [each.name for each in corpora if Remark.NOTHING_TO_SCORE in each.remarks]
        lack = "no test debate with votes" if is_fixed else "too few votes to learn from and test"
        rebels = self.corpus.count("rebels")
        sentences = [
            f"{counted(self.corpus.count('speeches'), 'speech', 'speeches')} by "
            f"{counted(self.corpus.count('speakers'), 'speaker')} in "
            f"{counted(self.corpus.count('debates'), 'debate')}, {how}.",
            "A speaker counts once in each debate.",
            f"A rebel voted against most of their party's speakers: {rebels:,} did."
            if rebels
            else "",
            _FILTERS if self._is_published else "",
            f"The paper's rows use θ = {'0' if is_fixed else 'μ'}.",
            f"The 95% intervals resample whole debates, and need at least {FEWEST_CLUSTERS}.",
        ]
        foreign = int(self.evaluation.settings.get("in_other_languages", 0))
        if foreign and self.corpus is corpora[0]:
            sentences.append(
                f"The built-in models leave out {counted(foreign, 'debate')} in another language."
            )
            lack += " or being in another language"
        if unscored and self.corpus is corpora[0]:
            sentences.append(f"Not scored, having {lack}: {listed(unscored)}.")
        return " ".join(filter(None, sentences))

    def spread(self) -> Table:
        columns = [
            Column(f"{unit}_{choice}", f"{plural}: {choice}", Unit.PERCENT)
            for unit, plural in (("speech", "speeches"), ("speaker", "speakers"))
            for choice in ("worst", "mean", "best")
        ]
        note = (
            "Each test fold is tuned on each other fold in turn. Worst and best take the "
            "unluckiest and the luckiest choice for every test fold: they are bounds, not results."
        )
        spread = self._of(Subject.SPREAD)
        every = table(Task.STANCE, "spread", "Every development fold", columns, spread, note)
        return replace(every, is_diagnostic=True)

    def development_folds(self) -> Plot:
        choices = self._of(Subject.DEVELOPMENT_FOLD)
        lines = {
            name: tuple(each.value("speech_accuracy") for each in choices if each.name == name)
            for name in dict.fromkeys(each.name for each in choices)
        }
        categories = tuple(dict.fromkeys(each.scope["choice"] for each in choices))
        title = f"Accuracy under each choice of development fold{self.suffix}"
        return Plot(title, "choice of development fold", "speeches right", categories, lines)

    def links(self) -> Table:
        columns = [
            Column("precision", "kept links right", Unit.PERCENT),
            Column("kept", "share kept", Unit.PERCENT),
            Column("baseline", "baseline", Unit.PERCENT),
            Column("candidates", "of", Unit.COUNT),
        ]
        note = "Only kept links are counted, so these are precisions. The baseline keeps them all."
        rows = {
            LinkSign(it.name): row(Task.STANCE, it, columns, name=_LINK_NAMES[LinkSign(it.name)])
            for it in self._of(Subject.LINKS)
        }
        if self._is_as_burfoot:
            columns += [_PUBLISHED, Column("published_baseline", "its baseline", Unit.PERCENT)]
            note += f" Published by {BURFOOT}."
            for sign in rows:
                precision, baseline = BURFOOT_LINKS[sign]
                rows[sign] = _with(rows[sign], published=precision, published_baseline=baseline)
        return Table("links", "The paper's links", tuple(columns), tuple(rows.values()), note)

    def party(self) -> Table:
        columns, note = list(_ACCURACY), "Independents are left out."
        rows = {each.name: row(Task.STANCE, each, columns) for each in self._of(Subject.PARTY)}
        if rows:
            rows[LOYALTY] = replace(rows[LOYALTY], name="votes with the party's majority")
        if rows and self._is_as_burfoot:
            columns.append(_PUBLISHED)
            note += f" Published in round figures by {BURFOOT}."
            rows[System.PAPER] = _with(rows[System.PAPER], published=BURFOOT_PARTY)
            rows[LOYALTY] = _with(rows[LOYALTY], published=BURFOOT_LOYALTY)
        return Table("party", "Predicting party", tuple(columns), tuple(rows.values()), note)


def _method_of(name: str) -> str:
    if name in _METHODS:
        return _METHODS[name]
    if name in STANCE_MODELS:
        return model_title(name)
    return "+ the tuned model's links" if name.endswith(LINKED) else "the imported scores alone"


def _with(plain: Row, **figures: float) -> Row:
    return replace(plain, cells={**plain.cells, **{k: Estimate(v) for k, v in figures.items()}})


@dataclass(frozen=True)
class Published:
    value: float
    source: str


PER_SPEECH: Mapping[tuple[Splitting, str], Published] = {
    (Splitting.FIXED, System.SVM): Published(0.6605, _THOMAS),
    (Splitting.FIXED, System.SPEAKER): Published(0.6721, _THOMAS),
    (Splitting.FIXED, System.REFERENCE): Published(0.7081, f"{_THOMAS}; 71.16% in {BURFOOT}"),
    (Splitting.FIXED, System.SAME_INPUT): Published(0.7767, "Yessenalina, Yue and Cardie 2010"),
}
PER_SPEAKER: Mapping[tuple[Splitting, str], Published] = {
    (Splitting.FOLDS, System.SAME_INPUT): Published(0.8245, "Burfoot, Bird and Baldwin 2011"),
}
