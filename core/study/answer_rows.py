"""An answer as both a study and a packet store it."""

import sqlite3
from datetime import datetime, timedelta

from core.records.answers import Answer
from core.study.database import now


def answer_from(row: sqlite3.Row) -> Answer:
    return Answer(row["label"], bool(row["is_flagged"]), row["note"], row["seconds"])


def answer_values(answer: Answer) -> tuple[object, ...]:
    """An answer as the values of the columns label, is_flagged, note and seconds."""
    return answer.label, answer.is_flagged, answer.note, answer.seconds


def time_after(previous: str | None) -> str:
    """Now, or just after `previous` if a clock is wrong: a time tells a change from the others."""
    if previous is None:
        return now()
    soonest = datetime.fromisoformat(previous) + timedelta(milliseconds=1)
    return max(now(), soonest.isoformat(timespec="milliseconds"))
