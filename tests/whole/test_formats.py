"""A study and a packet saved in format 1 open whole. These files are never regenerated."""

import json
import re
import shutil
from pathlib import Path

import pytest

from core.records.answers import Block
from core.study.file import Study
from core.study.packet import Packet
from core.workflows.evaluating import stored_evaluations
from core.workflows.labelling import open_packet
from tests.annotator.cli.running import run, run_json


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
        verdicts = [answer.verdict for answer in packet.answers]
        assert verdicts[:4] == ["mixed", "not a sentence", "fact", ""]
        assert (len(verdicts), packet.position) == (28, 3)
        assert packet.answers[0].note == "A model's note 🚢"

    run("merge", saved / "study.aisle", saved / "You.aisle-packet")

    assert run_json("status", saved / "study.aisle")["judgments"] == 254


def schema(file):
    with file:
        statements = file.column("SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name")
    return [re.sub(r"--.*", "", statement).split() for statement in statements]


def test_an_old_file_once_opened_has_the_schema_of_a_new_one(saved, tmp_path):
    """If this fails, raise the format's version and migrate. Leave the saved files as they are."""
    empty = Block("Ann", "", is_practice=False, shows_context=False, items=())

    assert schema(Study(saved / "study.aisle")) == schema(Study.create(tmp_path / "new.aisle"))
    assert schema(Packet(saved / "You.aisle-packet")) == schema(
        Packet.create(tmp_path / "p", empty)
    )
