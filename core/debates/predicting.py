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
from core.debates.finding import stance_runs
from core.debates.graph import DebateGraph, SpeakerScores
from core.debates.stance.registry import DEFAULT_STANCE_MODEL, LINKED, STANCE_MODELS, model_title
from core.debates.store.debates import all_debates
from core.debates.store.graphs import add_graph, text_pulls
from core.debates.store.scenarios import load_work
from core.debates.whatif.scenarios import with_agreements
from core.models.runs import Model, Task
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
    not_validated: tuple[str, ...]
    """The corpora with no votes to measure the model on."""
    left_out: tuple[str, ...]
    """The debates that no other could teach, or for which no score was imported."""
    in_other_languages: tuple[str, ...] = ()
    """The debates that a built-in model did not read."""

    @property
    def summary(self) -> str:
        lines = [
            f"Stance: {counted(self.speakers, 'speaker')} in {counted(self.debates, 'debate')}, "
            f"by {model_title(self.model)}{' with true party' if self.true_party else ''}."
        ]
        if self.not_validated:
            lines.append(
                f"Not validated, as there are no votes to test on: {listed(self.not_validated)}."
            )
        if self.left_out:
            is_built_in = self.model in STANCE_MODELS
            why = (
                "the other debates lack votes on both sides"
                if is_built_in
                else "they have no scores"
            )
            lines.append(f"Not predicted, as {why}: {listed(self.left_out)}.")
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
    """Each graph with the labels that its cut gives."""


def predict_stance(
    study: Study,
    model: str = DEFAULT_STANCE_MODEL,
    true_party: bool = False,
    progress: Progress = silent,
) -> StanceRun:
    """Run a built-in model, or tune an imported one's links again."""
    with new_runs(study) as runs:
        fitted = fit_stance(study, model, true_party, progress)
        add_stance(study, runs, fitted)
    return fitted.run


def fit_stance(
    study: Study,
    model: str = DEFAULT_STANCE_MODEL,
    true_party: bool = False,
    progress: Progress = silent,
) -> FittedStance:
    """Fit a stance model without storing anything. A study with too few votes is refused first."""
    run = current_run(study, Task.STANCE, model)
    if run and run.model.is_imported:
        settings = {**run.settings, "true_party": true_party}
        return link_stance(study, run.model, text_pulls(study, model), settings, progress)

    progress("Reading the debates", 0, 0)

    every, words = all_debates(study), bill_words(study)
    recorded = with_agreements(in_main_language(study, every), load_work(study))
    graphs = stance_graphs.predict_graphs(
        recorded, model, true_party=true_party, bill_words=words, seed=SEED, progress=progress
    )
    settings = {"true_party": true_party, "bill_words": words, "seed": SEED}
    fitted = _fitted(Model(Task.STANCE, model), settings, recorded, graphs)
    unread = {it.debate.key for it in every} - {it.debate.key for it in recorded}
    return replace(fitted, run=replace(fitted.run, in_other_languages=tuple(sorted(unread))))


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
    return _fitted(model, {**settings, "bill_words": words, "seed": SEED}, recorded, graphs)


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
            is_partial=bool(fitted.run.left_out or fitted.run.in_other_languages),
        )
        for graph, labels in fitted.graphs:
            add_graph(study, run_id, graph, labels)


def _fitted(
    model: Model,
    settings: Mapping[str, object],
    recorded: Sequence[RecordedDebate],
    graphs: Sequence[DebateGraph],
) -> FittedStance:

    corpora = {each.debate.key: each.debate.corpus for each in recorded}
    run = StanceRun(
        model.name,
        bool(settings.get("true_party")),
        debates=len(graphs),
        speakers=sum(len(graph.nodes) for graph in graphs),
        not_validated=tuple(sorted({corpora[it.debate] for it in graphs if not it.validated})),
        left_out=tuple(sorted(corpora.keys() - {graph.debate for graph in graphs})),
    )
    return FittedStance(
        model, run, settings, tuple((it, cut.cut_graph(it).labels) for it in graphs)
    )


def evaluate_stance(
    study: Study, split: Splitting = Splitting.FOLDS, seed: int = SEED, progress: Progress = silent
) -> Evaluation:
    """Train and score every stance model.

    It reads imported scores, but no scenario or correction.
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
