"""Every saved format, once opened, has the structure of a new file."""

import re
import shutil
from pathlib import Path

import pytest

from core.coding.codebook.questions import DEFAULT_CODEBOOK
from core.coding.judgments import Block
from core.coding.store.packet import Packet
from core.studies import create_study
from core.study.file import Study


def structure(file):
    """What the tables hold and enforce, however their SQL was spelt or reached."""
    with file:
        assert file.column("PRAGMA integrity_check") == ["ok"]
        assert file.rows("PRAGMA foreign_key_check") == []
        objects = file.rows(
            "SELECT type, name, sql FROM sqlite_schema"
            " WHERE sql NOT NULL AND tbl_name != '_sqlite_migrations'"
        )
        return {
            name: table_structure(file, name, sql) if kind == "table" else sql
            for kind, name, sql in objects
        }


def table_structure(file, name, sql):
    def asked(query):
        return sorted(map(tuple, file.rows(query, [name])), key=str)

    words = re.sub(r"--.*|\s", "", sql)
    return {
        "columns": asked('SELECT name, type, "notnull", dflt_value, pk FROM pragma_table_info(?)'),
        "references": asked('SELECT "table", "from", on_delete FROM pragma_foreign_key_list(?)'),
        "unique": asked(
            "SELECT group_concat(part.name) FROM pragma_index_list(?) list,"
            ' pragma_index_info(list.name) part WHERE list."unique" GROUP BY list.name'
        ),
        "checks": sorted(re.findall(r"CHECK\((?:[^()]|\([^()]*\))*\)", words)),
        "options": [word for word in ("WITHOUTROWID", "AUTOINCREMENT") if word in words],
    }


@pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("format-*")), ids=lambda it: it.name
)
def test_a_saved_file_once_opened_has_the_structure_of_a_new_one(folder, tmp_path):
    """If this fails, raise the format's version and migrate. Leave the saved files as they are."""
    saved = shutil.copytree(folder, tmp_path / "saved")
    empty = Block(
        "Ann", "", is_practice=False, shows_context=False, items=(), codebook=DEFAULT_CODEBOOK
    )
    new_study, new_packet = create_study(tmp_path / "new"), Packet.create(tmp_path / "p", empty)

    assert structure(Study(saved / "study.aisle")) == structure(new_study)
    assert structure(Packet(next(saved.glob("*.aisle-packet")))) == structure(new_packet)
