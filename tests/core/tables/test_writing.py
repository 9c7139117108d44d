import csv
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import Refusal
from core.tables import writing
from core.tables.columns import TEXT, guarded, unguarded
from core.tables.reading import open_table
from core.tables.writing import write_table

FORMULAS = ["=1+1", "+1", "-1+2", "@SUM(A1)"]
AWKWARD = [*FORMULAS, "'=1+1", "'tis", 'a, "b"\nc', "é 🚢", "a\x0cb", "_x0041_", "007", "a\u2028b"]


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.jsonl", "T.CSV"])
def test_text_comes_back_as_it_was_written(tmp_path, name):
    assert write_table(tmp_path / name, ["id", "text"], enumerate(AWKWARD)) == len(AWKWARD)

    with open_table(tmp_path / name, [TEXT]) as table:
        assert [row["text"] for row in table.rows] == AWKWARD


@given(st.text("'=+-@\t\ra1"))
def test_any_guarded_text_is_restored_and_starts_no_formula(text):
    assert unguarded(guarded(text)) == text
    assert not guarded(text).startswith(tuple("=+-@\t\r"))


def test_a_csv_file_guards_text_and_leaves_numbers_alone(tmp_path):
    write_table(tmp_path / "t.csv", ["=head", "score", "none"], [["=1+1", -0.5, None]])

    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=head", "score", "none"], ["'=1+1", "-0.5", ""]]


def test_a_workbook_holds_no_formula(tmp_path):
    write_table(tmp_path / "t.xlsx", FORMULAS, [FORMULAS, [1, -0.5, True, None]])

    header, text, numbers = openpyxl.load_workbook(tmp_path / "t.xlsx").active.rows
    assert [(cell.value, cell.data_type) for cell in header + text] == [
        (f, "s") for f in FORMULAS
    ] * 2
    assert [cell.value for cell in numbers] == [1, -0.5, True, None]


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.jsonl"])
def test_a_list_is_json_in_every_format(tmp_path, name):
    write_table(tmp_path / name, ["id", "text"], [[1, [{"note": 'é "x"'}]]])

    with open_table(tmp_path / name, [TEXT]) as table:
        assert json.loads(next(iter(table.rows))["text"]) == [{"note": 'é "x"'}]


@pytest.mark.parametrize(
    ("rows", "cause"), [([["x" * 40_000]], "row 2 has a cell"), ([["x"]] * 3, "at most 3 rows")]
)
def test_what_a_workbook_would_cut_short_is_refused(tmp_path, monkeypatch, rows, cause):
    monkeypatch.setattr(writing, "WORKBOOK_ROWS", 3)
    (tmp_path / "t.xlsx").write_text("earlier")

    with pytest.raises(Refusal, match=cause):
        write_table(tmp_path / "t.xlsx", ["text"], rows)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_an_unknown_extension_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(Refusal, match=r"\.csv, \.xlsx or \.jsonl"):
        write_table(tmp_path / "t.xls", ["text"], [])
