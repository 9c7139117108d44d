import math
from dataclasses import replace

import pytest

from core.base.progress import silent
from core.debates.debate import GroundTruth, Side
from core.debates.graph import LinkKind, Scenario
from core.debates.stance.cut import cut_graph
from core.debates.stance.evaluation import evaluate
from core.debates.stance.registry import STANCE_MODELS
from core.debates.whatif.outcome import DebateInputs, Outcome
from core.debates.whatif.scenarios import Corrections
from core.models.scoring.evaluations import Splitting
from tests.core.debates.stance.made_up import graphs, moved

RECORDED = [moved(f"Motion {number}", number % 2) for number in range(6)]
FIRST, *OTHERS = RECORDED
KEY = FIRST.debate.key

each_model = pytest.mark.parametrize("model", [*STANCE_MODELS, "imported"])


def first_graph(model="tuned", true_party=False, ground_truth=FIRST.ground_truth, **details):
    changed = replace(FIRST, debate=replace(FIRST.debate, **details), ground_truth=ground_truth)
    return graphs([changed, *OTHERS], model, true_party)[KEY]


def mover_pull(graph, speaker, corrections=None):
    outcome = Outcome(DebateInputs(graph, corrections or Corrections(), {}), Scenario())
    [pull] = (it.strength for it in outcome.pulls(speaker) if it.kind is LinkKind.MOVER)
    return pull


@pytest.mark.parametrize("true_party", [False, True])
def test_the_mover_tells_a_party_which_side_to_take_where_the_text_cannot(true_party):
    predicted = graphs(RECORDED, true_party=true_party)

    off = Scenario(off=frozenset({LinkKind.MOVER}))
    assert all(
        cut_graph(predicted[it.debate.key]).labels == it.ground_truth.votes for it in RECORDED
    )
    assert cut_graph(predicted[KEY], off).labels != FIRST.ground_truth.votes


def test_the_odds_are_counted_on_the_other_debates_without_their_movers():
    odds = first_graph(true_party=True).mover.odds

    same_party = (10 + 3) / (10 + 4)  # two followers in each of five debates, and the prior
    blue_for_blue = (4 + 4 * same_party) / (4 + 4)
    assert odds.of("Blue", "Blue") == pytest.approx(math.log(blue_for_blue / (1 - blue_for_blue)))
    assert odds.of("Green", "Blue") == pytest.approx(math.log(1 / 18))


@each_model
def test_without_true_party_the_movers_party_and_vote_and_the_roster_change_nothing(model):
    votes = {**FIRST.ground_truth.votes, "Member 0": Side.OPPOSE}
    parties = dict.fromkeys(FIRST.ground_truth.parties, "Red")
    roster = dict.fromkeys(parties, "Red values")

    turned = first_graph(
        model,
        ground_truth=GroundTruth(votes, parties, "Red"),
        names=roster,
        seats=roster,
        ids=roster,
    )

    assert turned == first_graph(model) == first_graph(model, ground_truth=GroundTruth({}, {}))


@each_model
def test_with_true_party_no_vote_is_read_not_even_the_movers(model):
    blind = replace(FIRST.ground_truth, votes={})
    assert first_graph(model, True, blind) == first_graph(model, True)


def test_a_mover_known_only_by_party_pulls_only_a_model_that_is_given_party():
    assert first_graph(mover="").mover is None
    assert mover_pull(first_graph(true_party=True, mover=""), "Member 1") < 0


@pytest.mark.parametrize("true_party", [False, True])
def test_correcting_a_speakers_party_or_the_movers_turns_the_pull(true_party):
    graph = first_graph(true_party=true_party)

    assert mover_pull(graph, "Member 2") > 0
    for corrected in "Member 2", "Member 0":
        assert mover_pull(graph, "Member 2", Corrections(parties={corrected: "Red"})) < 0


def test_the_pair_of_parties_is_a_baseline():
    evaluation = evaluate(RECORDED, Splitting.FOLDS, bill_words=[], seed=0, progress=silent)

    right = {it.name: it.value("speaker_accuracy") for it in reversed(evaluation.measurements)}
    assert (right["party-pair"], right["party-line"]) == (1, 0)
