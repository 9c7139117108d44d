"""The code inside a background process: it runs workflows on its own connection, without Qt."""

import os
import sys
import time
import traceback
from multiprocessing.connection import Connection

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
from core.base.errors import Cancelled, Refusal
from core.base.processes import end_with_parent
from core.base.progress import Progress
from core.study.file import Study

SECONDS_BETWEEN_STEPS = 0.05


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
            return Done(
                request.workflow(study.about(request.question_id), *request.arguments, **keywords)
            )
    except Cancelled:
        return Stopped()
    except Refusal as refusal:
        return Refused(refusal.message)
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
