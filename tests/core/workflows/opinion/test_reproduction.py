"""The figures of docs/opinion.md, on the real corpora."""

import json
from importlib.resources import files

import numpy as np
import pytest

from core.exchange.tables import write_table
from core.opinion.regression import OPINION, POLARITY
from core.opinion.settings import SENTENCE_MODELS
from core.study.file import Study
from core.workflows.importing import import_files
from core.workflows.merging import merge_files
from core.workflows.opinion.evaluating import (
    evaluate_documents,
    evaluate_polarity,
    evaluate_sentences,
    evaluate_words,
)
from resources.starter.fit import fit_starter, read_nyt
from tests.core.workflows.opinion.test_evaluating import rows, values

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def _articles(real_data, tmp_path_factory):
    with Study.create(tmp_path_factory.mktemp("articles") / "articles.aisle") as study:
        import_files(study, [real_data / "news" / "articles.jsonl.gz"])
        yield study


@pytest.fixture
def articles(_articles, tmp_path):
    _articles.save_copy(tmp_path / "copy.aisle")
    with Study(tmp_path / "copy.aisle") as study:
        yield study


def merge_newssd(study, real_data, *parts):
    paths = [real_data / "sentences" / "newssd_eng" / f"{part}.csv" for part in parts]
    merge_files(study, paths, "newssd", {"OBJ": "fact", "SUBJ": "undetermined"})


def test_articles_on_the_files_split(articles):
    macro_f1 = values(evaluate_documents(articles).tables[0], "macro_f1")

    assert macro_f1["bayes"] >= 0.84
    assert macro_f1["tuned"] >= 0.93


def test_newssd_cross_validated_and_starter_not_scored_on_what_it_saw(study, real_data):
    merge_newssd(study, real_data, "train", "val")

    table = evaluate_sentences(study).tables[0]

    macro_f1 = values(table, "macro_f1")
    assert min(macro_f1["tuned"], macro_f1["starter-cross-validated"]) >= 0.66
    assert macro_f1["starter"] is None
    assert "fitted on" in rows(table)["starter"].note


def test_every_method_beats_the_majority_on_the_newssd_test_part(articles, real_data, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", str(real_data / "nltk_data"))
    merge_newssd(articles, real_data, "test")

    table = evaluate_sentences(articles).tables[0]

    macro_f1 = values(table, "macro_f1")
    assert all(macro_f1[name] > macro_f1["majority"] for name in SENTENCE_MODELS)
    assert rows(table)["similarity-score"].note == ""


def test_polarity_of_the_nyt_sentences_by_folds_of_articles(study, real_data, tmp_path):
    rated = read_nyt(real_data / "sentences/nyt_editorial/nytEditorialSnippets_GroundTruth.txt")
    write_table(tmp_path / "nyt.csv", ["text", "label"], [(s.text, s.label) for s in rated])
    merge_files(study, [tmp_path / "nyt.csv"], "raters")

    accuracy = values(evaluate_polarity(study).tables[0], "accuracy")

    assert min(accuracy["tuned"], accuracy["starter-cross-validated"]) >= 0.58
    assert accuracy["starter"] is None


def test_word_orientation_on_hu_and_lius_adjectives(articles, real_data):
    table = evaluate_words(articles, lexicon=real_data / "lexicons" / "hu_liu").tables[0]

    assert values(table, "balanced_accuracy")["600 pairs"] >= 0.57
    overall = list(values(table, "overall").values())
    assert overall == sorted(overall), "quality rises with the number of seeds"


def test_the_script_gives_the_coefficients_that_ship(real_data):
    shipped = json.loads(files("resources.starter").joinpath("coefficients.json").read_bytes())

    refitted = fit_starter(real_data)["coefficients"]

    for question in (OPINION, POLARITY):
        ours, theirs = (
            question.unnamed(each[question.name]["weights"]) for each in (shipped, refitted)
        )
        np.testing.assert_allclose(ours, theirs, atol=0.02)
