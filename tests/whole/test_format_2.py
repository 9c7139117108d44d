"""A study and each kind of packet saved in format 2 open whole. They are never regenerated.

The text is the sample's, and a script gave the labels. Each packet's evaluator is named after
its kind, and has answered two sentences.
"""

import json
import shutil
from pathlib import Path

import pytest

from core.coding.rounds.labelling import open_packet
from core.evaluating import stored_evaluations
from core.study.file import Study
from tests.annotator.cli.running import run, run_json
from tests.judged import first_answers

RETURNED = {
    "aisle": "aisle.aisle-packet",
    "html": "html-answers-*.json",
    "zip": "zip-answers-*.json",
    "xlsx": "xlsx.xlsx",
    "csv": "csv.csv",
    "label-studio": "label-studio.json",
    "jsonl": "jsonl.jsonl",
}


@pytest.fixture
def saved(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format-2"), tmp_path / "saved")
    return folder / "study.aisle"


def exported(study, contents):
    run("export", study, contents, "-o", study.with_suffix(".jsonl"))
    return list(map(json.loads, study.with_suffix(".jsonl").read_text("utf-8").splitlines()))


def test_the_study_has_its_codebook_judgments_exclusion_ruling_and_key(saved):
    counts = {"documents": 60, "sentences": 1144, "debates": 8, "speeches": 200, "judgments": 80}
    question = run_json("codebook", saved)
    gold = run_json("gold", saved, "--standard", "adjudicated")["rows"]

    assert run_json("status", saved).items() >= counts.items()
    assert [row["label"] for row in question["rows"]] == ["fact", "praise", "blame"]
    assert question["former"] == {"report": "fact"}
    assert run_json("agreement", saved)["fine"]["alpha"] == pytest.approx(0.760485)
    assert len(gold) == 35
    assert [(it["label"], it["reason"]) for it in gold if it["ruling"]] == [("blame", "It objects")]
    assert [row["reason"] for row in run_json("key", saved)["rows"]] == ["Made up"] * 3
    run("team", "include", saved, "Coder C")
    assert run_json("status", saved)["judgments"] == 120


def test_the_study_has_its_models_correction_scenario_results_and_shares(saved):
    (correction,) = exported(saved, "corrections")
    cut = run_json("cut", saved, "Rent Control Bill", "--scenario", "One pin")
    (share,) = run_json("shares", saved, "--label", "comment")["rows"]
    (own,) = (row for row in run_json("models", "list", saved)["rows"] if row["imported"])

    assert (correction["corrected"], correction["tags"]) == ("blame", "quotation")
    assert cut["cost"] == pytest.approx(2.937323)
    assert (share["judged"], share["counted"]) == (40, pytest.approx(0.453571))
    assert (own["name"], own["predictions"], own["saw_labels"]) == ("mine", 40, "no")
    with Study(saved) as study:
        assert [it.evaluation.task for it in stored_evaluations(study)] == ["sentences", "stance"]


def test_its_history_can_still_be_undone(saved):
    history = [(row["kind"], row["undone"]) for row in run_json("history", saved)["rows"]]
    assert history == [("import", False), ("merge", False), ("merge", True)]

    run("undo", saved, 2)

    run("team", "include", saved, "Coder C")
    assert run_json("status", saved)["judgments"] == 0


def test_the_packet_opens_with_its_codebook_and_answers(saved):
    with open_packet(saved.with_name("aisle.aisle-packet")) as packet:
        assert [answer.label for answer in first_answers(packet)[:3]] == ["praise", "blame", None]
        assert first_answers(packet)[0].note == "A note 🚢"
        assert [label.name for label in packet.question] == ["Fact", "Praise", "Blame"]


@pytest.mark.parametrize("kind", RETURNED)
def test_each_kind_of_packet_merges(saved, kind):
    run("merge", saved, *saved.parent.glob(RETURNED[kind]))

    theirs = [row["label"] for row in exported(saved, "judgments") if row["evaluator"] == kind]
    assert sorted(theirs) == ["blame", "praise"]


@pytest.mark.parametrize("page", ["html.html", "zip.zip"])
def test_a_page_that_comes_back_without_its_answers_is_still_recognised(saved, page):
    assert "Save my answers" in run("merge", saved, saved.with_name(page), status=1).stderr
