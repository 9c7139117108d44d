"""Drawing sentences at random, in a way that leaves every sentence's chance simple.

A frame's documents are visited in a random order, and a few sentences of each are hit at random.
Nothing is passed over. A hit on a sentence that is already asked, or on a copy of one, takes that
sentence's answer, and the visits go on until enough of the hits are new. A copy differs only in
case or spacing, since one sign can turn the meaning.
"""

import functools
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import count, filterfalse, repeat
from math import ceil

from core.base.wording import folded
from core.coding.rounds.protocol import Draw, Frame, Visit
from core.corpus.documents import Sentence


@dataclass(frozen=True, slots=True)
class Pool:
    """What one topic is drawn from."""

    documents: Set[int]
    sought: str = ""
    """If only matching sentences are drawn, the query that found `matching`."""
    matching: Set[int] = frozenset()


Pools = Mapping[str, Pool]
"""By topic. A draw without topics has one pool, named ""."""


class Sampler:
    """Draws the sentences of one round.

    `usable_in` gives those of a document that are worth judging. `asked` has the text of each
    sentence whose answer can be taken. Those that are `spent` can't be asked, but their copies can.
    """

    def __init__(
        self,
        usable_in: Callable[[int], Sequence[Sentence]],
        asked: Mapping[int, str],
        spent: Set[int] = frozenset(),
    ) -> None:
        self._usable = functools.cache(usable_in)
        self._asked, self._spent = set(asked), spent
        self._by_text: dict[str, int] = {folded(text): id for id, text in asked.items()}
        self._picked: dict[tuple[int, str], list[int]] = {}

    def fill(self, frame: Frame, pool: Pool, wanted: int, seed: str) -> tuple[Frame, list[Draw]]:
        """Go on with a frame's visits until they give `wanted` new sentences, or all it has left.

        They end just before the next new one. Ending on one would make new sentences too common.
        """
        visits, draws = dict(frame.visits), list[Draw]()
        for passes, document, sentence in self._hits(frame, pool, random.Random(seed)):
            answered_by = self._answering(sentence) if sentence else None
            if sentence and not answered_by:
                if len(draws) == wanted:
                    break
                answered_by = self._by_text[folded(sentence.text)] = sentence.id
                self._asked.add(sentence.id)
                draws.append(Draw(sentence.id, document, frame.topic))
            hits = {**visits[document].hits} if document in visits else {}
            hits |= {sentence.id: answered_by} if sentence else {}
            visits[document] = Visit(tuple(it.id for it in self._usable(document)), hits)
            frame = replace(frame, passes=max(passes, frame.passes))
        else:  # every sentence was hit, however the last pass ended
            frame = replace(frame, passes=ceil(frame.passes))
        return replace(frame, visits=visits), draws

    def forget_picks(self) -> None:
        """Let the next draw depend only on what is stored, as if a new sampler made it."""
        self._picked.clear()

    def count_new(self, pool: Pool, most: int) -> int:
        """How many sentences a round could still draw from a pool, up to `most`."""
        new: set[str] = set()
        for document in pool.documents:
            offered = self._offered(document, pool).values()
            new.update(folded(it.text) for it in offered if not self._answering(it))
            if len(new) >= most:
                return most
        return len(new)

    def _hits(
        self, frame: Frame, pool: Pool, chance: random.Random
    ) -> Iterator[tuple[float, int, Sentence | None]]:
        """Each hit that the frame has yet to make, after how many passes, and in which document.

        A document with nothing to offer comes up once, with None.
        """
        size = len(frame.documents)
        queue = deque[tuple[int, int, int]]()
        order = zip(repeat(0), count(), chance.sample(sorted(frame.documents), size))
        while visit := next(order, None) or (queue and queue.popleft()):
            done, place, document = visit
            earlier = frame.visits[document].hits if document in frame.visits else {}
            start, end = done * frame.per_document, (done + 1) * frame.per_document
            if len(earlier) >= end:  # this visit is over, and its document need not be read
                queue.append((done + 1, place, document))
                continue
            offered = self._offered(document, pool)
            if done and len(offered) <= start:
                continue
            picked = self._pick(document, pool, offered, earlier, end, chance)[start:end]
            if not offered:
                yield (place + 1) / size, document, None
            for step, id in enumerate(picked, 1):
                if id in offered and id not in earlier:
                    yield done + (place + step / len(picked)) / size, document, offered[id]
            if len(offered) > end:
                queue.append((done + 1, place, document))

    def _pick(
        self,
        document: int,
        pool: Pool,
        offered: Iterable[int],
        earlier: Iterable[int],
        size: int,
        chance: random.Random,
    ) -> list[int]:
        """The start of a random order of a document's sentences.

        All topics of a round share it, so a document that comes up for two gives nothing new twice.
        """
        picked = self._picked.setdefault((document, pool.sought), list(earlier))
        rest = list(filterfalse(set(picked).__contains__, offered))
        picked += chance.sample(rest, min(len(rest), max(size - len(picked), 0)))
        return picked

    def _offered(self, document: int, pool: Pool) -> dict[int, Sentence]:
        usable = self._usable(document)
        return {it.id: it for it in usable if not pool.sought or it.id in pool.matching}

    def _answering(self, sentence: Sentence) -> int | None:
        """The sentence that answers for it, or None if it has to be asked."""
        if sentence.id in self._asked:
            return sentence.id
        itself = sentence.id if sentence.id in self._spent else None
        return self._by_text.get(folded(sentence.text), itself)
