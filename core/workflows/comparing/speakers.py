"""Two stance models on the speakers who voted."""

from collections.abc import Mapping
from dataclasses import replace

from core.records.comparisons import ModelComparison, PairedItem
from core.records.debates import Side
from core.records.errors import Refusal
from core.records.models import Model, Task
from core.records.progress import Progress, silent
from core.stance.registry import LINKED, STANCE_MODELS
from core.statistics.paired import paired_test
from core.study.file import Study
from core.study.runs import current_run
from core.workflows.stance.finding import find_model
from core.workflows.stance.imported import SpeakerKey
from core.workflows.stance.overview import speaker_predictions
from core.workflows.stance.predicting import fit_stance


def compare_speakers(
    study: Study, first: str, second: str, seed: int = 0, *, progress: Progress = silent
) -> ModelComparison:
    """As in the evaluation, an imported `NAME` is its scores as given, and `NAME+links` their cut.

    A built-in model that has not run is fitted for the occasion. Nothing is stored.
    """
    (one, ones), (other, others) = (_sides(study, name, progress) for name in (first, second))
    items = [
        PairedItem(it.speaker, it.debate, it.vote, ones[key], others[key], it.name)
        for it in speaker_predictions(study)
        if it.vote and (key := (it.debate, it.speaker)) in ones and key in others
    ]
    if not items:
        raise Refusal(f"No speaker with a vote is predicted by both {one.name} and {other.name}.")
    return ModelComparison(one, other, paired_test(items, seed))


def without_links(name: str) -> str:
    return name[: -len(LINKED)] if name.casefold().endswith(LINKED) else name


def _sides(study: Study, typed: str, progress: Progress) -> tuple[Model, Mapping[SpeakerKey, Side]]:
    name = without_links(typed)
    run = current_run(study, Task.STANCE, name)
    if run is None and name.casefold() in STANCE_MODELS:
        fitted = fit_stance(study, name.casefold(), progress=progress)
        cuts = ((graph.debate, labels) for graph, labels in fitted.graphs)
        sides = {(debate, who): side for debate, cut in cuts for who, side in cut.items()}
        return fitted.model, sides

    speakers = speaker_predictions(study, find_model(study, name))
    assert run is not None  # or the name has been refused
    model, is_as_given = run.model, run.model.is_imported and name == typed
    if model.is_imported and not is_as_given:
        model = replace(model, name=model.name + LINKED)
    elif run.settings.get("true_party") and not is_as_given:
        model = replace(model, name=f"{model.name}+true-party")
    return model, {
        (it.debate, it.speaker): it.by_text if is_as_given else it.predicted
        for it in speakers
        if it.predicted
    }
