"""The codebook as a study or a packet stores it."""

import json
from collections import defaultdict
from dataclasses import asdict
from typing import Any

from core.coding.codebook.labels import Fate, FormerLabel, Label, parse_meaning
from core.coding.codebook.questions import Codebook, Condition, Kind, Question
from core.corpus.units import Unit, unit_of
from core.study.database import Database
from core.study.file import Study


def load_codebook(study: Study) -> Codebook:
    return codebook_in(study, unit_of(study))


def codebook_in(file: Database, unit: Unit) -> Codebook:
    rows = file.rows("SELECT * FROM questions ORDER BY position")
    return Codebook(tuple(_question(file, row, unit) for row in rows))


def load_question(study: Study) -> Question:
    """The question that the study is about."""
    [row] = study.rows("SELECT * FROM questions WHERE id = ?", [study.question_id])
    return _question(study, row, unit_of(study))


def about(study: Study, question: str | None) -> Study:
    """The study, about the question that a user named, if they named one."""
    return study.about(load_codebook(study).require(question).id) if question else study


def about_each_question(study: Study) -> list[Study]:
    return [study.about(id) for id in question_names(study)]


def question_names(study: Study) -> dict[int, str]:
    """By id, in the codebook's order."""
    return dict(study.rows("SELECT id, name FROM questions ORDER BY position"))


def _question(file: Database, row: Any, unit: Unit) -> Question:
    def own(columns: str, table: str) -> list[Any]:
        sql = f"SELECT {columns} FROM {table} WHERE question_id = ? ORDER BY rowid"
        return file.rows(sql, [row["id"]])

    former = own("former, fate, successor", "former_labels")
    condition = json.loads(row["asked_if"])
    return Question(
        tuple(map(_label, own("*", "labels"))),
        tuple(FormerLabel(label, Fate(fate), next) for label, fate, next in former if fate),
        tuple(map(tuple, own("spelling, label", "former_spellings"))),
        name=row["name"],
        kind=Kind(row["kind"]),
        wording=row["wording"],
        asked_if=condition and Condition(condition["question"], tuple(condition["labels"])),
        former_names=tuple(json.loads(row["former_names"])),
        unit=unit,
        id=row["id"],
    )


def _label(row: Any) -> Label:
    return Label(
        label=row["label"],
        name=row["name"],
        key=row["key"],
        definition=row["definition"],
        examples=tuple(json.loads(row["examples"])),
        group=row["group_name"],
        means=parse_meaning(row["means"]) if row["means"] else None,
        short_name=row["short_name"],
        is_off_scale=bool(row["is_off_scale"]),
    )


def store_codebook(file: Database, codebook: Codebook) -> None:
    """Replace the codebook. A question without an id gets one."""
    with file.transaction():
        for table in ("questions", "labels", "former_labels", "former_spellings", "conditions"):
            file.execute(f"DELETE FROM {table}")
        ids = {it.name: _add_question(file, place, it) for place, it in enumerate(codebook, 1)}
        file.execute_many(
            "INSERT INTO conditions (question_id, depends_on, labels) VALUES (?, ?, ?)",
            [
                (ids[question.name], ids[earlier.name], f";{';'.join(condition.labels)};")
                for question in codebook
                for earlier, condition in codebook.conditions(question)
            ],
        )


def _add_question(file: Database, position: int, question: Question) -> int:
    id = file.insert(
        """INSERT INTO questions (id, position, name, kind, wording, asked_if, former_names)
           VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?)""",
        [
            *(question.id, position, question.name, question.kind, question.wording),
            json.dumps(question.asked_if and asdict(question.asked_if)),
            json.dumps(question.former_names),
        ],
    )
    file.execute_many(
        """INSERT INTO labels (question_id, label, name, short_name, key, definition, examples,
                               group_name, means, is_off_scale)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [(id, *_values(label)) for label in question],
    )
    file.execute_many(
        """INSERT INTO former_labels (question_id, former, fate, successor, label)
           VALUES (?, ?, ?, ?, ?)""",
        [
            (id, it.label, it.fate, it.successor, question.current(it.label))
            for it in question.former
        ],
    )
    file.execute_many(
        "INSERT INTO former_spellings (question_id, spelling, label) VALUES (?, ?, ?)",
        [(id, *each) for each in question.former_spellings],
    )
    return id


def _values(label: Label) -> tuple[object, ...]:
    names = label.label, label.name, label.short_name, label.key
    examples = json.dumps(label.examples)
    return *names, label.definition, examples, label.group, label.means, label.is_off_scale


def codebook_revision(study: Study) -> int:
    """How often a study's codebook has been changed. It is 0 for the default, untouched."""
    return int(study.setting("codebook_revision", "0"))


def store_revision(study: Study, codebook: Codebook) -> None:
    with study.transaction():
        store_codebook(study, codebook)
        for question in (each for each in load_codebook(study) if each.is_multiple):
            _respell_sets(study.about(question.id), question)
        study.execute(
            "INSERT OR REPLACE INTO settings (name, value) VALUES ('codebook_revision', ?)",
            [codebook_revision(study) + 1],
        )


def _respell_sets(study: Study, question: Question) -> None:
    """Let the views follow a set whose labels have been renamed, merged or put in another order."""
    predicted = study.column(
        """SELECT DISTINCT label FROM sentence_predictions
           WHERE run_id IN (SELECT id FROM current_runs WHERE question_id = ?)""",
        [question.id],
    )
    sets = {*stored_labels(study)[question.id], *predicted}
    study.execute_many(
        "INSERT OR IGNORE INTO former_labels (question_id, former, label) VALUES (?, ?, ?)",
        [(question.id, it, now) for it in sets if (now := question.current(it)) != it],
    )


def stored_labels(study: Study) -> dict[int, set[str]]:
    """By question, the answers that people and imported models have given, as they were stored."""
    stored: dict[int, set[str]] = defaultdict(set)
    for question, label in study.rows(
        """SELECT question_id, label FROM judgments
           UNION SELECT question_id, label FROM rulings
           UNION SELECT question_id, label FROM answer_keys
           UNION SELECT question_id, label FROM corrections
           UNION SELECT question_id, value FROM current_runs, json_each(classes)
               WHERE saw_labels NOT NULL AND NOT is_chat
           UNION SELECT question_id, label FROM current_runs r
               CROSS JOIN sentence_predictions ON run_id = r.id WHERE is_chat"""
    ):
        stored[question] |= {label} - {None}
    return stored
