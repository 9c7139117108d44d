"""What every stance model must do, whether it is registered or imported."""

import math
from dataclasses import replace

import pytest

from core.base.errors import Cancelled, Refusal
from core.debates.debate import GroundTruth, Mention, Side, Stage
from core.debates.graph import LinkKind, Strengths
from core.debates.stance.cut import cut_graph
from core.debates.stance.graphs import cross_validation
from core.debates.stance.network import NetworkBuilder
from core.debates.stance.registry import STANCE_MODELS
from tests.core.debates.stance.made_up import (
    copy_of,
    corpus,
    debate,
    graphs,
    noisy_scores,
    without_votes,
)

each_model = pytest.mark.parametrize("model", [*STANCE_MODELS, "imported"])
each_built_in_model = pytest.mark.parametrize("model", STANCE_MODELS)


def share_right(recorded, predicted):
    labels = {each.debate.key: cut_graph(predicted[each.debate.key]).labels for each in recorded}
    outcomes = [
        labels[each.debate.key][speaker] is vote
        for each in recorded
        for speaker, vote in each.ground_truth.votes.items()
    ]
    return sum(outcomes) / len(outcomes)


def with_speeches(recorded, speeches):
    return replace(recorded, debate=replace(recorded.debate, speeches=tuple(speeches)))


@each_model
@pytest.mark.parametrize("size", [3, 12])
def test_a_debates_own_votes_and_parties_change_nothing_in_its_graph(model, size):
    first, *others = corpus(size, speakers=6)
    votes, parties = first.ground_truth.votes, first.ground_truth.parties
    turned = GroundTruth(
        {speaker: vote.other for speaker, vote in votes.items()},
        dict(zip(parties, ["Red", "Blue", "Green", "I", "Green", "Blue"], strict=True)),
    )
    before = graphs([first, *others], model)

    for ground_truth in turned, GroundTruth({}, {}):
        after = graphs([replace(first, ground_truth=ground_truth), *others], model)

        assert after[first.debate.key] == before[first.debate.key]
        assert any(after[each.debate.key] != before[each.debate.key] for each in others)


@each_model
@pytest.mark.parametrize("name", ["Council", "Another import"])
def test_the_votes_in_a_copy_of_a_debate_change_nothing_in_its_graph(model, name):
    recorded = corpus(5, speakers=6)
    copy = copy_of(recorded[0], "Again", corpus=name)

    before, after = (
        graphs([*recorded, each], model, learn_from=name) for each in (copy, without_votes(copy))
    )

    assert after["Council 0"] == before["Council 0"]
    assert after != before


@each_model
def test_true_party_is_read_only_when_asked_for_and_votes_still_are_not(model):
    first, *others = corpus(4)
    parties = dict.fromkeys(first.ground_truth.parties, "Green") | {"Member 0": "Independent"}
    changed = replace(first, ground_truth=GroundTruth(first.ground_truth.votes, parties))

    graph = graphs([changed, *others], model, true_party=True)[first.debate.key]

    assert [node.party for node in graph.nodes] == [None] + ["Green"] * 9
    assert graph == graphs([without_votes(changed), *others], model, True)[first.debate.key]


@each_built_in_model
def test_a_small_study_is_learned_with_its_parties_and_the_words_behind_it(model):
    recorded = corpus(6)

    predicted = graphs(recorded, model)

    assert share_right(recorded, predicted) > 0.75
    nodes = [(each, node) for each in recorded for node in predicted[each.debate.key].nodes]
    assert sum(node.party == each.ground_truth.parties[node.speaker] for each, node in nodes) > 50
    surest = max((node for _, node in nodes), key=lambda node: node.pull)
    assert any("support" in words and weight > 0 for words, weight in surest.cues)
    references = [each for graph in predicted.values() for each in graph.references]
    assert "shame" in min(references, key=lambda each: each.score).cues[0][0]


@each_model
def test_the_order_of_import_changes_nothing(model):
    assert graphs(corpus(4), model) == graphs(corpus(4)[::-1], model)


