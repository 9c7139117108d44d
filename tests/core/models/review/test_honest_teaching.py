"""Teach's order, and what a retrain may call a gain."""

import csv
import gzip
import random
import shutil
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest
from sklearn.metrics import f1_score

from core.base.errors import MissingData
from core.coding.codebook.labels import Label, Level
from core.coding.judgments import Answer, Ruling, Standard
from core.coding.standards.settling import rule
from core.coding.store.evaluators import ensure_evaluator
from core.coding.store.judgments import add_answer
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles, add_loose_sentences
from core.models import fitting
from core.models.own_predictions import store_imported
from core.models.predicting import predict_opinion, predict_rest, retrain
from core.models.predictions import Prediction
from core.models.review import teaching_order
from core.models.review.browsing import list_sentences, load_labels
from core.models.review.correcting import Reviewer
from core.models.review.teaching import Verdict, learning_curve, retrain_model
from core.models.review.view import Show, View
from core.models.runs import MAIN_MODEL, Model, SawLabels, Task
from core.models.store.predictions import add_predictions
from core.models.store.runs import new_runs
from core.studies import create_study
from core.study.file import Study
from tests.core.models.encoder.stand_in import WIDTH, stand_in
from tests.core.models.review import made_up
from tests.judged import set_labels

TEACH = View(Show.TEACH)


@pytest.fixture(autouse=True)
def _no_wordnet(monkeypatch):
    monkeypatch.delenv("NLTK_DATA", raising=False)


@pytest.fixture
def study(tmp_path):
    """An empty one, in place of this folder's."""
    with create_study(tmp_path / "test.aisle") as empty:
        yield empty


def add_texts(study, texts, language="en", labels=("rare", "usual")):
    study.set_setting("unit", "document")
    study.set_setting("language", language)
    set_labels(study, [Label(it, it.title(), str(key)) for key, it in enumerate(labels, 1)])
    add_articles(study, [Article(str(n), text) for n, text in enumerate(texts)])


def teach(study, labels):
    reviewer = Reviewer(study)
    for id, label in labels:
        reviewer.correct(id, label)


def judge(study, labels):
    with study.transaction():
        for id, label in labels:
            add_answer(study, ensure_evaluator(study, "Ann"), id, Answer(label))


def offered(study, view=TEACH):
    return list(list_sentences(study, view).ids)


