"""Undo and redo. Work is one frozen value, so every kind of edit is undone in the same way."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from core.records.scenarios import DebateWork
from core.records.undo import UndoStack

Store = Callable[[DebateWork, DebateWork], None]
"""A function that stores the work, given it before and after. If it raises, nothing changes."""


@dataclass(frozen=True, slots=True)
class ScenarioEdit:
    description: str
    debate: str
    model: str
    """The debate and the model that were on view, to which an undo returns."""
    before: DebateWork
    after: DebateWork


class ScenarioHistory(UndoStack[ScenarioEdit]):
    def __init__(self, work: DebateWork, store: Store) -> None:
        super().__init__(
            lambda edit: self._become(edit.after), lambda edit: self._become(edit.before)
        )
        self.work = work
        self._store = store

    def do(self, description: str, debate: str, model: str, after: DebateWork) -> None:
        if after != self.work:
            self.push(ScenarioEdit(description, debate, model, self.work, after))

    def use(self, scenario: str | None) -> None:
        """Make another scenario the current one. This is stored, but is not an edit to undo."""
        self._become(replace(self.work, current=scenario))

    def _become(self, work: DebateWork) -> None:
        self._store(self.work, work)
        self.work = work
