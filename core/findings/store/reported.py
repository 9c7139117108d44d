"""Which tables of shares the report is to have."""

from dataclasses import replace

from core.base.serialising import from_json, to_json
from core.coding.store.codebook import load_codebook
from core.findings.shares import NO_MODEL, ShareQuestion
from core.models.runs import Task
from core.models.store.runs import current_run
from core.study.file import Study


def reported_questions(study: Study) -> list[ShareQuestion]:
    return list(dict.fromkeys(_by_id(study).values()))


def set_reported(study: Study, question: ShareQuestion, is_reported: bool) -> None:
    """Put a table and its figure into the report, or take them out."""
    with study.transaction():
        alike = [(id,) for id, each in _by_id(study).items() if each == question]
        study.execute_many("DELETE FROM reported_shares WHERE id = ?", alike)
        if is_reported:
            study.execute("INSERT INTO reported_shares (question) VALUES (?)", [to_json(question)])


def _by_id(study: Study) -> dict[int, ShareQuestion]:
    """Each as it would be asked today: its label may have been renamed, and its model removed."""
    codebook, questions = load_codebook(study), {}
    for id, stored in study.rows("SELECT id, question FROM reported_shares ORDER BY id"):
        asked = from_json(ShareQuestion, stored)
        run = current_run(study, Task.SENTENCES, asked.model)
        model = run.model.name if run else NO_MODEL
        questions[id] = replace(asked, label=codebook.current(asked.label), model=model)
    return questions
