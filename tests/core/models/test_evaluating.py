from dataclasses import replace

import pytest

from core.coding.codebook.labels import Meaning
from core.corpus.documents import Split
from core.corpus.store.documents import add_articles
from core.findings.model_results import evaluation_plots, evaluation_tables
from core.models.predicting import predict_opinion
from core.models.registry import specs
from core.models.runs import Task
from core.models.scoring.articles import evaluate_documents
from core.models.scoring.sentences import evaluate_polarity, evaluate_sentences
from core.models.scoring.words import evaluate_words
from core.models.settings import Settings, WordClasses
from core.models.store.corrections import add_correction
from tests.core.models.conftest import made_up_articles, true_label

SENTENCE_MODELS = [spec.name for spec in specs(Task.SENTENCES) if not spec.on_request]


def rows(table, standard="a"):
    return {row.name: row for row in table.rows if row.cells.get("standard", standard) == standard}


def values(table, key, standard="a"):
    return {name: row.cells[key].value for name, row in rows(table, standard).items()}


@pytest.mark.parametrize(
    "evaluate", [evaluate_documents, evaluate_sentences, evaluate_words, evaluate_polarity]
)
def test_on_an_empty_study_every_row_says_what_it_needs(study, evaluate):
    [table] = evaluation_tables(evaluate(study))

    assert table.rows
    assert all(row.note.startswith("It needs") for row in table.rows)
    assert set(values(table, "accuracy").values()) == {None}


def test_every_classifier_is_scored_on_each_standard_beside_the_majority(typed, judge):
    judge(typed)
    judge(
        typed, "Bo", [1, 2, 4], lambda text: "uncertain" if "Monday" in text else true_label(text)
    )

    summary, by_class, dropped = evaluation_tables(evaluate_sentences(typed))

    assert values(summary, "macro_f1") == {"majority": 1 / 3, **dict.fromkeys(SENTENCE_MODELS, 1)}
    assert set(values(summary, "count").values()) == {16}
    assert 0 < values(summary, "count", "b")["tuned"] <= 6
    assert "Without WordNet" in rows(summary)["similarity-score"].note
    assert {"recall", "precision", "f1"} <= by_class.rows[0].cells.keys()
    assert {row.name for row in dropped.rows} == {f"multiple-bayes-{n}" for n in range(1, 6)}


def test_without_types_the_papers_rows_say_so_and_the_default_still_runs(study, judge):
    add_articles(study, made_up_articles(8, is_typed=False))
    judge(study, label=lambda text: "uncertain" if "cherish" in text else true_label(text))
    uncertain = study.value("SELECT count(*) FROM current_judgments WHERE label = 'uncertain'")

    table = evaluation_tables(evaluate_sentences(study))[0]

    assert "articles that have a type" in rows(table)["bayes-3"].note
    assert values(table, "macro_f1")["bayes-3"] is None
    assert values(table, "count")["tuned"] == 16 - uncertain
    assert f"standard A leaves out {uncertain} sentences as uncertain" in table.note


def test_a_broken_wordnet_stops_only_the_similarity_rows(typed, judge, tmp_path, monkeypatch):
    (tmp_path / "corpora").mkdir()
    (tmp_path / "corpora" / "wordnet.zip").write_text("cut short")
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    judge(typed)

    table = evaluation_tables(evaluate_sentences(typed))[0]

    assert "not a whole WordNet" in rows(table)["similarity-score"].note
    assert values(table, "macro_f1")["bayes-5"] == 1


def test_corrections_are_no_gold(typed, judge):
    for id in [*judge(typed)[:1], 100, 101]:
        add_correction(typed, id, Meaning.FACT)

    table = evaluation_tables(evaluate_sentences(typed))[0]

    assert (values(table, "count")["starter"], values(table, "accuracy")["starter"]) == (16, 1)


def test_the_results_agree_with_the_stored_predictions(typed, judge):
    judge(typed, label=lambda text: "fact" if "ferry" in text else "negative")
    stored = predict_opinion(typed).scores[0].after

    table = evaluation_tables(evaluate_sentences(typed))[0]

    right = typed.value(
        """SELECT avg((v.label = 'fact') = (j.label = 'fact'))
           FROM sentence_predictions v JOIN current_judgments j USING (sentence_id)
           WHERE run_id = (SELECT id FROM current_runs WHERE model = ?)""",
        [rows(table)["bayes-2"].link.model],
    )
    assert values(table, "accuracy")["bayes-2"] == right < 1
    assert values(table, "macro_f1")["tuned"] == stored


def test_polarity_is_scored_for_seven_sets_of_classes_on_oriented_opinions_only(typed, judge):
    judge(typed, documents=range(1, 21))

    table = evaluation_tables(evaluate_polarity(typed))[0]

    accuracy = values(table, "accuracy")
    assert list(accuracy) == ["majority", *WordClasses, "starter", "tuned"]
    assert set(values(table, "count").values()) == {20}
    assert accuracy["adjectives"] > accuracy["majority"]
    assert typed.value("SELECT count(*) FROM sentence_predictions") == 9 * 20


def test_articles_are_scored_on_their_own_split_or_in_folds(study):
    articles = made_up_articles()
    splits = [Split.TRAIN] * 20 + [Split.TEST] * 10
    add_articles(study, [replace(a, split=s) for a, s in zip(articles, splits, strict=True)])

    in_folds = evaluation_tables(evaluate_documents(study, use_folds=True))[0]
    fixed, two_types, _ = evaluation_tables(evaluate_documents(study))

    assert (values(in_folds, "count")["bayes"], values(fixed, "count")["bayes"]) == (30, 10)
    assert values(fixed, "macro_f1") == {"majority": 1 / 3, "bayes": 1, "tuned": 1}
    assert "news against editorial" in two_types.title
    assert study.value("SELECT count(*) FROM document_predictions") == 20


def test_words_are_scored_without_the_seeds_and_plotted_by_their_number(typed, tmp_path):
    seeds, outside = tmp_path / "seeds.csv", tmp_path / "outside.csv"
    seeds.write_text("positive,negative\ngood,bad\ngreat,awful\n")
    outside.write_text("positive,negative\nwonderful,cruel\nbad,good\ncherish,absent\n")

    evaluation = evaluate_words(typed, Settings(seed_words=seeds), lexicon=outside)

    adjectives, every_word, _ = evaluation_tables(evaluation)
    assert values(adjectives, "accuracy") == {"majority": 0.5, "1 pair": 1, "2 pairs": 1}
    assert values(every_word, "coverage")["2 pairs"] == 3 / 4
    assert evaluation_plots(evaluation)[0].categories == ("1", "2")
    assert evaluation_plots(evaluation)[0].lines["adjectives, scored only"] == (1, 1)
    assert (
        evaluation_plots(evaluation)[0].lines["all words, the rest guessed"][-1] == (1 + 0.75) / 2
    )
