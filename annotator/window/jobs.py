"""The window's side of a background process. `worker` is the other side.

Work runs in a process because a thread would hold the interpreter and stall the window.
The pipe is polled on a timer, so there is no thread here to leak or to outlive its object.
"""

import multiprocessing
import pickle
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from PySide6.QtCore import QDeadlineTimer, QEventLoop, QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QProgressDialog

from annotator.window.job_messages import (
    CANCEL,
    Crashed,
    Done,
    Outcome,
    Refused,
    Request,
    Step,
    Stopped,
)
from annotator.window.worker import serve
from core.base.errors import Refusal
from core.base.garbage import without_garbage_collection

POLL_MS = 10
BRIEF_WAIT_MS = 70
LONG_MESSAGE = 1_000_000  # bytes
GRACE_MS = 1500  # for a workflow to notice a cancellation, before its process is killed

Events = QEventLoop.ProcessEventsFlag
Receiver = Callable[[Outcome], None]


class BackgroundProcess(QObject):
    """One spawned process, which runs one request at a time."""

    stepped = Signal(Step)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=serve, args=(far_end,))
        self._process.start()
        far_end.close()
        self._receiver: Receiver | None = None
        self._is_cancelled = False
        self._arrived: Iterator[Step | Outcome | None] | None = None
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._collect)

    @property
    def is_busy(self) -> bool:
        return self._receiver is not None

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def start(self, request: Request, receiver: Receiver) -> None:
        self._pipe.send(request)
        self._receiver = receiver
        self._poll.start()

    def cancel(self) -> None:
        self._is_cancelled = True
        with suppress(ConnectionError):
            self._pipe.send(CANCEL)
        QTimer.singleShot(GRACE_MS, self, self._process.kill)

    def kill(self) -> None:
        """End the process at once. Workflows write all or nothing, so that is safe."""
        self._poll.stop()
        self._receiver = None
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.join()
        self._pipe.close()
        self.deleteLater()

    def _collect(self) -> None:
        while self._receiver and (message := self._next_message()):
            if isinstance(message, Step):
                self.stepped.emit(message)
                continue
            receiver, self._receiver = self._receiver, None
            self._poll.stop()
            receiver(message)

    @without_garbage_collection()
    def _next_message(self) -> Step | Outcome | None:
        with suppress(EOFError, OSError):
            if self._arrived is None and self._pipe.poll():
                self._arrived = _unpickling(self._pipe.recv_bytes())
            if arrived := self._arrived:
                self._arrived = None  # also if it can't be unpickled
                if (message := next(arrived)) is None:
                    self._arrived = arrived
                return message
            if self.is_alive or self._pipe.poll():
                return None
        if self._is_cancelled:
            return Stopped()
        return Refused("The work ended unexpectedly, perhaps for lack of memory. Nothing was lost.")


def _unpickling(pickled: bytes) -> Iterator[Step | Outcome | None]:
    """A long message is read, unpickled and handed over in three turns, with None for a pause."""
    pause = [None] * (len(pickled) > LONG_MESSAGE)
    yield from pause
    message = pickle.loads(pickled)
    yield from pause
    yield message


class Worker(QObject):
    """A lasting process for short questions. Of those with one key, only the newest is answered."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._background = BackgroundProcess(self)
        self._waiting: dict[Hashable, tuple[Request, Receiver]] = {}

    @property
    def is_busy(self) -> bool:
        return self._background.is_busy or bool(self._waiting)

    def ask(self, key: Hashable, request: Request, receiver: Receiver) -> None:
        self._waiting[key] = request, receiver
        self._start_next()

    def wait_for(self, request: Request) -> Any:
        """The result. If it takes a while, a box says so, behind which the window stays alive."""
        outcomes: list[Outcome] = []
        self.ask(object(), request, outcomes.append)
        patience = QDeadlineTimer(BRIEF_WAIT_MS)
        while self.is_busy and not (outcomes or patience.hasExpired()):
            QApplication.processEvents(Events.ExcludeUserInputEvents | Events.WaitForMoreEvents)
        if not outcomes:
            with _working_box() as box:
                while self.is_busy and not outcomes:
                    box.show()  # again after Esc
                    QApplication.processEvents(Events.WaitForMoreEvents)
        match outcomes:
            case [Done(result)]:
                return result
            case [Crashed(traceback)]:
                raise RuntimeError(traceback)
            case [Refused(message)]:
                raise Refusal(message)
        raise Refusal("The work was stopped.")

    def kill(self) -> None:
        self._waiting.clear()
        self._background.kill()

    def close(self) -> None:
        self.kill()
        self._background.close()

    def _start_next(self) -> None:
        if self._background.is_busy or not self._waiting:
            return
        if not self._background.is_alive:
            self._background.close()
            self._background = BackgroundProcess(self)
        key = next(iter(self._waiting))
        request, receiver = self._waiting.pop(key)

        def deliver(outcome: Outcome) -> None:
            is_stale = key in self._waiting
            self._start_next()
            if not is_stale:
                receiver(outcome)

        self._background.start(request, deliver)


@contextmanager
def _working_box() -> Iterator[QProgressDialog]:
    box = QProgressDialog(QApplication.activeWindow(), labelText="Working…", maximum=0)
    box.setCancelButton(None)
    box.setWindowTitle("Aisle")
    box.setModal(True)
    try:
        yield box
    finally:
        box.reset()  # which hides it, and stops the timer by which it would show itself
        box.deleteLater()
