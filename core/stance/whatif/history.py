"""Undo and redo. Work is one frozen value, so every kind of edit is undone in the same way."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from core.records.scenarios import DebateWork

Store = Callable[[DebateWork, DebateWork], None]
"""Takes the work as it was and as it is to be. If it raises, the edit has not happened."""


@dataclass(frozen=True, slots=True)
class Edit:
    description: str
    debate: str
    """The one that was on view, which is where an undo can be seen."""
    before: DebateWork
    after: DebateWork


class History:
    def __init__(self, work: DebateWork, store: Store) -> None:
        self.work = work
        self.done: list[Edit] = []
        self.undone: list[Edit] = []
        self._store = store

    def do(self, description: str, debate: str, after: DebateWork) -> None:
        if after != self.work:
            edit = Edit(description, debate, self.work, after)
            self._become(after)
            self.done.append(edit)
            self.undone.clear()

    def use(self, scenario: str | None) -> None:
        """Looking at another scenario is remembered, but is no edit."""
        self._become(replace(self.work, current=scenario))

    def undo(self) -> Edit:
        self._become(self.done[-1].before)
        self.undone.append(self.done.pop())
        return self.undone[-1]

    def redo(self) -> Edit:
        self._become(self.undone[-1].after)
        self.done.append(self.undone.pop())
        return self.done[-1]

    def _become(self, work: DebateWork) -> None:
        self._store(self.work, work)
        self.work = work
