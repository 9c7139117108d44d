"""Two models of whole articles, against the articles' types."""

from collections.abc import Mapping
from functools import cache

from core.records.comparisons import ModelComparison, PairedItem
from core.records.errors import Refusal
from core.records.models import Model, Purpose, Task
from core.records.opinions import Prediction
from core.records.progress import Progress, silent
from core.statistics.paired import paired_test
from core.study.file import Study
from core.study.predictions import article_labels
from core.study.runs import current_run
from core.study.training import article_types
from core.study.traits import originals


def compare_articles(
    study: Study, first: str, second: str, seed: int = 0, *, progress: Progress = silent
) -> ModelComparison:
    """Test two article models. A built-in one predicts held-out articles, as in its evaluation."""

    @cache
    def fitted_now() -> Mapping[str, Mapping[int, Prediction]]:
        from core.workflows.opinion.evaluating.documents import held_out_articles

        return held_out_articles(study, seed, progress)

    def labels(name: str) -> tuple[Model, Mapping[int, str]]:
        run = current_run(study, Task.DOCUMENTS, name)
        if not (run and run.model.is_imported):
            run = current_run(study, Task.DOCUMENTS, name, Purpose.EVALUATION)
        if run and not run.is_stale:
            return run.model, article_labels(study, run)
        model = Model(Task.DOCUMENTS, name.casefold())
        return model, {id: predicted.label for id, predicted in fitted_now()[model.name].items()}

    (one, ones), (other, others) = labels(first), labels(second)
    stories = originals(study)
    items = [
        PairedItem(id, stories.get(id, id), kind.coarse, ones[id], others[id])
        for id, kind in article_types(study).items()
        if id in ones and id in others
    ]
    if not items:
        raise Refusal(f"No article with a type is predicted by both {one.name} and {other.name}.")
    return ModelComparison(one, other, paired_test(items, seed))
