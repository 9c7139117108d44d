"""Which tables of shares the report is to have."""

from dataclasses import replace

from core.base.serialising import from_json, to_json
from core.coding.store.codebook import load_question
from core.findings.shares import NO_MODEL, ShareRequest
from core.models.runs import Task
from core.models.store.runs import current_run
from core.study.file import Study


def reported_requests(study: Study) -> list[ShareRequest]:
    return list(dict.fromkeys(_by_id(study).values()))


def set_reported(study: Study, request: ShareRequest, is_reported: bool) -> None:
    """Put a table and its figure into the report, or take them out."""
    with study.transaction():
        alike = [(id,) for id, each in _by_id(study).items() if each == request]
        study.execute_many("DELETE FROM reported_shares WHERE id = ?", alike)
        if is_reported:
            study.execute(
                "INSERT INTO reported_shares (request, question_id) VALUES (?, ?)",
                [to_json(request), study.question_id],
            )


def _by_id(study: Study) -> dict[int, ShareRequest]:
    """Each as it would be asked today: its label may have been renamed, and its model removed."""
    question, requests = load_question(study), {}
    for id, stored in study.rows(
        "SELECT id, request FROM reported_shares WHERE question_id = ? ORDER BY id",
        [study.question_id],
    ):
        asked = from_json(ShareRequest, stored)
        run = current_run(study, Task.SENTENCES, asked.model)
        model = run.model.name if run else NO_MODEL
        requests[id] = replace(asked, label=question.current(asked.label), model=model)
    return requests
