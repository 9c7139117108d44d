"""The tables and the plot of the stance models, with the published figures beside them."""

from collections.abc import Iterator, Mapping, Sequence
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
from core.models.scoring.evaluation_tables import row
from core.models.scoring.evaluations import Evaluation, Measurement, Remark, Splitting, Subject
from core.models.scoring.published import PUBLISHED, PUBLISHED_PERCENT, Published, beside
from core.statistics.estimates import FEWEST_CLUSTERS, Unit
from core.tables.results import PLAIN_NAME, Column, Plot, Row, Table

_NAMES: Mapping[str, str] = {
    System.MAJORITY: "Baseline (the commoner vote)",
    System.PARTY_LINE: "Baseline (the true party's usual vote)",
    System.PARTY_PAIR: "Baseline (true party and mover's party)",
    System.SVM: "Each speech alone",
    System.SPEAKER: "+ same-speaker links",
    System.REFERENCE: "+ reference links",
    System.REFERENCE_ZERO: "or reference links with θ = 0",
    System.REFERENCE_MU: "or reference links with θ = μ",
    System.PARTY: "+ party links",
    System.PAPER: "+ similarity links (the paper's model)",
    System.TUNED_TEXT: "Tuned model, text alone",
    System.TUNED_REFERENCE: "Tuned model, text and references",
    System.TUNED: "Aisle's tuned model",
    System.SAME_INPUT: "Tuned model, on the papers' input",
    System.TRUE_PARTY: "Tuned model, given the true party",
}
STANCE_VARIANTS = _NAMES.keys() - {System.MAJORITY, System.TUNED}
_PARTY_NAMES: Mapping[str, str] = {
    System.MAJORITY: "Baseline (the largest party)",
    System.PAPER: "The paper's model",
    System.TUNED: _NAMES[System.TUNED],
    LOYALTY: "votes with the party's majority",
}
_LINKS = {
    # Each one's name, and Burfoot's figure and baseline for the test folds.
    LinkSign.AGREEMENT_ZERO: ("reference ⇒ agreement, θ = 0", 0.8080, 0.8023),
    LinkSign.AGREEMENT_MU: ("reference ⇒ agreement, θ = μ", 0.8948, 0.8023),
    LinkSign.PARTY_ZERO: ("reference ⇒ same party, θ = 0", 0.7623, 0.7968),
    LinkSign.PARTY_MU: ("reference ⇒ same party, θ = μ", 0.7874, 0.7968),
    LinkSign.SIMILARITY: ("similarity ⇒ agreement", 0.5994, 0.4902),
}
_ACCURACY = (
    Column("speech_accuracy", "speeches right", Unit.PERCENT),
    Column("speaker_accuracy", "speakers right", Unit.PERCENT),
)
_REBELS = Column("rebel_accuracy", "rebels right", Unit.PERCENT)
_FILTERS = "As in published work, speeches that only yield or that name an amendment are left out."
_DEVELOPMENT = "Each test fold is tuned on each other fold in turn."


def _published(source: str, figure: float) -> Published:
    return Published(source, {PUBLISHED.key: figure})


