"""The commands that work on a study as a whole: status, predict, evaluate, export and copy."""

import csv
import subprocess
import sys

import networkx
import pytest

from core.coding.codebook.labels import Meaning
from core.coding.rounds.labelling import open_block
from core.study.file import Study
from tests.annotator.cli.running import run, run_json
from tests.judged import judge, judged_round

BAYES = [f"{kind}-{number}" for kind in ("bayes", "multiple-bayes") for number in range(1, 6)]
LINKS_IN_TURN = ["svm", "svm+speaker", "svm+speaker+reference", "paper"]


def exported(study, what, *options):
    path = study.with_name(f"{what}.csv")
    run("export", study, what, "-o", path, *options)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_status_counts_a_replaced_judgment_once_and_says_what_to_do_next(study):
    first, _ = judged_round(study, {"Ann": "1?", "Bo": "12"})
    judge(study, "Ann", first, "3")

    counts = {
        "documents": 2,
        "sentences": 4,
        "debates": 0,
        "speeches": 0,
        "evaluators": 2,
        "judgments": 3,
    }
    assert run_json("status", study.path).items() >= counts.items()
    assert "aisle packets" in run("status", study.path).stdout


@pytest.mark.parametrize(
    ("task", "figures", "names"),
    [
        (
            "stance",
            ["speech_accuracy", "speaker_accuracy"],
            ["majority", "party-line", *LINKS_IN_TURN, "tuned", "tuned+true-party"],
        ),
        ("documents", ["macro_f1"], ["bayes", "tuned"]),
        (
            "sentences",
            ["macro_f1"],
            ["similarity-score", "similarity-frequency", *BAYES, "starter", "tuned"],
        ),
        ("words", ["accuracy"], []),
        ("polarity", ["accuracy"], []),
    ],
)
def test_evaluate_gives_the_promised_json(sample, task, figures, names):
    rows = run_json("evaluate", sample, task)["rows"]

    assert set(names) <= {row["name"] for row in rows}
    for figure in figures:
        values = [row[figure] for row in rows if row[figure] is not None]
        assert values
        assert all(0 <= value <= 1 for value in values)


@pytest.mark.parametrize(
    ("what", "columns"),
    [
        ("sentences", ["id", "text", "predicted"]),
        ("speeches", ["id", "debate", "speaker", "vote", "predicted"]),
        ("judgments", ["id", "text", "evaluator", "label"]),
        ("articles", ["id", "predicted"]),
        ("lexicon", ["word"]),
    ],
)
def test_exports_have_the_promised_columns_and_mark_the_sample(sample, what, columns):
    row = exported(sample, what)[0]

    assert all(row[column] for column in columns)
    assert "made-up" in row["notice"]


def test_the_graph_is_exported_for_all_debates_or_one(sample, tmp_path):
    debate = exported(sample, "speeches")[0]["debate"]
    run("export", sample, "graph", "-o", tmp_path / "all.graphml")
    run("export", sample, "graph", "-o", tmp_path / "one.graphml", "--debate", debate)

    speakers = run_json("cut", sample, debate)["speakers"]
    one, every = (networkx.read_graphml(tmp_path / f"{name}.graphml") for name in ("one", "all"))
    assert len(speakers) == len(one) < len(every)


def test_an_option_that_would_be_ignored_is_wrong_usage(sample, tmp_path):
    result = run("export", sample, "sentences", "-o", tmp_path / "s.csv", "--no-text", status=2)

    assert "--no-text is for judgments" in result.stderr


def test_predicting_again_keeps_what_people_entered(sample):
    with Study(sample) as study:
        open_block(study, "You").label(Meaning.MIXED)
    judgments = exported(sample, "judgments")

    result = run_json("predict", sample, "--stance-model", "paper", "--sentence-model", "bayes-1")

    assert (result["stance"]["model"], result["opinion"]["model"]) == ("paper", "bayes-1")
    assert exported(sample, "judgments") == judgments


def test_debates_without_votes_get_their_sentences_labelled_and_a_word_on_what_is_needed(tmp_path):
    table, study = tmp_path / "debates.csv", tmp_path / "new.aisle"
    table.write_text("debate,speaker,text\nLevy,Ann Lee,This levy is a disgrace.\n")
    run("import", study, table)

    assert "votes" in run("predict", study).stderr
    assert exported(study, "sentences")[0]["predicted"]
    assert "seed word" in run("export", study, "lexicon", "-o", tmp_path / "l.csv", status=1).stderr


def test_an_evaluators_sheet_is_not_imported_as_articles(study, tmp_path):
    judged_round(study, {"Ann": "??", "Bo": "??"})
    run("packets", study.path, tmp_path, "--format", "csv")

    assert "Merge it" in run("import", study.path, tmp_path / "Ann.csv", status=1).stderr


def test_a_copy_never_replaces_a_file(study, tmp_path):
    run("copy", study.path, tmp_path / "copy.aisle")

    assert "already exists" in run("copy", study.path, tmp_path / "copy.aisle", status=1).stderr


def test_a_missing_study_is_one_message_and_no_new_file(tmp_path):
    result = run("status", tmp_path / "typo.aisle", status=1)

    assert result.stderr == f"Error: There is no study at {tmp_path / 'typo.aisle'}.\n"
    assert list(tmp_path.iterdir()) == []


def test_redirected_output_is_utf_8_whatever_the_systems_code_page(sample, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)

    printed = subprocess.check_output([sys.executable, "-m", "annotator", "agreement", sample])

    assert "α" in printed.decode("utf-8")


def test_a_console_without_greek_letters_gets_the_figures(sample, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")

    printed = subprocess.check_output([sys.executable, "-m", "annotator", "agreement", sample])

    assert b"Krippendorff" in printed


def test_stray_bytes_in_an_argument_are_refused(study):
    judged_round(study, {"Ann": "11", "Bo": "12"})

    result = run("team", "rename", study.path, "Ann", "A\udcffn", status=1)

    assert "not valid text" in result.stderr
