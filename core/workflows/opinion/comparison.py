"""Every built-in classifier of a task on the same sentences."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from core.opinion.models.contract import Classifier, classify, fit
from core.opinion.models.registry import ModelSpec
from core.opinion.training_data import TaggedSentence
from core.records.errors import MissingData
from core.records.models import Purpose, Task
from core.records.opinions import Prediction
from core.study.learned import add_learned
from core.study.predictions import add_predictions, covered_sentences
from core.study.runs import current_run, current_runs, discard_run, new_runs
from core.workflows.opinion.choosing import compared_specs
from core.workflows.opinion.training_data import StudyTrainingData


@dataclass(frozen=True)
class ModelResult:
    """What a model said of the sentences, or what it lacked."""

    spec: ModelSpec
    classifier: Classifier | None = None
    predicted: Mapping[int, Prediction] = field(default_factory=dict)
    lack: str = ""


def compare(
    data: StudyTrainingData, task: Task, sentences: Sequence[TaggedSentence]
) -> list[ModelResult]:
    """Run each built-in model on the sentences, and store its predictions as its evaluation run."""
    specs = compared_specs(data.study, task)
    results = []
    for done, spec in enumerate(specs):
        data.progress(f"Running {spec.name}", done, len(specs))
        try:
            classifier = fit(spec, data)
        except MissingData as lack:
            results.append(ModelResult(spec, lack=lack.message))
        else:
            predicted = data.readable(spec, classify(classifier, data.codebook, sentences))
            results.append(ModelResult(spec, classifier, predicted))
    _store(data, results)
    return results


def compare_on_sentences(data: StudyTrainingData, asked: Iterable[int] = ()) -> list[ModelResult]:
    """Run each sentence model on the labelled sentences, these, and those asked about before."""
    study, ids = data.study, set(asked)
    for run in current_runs(study, Task.SENTENCES):
        if run.purpose is Purpose.EVALUATION:
            ids.update(covered_sentences(study, run))
    return compare(data, Task.SENTENCES, data.sentences(ids))


def _store(data: StudyTrainingData, results: Iterable[ModelResult]) -> None:
    study = data.study
    with study.transaction(), new_runs(study) as runs:
        for result in results:
            model = result.spec.model
            if result.classifier:
                run_id = runs.start(
                    model,
                    data.config.as_json(),
                    classes=result.classifier.classes,
                    purpose=Purpose.EVALUATION,
                    is_partial=True,
                )
                add_predictions(study, run_id, result.predicted)
                add_learned(study, run_id, result.classifier.learned())
            elif earlier := current_run(study, model.task, model.name, Purpose.EVALUATION):
                discard_run(study, earlier.id)
