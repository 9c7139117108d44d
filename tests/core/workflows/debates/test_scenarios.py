import random
from dataclasses import replace

import pytest

from core.records.errors import Refusal
from core.records.graph import LinkKind, Scenario, StanceModel
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.scenarios import DebateWork, Reading
from core.stance.whatif import edits
from core.stance.whatif.dials import Dial
from core.stance.whatif.tally import Tally
from core.study.file import Study
from core.study.scenarios import load_work
from core.workflows.agreement import study_agreement
from core.workflows.debates.analysis import examine
from core.workflows.debates.cautions import cautions
from core.workflows.debates.cutting import cut_debate
from core.workflows.debates.evidence import citations
from core.workflows.debates.finding import list_debates
from core.workflows.debates.survey import Survey
from core.workflows.debates.workbench import Workbench
from core.workflows.evaluating import stored_evaluations
from core.workflows.gold import standard_labels
from tests.core.workflows.debates.ferries import AGAINST, ED, FOR, run_model

ANN_AND_BOB = LinkKind.REFERENCE, ("Ann", "Bob")


def supporters(bench):
    return {speaker for speaker, side in bench.outcome.labels.items() if side is FOR}


def pin(bench, speaker, side):
    bench.edit("pin", edits.with_pin(bench.outcome.scenario, speaker, side))


def turn(bench, dial, value):
    bench.edit("turn", dial.turned(bench.outcome.scenario, value))


def correct(bench, ends, reading=None, target=None):
    citation, *_ = citations(bench.outcome, bench.transcript, ends)
    before = bench.outcome.case.corrections
    bench.correct("correct", citation.read_as(before, target or citation.target, reading))


def briefs(bench):
    return [caution.brief for caution in cautions(bench.work.scenario, bench.outcome.case)]


def edit_at_random(bench, dice):
    scenario, corrections = bench.outcome.scenario, bench.outcome.case.corrections
    speakers, number = sorted(bench.outcome.labels), dice.random()
    link = LinkKind.REFERENCE, tuple(sorted(dice.sample(speakers, 2)))
    reference = dice.choice(bench.outcome.case.trained.references)
    ends = tuple(sorted([reference.source, reference.target]))
    dice.choice(
        [
            lambda: pin(bench, dice.choice(speakers), dice.choice([FOR, AGAINST, None])),
            lambda: turn(bench, dice.choice(list(Dial)), dice.choice([number, None])),
            lambda: bench.edit("link", edits.with_link(scenario, link, number)),
            lambda: bench.edit("kind", edits.with_kind(scenario, LinkKind.PARTY, number < 0.5)),
            lambda: bench.edit("reset", Scenario()),
            lambda: correct(bench, ends, dice.choice([*Reading, None])),
            lambda: bench.correct("party", edits.with_party(corrections, speakers[0], "Green")),
            lambda: bench.copy_scenario(f"copy {number}"),
            lambda: bench.rename_scenario(f"name {number}"),
            bench.delete_scenario,
        ]
    )()


def test_every_edit_is_stored_at_once_and_can_be_undone_and_redone(study, bench):
    dice, states = random.Random(0), [(bench.work, bench.outcome.labels)]
    for _ in range(80):
        edit_at_random(bench, dice)
        assert load_work(study) == bench.work
        if bench.work != states[-1][0]:
            states.append((bench.work, bench.outcome.labels))

    for state in states[-2::-1]:
        bench.undo()
        assert (load_work(study), bench.outcome.labels) == state
    assert load_work(study) == DebateWork()
    for state in states[1:]:
        bench.redo()
        assert (load_work(study), bench.outcome.labels) == state


def test_no_pin_or_correction_changes_agreement_a_standard_a_prediction_or_a_result(sample):
    def figures():
        standards = [standard_labels(study, each, level) for each in Standard for level in Level]
        predicted = [tuple(row) for row in study.rows("SELECT * FROM stance_predictions")]
        return study_agreement(study), standards, predicted, stored_evaluations(study)

    with Study(sample) as study:
        before, dice = figures(), random.Random(0)
        bench = Workbench(study, list_debates(study)[0].key)
        for _ in range(40):
            edit_at_random(bench, dice)
        for speaker in bench.outcome.labels:
            pin(bench, speaker, AGAINST)

        assert all([bench.work.corrections, any(before[1]), before[3]])
        assert repr(figures()) == repr(before)


def test_a_pin_carries_through_the_links_and_is_left_out_of_the_accuracy(bench):
    pin(bench, "Bob", AGAINST)

    assert supporters(bench) == {"Ann", ED}
    assert bench.outcome.tally == Tally(scored=4, right=4, right_as_trained=3, flipped=1, pinned=1)
    assert bench.outcome.tally.summary == (
        "4 of 4 speakers right (+1) · 1 flipped · 1 pinned, not counted"
    )


def test_a_whole_drag_is_one_edit(study, bench):
    for alpha in (0.9, 0.7, 0.5):
        bench.try_out("drag", Dial.REFERENCE.turned(bench.outcome.scenario, alpha))
    assert (supporters(bench), load_work(study)) == ({"Ann", ED}, DebateWork())

    bench.keep()
    assert Workbench(study, "031").outcome.scenario.alphas == {LinkKind.REFERENCE: 0.5}
    bench.undo()
    assert bench.work == DebateWork()


