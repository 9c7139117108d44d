"""Drawing sentences at random from the documents of each topic."""

import functools
import random
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from core.annotation.junk import worth_judging
from core.records.answers import wording_key
from core.records.documents import Sentence
from core.records.errors import Refusal
from core.records.rounds import Protocol
from core.records.wording import counted

Pools = Mapping[str, Collection[int]]
"""The ids of the documents of each topic. A draw without topics has one pool, named ""."""


@dataclass(frozen=True, slots=True)
class Draw:
    sentence_id: int
    document_id: int
    topic: str


class Sampler:
    def __init__(
        self, sentences_of: Callable[[int], Sequence[Sentence]], used_texts: Iterable[str]
    ) -> None:
        self._used = {wording_key(text) for text in used_texts}
        self._usable = functools.cache(
            lambda document_id: [
                (sentence.id, wording_key(sentence.text))
                for sentence in worth_judging(sentences_of(document_id))
            ]
        )

    def draw(self, pools: Pools, protocol: Protocol) -> list[Draw]:
        """Fill every topic, or refuse with the largest number of documents that would."""
        drawn = self._attempt(pools, protocol.documents, protocol)
        wanted = protocol.documents * protocol.sentences
        for topic, draws in drawn.items():
            if len(draws) < wanted:
                raise Refusal(
                    f"{_describe(topic, len(pools[topic]), protocol)}, giving {len(draws):,} of "
                    f"the {wanted:,} sentences needed. {self._what_would_fit(pools, protocol)}"
                )
        return [draw for topic in pools for draw in drawn[topic]]

    def draw_one(self, topic: str, pool: Collection[int], seed: str) -> Draw | None:
        draws = self._fill(topic, pool, 1, 1, random.Random(seed), self._used)
        return draws[0] if draws else None

    def _attempt(self, pools: Pools, documents: int, protocol: Protocol) -> dict[str, list[Draw]]:
        """The scarcest topic chooses first, since no document serves two."""
        wanted = documents * protocol.sentences
        texts = set(self._used)
        served: set[int] = set()
        drawn = {}
        for topic in sorted(pools, key=lambda topic: (len(pools[topic]), topic)):
            chance = random.Random(f"{protocol.seed} {topic}")
            free = set(pools[topic]) - served
            drawn[topic] = self._fill(topic, free, wanted, protocol.sentences, chance, texts)
            served.update(draw.document_id for draw in drawn[topic])
        return drawn

    def _fill(
        self,
        topic: str,
        pool: Collection[int],
        wanted: int,
        per_document: int,
        chance: random.Random,
        texts: set[str],
    ) -> list[Draw]:
        """Draw until there are enough or the pool is dry, adding to `texts` what is drawn."""
        draws: list[Draw] = []
        for document_id in chance.sample(sorted(pool), len(pool)):
            fresh = {text: id for id, text in self._usable(document_id) if text not in texts}
            count = min(per_document, len(fresh), wanted - len(draws))
            for text in chance.sample(list(fresh), count):
                texts.add(text)
                draws.append(Draw(fresh[text], document_id, topic))
            if len(draws) == wanted:
                break
        return draws

    def _what_would_fit(self, pools: Pools, protocol: Protocol) -> str:
        def falls_short(documents: int) -> bool:
            drawn = self._attempt(pools, documents, protocol).values()
            return any(len(draws) < documents * protocol.sentences for draws in drawn)

        most = min(protocol.documents - 1, *map(len, pools.values()))
        fit = bisect_left(range(1, most + 1), True, key=falls_short)
        other = "other topics" if protocol.topics else "a larger corpus"
        if fit:
            return f"{counted(fit, 'document')} would fit (--documents {fit}), or use {other}."
        return f"Use {other}" + (", or fewer sentences from each document." if most else ".")


def _describe(topic: str, documents: int, protocol: Protocol) -> str:
    count = counted(documents, "document")
    if protocol.across:
        return f"The {protocol.across} “{topic}” has {count}"
    return (
        f"The topic “{topic}” matches {count}" if topic else f"The study has {count} to draw from"
    )
