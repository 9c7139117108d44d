"""Every change to a stored debate's details, votes and speakers. Its speeches never change."""

import json
from collections.abc import Collection, Mapping

from core.records.debates import Debate, DebateDetails, Side
from core.study.debates import OF_DEBATE
from core.study.file import Study

DIVISION = "division"
"""Among a debate's edited columns, this says that a person chose the division."""


def load_details(study: Study, key: str) -> DebateDetails:
    sql = "SELECT title, date, motion, mover, mover_party FROM debates WHERE key = ?"
    return DebateDetails(*study.rows(sql, [key])[0])


def set_details(study: Study, key: str, details: DebateDetails) -> None:
    study.execute(
        "UPDATE debates SET title = ?, date = ?, motion = ?, mover = ?, mover_party = ?"
        " WHERE key = ?",
        [details.title, details.date, details.motion, details.mover, details.mover_party, key],
    )


def is_title_guessed(study: Study, key: str) -> bool:
    return bool(study.value("SELECT is_title_guessed FROM debates WHERE key = ?", [key]))


def confirm_title(study: Study, key: str) -> None:
    study.execute("UPDATE debates SET is_title_guessed = 0 WHERE key = ?", [key])


def edited_columns(study: Study, key: str) -> set[str]:
    return set(json.loads(study.value("SELECT edited FROM debates WHERE key = ?", [key])))


def mark_edited(study: Study, key: str, columns: Collection[str]) -> None:
    edited = sorted({*edited_columns(study, key), *columns})
    study.execute("UPDATE debates SET edited = ? WHERE key = ?", [json.dumps(edited), key])


def set_votes(study: Study, key: str, votes: Mapping[str, Side], division: str) -> None:
    """Replace all of a debate's votes, and say which division they come from, if any."""
    study.execute("UPDATE debates SET division = ? WHERE key = ?", [division, key])
    speakers = study.column(f"SELECT speaker FROM speakers WHERE {OF_DEBATE}", [key])
    study.execute_many(
        f"UPDATE speakers SET vote = ? WHERE {OF_DEBATE} AND speaker = ?",
        ((votes.get(speaker), key, speaker) for speaker in speakers),
    )


def parties_of_corpus(study: Study, key: str) -> set[str]:
    """The parties in the corpus that this debate belongs to, as it spells them."""
    parties = study.column(
        """SELECT DISTINCT party FROM speakers JOIN debates ON id = debate_id
           WHERE party NOT NULL AND corpus = (SELECT corpus FROM debates WHERE key = ?)""",
        [key],
    )
    return set(parties)


def set_own_parties(study: Study, key: str, parties: Mapping[str, str]) -> None:
    _set_own(study, key, "own_party", parties)


def set_own_seats_and_ids(study: Study, debate: Debate) -> None:
    _set_own(study, debate.key, "own_seat", debate.seats)
    _set_own(study, debate.key, "own_id", debate.ids)


def stored_state(study: Study, key: str) -> list[tuple[object, ...]]:
    """All that these functions can change, to tell whether an import changed any of it."""
    queries = (
        "SELECT * FROM debates WHERE key = ?",
        f"SELECT * FROM speakers WHERE {OF_DEBATE}",
        f"SELECT * FROM divisions WHERE {OF_DEBATE}",
    )
    return [tuple(row) for sql in queries for row in study.rows(sql, [key])]


def _set_own(study: Study, key: str, column: str, values: Mapping[str, str]) -> None:
    study.execute_many(
        f"UPDATE speakers SET {column} = ? WHERE {OF_DEBATE} AND speaker = ?",
        ((value, key, speaker) for speaker, value in values.items()),
    )
