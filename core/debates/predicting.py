"""Predicting each speaker's side, keeping the graphs for Review, and scoring the models."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.base.wording import counted, listed
from core.corpus.store.traits import debate_languages
from core.debates.debate import RecordedDebate, Side
from core.debates.finding import key_typed, stance_runs
from core.debates.graph import DebateGraph, SpeakerScores, Teacher
from core.debates.stance.registry import DEFAULT_STANCE_MODEL, LINKED, STANCE_MODELS, model_title
from core.debates.store.debates import all_debates, corpus_of_each
from core.debates.store.graphs import add_graph, text_pulls
from core.debates.store.labels import teaching_labels, voted_corpora, without_question
from core.debates.store.scenarios import load_work
from core.debates.whatif.scenarios import with_agreements
from core.models.runs import Model, Run, Task
from core.models.scoring.evaluations import Evaluation, Splitting, Subject, training_remark
from core.models.store.runs import NewRuns, current_run, current_runs, new_runs
from core.study.file import Study
from core.text.languages import ENGLISH

with on_first_use():
    from core.debates.stance import cut
    from core.debates.stance import evaluation as stance_evaluation
    from core.debates.stance import graphs as stance_graphs

SEED = 0
"""The folds are those that `evaluate_stance` scores by default, so its errors are the ones seen."""

DEFAULT_BILL_WORDS = ("bill", "h.r.")

_SETTING = "bill_words"


@dataclass(frozen=True)
class StanceRun:
    model: str
    true_party: bool
    debates: int
    speakers: int
    """These two count what got a side."""
    not_validated: tuple[str, ...]
    """The corpora with no votes to measure the model on."""
    left_out: tuple[str, ...]
    """The debates that nothing could teach, or for which no score was imported."""
    in_other_languages: tuple[str, ...] = ()
    """The debates that a built-in model did not read."""
    without_question: tuple[str, ...] = ()
    from_labels: tuple[str, ...] = ()
    """The corpora in which labels gave sides that no vote could."""
    learned_from: str = ""
    borrowers: tuple[str, ...] = ()
    """The corpora that learned from that other one."""

    @property
    def summary(self) -> str:
        lines = [
            f"Stance: {counted(self.speakers, 'speaker')} in {counted(self.debates, 'debate')}, "
            f"by {model_title(self.model)}{' with true party' if self.true_party else ''}."
        ]
        if not self.speakers:
            return "Stance: the graphs are drawn, but no speaker has a side yet."
        if self.from_labels:
            lines.append(f"Learned from your labels: {listed(self.from_labels)}.")
        if self.borrowers:
            lines.append(
                f"Learned from the votes of {self.learned_from}: {listed(self.borrowers)}."
            )
        elif self.learned_from:
            lines.append(f"No other corpus needed to learn from {self.learned_from}.")
        if self.not_validated:
            lines.append(
                f"Not validated, as there are no votes to test on: {listed(self.not_validated)}."
            )
        if self.left_out:
            is_built_in = self.model in STANCE_MODELS
            why = (
                "their corpus has too few votes or labels to learn from"
                if is_built_in
                else "they have no scores"
            )
            lines.append(f"Not predicted, as {why}: {listed(self.left_out)}.")
            lines += ["Label a few of their speakers on Review."] * is_built_in
        if self.without_question:
            lines.append(f"No sides until you state the question: {listed(self.without_question)}.")
        if self.in_other_languages:
            lines.append(
                "Not predicted, as the model learned from debates in another language: "
                f"{listed(self.in_other_languages)}."
            )
        return " ".join(lines)


@dataclass(frozen=True)
class FittedStance:
    model: Model
    run: StanceRun
    settings: Mapping[str, object]
    graphs: tuple[tuple[DebateGraph, Mapping[str, Side]], ...]
    """Each graph with the sides that its cut gives."""


def predict_stance(
    study: Study,
    model: str = DEFAULT_STANCE_MODEL,
    true_party: bool = False,
    progress: Progress = silent,
    learn_from: str | None = None,
) -> StanceRun:
    """Run a built-in model, or tune an imported one's links again."""
    with new_runs(study) as runs:
        fitted = fit_stance(study, model, true_party, progress, learn_from)
        add_stance(study, runs, fitted)
    return fitted.run


