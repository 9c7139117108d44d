"""The far end of a background process: it runs workflows on its own connection. No Qt here."""

import os
import sys
import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from core.processes import end_with_parent
from core.records.errors import Cancelled, Refusal
from core.records.progress import Progress
from core.study.file import Study

SECONDS_BETWEEN_STEPS = 0.05
CANCEL = "cancel"


@dataclass(frozen=True)
class Request:
    workflow: Callable[..., Any]
    study: Path | None
    """Opened and passed as the first argument, if there is one."""
    arguments: tuple[object, ...] = ()
    keywords: Mapping[str, object] = field(default_factory=dict)
    with_progress: bool = False


@dataclass(frozen=True)
class Step:
    stage: str
    done: int
    total: int


@dataclass(frozen=True)
class Done:
    result: Any


@dataclass(frozen=True)
class Refused:
    message: str


@dataclass(frozen=True)
class Crashed:
    traceback: str


@dataclass(frozen=True)
class Stopped:
    pass


Outcome = Done | Refused | Crashed | Stopped


def serve(pipe: Connection) -> None:
    end_with_parent()
    if sys.platform != "win32":
        os.nice(5)  # the window comes first when the models take every core
    while True:
        try:
            request = pipe.recv()
        except (EOFError, ConnectionError):
            return
        if isinstance(request, Request):  # otherwise a cancellation that came too late
            pipe.send(_attempt(request, _reporter(pipe)))


def _attempt(request: Request, progress: Progress) -> Outcome:
    keywords = {**request.keywords, **({"progress": progress} if request.with_progress else {})}
    try:
        if request.study is None:
            return Done(request.workflow(*request.arguments, **keywords))
        with Study(request.study) as study:
            return Done(request.workflow(study, *request.arguments, **keywords))
    except Cancelled:
        return Stopped()
    except Refusal as refusal:
        return Refused(str(refusal))
    except Exception:
        return Crashed(traceback.format_exc())


def _reporter(pipe: Connection) -> Progress:
    last_stage, last_time = "", 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last_stage, last_time
        if stage == last_stage and time.monotonic() - last_time < SECONDS_BETWEEN_STEPS:
            return
        last_stage, last_time = stage, time.monotonic()
        if pipe.poll() and pipe.recv() == CANCEL:
            raise Cancelled
        pipe.send(Step(stage, done, total))

    return report
