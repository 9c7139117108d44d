"""What makes a what-if fit to report: fair scores, swaps, collapses, checks, and no leaks."""

import csv
import random
from dataclasses import replace

import networkx as nx
import pytest

from core.debates.debate import Side
from core.debates.finding import graph_of, stance_runs
from core.debates.graph import LinkKind, Scenario
from core.debates.predicting import evaluate_stance, predict_stance
from core.debates.store.debates import add_debate
from core.debates.store.scenarios import load_work, opened_debates
from core.debates.whatif import analysis, scenarios
from core.debates.whatif.cutting import FigureRequest, debate_picture
from core.debates.whatif.editor import ScenarioEditor, scenario_effects
from core.debates.whatif.outcome import DebateInputs, Outcome, collapse
from core.debates.whatif.parameters import Parameter
from core.debates.whatif.scenarios import Corrections, DebateWork, Reading, ReferenceCorrection
from core.study.file import Study
from tests.annotator.cli.running import run, run_json
from tests.core.debates.stance.made_up import copy_of, corpus, graphs
from tests.core.debates.whatif.ferries import AGAINST, FOR
from tests.core.debates.whatif.small_graphs import cheapest, random_debate

SWAPPED = Corrections(swapped=frozenset({"tuned"}))


def voted_debate(seed):
    dice, (graph, scenario) = random.Random(seed), random_debate(seed)
    votes = {it.speaker: dice.choice(list(Side)) for it in graph.nodes if dice.random() < 0.9}
    return DebateInputs(graph, dice.choice([Corrections(), SWAPPED]), votes), scenario


def test_a_wrong_pin_never_raises_accuracy_even_where_it_drags_others_to_their_side():
    lucky = 0
    for seed in range(300):
        inputs, scenario = voted_debate(seed)
        before = Outcome(inputs, scenario)
        for speaker in sorted(inputs.votes.keys() - scenario.pins.keys()):
            scenario = scenarios.with_pin(scenario, speaker, inputs.votes[speaker].other)
            after = Outcome(inputs, scenario)

            assert after.tally.scored == len(inputs.votes), seed
            assert after.tally.right_as_trained == before.tally.right_as_trained, seed
            assert after.credited <= before.credited, seed
            wrong = [sum(it.is_wrong for it in each.results.values()) for each in (before, after)]
            lucky += wrong[1] < wrong[0]
            before = after
    assert lucky > 0


def test_a_curve_passes_through_the_score_that_is_shown():
    for seed in range(0, 80, 2):
        inputs, scenario = voted_debate(seed)
        if inputs.votes:
            pins = {"a": random.Random(seed).choice(list(Side))}
            outcome = Outcome(inputs, replace(Parameter.REFERENCE.turned(scenario, 0.7), pins=pins))
            curve = analysis._analysis(outcome).curves[Parameter.REFERENCE]
            assert (curve.at(0.7), curve.out_of) == (outcome.tally.right, len(inputs.votes)), seed


@pytest.mark.parametrize("side", Side)
def test_pinning_marchbank_gains_nothing(sample, side):
    with Study(sample) as study:
        [(debate, speaker)] = study.rows(
            "SELECT debate, speaker FROM speaker_predictions"
            " WHERE name LIKE '%Marchbank' AND vote != predicted AND model = 'tuned'"
        )
    before = run_json("cut", sample, debate)["tally"]
    after = run_json("cut", sample, debate, "--pin", f"{speaker}={side}")["tally"]

    assert [(it["right"], it["scored"]) for it in (before, after)] == [(22, 24), (22, 24)]


def test_a_swap_reverses_the_cut_but_not_a_pin():
    for seed in range(0, 200, 2):
        graph, scenario = random_debate(seed)
        mirror = replace(scenario, pins={who: it.other for who, it in scenario.pins.items()})
        expected = {who: it.other for who, it in cheapest(graph, mirror).items()}
        assert Outcome(DebateInputs(graph, SWAPPED, {}), scenario).labels == expected, seed


def test_a_swap_shows_in_every_export_and_leaves_the_models_own_figures(study, editor, tmp_path):
    def exported(contents):
        run("export", study.path, contents, "-o", path := tmp_path / f"{contents}.csv")
        with path.open(encoding="utf-8-sig") as file:
            rows = [it for it in csv.DictReader(file) if it["speaker"] == "Ann"]
        return [(it["predicted"], it.get("swapped")) for it in rows]

    before = run_json("debates", study.path)["rows"]
    after = run_json("debates", study.path, "--swap", "31")["rows"]

    assert after[0]["note"].startswith("You swapped its sides.")
    assert [it | {"note": ""} for it in after] == [it | {"note": ""} for it in before]
    assert exported("speakers") == exported("speeches") == [(FOR, AGAINST), (FOR, "")]
    run("export", study.path, "graph", "-o", tmp_path / "all.graphml")
    assert nx.read_graphml(tmp_path / "all.graphml").nodes["031/Ann"]["swapped"] == AGAINST
    swapped = study.column("SELECT DISTINCT debate FROM speaker_predictions WHERE is_swapped")
    assert swapped == ["031"]
    cut = run_json("cut", study.path, "031")
    assert [cut["speakers"][0][it] for it in ("predicted", "swapped")] == [FOR, AGAINST]
    assert "The model itself gets 3 of 5 right." in cut["notes"][0]
    assert "You swapped" in repr(vars(debate_picture(study, FigureRequest("031"))))

    assert run_json("debates", study.path, "--swap-back", "031")["rows"] == before
    assert (load_work(study), exported("speakers")) == (DebateWork(), [(FOR, None)] * 2)


