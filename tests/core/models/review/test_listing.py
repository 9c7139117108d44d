from dataclasses import replace

import pytest

from core.coding.codebook.labels import Coarse, Level, Meaning
from core.coding.judgments import Standard
from core.coding.rounds.team import close_round
from core.corpus.documents import Article, DocumentKind
from core.corpus.slices import Slice
from core.corpus.store.documents import add_articles, add_documents
from core.debates.debate import Debate, GroundTruth, RecordedDebate, Speech
from core.debates.store.debates import add_debate
from core.evaluating import stored_evaluations
from core.findings.model_results import evaluation_tables
from core.models.predictions import Prediction
from core.models.review.browsing import choices, list_sentences, load_sentences, view_of
from core.models.review.closeness import closest_speeches
from core.models.review.correcting import Reviewer
from core.models.review.reading import context, document_sentences
from core.models.review.view import Order, Show, Spoken, View
from core.models.runs import ErrorsLink, ModelChoice, Task
from core.study.file import Study
from tests.core.models.review import made_up

FACT, OPINION = Prediction(Meaning.FACT, 0.6), Prediction(Coarse.OPINION, 0.9)


def listed(study, view):
    return list(list_sentences(study, view).ids)


@pytest.mark.parametrize(
    ("view", "ids"),
    [
        (View(), list(range(1, 14))),
        (View(Show.ERRORS), [3, 5, 2]),
        (View(Show.ERRORS, order=Order.LEAST_SURE), [2, 5, 3]),
        (View(Show.ERRORS, level=Level.FINE), [3, 6, 5, 2, 7]),
        (View(Show.ERRORS, standard=Standard.B), [2]),
        (View(Show.ERRORS, cell=(Coarse.FACT, Coarse.OPINION)), [3, 5]),
        (
            View(Show.JUDGED, level=Level.FINE, cell=(Meaning.NEGATIVE, Meaning.POSITIVE)),
            [6],
        ),
        (View(Show.JUDGED), [3, 1, 6, 5, 2, 7]),
        (View(Show.ERRORS, slice=Slice().where("source", ["Gazette"])), [5]),
        (View(Show.ERRORS, slice=Slice("island")), [2]),
        (View(confidence=(0.85, 0.9)), [1, 6, 11]),
        (View(confidence=(0.85, 0.9), order=Order.SUREST), [1, 11, 6]),
        (View(predicted=Meaning.NEGATIVE), [3, 11, 12]),
        (View(predicted=Coarse.OPINION, slice=Slice().where("source", ["Herald"])), [3, 4]),
        (View(slice=Slice("turbine"), order=Order.SUREST), [11, 12, 5]),
        (View(slice=Slice("ridge turbines"), document=made_up.WIND_SPEECH), [11]),
    ],
)
def test_each_filter_lists_its_sentences_in_its_order(study, view, ids):
    assert listed(study, view) == ids


@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        ("ferr*", [1]),
        ('"hot lunch"', [9, 13]),
        ('"lunch hot"', []),
        ("ferry OR island", [1, 2]),
        ("ferry island", []),
        ("turbine -ridge", [12]),
        ("(lunch OR ridge) -school -oppose", [5, 13]),
        ("-the -a", [3, 12]),
        ("kitchens OR -the", [3, 10, 12, 13]),
        ("headline:ridge will", [5, 8]),
        ("ridge -headline:ridge", [11]),
        ("'; DROP TABLE notes;", []),
    ],
)
def test_a_search_asks_of_each_sentence_what_corpus_asks_of_a_document(study, typed, ids):
    assert listed(study, View().searching(typed)) == ids
    assert sorted(listed(study, View(order=Order.SUREST).searching(typed))) == ids


def test_sentences_that_were_imported_without_a_document_can_be_filtered_too(study):
    add_documents(study, DocumentKind.SENTENCE, [Article("loose", "Fares rose.", source="herald")])

    assert listed(study, View(slice=Slice("fare").where("source", ["Herald"]))) == [1, 14]


def test_the_confusion_counts_leave_out_what_is_uncertain(study):
    assert list_sentences(study, View()).confusion == {
        ("fact", "fact"): 1,
        ("fact", "opinion"): 2,
        ("opinion", "fact"): 1,
        ("opinion", "opinion"): 2,
    }


@pytest.mark.parametrize("order", Order)
def test_a_longer_listing_starts_as_the_shorter_did(study, order):
    short, long = (list_sentences(study, View(order=order), most) for most in (5, 50))

    assert (len(short.ids), short.is_whole, long.is_whole) == (5, False, True)
    assert long.ids[:5] == short.ids


def test_the_most_evenly_split_sentence_is_the_most_disputed(study):
    made_up.evaluated(
        study,
        a={1: FACT, 2: OPINION, 3: FACT},
        b={1: FACT, 2: OPINION, 3: FACT},
        c={1: FACT, 2: OPINION, 3: OPINION},
    )
    made_up.evaluated(study, Task.POLARITY, a={1: Prediction(Meaning.NEUTRAL)})

    assert listed(study, View(Show.DISPUTED)) == [3, 2]


def test_a_row_of_results_leads_to_that_classifiers_own_errors(study):
    positive, negative = Prediction(Meaning.POSITIVE), Prediction(Meaning.NEGATIVE)
    made_up.evaluated(study, other={1: OPINION, 2: OPINION, 3: FACT})
    made_up.evaluated(study, Task.POLARITY, tuned={1: positive, 2: negative, 6: positive})
    made_up.evaluated(study, Task.DOCUMENTS, bayes={made_up.FERRY: FACT, made_up.WIND: FACT})

    assert listed(study, view_of(ErrorsLink(Task.SENTENCES, "other", Standard.A))) == [1]
    assert listed(study, view_of(ErrorsLink(Task.POLARITY, "tuned", Standard.A))) == [6]
    assert listed(study, view_of(ErrorsLink(Task.DOCUMENTS, "bayes"))) == [5]


