"""The people who judge, known by any name that they have had."""

from core.records.errors import Refusal
from core.records.rounds import name_key, tidy_name
from core.records.wording import listed
from core.study.file import Study

LONGEST_NAME = 100


def evaluator_names(study: Study) -> dict[int, str]:
    """By id, in the order in which they joined."""
    return dict(study.rows("SELECT id, name FROM evaluators ORDER BY id"))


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


def ensure_evaluator(study: Study, name: str) -> int:
    found = find_evaluator(study, name)
    if found is None:
        with study.transaction():
            found = study.insert("INSERT INTO evaluators (name) VALUES (?)", [tidy_name(name)])
            set_name(study, found, name)
    return found


def set_name(study: Study, evaluator_id: int, name: str) -> None:
    """Earlier names still lead to the evaluator, until someone else is given them."""
    name = tidy_name(name)
    if not name:
        raise Refusal("An evaluator's name can't be empty.")
    if len(name) > LONGEST_NAME:
        raise Refusal(f"“{name[:40]}…” is too long for a name: the most is {LONGEST_NAME} letters.")
    with study.transaction():
        study.execute("UPDATE evaluators SET name = ? WHERE id = ?", [name, evaluator_id])
        study.execute(
            "INSERT OR REPLACE INTO evaluator_names VALUES (?, ?)", [name_key(name), evaluator_id]
        )


def remove_idle_evaluators(study: Study) -> None:
    """Forget those who have neither a block nor a judgment."""
    study.execute(
        """DELETE FROM evaluators
           WHERE id NOT IN (SELECT evaluator_id FROM blocks)
             AND id NOT IN (SELECT evaluator_id FROM judgments)"""
    )
