"""What a share rests on: blind judgments of sentences drawn at random, and a model's guesses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import nan
from random import Random
from statistics import fmean

import numpy as np

from core.base.errors import Refusal
from core.base.wording import folded, listed
from core.coding.codebook.questions import Question
from core.coding.store.codebook import load_codebook, load_question
from core.coding.store.judgments import awaited_sentences, current_rulings
from core.coding.store.rounds import (
    all_rounds,
    assigned_labels,
    draws_of,
    labelled_sentences,
    load_frames,
    rejected_sentences,
)
from core.corpus.store.search import matching_among
from core.corpus.store.traits import originals
from core.findings.shares import NO_MODEL, ModelFault
from core.findings.weights import Design, DrawnRound, WeightedDraw
from core.models.listing import predicting_models
from core.models.runs import Run, SawLabels, Task
from core.models.store import tallies
from core.models.store.runs import current_run
from core.statistics.bootstrap import Floats, Integers
from core.study.file import Study

LEAST_COVERED = 0.98
"""The part of a group that a model must have predicted. With less, it could bias the estimate."""


@dataclass(frozen=True)
class BlindSample:
    rounds: list[DrawnRound]
    """The rounds that are not practice and whose chances are known."""
    unrecovered: list[int]
    judged: dict[int, float]
    """By sentence, from 0 to 1. NaN for one that is flagged, dropped, not asked or `vague`."""
    asked: dict[int, float]
    """The part of a sentence's evaluators whose earlier answers lead to the question, if known."""
    finished: set[int]
    """Sentences that have their answer, or need none."""
    vague: set[int]
    """Sentences that were judged only as a group that holds both the label and others."""
    design: Design
    planned: Design
    """The design as it will be once the open rounds are finished."""
    pending: set[int]
    """The sentences that the open rounds will add."""


def blind_sample(study: Study, question: Question, label: str, sought: str) -> BlindSample:
    """The drawn sentences and their judgments.

    Corrections, taught labels and outside sets have no draws, so they can't enter it.
    """
    drawn, counting, unrecovered = [], [], []
    for round in all_rounds(study):
        each = DrawnRound(
            round.number, load_frames(study, round.number), draws_of(study, round.number)
        )
        drawn.append(each)  # a practice round adds no answers, but takes sentences out of reach
        if round.protocol.is_practice:
            continue
        if each.frames:
            counting.append(each)
        else:
            unrecovered.append(round.number)
    ids = {draw.sentence_id for each in counting for draw in each.draws}

    labels, asked, answered, finished = _answers(study, counting)
    parts = {id: _part_with(question, label, given) for id, given in labels.items()}
    judged = dict.fromkeys(answered, nan) | {id: it for id, it in parts.items() if it is not None}
    pending = (awaited_sentences(study) & ids) - judged.keys()

    frames = [frame for each in drawn for frame in each.frames]
    visited = [id for frame in frames for visit in frame.visits.values() for id in visit.usable]
    queries = filter(None, {sought, *(frame.sought for frame in frames)})
    matching = {query: matching_among(study, query, visited) for query in queries}
    reprints = originals(study)
    return BlindSample(
        rounds=counting,
        unrecovered=unrecovered,
        judged=judged,
        asked=asked,
        finished=finished,
        vague={id for id, part in parts.items() if part is None},
        design=Design(drawn, judged.keys(), sought, matching, reprints),
        planned=Design(drawn, judged.keys() | pending, sought, matching, reprints),
        pending=pending,
    )


def _answers(
    study: Study, rounds: Sequence[DrawnRound]
) -> tuple[dict[int, list[str]], dict[int, float], set[int], set[int]]:
    """The labels given to the question, and a `BlindSample`'s `asked`, answered and `finished`.

    A flag or an earlier answer finishes a sentence at once, while others may be left half done,
    or were judged before the question was added. Such early finishers would then be too large a
    part of the sample, so as large a part of them is left out, at random.
    """
    frames = defaultdict(set)
    for each in rounds:
        for draw in each.draws:
            frames[each.number, draw.topic].add(draw.sentence_id)
    ids = set().union(*frames.values())
    going_on = dict.fromkeys(labelled_sentences(study) & ids, 1.0)
    finished = (rejected_sentences(study) & ids) - going_on.keys()
    asked: dict[int, float] = {}
    kept, random = set(finished), Random(0)

    def answers_to(question: Question) -> dict[int, list[str]]:
        about = study.about(question.id)
        labels = {id: given for id, given in assigned_labels(about).items() if id in going_on}
        for id, ruling in current_rulings(about).items():
            if len(set(labels.get(id, ()))) > 1:  # any other ruling is on one that was picked
                labels[id] = [ruling.label]
        for frame in frames.values():
            if reached := frame & going_on.keys():
                early, lost = sorted(frame & kept), len(reached - labels.keys()) / len(reached)
                kept.difference_update(random.sample(early, round(lost * len(early))))
        return labels

    question = load_question(study)
    for earlier, condition in reversed(list(load_codebook(study).conditions(question))):
        given = answers_to(earlier)
        parts = {id: going_on[id] * fmean(map(condition.allows, it)) for id, it in given.items()}
        going_on = {id: part for id, part in parts.items() if part}
        asked |= dict.fromkeys(parts.keys() - going_on.keys(), 0.0)
        kept.update(parts.keys() - going_on.keys())
    labels = answers_to(question)
    return labels, asked | going_on, kept | labels.keys(), finished.union(asked, labels)


def is_within(question: Question, given: str, label: str) -> bool | None:
    """Whether a given label counts as `label`. None if it is a group that only partly does."""
    if question.is_multiple:
        return question.has(given, label)
    inside = {each in question.members(label) for each in question.members(given)}
    return None if len(inside) > 1 else inside == {True}


def _part_with(question: Question, label: str, given: list[str]) -> float | None:
    votes = [vote for each in given if (vote := is_within(question, each, label)) is not None]
    return fmean(votes) if votes else None


def run_named(study: Study, name: str) -> Run | None:
    run = current_run(study, Task.SENTENCES, name or None)
    if run is None and folded(name) not in ("", NO_MODEL):
        known = listed([*predicting_models(study), NO_MODEL], conjunction="or")
        raise Refusal(f"No model called “{name}” has predicted the sentences. Choose {known}.")
    return run


def places_of(run: Run, question: Question, label: str) -> list[int]:
    """The indexes of a run's classes that count as a label. Empty if any is too coarse to say."""
    within = [is_within(question, question.current(each), label) for each in run.classes]
    if None in within or (question.is_multiple and within.count(True) > 1):
        return []  # of two labels that were since merged, one set may have both
    return [place for place, counts in enumerate(within) if counts]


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
        classes, rows = len(run.classes), len(found.documents)
        numbers = np.array(found.numbers).reshape(rows, -1 if rows else classes * 2)
        counts, sums, sizes = np.hsplit(numbers, [classes, classes * 2])
        documents = np.array(found.documents, np.int64)

        def by_document(columns: Floats) -> Floats:
            return np.bincount(documents, columns.sum(axis=1), minlength=size).astype(float)

        sentences = by_document(sizes if sizes.size else counts)
        self._is_covered = sentences > 0
        self._part_covered = self._is_covered.astype(float)
        if run.model.is_imported:  # Aisle's own models predict a document whole or not at all
            for id, length in (matches or tallies.document_lengths(study, run)).items():
                if id < len(sentences) and length:
                    self._part_covered[id] = sentences[id] / length
        self._counted = by_document(counts[:, places]) / sentences.clip(1)
        self._probable = by_document(sums[:, places]) / sentences.clip(1) / tallies.SURE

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
