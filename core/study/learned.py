"""What a run keeps besides its predictions: the sentences' cues, and what its model learned."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from core.study.file import Study


def add_cues(study: Study, run_id: int, first_id: int, last_id: int, cues: bytes) -> None:
    study.execute(
        "INSERT INTO measured_cues (run_id, first_id, last_id, cues) VALUES (?, ?, ?, ?)",
        [run_id, first_id, last_id, cues],
    )


def measured_stretches(study: Study, run_id: int) -> list[tuple[int, int]]:
    """The first and the last sentence id of each stretch whose cues the run measured."""
    rows = study.rows(
        "SELECT first_id, last_id FROM measured_cues WHERE run_id = ? ORDER BY first_id", [run_id]
    )
    return [(first_id, last_id) for first_id, last_id in rows]


def load_cues(study: Study, run_id: int, first_id: int) -> bytes | None:
    """One stretch's packed cues. None if a later run has replaced this one."""
    cues: bytes | None = study.value(
        "SELECT cues FROM measured_cues WHERE run_id = ? AND first_id = ?", [run_id, first_id]
    )
    return cues


def add_learned(study: Study, run_id: int, values: Mapping[str, object]) -> None:
    rows = [(run_id, key, json.dumps(value)) for key, value in values.items()]
    study.execute_many("INSERT INTO learned_values (run_id, key, value) VALUES (?, ?, ?)", rows)


def load_learned(study: Study, run_id: int, keys: Sequence[str]) -> dict[str, Any]:
    """The values of those keys that the run has."""
    rows = study.rows(
        """SELECT key, value FROM learned_values
           WHERE run_id = ? AND key IN (SELECT value FROM json_each(?))""",
        [run_id, json.dumps(list(keys))],
    )
    return {key: json.loads(value) for key, value in rows}
