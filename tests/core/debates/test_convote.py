"""The published figures and the tuned model's, trained from ConVote's text."""

from dataclasses import replace
from statistics import fmean

import pytest

from core.base.progress import silent
from core.debates.debate import GroundTruth, Side
from core.debates.finding import listed_debates
from core.debates.own_scores import add_speaker_model
from core.debates.predicting import DEFAULT_BILL_WORDS, evaluate_stance
from core.debates.stance.cut import cut_graph
from core.debates.stance.graphs import predict_graphs
from core.debates.stance.registry import STANCE_MODELS
from core.debates.store.debates import all_debates
from core.debates.store.graphs import classified_speakers
from core.findings.model_results import evaluation_tables
from core.importing import import_files
from core.models.scoring.evaluations import Splitting
from core.studies import create_study
from tests.core.debates.stance.made_up import noisy_scores

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def convote(real_data, tmp_path_factory):
    """With an imported model, whose scores are the votes under noise."""
    with create_study(tmp_path_factory.mktemp("convote") / "convote.aisle") as study:
        import_files(study, [real_data / "debates" / "convote_v1.1.tar.gz"])
        add_speaker_model(study, "noisy", imported_scores(study))
        yield study


def imported_scores(study):
    noisy = noisy_scores(all_debates(study))
    return {
        (debate, speaker): noisy[debate][speaker]
        for debate, speakers in classified_speakers(study).items()
        for speaker in speakers
    }


@pytest.fixture(scope="module")
def fixed(convote):
    return percentages(evaluate_stance(convote, Splitting.FIXED))


@pytest.fixture(scope="module")
def folds(convote):
    return percentages(evaluate_stance(convote, Splitting.FOLDS))


def percentages(evaluation):
    return {
        (table.key, row.name, key): 100 * cell.value
        for table in evaluation_tables(evaluation)
        for row in table.rows
        for key, cell in row.cells.items()
        if not isinstance(cell, str) and cell.value is not None
    }


def graphs(recorded, model, seed=0):
    predicted = predict_graphs(
        recorded, model, true_party=False, bill_words=DEFAULT_BILL_WORDS, seed=seed, progress=silent
    )
    return {graph.debate: graph for graph in predicted}


@pytest.mark.parametrize(
    ("name", "published"),
    [("svm", 66.05), ("svm+speaker", 67.21), ("svm+speaker+reference", 70.81)],
)
def test_the_papers_steps_come_close_to_the_published_figures(fixed, name, published):
    assert fixed["stance", name, "published"] == pytest.approx(published)
    assert fixed["stance", name, "speech_accuracy"] == pytest.approx(published, abs=1.5)


def test_the_papers_party_classifier_reaches_82(fixed, folds):
    assert fixed["party", "paper", "speech_accuracy"] >= 82
    assert folds["party", "paper", "speech_accuracy"] >= 82


def test_the_links_agree_about_as_often_as_in_the_paper(folds):
    for name in (
        "reference ⇒ agreement, θ = 0",
        "reference ⇒ agreement, θ = μ",
        "similarity ⇒ agreement",
    ):
        published = folds["links", name, "published"]
        assert folds["links", name, "precision"] == pytest.approx(published, abs=2.5)


def test_the_tuned_model_reaches_82_of_speeches_on_the_fixed_split(fixed):
    assert fixed["stance", "tuned", "speech_accuracy"] >= 82


def test_the_tuned_model_reaches_83_and_a_half_of_speakers_over_three_seeds(convote, folds):
    recorded = all_debates(convote)
    votes = {each.debate.key: each.ground_truth.votes for each in recorded}

    def speakers_right(seed):
        return 100 * fmean(
            label is votes[debate][speaker]
            for debate, graph in graphs(recorded, "tuned", seed).items()
            for speaker, label in cut_graph(graph).labels.items()
        )

    by_seed = folds["stance", "tuned", "speaker_accuracy"], speakers_right(1), speakers_right(2)
    assert fmean(by_seed) >= 83.5


def test_on_the_same_input_the_tuned_model_is_above_the_published_figures(fixed, folds):
    assert fixed["stance", "tuned-same-input", "speech_accuracy"] > 77.67
    assert folds["stance", "tuned-same-input", "speaker_accuracy"] > 82.45


@pytest.mark.parametrize("model", STANCE_MODELS)
def test_a_real_debate_gets_the_same_graph_without_its_votes_and_parties(convote, model):
    first, *others = all_debates(convote)[:12]
    blind = replace(first, ground_truth=GroundTruth({}, {}))
    key = first.debate.key
    assert graphs([blind, *others], model)[key] == graphs([first, *others], model)[key]


def test_noisy_imported_scores_are_scored_as_given_and_the_cut_does_better(convote, folds):
    votes = {each.debate.key: each.ground_truth.votes for each in all_debates(convote)}
    as_given = 100 * fmean(
        (score > 0) == (votes[debate][speaker] is Side.SUPPORT)
        for (debate, speaker), score in imported_scores(convote).items()
    )
    wrong_in_review = sum(each.wrong for each in listed_debates(convote, "noisy"))

    linked = folds["stance", "noisy+links", "speaker_accuracy"]
    assert folds["stance", "noisy", "speaker_accuracy"] == pytest.approx(as_given)
    assert linked > as_given + 5
    assert linked == pytest.approx(100 - 100 * wrong_in_review / 1699)
