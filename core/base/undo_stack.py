"""Undo and redo, for any kind of edit."""

from collections.abc import Callable
from typing import Generic, TypeVar

Edit = TypeVar("Edit")


class UndoStack(Generic[Edit]):
    """The edits that can be undone and redone.

    `apply` makes an edit, and `revert` takes it back. If either raises, the stack is unchanged.
    """

    def __init__(self, apply: Callable[[Edit], object], revert: Callable[[Edit], object]) -> None:
        self.done: list[Edit] = []
        self.undone: list[Edit] = []
        self._apply = apply
        self._revert = revert

    def push(self, edit: Edit) -> None:
        self._apply(edit)
        self.done.append(edit)
        self.undone.clear()

    def undo(self) -> Edit:
        self._revert(self.done[-1])
        self.undone.append(self.done.pop())
        return self.undone[-1]

    def redo(self) -> Edit:
        self._apply(self.undone[-1])
        self.done.append(self.undone.pop())
        return self.done[-1]
