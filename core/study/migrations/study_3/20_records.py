"""Store each record as JSON with the names of its own fields, and evaluations by their split."""

import json
from typing import Any

import sqlite_utils

_TABLES = """
ALTER TABLE evaluations RENAME TO old_evaluations;
CREATE TABLE evaluations (
    id         INTEGER PRIMARY KEY,
    task       TEXT NOT NULL,
    split      TEXT NOT NULL,
    inputs     TEXT NOT NULL,
    made_at    TEXT NOT NULL,
    evaluation TEXT NOT NULL,
    UNIQUE (task, split)
);
ALTER TABLE reported_shares RENAME TO old_shares;
CREATE TABLE reported_shares (
    id       INTEGER PRIMARY KEY,
    question TEXT NOT NULL
);
"""


def upgrade(database: sqlite_utils.Database) -> None:
    for table, column, convert in (
        ("rounds", "protocol", _protocol),
        ("graphs", "mover", _mover),
        ("runs", "settings", _run_config),
    ):
        rows = database.execute(f"SELECT id, {column} FROM {table} WHERE {column} NOT NULL")
        for id, old in rows.fetchall():
            new = json.dumps(convert(json.loads(old)))
            database.execute(f"UPDATE {table} SET {column} = ? WHERE id = ?", [new, id])

    database.executescript(_TABLES)
    for row in list(database.query("SELECT * FROM old_evaluations")):
        measurements = database.query(
            "SELECT * FROM measurements WHERE task = ? ORDER BY id", [row["task"]]
        )
        settings = json.loads(row["settings"])
        if "articles_per_type" in settings:
            settings["split"] = "folds" if "folds" in settings else "fixed"
        evaluation = {
            "task": row["task"],
            "measurements": list(map(_measurement, measurements)),
            "settings": settings,
        }
        database.execute(
            """INSERT INTO evaluations (task, split, inputs, made_at, evaluation)
               VALUES (:task, :split, :inputs, :made_at, :evaluation)""",
            row | {"split": settings.get("split", ""), "evaluation": json.dumps(evaluation)},
        )
    for id, slice, label, by, model in database.execute(
        "SELECT id, slice, label, grouped, model FROM old_shares"
    ).fetchall():
        question = {"slice": _slice(json.loads(slice)), "label": label, "by": by, "model": model}
        database.execute("INSERT INTO reported_shares VALUES (?, ?)", [id, json.dumps(question)])
    database.executescript(
        "DROP TABLE measurements; DROP TABLE old_evaluations; DROP TABLE old_shares"
    )


def _slice(old: Any) -> Any:
    return old | {"filters": [{"column": it, "values": values} for it, values in old["filters"]]}


def _protocol(old: Any) -> Any:
    return old | {"pool": _slice(old["pool"])}


def _mover(old: Any) -> Any:
    pairs: dict[str, dict[str, float]] = {}
    for party, mover_party, value in old["pairs"]:
        pairs.setdefault(party, {})[mover_party] = value
    odds = dict(zip(("mover", "same_party", "other_party"), old["odds"], strict=True))
    return {"speaker": old["speaker"], "given_party": old["party"], "odds": odds | {"pairs": pairs}}


def _run_config(old: Any) -> Any:
    if "positive_seeds" not in old:  # not the run of a built-in opinion model
        return old
    chosen = ("seed", "threshold", "word_classes", "skip_negated")
    return {
        "settings": {name: old[name] for name in chosen} | {"seed_words": None},
        "seeds": {"positive": old["positive_seeds"], "negative": old["negative_seeds"]},
    } | {name: old[name] for name in ("starter_edition", "last_sentence", "sentences")}


def _measurement(row: dict[str, Any]) -> Any:
    figures = {
        key: {"value": float(value), "interval": interval or None, "reason": ""}
        for key, (value, *interval) in json.loads(row["figures"]).items()
    }
    return (
        {name: row[name] for name in ("subject", "name", "failure", "predictions_of")}
        | {name: json.loads(row[name]) for name in ("scope", "remarks")}
        | {"figures": figures}
    )
