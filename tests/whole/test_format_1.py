"""A study and a packet saved in format 1 open whole. These files are never regenerated."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

from core.coding.rounds.labelling import open_packet
from core.evaluating import stored_evaluations
from core.findings.model_results import evaluation_plots, evaluation_tables
from core.study.file import Study
from tests.annotator.cli.running import run, run_json
from tests.judged import first_answers


@pytest.fixture
def saved(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "saved")


def test_the_study_has_its_text_judgments_and_ruling(saved):
    study = saved / "study.aisle"
    counts = {"documents": 60, "sentences": 1144, "debates": 8, "speeches": 200, "judgments": 252}

    assert run_json("status", study).items() >= counts.items()
    assert run_json("agreement", study)["fine"]["alpha"] == pytest.approx(0.745533)
    gold = run_json("gold", study, "--standard", "adjudicated")["rows"]
    assert len(gold) == 140
    assert [(it["id"], it["label"]) for it in gold if it["ruling"]] == [("ferry-03:3", "neutral")]


def test_the_study_has_its_predictions_corrections_scenario_and_results(saved):
    study = saved / "study.aisle"

    run("export", study, "corrections", "-o", saved / "corrections.jsonl")
    correction = json.loads((saved / "corrections.jsonl").read_text(encoding="utf-8"))
    expected = {"corrected": "negative", "predicted": "fact", "note": "Quoted", "tags": "quotation"}
    assert correction.items() >= expected.items()

    cut = run_json("cut", study, "Rent Control Bill", "--scenario", "Weak references")
    assert cut["cost"] == pytest.approx(1.615748)
    pinned = [(it["id"], it["model_party"]) for it in cut["speakers"] if it["pinned"]]
    assert pinned == [("Selma Oduya", "Meadow")]
    with Study(study) as opened:
        assert len(stored_evaluations(opened)) == 5


def test_the_packet_has_its_answers_and_merges_into_the_study(saved):
    with open_packet(saved / "You.aisle-packet") as packet:
        verdicts = [answer.verdict for answer in first_answers(packet)]
        assert verdicts[:4] == ["mixed", "not a sentence", "fact", ""]
        assert (len(verdicts), packet.position) == (28, 3)
        assert first_answers(packet)[0].note == "A model's note 🚢"

    run("merge", saved / "study.aisle", saved / "You.aisle-packet")

    assert run_json("status", saved / "study.aisle")["judgments"] == 254


def test_every_figure_of_the_saved_evaluations_is_where_it_was(saved):
    with closing(sqlite3.connect(saved / "study.aisle")) as old:
        before = dict(old.execute("SELECT task, result FROM evaluations"))

    with Study(saved / "study.aisle") as study:
        after = stored_evaluations(study)

    for stored in after:
        was = json.loads(before[stored.evaluation.task])
        tables = [asdict(table) for table in evaluation_tables(stored.evaluation)]
        assert figures_in(tables) >= figures_in(was["tables"])
        lines = [list(plot.lines.values()) for plot in evaluation_plots(stored.evaluation)]
        assert lines == [list(map(tuple, plot["lines"].values())) for plot in was["plots"]]
        # A ruling and a correction came after the evaluations, and only stance reads neither.
        assert stored.is_stale == (stored.evaluation.task != "stance")


def figures_in(tables):
    """Of the tables' own columns: a few rows of format 1 held cells that were never shown."""
    return {
        (table["key"], row["name"], column["key"], cell["value"], *(cell["interval"] or ()))
        for table in tables
        for row in table["rows"]
        for column in table["columns"]
        if isinstance(cell := row["cells"].get(column["key"]), dict)
    }


def test_a_sheet_that_it_has_merged_does_not_undo_a_later_one(saved):
    study, old, new = saved / "study.aisle", saved / "old.csv", saved / "new.csv"
    run("export", study, "judgments", "-o", old)
    new.write_text("id,evaluator,label\nferry-03:5,Model 1,mixed\n", encoding="utf-8")
    run("merge", study, new)
    before = run_json("gold", study)

    run("merge", study, old)

    assert run_json("gold", study) == before
    assert "ferry-03:5" not in [it["id"] for it in before["rows"] if it["label"] == "fact"]
