"""The packet file: one evaluator's block, their answers, and nothing else."""

from pathlib import Path
from typing import Self

from core.records.answers import Answer, Block, Item
from core.study.answer_rows import answer_from, answer_values, time_after
from core.study.database import Database, Format

PACKET_SUFFIX = ".aisle-packet"

_SCHEMA = """
CREATE TABLE block (
    evaluator   TEXT NOT NULL,
    guidelines  TEXT NOT NULL,
    is_practice INTEGER NOT NULL,
    bookmark    INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE items (
    position INTEGER PRIMARY KEY,
    token    TEXT NOT NULL UNIQUE,
    text     TEXT NOT NULL,
    before   TEXT NOT NULL,
    after    TEXT NOT NULL
);
CREATE TABLE answers (
    id         INTEGER PRIMARY KEY,
    token      TEXT NOT NULL REFERENCES items (token),
    label      TEXT CHECK (label IN (
        'fact', 'positive', 'negative', 'neutral', 'mixed', 'undetermined', 'uncertain'
    )),
    is_flagged INTEGER NOT NULL,
    note       TEXT NOT NULL,
    seconds    REAL,
    made_at    TEXT NOT NULL
)
"""


class Packet(Database):
    # A rollback journal keeps it one whole file at every moment, ready to be sent.
    format = Format("packet", int.from_bytes(b"AiPk"), version=1, journal_mode="DELETE")

    @classmethod
    def create(cls, path: Path, block: Block) -> Self:
        packet = cls._create(path, _SCHEMA)
        with packet.transaction():
            packet.execute(
                "INSERT INTO block (evaluator, guidelines, is_practice) VALUES (?, ?, ?)",
                [block.evaluator, block.guidelines, block.is_practice],
            )
            packet.execute_many(
                "INSERT INTO items (token, text, before, after) VALUES (?, ?, ?, ?)",
                [(item.token, item.text, item.before, item.after) for item in block.items],
            )
        return packet

    def block(self) -> Block:
        [(evaluator, guidelines, is_practice)] = self.rows(
            "SELECT evaluator, guidelines, is_practice FROM block"
        )
        rows = self.rows("SELECT token, text, before, after FROM items ORDER BY position")
        items = tuple(Item(*row) for row in rows)
        shows_context = any(item.before or item.after for item in items)
        return Block(evaluator, guidelines, bool(is_practice), shows_context, items)

    def latest_answers(self) -> dict[str, tuple[Answer, str]]:
        """The last word on each item that has one and when it was given, by the item's token."""
        rows = self.rows("SELECT * FROM answers ORDER BY id")
        return {row["token"]: (answer_from(row), row["made_at"]) for row in rows}

    def add_answer(self, token: str, answer: Answer) -> None:
        previous = self.value("SELECT made_at FROM answers ORDER BY id DESC LIMIT 1")
        self.execute(
            """INSERT INTO answers (token, label, is_flagged, note, seconds, made_at)
               VALUES (?, ?, ?, ?, ?, ?)""",
            [token, *answer_values(answer), time_after(previous)],
        )

    def bookmark(self) -> int:
        return int(self.value("SELECT bookmark FROM block"))

    def set_bookmark(self, position: int) -> None:
        self.execute("UPDATE block SET bookmark = ?", [position])
