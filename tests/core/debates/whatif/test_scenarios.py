import random
from dataclasses import replace

import pytest

from core.base.errors import Refusal
from core.coding.agreement.in_study import study_agreement
from core.coding.codebook.labels import Level
from core.coding.judgments import Standard
from core.debates.finding import listed_debates
from core.debates.graph import LinkKind, Scenario
from core.debates.store.scenarios import load_work
from core.debates.whatif import scenarios
from core.debates.whatif.analysis import CorpusAnalysis, examine
from core.debates.whatif.cutting import cut_debate
from core.debates.whatif.editor import ScenarioEditor
from core.debates.whatif.evidence import citations
from core.debates.whatif.outcome import Tally, cautions
from core.debates.whatif.parameters import Parameter
from core.debates.whatif.scenarios import DebateWork, Reading
from core.evaluating import stored_evaluations
from core.study.file import Study
from tests.core.debates.whatif.ferries import AGAINST, ED, FOR, run_model
from tests.judged import standard_labels

ANN_AND_BOB = LinkKind.REFERENCE, ("Ann", "Bob")


def supporters(editor):
    return {speaker for speaker, side in editor.outcome.labels.items() if side is FOR}


def pin(editor, speaker, side):
    editor.edit("pin", scenarios.with_pin(editor.outcome.scenario, speaker, side))


def turn(editor, parameter, value):
    editor.edit("turn", parameter.turned(editor.outcome.scenario, value))


def correct(editor, ends, reading=None, target=None):
    citation, *_ = citations(editor.outcome, editor.transcript, ends)
    before = editor.outcome.inputs.corrections
    editor.correct("correct", citation.read_as(before, target or citation.target, reading))


def briefs(editor):
    return [caution.brief for caution in cautions(editor.work.scenario, editor.outcome)]


def edit_at_random(editor, dice):
    scenario, corrections = editor.outcome.scenario, editor.outcome.inputs.corrections
    speakers, number = sorted(editor.outcome.labels), dice.random()
    link = LinkKind.REFERENCE, tuple(sorted(dice.sample(speakers, 2)))
    reference = dice.choice(editor.outcome.inputs.trained.references)
    ends = tuple(sorted([reference.source, reference.target]))
    dice.choice(
        [
            lambda: pin(editor, dice.choice(speakers), dice.choice([FOR, AGAINST, None])),
            lambda: turn(editor, dice.choice(list(Parameter)), dice.choice([number, None])),
            lambda: editor.edit("link", scenarios.with_link(scenario, link, number)),
            lambda: editor.edit(
                "kind", scenarios.with_kind(scenario, LinkKind.PARTY, number < 0.5)
            ),
            lambda: editor.edit("reset", Scenario()),
            lambda: correct(editor, ends, dice.choice([*Reading, None])),
            lambda: editor.correct(
                "party", scenarios.with_party(corrections, speakers[0], "Green")
            ),
            lambda: editor.copy_scenario(f"copy {number}"),
            lambda: editor.rename_scenario(f"name {number}"),
            editor.delete_scenario,
            lambda: editor.swap(number < 0.5),
        ]
    )()


def test_every_edit_is_stored_at_once_and_can_be_undone_and_redone(study, editor):
    dice, states = random.Random(0), [(editor.work, editor.outcome.labels)]
    for _ in range(80):
        edit_at_random(editor, dice)
        assert load_work(study) == editor.work
        if editor.work != states[-1][0]:
            states.append((editor.work, editor.outcome.labels))

    for state in states[-2::-1]:
        editor.undo()
        assert (load_work(study), editor.outcome.labels) == state
    assert load_work(study) == DebateWork()
    for state in states[1:]:
        editor.redo()
        assert (load_work(study), editor.outcome.labels) == state


def test_no_pin_or_correction_changes_agreement_a_standard_a_prediction_or_a_result(sample):
    def figures():
        standards = [standard_labels(study, each, level) for each in Standard for level in Level]
        predicted = [tuple(row) for row in study.rows("SELECT * FROM stance_predictions")]
        return study_agreement(study), standards, predicted, stored_evaluations(study)

    with Study(sample) as study:
        before, dice = figures(), random.Random(0)
        editor = ScenarioEditor(study, listed_debates(study)[0].key)
        for _ in range(40):
            edit_at_random(editor, dice)
        for speaker in editor.outcome.labels:
            pin(editor, speaker, AGAINST)

        assert all([editor.work.corrections, any(before[1]), before[3]])
        assert repr(figures()) == repr(before)


def test_a_pin_carries_through_the_links_and_earns_nothing_itself(editor):
    pin(editor, "Bob", AGAINST)

    assert supporters(editor) == {"Ann", ED}
    assert editor.outcome.tally == Tally(scored=5, right=4, right_as_trained=3, flipped=1, pinned=1)
    assert editor.outcome.tally.summary == "4 of 5 speakers right (+1) · 1 flipped · 1 pinned"


def test_a_whole_drag_is_one_edit(study, editor):
    for alpha in (0.9, 0.7, 0.5):
        editor.try_out("drag", Parameter.REFERENCE.turned(editor.outcome.scenario, alpha))
    assert (supporters(editor), load_work(study)) == ({"Ann", ED}, DebateWork())

    editor.keep()
    assert ScenarioEditor(study, "031").outcome.scenario.alphas == {LinkKind.REFERENCE: 0.5}
    editor.undo()
    assert editor.work == DebateWork()


