"""The manual's page on pandas and R is true."""

import csv
import json
import re
import shutil
import subprocess
from collections import Counter

import pytest

from core.study.file import Study
from tests.annotator.cli.running import run
from tests.conftest import PROJECT, give_up

PAGE = (PROJECT / "docs" / "pandas-and-r.md").read_text(encoding="utf-8")


def example(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def counts_in(printed):
    return {row["source"]: int(row["agrees"]) for row in csv.DictReader(printed.splitlines())}


@pytest.fixture
def as_exported(sample, monkeypatch):
    """What the examples count, worked out from the exports."""
    monkeypatch.chdir(sample.parent)
    run("team", "close", sample, 1)
    rows = {}
    for contents in ("sentences", "judgments"):
        run("export", sample, contents, "-o", "rows.jsonl")
        lines = sample.with_name("rows.jsonl").read_text(encoding="utf-8").splitlines()
        rows[contents] = list(map(json.loads, lines))
    predicted = {row["id"]: row["predicted"] for row in rows["sentences"]}
    return Counter(it["source"] for it in rows["judgments"] if it["label"] == predicted[it["id"]])


def test_the_pandas_example_agrees_with_the_exports(as_exported, capsys):
    exec(example("python"), {})

    assert counts_in(capsys.readouterr().out) == as_exported


@pytest.mark.slow
def test_the_r_example_agrees_with_the_exports(as_exported):
    rscript = shutil.which("Rscript") or give_up("R is not installed")

    printed = subprocess.check_output([rscript, "-"], input=example("r"), text=True)

    assert counts_in(printed) == as_exported


def test_each_view_has_the_columns_that_the_page_promises(built_sample):
    promised = re.findall(r"^\| `(\w+)` \|.*\| (`.*`) \|$", PAGE, re.MULTILINE)

    with Study(built_sample) as study:
        for view, columns in promised:
            study.rows(f"SELECT {columns} FROM {view}")
        speakers = study.value("SELECT count(*) FROM speaker_predictions")

    assert (len(promised), speakers) == (8, 159)
