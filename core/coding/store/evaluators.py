"""The people who judge, known by any name that they have had."""

from collections.abc import Sequence

from core.base.errors import Refusal
from core.base.wording import listed
from core.coding.judgments import Judgment
from core.coding.rounds.protocol import Exclusion, name_key, tidy_name
from core.study.database import now
from core.study.file import Study

LONGEST_NAME = 100

_WOULD_COUNT = """(
    SELECT j.* FROM standing_judgments j
    LEFT JOIN draws d USING (sentence_id) LEFT JOIN rounds r ON r.id = d.round_id
    WHERE NOT coalesce(d.is_dropped OR r.is_practice, 0))"""
"""The labels outside practice that would count if nobody were excluded."""


def evaluator_names(study: Study) -> dict[int, str]:
    """The evaluators' names by id, in the order in which they joined."""
    return dict(
        study.rows(
            """SELECT id, name FROM evaluators
           ORDER BY (SELECT min(id) FROM arrivals WHERE evaluator_id = evaluators.id)"""
        )
    )


def names_of_block_holders(study: Study) -> dict[str, int]:
    """The ids of the evaluators who have a block, by each name that they have had."""
    return dict(
        study.rows(
            """SELECT key, evaluator_id FROM evaluator_names
               WHERE evaluator_id IN (SELECT evaluator_id FROM blocks)"""
        )
    )


def names_ever_had(study: Study) -> dict[str, int]:
    """Every evaluator's id, by each name that they have had, case-folded."""
    return dict(study.rows("SELECT key, evaluator_id FROM evaluator_names"))


def find_evaluator(study: Study, name: str) -> int | None:
    found: int | None = study.value(
        "SELECT evaluator_id FROM evaluator_names WHERE key = ?", [name_key(name)]
    )
    return found


def require_evaluator(study: Study, name: str) -> int:
    found = find_evaluator(study, name)
    if found is None:
        names = evaluator_names(study).values()
        known = f"Its evaluators are {listed(names, 12)}." if names else "Draw blocks first."
        raise Refusal(f"{study.path} has no evaluator called “{name}”. {known}")
    return found


def ensure_evaluator(study: Study, name: str, merge: int | None = None) -> int:
    """An evaluator's id. A newcomer is added, and `merge` is the merge that brings them, if any."""
    with study.transaction():
        found = find_evaluator(study, name)
        if found is None:
            found = study.insert("INSERT INTO evaluators (name) VALUES (?)", [tidy_name(name)])
            set_name(study, found, name)
        study.execute(
            """INSERT INTO arrivals (evaluator_id, history_id) SELECT ?1, ?2 WHERE NOT EXISTS (
                   SELECT 1 FROM arrivals WHERE evaluator_id = ?1 AND history_id IS ?2)""",
            [found, merge],
        )
    return found


def set_name(study: Study, evaluator_id: int, name: str) -> None:
    """Name an evaluator. Their earlier names still find them, until someone else takes one."""
    name = tidy_name(name)
    if not name:
        raise Refusal("An evaluator's name can't be empty.")
    if len(name) > LONGEST_NAME:
        raise Refusal(f"“{name[:40]}…” is too long for a name: the most is {LONGEST_NAME} letters.")
    with study.transaction():
        study.execute("UPDATE evaluators SET name = ? WHERE id = ?", [name, evaluator_id])
        study.execute(
            "INSERT OR REPLACE INTO evaluator_names (key, evaluator_id) VALUES (?, ?)",
            [name_key(name), evaluator_id],
        )


def remove_idle_evaluators(study: Study) -> None:
    """Forget those who have neither a block nor a judgment.

    An excluded evaluator stays, so that their work doesn't count if it is merged again.
    """
    study.execute(
        """DELETE FROM evaluators
           WHERE id NOT IN (SELECT evaluator_id FROM blocks)
             AND id NOT IN (SELECT evaluator_id FROM exclusions)
             AND id NOT IN (SELECT evaluator_id FROM judgments WHERE evaluator_id NOT NULL)"""
    )


def exclusions(study: Study) -> dict[int, Exclusion]:
    """The exclusions, by the evaluator's id."""
    rows = study.rows(
        f"""SELECT e.id, e.name, x.reason,
                  (SELECT count(*) FROM {_WOULD_COUNT} WHERE evaluator_id = e.id)
           FROM exclusions x JOIN evaluators e ON e.id = x.evaluator_id ORDER BY e.id"""
    )
    return {id: Exclusion(name, reason, judgments) for id, name, reason, judgments in rows}


def excluded_judgments(study: Study) -> list[Judgment]:
    rows = study.rows(
        f"""SELECT j.sentence_id, s.document_id, e.name, j.label, j.seconds
           FROM exclusions JOIN {_WOULD_COUNT} j USING (evaluator_id)
           JOIN evaluators e ON e.id = j.evaluator_id JOIN sentences s ON s.id = j.sentence_id
           WHERE j.question_id = ?""",
        [study.question_id],
    )
    return [Judgment(*row) for row in rows]


def excluded_ids(study: Study) -> list[int]:
    return study.column("SELECT evaluator_id FROM exclusions ORDER BY evaluator_id")


def add_exclusion(study: Study, evaluator_id: int, reason: str) -> None:
    study.execute(
        "INSERT OR REPLACE INTO exclusions (evaluator_id, reason, made_at) VALUES (?, ?, ?)",
        [evaluator_id, reason, now()],
    )


def remove_exclusion(study: Study, evaluator_id: int) -> bool:
    return bool(study.execute("DELETE FROM exclusions WHERE evaluator_id = ?", [evaluator_id]))


def evaluators_for_work(study: Study, names: Sequence[str]) -> list[int]:
    """The ids of people who are to be given sentences. Newcomers join the study."""
    ids = [ensure_evaluator(study, name) for name in names]
    for evaluator_id in set(ids).intersection(excluded_ids(study)):
        raise Refusal(
            f"{evaluator_names(study)[evaluator_id]} is excluded, so their work would not count. "
            "Include them again, or name someone else."
        )
    return ids
