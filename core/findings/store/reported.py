"""Which tables of shares the report is to have."""

import json

from core.coding.store.codebook import load_codebook
from core.corpus.store.slices import slice_from_stored, stored_slice
from core.findings.shares import NO_MODEL, ShareQuestion
from core.models.runs import Task
from core.models.store.runs import current_run
from core.study.file import Study


def reported_questions(study: Study) -> list[ShareQuestion]:
    return list(dict.fromkeys(_by_id(study).values()))


def set_reported(study: Study, question: ShareQuestion, is_reported: bool) -> None:
    with study.transaction():
        alike = [(id,) for id, each in _by_id(study).items() if each == question]
        study.execute_many("DELETE FROM reported_shares WHERE id = ?", alike)
        if is_reported:
            stored = json.dumps(stored_slice(question.slice))
            study.execute(
                """INSERT OR IGNORE INTO reported_shares (slice, label, grouped, model)
                   VALUES (?, ?, ?, ?)""",
                [stored, question.label, question.by, question.model],
            )


def _by_id(study: Study) -> dict[int, ShareQuestion]:
    """Each as it would be asked today: its label may have been renamed, and its model removed."""
    codebook, questions = load_codebook(study), {}
    for id, slice, label, by, model in study.rows(
        "SELECT id, slice, label, grouped, model FROM reported_shares ORDER BY id"
    ):
        run = current_run(study, Task.SENTENCES, model)
        chosen, model = slice_from_stored(json.loads(slice)), run.model.name if run else NO_MODEL
        questions[id] = ShareQuestion(chosen, codebook.current(label), by, model)
    return questions
