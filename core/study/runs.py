"""Model runs. One writes in short transactions under its own id, and is then made current."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from core.records.errors import Refusal
from core.study.database import now
from core.study.file import Study

_DISCARDED_AT_ONCE = 10_000
_PAUSE_SECONDS = 0.02


class RunKind(StrEnum):
    OPINION = "opinion"
    STANCE = "stance"


# These tables only grow, so their last ids tell how far they have got.
_INPUTS = {
    RunKind.OPINION: """SELECT (SELECT max(id) FROM documents), (SELECT max(id) FROM judgments),
        (SELECT max(id) FROM rulings), (SELECT max(id) FROM corrections),
        (SELECT total(sentence_id) FROM draws WHERE is_dropped)""",
    RunKind.STANCE: """SELECT (SELECT max(document_id) FROM speeches), count(vote), count(party),
        (SELECT value FROM settings WHERE name = 'bill_words') FROM speakers""",
}


@dataclass(frozen=True)
class Run:
    id: int
    model: str
    settings: Mapping[str, Any]
    started_at: str
    is_stale: bool
    """Whether text or labels have come in since it started."""


def inputs(study: Study, kind: RunKind) -> str:
    """A mark of what a model would read now, which changes when that does."""
    return json.dumps([*study.rows(_INPUTS[kind])[0]])


def current_run(study: Study, kind: RunKind) -> Run | None:
    for row in study.rows("SELECT * FROM runs WHERE kind = ? AND is_current", [kind]):
        is_stale = row["inputs"] != inputs(study, kind)
        settings = json.loads(row["settings"])
        return Run(row["id"], row["model"], settings, row["started_at"], is_stale)
    return None


@contextmanager
def new_run(
    study: Study,
    kind: RunKind,
    model: str,
    settings: Mapping[str, object],
    with_it: Callable[[], object] | None = None,
) -> Iterator[int]:
    """Yield the id to write under. Until the block ends well, readers see the run before.

    `with_it` is called in the last transaction, for writes that stand or fall with the run.
    """
    run_id = study.insert(
        "INSERT INTO runs (kind, model, settings, inputs, started_at) VALUES (?, ?, ?, ?, ?)",
        [kind, model, json.dumps(settings), inputs(study, kind), now()],
    )
    try:
        yield run_id
        with study.transaction():
            study.execute("UPDATE runs SET is_current = 0 WHERE kind = ?", [kind])
            if not study.execute("UPDATE runs SET is_current = 1 WHERE id = ?", [run_id]):
                raise Refusal("A later run of the models has replaced this one.")
            if with_it:
                with_it()
    except BaseException:
        with suppress(Refusal):  # on a full disk; the next run clears up instead
            _discard(study, run_id)
        raise
    for earlier in study.column("SELECT id FROM runs WHERE kind = ? AND id < ?", [kind, run_id]):
        _discard(study, earlier)


def _discard(study: Study, run_id: int) -> None:
    """Millions of predictions go a slice at a time, with pauses in which a label can be saved."""
    while study.execute(
        """DELETE FROM sentence_predictions WHERE run_id = ?1 AND sentence_id IN (
               SELECT sentence_id FROM sentence_predictions WHERE run_id = ?1
               ORDER BY sentence_id LIMIT ?2)""",
        [run_id, _DISCARDED_AT_ONCE],
    ):
        time.sleep(_PAUSE_SECONDS)
    study.execute("DELETE FROM runs WHERE id = ?", [run_id])
