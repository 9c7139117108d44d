"""The packet file: one evaluator's block, their answers, and nothing else."""

from dataclasses import astuple
from functools import cache
from pathlib import Path
from typing import Self

from core.base.on_demand import OnDemand
from core.coding.judgments import Answer, Block, Item, ItemAnswers, Outline
from core.coding.merging.versions import TimedAnswer
from core.coding.store.codebook import codebook_in, store_codebook
from core.coding.store.judgments import answer_from, answer_values, time_after
from core.corpus.documents import Unit
from core.study.database import Database, Format

PACKET_SUFFIX = ".aisle-packet"

_SCHEMA = """
CREATE TABLE block (
    evaluator   TEXT NOT NULL,
    guidelines  TEXT NOT NULL,
    is_practice INTEGER NOT NULL,
    bookmark    INTEGER NOT NULL DEFAULT 0,
    round       INTEGER NOT NULL DEFAULT 0,
    unit        TEXT NOT NULL DEFAULT 'sentence'
);
CREATE TABLE items (
    position INTEGER PRIMARY KEY,
    token    TEXT NOT NULL UNIQUE,
    text     TEXT NOT NULL,
    before   TEXT NOT NULL,
    after    TEXT NOT NULL,
    language TEXT NOT NULL DEFAULT ''
);
CREATE TABLE answers (
    id          INTEGER PRIMARY KEY,
    token       TEXT NOT NULL REFERENCES items (token),
    question_id INTEGER NOT NULL REFERENCES questions,
    label       TEXT,
    is_flagged  INTEGER NOT NULL,
    note        TEXT NOT NULL,
    seconds     REAL,
    made_at     TEXT NOT NULL
)
"""


class Packet(Database):
    # A rollback journal keeps it one whole file at every moment, ready to be sent.
    format = Format("packet", int.from_bytes(b"AiPk"), version=3, journal_mode="DELETE")

    @staticmethod
    def schema() -> str:
        codebook = Path(__file__).with_name("codebook.sql")
        return codebook.read_text(encoding="utf-8") + _SCHEMA

    @classmethod
    def create(cls, path: Path, block: Block) -> Self:
        packet = cls.create_empty(path)
        with packet.transaction():
            store_codebook(packet, block.codebook.as_sent())
            packet.execute(
                """INSERT INTO block (evaluator, guidelines, is_practice, round, unit)
                   VALUES (?, ?, ?, ?, ?)""",
                [
                    block.evaluator,
                    block.guidelines,
                    block.is_practice,
                    block.round,
                    block.codebook.first.unit,
                ],
            )
            packet.execute_many(
                "INSERT INTO items (token, text, before, after, language) VALUES (?, ?, ?, ?, ?)",
                map(astuple, block.items),
            )
        return packet

    def block(self) -> Block:
        [(evaluator, guidelines, is_practice, round, unit)] = self.rows(
            "SELECT evaluator, guidelines, is_practice, round, unit FROM block"
        )
        context = self.value("SELECT 1 FROM items WHERE before != '' OR after != '' LIMIT 1")
        items = OnDemand(self.column("SELECT token FROM items ORDER BY position"), self._item)
        codebook = codebook_in(self, Unit(unit))
        return Block(
            evaluator, guidelines, bool(is_practice), bool(context), items, codebook, round
        )

    def _item(self, token: str) -> Item:
        sql = "SELECT token, text, before, after, language FROM items WHERE token = ?"
        return Item(*self.rows(sql, [token])[0])

    def outline(self) -> Outline:
        codebook = self.block().codebook
        items = self.rows("SELECT token, length(text) FROM items ORDER BY position")
        given: dict[str, dict[int, Answer]] = {token: {} for token, _ in items}
        answer = cache(Answer)
        for token, question_id, label, is_flagged in self.rows(
            "SELECT token, question_id, label, is_flagged FROM answers ORDER BY id"
        ):
            given[token][question_id] = answer(label, bool(is_flagged))
        return Outline(
            {token: ItemAnswers(codebook, answers).is_done for token, answers in given.items()},
            max((length for _, length in items), default=0),
        )

    def answers(self, token: str) -> dict[int, Answer]:
        """The latest about one item, by the question's id."""
        rows = self.rows("SELECT * FROM answers WHERE token = ? ORDER BY id", [token])
        return {row["question_id"]: answer_from(row) for row in rows}

    def changes(self) -> dict[tuple[str, int], list[TimedAnswer]]:
        """Every answer that each item has had, in order, by its token and the question's id."""
        changes: dict[tuple[str, int], list[TimedAnswer]] = {}
        for row in self.rows("SELECT * FROM answers ORDER BY id"):
            changes.setdefault((row["token"], row["question_id"]), []).append(
                TimedAnswer(answer_from(row), row["made_at"])
            )
        return changes

    def add_answer(self, token: str, question_id: int, answer: Answer) -> None:
        previous = self.value("SELECT made_at FROM answers ORDER BY id DESC LIMIT 1")
        self.execute(
            """INSERT INTO answers (token, question_id, label, is_flagged, note, seconds, made_at)
               VALUES (?, ?, ?, ?, ?, ?, ?)""",
            [token, question_id, *answer_values(answer), time_after(previous)],
        )

    def bookmark(self) -> int:
        return int(self.value("SELECT bookmark FROM block"))

    def set_bookmark(self, position: int) -> None:
        self.execute("UPDATE block SET bookmark = ?", [position])