def test_a_second_run_lists_what_it_changed_with_the_label_before(study):
    made_up.predict(study, {3: FACT})

    assert listed(study, View(Show.CHANGED)) == [3]
    assert load_sentences(study, [3], ModelChoice())[3].previous == Meaning.NEGATIVE


def test_a_topic_holds_the_articles_that_have_its_phrase(study):
    made_up.await_a_school_sentence(study)
    close_round(study, 1)

    assert choices(study).topics == ["school"]
    assert listed(study, View(topic="school")) == [9, 10]


def test_a_debate_or_a_speaker_lists_what_they_said(study):
    assert listed(study, View(spoken=Spoken("budget"))) == [11, 12, 13]
    assert listed(study, View(spoken=Spoken("budget", "Reed"))) == [13]


def test_a_speaker_leads_to_the_closest_news_and_a_search_narrows_them(study):
    near = View(near=Spoken("budget", "Moss"))

    assert listed(study, near)[0] == 5
    assert listed(study, View(near=Spoken("budget", "Reed")))[0] == 9
    assert not {1, 2, 3, 4, 11, 12, 13} & set(listed(study, near))
    assert listed(study, replace(near, slice=Slice("northern"))) == [5]


def test_a_word_in_common_does_not_make_news_close(study):
    def add(key, words):
        speech = Speech(key, key, words, ())
        add_debate(study, RecordedDebate(Debate(key, "Council", (speech,)), GroundTruth({}, {})))

    add("tax", "Taxes, taxes, taxes and more taxes ruin farmers. Taxes are high.")
    add_articles(study, [Article("b", "Choirs sing hymns. " * 9 + "Farmers listen.")])
    assert listed(study, View(near=Spoken("tax"))) == []

    add_articles(study, [Article("c", "Farmers marched against high taxes.")])
    assert len(listed(study, View(near=Spoken("tax")))) == 1


@pytest.mark.parametrize(("id", "speaker"), [(5, "Moss"), (9, "Reed")])
def test_a_sentence_leads_to_the_closest_speech(study, id, speaker):
    closest = closest_speeches(study, Reviewer(study).sentence(id))

    assert closest[0].origin.startswith(speaker)


def test_a_search_narrows_the_closest_speeches(study):
    def closest(search):
        found = closest_speeches(study, Reviewer(study).sentence(5), search)
        return [speech.document_id for speech in found]

    assert (closest("tall"), closest("lunch")) == ([made_up.WIND_SPEECH], [])


def test_a_speech_is_not_among_the_closest_to_its_own_sentence(study):
    closest = closest_speeches(study, Reviewer(study).sentence(11))

    assert made_up.WIND_SPEECH not in [speech.document_id for speech in closest]


def test_an_awaited_sentence_is_nowhere_until_its_round_is_closed(study):
    awaited = made_up.await_a_school_sentence(study)
    add_articles(study, [Article("reprint", awaited.text)])
    views = (
        View(),
        View(order=Order.SUREST),
        View(near=Spoken("budget")),
    )

    for view in (*views, View(slice=Slice("school")), View(document=made_up.SCHOOL)):
        assert not {awaited.id, 14} & set(listed(study, view))
    assert load_sentences(study, [awaited.id, 14], ModelChoice()) == {}
    for sentences in (document_sentences(study, made_up.SCHOOL), context(study, 9, reach=1)):
        assert [s.id for s in sentences if s.label is None] == [awaited.id]

    close_round(study, 1)
    assert {awaited.id, 14} <= set(listed(study, View()))


def test_a_sentence_that_was_read_before_it_was_drawn_is_withheld_from_then_on(study):
    before = load_sentences(study, ids := [*range(1, 14)], ModelChoice())

    awaited = made_up.await_a_school_sentence(study)

    assert before.keys() - load_sentences(study, ids, ModelChoice()).keys() == {awaited.id}


def test_a_wrongly_classed_article_is_listed_though_its_first_sentence_is_awaited(study):
    study.execute("UPDATE documents SET type = 'news' WHERE key = 'school'")
    made_up.evaluated(study, Task.DOCUMENTS, bayes={made_up.SCHOOL: OPINION})
    made_up.await_a_school_sentence(study, id=9)

    assert listed(study, view_of(ErrorsLink(Task.DOCUMENTS, "bayes"))) == [10]


def test_the_errors_behind_each_row_of_results_give_its_figure(sample):
    figures = []
    with Study(sample) as study:
        close_round(study, 1)
        tables = [evaluation_tables(stored.evaluation)[0] for stored in stored_evaluations(study)]
        for row in (row for table in tables for row in table.rows if row.link):
            if row.link.task is not Task.STANCE:
                listing = list_sentences(study, view_of(row.link))
                figures.append((row.link.task, row.cells, len(listing.ids), listing.confusion))

    assert {task for task, *_ in figures} == {Task.DOCUMENTS, Task.SENTENCES, Task.POLARITY}
    for task, cells, wrong, confusion in figures:
        if task is Task.POLARITY:
            assert cells["accuracy"].value == pytest.approx(1 - wrong / confusion.total())
        else:
            right = confusion["fact", "fact"], confusion["opinion", "opinion"]
            macro_f1 = sum(count / (2 * count + wrong) for count in right)
            assert cells["macro_f1"].value == pytest.approx(macro_f1)
