"""Running the sentence models. Light to import: the models come with the first call."""

from collections.abc import Callable, Iterator, Sequence

from core.opinion.settings import DEFAULT_MODEL, DEFAULTS, SENTENCE_MODELS, Settings
from core.records.errors import Refusal
from core.records.opinions import OpinionRun
from core.records.progress import Progress, silent
from core.study.file import Study
from core.study.predictions import predicted_articles

ARTICLE_COLUMNS = ("id", "title", "source", "date", "type", "predicted", "confidence")


def predict_opinion(
    study: Study,
    model: str | None = None,
    settings: Settings = DEFAULTS,
    *,
    then: Callable[[], object] | None = None,
    with_it: Callable[[], object] | None = None,
    progress: Progress = silent,
) -> OpinionRun:
    """Label every sentence and article, and learn the lexicon.

    Other work can stand or fall with the run. `then` is called when the workers have ended and
    given back their memory, and `with_it` in the transaction that makes the run current.
    """
    if model not in (None, *SENTENCE_MODELS):
        raise Refusal(
            f"There is no sentence model {model!r}. Choose from {', '.join(SENTENCE_MODELS)}."
        )
    progress("Loading the models", 0, 0)
    from core.workflows.opinion.materials import StudyMaterials
    from core.workflows.opinion.running import run_model

    materials = StudyMaterials(study, settings, progress)
    return run_model(materials, model or DEFAULT_MODEL, then, with_it)


def retrain(study: Study, *, progress: Progress = silent) -> OpinionRun:
    """Run `tuned`, the one model that learns from labels, under the last run's settings."""
    progress("Loading the models", 0, 0)
    from core.workflows.opinion.materials import StudyMaterials
    from core.workflows.opinion.running import run_model

    return run_model(StudyMaterials.as_last_run(study, progress), DEFAULT_MODEL)


def compare_classifiers(
    study: Study, ids: Sequence[int], *, progress: Progress = silent
) -> dict[str, str]:
    """Store every classifier's verdict on these sentences, and return what any of them lacks."""
    progress("Loading the models", 0, 0)
    from core.workflows.opinion.comparison import compare
    from core.workflows.opinion.materials import StudyMaterials

    return compare(StudyMaterials.as_last_run(study, progress), ids).lacks


def article_rows(study: Study) -> Iterator[Sequence[object]]:
    return map(tuple, predicted_articles(study))