_BURFOOT, _THOMAS = "Burfoot 2008", "Thomas et al. 2006: speeches, fixed split"
_WITH_REFERENCES = _published(f"{_THOMAS} (Burfoot: 71.16%)", 0.7081)
_ON_EITHER_SPLIT: Mapping[str, Published] = {
    System.SVM: _published(_THOMAS, 0.6605),
    System.SPEAKER: _published(_THOMAS, 0.6721),
}
_PUBLISHED: Mapping[Splitting, Mapping[str, Published]] = {
    Splitting.FIXED: {
        **_ON_EITHER_SPLIT,
        System.REFERENCE: _WITH_REFERENCES,
        System.PARTY: Published(f"{_BURFOOT}: no gain"),
        System.PAPER: Published(f"{_BURFOOT}: a gain of about 0.5 points"),
        System.SAME_INPUT: _published("Yessenalina et al. 2010: their own model, speeches", 0.7767),
    },
    Splitting.FOLDS: {
        **_ON_EITHER_SPLIT,
        System.REFERENCE_ZERO: _WITH_REFERENCES,
        System.PARTY: Published(f"{_BURFOOT}: a gain of about 1 point"),
        System.PAPER: Published(f"{_BURFOOT}: no gain"),
        System.SAME_INPUT: _published("Burfoot et al. 2011: their own model, speakers", 0.8245),
    },
}
_PUBLISHED_OF_PARTY = {
    System.PAPER: _published(f"{_BURFOOT}: ten folds, a round figure", 0.85),
    _PARTY_NAMES[LOYALTY]: _published(f"{_BURFOOT}: the average of all debates", 0.92),
}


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
    def _why_ours_differ(self) -> str:
        if not self._is_published:
            return "The published figures are for ConVote's 53 debates, so ours are not comparable."
        why = "Ours differ because Aisle trains its own classifiers"
        if self._splitting is Splitting.FIXED:
            return f"{why}. Published figures from ten folds are of all the debates."
        return f"{why} and draws its own folds. The fixed split tests only ten debates."

    def _of(self, subject: Subject) -> list[Measurement]:
        return self.evaluation.of(subject, corpus=self.corpus.name)

    def stance(self) -> Table:
        rebels = (_REBELS,) if self.corpus.count("rebels") else ()
        columns = (PLAIN_NAME, *_ACCURACY, *rebels)
        rows = tuple(
            self._with_coverage(self._annotated(_row(each, columns)), each.count("speakers"))
            for each in self._of(Subject.MODEL)
        )
        ours = Table("stance", "Support or oppose", columns, rows, self._method())
        return self._beside(ours, _PUBLISHED[self._splitting])

    def _beside(self, ours: Table, figures: Mapping[str, Published], *more: Column) -> Table:
        why = self._why_ours_differ
        return beside(ours, lambda it: figures.get(it.name), why, PUBLISHED_PERCENT, *more)

    def _with_coverage(self, plain: Row, covered: int) -> Row:
        speakers = self.corpus.count("speakers")
        if not 0 < covered < speakers:
            return plain
        note = f"Scored on the {covered:,} of {counted(speakers, 'speaker')} that it covers."
        return replace(plain, note=f"{note} {plain.note}".strip())

    def _annotated(self, plain: Row) -> Row:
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
        bounds = (
            Column(f"{unit}_{choice}", f"{plural}: {choice}", Unit.PERCENT)
            for unit, plural in (("speech", "speeches"), ("speaker", "speakers"))
            for choice in ("worst", "mean", "best")
        )
        columns = (PLAIN_NAME, *bounds)
        note = (
            f"{_DEVELOPMENT} Worst and best take the unluckiest and the luckiest choice for every "
            "test fold: they are bounds, not results."
        )
        rows = tuple(_row(each, columns) for each in self._of(Subject.SPREAD))
        return Table("spread", "Every development fold", columns, rows, "", True, caution=note)

    def development_folds(self) -> Plot:
        choices = self._of(Subject.DEVELOPMENT_FOLD)
        lines = {
            _NAMES[name]: tuple(it.value("speech_accuracy") for it in choices if it.name == name)
            for name in dict.fromkeys(each.name for each in choices)
        }
        categories = tuple(dict.fromkeys(each.scope["choice"] for each in choices))
        title = f"Accuracy under each choice of development fold{self.suffix}"
        axes = "choice of development fold", "speeches right"
        return Plot(title, *axes, categories, lines, _DEVELOPMENT)

    def links(self) -> Table:
        columns = (
            Column("precision", "kept links right", Unit.PERCENT),
            Column("kept", "share kept", Unit.PERCENT),
            Column("baseline", "baseline", Unit.PERCENT),
            Column("candidates", "of", Unit.COUNT),
        )
        note = "Only kept links are counted, so these are precisions. The baseline keeps them all."
        rows = tuple(
            row(Task.STANCE, it, columns, name=_LINKS[LinkSign(it.name)][0])
            for it in self._of(Subject.LINKS)
        )
        baseline = replace(PUBLISHED_PERCENT, key="published_baseline", title="its baseline")
        figures = {
            name: Published(f"{_BURFOOT}: ten folds", {PUBLISHED.key: right, baseline.key: usual})
            for name, right, usual in _LINKS.values()
        }
        ours = Table("links", "The paper's links", columns, rows, note)
        return self._beside(ours, figures, baseline)

    def party(self) -> Table:
        columns, rows = (PLAIN_NAME, *_ACCURACY), []
        for each in self._of(Subject.PARTY):
            name = _PARTY_NAMES[each.name]
            plain = {PLAIN_NAME.key: name[0].upper() + name[1:]}
            rows.append(row(Task.STANCE, each, columns, plain, name * (each.name == LOYALTY)))
        ours = Table(
            "party", "Predicting party", columns, tuple(rows), "Independents are left out."
        )
        return self._beside(ours, _PUBLISHED_OF_PARTY)


def _row(each: Measurement, columns: Sequence[Column]) -> Row:
    name = model_title(each.name) if each.name in STANCE_MODELS else each.name
    if name.endswith(LINKED):
        name = f"{name.removesuffix(LINKED)}, with Aisle's links"
    return row(Task.STANCE, each, columns, {PLAIN_NAME.key: _NAMES.get(each.name, name)})
