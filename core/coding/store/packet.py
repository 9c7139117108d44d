"""The packet file: one evaluator's block, their answers, and nothing else."""

from pathlib import Path
from typing import Self

from core.coding.codebook.labels import Codebook
from core.coding.judgments import Answer, Block, Item
from core.coding.merging.versions import TimedAnswer
from core.coding.store.codebook import load_codebook, store_codebook
from core.coding.store.judgments import answer_from, answer_values, time_after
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
    label      TEXT REFERENCES labels (label),
    is_flagged INTEGER NOT NULL,
    note       TEXT NOT NULL,
    seconds    REAL,
    made_at    TEXT NOT NULL
)
"""


class Packet(Database):
    # A rollback journal keeps it one whole file at every moment, ready to be sent.
    format = Format("packet", int.from_bytes(b"AiPk"), version=2, journal_mode="DELETE")

    @staticmethod
    def schema() -> str:
        codebook = Path(__file__).with_name("codebook.sql")
        return codebook.read_text(encoding="utf-8") + _SCHEMA

    @classmethod
    def create(cls, path: Path, block: Block) -> Self:
        packet = cls.create_empty(path)
        with packet.transaction():
            store_codebook(packet, Codebook(block.codebook.labels))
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
        return Block(
            evaluator, guidelines, bool(is_practice), shows_context, items, load_codebook(self)
        )

    def changes(self) -> dict[str, list[TimedAnswer]]:
        """Every answer that each item has had, in order, by the item's token."""
        changes: dict[str, list[TimedAnswer]] = {}
        for row in self.rows("SELECT * FROM answers ORDER BY id"):
            changes.setdefault(row["token"], []).append(
                TimedAnswer(answer_from(row), row["made_at"])
            )
        return changes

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
