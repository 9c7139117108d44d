"""Running the sentence models. Light to import: the models come with the first call."""

from collections.abc import Iterator, Sequence

from core.opinion.models.registry import sentence_spec
from core.opinion.settings import DEFAULTS, Settings
from core.records.models import Run, Task
from core.records.opinions import OpinionRun
from core.records.progress import Progress, silent
from core.study.codebook import load_codebook
from core.study.file import Study
from core.study.predictions import predicted_articles
from core.study.runs import NewRuns, new_runs
from core.workflows.opinion.choosing import named_run, spec_to_retrain

ARTICLE_COLUMNS = ("id", "title", "source", "date", "type", "predicted", "confidence")


def predict_opinion(
    study: Study,
    model: str | None = None,
    settings: Settings = DEFAULTS,
    *,
    progress: Progress = silent,
) -> OpinionRun:
    """Label every sentence and article, and learn the lexicon."""
    with new_runs(study) as runs:
        return add_opinion(study, runs, model, settings, progress)


def add_opinion(
    study: Study, runs: NewRuns, model: str | None, settings: Settings, progress: Progress
) -> OpinionRun:
    """Like `predict_opinion`, but within a group of runs that become current together."""
    spec = sentence_spec(model, load_codebook(study))
    progress("Loading the models", 0, 0)
    from core.workflows.opinion.running import run_model
    from core.workflows.opinion.training_data import StudyTrainingData

    return run_model(StudyTrainingData(study, settings, progress), spec, runs)


def retrain(
    study: Study,
    model: str | None = None,
    before: Run | None = None,
    *,
    progress: Progress = silent,
) -> OpinionRun:
    """Run a model that learns from labels, this one if it does, under the last run's settings."""
    progress("Loading the models", 0, 0)
    from core.workflows.opinion.running import run_model
    from core.workflows.opinion.training_data import StudyTrainingData

    with new_runs(study) as runs:
        data = StudyTrainingData.as_last_run(study, progress)
        return run_model(data, spec_to_retrain(study, model), runs, before)


def compare_classifiers(
    study: Study, ids: Sequence[int], *, progress: Progress = silent
) -> dict[str, str]:
    """Store what every classifier says of these sentences, and return what any of them lacks."""
    progress("Loading the models", 0, 0)
    from core.workflows.opinion.comparison import compare_on_sentences
    from core.workflows.opinion.training_data import StudyTrainingData

    results = compare_on_sentences(StudyTrainingData.as_last_run(study, progress), ids)
    return {result.spec.name: result.lack for result in results if result.lack}


def article_rows(study: Study, model: str | None = None) -> Iterator[Sequence[object]]:
    return map(tuple, predicted_articles(study, named_run(study, Task.DOCUMENTS, model)))
