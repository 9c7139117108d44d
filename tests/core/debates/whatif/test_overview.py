import csv
from dataclasses import replace

from core.debates.debate_table import what_went_wrong
from core.debates.scoring import DebateScore, debate_scores
from core.debates.store.debates import set_votes
from core.statistics.estimates import Hits
from tests.annotator.cli.running import run, run_json
from tests.core.debates.whatif.ferries import AGAINST, ED, FOR


def test_each_debate_is_scored_as_counted_by_hand(study, editor):
    ferries, tolls, parish = run_json("debates", study.path)["rows"]

    keys = "id", "speakers", "accuracy", "text_accuracy", "party_accuracy", "helped", "hurt"
    assert [ferries[key] for key in keys] == ["031", 5, 3 / 5, 1, 1, 0, 2]
    assert [tolls[key] for key in keys] == ["002", 2, 1, 1 / 2, 1, 1, 0]
    assert [parish[key] for key in keys] == ["Parish", 1, *[None] * 5]
    assert (ferries["note"], tolls["note"]) == ("The links hurt 2 speakers and helped 0.", "")
    assert debate_scores(study)[0].hurt == ("Bob", "Cy")


def test_the_speakers_export_keeps_true_and_predicted_party_apart(study, editor, tmp_path):
    study.execute("UPDATE graph_nodes SET party = 'Blue' WHERE speaker = 'Bob'")

    run("export", study.path, "speakers", "-o", tmp_path / "speakers.csv")

    with (tmp_path / "speakers.csv").open(encoding="utf-8-sig") as file:
        rows = {it["speaker"]: it for it in csv.DictReader(file) if it["debate"] == "031"}
    keys = "name", "party", "predicted_party", "vote", "predicted"
    assert [rows["Bob"][key] for key in keys] == ["Bob", "Red", "Blue", "oppose", "support"]
    assert [who for who, it in rows.items() if it["rebel"].lower() in ("true", "1")] == [ED]
    assert debate_scores(study)[0].parties == Hits(4, 5)


def test_a_model_that_is_given_party_predicts_none(study, editor):
    study.execute("UPDATE graphs SET has_true_parties = 1")
    assert debate_scores(study)[0].parties.accuracy is None


def test_rebels_follow_the_votes(study, editor):
    set_votes(study, "031", {"Cy": AGAINST, "Di": FOR, ED: FOR}, "Division 7")
    score = debate_scores(study)[0]
    assert (score.rebels, score.division) == (Hits(0, 1), "Division 7")


def test_a_bad_debate_is_explained_by_each_cause_that_applies():
    fair, rebels = Hits(100, 120), Hits(0, 0)
    plain = DebateScore("204", "", "", "", 120, Hits(80, 120), fair, fair, rebels, 60, (), ())

    assert what_went_wrong(replace(plain, labels=fair)) == ""
    assert what_went_wrong(plain) == "No one cause stands out."
    assert what_went_wrong(replace(plain, parties=Hits(58, 120), rebels=Hits(5, 20))) == (
        "62 of 120 parties are mispredicted. Rebels account for 15 of 40 errors."
    )
    assert what_went_wrong(replace(plain, text=Hits(70, 120), supporters=3)) == (
        "The text alone gets 50 of 120 wrong. The vote was lopsided: 117 of 120 voted against."
    )
