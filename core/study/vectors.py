"""The sentences' vectors. They belong to no run, so a run that is stopped loses none."""

import json
from collections.abc import Iterable, Mapping

from core.study.file import Study


def add_vectors(study: Study, edition: str, vectors: Mapping[int, bytes]) -> None:
    study.execute_many(
        "INSERT OR REPLACE INTO sentence_vectors (sentence_id, edition, vector) VALUES (?, ?, ?)",
        [(id, edition, vector) for id, vector in vectors.items()],
    )


def load_vectors(study: Study, edition: str, ids: Iterable[int]) -> dict[int, bytes]:
    """The stored vectors of those sentences that have one."""
    rows = study.rows(
        """SELECT sentence_id, vector FROM json_each(?) wanted
           CROSS JOIN sentence_vectors ON sentence_id = wanted.value AND edition = ?""",
        [json.dumps(list(ids)), edition],
    )
    return dict(rows)


def sentences_with_vectors(study: Study, edition: str) -> list[int]:
    return study.column("SELECT sentence_id FROM sentence_vectors WHERE edition = ?", [edition])
