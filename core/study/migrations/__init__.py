"""Upgrades of older studies and packets. This package is imported only when one is due.

The folder `study_2` holds the steps from format 1 to format 2, and likewise `packet_2`. They run
in the order of their names. A step is an SQL script, or a module with `upgrade(database)`, which
gets a `sqlite_utils.Database` whose transaction is already open.

A step deals with tables and their rows. Views, triggers and indexes hold no data of their own, so
they are rebuilt from the current schema, and a step can't read a view. Write the SQL by hand:
`Table.transform()` drops triggers and fails on some tables without a rowid. Once a format is
released its steps never change, so they use nothing of Aisle's that may.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from importlib import import_module
from importlib.resources import files
from importlib.resources.abc import Traversable

import sqlite_utils

Step = Callable[[sqlite_utils.Database], None]


def migrate(connection: sqlite3.Connection, noun: str, versions: range, schema: str) -> None:
    """Take a file through each of these versions, inside the caller's transaction."""
    database = sqlite_utils.Database(connection, recursive_triggers=False, execute_plugins=False)
    with closing(sqlite3.connect(":memory:")) as fresh:
        fresh.executescript(schema)
        wanted = _derived_objects(fresh)

    for (kind, name), sql in _derived_objects(connection).items():
        if kind != "index" or wanted.get((kind, name)) != sql:  # a large index is slow to rebuild
            connection.execute(f"""DROP {kind} IF EXISTS "{name.replace('"', '""')}" """)

    for version in versions:
        _migrations(f"{noun}_{version}").apply(database)

    kept = _derived_objects(connection)
    for key, sql in wanted.items():
        if key not in kept:
            connection.execute(sql)
    connection.execute(f"PRAGMA user_version = {versions[-1]}")


def _derived_objects(connection: sqlite3.Connection) -> dict[tuple[str, str], str]:
    """The SQL of each view, trigger and index, by kind and name."""
    rows = connection.execute(
        "SELECT type, name, sql FROM sqlite_schema"
        " WHERE type != 'table' AND sql NOT NULL ORDER BY rowid"
    )
    return {(kind, name): sql for kind, name, sql in rows}


def _migrations(folder: str) -> sqlite_utils.Migrations:
    migrations = sqlite_utils.Migrations(folder)
    for file in sorted(files(__name__).joinpath(folder).iterdir(), key=lambda file: file.name):
        if file.name.endswith((".sql", ".py")) and not file.name.startswith("_"):
            migrations(name=file.name)(_step(folder, file))
    return migrations


def _step(folder: str, file: Traversable) -> Step:
    def run(database: sqlite_utils.Database) -> None:
        if file.name.endswith(".sql"):
            database.executescript(file.read_text(encoding="utf-8"))
        else:
            import_module(f"{__name__}.{folder}.{file.name.removesuffix('.py')}").upgrade(database)

    return run