def fit_stance(
    study: Study,
    model: str = DEFAULT_STANCE_MODEL,
    true_party: bool = False,
    progress: Progress = silent,
    learn_from: str | None = None,
) -> FittedStance:
    """Fit a stance model without storing anything.

    A debate that no votes can teach gets a graph all the same, with the sides that labels give.
    """
    run = current_run(study, Task.STANCE, model)
    if run and run.model.is_imported:
        settings = {**run.settings, "true_party": true_party}
        return link_stance(study, run.model, text_pulls(study, model), settings, progress)

    progress("Reading the debates", 0, 0)

    every, words = all_debates(study), bill_words(study)
    if not every:
        raise Refusal("There are no debates. Import some first.")
    recorded = with_agreements(in_main_language(study, every), load_work(study))
    learn_from = lending_corpus(study, learn_from)
    unasked = without_question(study)
    labels = {key: its for key, its in teaching_labels(study).items() if key not in unasked}
    graphs = stance_graphs.predict_graphs(
        recorded,
        model,
        true_party=true_party,
        bill_words=words,
        seed=SEED,
        progress=progress,
        labels=labels,
        learn_from=learn_from,
        without_question=unasked,
    )
    keys = {it.debate.key for it in every}
    graphs += stance_graphs.labelled_graphs(
        every,
        keys - {graph.debate for graph in graphs},
        model,
        labels=labels,
        without_question=unasked,
        bill_words=words,
        progress=progress,
    )
    settings = {"true_party": true_party, "bill_words": words, "seed": SEED}
    settings |= {"learn_from": learn_from} if learn_from else {}
    fitted = _fitted(Model(Task.STANCE, model), settings, every, graphs, labels)
    left_out, read = set(fitted.run.left_out) - unasked, {it.debate.key for it in recorded}
    summary = replace(
        fitted.run,
        left_out=tuple(sorted(left_out & read)),
        in_other_languages=tuple(sorted(left_out - read)),
        without_question=tuple(sorted(unasked)),
    )
    return replace(fitted, run=summary)


def refit_stance(study: Study, model: str, progress: Progress = silent) -> FittedStance:
    """Fit a model as its current run was fitted, if it has one."""
    run = current_run(study, Task.STANCE, model)
    true_party = bool(run and run.settings.get("true_party"))
    return fit_stance(study, model, true_party, progress, _lender(study, run))


def predict_again(study: Study, model: str, progress: Progress = silent) -> StanceRun:
    with new_runs(study) as runs:
        fitted = refit_stance(study, model, progress)
        add_stance(study, runs, fitted)
    return fitted.run


def _lender(study: Study, run: Run | None) -> str:
    corpus = str(run.settings.get("learn_from", "")) if run else ""
    return corpus if corpus and corpus in voted_corpora(study) else ""  # it may have been undone


def lending_corpus(study: Study, typed: str | None) -> str:
    """The corpus to learn from, if any. None keeps the main run's choice, and "" ends it."""
    if typed is None:
        return _lender(study, current_run(study, Task.STANCE, None))
    if not typed:
        return ""
    corpus = key_typed(
        typed, sorted({*corpus_of_each(study).values()}), f"{study.path} has no corpus"
    )
    if corpus not in voted_corpora(study):
        raise Refusal(f"Nothing can be learned from {corpus}, which lacks votes on both sides.")
    return corpus


def link_stance(
    study: Study,
    model: Model,
    scores: SpeakerScores,
    settings: Mapping[str, object],
    progress: Progress = silent,
) -> FittedStance:
    """Tune links on top of an imported model's scores. It writes nothing."""
    progress("Reading the debates", 0, 0)

    recorded, words = with_agreements(all_debates(study), load_work(study)), bill_words(study)
    true_party = bool(settings.get("true_party"))
    graphs = stance_graphs.link_scores(
        recorded,
        model.name,
        scores,
        true_party=true_party,
        bill_words=words,
        seed=SEED,
        progress=progress,
    )
    settings = {**settings, "bill_words": words, "seed": SEED}
    return _fitted(model, settings, recorded, graphs, teaching_labels(study))


def relink_stale(study: Study, runs: NewRuns, progress: Progress = silent) -> None:
    """Tune again the links of each imported model that is older than the debates or votes."""
    for run in current_runs(study, Task.STANCE):
        if run.model.is_imported and run.is_stale:
            scores = text_pulls(study, run.model.name)
            add_stance(study, runs, link_stance(study, run.model, scores, run.settings, progress))


