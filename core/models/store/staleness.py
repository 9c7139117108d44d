"""Whether a run or an evaluation is out of date, which it is once anything that it read changes.

Each of its inputs has a mark, which is quick to find and changes whenever the input does. For rows
that are only ever added, that is the highest id. Every other change is counted by a trigger, beside
its table in the schema. A result keeps the marks that its inputs had when it began.
"""

from collections.abc import Iterable, Mapping

from core.models.runs import Input
from core.study.file import Study

Marks = Mapping[str, str]
"""By input."""


def _setting(name: str) -> str:
    return f"SELECT value FROM settings WHERE name = '{name}'"


def _own_runs(task: str) -> str:
    """A language model's run grows under one id, so its mark also counts its replies."""
    replies = "SELECT ':' || nullif(count(request), 0) FROM asked_sentences WHERE run_id = id"
    return f"""SELECT group_concat(id || coalesce(({replies}), '')) FROM (
        SELECT id FROM current_runs WHERE task = '{task}' AND saw_labels NOT NULL
        AND question_id IN (0, :question) ORDER BY id)"""


_BEARING = """(
    SELECT :question UNION SELECT depends_on FROM conditions WHERE question_id = :question
    UNION SELECT id FROM questions WHERE position = 1)"""
"""The question, those that decide whether it is asked, and the first, which holds the flags."""

_QUERIES = {
    Input.TEXT: ["SELECT max(id) FROM documents", _setting("text_changes")],
    Input.ARTICLES: [
        "SELECT max(id) FROM documents INDEXED BY document_descriptions WHERE kind = 'article'",
        _setting("article_changes"),
    ],
    Input.LABELS: [
        f"SELECT max(id) FROM judgments WHERE +question_id IN {_BEARING}",
        f"SELECT max(id) FROM rulings WHERE +question_id IN {_BEARING}",
        "SELECT max(id) FROM corrections WHERE teaches AND question_id = :question",
        "SELECT group_concat(id) FROM history WHERE kind = 'merge' AND undone_at NOT NULL",
        "SELECT group_concat(sentence_id) FROM draws WHERE is_dropped",
        "SELECT group_concat(evaluator_id) FROM exclusions",
        _setting("codebook_revision"),
    ],
    Input.DEBATES: [
        "SELECT max(document_id) FROM speeches",
        _setting("debate_changes"),
        _setting("bill_words"),
    ],
    Input.CORRECTED_REFERENCES: [
        """SELECT group_concat(json_array(speech, mention, target, reading))
           FROM (SELECT * FROM reference_corrections ORDER BY debate, speech, mention)"""
    ],
    Input.OWN_SENTENCE_MODELS: [_own_runs("sentences")],
    Input.OWN_ARTICLE_MODELS: [_own_runs("documents")],
    Input.OWN_SPEAKER_MODELS: [_own_runs("stance")],
}


def current_marks(study: Study, inputs: Iterable[Input]) -> dict[str, str]:
    about = {"question": study.question_id}
    return {
        each: study.value(f"SELECT json_array(({'), ('.join(_QUERIES[each])}))", about)
        for each in inputs
    }


def is_stale(study: Study, kept: Marks) -> bool:
    return kept != current_marks(study, map(Input, kept))
