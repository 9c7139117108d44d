import math

import pytest

from core.base.errors import Refusal
from core.base.progress import silent
from core.corpus.documents import Split
from core.debates.debate import Side
from core.debates.stance.cut import cut_graph
from core.debates.stance.evaluation import evaluate
from core.debates.stance.experiments import Accuracy
from core.debates.stance.registry import STANCE_MODELS, StanceSpec
from core.debates.stance.tuned import TunedModel
from core.findings.model_results import evaluation_plots, evaluation_tables
from core.models.scoring.evaluations import Splitting
from core.statistics.estimates import Hits
from core.statistics.scores import pooled_accuracy
from tests.core.debates.stance.made_up import corpus, debate, graphs, noisy_scores, without_votes

RECORDED = corpus(5)
SCORES = noisy_scores(RECORDED)
FEW = {"Council 1": {"Member 0": math.inf, "Member 1": 0.2, "Member 3": 0.0}}


def evaluated(recorded, splitting=Splitting.FOLDS, **imported):
    return evaluate(
        recorded, splitting, bill_words=["bill"], seed=0, progress=silent, imported=imported
    )


def cells(evaluation, key):
    (table,) = (table for table in evaluation_tables(evaluation) if table.key == key)
    return {row.name: row.cells for row in table.rows}


@pytest.fixture(scope="module")
def evaluation():
    return evaluated(RECORDED, bert=SCORES, few=FEW)


def test_the_rows_that_scripts_rely_on_are_there_with_intervals(evaluation):
    rows = cells(evaluation, "stance")
    promised = (
        "majority party-line svm svm+speaker svm+speaker+reference paper tuned tuned+true-party"
    )
    for name in promised.split():
        for key in "speech_accuracy", "speaker_accuracy":
            low, high = rows[name][key].interval
            assert low - 1e-9 <= rows[name][key].value <= high + 1e-9
    assert rows["svm"]["source"] == "Thomas et al. 2006: speeches, fixed split"
    assert "not comparable" in evaluation_tables(evaluation)[0].caution


@pytest.mark.parametrize("model", [*STANCE_MODELS, "bert+links"])
def test_a_models_row_counts_the_very_labels_that_predicting_gives(evaluation, model):
    predicted = graphs(RECORDED, model, scores=SCORES)
    outcomes = [
        cut_graph(predicted[each.debate.key]).labels[it.speaker]
        is each.ground_truth.votes[it.speaker]
        for each in RECORDED
        for it in each.debate.speeches
    ]
    assert cells(evaluation, "stance")[model]["speech_accuracy"].value == sum(outcomes) / 65


def test_the_baselines_are_as_counted_by_hand(evaluation):
    rows = cells(evaluation, "stance")
    assert rows["majority"]["speech_accuracy"].value == 7 / 13
    assert rows["party-line"]["speaker_accuracy"].value == 8 / 10
    assert rows["party-line"]["rebel_accuracy"].value == 0
    assert "speakers: 10 did." in evaluation_tables(evaluation)[0].note


def test_imported_scores_are_counted_as_given_on_the_speakers_that_they_cover(evaluation):
    right = [
        (SCORES[each.debate.key][speaker] > 0) == (vote is Side.SUPPORT)
        for each in RECORDED
        for speaker, vote in each.ground_truth.votes.items()
    ]
    rows = {row.name: row for row in evaluation_tables(evaluation)[0].rows}

    assert rows["bert"].cells["speaker_accuracy"].value == sum(right) / 50
    assert rows["few"].cells["speaker_accuracy"].value == 2 / 3
    assert "3 of 50 speakers" in rows["few+links"].note
    assert rows["bert+links"].link.model == "bert"


def test_imported_scores_are_scored_on_a_debate_that_no_other_can_teach():
    rows = cells(evaluated([RECORDED[1]], few=FEW), "stance")
    assert {name: it["speaker_accuracy"].value for name, it in rows.items()} == {
        "few": 2 / 3,
        "few+links": 2 / 3,
    }


