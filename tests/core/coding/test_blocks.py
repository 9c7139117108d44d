from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from core.base.errors import Refusal
from core.coding.codebook.labels import Meaning
from core.coding.rounds import team
from core.coding.rounds.drawing import (
    discard_round,
    draw_blocks,
    drawable_columns,
    pool_sizes,
    preview_ring,
)
from core.coding.rounds.labelling import open_block
from core.coding.rounds.protocol import Protocol
from core.coding.rounds.ring import ring_of
from core.coding.store.judgments import current_judgments
from core.coding.store.rounds import load_frames
from core.corpus.documents import Article, DocumentKind
from core.corpus.store.documents import add_articles, add_documents, drawable_sentences
from core.studies import create_study
from tests.core.coding.town import PROTOCOL, TEAM, add_town
from tests.core.corpus.newspapers import add_newspapers


def texts(study, evaluator, round=None):
    return [item.text for item in open_block(study, evaluator, round).items]


def draws(study):
    return study.rows(
        "SELECT topic, document_id, text FROM draws JOIN sentences ON id = sentence_id"
    )


def test_the_preview_has_the_shape_of_the_draw_and_writes_nothing(town):
    preview = preview_ring(town, PROTOCOL, len(TEAM))
    assert team.all_rounds(town) == []

    round = draw_blocks(town, PROTOCOL, TEAM).round

    assert (round.sentences, round.shared) == (preview.sentences, preview.shared) == (24, 6)
    assert [(block.evaluator, block.size) for block in round.blocks] == [(n, 10) for n in TEAM]
    assert ring_of(round) == preview


def test_the_same_seed_gives_the_same_blocks_and_another_seed_others(tmp_path):
    def anns_block(name, seed):
        with create_study(tmp_path / name) as study:
            add_town(study)
            draw_blocks(study, replace(PROTOCOL, seed=seed), TEAM)
            return texts(study, "Ann")

    assert anns_block("a", 1) == anns_block("b", 1) != anns_block("c", 2)


def test_drawing_twice_by_accident_changes_nothing_even_after_a_renaming(drawn):
    team.rename_evaluator(drawn, "Ann", "Anna")
    before = team.all_rounds(drawn)

    again = draw_blocks(drawn, PROTOCOL, ["ann", "Bob ", "Cy"])

    assert not again.is_new
    assert team.all_rounds(drawn) == before


def test_a_further_round_repeats_no_sentence(drawn):
    assert draw_blocks(drawn, replace(PROTOCOL, seed=1), TEAM).round.number == 2
    assert len({row["text"] for row in draws(drawn)}) == 48


def test_too_few_matches_are_refused_with_the_count_and_what_would_fit(town):
    with pytest.raises(Refusal, match=r"“bridge toll” matches 15 documents.*--documents 15"):
        draw_blocks(town, replace(PROTOCOL, documents=25), TEAM)

    assert (team.all_rounds(town), team.evaluators(town)) == ([], [])
    assert draw_blocks(town, replace(PROTOCOL, documents=15), TEAM).is_new


def test_no_document_serves_two_topics_and_the_scarce_topic_is_not_starved(town):
    protocol = Protocol(topics=("this week", "night bus"), documents=15, sentences=2)
    assert pool_sizes(town, protocol) == {"this week": 30, "night bus": 15}

    draw_blocks(town, protocol, TEAM)

    assert len({(row["topic"], row["document_id"]) for row in draws(town)}) == 30
    assert len({row["document_id"] for row in draws(town)}) == 30


def test_a_round_takes_what_is_left_and_says_so_and_then_there_is_nothing(town):
    every = town.value("SELECT count(*) FROM sentences")
    draw_blocks(town, Protocol(documents=30, sentences=2), TEAM)

    rest = draw_blocks(town, Protocol(documents=30, sentences=50), TEAM)

    left = sum(len(drawable_sentences(town, id)) for id in range(1, 31)) - 60
    assert 0 < rest.round.sentences == left <= every - 60
    assert f"{1500 - left:,} sentences short" in rest.about_shortfall
    with pytest.raises(Refusal, match="No sentence is left"):
        draw_blocks(town, Protocol(documents=1), TEAM)


def test_two_rounds_with_one_seed_visit_other_documents(study):
    add_newspapers(study)
    for names in (["Ann"], ["Bo"]):
        draw_blocks(study, Protocol(documents=10, sentences=1, overlap=0), names)

    assert len({row["document_id"] for row in draws(study)}) > 15


def test_a_headline_or_a_post_is_drawn_however_short_and_boilerplate_is_not(study):
    kept = ["Stocks plunge again", "Shame! https://t.co/x1", "WE WANT OUR VOTES COUNTED NOW, MAYOR"]
    junk = ["Follow us on Twitter.", "I yield back. Thank you.", "* * *"]
    add_articles(study, [Article(str(n), text) for n, text in enumerate(kept + junk)])

    draw_blocks(study, Protocol(documents=6, overlap=None), TEAM)

    assert {row["document_id"] for row in draws(study)} == {1, 2, 3}


