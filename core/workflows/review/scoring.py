"""A view's predictions against the gold labels: the confusion matrix and the paired test."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from core.opinion.models.registry import polarity_labels
from core.records.codebook import Codebook
from core.records.comparisons import ModelComparison
from core.records.judgments import Standard
from core.records.labels import Level, Meaning
from core.records.models import Run, Task
from core.records.presets import FACT_OR_OPINION
from core.review.filters import Cell, SentenceFilter
from core.study import sentence_list
from core.study.codebook import load_codebook
from core.study.file import Study
from core.study.predictions import chosen_run
from core.study.sentence_rows import count_withheld_rows
from core.workflows.annotation.gold import default_standard, standard_labels
from core.workflows.opinion.seen import unseen_by


@dataclass(frozen=True)
class ScoredView:
    run: Run | None
    codebook: Codebook
    """That of the predicted and gold labels: the study's, or for articles fact and opinion."""
    classes: tuple[str, ...]
    """The labels that the model can give."""
    standard: Standard
    gold: Mapping[int, str]
    cells: Mapping[int, Cell]
    """Of the sentences that count in a score, the surest first."""
    errors: frozenset[Cell]
    """The cells of the confusion matrix that count as wrong."""
    unpredicted: int
    """Sentences that would count, if the model had predicted them."""

    @property
    def wrong(self) -> list[int]:
        return [id for id, cell in self.cells.items() if cell in self.errors]


def score_view(study: Study, view: SentenceFilter) -> ScoredView:
    run, standard = chosen_run(study, view.model), view.standard or default_standard(study)
    if view.model.of_articles:
        codebook, gold = FACT_OR_OPINION, sentence_list.article_classes(study, run)
        classes = codebook.classes(Level.FINE)
    else:
        codebook, gold = load_codebook(study), standard_labels(study, standard, view.level)
        classes = tuple(dict.fromkeys(map(codebook.current, run.classes if run else ())))

    labels = {label for label in set(gold.values()) if codebook.meaning(label) != Meaning.UNCERTAIN}
    if view.model.task is Task.POLARITY:
        labels &= set(polarity_labels(codebook))
    ids = [id for id in gold if gold[id] in labels]
    given = sentence_list.labels_given(study, run, ids)
    unseen = set(unseen_by(study, run.model, given) if run else ())
    cells = {
        id: (gold[id], codebook.class_of(label, view.level) or label)
        for id, label in given.items()
        if id in unseen
    }
    within_reach = codebook.classes(Level.FINE) if run and run.model.is_imported else classes
    errors = frozenset(it for it in set(cells.values()) if _is_error(it, codebook, within_reach))
    lacking = [id for id in ids if id not in given]
    unpredicted = len(lacking) - count_withheld_rows(study, lacking)
    return ScoredView(run, codebook, classes, standard, gold, cells, errors, unpredicted)


def compare_view(study: Study, view: SentenceFilter, scored: ScoredView) -> ModelComparison | None:
    """The paired test against the view's second model, if the two share a scored sentence."""
    if not (scored.run and view.second and (other := chosen_run(study, view.second))):
        return None
    from core.statistics.paired import paired_test  # NumPy is kept out of the window's start
    from core.workflows.comparing.sentences import ModelLabels, paired_sentences

    ids = list(scored.cells)
    first, second = (
        ModelLabels(run.model, run.classes, sentence_list.labels_given(study, run, ids))
        for run in (scored.run, other)
    )
    level = Level.COARSE if view.model.of_articles else view.level
    items = list(paired_sentences(study, scored.codebook, level, scored.gold, first, second))
    return ModelComparison(first.model, second.model, paired_test(items)) if items else None


def _is_error(cell: Cell, codebook: Codebook, within_reach: Collection[str]) -> bool:
    """Only the groups are compared where the model named a group, or can't give the gold label."""
    gold, predicted = cell
    if gold in within_reach and codebook.class_of(predicted, Level.FINE):
        return gold != predicted
    return codebook.class_of(gold, Level.COARSE) != codebook.class_of(predicted, Level.COARSE)
