import shutil
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from core.base.errors import Refusal
from core.coding.store.evaluators import find_evaluator
from core.coding.store.judgments import count_judgments
from core.coding.store.packet import Packet
from core.study.file import Study

FORMAT_1 = Path(__file__).parents[2] / "whole" / "format-1"


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(FORMAT_1 / "study.aisle", tmp_path))


def dump(path):
    with closing(sqlite3.connect(path)) as file:
        return file.execute("PRAGMA user_version").fetchone(), list(file.iterdump())


def test_an_upgrade_keeps_the_old_file_and_says_so_once(old):
    before = dump(old)

    with Study(old) as study:
        assert "study.aisle.format-1.bak" in study.upgrade_note
        assert study.value("PRAGMA user_version") == Study.format.version
    with Study(old) as study:
        assert not study.upgrade_note

    assert sorted(path.name for path in old.parent.iterdir()) == [
        old.name,
        f"{old.name}.format-1.bak",
    ]
    assert dump(f"{old}.format-1.bak") == before


def test_an_earlier_backup_is_not_replaced(old):
    earlier = Path(f"{old}.format-1.bak")
    earlier.write_text("another study")

    Study(old).close()

    assert earlier.read_text() == "another study"
    assert Path(f"{old}.format-1-2.bak").exists()


def test_an_upgrade_that_fails_at_its_end_changes_nothing(old, monkeypatch):
    before, schema = dump(old), Study.schema()
    impossible = "CREATE UNIQUE INDEX one_sentence_each ON sentences (document_id);"
    monkeypatch.setattr(Study, "schema", staticmethod(lambda: schema + impossible))

    with pytest.raises(Refusal, match="can't be upgraded from format 1, and is unchanged"):
        Study(old)

    assert dump(old) == before
    assert list(old.parent.iterdir()) == [old]


def test_an_old_study_that_is_read_only_opens_untouched(old, monkeypatch):
    monkeypatch.setattr("os.access", lambda path, mode: False)
    before = old.read_bytes()

    with Study(old) as study:
        assert count_judgments(study) == 252
        with pytest.raises(Refusal, match="Copy it to a folder that you can write to"):
            study.set_setting("a", "b")

    assert old.read_bytes() == before
    assert list(old.parent.iterdir()) == [old]


def test_an_old_packet_that_is_only_read_stays_as_it_was_sent(tmp_path):
    path = Path(shutil.copy(FORMAT_1 / "You.aisle-packet", tmp_path))

    with Packet(path, read_only=True) as packet:
        assert len(packet.block().items) == 28

    assert path.read_bytes() == (FORMAT_1 / path.name).read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def test_an_upgraded_evaluator_is_found_under_every_spelling_of_their_name(old):
    with closing(sqlite3.connect(old)) as file, file:
        keys = [("7.0", 1), ("\u200bann", 2), ("8", 3), ("8.0", 4)]
        file.executemany("INSERT INTO evaluator_names VALUES (?, ?)", keys)

    with Study(old) as study:
        found = [find_evaluator(study, it) for it in ("7", "7.0", "Ann", "\u200bAnn", "8")]
    assert found == [1, 1, 2, 2, 3]


def test_judgments_and_rulings_can_still_only_be_added_to(old):
    with Study(old) as study:
        for table in ("judgments", "rulings"):
            with pytest.raises(sqlite3.IntegrityError, match="only ever added"):
                study.execute(f"DELETE FROM {table}")


def test_opening_a_current_study_loads_no_migrations(study):
    code = (
        "import pathlib, sys; from core.study.file import Study;"
        "Study(pathlib.Path(sys.argv[1])).close(); print('sqlite_utils' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, study.path]).strip() == b"False"


def test_an_upgrade_gives_the_languages_and_marks_that_format_2_has_always_had(old):
    """The step runs today's text code. If this fails, stored marks need a migration."""
    with closing(sqlite3.connect(old)) as file, file:
        german = "Dieses Gesetz ist eine Schande, und wir müssen es endlich wieder abschaffen."
        file.execute(
            "INSERT INTO documents (key, kind, text) VALUES ('de', 'article', ?)", [german]
        )
        file.execute(
            "INSERT INTO documents (key, kind, text)"
            " SELECT 'copy', kind, text FROM documents WHERE id = 1"
        )
        file.execute(
            """INSERT INTO sentences (document_id, position, start, end, text)
               SELECT last.id, position, start, end, s.text
               FROM sentences s, documents last WHERE document_id = 1 AND last.key = 'copy' """
        )

    with Study(old) as study:
        traits = study.rows("SELECT language, copy_of, marks FROM document_traits")
        headlines = study.column("SELECT title FROM headline_search")
        assert headlines == study.column("SELECT title FROM documents WHERE length(title)")

    assert [row[:2] for row in traits] == [("en", None)] * (len(traits) - 2) + [
        ("de", None),
        ("en", 1),
    ]
    assert zlib.crc32(b"".join(row["marks"] for row in traits)) == 249_848_129