def test_a_newly_registered_model_gets_its_row(monkeypatch):
    spec = StanceSpec("new", "the new model", f"{__name__}:NewModel")
    monkeypatch.setitem(STANCE_MODELS, spec.name, spec)
    rows = cells(evaluated(RECORDED[:2]), "stance")
    assert rows["new"] == {**rows["tuned"], "method": "the new model"}


class NewModel(TunedModel):
    name = "new"


def test_the_usual_development_fold_is_one_of_the_spread(evaluation):
    usual = cells(evaluation, "stance")["paper"]["speech_accuracy"].value
    spread = cells(evaluation, "spread")["paper"]
    spread = {key: cell.value for key, cell in spread.items() if key != "method"}
    line = evaluation_plots(evaluation)[0].lines["+ similarity links (the paper's model)"]

    assert (len(line), line[0]) == (4, usual)
    assert spread["speech_mean"] == pytest.approx(sum(line) / 4)
    assert spread["speech_worst"] <= min(line) <= max(line) <= spread["speech_best"]


def test_kept_links_are_set_against_all_the_references(evaluation):
    agreed = [
        "thanks" in speech.tokens
        for each in RECORDED
        for speech in each.debate.speeches
        if speech.mentions[0].speaker != speech.speaker
    ]
    loose, strict = (cells(evaluation, "links")[f"reference ⇒ agreement, θ = {it}"] for it in "0μ")

    assert loose["baseline"].value == sum(agreed) / len(agreed)
    assert loose["precision"].value > loose["baseline"].value
    assert 0 < strict["kept"].value < loose["kept"].value < 1


def test_corpora_are_scored_apart_and_one_without_votes_is_named():
    unvoted = [without_votes(each) for each in corpus(1, "Forum")]

    result = evaluated(corpus(2, "Senate", parties=()) + corpus(3) + unvoted)

    assert evaluation_tables(result)[0].title.endswith("Council")
    assert "30 speakers in 3 debates" in evaluation_tables(result)[0].note
    assert "A speaker counts once in each debate." in evaluation_tables(result)[0].note
    assert "to learn from and test: Forum" in evaluation_tables(result)[0].note
    senate = cells(result, "stance: Senate")
    assert senate["tuned"]["speaker_accuracy"].interval is None
    assert senate["party-line"]["speaker_accuracy"].value is None


def test_the_fixed_split_scores_only_its_test_debates():
    parts = [Split.TRAIN, Split.TRAIN, Split.DEVELOPMENT, Split.TEST, Split.TEST]
    recorded = [debate(str(number), split=part) for number, part in enumerate(parts)]

    result = evaluated(recorded, Splitting.FIXED)

    assert "26 speeches by 20 speakers in 2 debates" in evaluation_tables(result)[0].note
    assert [table.key for table in evaluation_tables(result)] == ["stance", "links", "party"]


def test_a_study_with_nothing_to_test_on_is_refused():
    with pytest.raises(Refusal, match="by folds instead"):
        evaluated(RECORDED, Splitting.FIXED)
    with pytest.raises(Refusal, match="two debates with votes"):
        evaluated([RECORDED[0], without_votes(RECORDED[1])])


def test_a_speaker_counts_once_and_not_at_all_without_a_vote():
    labels = [("Ann", "yes"), ("Ann", "no"), ("Bob", "no"), ("Cy", "no")]
    accuracy = Accuracy.of(labels, {"Ann": "yes", "Bob": "no"})
    assert accuracy == Accuracy(speeches=Hits(2, 3), speakers=Hits(1.5, 2))


def test_an_interval_resamples_debates_and_not_speakers():
    low, high = pooled_accuracy([Hits(0, 1000), Hits(1000, 1000)] * 3, seed=0).interval

    assert (low, high) == pytest.approx((1 / 6, 5 / 6))


@pytest.mark.parametrize(("debates", "has_interval"), [(2, False), (4, False), (5, True)])
def test_a_few_debates_that_score_alike_give_no_interval(debates, has_interval):
    found = pooled_accuracy([Hits(61 + number, 100) for number in range(debates)], seed=0)

    assert found.value == pytest.approx((61 + (debates - 1) / 2) / 100)
    assert (found.interval is not None) is has_interval
