"""Work that only the window's thread can do, such as building widgets, with pauses for the user."""

from collections import deque
from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QTimer

from annotator.window.runner import Runner

PAUSE_MS = 16  # a frame


class Steps:
    """Runs generators in order. At each `yield`, the window paints and takes input."""

    def __init__(self, runner: Runner, parent: QObject) -> None:
        self._runner = runner
        self._waiting: deque[Iterator[None]] = deque()
        self._pause = QTimer(parent, interval=PAUSE_MS, singleShot=True)
        # The pause can run out during a paint, and what the user did meanwhile comes first.
        self._next_turn = QTimer(parent, interval=1, singleShot=True)
        self._pause.timeout.connect(self._next_turn.start)
        self._next_turn.timeout.connect(self._go_on)

    @property
    def is_busy(self) -> bool:
        return self._pause.isActive() or self._next_turn.isActive()

    def take(self, steps: Iterator[None]) -> None:
        """Begin at once, unless earlier steps are unfinished."""
        self._waiting.append(steps)
        if not self.is_busy:
            self._go_on()

    def then(self, action: Callable[[], object]) -> None:
        def one_step() -> Iterator[None]:
            action()
            yield from ()

        self.take(one_step())

    def soon(self, action: Callable[[], object]) -> None:
        """After a pause, in which the window paints what it has."""
        self.take(iter([None]))
        self.then(action)

    def close(self) -> None:
        self._pause.stop()
        self._next_turn.stop()
        self._waiting.clear()

    def _go_on(self) -> None:
        while self._waiting:
            steps = self._waiting.popleft()
            with self._runner.guard():
                for _ in steps:
                    self._waiting.appendleft(steps)
                    self._pause.start()
                    return
