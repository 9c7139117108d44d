"""The messages that pass between the window and a background process."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

CANCEL = "cancel"


@dataclass(frozen=True)
class Request:
    workflow: Callable[..., Any]
    study: Path | None
    """Opened and passed as the first argument, if there is one."""
    arguments: tuple[object, ...] = ()
    keywords: Mapping[str, object] = field(default_factory=dict)
    with_progress: bool = False
    question_id: int = 0
    """What the study is to be about. By default, its first question."""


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
