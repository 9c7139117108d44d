"""Mark the titles that format 1 made up, which it did not record."""

import re

import sqlite_utils

_WORD = r"(?:[a-z]{3,}|[A-Z]{3,})"
_BILL = r"(?:H\.|S\.|House )[A-Za-z. ]* \d+"
_BILL_AND_WORDS = re.compile(rf"{_BILL}: {_WORD}(, {_WORD}){{0,2}}|{_WORD}(, {_WORD}){{2}}")
"""The forms of a guess that nobody would type. A bill's number alone may be a user's title."""


def upgrade(database: sqlite_utils.Database) -> None:
    debates = database.execute("SELECT id, key, corpus, title FROM debates WHERE title != key")
    for id, key, corpus, title in debates.fetchall():
        is_name = re.search(r"[^\W\d_]{4}", key.lower().replace("debate", ""))
        if corpus == "ConVote" or (not is_name and _BILL_AND_WORDS.fullmatch(title)):
            database.execute("UPDATE debates SET is_title_guessed = 1 WHERE id = ?", [id])
