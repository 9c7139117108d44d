"""Format 1 stored each evaluation as finished tables. This takes the numbers back out of them."""

import json
import re
from collections.abc import Iterator
from typing import Any

import sqlite_utils

Stored = dict[str, Any]

_TABLE = """
CREATE TABLE measurements (
    id             INTEGER PRIMARY KEY,
    task           TEXT NOT NULL REFERENCES evaluations ON DELETE CASCADE,
    subject        TEXT NOT NULL,
    name           TEXT NOT NULL,
    scope          TEXT NOT NULL,
    figures        TEXT NOT NULL,
    remarks        TEXT NOT NULL,
    failure        TEXT NOT NULL,
    predictions_of TEXT NOT NULL
);
ALTER TABLE evaluations ADD COLUMN settings TEXT NOT NULL DEFAULT '{}';
"""
_INSERT = """
INSERT INTO measurements (task, subject, name, scope, figures, remarks, failure, predictions_of)
VALUES (:task, :subject, :name, :scope, :figures, :remarks, :failure, :predictions_of)
"""
_SUBJECTS = {
    "classes": "class",
    "dropped": "pruning",
    "spread": "spread",
    "links": "links",
    "party": "party",
}
_REMARKS = {
    "It needs sentences judged": "needs-judgments",
    "It needs opinions judged": "needs-judgments",
    "It needs more text": "needs-text",
    "It needs several articles of each of these two types": "needs-both-types",
    "Needs the speakers' parties": "needs-parties",
    "Without WordNet, similarity": "without-wordnet",
    "Most typed articles hold": "keeps-judged-articles",
    "It is not scored on the": "without-fitted-sentences",
    "Each sentence that starter was fitted on": "fitted-sentences-held-out",
}
_NAMES = {
    "reference ⇒ agreement, θ = 0": "agreement-zero",
    "reference ⇒ agreement, θ = μ": "agreement-mu",
    "reference ⇒ same party, θ = 0": "party-zero",
    "reference ⇒ same party, θ = μ": "party-mu",
    "similarity ⇒ agreement": "similarity",
    "votes with the party's majority": "loyalty",
}
_STANDARD = r"(?:standard|the) (A|B|majority|adjudicated)(?: standard)?"


def upgrade(database: sqlite_utils.Database) -> None:
    database.executescript(_TABLE)
    for task, result in database.execute("SELECT task, result FROM evaluations").fetchall():
        stored = json.loads(result)
        settings = json.dumps(_settings(stored["tables"][0]["note"]))
        database.execute("UPDATE evaluations SET settings = ? WHERE task = ?", [settings, task])
        for measurement in _stance(stored) if task == "stance" else _opinion(stored):
            as_json = {key: json.dumps(measurement[key]) for key in ("scope", "figures", "remarks")}
            database.execute(_INSERT, {**measurement, **as_json, "task": task})
    database.execute("ALTER TABLE evaluations DROP COLUMN result")


def _settings(note: str) -> dict[str, object]:
    settings: dict[str, object] = {}
    for name, pattern in {
        "folds": r"^In (\d+) folds",
        "articles_per_type": r"with up to ([\d,]+) of each type",
        "draws": r"The answers of (\d+) draws",
        "seed": r"folded by seed (-?\d+)",
    }.items():
        if found := re.search(pattern, note):
            settings[name] = _number(found[1])
    if found := re.match(r"Against (?!TextBlob's and VADER's)(.*), without the seeds", note):
        settings["word_list"] = found[1]
    if "A speaker counts once" in note:
        settings["split"] = "folds" if "seed" in settings else "fixed"
    return settings


def _opinion(stored: Stored) -> Iterator[Stored]:
    for table in stored["tables"]:
        for row in table["rows"]:
            scope = {key: cell for key, cell in row["cells"].items() if isinstance(cell, str)}
            if stored["task"] == "documents":
                is_two = scope.get("types") == "news against editorial"
                scope["types"] = "two" if is_two or table["key"] == "two_types" else "all"
            if found := re.fullmatch(r"([\d,]+) pairs?", row["name"]):
                scope["pairs"] = str(_number(found[1]))
                row["name"] = "orientation"
            yield _from_row(table["key"], row, scope)
    yield from _standards(stored["tables"][0]["note"])


def _standards(note: str) -> Iterator[Stored]:
    for clause in note.partition(" Here, ")[2].split("; "):
        names = [name.lower() for name in re.findall(_STANDARD, clause)]
        if found := re.search(r"leaves out ([\d,]+)", clause):
            yield _measurement("standard", names[0], figures={"left_out": [_number(found[1])]})
        elif "is the same as" in clause:
            yield _measurement("standard", names[0], scope={"same_as": names[1]})
        elif names:
            yield _measurement("standard", names[0], remarks=["nothing-to-score"])


def _stance(stored: Stored) -> Iterator[Stored]:
    for table in stored["tables"]:
        key, corpus = table["key"].partition(": ")[0], table["title"].partition(": ")[2]
        if key == "stance":
            sizes = re.findall(r"\d[\d,]*", table["note"])
            units = ("speeches", "speakers", "debates")
            counts = {unit: [_number(size)] for unit, size in zip(units, sizes, strict=False)}
            remarks = ["whole-of-convote"] if "As in published work" in table["note"] else []
            yield _measurement("corpus", corpus, figures=counts, remarks=remarks)
        for row in table["rows"]:
            # Every other note of a stance row follows from the figures.
            row["note"] = row["note"] if row["note"].startswith("Needs") else ""
            yield _from_row(key, row, {"corpus": corpus})

    if found := re.search(r"Not scored, having [^:]*: (.*)\.$", stored["tables"][0]["note"]):
        yield _measurement("corpus", found[1], remarks=["nothing-to-score"])
    for plot in stored["plots"]:
        for name, line in plot["lines"].items():
            for choice, value in zip(plot["categories"], line, strict=True):
                scope = {"corpus": plot["title"].partition(": ")[2], "choice": choice}
                figures = {} if value is None else {"speech_accuracy": [value]}
                yield _measurement("development fold", name, scope=scope, figures=figures)


def _from_row(table: str, row: Stored, scope: dict[str, str]) -> Stored:
    note = row["note"]
    figures = {
        key: [cell["value"], *(cell["interval"] or ())]
        for key, cell in row["cells"].items()
        if isinstance(cell, dict) and cell["value"] is not None and "published" not in key
    }
    if table == "dropped":
        figures["stopped_early"], note = [int(bool(note))], ""
    if found := re.search(r"It is not scored on the ([\d,]+)", note):
        figures["fitted"] = [_number(found[1])]
    remarks = [code for words, code in _REMARKS.items() if words in note]
    return _measurement(
        _SUBJECTS.get(table, "model"),
        _NAMES.get(row["name"]) or row["name"],
        scope=scope,
        figures=figures,
        remarks=remarks,
        failure="" if remarks else note,
        predictions_of=row["errors"]["model"].removeprefix("polarity-") if row["errors"] else "",
    )


def _measurement(subject: str, name: str, **rest: object) -> Stored:
    empty = {"scope": {}, "figures": {}, "remarks": [], "failure": "", "predictions_of": ""}
    return {"subject": subject, "name": name, **empty, **rest}


def _number(written: str) -> int:
    return int(written.replace(",", ""))
