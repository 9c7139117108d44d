"""Which tables of shares the report is to have."""

import json

from core.records.shares import ShareQuestion
from core.study.file import Study
from core.study.stored_slices import slice_from_stored, stored_slice


def reported_questions(study: Study) -> list[ShareQuestion]:
    return [
        ShareQuestion(slice_from_stored(json.loads(slice)), label, by, model)
        for slice, label, by, model in study.rows(
            "SELECT slice, label, grouped, model FROM reported_shares ORDER BY id"
        )
    ]


def set_reported(study: Study, question: ShareQuestion, is_reported: bool) -> None:
    columns = "(slice, label, grouped, model)"
    study.execute(
        f"INSERT OR IGNORE INTO reported_shares {columns} VALUES (?, ?, ?, ?)"
        if is_reported
        else f"DELETE FROM reported_shares WHERE {columns} = (?, ?, ?, ?)",
        [json.dumps(stored_slice(question.slice)), question.label, question.by, question.model],
    )
