"""A log of the rows that an import changes, from which they can be put back.

Temporary triggers write it, so a new table or a new kind of import needs nothing added here.
New documents, and the rows about them, are too many to log. They go when the documents do.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from core.study.file import Study

_NOT_LOGGED = {"history", "changed_rows", "added_documents", "settings", "sentences", "mentions"}
"""Sentences never change, and mentions are kept, because corrections point to them."""


@dataclass(frozen=True)
class _Table:
    name: str
    columns: tuple[str, ...]
    key: tuple[str, ...]

    def pointer(self, to: str) -> str | None:
        """The column that says which document, debate or sentence a row is about."""
        column = "id" if self.name == f"{to}s" else f"{to}_id"
        return column if column in self.columns else None


@contextmanager
def logging_changes(study: Study, number: int) -> Iterator[None]:
    """Log the rows that the block changes, under this number in the history.

    Use it inside a transaction, whose rollback also takes the triggers away.
    """
    triggers = dict(pair for table in _tables(study) for pair in _triggers(study, table, number))
    study.execute("PRAGMA recursive_triggers = ON")  # so that REPLACE reports the row it deletes
    for name, definition in triggers.items():
        study.execute(f"CREATE TEMP TRIGGER {name} {definition}")
    yield
    for name in triggers:
        study.execute(f"DROP TRIGGER {name}")
    study.execute("DELETE FROM changed_rows WHERE history_id = ? AND before IS after", [number])


def debates_added(study: Study, number: int) -> list[int]:
    return study.column(
        """SELECT debate_id FROM changed_rows
           WHERE history_id = ? AND table_name = 'debates' AND before IS NULL""",
        [number],
    )


def documents_changed(study: Study, number: int) -> list[int]:
    return study.column(
        "SELECT document_id FROM changed_rows WHERE history_id = ? AND table_name = 'documents'",
        [number],
    )


def count_updates(study: Study, number: int) -> int:
    """How many rows an import changed, apart from those of its new debates."""
    return int(
        study.value(
            """SELECT count(*) FROM changed_rows WHERE history_id = ?
               AND coalesce(debate_id, 0) NOT IN (SELECT value FROM json_each(?))""",
            [number, json.dumps(debates_added(study, number))],
        )
    )


def put_back(study: Study, number: int) -> int:
    """Revert an import's changes, and count them. What a later import changed again is kept."""
    changes = study.rows("SELECT * FROM changed_rows WHERE history_id = ?", [number])
    for change in changes:
        before, after = _parsed(change["before"]), _parsed(change["after"])
        for later in study.rows(
            """SELECT rowid, before, after FROM changed_rows
               WHERE table_name = ? AND key = ? AND history_id > ? ORDER BY history_id""",
            [change["table_name"], change["key"], number],
        ):
            # The later import is logged as if this one had never been made.
            found, left = _parsed(later["before"]), _parsed(later["after"])
            start = _reverted(found, before, after)
            before, after = _reverted(left, start, found), left
            study.execute(
                "UPDATE changed_rows SET before = ?, after = ? WHERE rowid = ?",
                [start and json.dumps(start), before and json.dumps(before), later["rowid"]],
            )
        _revert_row(study, change["table_name"], json.loads(change["key"]), before, after)
    study.execute("DELETE FROM changed_rows WHERE history_id = ?", [number])
    return len(changes)


def _revert_row(study: Study, table: str, key: Mapping[str, Any], before: Any, after: Any) -> None:
    table = _quoted(table)
    where = " AND ".join(f"{_quoted(column)} IS ?" for column in key)
    names = [*map(_quoted, before or after or key)]
    found = study.rows(f"SELECT {', '.join(names)} FROM {table} WHERE {where}", [*key.values()])
    current = dict(found[0]) if found else None
    wanted = _reverted(current, before, after)
    if wanted == current:
        return
    if wanted is None:
        study.execute(f"DELETE FROM {table} WHERE {where}", [*key.values()])
    elif current is None:
        places = ", ".join("?" * len(names))
        study.execute(
            f"INSERT INTO {table} ({', '.join(names)}) VALUES ({places})", [*wanted.values()]
        )
    else:
        cells = {name: value for name, value in wanted.items() if value != current[name]}
        assignments = ", ".join(f"{_quoted(name)} = ?" for name in cells)
        study.execute(
            f"UPDATE {table} SET {assignments} WHERE {where}", [*cells.values(), *key.values()]
        )


def _reverted(value: Any, before: Any, after: Any) -> Any:
    """`value` without the change from `before` to `after`, wherever that change still shows."""
    if value == after:
        return before
    three = (value, before, after)
    if all(isinstance(each, str) and each.startswith("{") for each in three):
        try:  # a document's other columns, which share one cell
            parts = _reverted(*map(json.loads, three))
        except ValueError:
            return value
        kept = {name: part for name, part in parts.items() if part is not None}
        return json.dumps(kept, ensure_ascii=False)
    if all(isinstance(each, dict) for each in three):
        return {name: _reverted(*(each.get(name) for each in three)) for name in value | before}
    return value


def _parsed(row: str | None) -> Any:
    return row and json.loads(row)


def _tables(study: Study) -> Iterator[_Table]:
    for name in study.table_names():
        columns = study.rows("SELECT name, type, pk FROM pragma_table_info(?)", [name])
        kept = tuple(
            column
            for column, type, _ in columns
            if type != "BLOB" and (name, column) != ("documents", "text")  # it never changes
        )
        if name not in _NOT_LOGGED:
            yield _Table(name, kept, tuple(column for column, _, pk in columns if pk) or kept)


def _triggers(study: Study, table: _Table, number: int) -> Iterator[tuple[str, str]]:
    """The name and definition of each trigger that logs a table.

    An update is logged as the old row deleted and the new one inserted.
    """
    limits = {"document": study.last_id("documents"), "sentence": study.last_id("sentences")}

    def as_json(row: str, columns: tuple[str, ...]) -> str:
        return "json_object(" + ", ".join(f"{_text(c)}, {row}.{_quoted(c)}" for c in columns) + ")"

    def log(row: str) -> str:
        whole = as_json(row, table.columns)
        before, after = (whole, "NULL") if row == "old" else ("NULL", whole)
        about = (table.pointer("document"), table.pointer("debate"))
        return f"""
            INSERT INTO changed_rows
                (history_id, table_name, key, before, after, document_id, debate_id)
            VALUES ({number}, {_text(table.name)}, {as_json(row, table.key)}, {before}, {after},
                    {", ".join(f"{row}.{column}" if column else "NULL" for column in about)})
            ON CONFLICT DO UPDATE SET after = excluded.after;"""

    for event, rows in {"INSERT": ["new"], "UPDATE": ["old", "new"], "DELETE": ["old"]}.items():
        is_about_old_text = " AND ".join(
            f"coalesce({rows[0]}.{column}, 0) <= {last}"
            for unit, last in limits.items()
            if (column := table.pointer(unit))
        )
        yield (
            _quoted(f"log {event} on {table.name}"),
            f"AFTER {event} ON main.{_quoted(table.name)} WHEN {is_about_old_text or 1} "
            f"BEGIN {''.join(map(log, rows))} END",
        )


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _text(name: str) -> str:
    return "'" + name.replace("'", "''") + "'"
