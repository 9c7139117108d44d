"""The judgments that a share may rest on: those made blind, of sentences drawn at random."""

from dataclasses import dataclass
from math import nan
from statistics import fmean

from core.annotation.weighting import Design, DrawnRound
from core.records.codebook import Codebook
from core.study.file import Study
from core.study.frames import assigned_labels, rejected_sentences
from core.study.judgments import awaited_sentences
from core.study.rounds import all_rounds, draws_of
from core.study.rulings import current_rulings
from core.study.search import matching_among
from core.study.traits import originals
from core.workflows.annotation.drawing import frames_of


@dataclass(frozen=True)
class BlindSample:
    rounds: list[DrawnRound]
    """The rounds that are not practice and whose chances are known."""
    unrecovered: list[int]
    judged: dict[int, float]
    """By sentence, from 0 to 1. NaN for one that was flagged or dropped, or is `vague`."""
    vague: set[int]
    """Sentences that were judged only as a group that holds both the label and others."""
    design: Design
    planned: Design
    """The design as it will be once the open rounds are finished."""
    pending: set[int]
    """The sentences that the open rounds will add."""


def blind_sample(study: Study, codebook: Codebook, label: str, sought: str) -> BlindSample:
    """The drawn sentences and their judgments.

    Corrections, taught labels and outside sets have no draws, so they can't enter it.
    """
    drawn, counting, unrecovered = [], [], []
    for round in all_rounds(study):
        each = DrawnRound(round.number, frames_of(study, round), draws_of(study, round.number))
        drawn.append(each)  # a practice round adds no answers, but takes sentences out of reach
        if round.protocol.is_practice:
            continue
        if each.frames:
            counting.append(each)
        else:
            unrecovered.append(round.number)
    ids = {draw.sentence_id for each in counting for draw in each.draws}

    labels = {id: given for id, given in assigned_labels(study).items() if id in ids}
    for id, ruling in current_rulings(study).items():
        if len(set(labels.get(id, ()))) > 1:  # any other ruling is on a sentence that was picked
            labels[id] = [ruling.label]
    judged = dict.fromkeys(rejected_sentences(study) & ids, nan)
    parts = {id: _part_with(codebook, label, given) for id, given in labels.items()}
    judged |= {id: nan if part is None else part for id, part in parts.items()}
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
        vague={id for id, part in parts.items() if part is None},
        design=Design(drawn, judged.keys(), sought, matching, reprints),
        planned=Design(drawn, judged.keys() | pending, sought, matching, reprints),
        pending=pending,
    )


def is_within(codebook: Codebook, given: str, label: str) -> bool | None:
    """Whether a given label counts as `label`. None if it is a group that only partly does."""
    inside = {each in codebook.members(label) for each in codebook.members(given)}
    return None if len(inside) > 1 else inside == {True}


def _part_with(codebook: Codebook, label: str, given: list[str]) -> float | None:
    votes = [vote for each in given if (vote := is_within(codebook, each, label)) is not None]
    return fmean(votes) if votes else None
