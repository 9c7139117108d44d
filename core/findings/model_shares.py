"""A model's guesses, as they sharpen a finding: its mean in any group, and its say on each hit."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from statistics import fmean

import numpy as np

from core.base.errors import Refusal
from core.base.wording import folded, listed
from core.coding.store.rounds import main_plans
from core.findings.measure import Measure
from core.findings.shares import NO_MODEL, ModelFault
from core.findings.weights import Hit
from core.models.listing import predicting_models
from core.models.runs import Run, SawLabels, Task
from core.models.store import tallies
from core.models.store.runs import current_run
from core.statistics.bootstrap import Floats, Integers
from core.study.file import Study

LEAST_COVERED = 0.98
"""The part of a group that a model must have predicted. With less, it could bias the estimate."""


def run_named(study: Study, name: str) -> Run | None:
    run = current_run(study, Task.SENTENCES, name or None)
    if run is None and folded(name) not in ("", NO_MODEL):
        known = listed([*predicting_models(study), NO_MODEL], conjunction="or")
        raise Refusal(f"No model called “{name}” has predicted the sentences. Choose {known}.")
    return run


class ModelShares:
    """One model's predictions, in arrays with a row for each document id."""

    def __init__(
        self,
        study: Study,
        run: Run,
        measure: Measure,
        sought: str,
        matches: Mapping[int, int] | None,
        measured: Mapping[int, Sequence[int]],
        size: int,
    ) -> None:
        self._may_have_seen = _may_have_seen_judgments(study, run)
        self._measure, self._measured = measure, measured
        self._is_chat = run.model.is_chat
        self._was_asked_all = self._is_chat and not run.is_partial
        """Its gaps are then its own doing, and have nothing to do with what was judged."""
        self._adds, self._counts_at_all = measure.of_classes(run.classes)
        said = tallies.stored_probabilities(study, run, chain(*measured.values()), or_sure=True)
        self._said = {id: [each / tallies.SURE for each in row] for id, row in said.items()}
        self._drawable_mean = cache(self._mean_of_drawable)
        if sought:
            found = tallies.matching_tallies(study, run, sought)
        else:
            found = tallies.document_tallies(study, run)
        classes, rows = len(run.classes), len(found.documents)
        numbers = np.array(found.numbers).reshape(rows, -1 if rows else classes * 2)
        documents = np.array(found.documents, np.int64)
        by_document = np.array([np.bincount(documents, it, size) for it in numbers.T], float).T
        counts, sums, sizes = np.hsplit(by_document, [classes, classes * 2])

        sentences = (sizes if sizes.size else counts).sum(axis=1)
        self._is_covered = sentences > 0
        self._part_covered = self._is_covered.astype(float)
        if run.model.is_imported:  # Aisle's own models predict a document whole or not at all
            for id, length in (matches or tallies.document_lengths(study, run)).items():
                if id < len(sentences) and length:
                    self._part_covered[id] = sentences[id] / length
        self._counted = counts / sentences.clip(1)[:, None]
        self._probable = sums / sentences.clip(1)[:, None] / tallies.SURE

    def counted(self, documents: Integers) -> dict[str, float]:
        """The average document's share of sentences to which the model gave each label.

        There is none if it left sentences out, as those that it predicted may be unlike the rest.
        """
        if not len(documents) or self._part_covered[documents].mean() < LEAST_COVERED:
            return {}
        of_classes = self._counted[documents[self._is_covered[documents]]].mean(axis=0)
        counting = 1 - of_classes @ (1 - self._counts_at_all)
        values = (of_classes * self._counts_at_all) @ self._adds / (counting or 1)
        measure, is_given = self._measure, self._adds.any(axis=0) & (counting > 0)
        every = zip(measure.labels, values.tolist(), is_given, strict=True)
        return {label: measure.unscaled(value) for label, value, given in every if given}

    def fault(self, documents: Integers, hits: Sequence[Hit]) -> ModelFault | None:
        if not self._adds.any():
            return ModelFault.OTHER_LABELS
        if self._may_have_seen:
            return ModelFault.PROMPT_EDITED if self._is_chat else ModelFault.MAY_HAVE_SEEN_LABELS
        if self._was_asked_all:
            return None
        visited = {hit.document for hit in hits}
        said = [id in self._said for document in visited for id in self._measured[document]]
        if min(self._is_covered[documents].mean(), fmean(said or [1])) < LEAST_COVERED:
            return ModelFault.INCOMPLETE
        return None

    def means(self, documents: Integers) -> Floats:
        means: Floats = self._probable[documents].mean(axis=0) @ self._adds
        return means

    def predicted(self, hits: Sequence[Hit]) -> Floats:
        """Each hit's probabilities, shifted so that a document's hits average to its mean.

        That mean includes the fragments, which are never drawn. Finding the fragments of a whole
        corpus would take minutes, and the shift makes it needless.
        """
        rows = self._probable[[hit.document for hit in hits]]
        for row, hit in zip(rows, hits, strict=True):
            if hit.sentence:
                row += np.subtract(
                    self._said.get(hit.sentence, 0), self._drawable_mean(hit.document)
                )
        predicted: Floats = rows @ self._adds
        return predicted

    def _mean_of_drawable(self, document: int) -> Floats:
        ids = self._measured[document]
        said = np.array([self._said[id] for id in ids if id in self._said])
        mean: Floats = said.sum(axis=0) / len(ids)
        return mean


def _may_have_seen_judgments(study: Study, run: Run) -> bool:
    """Whether the model may have been trained on a round. It can't have seen a later one."""
    return run.model.saw_labels in (SawLabels.YES, SawLabels.UNKNOWN) and any(
        each.drawn_at <= run.started_at for each in main_plans(study)
    )