def test_a_discarded_round_leaves_its_sentences_to_the_round_that_took_their_answers(study):
    add_newspapers(study)
    draw_blocks(study, Protocol(documents=30, overlap=0), ["Ann"])
    draw_blocks(study, Protocol(documents=15, overlap=0), ["Bo", "Cy"])
    [(_, frame)] = load_frames(study, 2)
    hit = {id for visit in frame.visits.values() for id in visit.hits}

    said = discard_round(study, 1)

    assert f"Round 2 had drawn {len(hit) - 60} sentences of it too" in said
    assert set(study.column("SELECT sentence_id FROM assignments")) == hit


def test_a_blocks_order_says_nothing_about_the_column_that_it_was_drawn_across(study):
    add_newspapers(study)
    changes = []
    for seed in range(10):
        with study.rehearsal():
            protocol = Protocol(across="source", documents=20, overlap=0, seed=seed)
            draw_blocks(study, protocol, ["Ann", "Bo"])
            sources = study.column(
                """SELECT topic FROM assignments JOIN draws USING (sentence_id)
                   WHERE evaluator_id = 1 ORDER BY position"""
            )
        assert Counter(sources) == {"Echo": 40, "Post": 40}
        changes += [one != other for one, other in pairwise(sources)]

    assert sum(changes) / len(changes) == pytest.approx(0.5, abs=0.06)


def test_short_documents_are_made_up_for_and_no_text_is_drawn_twice(study):
    articles = [
        Article(f"a{n}", f"The ferry left dock {n} late. Tickets are sold{' ' * n} on board.")
        for n in range(11)
    ]
    add_articles(study, articles)

    draw_blocks(study, Protocol(documents=3, sentences=4, overlap=1), TEAM)

    assert len({" ".join(row["text"].split()) for row in draws(study)}) == 12


@pytest.mark.parametrize(
    ("column", "values"), [("type", {"editorial", "news"}), ("desk", {"city", "state", "nation"})]
)
def test_a_draw_across_a_column_is_even(town, column, values):
    protocol = Protocol(across=column, documents=4, sentences=2)
    assert drawable_columns(town) == ["source", "type", "Desk"]
    assert preview_ring(town, protocol, 3).sentences == 8 * len(values)

    draw_blocks(town, protocol, TEAM)

    assert Counter(row["topic"] for row in draws(town)) == dict.fromkeys(values, 8)


def test_speeches_are_drawn_only_on_request(study):
    speeches = [Article(f"s{n}", f"this bill will cost {n} jobs in my town .") for n in range(4)]
    add_documents(study, DocumentKind.SPEECH, speeches)
    protocol = Protocol(documents=4, sentences=1)

    with pytest.raises(Refusal, match="--speeches"):
        draw_blocks(study, protocol, TEAM)
    assert draw_blocks(study, replace(protocol, with_speeches=True), TEAM).round.sentences == 4


@pytest.mark.parametrize(
    ("changes", "names", "cause"),
    [
        ({}, ["Ann", "ann "], "Ann is named twice"),
        ({}, ["Ann", " "], "can't be empty"),
        ({"across": "type"}, TEAM, "not both"),
        ({"topics": (), "across": "colour"}, TEAM, "They have source, type and Desk"),
        ({"topics": ('" OR *',)}, TEAM, "matches 0 documents"),
        ({"documents": 10**9}, TEAM, "at most 50,000"),
    ],
)
def test_an_impossible_draw_is_refused_and_leaves_nothing(town, changes, names, cause):
    with pytest.raises(Refusal, match=cause):
        draw_blocks(town, replace(PROTOCOL, **changes), names)

    assert (team.all_rounds(town), team.evaluators(town)) == ([], [])


def test_first_means_first_in_that_round(drawn):
    draw_blocks(drawn, replace(PROTOCOL, overlap=None), ["Cy", "Ann"])
    for name in ("Ann", "Cy"):
        open_block(drawn, name, round=2).label(Meaning.FACT)

    assert {each.evaluator: each.rank for each in current_judgments(drawn)} == {"Cy": 1, "Ann": 2}


def test_a_practice_round_counts_only_when_it_is_asked_for(town):
    draw_blocks(town, replace(PROTOCOL, is_practice=True), TEAM)
    open_block(town, "Ann").label(Meaning.FACT)

    assert current_judgments(town) == []
    assert len(current_judgments(town, round=1)) == 1


def test_a_round_can_be_discarded_only_while_no_work_depends_on_it(drawn, send):
    send()
    with pytest.raises(Refusal, match="has packets"):
        discard_round(drawn, 1)
    discard_round(drawn, 1, even_if_sent=True)
    assert (team.all_rounds(drawn), team.evaluators(drawn)) == ([], [])

    draw_blocks(drawn, PROTOCOL, TEAM)
    open_block(drawn, "Ann").label(Meaning.FACT)
    with pytest.raises(Refusal, match="has judgments"):
        discard_round(drawn, 1, even_if_sent=True)