def test_strengths_hold_in_every_debate_and_pins_and_links_in_their_own(bench):
    turn(bench, Dial.REFERENCE, 0.25)
    pin(bench, "Ann", AGAINST)
    bench.edit("link", edits.with_link(bench.outcome.scenario, ANN_AND_BOB, 9))

    bench.open("002")
    assert bench.outcome.scenario == Scenario({LinkKind.REFERENCE: 0.25})
    bench.undo()
    assert bench.debate == "031"


def test_strengths_but_not_pins_mark_a_scenario_as_tuned_on_the_votes(bench):
    pin(bench, "Bob", AGAINST)
    assert briefs(bench) == []
    turn(bench, Dial.THETA, 1)
    bench.copy_scenario("copy")
    assert briefs(bench) == ["Optimistic: votes were in view"]
    bench.edit("reset", Scenario())
    assert briefs(bench) == []


def test_edits_survive_running_the_models_and_strengths_stay_with_their_model(study, bench):
    turn(bench, Dial.REFERENCE, 0.25)
    pin(bench, "Di", FOR)
    correct(bench, ("Ann", "Bob"), Reading.DISAGREES)
    tuned = bench.outcome.scenario

    run_model(study, StanceModel.PAPER)
    bench.catch_up()
    assert bench.outcome.scenario == replace(tuned, alphas={})
    assert briefs(bench) == ["Set for the other model", "1 correction"]

    run_model(study)
    bench.catch_up()
    assert bench.outcome.scenario == tuned


@pytest.mark.parametrize("reading", [Reading.DISAGREES, Reading.NO_REFERENCE])
def test_a_reference_that_does_not_agree_makes_no_link(bench, reading):
    correct(bench, ("Ann", "Bob"), reading)
    assert (supporters(bench), bench.work.scenarios) == ({"Ann", ED}, {})

    correct(bench, ("Ann", "Bob"), None)
    assert bench.work == DebateWork()


def test_a_reference_that_agrees_passes_any_threshold(bench):
    correct(bench, (ED, "Di"), Reading.AGREES)
    turn(bench, Dial.THETA, 100)

    assert supporters(bench) == {"Ann"}


def test_a_reference_given_to_another_speaker_takes_its_link_along(bench):
    correct(bench, ("Ann", "Bob"), target="Di")

    assert bench.outcome.strength((LinkKind.REFERENCE, ("Bob", "Di"))) == 1.5
    assert bench.outcome.strength(ANN_AND_BOB) == 0
    assert len(citations(bench.outcome, bench.transcript, ("Ann", "Bob"))) == 1


def test_a_corrected_party_moves_the_party_links(bench):
    turn(bench, Dial.PARTY, 1)
    bench.correct("party", edits.with_party(bench.outcome.case.corrections, "Bob", "Blue"))

    assert bench.outcome.strength((LinkKind.PARTY, ("Ann", "Bob"))) == 0
    assert bench.outcome.strength((LinkKind.PARTY, ("Bob", "Di"))) == pytest.approx(0.4 / 5**0.5)


@pytest.mark.parametrize("name", ["  ", "as TRAINED", " mine  too"])
def test_a_blank_or_taken_name_is_refused(bench, name):
    bench.copy_scenario("Mine too")

    with pytest.raises(Refusal):
        bench.copy_scenario(name)
    assert list(bench.work.scenarios) == ["Mine too"]


def test_an_edit_that_cannot_be_stored_does_not_stay_on_view(study, bench):
    study.execute("PRAGMA query_only = ON")

    with pytest.raises(Refusal, match="can't be written"):
        pin(bench, "Bob", AGAINST)
    assert (bench.outcome.scenario, bench.history.done) == (Scenario(), [])


def test_two_windows_do_not_overwrite_each_other(study, bench):
    pin(bench, "Bob", AGAINST)
    other = Workbench(study, "031")
    pin(other, "Di", FOR)

    with pytest.raises(Refusal, match="another window"):
        pin(bench, "Cy", FOR)
    assert bench.outcome.scenario.pins == {"Bob": AGAINST, "Di": FOR}
    assert load_work(study) == other.work


def test_all_debates_means_the_corpus_and_only_outdated_ones_are_asked_again(study, bench):
    def catch_up():
        asked = []
        while questions := survey.next_questions():
            survey.record(questions, examine(study, questions))
            asked += [question.debate for question in questions]
        return asked

    survey = Survey(bench)
    assert catch_up() == ["031", "002"]
    curve = survey.everywhere().curves[Dial.REFERENCE]
    assert curve.starts == pytest.approx((0, 0.5, 0.8))
    assert (curve.right, curve.out_of) == ((6, 7, 5), 7)

    pin(bench, "Bob", AGAINST)
    assert survey.everywhere() is None
    assert catch_up() == ["031"]
    assert survey.everywhere().tally == Tally(6, 6, 5, flipped=1, pinned=1)


def test_a_speaker_who_is_pinned_to_both_sides_under_two_spellings_is_refused(study, bench):
    speaker = next(iter(bench.outcome.labels))
    pins = {speaker: AGAINST, f" {speaker.upper()}": AGAINST.other}

    with pytest.raises(Refusal, match="both sides"):
        cut_debate(study, bench.debate, pins=pins)
