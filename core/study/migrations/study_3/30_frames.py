"""Work out the sampling frames of the rounds that format 1 drew, which kept none.

A round's seed gives the order in which the documents of each topic came up. If the drawn ones are
scattered among documents that were passed over for no reason, the corpus was another at the time,
and the round is left without frames. Junk and copies are told by today's code, as in later draws.
"""

import json
import random
from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

import sqlite_utils

from core.text.copies import SentenceGroups
from core.text.junk import worth_judging
from core.text.queries import phrase_query

_DRAWN = "draws CROSS JOIN sentences s ON s.id = sentence_id"
_OWN_COLUMNS = ("source", "type", "split", "date")


class _Sentence(NamedTuple):
    id: int
    text: str


def upgrade(database: sqlite_utils.Database) -> None:
    for row in list(database.query("SELECT * FROM unframed_rounds JOIN rounds ON id = round_id")):
        round = _Round(database, row)
        for frame, visited in round.frames():
            id = database.execute(
                """INSERT INTO frames (round_id, topic, sought, chance, per_document, documents)
                   VALUES (:round, :topic, '', :chance, :per_document, :documents)""",
                frame,
            ).lastrowid
            database.conn.executemany(
                "INSERT INTO visits (frame_id, document_id, usable, barred) VALUES (?, ?, ?, ?)",
                ((id, document, *round.visit(document)) for document in visited),
            )
    database.execute("DROP TABLE unframed_rounds")


class _Round:
    def __init__(self, database: sqlite_utils.Database, row: dict[str, Any]) -> None:
        self._database, self._row = database, row
        self._protocol = json.loads(row["protocol"])
        self._group_of = SentenceGroups().first_copy
        self._usable = cache(self._usable_in)
        outside = self._column(
            """SELECT text FROM sentences WHERE id IN (
                   SELECT sentence_id FROM judgments WHERE made_at < :drawn_at
                   EXCEPT SELECT sentence_id FROM draws)"""
        )
        self._barred = set(map(self._group_of, outside))

    def frames(self) -> list[tuple[dict[str, object], set[int]]]:
        """Each topic's frame with the documents that it visited, or none if any doesn't fit."""
        earlier = self._column(f"SELECT text FROM {_DRAWN} WHERE round_id < :id")
        used = self._barred | set(map(self._group_of, earlier))
        spent = set(
            self._column(
                f"""SELECT document_id FROM {_DRAWN} WHERE round_id < :id GROUP BY document_id
                    HAVING count(*) = (
                        SELECT count(*) FROM sentences WHERE document_id = s.document_id)"""
            )
        )
        at_first, with_replacements = defaultdict(set), defaultdict(set)
        for topic, document, sentence, replaces in self._database.execute(
            f"SELECT topic, document_id, s.id, replacement_of FROM {_DRAWN} WHERE round_id = :id",
            self._row,
        ).fetchall():
            with_replacements[topic].add(document)
            if replaces is None:
                at_first[topic].add(document)
                used.update(text for id, text in self._usable(document) if id == sentence)

        pools = {topic: self._pool(topic) for topic in at_first}
        served: set[int] = set()
        frames = []
        for topic in sorted(pools, key=lambda it: (len(pools[it]), it)):
            left, drawn = sorted(pools[topic] - served), at_first[topic]
            order = random.Random(f"{self._protocol['seed']} {topic}").sample(left, len(left))
            if not drawn.issubset(order):
                return []
            visited = set(order[: 1 + max(at for at, id in enumerate(order) if id in drawn)])
            if any(text not in used for id in visited - drawn for _, text in self._usable(id)):
                return []
            frame = {
                "round": self._row["id"],
                "topic": topic,
                "chance": len(visited - spent) / (len(set(order) - spent) or 1),
                "per_document": self._protocol["sentences"],
                "documents": json.dumps(sorted(pools[topic])),
            }
            frames.append((frame, visited | with_replacements[topic]))
            served |= drawn
        return frames

    def visit(self, document: int) -> tuple[str, str]:
        """The sentences that are worth judging, and those of them that had no chance."""
        usable = self._usable(document)
        barred = [id for id, text in usable if text in self._barred]
        return json.dumps([id for id, _ in usable]), json.dumps(barred)

    def _pool(self, topic: str) -> set[int]:
        across, condition = self._protocol["across"], "1"
        if self._protocol["topics"]:
            condition = """id IN (
                SELECT document_id FROM sentence_search(:query) hit
                JOIN sentences ON sentences.id = hit.rowid)"""
        elif across.lower() in _OWN_COLUMNS:
            condition = f"{across.lower()} = :topic"
        elif across:
            condition = """:topic = (
                SELECT value FROM json_each(extra) WHERE key = :across COLLATE NOCASE)"""
        kinds = "'article', 'speech'" if self._protocol["with_speeches"] else "'article'"
        sql = f"SELECT id FROM documents WHERE id <= :last_document AND kind IN ({kinds})"
        values = {"topic": topic, "query": phrase_query(topic), "across": across}
        return set(self._column(f"{sql} AND {condition}", **values))

    def _usable_in(self, document: int) -> list[tuple[int, str]]:
        rows = self._database.execute(
            "SELECT id, text FROM sentences WHERE document_id = ? ORDER BY position", [document]
        )
        usable = worth_judging([_Sentence(*row) for row in rows])
        return [(id, self._group_of(text)) for id, text in usable]

    def _column(self, sql: str, **values: object) -> list[Any]:
        return [row[0] for row in self._database.execute(sql, self._row | values)]
