import pytest

from core.base.progress import silent
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from core.models.predicting import explain_sentence, predict_opinion
from core.models.predictions import Prediction
from core.models.review.browsing import list_sentences
from core.models.review.correcting import Reviewer
from core.models.review.teaching import Verdict, learning_curve, retrain_model
from core.models.review.view import GroupKind, SentenceGroup, Show, View
from core.models.runs import MAIN_MODEL, ModelChoice, Task
from core.models.settings import DEFAULTS
from core.models.store import sentence_list
from core.models.store.runs import current_run
from core.models.study_data import StudyTrainingData
from core.studies import create_study
from tests.core.models.review import made_up

TEACH = View(Show.TEACH)


@pytest.fixture(autouse=True)
def _no_wordnet(monkeypatch):
    monkeypatch.delenv("NLTK_DATA", raising=False)


def test_teach_offers_nothing_that_is_labelled_or_awaited_nor_a_copy_of_it(study):
    made_up.await_a_school_sentence(study)
    Reviewer(study).correct(13, "positive")
    copies = [made_up.text(id).upper() for id in (1, 10, 13, 12)]
    add_articles(study, [Article(f"copy{n}", text) for n, text in enumerate(copies)])
    made_up.predict(study, {id: Prediction("fact", 0.99) for id in range(14, 18)})

    assert sorted(list_sentences(study, TEACH).ids) == [4, 9, 11, 12]


def test_a_group_holds_the_sentences_that_have_its_cue(study):
    view = View(Show.JUDGED, group=SentenceGroup(GroupKind.CUE, "obligation"))

    assert list(list_sentences(study, view).ids) == [7]


def test_large_runs_disagree_on_the_same_sentences_as_small_ones(study, monkeypatch):
    said = {1: Prediction("opinion"), 3: Prediction("positive"), 4: Prediction("fact")}
    made_up.evaluated(study, other=said)
    monkeypatch.setattr(sentence_list, "_MOST_RANKED", 1)

    first = list_sentences(study, View(Show.DISPUTED), most=1)

    assert (list(first.ids), first.is_whole) == ([1], False)
    assert list(list_sentences(study, View(Show.DISPUTED)).ids) == [1, 4]


def test_a_retrain_trains_the_model_on_view_and_counts_from_its_own_labels(tmp_path):
    with create_study(tmp_path / "two.aisle") as study:
        made_up.add_text(study)
        made_up.add_judgments(study)
        predict_opinion(study, "words")
        predict_opinion(study, "tuned")

        found = retrain_model(study, ModelChoice("words"))

        assert (found.model, found.moves) == ("words", {})
        assert found.score.change.before == found.score.change.after
        assert found.score.verdict is Verdict.NO_EFFECT
        assert (found.polarity.change.sentences, found.polarity.change.standard) == (2, "a")
        assert current_run(study, Task.SENTENCES).model.name == "words"


def test_without_a_standard_the_curve_is_on_taught_sentences_that_are_held_out(tmp_path):
    """Every sentence has words of its own, so only a leak could get them right."""
    with create_study(tmp_path / "taught.aisle") as study:
        add_articles(study, [Article(str(n), f"Item{n} part{n} unit{n}.") for n in range(20)])
        reviewer = Reviewer(study)
        for id in range(1, 21):
            reviewer.correct(id, "fact" if id % 2 else "negative")
        predict_opinion(study, "words")

        curve = learning_curve(study, MAIN_MODEL)

    assert (curve.model, curve.standard, curve.sentences) == ("words", None, 20)
    assert list(curve.scores) == [0, 4, 8, 12, 16, 20]
    assert curve.scores[0] is None
    assert curve.scores[20] < 0.75


def test_words_gives_a_large_group_no_head_start(tmp_path):
    with create_study(tmp_path / "groups.aisle") as study:
        add_articles(study, [Article(str(n), f"Item{n} part{n} unit{n}.") for n in range(21)])
        reviewer = Reviewer(study)
        for id in range(1, 21):
            reviewer.correct(id, "fact" if id % 2 else "opinion")
        predict_opinion(study, "words")

        assert reviewer.sentence(21).confidence == pytest.approx(0.5, abs=0.02)


def test_mistakes_count_for_less_until_predictions_are_confirmed_too(study):
    add_articles(study, [Article(str(n), f"Item{n} part{n} unit{n}.") for n in range(20)])
    made_up.predict(study, {id: Prediction("fact", 0.6) for id in range(14, 34)})
    reviewer = Reviewer(study)

    def weights():
        examples = StudyTrainingData(study, DEFAULTS, silent).examples
        return {each.weight for each in examples if each.labels == ("positive",)}

    for id in range(14, 24):
        reviewer.correct(id, "positive")
    assert weights() == {0.5}

    for id in range(24, 27):
        reviewer.correct(id, "fact")
    assert weights() == {1}


@pytest.mark.parametrize(("language", "small"), [("en", "of the"), ("de", "von der")])
def test_words_explains_by_group_and_sums_its_small_words(tmp_path, language, small):
    with create_study(tmp_path / "small.aisle") as study:
        study.set_setting("language", language)
        texts = [f"Scandal {small} part{n}." if n % 2 else f"Timetable part{n}." for n in range(22)]
        add_articles(study, [Article(str(n), text) for n, text in enumerate(texts)])
        for id in range(1, 21):
            Reviewer(study).correct(id, "fact" if id % 2 else "opinion")
        predict_opinion(study, "words")

        for id in (2, 22):  # one was labelled, and one was not
            cues = explain_sentence(study, id).cues
            names = {cue.name for cue in cues["opinion"]}
            assert list(cues)[:2] == ["opinion", "fact"]
            assert {"“scandal”", "small words and punctuation"} <= names
            assert not names & {f"“{it}”" for it in (small, *small.split())}
