"""Dividing sentences into training, development and test parts."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from core.base.errors import Refusal
from core.text.copies import fingerprint, held_together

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
        sentences: list[tuple[str, str]] = []
        dealt: list[str] = []
        for batch in batches:
            sentences += batch
            dealt = self._continued(sentences, dealt)
        return dealt

    def _continued(self, sentences: Sequence[tuple[str, str]], earlier: Sequence[str]) -> list[str]:
        """Deal the sentences, of which the first have the `earlier` splits already.

        New groups are taken in a seeded order, whatever the order of `sentences`, and each goes
        to the split that is furthest behind its share.
        """
        groups = held_together(sentences)  # each is numbered by the place of its first sentence
        split_of = {group: earlier[group] for group in groups if group < len(earlier)}
        filled = Counter(split_of[group] for group in groups if group in split_of)
        sizes = Counter(group for group in groups if group not in split_of)
        turns: dict[int, str] = {}
        for group, (story, _) in zip(groups, sentences, strict=True):
            turn = fingerprint(f"{self.seed} in {story}")
            turns[group] = min(turn, turns.get(group, turn))
        shares = {name: it for name, it in zip(self.names, self.percentages, strict=True) if it}
        # A group that would overfill the smallest split goes first, while it can be made up for.
        fitting = len(sentences) * min(shares.values()) / 100 / 2
        for group in sorted(sizes, key=lambda it: (-max(sizes[it], fitting), turns[it])):
            name = min(shares, key=lambda it: (filled[it] + sizes[group] / 2) / shares[it])
            split_of[group] = name
            filled[name] += sizes[group]
        return [split_of[group] for group in groups]
