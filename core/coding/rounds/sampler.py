"""Drawing sentences at random from the documents of each topic, and recording the chances."""

import functools
import random
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from core.base.errors import Refusal
from core.base.wording import counted
from core.coding.rounds.protocol import Draw, Frame, Protocol, Visit
from core.corpus.documents import Sentence, Unit
from core.text.copies import SentenceGroups


@dataclass(frozen=True, slots=True)
class Pool:
    """What one topic is drawn from."""

    documents: Set[int]
    sought: str = ""
    """If only matching sentences are drawn, the query that found `matching`."""
    matching: Set[int] = frozenset()


Pools = Mapping[str, Pool]
"""By topic. A draw without topics has one pool, named ""."""


@dataclass(frozen=True, slots=True)
class InUse:
    """What can't be drawn again."""

    drawn_texts: Collection[str] = ()
    outside_texts: Collection[str] = ()
    """Sentences that were judged without having been drawn."""
    spent_documents: Set[int] = frozenset()
    """Those whose every sentence has been drawn."""
    originals: Mapping[int, int] = field(default_factory=dict)
    """For each reprinted article, the first of its group. A round draws from one of a group."""


class Sampler:
    """Draws a round's sentences, passing over copies of those already in use.

    `sentences_of` gives those of a document that are worth judging.
    """

    def __init__(
        self,
        sentences_of: Callable[[int], Sequence[Sentence]],
        in_use: InUse,
        unit: Unit = Unit.SENTENCE,
    ) -> None:
        self._noun = unit.noun
        group_of = SentenceGroups().first_copy
        self._barred = set(map(group_of, in_use.outside_texts))
        self._used = self._barred.union(map(group_of, in_use.drawn_texts))
        self._originals = in_use.originals
        self._spent = in_use.spent_documents
        self._usable = functools.cache(
            lambda document_id: [
                (sentence.id, group_of(sentence.text)) for sentence in sentences_of(document_id)
            ]
        )

    def draw(self, pools: Pools, protocol: Protocol) -> tuple[list[Draw], list[Frame]]:
        """Fill every topic, or refuse with the largest number of documents that would."""
        drawn, frames = self._attempt(pools, protocol.documents, protocol)
        for topic, draws in drawn.items():
            if len(draws) < protocol.documents * protocol.sentences:
                raise self._shortage(pools, protocol, topic, len(draws))
        return [draw for topic in pools for draw in drawn[topic]], frames

    def draw_one(self, topic: str, pool: Pool, seed: str) -> Draw | None:
        generator = random.Random(seed)
        order = _shuffled(pool.documents, generator)
        draws, _ = self._fill(topic, pool, order, 1, 1, generator, self._used, set())
        return draws[0] if draws else None

    def visit(self, document_id: int) -> Visit:
        usable = self._usable(document_id)
        barred = (id for id, text in usable if text in self._barred)
        return Visit(tuple(id for id, _ in usable), tuple(barred))

    def _attempt(
        self, pools: Pools, documents: int, protocol: Protocol
    ) -> tuple[dict[str, list[Draw]], list[Frame]]:
        wanted = documents * protocol.sentences
        texts = set(self._used)
        served: set[int] = set()
        stories: set[int] = set()
        drawn, frames = {}, []
        for topic, pool in _scarcest_first(pools):
            generator = _generator_for(topic, protocol)
            order = _shuffled(pool.documents - served, generator)
            drawn[topic], visited = self._fill(
                topic, pool, order, wanted, protocol.sentences, generator, texts, stories
            )
            frames.append(self._frame(topic, pool, order, visited, protocol))
            served.update(draw.document_id for draw in drawn[topic])
        return drawn, frames

    def _fill(
        self,
        topic: str,
        pool: Pool,
        order: Iterable[int],
        wanted: int,
        per_document: int,
        generator: random.Random,
        texts: set[str],
        stories: set[int],
    ) -> tuple[list[Draw], list[int]]:
        """The draws, and the documents visited for them.

        What is drawn is added to `texts`, and its article, or that one's original, to `stories`.
        """
        draws: list[Draw] = []
        visited = []
        for document_id in order:
            visited.append(document_id)
            story = self._originals.get(document_id, document_id)
            fresh = {} if story in stories else self._fresh(document_id, pool, texts)
            count = min(per_document, len(fresh), wanted - len(draws))
            for text in generator.sample(list(fresh), count):
                texts.add(text)
                stories.add(story)
                draws.append(Draw(fresh[text], document_id, topic))
            if len(draws) == wanted:
                break
        return draws, visited

    def _fresh(self, document_id: int, pool: Pool, texts: Set[str]) -> dict[str, int]:
        """The ids of a document's sentences that can still be drawn, by their text."""
        return {
            text: id
            for id, text in self._usable(document_id)
            if text not in texts and (not pool.sought or id in pool.matching)
        }

    def _frame(
        self, topic: str, pool: Pool, order: list[int], visited: list[int], protocol: Protocol
    ) -> Frame:
        # Spent documents are left out of the chance, as a seed that is used again meets them first.
        chance = len(set(visited) - self._spent) / (len(set(order) - self._spent) or 1)
        visits = {id: self.visit(id) for id in visited}
        return Frame(topic, pool.documents, pool.sought, chance, protocol.sentences, visits)

    def most_documents(self, pools: Pools, protocol: Protocol) -> int:
        """The largest number of documents, up to the protocol's, that would fill every topic."""

        def falls_short(documents: int) -> bool:
            drawn, _ = self._attempt(pools, documents, protocol)
            return any(len(draws) < documents * protocol.sentences for draws in drawn.values())

        most = min(protocol.documents, *(len(pool.documents) for pool in pools.values()))
        return bisect_left(range(1, most + 1), True, key=falls_short)

    def _shortage(self, pools: Pools, protocol: Protocol, topic: str, found: int) -> Refusal:
        fit = self.most_documents(pools, protocol)
        wider = "use more of the corpus" if protocol.pool.is_narrowed else "import more text"
        other = "use other topics" if protocol.topics else wider
        fault = (
            f"{_describe(topic, len(pools[topic].documents), protocol)}, giving {found:,} of "
            f"the {protocol.documents * protocol.sentences:,} {self._noun}s needed."
        )
        if fit:
            remedy = f"Set the number of documents to {fit:,}, or {other}."
            return Refusal(f"{fault} {remedy}", hint=f"Add --documents {fit}.")
        could_help = min(protocol.documents, protocol.sentences) > 1 and all(
            it.documents for it in pools.values()
        )
        fewer = f", or draw fewer {self._noun}s from each document" if could_help else ""
        return Refusal(f"{fault} {other.capitalize()}{fewer}.")


def _scarcest_first(pools: Pools) -> list[tuple[str, Pool]]:
    """The topics in the order in which they choose documents.

    The scarcest goes first, since no document serves two.
    """
    return sorted(pools.items(), key=lambda it: (len(it[1].documents), it[0]))


def _generator_for(topic: str, protocol: Protocol) -> random.Random:
    return random.Random(f"{protocol.seed} {topic}")


def _shuffled(documents: Set[int], generator: random.Random) -> list[int]:
    return generator.sample(sorted(documents), len(documents))


def _describe(topic: str, documents: int, protocol: Protocol) -> str:
    count = counted(documents, "document")
    if protocol.across:
        return f"The {protocol.across} “{topic}” has {count}"
    if topic:
        return f"The topic “{topic}” matches {count}"
    return f"The {'slice' if protocol.pool.is_narrowed else 'study'} has {count} to draw from"
