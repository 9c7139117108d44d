"""Merged work names each answer by its sentence and its question, which was always question 1."""

import json

import sqlite_utils


def upgrade(database: sqlite_utils.Database) -> None:
    for row, stored in database.execute("SELECT rowid, work FROM merged_work").fetchall():
        work = json.loads(stored)
        work["choices"] = [[[sentence, 1], choice] for sentence, choice in work["choices"]]
        for version in work["versions"]:
            version["questions"] = [1] * len(version["sentences"])
            version["steps"] = [[[sentence, 1], steps] for sentence, steps in version["steps"]]
            version["blanks"] = [[sentence, 1] for sentence in version.get("blanks", ())]
            version["has_notes"] = any(note for _, _, note, _ in version["distinct"])
        database.execute("UPDATE merged_work SET work = ? WHERE rowid = ?", [json.dumps(work), row])
