import multiprocessing
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import pytest

from core.base.errors import Cancelled, Refusal
from core.base.progress import silent
from core.coding.codebook.labels import Meaning
from core.coding.judgments import Standard
from core.corpus.documents import Article, ArticleType
from core.corpus.store.documents import add_articles, describe_article
from core.models import scanning
from core.models.lexicon import LEXICON_COLUMNS, example_sentences, lexicon_rows, search_lexicon
from core.models.predicting import (
    add_opinion,
    article_rows,
    compare_classifiers,
    explain_sentence,
    predict_opinion,
    retrain,
)
from core.models.predictions import LexiconOrder
from core.models.review.browsing import all_predictions_of
from core.models.settings import Settings
from core.models.store.corrections import add_correction
from core.models.store.runs import new_runs
from core.text.tokens import WordClass
from tests.core.models.conftest import made_up_articles, true_label


def predictions(study):
    rows = study.rows("SELECT sentence_id, label, confidence FROM predictions")
    return {id: (label, confidence) for id, label, confidence in rows}


def everything(study):
    articles = [row for row in article_rows(study) if row[-2]]
    return predictions(study), list(lexicon_rows(study)), articles


def stages_of(work, study):
    stages = set()
    work(study, progress=lambda stage, done, total: stages.add(stage))
    return stages


def test_a_study_without_labels_or_types_gets_a_label_for_everything(study):
    add_articles(study, made_up_articles(4, is_typed=False))

    run = predict_opinion(study)

    texts = study.column("SELECT text FROM sentences")
    assert [label for label, _ in predictions(study).values()] == list(map(true_label, texts))
    assert [row[-2] for row in article_rows(study)] == ["opinion", "fact"] * 2
    assert (run.sentences, run.opinions, run.articles, run.learned_from) == (24, 12, 4, 0)
    assert "Too few articles have a type" in run.notes[0]


def test_an_empty_study_is_no_failure(study):
    assert predict_opinion(study).sentences == 0


@pytest.mark.parametrize("model", ["bayes-5", "multiple-bayes-2", "similarity-frequency"])
def test_the_papers_models_can_label_a_whole_study(typed, model):
    run = predict_opinion(typed, model)

    texts = typed.column("SELECT text FROM sentences")
    is_fact = [label == "fact" for label, _ in predictions(typed).values()]
    assert is_fact == [true_label(text) == "fact" for text in texts]
    assert run.model == model
    assert model in explain_sentence(typed, 1).note
    assert explain_sentence(typed, 1).oriented


def test_a_model_that_lacks_types_is_refused_and_changes_nothing(study):
    add_articles(study, made_up_articles(4, is_typed=False))
    predict_opinion(study)
    before = everything(study)

    with pytest.raises(
        Refusal, match=r"bayes-1 can't be trained .* Import articles that have a type"
    ):
        predict_opinion(study, "bayes-1")
    assert everything(study) == before


def test_no_article_is_predicted_from_its_own_type_or_a_copys(typed):
    odd = Article("odd", "Zorbs quibble with flumps. " * 9, type=ArticleType.EDITORIAL)
    add_articles(typed, [odd, replace(odd, key="copy")])

    predict_opinion(typed)

    *usual, first, second = article_rows(typed)
    assert [row[-2] for row in usual] == ["opinion", "fact"] * 15
    assert first[-1] == second[-1] < 0.75 < min(row[-1] for row in usual)


def test_the_stored_prediction_of_a_labelled_sentence_never_saw_that_label(typed, judge):
    [first, *_] = judge(typed)
    predict_opinion(typed)
    before = predictions(typed)

    add_correction(typed, first, Meaning.FACT)
    retrain(typed)

    after = predictions(typed)
    assert after[first] == before[first]
    assert after[first + 1] == before[first + 1], "nor did the labelled sentence beside it"
    assert after != before


def test_a_retrain_says_what_changed_and_how_the_scores_moved(study, judge):
    quotations = [f"“Plan {n} is a disgrace,” a trader said." for n in range(60)]
    add_articles(study, [Article(f"q{n}", text) for n, text in enumerate(quotations)])
    add_articles(study, made_up_articles(20, is_typed=False))
    judge(study, documents=[1, 2, 62, 64])
    predict_opinion(study)
    before = predictions(study)
    for id in range(3, 60):
        add_correction(study, id, Meaning.NEGATIVE)

    run = retrain(study)

    changed = {
        id: before[id][0] for id, now in predictions(study).items() if now[0] != before[id][0]
    }
    stored = study.rows("SELECT sentence_id, previous FROM predictions WHERE previous IS NOT NULL")
    assert dict(stored) == changed
    assert run.changed == len(changed) > 0
    moved = run.scores[0]
    assert (moved.standard, moved.sentences, moved.after) == (Standard.A, 6, 1)
    assert moved.before < moved.after


