"""Something that a panel shows, and that is worked out in the background."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from annotator.window.session import Session

T = TypeVar("T")


class Lookup(Generic[T]):
    """A workflow's answer to the latest question. Answers to earlier ones are dropped."""

    def __init__(
        self,
        session: Session,
        workflow: Callable[..., T],
        on_answer: Callable[[], object],
        worker: str = "",
    ) -> None:
        self._ask = partial(session.ask, workflow, worker=worker)
        self._on_answer = on_answer
        self._question: object = None
        self._answer: T | None = None

    def of(self, *arguments: object, since: object = None) -> T | None:
        """The answer, or None while it is on its way. A new `since` asks again."""
        if (question := (arguments, since)) != self._question:
            self._question, self._answer = question, None
            self._ask(*arguments, on_done=partial(self._take, question))
        return self._answer

    def _take(self, question: object, answer: T) -> None:
        if question == self._question:
            self._answer = answer
            self._on_answer()
