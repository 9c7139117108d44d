"""Child processes: working through batches on two cores, and ending with the parent."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from core.base.errors import Refusal

T = TypeVar("T")
R = TypeVar("R")

WORKERS = 2
"""Each holds the tagger and its libraries, about 200 MB, and a run must stay under 1 GB."""

_BATCHES_AHEAD = 2 * WORKERS


def in_parallel(work: Callable[[T], R], batches: Iterable[T]) -> Generator[R]:
    """Like `map`. Close the iterator to end the workers."""
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(WORKERS, context, initializer=_follow_parent)
    pending: deque[Future[R]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(work, batch))
            if len(pending) > _BATCHES_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise Refusal(
            "A worker process was ended, perhaps for lack of memory. Nothing has changed."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl+C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()


def end_with_parent() -> None:
    """From now on, this process ends when its parent does, even if the parent is killed."""
    parent = multiprocessing.parent_process()
    assert parent

    def wait_and_end() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait_and_end, daemon=True).start()