def test_a_swap_holds_only_under_its_own_model():
    graph, _ = random_debate(0)
    assert not DebateInputs(replace(graph, model="paper"), SWAPPED, {}).is_swapped


@pytest.mark.parametrize(
    ("sides", "is_so"),
    [((119, 1), True), ((1, 9), True), ((89, 11), False), ((9, 0), False), ((0, 0), False)],
)
def test_a_cut_has_collapsed_with_nine_in_ten_of_ten_or_more_on_one_side(sides, is_so):
    assert bool(collapse([FOR] * sides[0] + [AGAINST] * sides[1])) is is_so


@pytest.fixture
def council(study):
    recorded = corpus(5)
    for each in [*recorded, copy_of(recorded[0], "Again")]:
        add_debate(study, each)
    predict_stance(study)
    return recorded


def test_a_check_is_of_unopened_debates_alone_and_owns_up_to_every_other(study, council):
    def check(*options):
        return run("cut", study.path, "Council 0", *options, "--check").stdout

    ScenarioEditor(study, "Council 4").open("Council 1")
    options = "--alpha", "party=20", "--pin", "Member 1=support"
    found = run_json("cut", study.path, "Council 0", *options, "--check")["check"]

    def right(scenario):
        return sum(
            Outcome(
                DebateInputs(graph_of(study, it.debate.key), Corrections(), {}), scenario
            ).labels[who]
            is vote
            for it in council[2:]
            for who, vote in it.ground_truth.votes.items()
        )

    gain = (right(Scenario({LinkKind.PARTY: 20})) - right(Scenario())) / 30
    assert found["debates"] == ["Council 2", "Council 3", "Council 4"]  # nor the copy of 0
    assert gain
    assert found["difference"]["value"] == pytest.approx(gain)
    assert "No other setting has been checked" in check("--alpha", "party=20")
    assert f"party 20, under the tuned model: {gain:+.3f} on 3 debates" in check("--theta", "1")
    assert "have now served 2 checks" in check("--alpha", "party=20")
    run("cut", study.path, "Council 2")  # as if to drop a debate that went badly
    assert "have now served 3 checks" in check("--alpha", "party=20")


def test_a_check_without_strengths_or_without_debates_is_refused(study, editor):
    assert "nothing to check" in run("cut", study.path, "031", "--check", status=1).output
    editor.open("002")
    refused = run("cut", study.path, "031", "--theta", "1", "--check", status=1)
    assert "No debate is left" in refused.output


def test_an_edits_effect_on_an_unopened_debate_is_not_shown(study, editor):
    editor.edit("turn", Parameter.REFERENCE.turned(Scenario(), 0))
    assert scenario_effects(study, editor.work, "tuned").whole.gain == 2
    editor.open("002")
    assert scenario_effects(study, editor.work, "tuned").whole.gain == 1


def test_a_debate_that_is_opened_while_a_job_writes_is_remembered_afterwards(study, editor):
    with Study(study.path) as job, job.transaction():
        editor.open("002")
    assert opened_debates(study) == {"031"}
    editor.catch_up()
    assert opened_debates(study) == {"031", "002"}


def thanks_disagrees(recorded):
    """Corrections that go against the votes, by which thanks is agreement."""
    fixes = {
        (it.key, 0): ReferenceCorrection(it.speaker, it.mentions[0].speaker, Reading.DISAGREES)
        for it in recorded.debate.speeches
        if "thanks" in it.tokens
    }
    return Corrections(fixes)


@pytest.mark.parametrize("model", ["tuned", "paper", "imported"])
def test_corrected_references_teach_other_debates_but_not_their_own_or_its_copy(model):
    first, *others = corpus(4)
    recorded = [first, copy_of(first, "Again"), *others]
    work = DebateWork(corrections={"Council 0": thanks_disagrees(first)})

    before, after = (
        graphs(recorded, model),
        graphs(scenarios.with_agreements(recorded, work), model),
    )

    assert [after[it] for it in ("Council 0", "Again")] == [before["Council 0"], before["Again"]]
    thanks = {key for it in others for key in thanks_disagrees(it).references}
    old, new = (
        sum(
            it.score
            for graph in each.values()
            for it in graph.references
            if (it.speech, 0) in thanks
        )
        for each in (before, after)
    )
    assert new < old


def test_a_reference_given_to_another_speaker_teaches_by_that_speakers_vote():
    votes = {"Ann": FOR, "Bob": AGAINST, "Cy": FOR}
    taught = [ReferenceCorrection("Ann", it).agrees(votes) for it in ("Bob", "Cy", "Di")]
    assert taught == [False, True, None]


def test_the_next_run_learns_from_corrections_and_an_evaluation_does_not(study):
    recorded = corpus(3, speakers=6)
    for each in recorded:
        add_debate(study, each)
    predict_stance(study)
    before = [graph_of(study, it.debate.key) for it in recorded]
    measured = evaluate_stance(study).measurements

    ScenarioEditor(study, "Council 0").correct("correct", thanks_disagrees(recorded[0]))
    assert stance_runs(study)[0].is_stale
    predict_stance(study)

    assert [graph_of(study, it.debate) == it for it in before] == [True, False, False]
    assert not stance_runs(study)[0].is_stale
    assert evaluate_stance(study).measurements == measured


def test_a_check_still_scores_the_speakers_whom_a_label_fixes(study, editor, monkeypatch):
    def with_ann_labelled(*arguments):
        return replace(graph_of(*arguments), labels={"Ann": FOR})

    monkeypatch.setattr("core.debates.whatif.checking.graph_of", with_ann_labelled)
    assert run_json("cut", study.path, "031", "--theta", "1", "--check")["check"]["speakers"] == 2
