"""Running every model that the study has text for, as one step: all or nothing."""

from dataclasses import dataclass

from core.base.errors import MissingData, Refusal
from core.base.progress import Progress, silent
from core.coding.store.codebook import about_each_question, question_names
from core.corpus.store.documents import inventory
from core.debates.predicting import (
    FittedStance,
    StanceRun,
    add_stance,
    fit_stance,
    lending_corpus,
    relink_stale,
)
from core.debates.stance.registry import DEFAULT_STANCE_MODEL
from core.models.choosing import BEST, offered_specs, usual_spec
from core.models.predicting import add_opinion, predict_opinion
from core.models.predictions import OpinionRun
from core.models.settings import DEFAULTS, Settings
from core.models.store.runs import new_runs
from core.study.file import Study

_NO_SIDES = (
    "No stance was predicted, as there are too few votes to learn from. Label a few speakers on "
    "Review, or import a table of debate, speaker and stance."
)


@dataclass(frozen=True)
class Predicted:
    opinion: OpinionRun | None
    stance: StanceRun | None
    notes: tuple[str, ...]


def predict(
    study: Study,
    stance_model: str = DEFAULT_STANCE_MODEL,
    sentence_model: str | None = None,
    true_party: bool = False,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
    learn_from: str | None = None,
) -> Predicted:
    contents = inventory(study)
    if not contents.sentences:
        raise Refusal(f"{study.path} holds no text yet. Import articles or debates first.")
    learn_from = lending_corpus(study, learn_from)

    opinion: OpinionRun | None = None
    stance: FittedStance | None = None
    notes = []
    with new_runs(study) as runs:
        try:
            opinion = add_opinion(study, runs, sentence_model, settings, progress)
        except MissingData as lack:  # the speakers need no labelled sentences
            if sentence_model not in (None, BEST) or not contents.debates:
                raise
            notes.append(f"No {contents.unit.noun} was predicted. {lack}")
        if contents.debates:
            stance = fit_stance(study, stance_model, true_party, progress, learn_from)
            add_stance(study, runs, stance)
            notes += [_NO_SIDES] * (not stance.run.speakers)
            relink_stale(study, runs, progress)
    notes += opinion.notes if opinion else ()
    return Predicted(opinion, stance.run if stance else None, tuple(notes))


def predict_every_question(
    study: Study,
    stance_model: str = DEFAULT_STANCE_MODEL,
    sentence_model: str | None = None,
    true_party: bool = False,
    progress: Progress = silent,
) -> tuple[str, ...]:
    """Predict each question that a model can learn, and return notes for the user.

    One that the chosen model doesn't suit gets its usual model.
    """
    names = question_names(study)
    if len(names) == 1:
        return predict(study, stance_model, sentence_model, true_party, progress=progress).notes
    notes, lacks = [], []
    for place, its in enumerate(about_each_question(study)):
        others = {BEST, *(it.name for it in offered_specs(its))} - {usual_spec(its).name}
        model, name = sentence_model if sentence_model in others else None, names[its.question_id]
        try:
            if place:
                said = predict_opinion(its, model, progress=progress).notes
            else:  # the speakers are predicted once
                said = predict(its, stance_model, model, true_party, progress=progress).notes
        except MissingData as lack:
            lacks.append(f"“{name}” was not predicted. {lack.message}")
        else:
            notes += [f"“{name}”: {each}" for each in said]
    if len(lacks) == len(names):
        raise Refusal(f"No question can be predicted yet. {lacks[0]}")
    return (*lacks, *notes)
