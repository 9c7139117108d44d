import pytest

from core.debates.graph import LinkKind, Scenario
from core.debates.store.scenarios import load_work
from core.debates.whatif.editor import ScenarioEditor
from tests.annotator.cli.running import run, run_json
from tests.core.debates.whatif.ferries import AGAINST, ED, add_debates, run_model


@pytest.fixture
def path(study):
    add_debates(study)
    run_model(study)
    return study.path


def supporters(result):
    return {each["id"] for each in result["speakers"] if each["label"] == "support"}


def test_cut_gives_the_cost_and_each_speakers_label_and_margin(path):
    result = run_json("cut", path, "31")

    assert result["cost"] == pytest.approx(1.2)
    assert supporters(result) == {"Ann", "Bob", "Cy", ED}
    assert [each["margin"] for each in result["speakers"]] == [1.8, 0.3, 0.2, 2, 0.5]
    assert result["speakers"][1]["would_flip_too"] == ["Cy"]
    assert "3 of 5 speakers right" in run("cut", path, "031").stdout


def test_strengths_and_pins_are_applied_and_not_stored(study, path):
    assert supporters(run_json("cut", path, "31", "--alpha", "Reference=0.5")) == {"Ann", ED}
    assert supporters(run_json("cut", path, "31", "--theta", "1")) == {"Ann", "Bob", ED}

    pinned = run_json("cut", path, "31", "--pin", "ann=Oppose", "--alpha", "reference=1e300")
    assert supporters(pinned) == {ED}
    assert pinned["speakers"][0]["margin"] is None
    assert load_work(study).scenarios == {}


def test_a_scenario_applies_only_when_named_and_says_that_it_saw_the_votes(study, path):
    editor = ScenarioEditor(study, "031")
    editor.edit("edit", Scenario({LinkKind.REFERENCE: 0.5}, pins={ED: AGAINST}))
    editor.rename_scenario("Weak links")

    assert len(supporters(run_json("cut", path, "31"))) == 4
    assert supporters(run_json("cut", path, "31", "--scenario", "weak links")) == {"Ann"}
    assert "Don't report" in run("cut", path, "31", "--scenario", "Weak links").stderr


def test_one_speaker_with_no_vote_and_no_leaning_gets_a_result_marked_not_validated(path):
    result = run_json("cut", path, "parish")

    assert [(each["label"], each["margin"]) for each in result["speakers"]] == [("oppose", 0)]
    assert "Not validated" in result["notes"][0]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["99"], 1, "It has 031, 002 and Parish"),
        (["31", "--scenario", "Mine"], 1, "no scenario “Mine”"),
        (["31", "--pin", "Gil=support"], 1, "no classified speaker “Gil”"),
        (["31", "--pin", "Ann=maybe"], 2, "support, oppose"),
        (["31", "--alpha", "love=1"], 2, "reference, party, similarity"),
        (["31", "--alpha", "party=-1"], 2, "0 or more"),
        (["31", "--alpha", "party=nan"], 2, "0 or more"),
    ],
)
def test_a_mistake_is_named_with_what_would_do(path, arguments, status, message):
    assert message in run("cut", path, *arguments, status=status).stderr


def test_cut_before_predict_says_to_predict(study):
    add_debates(study)

    assert "aisle predict" in run("cut", study.path, "31", status=1).stderr