def test_a_retrain_reads_no_text_again_and_gives_what_a_fresh_run_would(typed, judge):
    predict_opinion(typed)
    judge(typed)

    stages = stages_of(retrain, typed)
    retrained = everything(typed)
    typed.execute("DELETE FROM runs")

    assert stages_of(predict_opinion, typed) - stages >= {"Reading sentences", "Counting words"}
    assert everything(typed) == retrained


def test_new_text_or_new_types_are_read_by_the_next_retrain(typed):
    predict_opinion(typed)
    add_articles(typed, [Article("new", "We must act.")])
    assert retrain(typed).sentences == 181

    describe_article(typed, Article("new", "We must act.", type=ArticleType.LETTER))
    assert "Training on articles" in stages_of(retrain, typed)


def test_a_retrain_keeps_the_users_seeds_though_their_file_is_gone(typed, tmp_path):
    seeds = tmp_path / "seeds.csv"
    seeds.write_text("word,polarity\ngood,positive\nbad,negative\n")
    predict_opinion(typed, settings=Settings(seed_words=seeds))
    seeds.unlink()
    add_articles(typed, [Article("new", "A good and bad plan.")])

    retrain(typed)

    assert {entry.word for entry in search_lexicon(typed) if entry.is_seed} == {"good", "bad"}


@pytest.mark.parametrize(
    "stage", ["Reading sentences", "Predicting sentences", "Predicting articles"]
)
def test_a_cancelled_run_leaves_the_one_before(typed, stage):
    predict_opinion(typed)
    before = everything(typed)

    def cancel(now, done, total):
        if now == stage:
            raise Cancelled

    with pytest.raises(Cancelled):
        predict_opinion(typed, settings=Settings(seed=1), progress=cancel)
    assert everything(typed) == before
    assert typed.value("SELECT count(DISTINCT run_id) FROM measured_cues") == 1


def test_a_run_falls_with_the_work_that_was_joined_to_it(typed):
    with suppress(Cancelled), new_runs(typed) as runs:
        add_opinion(typed, runs, None, Settings(), silent)
        raise Cancelled

    assert everything(typed) == ({}, [], [])


@pytest.mark.slow
def test_workers_give_the_same_result_and_end_with_the_run(typed, monkeypatch):
    predict_opinion(typed)
    alone = everything(typed)
    typed.execute("DELETE FROM runs")
    monkeypatch.setattr(scanning, "FEWEST_FOR_WORKERS", 0)
    monkeypatch.setattr(scanning, "BATCH", 17)
    others = set(multiprocessing.active_children())

    predict_opinion(typed)

    assert everything(typed) == alone
    assert set(multiprocessing.active_children()) <= others


@pytest.mark.slow
def test_workers_end_when_their_parent_is_killed():
    script = (
        "import itertools, time; from core.base.processes import in_parallel\n"
        "for _ in in_parallel(time.sleep, itertools.repeat(0.1)): print(flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        parent.kill()
        parent.communicate(timeout=60)  # the pipe ends only when the workers have let go of it

    assert parent.returncode != 0


def test_the_other_classifiers_answer_on_request(typed):
    predict_opinion(typed)

    assert compare_classifiers(typed, [7]) == {}

    said, has_unasked = all_predictions_of(typed, 7)
    assert (len(said), has_unasked) == (14, False)
    assert {each.label for each in said.values()} == {Meaning.FACT}
    assert list(all_predictions_of(typed, 8)[0]) == ["tuned"]


def test_an_explanation_can_be_sent_between_processes(typed):
    assert "no prediction yet" in explain_sentence(typed, 1).note
    predict_opinion(typed)

    why = explain_sentence(typed, 1)

    assert why.cues["opinion"][0].weight > why.cues["opinion"][-1].weight > 0
    assert pickle.loads(pickle.dumps(why)) == why


def test_the_lexicon_can_be_searched_ordered_and_exported(typed):
    predict_opinion(typed)
    verbs = search_lexicon(typed, word_class=WordClass.VERB, order=LexiconOrder.POSITIVE)

    assert (verbs[0].word, verbs[0].polarity) == ("cherish", Meaning.POSITIVE)
    assert [entry.word for entry in search_lexicon(typed, " CHER")] == ["cherish"]
    assert search_lexicon(typed, "%") == []
    assert "cherish" in [
        dict(zip(LEXICON_COLUMNS, row, strict=True))["word"] for row in lexicon_rows(typed)
    ]


def test_examples_hold_the_very_word_and_come_from_different_documents(study):
    texts = ["A tax. More tax. A tax.", "Two taxes. A tax-free day.", "Tax them."]
    add_articles(study, [Article(str(number), text) for number, text in enumerate(texts)])

    assert [s.document_key for s in example_sentences(study, "tax")] == ["0", "2", "0"]


def test_the_window_can_import_the_entry_modules_without_the_models():
    script = (
        "import sys; from core.models import lexicon, predicting\n"
        "print(*{'numpy', 'sklearn', 'nltk', 'textblob'} & set(sys.modules), end='')"
    )

    assert subprocess.check_output([sys.executable, "-c", script]) == b""
