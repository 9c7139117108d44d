"""What a model contributes to a share: its raw count, and its probabilities."""

from collections.abc import Mapping, Sequence
from itertools import chain
from statistics import fmean

import numpy as np

from core.annotation.weighting import WeightedDraw
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.records.models import Run, SawLabels, Task
from core.records.shares import NO_MODEL, ModelFault
from core.records.wording import folded, listed
from core.statistics.arrays import Floats, Integers
from core.study import tallies
from core.study.file import Study
from core.study.rounds import all_rounds
from core.study.runs import current_run
from core.workflows.corpus.share_choices import share_models
from core.workflows.corpus.share_judgments import is_within

LEAST_COVERED = 0.98
"""The part of a group that a model must have predicted. With less, it could bias the estimate."""


def run_named(study: Study, name: str) -> Run | None:
    run = current_run(study, Task.SENTENCES, name or None)
    if run is None and folded(name) not in ("", NO_MODEL):
        known = listed([*share_models(study), NO_MODEL], conjunction="or")
        raise Refusal(f"No model called “{name}” has predicted the sentences. Choose {known}.")
    return run


def places_of(run: Run, codebook: Codebook, label: str) -> list[int]:
    """The indexes of a run's classes that count as a label. Empty if any is too coarse to say."""
    within = [is_within(codebook, codebook.current(each), label) for each in run.classes]
    return [] if None in within else [place for place, counts in enumerate(within) if counts]


def _may_have_seen_judgments(study: Study, run: Run) -> bool:
    """Whether the model may have been trained on a round. It can't have seen a later one."""
    rounds = (each for each in all_rounds(study) if not each.protocol.is_practice)
    return run.model.saw_labels in (SawLabels.YES, SawLabels.UNKNOWN) and any(
        each.drawn_at <= run.started_at for each in rounds
    )


class ModelShares:
    """One model's predictions of one label, in arrays that are indexed by document id."""

    def __init__(
        self,
        study: Study,
        run: Run,
        places: Sequence[int],
        sought: str,
        matches: Mapping[int, int] | None,
        measured: Mapping[int, Sequence[int]],
        size: int,
    ) -> None:
        self._may_have_seen = _may_have_seen_judgments(study, run)
        self._measured = measured
        self._said = tallies.probabilities(study, run, places, chain(*measured.values()))
        if sought:
            found = tallies.matching_tallies(study, run, sought)
        else:
            found = tallies.document_tallies(study, run)
        numbers = np.array(found.numbers).reshape(-1, 2, len(run.classes))
        documents = np.array(found.documents, np.int64)

        def by_document(columns: Floats) -> Floats:
            return np.bincount(documents, columns.sum(axis=1), minlength=size).astype(float)

        sentences = by_document(numbers[:, 0])
        self._is_covered = sentences > 0
        self._part_covered = self._is_covered.astype(float)
        if run.model.is_imported:  # Aisle's own models predict a document whole or not at all
            for id, length in (matches or tallies.document_lengths(study, run)).items():
                if id < len(sentences) and length:
                    self._part_covered[id] = sentences[id] / length
        self._counted = by_document(numbers[:, 0, places]) / sentences.clip(1)
        self._probable = by_document(numbers[:, 1, places]) / sentences.clip(1) / tallies.SURE

    def counted(self, documents: Integers) -> float | None:
        """The average document's share of sentences to which the model gave the label.

        None if it left sentences out, as those that it predicted may be unlike the rest.
        """
        if not len(documents) or self._part_covered[documents].mean() < LEAST_COVERED:
            return None
        return float(self._counted[documents[self._is_covered[documents]]].mean())

    def fault(self, documents: Integers, draws: Sequence[WeightedDraw]) -> ModelFault | None:
        if self._may_have_seen:
            return ModelFault.MAY_HAVE_SEEN_LABELS
        visited = {draw.judged_in for draw in draws}
        said = [id in self._said for document in visited for id in self._measured[document]]
        if min(self._is_covered[documents].mean(), fmean(said or [1])) < LEAST_COVERED:
            return ModelFault.INCOMPLETE
        return None

    def mean(self, documents: Integers) -> float:
        return float(self._probable[documents].mean())

    def predicted(self, draw: WeightedDraw) -> float:
        """The sentence's probability, shifted so that draws average to their document's mean.

        That mean includes the fragments, which are never drawn. Finding the fragments of a whole
        corpus would take minutes, and the shift makes it needless.
        """
        mean = float(self._probable[draw.document])
        if draw.sentence is None:
            return mean
        drawable = fmean(self._said.get(id, 0) for id in self._measured[draw.judged_in])
        return self._said.get(draw.sentence, 0) + mean - drawable
