"""Two sentence models on a gold standard."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from core.opinion.models.registry import sentence_spec
from core.records.codebook import Codebook
from core.records.comparisons import ModelComparison, PairedItem
from core.records.errors import MissingData, Refusal
from core.records.judgments import Standard
from core.records.labels import Level, Meaning
from core.records.models import Model, Purpose, Task
from core.records.progress import Progress, silent
from core.statistics.paired import paired_test
from core.study.codebook import load_codebook
from core.study.file import Study
from core.study.predictions import predicted_labels
from core.study.runs import current_run
from core.study.training import sentences_with_topics
from core.study.traits import originals
from core.workflows.annotation.gold import default_standard, standard_labels
from core.workflows.opinion.seen import unseen_by


@dataclass(frozen=True)
class ModelLabels:
    """What a model said of some sentences."""

    model: Model
    classes: Collection[str]
    labels: Mapping[int, str]

    def can_give(self, label: str, codebook: Codebook, level: Level) -> bool:
        within_reach = (codebook.class_of(codebook.current(it), level) for it in self.classes)
        return level is Level.COARSE or self.model.is_imported or label in within_reach


def compare_sentences(
    study: Study,
    first: str,
    second: str,
    seed: int = 0,
    standard: Standard | None = None,
    level: Level = Level.COARSE,
    *,
    progress: Progress = silent,
) -> ModelComparison:
    """Test two sentence models. A built-in one is fitted afresh if its run is missing or stale."""
    standard = standard or default_standard(study)
    gold = standard_labels(study, standard, level)
    if not gold:
        raise Refusal(
            f"There is no sentence in {standard.full_name} to compare the models on. "
            "Label a block, or merge judgments."
        )
    one, other = (_current_labels(study, name, gold, progress) for name in (first, second))
    items = list(paired_sentences(study, load_codebook(study), level, gold, one, other))
    if not items:
        raise Refusal(
            f"No sentence in {standard.full_name} is predicted at the {level} level "
            f"by both {one.model.name} and {other.model.name}."
        )
    return ModelComparison(one.model, other.model, paired_test(items, seed), standard, level)


def paired_sentences(
    study: Study,
    codebook: Codebook,
    level: Level,
    gold: Mapping[int, str],
    first: ModelLabels,
    second: ModelLabels,
) -> Iterator[PairedItem]:
    """The sentences that both models predict at this level, could get right and never saw."""
    models = (first, second)
    scored = {
        label
        for label in set(gold.values())
        if codebook.meaning(label) != Meaning.UNCERTAIN
        and all(each.can_give(label, codebook, level) for each in models)
    }
    ids = {id for id in gold if gold[id] in scored}
    for each in models:
        ids = set(unseen_by(study, each.model, ids & each.labels.keys()))
    stories = originals(study)
    for id, document, *_ in sentences_with_topics(study, ids):
        one, other = (codebook.class_of(each.labels[id], level) for each in models)
        if one and other:
            yield PairedItem(id, stories.get(document, document), gold[id], one, other)


def _current_labels(
    study: Study, name: str, ids: Collection[int], progress: Progress
) -> ModelLabels:
    for purpose in Purpose:
        if (run := current_run(study, Task.SENTENCES, name, purpose)) and not run.is_stale:
            return ModelLabels(run.model, run.classes, predicted_labels(study, run, ids))

    spec = sentence_spec(name, load_codebook(study))
    progress(f"Running {spec.name}", 0, 0)
    from core.opinion.models.contract import classify, fit
    from core.workflows.opinion.training_data import StudyTrainingData

    data = StudyTrainingData.as_last_run(study, progress)
    try:
        classifier = fit(spec, data)
    except MissingData as lack:
        raise MissingData(f"{spec.name} can't be trained. {lack.message}", lack.hint) from None
    predicted = data.readable(spec, classify(classifier, data.codebook, data.sentences()))
    return ModelLabels(
        spec.model, classifier.classes, {id: it.label for id, it in predicted.items()}
    )
