"""How much of the corpus each hit stands for, given all the rounds together.

The quantity is the average document's share, so a sentence carries 1/m of its document, where m
counts the document's usable sentences. A hit weighs that, over the number of hits that its
sentence could expect from all frames. So rounds and topics may overlap freely. A frame that is
partly answered counts as a smaller one, and so a practice round counts as none.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from core.coding.rounds.protocol import LEAST_ANSWERED, DrawKey, Frame
from core.statistics.bootstrap import Floats

_MOST_GAPS = 0.01
_LEAST_SPARED = 0.1


@dataclass(frozen=True, slots=True)
class Response:
    """How far the drawn sentences were answered. Blocks are shuffled, so any gaps are random."""

    of_frames: Mapping[DrawKey, float]
    """By round and topic, the part that was answered."""
    frame_of: Mapping[int, DrawKey]
    """For each sentence that a main round drew."""
    answered: Mapping[int, float]
    """For each that has its answer or needs none, the chance that it would."""


@dataclass(frozen=True, slots=True)
class Hit:
    """A sentence, for all the times that it was hit."""

    document: int
    sentence: int | None
    """None for a document that came up and had no sentence of the kind that is measured."""
    answered_by: int | None
    weight: float
    chance: float = 1
    """That it would be answered. It is 0 if it was not."""
    is_lost: bool = False
    """Whether it has no answer, and the hits that have one can't stand for it."""


class Design:
    """The rounds, as a sample of whole documents or of the sentences that match `sought`."""

    def __init__(
        self,
        frames: Sequence[tuple[int, Frame]],
        response: Response,
        sought: str,
        matching: Mapping[str, Set[int]],
        size: int,
    ) -> None:
        """`matching` has the sentences of `sought`, and those of each frame's own query."""
        self._frames, self._response, self._matching = frames, response, matching
        self._rates = [_counting_rate(response, *each) for each in frames]
        self.usable = {id: it.usable for _, frame in frames for id, it in frame.visits.items()}
        self.measured = {id: self._among(usable, sought) for id, usable in self.usable.items()}
        """For each document that came up, the sentences that its share is taken over."""
        self._holding = defaultdict(list)
        for place, (_, frame) in enumerate(frames):
            for id in self.usable.keys() & frame.documents:
                self._holding[id].append(place)

        self.chances: Floats = np.zeros(size)
        """By id, each document's chance of an answer from a frame that could reach all of it."""
        self.expected: Floats = np.zeros(size)
        """By id, about how many answered hits it could expect from those frames."""
        for (_, frame), rate in zip(frames, self._rates, strict=True):
            if rate and frame.sought in ("", sought):
                self._add_chances(frame, rate)
        self._hits = {id: list(self._hits_in(id)) for id in self.usable if id < size}

    def hits_in(self, documents: Set[int]) -> list[Hit]:
        """Those in these documents, except any that only a search for other words could reach."""
        found = sorted(id for id in self._hits.keys() & documents if self.chances[id])
        return [hit for id in found for hit in self._hits[id]]

    def census(self, documents: Set[int]) -> list[Hit] | None:
        """A hit on every sentence of these documents, if each of them has an answer."""
        if not documents or not self.usable.keys() >= documents:
            return None
        answered, hits = self._response.answered, []
        for document in sorted(documents):
            visits = (self._frames[at][1].visits.get(document) for at in self._holding[document])
            taken = {id: by for it in visits if it for id, by in it.hits.items() if by in answered}
            for id in self.measured[document]:
                if id not in answered and id not in taken:
                    return None
                by = id if id in answered else taken[id]
                hits.append(Hit(document, id, by, 1 / len(self.measured[document])))
        return hits

    def _add_chances(self, frame: Frame, rate: float) -> None:
        ids = np.fromiter(frame.documents, np.int64, len(frame.documents))
        ids = ids[ids < len(self.chances)]
        hits = sum(len(visit.hits) for visit in frame.visits.values())
        any_answered = 1 - (1 - rate) ** max(hits / (len(frame.visits) or 1), 1)
        self.chances[ids] += (1 - self.chances[ids]) * min(frame.passes, 1) * any_answered
        self.expected[ids] += rate * hits / (len(frame.documents) or 1)

    def _hits_in(self, document: int) -> Iterator[Hit]:
        holding = [(self._frames[at][1], self._rates[at]) for at in self._holding[document]]
        if not (measured := self.measured[document]):
            if visits := sum(rate for frame, rate in holding if document in frame.visits):
                expected = sum(rate * min(frame.passes, 1) for frame, rate in holding)
                yield Hit(document, None, None, visits / expected)
            return
        hit = {id for it, _ in holding if document in it.visits for id in it.visits[document].hits}
        for id in sorted(hit.intersection(measured)):
            expected, made = self._hits_on(document, id)
            for (answered_by, is_own), count in made.items():
                weight = count / expected / len(measured)
                yield self._with_answer(Hit(document, id, answered_by, weight), is_own)

    def _hits_on(
        self, document: int, sentence: int
    ) -> tuple[float, dict[tuple[int | None, bool], float]]:
        """How many hits it could expect, and those that it got, by the sentence that answers them.

        A sentence is in one round only, so what practice or an abandoned round hit can't be asked
        again. Those were chosen by chance, so later hits on them are neither counted nor expected.
        """
        expected, made = 0.0, defaultdict[tuple[int | None, bool], float](float)
        spent: list[tuple[int, float, bool]] = []
        for place in self._holding[document]:
            (number, frame), rate = self._frames[place], self._rates[place]
            offered = self._among(self.usable[document], frame.sought)
            if sentence not in offered:
                continue
            chance = frame.chance(len(offered))
            hits = frame.visits[document].hits if document in frame.visits else {}
            earlier = [it for it in spent if it[0] != number]
            spared = prod(1 - its_chance for _, its_chance, _ in earlier)
            if spared < _LEAST_SPARED:  # too few are left to stand for the rest
                spared, earlier = 1, []
            expected += rate * chance * spared
            if rate and sentence in hits and not any(was_hit for *_, was_hit in earlier):
                drawn_in = self._response.frame_of.get(sentence)
                is_own = hits[sentence] == sentence and drawn_in == (number, frame.topic)
                made[hits[sentence], is_own] += rate
            if rate < LEAST_ANSWERED:
                spent.append((number, chance, sentence in hits))
        return expected, made

    def _with_answer(self, hit: Hit, is_own: bool) -> Hit:
        response, by = self._response, hit.answered_by or 0
        rate = response.of_frames[response.frame_of[by]] if by in response.frame_of else 0
        if is_own or rate >= LEAST_ANSWERED:
            return replace(hit, chance=response.answered.get(by, 0))
        return hit if by in response.answered else replace(hit, chance=0, is_lost=True)

    def _among(self, sentences: Sequence[int], sought: str) -> Sequence[int]:
        return [id for id in sentences if id in self._matching[sought]] if sought else sentences


def _counting_rate(response: Response, number: int, frame: Frame) -> float:
    """The part of a frame that was answered, or 0 if that is too little to stand for its copies."""
    rate = response.of_frames.get((number, frame.topic), 0)
    if not 0 < rate < LEAST_ANSWERED:
        return rate
    hits = [hit for visit in frame.visits.values() for hit in visit.hits.items()]
    gaps = sum(by != id and by not in response.answered for id, by in hits)
    return rate if gaps <= _MOST_GAPS * len(hits) else 0
