"""Give the rounds of formats 1 and 2, which passed over what was in use, the hits of today's draws.

In each document that came up, sentences are picked at random as they would be today. A pick that
was in use takes the answer of its copy, and any other gives way to one that the round really drew
there. Where neither exists, the hit has no answer. A round with many such hits loses its frames.
"""

import json
import random
from collections import defaultdict
from collections.abc import Collection
from itertools import starmap
from typing import Any, NamedTuple

import sqlite_utils

from core.base.wording import folded
from core.text.copies import SentenceSet
from core.text.junk import worth_judging_alone

_MOST_UNANSWERABLE = 0.02


class _Sentence(NamedTuple):
    id: int
    text: str


def upgrade(database: sqlite_utils.Database) -> None:
    # Practice goes last, so that no old round is taken to have hit what practice had.
    frames = list(
        database.query(
            """SELECT f.*, is_practice FROM frames f JOIN rounds r ON r.id = round_id
               ORDER BY is_practice, f.id"""
        )
    )
    by_round = defaultdict(list)
    for frame in frames:
        by_round[frame["round_id"]].append(frame)
    for number, its_frames in by_round.items():
        _Round(database, number).find_hits(its_frames)

    database.executescript(
        """DROP TABLE visits;
           DELETE FROM frames;
           ALTER TABLE draws ADD COLUMN is_inherited INTEGER NOT NULL DEFAULT 0;
           ALTER TABLE frames RENAME COLUMN chance TO passes;
           CREATE TABLE visits (
               frame_id    INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
               document_id INTEGER NOT NULL REFERENCES documents,
               visit       TEXT NOT NULL,
               PRIMARY KEY (document_id, frame_id)
           ) WITHOUT ROWID;
           UPDATE reported_shares SET request = json_set(request, '$.is_merged', json('false'));"""
    )
    for its_frames in by_round.values():
        visits = [visit["hits"] for frame in its_frames for visit in frame["visits"].values()]
        lost = sum([*hits.values()].count(None) / len(hits) for hits in visits if hits)
        if its_frames[0]["is_practice"] or lost <= _MOST_UNANSWERABLE * len(visits):
            for frame in its_frames:
                _store(database, frame)


def _store(database: sqlite_utils.Database, frame: dict[str, Any]) -> None:
    id = database.execute(
        """INSERT INTO frames (round_id, topic, sought, passes, per_document, documents)
           VALUES (:round_id, :topic, :sought, :passes, :per_document, :documents)""",
        frame,
    ).lastrowid
    rows = ((id, document, json.dumps(visit)) for document, visit in frame["visits"].items())
    database.conn.executemany("INSERT INTO visits VALUES (?, ?, ?)", rows)


class _Round:
    def __init__(self, database: sqlite_utils.Database, number: int) -> None:
        self._database, self._chance = database, random.Random(number)
        self._drawn: dict[tuple[int, str], list[int]] = defaultdict(list)
        self._substituted: set[tuple[int, str]] = set()
        self._answering: dict[str, int] = {}
        self._practised: set[int] = set()
        self._in_use = SentenceSet()
        for id, document, text, topic, round, is_substitute, is_practice in self._rows(
            """SELECT s.id, document_id, text, topic, round_id, substitute_for NOT NULL, is_practice
               FROM draws CROSS JOIN sentences s ON s.id = sentence_id
               JOIN rounds r ON r.id = round_id WHERE round_id <= ?""",
            number,
        ):
            if round == number and is_substitute:
                self._substituted.add((document, topic))
                continue
            if round == number:
                self._drawn[document, topic].append(id)
            if round == number or not is_practice:
                self._answering[folded(text)] = id
            else:
                self._practised.add(id)
            self._in_use.add(text)

    def find_hits(self, frames: list[dict[str, Any]]) -> None:
        """Add `passes` and `visits` to each frame."""
        served: dict[int, dict[str, Any]] = {}
        for frame in frames:
            documents, topic = set(json.loads(frame["documents"])), frame["topic"]
            query = "SELECT document_id, usable, barred FROM visits WHERE frame_id = ? ORDER BY 1"
            visits = {
                document: self._visit(frame, document, json.loads(usable), json.loads(barred))
                for document, usable, barred in self._rows(query, frame["id"])
                if (document, topic) in self._drawn or (document, topic) not in self._substituted
            }
            frame["passes"] = min(len(visits) / (len(documents - served.keys()) or 1), 1)
            # A document that had served another topic could not come up. Today it would.
            frame["visits"] = visits | {
                document: self._visit(frame, document, served[document]["usable"], ())
                if frame["sought"]
                else served[document]
                for document in sorted(documents & served.keys() - visits.keys())
                if self._chance.random() < frame["passes"]
            }
            served |= {id: visit for id, visit in visits.items() if (id, topic) in self._drawn}

    def _visit(
        self, frame: dict[str, Any], document: int, usable: list[int], barred: Collection[int]
    ) -> dict[str, Any]:
        texts = dict(self._rows("SELECT id, text FROM sentences WHERE document_id = ?", document))
        usable = usable or [
            it.id for it in worth_judging_alone([*starmap(_Sentence, texts.items())])
        ]
        offered = self._matching(frame["sought"], [id for id in usable if id in texts])
        drawn = self._drawn.get((document, frame["topic"]), [])
        spare = self._chance.sample(drawn, len(drawn))
        hits: dict[int, int | None] = {}
        for id in self._chance.sample(offered, min(frame["per_document"], len(offered))):
            is_by_chance = id in drawn or id in self._practised
            if not is_by_chance and folded(texts[id]) in self._answering:
                hits[id] = self._answering[folded(texts[id])]
            elif not is_by_chance and (id in barred or texts[id] in self._in_use):
                hits[id] = None
            elif spare:
                taken = spare.pop()
                hits[taken] = taken
            elif id in self._practised or not drawn:  # or else the round ended here
                hits[id] = None
        return {"usable": usable, "hits": hits}

    def _matching(self, sought: str, ids: Collection[int]) -> list[int]:
        query = "SELECT 1 FROM sentence_search WHERE sentence_search MATCH ? AND rowid = ?"
        return [id for id in ids if not sought or self._rows(query, sought, id)]

    def _rows(self, sql: str, *values: object) -> list[Any]:
        return self._database.execute(sql, values).fetchall()
