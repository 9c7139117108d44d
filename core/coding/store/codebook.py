"""The codebook as a study or a packet stores it."""

import json

from core.coding.codebook.labels import Codebook, Fate, FormerLabel, Label, parse_meaning
from core.study.database import Database


def load_codebook(file: Database) -> Codebook:
    labels = (
        Label(
            label=row["label"],
            name=row["name"],
            key=row["key"],
            definition=row["definition"],
            examples=tuple(json.loads(row["examples"])),
            group=row["group_name"],
            means=parse_meaning(row["means"]) if row["means"] else None,
            short_name=row["short_name"],
        )
        for row in file.rows("SELECT * FROM labels ORDER BY position")
    )
    former = file.rows("SELECT former, fate, successor FROM former_labels ORDER BY rowid")
    spellings = file.rows("SELECT spelling, label FROM former_spellings ORDER BY rowid")
    return Codebook(
        tuple(labels),
        tuple(FormerLabel(label, Fate(fate), successor) for label, fate, successor in former),
        tuple((spelling, label) for spelling, label in spellings),
    )


def store_codebook(file: Database, codebook: Codebook) -> None:
    with file.transaction():
        for table in ("labels", "former_labels", "former_spellings"):
            file.execute(f"DELETE FROM {table}")
        file.execute_many(
            """INSERT INTO labels
                   (label, name, short_name, key, definition, examples, group_name, means)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            map(_values, codebook),
        )
        file.execute_many(
            "INSERT INTO former_labels (former, fate, successor, label) VALUES (?, ?, ?, ?)",
            [(f.label, f.fate, f.successor, codebook.current(f.label)) for f in codebook.former],
        )
        file.execute_many(
            "INSERT INTO former_spellings (spelling, label) VALUES (?, ?)",
            codebook.former_spellings,
        )


def codebook_revision(study: Database) -> int:
    """How often a study's codebook has been changed. It is 0 for the default, untouched."""
    return int(study.value("SELECT value FROM settings WHERE name = 'codebook_revision'") or 0)


def revise_codebook(study: Database, codebook: Codebook) -> None:
    with study.transaction():
        store_codebook(study, codebook)
        study.execute(
            "INSERT OR REPLACE INTO settings (name, value) VALUES ('codebook_revision', ?)",
            [codebook_revision(study) + 1],
        )


def stored_labels(study: Database) -> set[str]:
    """The labels that people and imported models have given, as they were stored."""
    return set(
        study.column(
            """SELECT label FROM (
                   SELECT label FROM judgments
                   UNION SELECT label FROM rulings
                   UNION SELECT label FROM answer_keys
                   UNION SELECT label FROM corrections
                   UNION SELECT value FROM current_runs, json_each(classes)
                       WHERE saw_labels NOT NULL
               ) WHERE label IS NOT NULL"""
        )
    )


def _values(label: Label) -> tuple[object, ...]:
    names = label.label, label.name, label.short_name, label.key
    return *names, label.definition, json.dumps(label.examples), label.group, label.means
