"""The manual's page on pandas and R is true."""

import csv
import re
import shutil
import subprocess
from collections import defaultdict
from statistics import mean

import pytest

from core.models.predicting import retrain
from core.models.review.browsing import list_sentences, load_sentences
from core.models.review.view import Show, View
from core.models.runs import MAIN_MODEL
from core.study.file import Study
from tests.annotator.cli.running import run
from tests.conftest import PROJECT, give_up

PAGE = (PROJECT / "docs" / "pandas-and-r.md").read_text(encoding="utf-8")


def example(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def figures_in(printed):
    return {row["source"]: float(row["agrees"]) for row in csv.DictReader(printed.splitlines())}


@pytest.fixture(params=["as it comes", "with an evaluator who names only groups"])
def on_review(request, sample, monkeypatch):
    """What the examples print, worked out from Review's lists."""
    monkeypatch.chdir(sample.parent)
    sample.with_name("agrees.sql").write_text(example("sql"), "utf-8")
    if "groups" in request.param:
        rows = (
            f"Toll {n} is a disgrace to the town.,{'opinion' if n % 4 else 'fact'}"
            for n in range(20)
        )
        sample.with_name("Zoe.csv").write_text("\n".join(["text,label", *rows]), "utf-8")
        run("merge", sample, "Zoe.csv", "--evaluator", "Zoe", "--person", "Zoe")
    run("team", "close", sample, 1)
    with Study(sample) as study:
        if "groups" in request.param:
            retrain(study)
        judged, wrong = (list_sentences(study, View(it)) for it in (Show.JUDGED, Show.ERRORS))
        by_source = defaultdict(list)
        for id, sentence in load_sentences(study, judged.ids, MAIN_MODEL).items():
            by_source[sentence.source].append(id not in wrong.ids)
    return pytest.approx({source: mean(marks) for source, marks in by_source.items()})


def test_the_pandas_example_gives_the_windows_figures(on_review, capsys):
    exec(example("python"), {})

    assert figures_in(capsys.readouterr().out) == on_review


@pytest.mark.slow
def test_the_r_example_gives_the_windows_figures(on_review):
    rscript = shutil.which("Rscript") or give_up("R is not installed")

    printed = subprocess.check_output([rscript, "-"], input=example("r"), text=True)

    assert figures_in(printed) == on_review


def test_each_view_has_the_columns_that_the_page_promises(built_sample):
    promised = re.findall(r"^- `(\w+)`.*: (`.*`)$", PAGE, re.MULTILINE)

    with Study(built_sample) as study:
        for view, columns in promised:
            study.rows(f"SELECT {columns} FROM {view}")
        speakers = study.value("SELECT count(*) FROM speaker_predictions")

    assert (len(promised), speakers) == (9, 159)