def test_strengths_hold_in_every_debate_and_pins_and_links_in_their_own(editor):
    turn(editor, Parameter.REFERENCE, 0.25)
    pin(editor, "Ann", AGAINST)
    editor.edit("link", scenarios.with_link(editor.outcome.scenario, ANN_AND_BOB, 9))

    editor.open("002")
    assert editor.outcome.scenario == Scenario({LinkKind.REFERENCE: 0.25})
    editor.undo()
    assert editor.debate == "031"


def test_strengths_but_not_pins_mark_a_scenario_as_tuned_on_the_votes(editor):
    pin(editor, "Bob", AGAINST)
    assert briefs(editor) == []
    turn(editor, Parameter.THETA, 1)
    editor.copy_scenario("copy")
    assert briefs(editor) == ["Optimistic"]
    editor.edit("reset", Scenario())
    assert briefs(editor) == []


def test_edits_survive_running_the_models_and_strengths_stay_with_their_model(study, editor):
    turn(editor, Parameter.REFERENCE, 0.25)
    pin(editor, "Di", FOR)
    correct(editor, ("Ann", "Bob"), Reading.DISAGREES)
    tuned = editor.outcome.scenario

    run_model(study, "paper")
    editor.catch_up()
    assert editor.outcome.scenario == replace(tuned, alphas={})
    assert briefs(editor) == ["Set for another model", "1 correction"]

    run_model(study)
    editor.catch_up()
    assert editor.outcome.scenario == tuned


@pytest.mark.parametrize("reading", [Reading.DISAGREES, Reading.NO_REFERENCE])
def test_a_reference_that_does_not_agree_makes_no_link(editor, reading):
    correct(editor, ("Ann", "Bob"), reading)
    assert (supporters(editor), editor.work.scenarios) == ({"Ann", ED}, {})

    correct(editor, ("Ann", "Bob"), None)
    assert editor.work == DebateWork()


def test_a_reference_that_agrees_passes_any_threshold(editor):
    correct(editor, (ED, "Di"), Reading.AGREES)
    turn(editor, Parameter.THETA, 100)

    assert supporters(editor) == {"Ann"}


def test_a_reference_given_to_another_speaker_takes_its_link_along(editor):
    correct(editor, ("Ann", "Bob"), target="Di")

    assert editor.outcome.strength((LinkKind.REFERENCE, ("Bob", "Di"))) == 1.5
    assert editor.outcome.strength(ANN_AND_BOB) == 0
    assert len(citations(editor.outcome, editor.transcript, ("Ann", "Bob"))) == 1


def test_a_corrected_party_moves_the_party_links(editor):
    turn(editor, Parameter.PARTY, 1)
    editor.correct("party", scenarios.with_party(editor.outcome.inputs.corrections, "Bob", "Blue"))

    assert editor.outcome.strength((LinkKind.PARTY, ("Ann", "Bob"))) == 0
    assert editor.outcome.strength((LinkKind.PARTY, ("Bob", "Di"))) == pytest.approx(0.4 / 5**0.5)


@pytest.mark.parametrize("name", ["  ", "as TRAINED", " mine  too"])
def test_a_blank_or_taken_name_is_refused(editor, name):
    editor.copy_scenario("Mine too")

    with pytest.raises(Refusal):
        editor.copy_scenario(name)
    assert list(editor.work.scenarios) == ["Mine too"]


def test_an_edit_that_cannot_be_stored_does_not_stay_on_view(study, editor):
    study.execute("PRAGMA query_only = ON")

    with pytest.raises(Refusal, match="can't be written"):
        pin(editor, "Bob", AGAINST)
    assert (editor.outcome.scenario, editor.history.done) == (Scenario(), [])


def test_two_windows_do_not_overwrite_each_other(study, editor):
    pin(editor, "Bob", AGAINST)
    other = ScenarioEditor(study, "031")
    pin(other, "Di", FOR)

    with pytest.raises(Refusal, match="another window"):
        pin(editor, "Cy", FOR)
    assert editor.outcome.scenario.pins == {"Bob": AGAINST, "Di": FOR}
    assert load_work(study) == other.work


def test_the_curves_cover_the_corpus_opened_debates_and_only_outdated_ones_are_asked_again(
    study, editor
):
    def catch_up():
        asked = []
        while questions := analysis.next_requests():
            analysis.record(questions, examine(study, questions))
            asked += [question.debate for question in questions]
        return asked

    analysis = CorpusAnalysis(editor)
    assert catch_up() == ["031"]
    editor.mark_opened("002", "Parish")
    assert catch_up() == ["002"]
    curve = analysis.everywhere().curves[Parameter.REFERENCE]
    assert curve.starts == pytest.approx((0, 0.5, 0.8))
    assert (curve.right, curve.out_of) == ((6, 7, 5), 7)

    pin(editor, "Bob", AGAINST)
    assert analysis.everywhere() is None
    assert catch_up() == ["031"]
    assert analysis.everywhere().tally == Tally(7, 6, 5, flipped=1, pinned=1)


def test_a_speaker_who_is_pinned_to_both_sides_under_two_spellings_is_refused(study, editor):
    speaker = next(iter(editor.outcome.labels))
    pins = {speaker: AGAINST, f" {speaker.upper()}": AGAINST.other}

    with pytest.raises(Refusal, match="both sides"):
        cut_debate(study, editor.debate, pins=pins)
