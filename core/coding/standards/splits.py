"""Dividing sentences into training, development and test parts."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

from core.base.errors import Refusal
from core.text.copies import LinkedGroups, earlier_kin, fingerprint

_NAMES = {2: ("train", "test"), 3: ("train", "dev", "test")}


@dataclass(frozen=True)
class Splits:
    """The sizes of two or three parts, and the seed by which sentences are dealt into them."""

    percentages: tuple[float, ...]
    seed: int = 0

    @classmethod
    def parse(cls, typed: str, seed: int = 0) -> Self:
        """Read `80/10/10`, `80/20` or `0.8, 0.1, 0.1`."""
        parts = re.split(r"[\s/,:;%-]+", typed.strip(" %"))
        numbers = [float(part) for part in parts if re.fullmatch(r"\d*\.?\d+", part)]
        if math.isclose(sum(numbers), 1):
            numbers = [100 * each for each in numbers]
        is_whole = math.isclose(sum(numbers), 100) and not typed.lstrip().startswith("-")
        if len(numbers) != len(parts) or len(numbers) not in _NAMES or not is_whole:
            raise Refusal(
                f"“{typed}” gives no splits. Give percentages for training, development and test "
                "that add up to 100, such as 80/10/10, or 80/20 for training and test."
            )
        return cls(tuple(numbers), seed)

    @property
    def names(self) -> tuple[str, ...]:
        return _NAMES[len(self.percentages)]

    def __str__(self) -> str:
        return "/".join(f"{each:g}" for each in self.percentages)

    def deal(self, *batches: Sequence[tuple[str, str]]) -> list[str]:
        """A split for each (story, text) of each batch. Stories that share a sentence share one.

        A later batch leaves the splits of earlier ones alone, unless it links two stories that
        were apart. Those then both have the split of the older.
        """
        sentences = list(chain(*batches))
        dealer, kin = _Dealer(self, len(sentences)), earlier_kin(sentences)
        for batch in batches:
            for story, _ in batch:
                dealer.add(story, next(kin))
            dealer.deal_new_groups()
        return dealer.dealt()


class _Dealer:
    """Deals groups of sentences as they come, so that no batch goes over the earlier ones again."""

    def __init__(self, splits: Splits, count: int) -> None:
        self._seed = splits.seed
        named = zip(splits.names, splits.percentages, strict=True)
        self._shares = {name: share for name, share in named if share}
        self._groups = LinkedGroups(count)
        self._sizes: list[int] = []
        """By the place of a group's first sentence, as are the next two."""
        self._turns: dict[int, str] = {}
        """Of the groups that are yet to be dealt."""
        self._split_of: dict[int, str] = {}
        self._filled: Counter[str] = Counter()

    def add(self, story: str, kin: Iterable[int]) -> None:
        place = len(self._sizes)
        self._sizes.append(1)
        self._turns[place] = fingerprint(f"{self._seed} in {story}")
        for other in kin:
            older, younger = self._groups.join(place, other)
            if older != younger:
                self._absorb(older, younger)

    def deal_new_groups(self) -> None:
        """Give each, in a seeded order, to the split that is furthest behind its share."""
        sizes, shares, filled = self._sizes, self._shares, self._filled
        # A group that would overfill the smallest split goes first, while it can be made up for.
        fitting = len(sizes) * min(shares.values()) / 100 / 2
        for group in sorted(
            self._turns, key=lambda it: (-max(sizes[it], fitting), self._turns[it])
        ):
            name = min(shares, key=lambda it: (filled[it] + sizes[group] / 2) / shares[it])
            self._split_of[group] = name
            filled[name] += sizes[group]
        self._turns.clear()

    def dealt(self) -> list[str]:
        return [self._split_of[self._groups.first(place)] for place in range(len(self._sizes))]

    def _absorb(self, older: int, younger: int) -> None:
        size = self._sizes[younger]
        self._sizes[older] += size
        if younger in self._split_of:
            self._filled[self._split_of.pop(younger)] -= size
        turn = self._turns.pop(younger, "")
        if older in self._split_of:
            self._filled[self._split_of[older]] += size
        else:
            self._turns[older] = min(turn, self._turns[older])
