import pytest

from tests.annotator.cli.running import run, run_json
from tests.core.corpus.corpora import write
from tests.core.debates.readers.sittings import DAY

FERRY = "2031-05-06a.1"


@pytest.fixture
def day(tmp_path):
    run("import", tmp_path / "day.aisle", write(tmp_path / "day.xml", DAY))
    return tmp_path / "day.aisle"


def test_a_division_is_shown_and_another_is_chosen_by_its_number(day):
    assert "Scored against: Division 8 (Ferry Bill)" in run("debate", day, FERRY).stdout
    assert "It has Division 7" in run("debate", day, FERRY, "--division", "9", status=1).stderr

    changed = run_json("debate", day, FERRY, "--division", "7", "--title", "Ferries")
    assert (changed["title"], changed["mover"]) == ("Ferries", "Odo Brandt")
    assert changed["division"] == "Division 7 (Ferry Bill)"


def test_a_person_is_found_by_a_name_that_fits_nobody_else(day):
    assert "Tessa Quill · Red · Wend, East" in run("person", day, "quill", "--party", "Red").stdout
    [spoken] = run_json("person", day, "Tessa Quill")["debates"]
    assert (spoken["vote"], spoken["is_mover"]) == ("support", True)
    assert "Una Thorne (3) and Una Thorne (4)" in run("person", day, "Thorne", status=1).stderr
