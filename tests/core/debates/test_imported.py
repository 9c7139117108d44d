import math

import pytest

from core.base.errors import Refusal
from core.debates.debate import Side
from core.debates.exports import speech_rows
from core.debates.finding import stance_runs
from core.debates.graph import LinkKind
from core.debates.own_scores import SpeakerIndex, add_speaker_model
from core.debates.predicting import predict_stance
from core.debates.stance.cut import cut_graph
from core.debates.store.debates import add_debate, set_votes
from core.debates.store.graphs import load_graph, text_pulls
from core.debates.whatif.cutting import cut_debate
from core.debates.whatif.editor import ScenarioEditor
from core.debates.whatif.parameters import Parameter
from core.predicting import predict
from tests.core.debates.stance.made_up import corpus, debate, noisy_scores, without_votes

RECORDED = corpus(4)
SCORES = {
    (key, speaker): score
    for key, scores in noisy_scores(RECORDED).items()
    for speaker, score in scores.items()
}


@pytest.fixture
def debates(study):
    for recorded in RECORDED:
        add_debate(study, recorded)
    return study


def main_models(study):
    return study.column("SELECT DISTINCT model FROM stance_predictions")


def test_the_scores_are_the_texts_pull_and_stand_beside_a_built_in_model(debates):
    predict_stance(debates)
    tuned = load_graph(debates, "Council 0")

    add_speaker_model(debates, "Bert", SCORES)

    solved = cut_debate(debates, "council 0", model="bert")
    assert {who: it.node.pull for who, it in solved.outcome.results.items()} == {
        speaker: score for (key, speaker), score in SCORES.items() if key == "Council 0"
    }
    assert len(solved.margins) == 10
    assert (load_graph(debates, "Council 0"), main_models(debates)) == (tuned, ["tuned"])
    with pytest.raises(Refusal, match="It has tuned and Bert"):
        cut_debate(debates, "Council 0", model="gpt")
    with pytest.raises(Refusal, match="--stance-model paper"):
        cut_debate(debates, "Council 0", model="paper")


def test_the_editor_switches_models_without_running_them_and_undo_goes_back(debates):
    predict_stance(debates)
    add_speaker_model(debates, "bert", {("Council 1", "Member 0"): 1.0})
    editor, runs = ScenarioEditor(debates, "Council 0"), stance_runs(debates)
    editor.edit("turning", Parameter.PARTY.turned(editor.outcome.scenario, 9))

    editor.use_model("bert")
    editor.catch_up()
    assert (editor.model, editor.debate, editor.outcome.scenario.alphas) == (
        "bert",
        "Council 1",
        {},
    )

    editor.undo()
    assert (editor.model, editor.debate, stance_runs(debates)) == ("tuned", "Council 0", runs)


def test_speakers_and_debates_without_scores_are_not_predicted(debates):
    some = {
        key: score for key, score in SCORES.items() if key[0] != "Council 3" and key[1] < "Member 8"
    }

    run = add_speaker_model(debates, "bert", some)

    columns, rows = speech_rows(debates, model="bert")
    speeches = [dict(zip(columns, row, strict=True)) for row in rows]
    assert {(it["debate"], it["speaker"]) for it in speeches if it["predicted"]} == some.keys()
    assert (run.speakers, run.left_out) == (24, ("Council 3",))
    with pytest.raises(Refusal, match="No score in “bert”"):
        cut_debate(debates, "Council 3", model="bert")


def test_without_votes_the_scores_stand_until_a_slider_moves_and_predicting_tunes_them(study):
    for recorded in RECORDED:
        add_debate(study, without_votes(recorded))
    add_speaker_model(study, "bert", SCORES)
    scores, graph = text_pulls(study, "bert"), load_graph(study, "Council 0")

    assert cut_graph(graph).labels == {
        who: Side.SUPPORT if score > 0 else Side.OPPOSE
        for who, score in scores[graph.debate].items()
    }
    assert not graph.validated
    linked = cut_debate(study, "Council 0", parameters={Parameter.REFERENCE: 50})
    assert linked.outcome.tally.flipped

    for recorded in RECORDED:
        set_votes(study, recorded.debate.key, recorded.ground_truth.votes, "")
    assert stance_runs(study)[0].is_stale
    predict(study)

    assert (text_pulls(study, "bert"), main_models(study)) == (scores, ["tuned"])
    assert load_graph(study, "Council 0", "bert").strengths.alphas[LinkKind.REFERENCE] > 0
    assert not any(run.is_stale for run in stance_runs(study))


def test_rows_are_matched_as_a_spreadsheet_leaves_them(study):
    add_debate(study, debate("031"))
    index = SpeakerIndex(study)

    assert index.find("31", " member  2") == ("031", "Member 2")
    assert [index.find("32", "Member 2"), index.find("31", "Nobody")] == [None, None]


@pytest.mark.parametrize(
    ("name", "scores", "message"),
    [
        ("Paper", SCORES, "another name"),
        ("bert+links", SCORES, "another name"),
        ("bert", {}, "No score"),
        ("bert", {("Council 0", "Nobody"): 1}, "no classified speaker"),
        ("bert", {("Council 0", "Member 0"): math.nan}, "not a number"),
    ],
)
def test_what_cannot_be_a_model_is_refused(debates, name, scores, message):
    with pytest.raises(Refusal, match=message):
        add_speaker_model(debates, name, scores)
    assert stance_runs(debates) == []
