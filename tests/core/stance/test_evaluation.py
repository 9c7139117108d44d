import pytest

from core.records.documents import Split
from core.records.errors import Refusal
from core.records.graph import Splitting, StanceModel
from core.records.progress import silent
from core.stance.accuracy import Accuracy, Hits, estimate
from core.stance.cut import cut_graph
from core.stance.evaluation import evaluate
from tests.core.stance.made_up import corpus, debate, graphs, without_votes

RECORDED = corpus(5)


def evaluated(recorded, splitting=Splitting.FOLDS):
    return evaluate(recorded, splitting, bill_words=["bill"], seed=0, progress=silent)


def cells(evaluation, key):
    (table,) = (table for table in evaluation.tables if table.key == key)
    return {row.name: row.cells for row in table.rows}


@pytest.fixture(scope="module")
def evaluation():
    return evaluated(RECORDED)


def test_the_rows_that_scripts_rely_on_are_there_with_intervals(evaluation):
    rows = cells(evaluation, "stance")
    promised = (
        "majority party-line svm svm+speaker svm+speaker+reference paper tuned tuned+true-party"
    )
    for name in promised.split():
        for key in "speech_accuracy", "speaker_accuracy":
            low, high = rows[name][key].interval
            assert low - 1e-9 <= rows[name][key].value <= high + 1e-9
    assert not any("published" in row.cells for it in evaluation.tables for row in it.rows)


@pytest.mark.parametrize("model", StanceModel)
def test_a_models_row_counts_the_very_labels_that_predicting_gives(evaluation, model):
    predicted = graphs(RECORDED, model)
    outcomes = [
        cut_graph(predicted[each.debate.key]).labels[it.speaker] is each.answers.votes[it.speaker]
        for each in RECORDED
        for it in each.debate.speeches
    ]
    assert cells(evaluation, "stance")[model]["speech_accuracy"].value == sum(outcomes) / 65


def test_the_baselines_are_as_counted_by_hand(evaluation):
    rows = cells(evaluation, "stance")
    assert rows["majority"]["speech_accuracy"].value == 7 / 13
    assert rows["party-line"]["speaker_accuracy"].value == 8 / 10


def test_the_usual_development_fold_is_one_of_the_spread(evaluation):
    usual = cells(evaluation, "stance")["paper"]["speech_accuracy"].value
    spread = {key: cell.value for key, cell in cells(evaluation, "spread")["paper"].items()}
    line = evaluation.plots[0].lines["paper"]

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

    result = evaluated(corpus(1, "Senate", parties=()) + corpus(3) + unvoted)

    assert result.tables[0].title.endswith("Council")
    assert "30 speakers in 3 debates" in result.tables[0].note
    assert "A speaker counts once in each debate." in result.tables[0].note
    assert "no votes to test: Forum" in result.tables[0].note
    senate = cells(result, "stance: Senate")
    assert senate["tuned"]["speaker_accuracy"].interval is None
    assert senate["party-line"]["speaker_accuracy"].value is None


def test_the_fixed_split_scores_only_its_test_debates():
    parts = [Split.TRAIN, Split.TRAIN, Split.DEVELOPMENT, Split.TEST, Split.TEST]
    recorded = [debate(str(number), split=part) for number, part in enumerate(parts)]

    result = evaluated(recorded, Splitting.FIXED)

    assert "26 speeches by 20 speakers in 2 debates" in result.tables[0].note
    assert [table.key for table in result.tables] == ["stance", "links", "party"]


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
    assert estimate([Hits(0, 1000), Hits(1000, 1000)], seed=0).interval == (0, 1)
