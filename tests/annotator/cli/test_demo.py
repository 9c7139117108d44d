import shutil

import pytest

from annotator.window import launch
from core.base.errors import Refusal
from core.base.wording import SAMPLE_NOTICE
from core.coding.codebook.labels import Meaning
from core.coding.rounds.labelling import open_block
from core.sample import NEWCOMER, sample_path
from core.study.file import Study
from tests.annotator.cli.running import run, run_json


@pytest.fixture
def windows(monkeypatch):
    """What would have been opened. A real window would wait for its user."""
    opened = []
    monkeypatch.setattr(launch, "run", opened.append)
    monkeypatch.setattr(launch, "missing_display", lambda: None)
    return opened


@pytest.fixture
def no_display(monkeypatch):
    monkeypatch.setattr(launch, "missing_display", lambda: "There is no display here.")


def test_the_demo_prints_its_figures_as_no_results_and_opens_it(built_sample, windows):
    shutil.copy(built_sample, sample_path())
    printed = run("demo").stdout
    assert printed.startswith(SAMPLE_NOTICE)
    assert {"Agreement", "Gold standards", "Accuracy"} <= set(printed.splitlines())
    assert windows == [sample_path()]


@pytest.mark.parametrize("flag", ["--no-window", "--json"])
def test_a_script_gets_neither_a_window_nor_a_picture(sample, windows, flag):
    run("demo", sample, flag)
    assert windows == []
    assert list(sample.parent.iterdir()) == [sample]


def test_the_figures_are_those_of_the_other_commands(sample):
    demo = run_json("demo", sample)
    assert demo["notice"] == SAMPLE_NOTICE
    assert demo["agreement"]["rows"][0]["alpha"] == run_json("agreement", sample)["fine"]["alpha"]

    standards = {row["name"]: row["all"] for row in demo["standards"]["rows"]}
    assert standards["B"] == len(run_json("gold", sample, "--standard", "b")["rows"])

    accuracy = {row["name"]: row["tuned"] for row in demo["accuracy"]["rows"]}
    rows = run_json("evaluate", sample, "sentences")["rows"]
    [tuned] = [row for row in rows if (row["name"], row["standard"]) == ("tuned", "a")]
    assert accuracy["Sentences: fact or opinion"] == tuned["accuracy"]


def test_accuracy_that_is_older_than_the_newcomers_labels_says_so(sample):
    warning = "Scored before the latest changes"
    assert warning not in run("demo", sample, "--no-window").stdout
    with Study(sample) as study:
        open_block(study, NEWCOMER).label(Meaning.FACT)
    assert warning in run("demo", sample, "--no-window").stdout


def test_without_qts_libraries_it_still_prints_and_names_the_package(
    sample, no_display, monkeypatch
):
    def refuse(path, picture):
        raise Refusal("sudo apt install libegl1")

    monkeypatch.setattr(launch, "save_picture", refuse)
    result = run("demo", sample)
    assert "Gold standards" in result.stdout
    assert "libegl1" in result.stderr
    run("demo", sample, "--picture", sample.with_suffix(".png"), status=1)


def test_a_picture_must_be_named_as_a_png(sample):
    assert "must end in .png" in run("demo", sample, "--picture", sample, status=1).stderr
