"""Importing the articles, against a bare insert of their sentences into SQLite with FTS5."""

import sqlite3
from contextlib import closing

from benchmarks.harness import ARTICLES, Measure, scratch, seconds
from core.importing import import_files
from core.studies import create_study
from core.study.file import Study
from core.tables import decoding
from tests.stored import all_sentences

LONGEST_RATIO = 2.5
REPEATS = 5

_AS_IN_A_STUDY = f"""
PRAGMA page_size = {Study.format.page_size};
PRAGMA journal_mode = {Study.format.journal_mode};
PRAGMA cache_size = -32000;
CREATE VIRTUAL TABLE sentences USING fts5 (
    document UNINDEXED, text, tokenize = 'unicode61 remove_diacritics 2'
);
INSERT INTO sentences (sentences, rank) VALUES ('hashsize', 32000000);
"""
"""The rival gets Aisle's own settings of SQLite and of its text index."""


def run() -> list[Measure]:
    with create_study(scratch() / "first.aisle") as study:
        articles = import_files(study, [ARTICLES]).articles
        rows = [(s.document_id, s.text) for s in all_sentences(study)]

    # In turns, so that both meet the same machine.
    pairs = [(seconds(_import), seconds(lambda: _bare_insert(rows))) for _ in range(REPEATS)]
    ours, bare = (min(times) for times in zip(*pairs, strict=True))
    return [
        Measure(
            f"importing {articles:,} articles ({len(rows):,} sentences)",
            f"{ours:.2f} s; a bare insert {bare:.2f} s; {ours / bare:.1f} times as long",
            f"at most {LONGEST_RATIO} times",
            ours <= LONGEST_RATIO * bare,
        )
    ]


def _import() -> None:
    decoding._detected.cache_clear()  # as for a file that is read for the first time
    with create_study(scratch() / "import.aisle") as study:
        import_files(study, [ARTICLES])


def _bare_insert(rows: list[tuple[int, str]]) -> None:
    with closing(sqlite3.connect(scratch() / "bare.sqlite")) as bare, bare:
        bare.executescript(_AS_IN_A_STUDY)
        bare.executemany("INSERT INTO sentences VALUES (?, ?)", rows)