@each_built_in_model
def test_a_corpus_without_votes_is_predicted_from_another_only_if_asked_and_is_marked(model):
    theirs = corpus(2, "Senate", parties=())

    recorded = [*corpus(4), *map(without_votes, theirs)]

    predicted = graphs(recorded, model, learn_from="Council")

    assert "Senate 0" not in graphs(recorded, model)
    assert [predicted[it].learned_from for it in ("Senate 0", "Council 0")] == ["Council", ""]
    assert share_right(theirs, predicted) > 0.7
    assert [key for key, graph in predicted.items() if not graph.validated] == sorted(
        (each.debate.key for each in theirs), key=list(predicted).index
    )
    assert not NetworkBuilder(predicted["Senate 0"]).weights(LinkKind.PARTY, 0).any()


def test_a_large_corpus_is_not_swayed_by_the_others_in_the_study():
    alone = graphs(corpus(12, speakers=6))
    together = graphs(corpus(12, speakers=6) + corpus(1, "Senate"), learn_from="Senate")
    assert alone.items() <= together.items()


@each_model
def test_among_three_parties_the_text_tells_which(model):
    recorded = corpus(5, parties=("Blue", "Red", "Green"))

    graph = graphs(recorded, model)["Council 0"]

    parties = recorded[0].ground_truth.parties
    assert sum(node.party == parties[node.speaker] for node in graph.nodes) >= 9
    assert all(node.party_weight > 0 for node in graph.nodes)


@each_model
def test_debates_with_next_to_nothing_in_them_have_results(model):
    lone = debate("lone", speakers=1)
    same, mute = debate("same"), debate("mute")
    alike = [replace(each, tokens=("bill", "aye"), mentions=()) for each in same.debate.speeches]
    unplaced = (Mention("Member 1", 0, 0, None), Mention("A stranger", 0, 0, 0))
    empty = [replace(each, tokens=(), mentions=unplaced) for each in mute.debate.speeches]
    filtered = [replace(each, stage=Stage.TRANSCRIPT) for each in debate("left").debate.speeches]
    odd = [
        lone,
        with_speeches(same, alike),
        with_speeches(mute, empty),
        with_speeches(debate("left"), filtered),
    ]

    for recorded in [*odd, *corpus(2)], odd[1:3], [odd[1], replace(odd[1], debate=mute.debate)]:
        predicted = graphs(recorded, model)

        assert predicted.keys() | {"left"} == {each.debate.key for each in recorded} | {"left"}
        assert {graph.model for graph in predicted.values()} == {model}
        assert all(math.isfinite(cut_graph(graph).cost) for graph in predicted.values())


def test_the_only_debate_with_votes_teaches_the_rest_and_is_itself_left_out():
    first, *others = corpus(12, speakers=6)

    predicted = graphs([first, *map(without_votes, others)])

    assert predicted.keys() == {each.debate.key for each in others}
    assert not any(graph.validated for graph in predicted.values())


def all_in_favour(recorded):
    return replace(
        recorded,
        ground_truth=GroundTruth(dict.fromkeys(recorded.ground_truth.votes, Side.SUPPORT), {}),
    )


@pytest.mark.parametrize(
    ("recorded", "message"),
    [
        ([], "no debates"),
        ([without_votes(each) for each in corpus(3)], "No debate has votes"),
        ([all_in_favour(each) for each in corpus(3)], "Every vote is to support"),
        (corpus(1), "another debate with votes"),
        ([debate("One"), copy_of(debate("One"), "Again")], "no copies"),
    ],
)
def test_a_study_that_cannot_teach_is_told_what_it_needs(recorded, message):
    with pytest.raises(Refusal, match=message):
        cross_validation(recorded, seed=0)


def test_the_work_can_be_cancelled_before_the_first_debate_is_done():
    reports = []

    def cancel(stage, done, total):
        reports.append((done, total))
        if len(reports) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        graphs(corpus(4), progress=cancel)
    assert reports == [(0, 4)] * 3


@pytest.mark.parametrize("size", [0.01, 40, math.inf])
def test_links_mend_imported_scores_of_any_size(size):
    recorded = corpus(6, speakers=14)
    signs = {
        key: {speaker: math.copysign(size, score) for speaker, score in scores.items()}
        for key, scores in noisy_scores(recorded).items()
    }

    linked = graphs(recorded, "imported", scores=signs)

    alone = {key: replace(graph, strengths=Strengths({})) for key, graph in linked.items()}
    assert share_right(recorded, linked) > share_right(recorded, alone)
