"""Storing the predictions of a model that was run outside Aisle."""

from collections.abc import Mapping
from dataclasses import replace

from core.opinion.models.registry import find_spec
from core.records.errors import Refusal
from core.records.evaluations import CROSS_VALIDATED, MAJORITY
from core.records.models import Model, Task
from core.records.opinions import Prediction
from core.study import predictions
from core.study.documents import count_sentences
from core.study.file import Study
from core.study.runs import current_run, new_runs
from core.study.training import article_ids

_STORED_AT_ONCE = 10_000


def store_imported(
    study: Study,
    model: Model,
    predicted: Mapping[int, Prediction],
    probabilities: Mapping[int, Mapping[str, float]] | None = None,
    settings: Mapping[str, object] | None = None,
) -> None:
    """Replace any model of the same name. The keys are the ids of sentences, or of articles.

    A sentence's labels are the codebook's labels or groups, and an article's are fact or opinion.
    """
    name = model.name.casefold()
    if find_spec(model.task, name) or name == MAJORITY or name.endswith(CROSS_VALIDATED):
        raise Refusal(f"{model.name} is the name of a built-in model. Import under another name.")
    with new_runs(study) as runs:
        if model.task is Task.DOCUMENTS:
            is_partial = len(predicted) < len(article_ids(study))
            run_id = runs.start(model, settings or {}, is_partial=is_partial)
            predictions.add_article_predictions(study, run_id, predicted)
            return
        chances = probabilities or {}
        named = [label for row in chances.values() for label in row]
        classes = list(dict.fromkeys([*named, *(each.label for each in predicted.values())]))
        before = current_run(study, model.task, model.name)
        is_partial = len(predicted) < count_sentences(study)
        run_id = runs.start(model, settings or {}, classes=classes, is_partial=is_partial)
        ids = sorted(predicted)
        for start in range(0, len(ids), _STORED_AT_ONCE):
            stretch = {id: predicted[id] for id in ids[start : start + _STORED_AT_ONCE]}
            for id in filter(chances.get, list(stretch)):
                row = tuple(chances[id].get(each, 0) for each in classes)
                stretch[id] = replace(predicted[id], probabilities=row)
            predictions.add_predictions(study, run_id, stretch, before)
