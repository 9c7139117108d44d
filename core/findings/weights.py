"""How much of the corpus each drawn sentence stands for, given all the rounds together.

The quantity is the average document's share, so a sentence carries 1/m of its document, where m
counts the document's usable sentences. Its weight is that, over its chance of being drawn and
answered in any round. Every frame that holds it adds to that chance, whether or not it was drawn
there, and so rounds and topics may overlap freely.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from core.coding.rounds.protocol import Draw, Frame, Visit
from core.statistics.bootstrap import Floats


@dataclass(frozen=True, slots=True)
class DrawnRound:
    number: int
    frames: Sequence[Frame]
    draws: Sequence[Draw]


@dataclass(frozen=True, slots=True)
class WeightedDraw:
    document: int
    sentence: int | None
    """None for a document that came up and had no sentence of the kind that is measured."""
    weight: float
    judged_in: int
    """The document that has the sentence. For a reprint, it may be another copy of its story."""


class Design:
    """The rounds, as a sample of whole documents or of the sentences that match `sought`."""

    def __init__(
        self,
        rounds: Sequence[DrawnRound],
        answered: Set[int],
        sought: str,
        matching: Mapping[str, Set[int]],
        originals: Mapping[int, int],
    ) -> None:
        """`matching` has the sentences of `sought`, and those of each frame's own query."""
        self._originals = originals
        self._rounds, self._answered = rounds, answered
        self._sought, self._matching = sought, matching
        self._frames = [
            [(it, _response(each, it, answered)) for it in each.frames] for each in rounds
        ]
        self._answering = [it for each in self._frames for it in each if it[1]]
        self._visits = {id: it for frame, _ in self._answering for id, it in frame.visits.items()}

    @cached_property
    def measured(self) -> dict[int, list[int]]:
        """For each document that came up, the usable sentences that its share is taken over."""
        return {id: self._among(visit.usable, self._sought) for id, visit in self._visits.items()}

    def story(self, document: int) -> int:
        """The document itself or, for a reprint, its original."""
        return self._originals.get(document, document)

    def weighted_draws(self) -> Iterator[WeightedDraw]:
        for each in self._rounds:
            skipped = self._skipped_reprints(each)
            for draw in each.draws:
                id, own = draw.sentence_id, draw.document_id
                if id not in self._answered or id not in self.measured.get(own, ()):
                    continue
                for document in (own, *skipped.get(self.story(own), ())):
                    if chance := self._chance_of_answer(document, id, self._visits[own]):
                        weight = 1 / (len(self.measured[own]) * chance)
                        yield WeightedDraw(document, id, weight, own)
        for document, measured in self.measured.items():
            if not measured:
                yield WeightedDraw(document, None, 1 / self._chance_of_visit(document), document)

    def barred_part(self, documents: Set[int]) -> float:
        """An estimate of how much of these documents had no chance because of outside sets."""
        barred = everything = 0.0
        for id in self.measured.keys() & documents:
            if measured := self.measured[id]:
                weight = 1 / self._chance_of_visit(id)
                barred += weight * len(set(self._visits[id].barred) & set(measured)) / len(measured)
                everything += weight
        return barred / everything if everything else 0.0

    def document_chances(self, size: int) -> Floats:
        """By id, each document's chance of an answer from a draw that could reach all of it."""
        missed = np.ones(size)
        for frame, response in self._answering:
            if frame.sought in ("", self._sought):
                ids = np.fromiter(frame.documents, np.int64, len(frame.documents))
                any_answered = 1 - (1 - min(response, 1)) ** frame.per_document
                missed[ids[ids < size]] *= 1 - frame.chance * any_answered
        return 1 - missed

    def _skipped_reprints(self, round: DrawnRound) -> dict[int, list[int]]:
        """The reprints that a round passed over, by story. The drawn copy stands for them."""
        visited = {id for frame in round.frames for id in frame.visits if self.measured.get(id)}
        skipped = defaultdict(list)
        for id in sorted(visited - {draw.document_id for draw in round.draws}):
            skipped[self.story(id)].append(id)
        return skipped

    def _chance_of_answer(self, document: int, sentence: int, visit: Visit) -> float:
        answered = drawn = 0.0
        for frames in self._frames:
            undrawn, unserved = 1 - drawn, 1.0
            for frame, response in frames:
                offered = self._among(visit.usable, frame.sought)
                if document in frame.documents and offered:
                    if sentence in offered:
                        within = min(undrawn, frame.per_document / len(offered))
                        drawn += unserved * frame.chance * within
                        answered += unserved * frame.chance * within * response
                    unserved *= 1 - frame.chance  # no document serves two topics of a round
        return answered

    def _chance_of_visit(self, document: int) -> float:
        return 1 - prod(1 - it.chance for it, _ in self._answering if document in it.documents)

    def _among(self, sentences: Sequence[int], sought: str) -> list[int]:
        return [id for id in sentences if not sought or id in self._matching[sought]]


def _response(round: DrawnRound, frame: Frame, answered: Set[int]) -> float:
    """A frame's response rate: its answered sentences over those first drawn.

    Blocks are shuffled, so the unanswered sentences are a random part of the draw.
    """
    draws = [draw for draw in round.draws if draw.topic == frame.topic]
    first = sum(not draw.is_substitute for draw in draws)
    return sum(draw.sentence_id in answered for draw in draws) / first
