import shutil
import sqlite3
from contextlib import closing

from core.debates.store.graphs import listed_debates
from core.study.file import Study
from tests.conftest import PROJECT


def test_an_upgrade_marks_the_titles_that_can_only_have_been_guessed(tmp_path):
    path = shutil.copy(PROJECT / "tests" / "whole" / "format-1" / "study.aisle", tmp_path / "s")
    debates = [
        ("079", "ConVote", "H.R. 9", 1),
        ("2", "council", "H.R. 7: ferry", 2),
        ("3", "council", "H.R. 7: The Ferry Act", 3),
        ("Piers", "council", "piers, docks, quays", 4),
    ]
    with closing(sqlite3.connect(path)) as old, old:
        old.executemany("UPDATE debates SET key = ?, corpus = ?, title = ? WHERE id = ?", debates)

    with Study(path) as study:
        assert [debate.title for debate in listed_debates(study)[:4]] == [
            "Guessed: H.R. 9",
            "Guessed: H.R. 7: ferry",
            "H.R. 7: The Ferry Act",
            "piers, docks, quays",
        ]
