"""The figures of docs/reference/opinion.md, on the real corpora."""

import json
from importlib.resources import files

import numpy as np
import pytest

from core.coding.merging.merges import MergeSettings
from core.coding.merging.rows import ReadingOptions
from core.findings.model_results import evaluation_tables
from core.importing import import_files
from core.merging import merge_files
from core.models.opinion.regression import OPINION, POLARITY
from core.models.opinion.starter import wording
from core.models.registry import specs
from core.models.runs import Task
from core.models.scoring.articles import evaluate_documents
from core.models.scoring.sentences import evaluate_polarity, evaluate_sentences
from core.models.scoring.words import evaluate_words
from core.studies import create_study
from core.study.file import Study
from core.tables.writing import write_table
from resources.public_data import read_nyt
from resources.starter.fit import fit_starter
from resources.starter.teaching import Lesson, people_namer
from tests.core.models.test_evaluating import rows, values

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def _articles(real_data, tmp_path_factory):
    with create_study(tmp_path_factory.mktemp("articles") / "articles.aisle") as study:
        import_files(study, [real_data / "news" / "articles.jsonl.gz"])
        yield study


@pytest.fixture
def articles(_articles, tmp_path):
    _articles.save_copy(tmp_path / "copy.aisle")
    with Study(tmp_path / "copy.aisle") as study:
        yield study


def merge_newssd(study, real_data, *parts):
    paths = [real_data / "sentences" / "newssd_eng" / f"{part}.csv" for part in parts]
    merge_files(
        study,
        paths,
        MergeSettings(ReadingOptions("newssd", values={"OBJ": "fact", "SUBJ": "undetermined"})),
    )


def test_articles_on_the_files_split(articles):
    macro_f1 = values(evaluation_tables(evaluate_documents(articles))[0], "macro_f1")

    assert macro_f1["bayes"] >= 0.84
    assert macro_f1["tuned"] >= 0.93


def test_newssd_cross_validated_and_starter_not_scored_on_what_it_saw(study, real_data):
    merge_newssd(study, real_data, "train", "val")

    table = evaluation_tables(evaluate_sentences(study))[0]

    macro_f1 = values(table, "macro_f1")
    assert min(macro_f1["tuned"], macro_f1["starter-cross-validated"]) >= 0.68
    assert macro_f1["starter"] is None
    assert "fitted on" in rows(table)["starter"].note


def test_every_method_beats_the_majority_on_the_newssd_test_part(articles, real_data, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", str(real_data / "nltk_data"))
    merge_newssd(articles, real_data, "test")

    table = evaluation_tables(evaluate_sentences(articles))[0]

    macro_f1 = values(table, "macro_f1")
    compared = [spec.name for spec in specs(Task.SENTENCES) if not spec.on_request]
    assert all(macro_f1[name] > macro_f1["majority"] for name in compared)
    assert macro_f1["starter"] >= 0.71
    assert rows(table)["similarity-score"].note == ""


def test_polarity_of_the_nyt_sentences_by_folds_of_articles(study, real_data, tmp_path):
    rated = read_nyt(real_data)
    write_table(tmp_path / "nyt.csv", ["text", "label"], [(s.text, s.label) for s in rated])
    merge_files(
        study, [tmp_path / "nyt.csv"], MergeSettings(ReadingOptions("raters", repeats="last"))
    )

    accuracy = values(evaluation_tables(evaluate_polarity(study))[0], "accuracy")

    assert min(accuracy["tuned"], accuracy["starter-cross-validated"]) >= 0.58
    assert accuracy["starter"] is None


def test_word_orientation_on_hu_and_lius_adjectives(articles, real_data):
    evaluation = evaluate_words(articles, lexicon=real_data / "lexicons" / "hu_liu")
    table = evaluation_tables(evaluation)[0]

    assert values(table, "balanced_accuracy")["600 pairs"] >= 0.57
    overall = list(values(table, "overall").values())
    assert overall == sorted(overall), "quality rises with the number of seeds"


def test_the_script_gives_the_coefficients_that_ship(real_data):
    shipped = json.loads(files("resources.starter").joinpath("coefficients.json").read_bytes())

    refitted = fit_starter(real_data, Lesson(wording(), shipped["taught"]))["coefficients"]

    for question in (OPINION, POLARITY):
        ours, theirs = (
            question.unnamed(each[question.name]["weights"]) for each in (shipped, refitted)
        )
        np.testing.assert_allclose(ours, theirs, atol=0.02)


def test_no_word_that_can_name_people_has_a_weight(real_data):
    names_people = people_namer(real_data)

    assert all(map(names_people, ["plumbers", "refugees", "racial", "tenants", "rich"]))
    assert list(filter(names_people, wording())) == []