@pytest.mark.parametrize(
    ("language", "word", "space"),
    [("en", "w{}".format, " "), ("zh", lambda n: chr(0x4E00 + n), "")],
)
def test_the_first_thirty_come_from_thirty_subjects_and_keep_their_places(
    study, language, word, space
):
    """Each subject has ten words of its own. Thirty at random would meet about 19 subjects."""
    chance = random.Random(0)
    words = (chance.sample(range(n // 8 * 10, n // 8 * 10 + 10), 8) for n in range(240))
    add_texts(study, [space.join(map(word, each)) for each in words], language)

    first = offered(study)
    teach(study, [(id, "usual") for id in first[:10]])

    assert len({(id - 1) // 8 for id in first[:30]}) >= 29
    assert offered(study)[:20] == first[10:30]


def test_centres_are_of_the_models_own_vectors_once_it_has_read_the_study(study, monkeypatch):
    stand_in(monkeypatch)
    subjects = np.random.default_rng(0).integers(-100, 100, (30, WIDTH), np.int8)
    vectors = {f"The ferry sails on day {n}.": subjects[n % 30] for n in range(120)}
    reading = "tests.core.models.encoder.stand_in.bags_of_words"
    monkeypatch.setattr(reading, lambda texts: np.array([vectors[it] for it in texts]))
    add_articles(study, [Article(str(n), text) for n, text in enumerate(vectors)])
    predict_rest(study, predict_opinion(study, "encoder"))

    assert len({id % 30 for id in offered(study)[:30]}) == 30


def test_after_thirty_labels_the_smallest_margin_leads_and_not_the_lowest_confidence(study):
    add_texts(study, [f"Text {n}" for n in range(34)], labels=("a", "b", "c"))
    teach(study, [(id, "a") for id in range(5, 35)])
    rows = {1: (0.9, 0.1, 0), 2: (0.4, 0.3, 0.3), 3: (0.5, 0.49, 0.01), 4: (0.45, 0.4, 0.15)}
    with new_runs(study) as runs:
        run = runs.start(Model(Task.SENTENCES, "words"), {}, classes="abc", as_main=True)
        add_predictions(study, run, {id: Prediction("a", it[0], it) for id, it in rows.items()})

    assert offered(study) == [3, 4, 2, 1]


def test_the_margin_is_between_groups_unless_the_level_is_that_of_labels(study):
    made_up.add_text(study)
    rows = {4: (0.1, 0.45, 0.45, 0), 9: (0.48, 0.52, 0, 0)}
    made_up.predict(study, {id: Prediction("positive", 1 - it[0], it) for id, it in rows.items()})

    assert offered(study)[0] == 9
    assert offered(study, View(Show.TEACH, level=Level.FINE))[:2] == [4, 9]


def test_a_model_with_nothing_but_confidences_or_labels_gives_an_order_too(study):
    add_texts(study, [f"Text {n}" for n in range(3)], labels=("a", "b", "c"))
    said = {1: Prediction("a", 0.9), 2: Prediction("b", 0.5), 3: Prediction("c")}
    store_imported(study, Model(Task.SENTENCES, "mine", SawLabels.NO), said)

    assert offered(study) == [3, 2, 1]


def test_a_large_study_is_sampled_from_end_to_end(study, monkeypatch):
    monkeypatch.setattr(teaching_order, "MOST_CONSIDERED", 50)
    add_texts(study, [f"Text {n}" for n in range(500)])

    assert max(offered(study)) > 400


def test_a_run_that_has_just_begun_leaves_teach_its_rows(study, monkeypatch):
    stand_in(monkeypatch)
    monkeypatch.setattr(fitting, "FIRST_FEW", 1)
    add_articles(study, [Article(str(n), f"The ferry sails on day {n}.") for n in range(20)])
    predict_opinion(study, "encoder")

    assert len(offered(study)) == 20


def retrained(path, labels):
    with Study(shutil.copyfile(path, path.with_name("copy.aisle"))) as study:
        teach(study, labels)
        return retrain_model(study).score


def shuffled(labels, seed):
    return zip(labels, random.Random(seed).sample([*labels.values()], len(labels)), strict=True)


def test_true_labels_are_a_gain_with_an_interval_and_shuffled_ones_are_not(tmp_path):
    """A word tells the label. Each is judged only once, so judgments alone teach nothing."""
    gold = {id: ("rare", "usual")[id % 2] for id in range(1, 121)}
    taught = {id: gold[id] for id in range(61, 121)}
    with create_study(tmp_path / "a.aisle") as study:
        add_texts(study, [f"sign{id % 60} filler{id}" for id in gold])
        judge(study, list(gold.items())[:60])
        predict_opinion(study, "words")
        before = load_labels(study, range(1, 61), MAIN_MODEL)

    true = retrained(study.path, taught.items())

    oracle = f1_score([gold[id] for id in before], [*before.values()], average="macro")
    assert (true.verdict, true.change.before) == (Verdict.GAIN, pytest.approx(oracle))
    assert 0 < true.change.interval[0] < true.change.after - oracle < true.change.interval[1]
    with Study(study.path.with_name("copy.aisle")) as copy:
        assert learning_curve(copy).whole == true
    for seed in range(4):
        assert retrained(study.path, shuffled(taught, seed)).verdict is not Verdict.GAIN


def test_a_rise_that_comes_only_from_how_common_the_labels_are_is_no_gain(study):
    """The model calls all these facts, the team calls half opinions, and any such label helps."""
    texts = [f"The rather odd ferry may sail on day {n}." for n in range(30)]
    texts += [f"Officials said on Monday that {n} ferries sailed." for n in range(30)]
    texts += [f"The rather odd tram may run on day {n}." for n in range(40)]
    ids = add_loose_sentences(study, [Article(str(n), it) for n, it in enumerate(texts)])
    judge(study, [(id, "opinion" if id <= 30 else "fact") for id in ids[:60]])
    store_imported(
        study, Model(Task.SENTENCES, "mine", SawLabels.NO), dict.fromkeys(ids, Prediction("fact"))
    )
    teach(study, [(id, "opinion") for id in ids[60:]])

    score = retrain_model(study).score

    assert (score.change.has_risen, score.verdict) == (True, Verdict.LIKE_SHUFFLED)


def test_a_retrain_is_scored_on_the_standard_that_is_chosen(tmp_path):
    with create_study(tmp_path / "ruled.aisle") as study:
        made_up.add_text(study)
        made_up.add_judgments(study)
        rule(study, 3, Ruling("negative"))
        predict_opinion(study)

        found = retrain_model(study, MAIN_MODEL, Standard.ADJUDICATED)

    assert found.score.change.standard is Standard.ADJUDICATED


@pytest.mark.slow
def test_on_newssd_shuffled_labels_raise_the_score_and_are_not_called_a_gain(real_data, tmp_path):
    with create_study(tmp_path / "newssd.aisle") as study:
        gold = {}
        for part in ("test", "train"):
            path = real_data / "sentences" / "newssd_eng" / f"{part}.csv"
            rows = list(csv.DictReader(path.read_text("utf-8").splitlines(keepends=True)))
            texts = [Article(f"{part}{n}", it["Sentence"].strip()) for n, it in enumerate(rows)]
            labels = ({"OBJ": "fact", "SUBJ": "opinion"}[it["Label"]] for it in rows)
            gold |= zip(add_loose_sentences(study, texts), labels, strict=True)
        judge(study, list(gold.items())[:219])
        predict_opinion(study)
        taught = {id: gold[id] for id in offered(study)[:44]}

    scores = [retrained(study.path, shuffled(taught, seed)) for seed in range(40)]

    assert sum(it.change.after > it.change.before for it in scores) > 30
    assert Verdict.GAIN not in {it.verdict for it in scores}


@pytest.mark.slow
def test_teach_finds_more_of_a_rare_label_than_random_order(real_data, tmp_path):
    """Under 5% of these German sentences were called right-wing by two coders or more."""
    with gzip.open(real_data / "designs" / "popbert.csv.gz", "rt", encoding="utf-8") as file:
        votes = Counter()
        for row in csv.DictReader(file):
            votes[row["text"]] += row["right"] == "True"
    found = []
    for seed in range(3):
        texts = random.Random(seed).sample(sorted(votes), 1500)
        gold = {id: "rare" if votes[it] > 1 else "usual" for id, it in enumerate(texts, 1)}
        with create_study(tmp_path / f"{seed}.aisle") as study:
            add_texts(study, texts, "de")
            for _ in range(4):
                labels = [(id, gold[id]) for id in offered(study)[:25]]
                teach(study, labels)
                found += [label == "rare" for _, label in labels]
                with suppress(MissingData):  # no rare one yet
                    retrain(study)

    assert np.mean(found) > 1.5 * np.mean([count > 1 for count in votes.values()])
