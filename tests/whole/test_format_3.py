"""A study and each kind of packet saved in format 3 open whole. They are never regenerated.

The text is the sample's, and a script gave the answers to three questions. Each packet's evaluator
is named after its kind, and has answered two sentences. That in JSON Lines was sent while the
codebook had only its first question.
"""

import shutil
from pathlib import Path

import pytest

from core.coding.rounds.labelling import open_packet
from core.evaluating import stored_evaluations
from core.study.file import Study
from tests.annotator.cli.running import run, run_json
from tests.judged import answers_of
from tests.whole.test_format_2 import RETURNED, exported

ANSWERED = [["yes", "-1", "jobs;tax"], ["no", None, None]]


@pytest.fixture
def saved(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format-3"), tmp_path / "saved")
    return folder / "study.aisle"


def test_the_study_has_its_questions_judgments_exclusion_ruling_and_key(saved):
    counts = {"documents": 60, "sentences": 1147, "debates": 8, "judgments": 440}
    questions = run_json("agreement", saved)["questions"]
    gold = run_json("gold", saved, "--question=tone", "--standard=adjudicated")["rows"]

    assert run_json("status", saved).items() >= counts.items()
    assert [(it["name"], it["kind"], it["items"], round(it["alpha"], 4)) for it in questions] == [
        ("relevant", "single", 80, 0.8366),
        ("tone", "ordinal", 68, 0.6406),
        ("frames", "multiple", 68, 0.6791),
    ]
    assert run_json("codebook", saved, "--question=frames")["former"] == {"levies": "tax"}
    assert [(it["label"], it["reason"]) for it in gold if it["ruling"]] == [("0", "It is even")]
    assert [row["reason"] for row in run_json("key", saved)["rows"]] == ["Made up"] * 3
    assert exported(saved, "judgments")[-1]["merged.wave"] == "spring"
    run("team", "include", saved, "Coder C")
    assert run_json("status", saved)["judgments"] > 600


def test_the_study_has_its_models_replies_correction_results_and_findings(saved):
    models = {(it["name"], it["predictions"]) for it in run_json("models", "list", saved)["rows"]}
    (correction,) = exported(saved, "corrections")
    (tone,) = run_json("shares", saved, "--question=tone", "--mean", "--model=none")["rows"]
    again = run_json("models", "run", saved, "chat", "--dry-run")
    run("report", saved, "-o", saved.with_suffix(".html"))

    assert models == {("mine", 40), ("chat", 82), ("words", 1147), ("tuned", 60), ("tuned", 159)}
    assert (correction["corrected"], correction["note"]) == ("no", "A note 🚢")
    assert (tone["judged"], tone["mean"]) == (71, pytest.approx(-0.302139))
    assert again["asked"] == 0
    assert "the mean of “tone”" in saved.with_suffix(".html").read_text("utf-8")
    with Study(saved) as study:
        assert [it.evaluation.task for it in stored_evaluations(study)] == ["sentences", "stance"]


def test_the_study_has_its_scenario_swap_and_speakers_labels(saved):
    cut = run_json("cut", saved, "Ferry Fares Bill", "--scenario=One pin")
    speakers = exported(saved, "speakers")

    assert (cut["strengths"]["reference"], cut["tally"]["pinned"]) == (0.1, 1)
    assert cut["cost"] == pytest.approx(6.677742)
    assert {it["debate"] for it in speakers if it["swapped"]} == {"Gannet Bank Wind Farm Bill"}
    assert sum(bool(it["labelled"]) for it in speakers) == 9
    assert sum(bool(it["held_out"]) for it in speakers) == 1
    assert run_json("person", saved, "Maren Tolliver")["seat"] == "Skerrow"


def test_its_history_can_still_be_undone(saved):
    run("undo", saved, 6)

    assert run_json("status", saved)["judgments"] == 438


def test_the_packet_opens_with_its_codebook_and_answers(saved):
    with open_packet(saved.with_name("aisle.aisle-packet")) as packet:
        codebook = packet.block.codebook
        assert [[it.label_for(each) for each in codebook] for it in packet.answers[:2]] == ANSWERED
        assert packet.answers[0].to(codebook.first).note == "A note 🚢"


@pytest.mark.parametrize("kind", RETURNED)
def test_each_kind_of_packet_merges(saved, kind):
    run("merge", saved, *saved.parent.glob(RETURNED[kind]))

    with Study(saved) as study:
        first, second, *_ = answers_of(study, kind)
    assert [first, second] == (ANSWERED if kind != "jsonl" else [["yes", None, None], ANSWERED[1]])


@pytest.mark.parametrize("page", ["html.html", "zip.zip"])
def test_a_page_that_comes_back_without_its_answers_is_still_recognised(saved, page):
    assert "Save my answers" in run("merge", saved, saved.with_name(page), status=1).stderr
