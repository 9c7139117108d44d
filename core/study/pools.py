"""The documents that a round can be drawn from."""

import json
from collections import defaultdict
from collections.abc import Collection

from core.records.documents import DocumentKind
from core.study.file import Study

_OWN_COLUMNS = ("type", "source", "split", "date")
_OF_KINDS = "kind IN (SELECT value FROM json_each(:kinds))"
_GLANCE = 200  # documents at each end of the corpus


def documents_of_kinds(study: Study, kinds: Collection[DocumentKind]) -> list[int]:
    return study.column(f"SELECT id FROM documents WHERE {_OF_KINDS}", _parameters(kinds))


def filled_columns(study: Study) -> list[str]:
    """The columns that the first or the last articles fill, which is quick at any size."""
    names: dict[str, None] = {}
    for order in ("ASC", "DESC"):
        for *own, extra in study.rows(
            f"""SELECT {", ".join(_OWN_COLUMNS)}, extra FROM documents
                WHERE +kind = 'article' ORDER BY id {order} LIMIT {_GLANCE}"""
        ):
            cells = dict(zip(_OWN_COLUMNS, own, strict=True)) | json.loads(extra)
            names.update((name, None) for name, cell in cells.items() if cell)
    return list(names)


def documents_by_value(
    study: Study, column: str, kinds: Collection[DocumentKind], most: int | None = None
) -> dict[str, list[int]]:
    """Those with something in the column, of all documents or of `most` evenly spaced ones."""
    last = study.value("SELECT coalesce(max(id), 0) FROM documents")
    looked_at = range(1, last + 1, last // most + 1 if most else 1)
    value = (
        column.lower()
        if column.lower() in _OWN_COLUMNS
        else "(SELECT value FROM json_each(extra) WHERE key = :column COLLATE NOCASE)"
    )
    pools = defaultdict(list)
    for id, cell in study.stream(
        f"""SELECT id, {value} FROM documents
            WHERE id IN (SELECT value FROM json_each(:ids)) AND +{_OF_KINDS}""",
        _parameters(kinds) | {"column": column, "ids": json.dumps(list(looked_at))},
    ):
        if cell:
            pools[cell].append(id)
    return dict(sorted(pools.items()))


def _parameters(kinds: Collection[DocumentKind]) -> dict[str, str]:
    return {"kinds": json.dumps(list(kinds))}
