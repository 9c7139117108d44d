"""The whole job on the real corpus, through the real background processes."""

import shutil

import pytest

from benchmarks.reviewer import errors_mended
from core.debates.graph import pair
from core.debates.predicting import predict_stance
from core.importing import import_files
from core.studies import create_study
from core.study.file import Study
from tests.annotator.cli.running import run, run_json
from tests.annotator.window.pointer import click_cell
from tests.annotator.window.review.debates.gui_actions import (
    drag,
    for_debate,
    labels,
    pin,
    reading,
)
from tests.annotator.window.user import named, press, wait_until_idle

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def convote(real_data, tmp_path_factory):
    with create_study(tmp_path_factory.mktemp("convote") / "convote.aisle") as study:
        import_files(study, [real_data / "debates" / "convote_v1.1.tar.gz"])
        predict_stance(study)
        return study.path


def find_a_wrong_speaker_held_by_one_link(shell, view_model):
    """Step through the errors, and return the row of that link among the speaker's pulls."""
    for _ in range(40):
        for _ in range(view_model.outcome.tally.wrong):
            press(shell, "Ctrl+Shift+J")
            speaker = view_model.selection.speaker
            for row, pull in enumerate(view_model.outcome.pulls(speaker)):
                if pull.other and labels(shell)[pull.other] is labels(shell)[speaker]:
                    point = view_model.outcome.tipping_point((pull.kind, pair(speaker, pull.other)))
                    if point and speaker in point.flips and point.strength > abs(pull.strength) / 9:
                        return row, point
        press(shell, "Ctrl+]")
    raise AssertionError("no error hangs on one link")


def test_an_error_is_traced_to_a_link_mended_kept_and_reproduced(convote, open_window, fill_in):
    shell = open_window(convote, "review")
    wait_until_idle(shell)
    view_model = shell.view.page.debates.view.view_model
    row, point = find_a_wrong_speaker_held_by_one_link(shell, view_model)
    speaker = view_model.selection.speaker
    vote = view_model.editor.transcript.ground_truth.votes[speaker]
    assert "wrong: voted" in reading(shell)

    click_cell(shell, "Pulls on the speaker", row)
    assert "Read as agreement" in reading(shell)
    steps = drag(named(shell, "Strength of the link"), point.strength / 2)
    assert [labels(shell)[speaker] for _ in steps] == [vote]
    mended = labels(shell)

    press(shell, "Ctrl+J")
    reading(shell)
    pin(shell, labels(shell)[view_model.selection.speaker].other)
    assert labels(shell) != mended
    press(shell, "Ctrl+Z")
    assert labels(shell) == mended
    fill_in({"Name": "Weaker link"})
    press(shell, "Ctrl+S")
    debate = view_model.editor.debate
    shell.close()

    again = open_window(convote, "review")
    wait_until_idle(again)
    assert labels(again) == mended
    result = run_json("cut", convote, debate, "--scenario", "Weaker link")
    assert {each["id"]: each["label"] for each in result["speakers"]} == mended
    for_debate(again, "As trained")
    assert labels(again)[speaker] is not vote


def test_next_to_check_mends_twice_as_many_errors_as_checking_at_random(convote):
    with Study(convote) as study:
        _, guided, at_random = errors_mended(study)

    assert guided >= 2 * at_random > 0


def test_only_204_has_collapsed_and_a_swap_mends_239(convote, tmp_path):
    study = shutil.copy(convote, tmp_path)
    before = run_json("debates", study)["rows"]
    assert [it["id"] for it in before if "collapsed" in it["note"]] == ["204"]
    assert "239" in [it["id"] for it in before if "worded the other way" in it["note"]]
    assert "119 of 120 on one side" in run("cut", study, "204").stderr

    after = run_json("debates", study, "--swap", "239")["rows"]
    assert [it["accuracy"] for it in after] == [it["accuracy"] for it in before]
    tally = run_json("cut", study, "239")["tally"]
    assert (tally["right"], tally["right_as_trained"], tally["scored"]) == (22, 9, 31)
