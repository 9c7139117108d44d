"""The state of the sentence models' predictions, and which models Review can list."""

from dataclasses import dataclass

from core.opinion.models.registry import Need
from core.records.codebook import Codebook
from core.records.documents import DocumentKind
from core.records.models import Purpose, Task
from core.records.opinions import Prediction
from core.review.filters import MAIN_MODEL, ModelChoice
from core.study.codebook import load_codebook
from core.study.columns import kinds_held
from core.study.documents import count_sentences
from core.study.file import Study
from core.study.inventory import has_gold
from core.study.predictions import one_run_of_each, predictions_of
from core.study.runs import current_run, current_runs
from core.study.training import corrected_labels
from core.workflows.opinion.choosing import compared_specs, spec_to_retrain


@dataclass(frozen=True)
class PredictionStatus:
    has_text: bool
    has_only_speeches: bool
    has_gold: bool
    codebook: Codebook
    corrected: frozenset[int]
    model: str | None
    """The main one, if there are any predictions."""
    is_stale: bool
    choices: tuple[ModelChoice, ...]
    """Whose predictions can be listed, the main model's first."""
    needs_labels: bool
    """Whether the model that Aisle would run has to learn the codebook from the study."""

    @property
    def corrections(self) -> int:
        return len(self.corrected)

    def nearest(self, wanted: ModelChoice) -> ModelChoice:
        """The nearest available choice: the same model's other run, or else the main model."""
        names = {self.model, *(each.name for each in self.choices)}
        if wanted in self.choices or (wanted.task is Task.POLARITY and wanted.name in names):
            return wanted
        whole = ModelChoice(wanted.name, wanted.task)
        return whole if whole in self.choices else MAIN_MODEL

    def comparable_with(self, first: ModelChoice) -> list[ModelChoice]:
        """The other models of its task, each once: by its run over the study, if it has one."""
        main = self.model if first.task is Task.SENTENCES else None
        others: dict[str | None, ModelChoice] = {}
        for each in self.choices:
            if each.task is first.task and (name := each.name or main) != (first.name or main):
                others.setdefault(name, each)
        return list(others.values())


def prediction_status(study: Study) -> PredictionStatus:
    run = current_run(study, Task.SENTENCES)
    return PredictionStatus(
        has_text=count_sentences(study) > 0,
        has_only_speeches=set(kinds_held(study)) == {DocumentKind.SPEECH},
        has_gold=has_gold(study),
        codebook=load_codebook(study),
        corrected=frozenset(corrected_labels(study)),
        model=run.model.name if run else None,
        is_stale=bool(run and run.is_stale),
        choices=_choices(study),
        needs_labels=Need.LABELS in spec_to_retrain(study).needs,
    )


def _choices(study: Study) -> tuple[ModelChoice, ...]:
    tasks = [Task.SENTENCES, Task.POLARITY, Task.DOCUMENTS]
    runs = current_runs(study, *tasks)
    runs.sort(key=lambda run: (tasks.index(run.model.task), run.purpose is Purpose.EVALUATION))
    others = (
        ModelChoice(run.model.name, run.model.task, run.purpose)
        for run in runs
        if not (run.is_main and run.model.task is Task.SENTENCES)
    )
    return (MAIN_MODEL, *others)


def all_predictions_of(study: Study, sentence_id: int) -> tuple[dict[str, Prediction], bool]:
    """What each model says of a sentence, and whether a built-in one has yet to be asked."""
    predicted = predictions_of(study, sentence_id, one_run_of_each(study))
    return predicted, any(
        spec.name not in predicted for spec in compared_specs(study, Task.SENTENCES)
    )
