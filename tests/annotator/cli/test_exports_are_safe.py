"""An export destroys nothing that the user brought, and shows nothing that should stay hidden."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from core.study.file import Study
from tests.annotator.cli.running import run, run_json
from tests.conftest import PROJECT

WITH_AUTHOR = PROJECT / "tests" / "core" / "corpus" / "cases" / "with_author.jsonl"
EXPORTS = [("export", "sentences"), ("export", "judgments"), ("gold",), ("codebook",), ("shares",)]
OTHER_EXPORTS = [
    *(("export", it) for it in ("speeches", "speakers", "articles", "corrections", "lexicon")),
    *(("compare", "tuned", it) for it in ("starter", "bayes", "paper")),
    ("copies",),
    ("debates",),
]


def refused(study, command, target):
    before = target.read_bytes()
    message = run(command[0], study, *command[1:], "-o", target, status=1).stderr
    assert target.read_bytes() == before
    return message


@pytest.mark.parametrize("command", EXPORTS)
def test_a_merged_file_is_not_replaced(sample, command):
    table = sample.with_name("outside.csv")
    table.write_text("id,evaluator,label\nferry-01:1,Cy,fact\n")
    run("merge", sample, table, "--person", "*")

    assert "was brought into this study" in refused(sample, command, table)


def test_an_imported_file_is_not_replaced_under_any_name_or_after_a_move(sample, tmp_path):
    original = Path(shutil.copy(WITH_AUTHOR, tmp_path))
    run("import", sample, original)
    (tmp_path / "link.jsonl").symlink_to(original)

    assert "was brought" in refused(sample, EXPORTS[0], tmp_path / "link.jsonl")
    assert "your original" in refused(sample, EXPORTS[0], original.rename(tmp_path / "moved.jsonl"))


@pytest.mark.parametrize("name", ["articles.jsonl", "debates.csv"])
def test_a_corpus_that_was_imported_under_format_1_is_not_replaced(tmp_path, name):
    study = shutil.copy(PROJECT / "tests" / "whole" / "format-1" / "study.aisle", tmp_path)
    corpus = Path(shutil.copy(files("resources") / "sample" / name, tmp_path))

    assert "your original" in refused(study, EXPORTS[0], corpus)


def test_a_folder_that_was_brought_can_still_take_exports(sample, tmp_path):
    folder = tmp_path / "returned"
    folder.mkdir()
    (folder / "Cy.csv").write_text("id,evaluator,label\nferry-01:1,Cy,fact\n")
    run("merge", sample, folder, "--person", "*")

    assert "was brought" in refused(sample, ("gold",), folder / "Cy.csv")
    for _ in range(2):
        run("gold", sample, "-o", folder / "gold.csv")


def test_an_answer_key_replaces_its_own_copy_unless_that_has_new_answers(sample):
    key = sample.with_name("key.csv")
    run("blocks", sample, "--practice", "--documents", 2, "--evaluator", "Ann")
    for _ in range(2):
        run("key", sample, "-o", key)

    key.write_text(key.read_text("utf-8").replace(",,\n", ",fact,\n", 1), "utf-8")
    assert "Choose another name" in refused(sample, ("key",), key)
    run("key", sample, "--set", key, "-o", key)


def test_a_read_only_file_is_not_replaced(sample):
    target = sample.with_name("kept.csv")
    target.write_text("kept")
    target.chmod(0o444)

    assert "read-only" in refused(sample, ("gold",), target)


@pytest.mark.parametrize("command", [*EXPORTS, *OTHER_EXPORTS])
def test_an_earlier_export_is_replaced_and_keeps_its_permissions(sample, command):
    target = sample.with_name("out.csv")
    run(command[0], sample, *command[1:], "-o", target)
    target.chmod(0o600)
    mode = target.stat().st_mode

    run(command[0], sample, *command[1:], "-o", target)

    assert target.stat().st_mode == mode


def test_predictions_are_withheld_until_the_round_that_awaits_them_is_closed(sample):
    def unpredicted():
        run("export", sample, "sentences", "-o", sample.with_suffix(".jsonl"))
        rows = map(json.loads, sample.with_suffix(".jsonl").read_text("utf-8").splitlines())
        return {row["text"] for row in rows if not row["predicted"] and not row["confidence"]}

    with Study(sample) as study:
        awaited = set(study.column("SELECT text FROM withheld_texts"))

    assert unpredicted() == awaited != set()
    run("team", "close", sample, 1)
    assert unpredicted() == set()


def report(study, *options):
    run("report", study, "-o", study.with_suffix(".html"), *options)
    return study.with_suffix(".html").read_text(encoding="utf-8")


def test_pseudonyms_hide_the_authors_that_a_round_was_drawn_across(tmp_path):
    study = tmp_path / "authors.aisle"
    authors = {json.loads(line)["author"] for line in WITH_AUTHOR.read_text("utf-8").splitlines()}
    run("import", study, WITH_AUTHOR)
    two = ("--evaluator", "Ann", "--evaluator", "Bo", "--overlap", 1)
    run_json("blocks", study, "--across", "author", "--documents", 1, "--sentences", 2, *two)

    assert all(author in report(study) for author in authors)
    assert not any(author in report(study, "--pseudonyms") for author in authors)


def test_pseudonyms_change_no_figure(sample):
    def figures(page):
        return sorted(re.findall(r"-?\d+\.\d+%? <small>\(.*?\)", page))

    assert figures(report(sample, "--pseudonyms")) == figures(report(sample)) != []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_an_export_that_runs_out_of_room_ends_with_its_message(sample, name):
    limited = (
        "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000));"
        "from annotator.cli.main import main; main()"
    )
    command = [sys.executable, "-c", limited, "export", sample, "sentences", "-o", name]
    environment = {**os.environ, "PYTHONPATH": str(PROJECT), "PYTHONDONTWRITEBYTECODE": "1"}

    ended = subprocess.run(command, cwd=sample.parent, env=environment, capture_output=True)

    assert ended.returncode == 1
    assert re.fullmatch(rb"Error: out\.\w+ can't be written: .*\n", ended.stderr), ended.stderr
    assert not sample.with_name(name).exists()


def test_the_table_that_set_the_codebook_is_not_replaced_but_its_export_is(tmp_path):
    study, table = tmp_path / "own.aisle", tmp_path / "labels.csv"
    table.write_text("label,group\npraise,view\nblame,view\nreport,\n")
    run("codebook", study, "--set", table)

    assert "was brought" in refused(study, ("codebook",), table)
    for _ in range(2):
        run("codebook", study, "-o", tmp_path / "copy.csv")