def add_stance(study: Study, runs: NewRuns, fitted: FittedStance) -> None:
    """Store the graphs as a new run. A built-in model becomes the main one."""
    with study.transaction():
        run_id = runs.start(
            fitted.model,
            fitted.settings,
            as_main=not fitted.model.is_imported,
            is_partial=len(fitted.graphs) < len(corpus_of_each(study)),
        )
        labels = teaching_labels(study)
        for graph, sides in fitted.graphs:
            if (current := _labelled(graph, labels)).labels != graph.labels:  # given meanwhile
                sides = cut.decided_sides(current)
            add_graph(study, run_id, graph, sides)


def _labelled(graph: DebateGraph, labels: Mapping[str, Mapping[str, Side]]) -> DebateGraph:
    is_asked = graph.teacher is not Teacher.NOBODY
    return replace(graph, labels=labels.get(graph.debate, {}) if is_asked else {})


def _fitted(
    model: Model,
    settings: Mapping[str, object],
    recorded: Sequence[RecordedDebate],
    graphs: Sequence[DebateGraph],
    labels: Mapping[str, Mapping[str, Side]],
) -> FittedStance:
    solved = [(it, cut.decided_sides(it)) for it in (_labelled(each, labels) for each in graphs)]
    decided = [graph for graph, sides in solved if sides or graph.teacher is Teacher.VOTES]
    corpora = {each.debate.key: each.debate.corpus for each in recorded}

    def corpora_of(some: Iterable[DebateGraph]) -> tuple[str, ...]:
        return tuple(sorted({corpora[graph.debate] for graph in some}))

    run = StanceRun(
        model.name,
        bool(settings.get("true_party")),
        debates=len(decided),
        speakers=sum(len(sides) for _, sides in solved),
        not_validated=corpora_of(
            it for it in decided if not it.validated and it.teacher is Teacher.VOTES
        ),
        left_out=tuple(sorted(corpora.keys() - {graph.debate for graph in decided})),
        from_labels=corpora_of(it for it in decided if it.teacher is Teacher.LABELS),
        learned_from=str(settings.get("learn_from", "")),
        borrowers=corpora_of(it for it in decided if it.learned_from),
    )
    return FittedStance(model, run, settings, tuple(solved))


def evaluate_stance(
    study: Study, split: Splitting = Splitting.FOLDS, seed: int = SEED, progress: Progress = silent
) -> Evaluation:
    """Train and score every stance model.

    It reads imported scores, but no scenario, correction or label of a speaker.
    """
    progress("Reading the debates", 0, 0)

    imported = {run.model.name: run.model for run in stance_runs(study) if run.model.is_imported}
    recorded = all_debates(study)
    readable = {each.debate.key for each in in_main_language(study, recorded)}
    evaluation = stance_evaluation.evaluate(
        recorded,
        split,
        bill_words=bill_words(study),
        seed=seed,
        progress=progress,
        imported={name: text_pulls(study, name) for name in sorted(imported)},
        unreadable={each.debate.key for each in recorded} - readable,
    )
    measurements = (
        replace(each, remarks=(*each.remarks, training_remark(model)))
        if each.subject is Subject.MODEL and (model := imported.get(each.name.removesuffix(LINKED)))
        else each
        for each in evaluation.measurements
    )
    return replace(evaluation, measurements=tuple(measurements))


def bill_words(study: Study) -> tuple[str, ...]:
    """What speakers call the matter under debate. Similarity links compare the words around it."""
    stored = study.setting(_SETTING)
    return tuple(json.loads(stored)) if stored else DEFAULT_BILL_WORDS


def set_bill_words(study: Study, words: Iterable[str]) -> None:
    """Store the words for the bill. They apply from the next prediction or evaluation on."""
    distinct = dict.fromkeys(" ".join(each.lower().split()) for each in words if each.strip())
    if not distinct:
        raise Refusal("Give at least one word for the bill, such as “bill” or “motion”.")
    study.set_setting(_SETTING, json.dumps(list(distinct), ensure_ascii=False))


def in_main_language(study: Study, recorded: Sequence[RecordedDebate]) -> list[RecordedDebate]:
    """Those in the language of most debates with votes, which in a tie is English."""
    languages = debate_languages(study)
    taught = Counter(
        languages.get(it.debate.key, ENGLISH) for it in recorded if it.ground_truth.votes
    )
    main = max([ENGLISH, *taught], key=taught.__getitem__)
    return [it for it in recorded if languages.get(it.debate.key, ENGLISH) == main]
