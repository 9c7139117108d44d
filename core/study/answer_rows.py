"""An answer as both a study and a packet store it."""

import sqlite3
from datetime import datetime, timedelta

from core.records.answers import Answer
from core.records.labels import Label
from core.study.database import now


def answer_from(row: sqlite3.Row) -> Answer:
    label = Label(row["label"]) if row["label"] else None
    return Answer(label, bool(row["is_flagged"]), row["note"], row["seconds"])


def answer_values(answer: Answer) -> tuple[object, ...]:
    """For the columns label, is_flagged, note and seconds."""
    return answer.label, answer.is_flagged, answer.note, answer.seconds


def time_after(previous: str | None) -> str:
    """Now, or just after `previous` if a clock is wrong: merging orders answers by their times."""
    if previous is None:
        return now()
    soonest = datetime.fromisoformat(previous) + timedelta(milliseconds=1)
    return max(now(), soonest.isoformat(timespec="milliseconds"))
