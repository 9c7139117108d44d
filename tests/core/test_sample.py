import subprocess
import sys
from collections import Counter

import pytest

from core.base.errors import Cancelled, Refusal
from core.coding.agreement.in_study import study_agreement
from core.coding.codebook.labels import Level, Meaning
from core.coding.rounds.labelling import open_block
from core.coding.rounds.team import all_rounds
from core.coding.store.judgments import current_judgments
from core.corpus.store.documents import sentences_of
from core.corpus.store.search import matching_articles
from core.debates.store.debates import all_debates
from core.evaluating import stored_evaluations
from core.models.runs import Task
from core.sample import MODELS, NEWCOMER, PROTOCOL, build_sample, sample_labels
from core.study.file import Study
from core.text.queries import phrase_query
from tests.judged import first_answers
from tests.stored import all_graphs


@pytest.fixture
def opened(sample):
    with Study(sample) as study:
        yield study


def articles_on(study, topic):
    return matching_articles(study, phrase_query(topic))


def test_every_sentence_that_could_be_drawn_has_a_reading_and_none_is_left_over(opened):
    articles = {id for topic in PROTOCOL.topics for id in articles_on(opened, topic)}
    sentences = {each.text for id in articles for each in sentences_of(opened, id)}
    assert len(articles) == 60
    assert sentences == set(sample_labels())


def test_a_second_label_differs_from_the_first_and_a_note_has_a_label_to_explain():
    for reading in sample_labels().values():
        assert reading.second_label != reading.label
        assert reading.second_label or not reading.second_note


def test_the_models_have_finished_and_one_short_block_awaits_the_newcomer(opened):
    [only] = all_rounds(opened)
    remaining = {block.evaluator: block.remaining for block in only.blocks}
    assert remaining == {**dict.fromkeys(MODELS, 0), NEWCOMER: 28}


def test_the_judgments_use_every_label_and_disagree_now_and_then(opened):
    assert {judgment.label for judgment in current_judgments(opened)} == set(Meaning)
    levels = study_agreement(opened).levels
    fine, coarse = levels[Level.FINE], levels[Level.COARSE]
    assert fine.items == 96
    assert 0.7 < fine.observed.value < coarse.observed.value < 0.97


def test_the_newcomers_labels_move_the_agreement(opened):
    before = study_agreement(opened).levels[Level.FINE]
    block = open_block(opened, NEWCOMER)
    for _ in block.items:
        block.label(Meaning.MIXED)
    after = study_agreement(opened).levels[Level.FINE]
    assert after.items == before.items + 24
    assert after.alpha.value < before.alpha.value - 0.05


def test_each_debate_is_contested_by_15_to_30_speakers_who_refer_to_each_other(opened):
    debates = all_debates(opened)
    assert len(debates) == 8
    for recorded in debates:
        votes = recorded.ground_truth.votes
        assert 15 <= len(votes) <= 30
        assert Counter(votes.values()) >= Counter(support=5, oppose=5)
        assert sum(len(speech.mentions) for speech in recorded.debate.speeches) >= len(votes)


def test_review_has_a_few_wrong_speakers_and_many_whom_the_links_put_right(opened):
    votes = {each.debate.key: each.ground_truth.votes for each in all_debates(opened)}
    rows = opened.rows("SELECT debate, speaker, predicted FROM stance_predictions")
    predicted = {(debate, speaker): side for debate, speaker, side in rows}
    wrong = mended = 0
    for graph in all_graphs(opened):
        for node in graph.nodes:
            side = predicted[graph.debate, node.speaker]
            if side != votes[graph.debate][node.speaker]:
                wrong += 1
            elif (side == "support") != (node.pull > 0):
                mended += 1
    assert 3 <= wrong <= 20
    assert mended >= 10


def test_results_are_there_at_first_sight(opened):
    stored = stored_evaluations(opened)
    assert [each.evaluation.task for each in stored] == list(Task)
    assert not any(each.is_stale for each in stored)


def test_building_again_keeps_what_the_user_did(sample):
    with Study(sample) as study:
        open_block(study, NEWCOMER).label(Meaning.NEUTRAL)
    build_sample(sample)
    with Study(sample) as study:
        assert first_answers(open_block(study, NEWCOMER))[0].label == Meaning.NEUTRAL


def test_another_study_is_refused_and_left_alone(study):
    before = study.revision()
    with pytest.raises(Refusal, match="holds another study"):
        build_sample(study.path)
    assert study.revision() == before


@pytest.mark.parametrize("name", ["notes.aisle", "notes.txt"])
def test_a_file_that_is_no_study_is_refused_and_left_alone(tmp_path, name):
    path = tmp_path / name
    path.write_text("my notes")
    with pytest.raises(Refusal, match=name):
        build_sample(path)
    assert path.read_text() == "my notes"


def test_a_new_sample_must_be_named_as_a_study(tmp_path):
    with pytest.raises(Refusal, match=r"ends in \.aisle"):
        build_sample(tmp_path / "sample.png")


def test_an_interrupted_build_leaves_nothing(tmp_path):
    def cancel_after_the_import(stage, done, total):
        if stage == "Merging":
            raise Cancelled

    with pytest.raises(Cancelled):
        build_sample(tmp_path / "sample.aisle", progress=cancel_after_the_import)
    assert list(tmp_path.iterdir()) == []


def test_the_window_can_ask_for_the_sample_without_loading_the_models():
    script = "import sys, core.sample; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"sklearn", "nltk", "textblob"}.isdisjoint(loaded)
