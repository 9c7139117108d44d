"""Progress callbacks, through which long work reports its steps and can be cancelled."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Takes the stage, the steps done and the steps in all (0 if unknown). May raise `Cancelled`."""


def silent(stage: str, done: int, total: int) -> None:
    """The progress callback of a caller who is not watching."""


def tracked(items: Collection[T], stage: str, progress: Progress) -> Iterator[T]:
    """Yield each item, reporting before it how many are done."""
    for done, item in enumerate(items):
        progress(stage, done, len(items))
        yield item
