"""A sequence whose elements are read from a file only when they are wanted."""

from collections.abc import Callable, Sequence
from typing import TypeVar, overload

T = TypeVar("T")


class OnDemand(Sequence[T]):
    def __init__(self, keys: Sequence[str], read: Callable[[str], T]) -> None:
        self._keys, self._read = keys, read
        self.held: dict[int, T] = {}
        """By position, those that have been read."""

    def __len__(self) -> int:
        return len(self._keys)

    @overload
    def __getitem__(self, position: int) -> T: ...
    @overload
    def __getitem__(self, position: slice) -> list[T]: ...
    def __getitem__(self, position: int | slice) -> T | list[T]:
        found = range(len(self))[position]
        if isinstance(found, range):
            return [self[each] for each in found]
        if found not in self.held:
            self.held[found] = self._read(self._keys[found])
        return self.held[found]
