from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from annotator.window.review.debates.sliders import NAMES, CurveScale
from core.debates.graph import LinkKind, Scenario
from core.debates.stance.cut import cut_graph
from core.debates.store.scenarios import load_work
from core.debates.whatif.parameters import Parameter
from tests.annotator.window.pointer import click_cell
from tests.annotator.window.review.debates.gui_actions import (
    click_link,
    click_speaker,
    drag,
    follow_link,
    for_debate,
    for_speaker,
    labels,
    pin,
    reading,
)
from tests.annotator.window.user import (
    cells,
    click,
    named,
    popped_up,
    press,
    visible,
)
from tests.core.debates.whatif.ferries import AGAINST, ED, FOR, add_debates, run_model


def for_slider(shell, name, text):
    reading(shell)
    named(shell, name).customContextMenuRequested.emit(QPoint())
    action = popped_up()[text]
    QApplication.activePopupWidget().close()
    action.trigger()


def sliders(shell):
    reading(shell)
    return [it.accessibleName() for it in visible(shell, CurveScale)]


def test_only_sliders_that_can_move_somebody_are_shown_and_they_share_a_scale(shell):
    view = shell.view.page.debates.view
    inputs = view.view_model.outcome.inputs

    def moves_somebody(parameter):
        steps = (parameter.reach(inputs.graph) * n / 100 for n in range(101))
        cuts = (cut_graph(inputs.graph, parameter.turned(Scenario(), it)) for it in steps)
        return len({tuple(cut.supports) for cut in cuts}) > 1

    assert sliders(shell) == [NAMES[it] for it in Parameter if moves_somebody(it)]
    ((low, high),) = {it.limits for it in visible(shell, CurveScale)}
    assert low < 0.6 < high == 1

    view.view_model.go_to("Parish")
    assert sliders(shell) == []
    for_debate(shell, "All Sliders")
    assert len(sliders(shell)) == 4


def test_a_strength_can_be_typed(shell, fill_in):
    fill_in({"": "0.3"})
    for_slider(shell, "Reference strength", "Type a Number…")

    assert shell.view.page.debates.view.view_model.scenario.alphas == {LinkKind.REFERENCE: 0.3}


def test_the_legend_has_only_what_is_drawn_and_the_graph_never_jumps(shell):
    def symbols():
        reading(shell)
        shell.grab()
        return set(named(shell, "Legend").symbols)

    size = named(shell, "Graph of the debate").size()
    assert "wrong" in symbols()
    assert not {"flipped", "pinned", "similar", "no side"} & symbols()

    click_speaker(shell, "Bob")
    pin(shell, "oppose")
    assert {"flipped", "pinned"} <= symbols()
    assert "wrong" not in symbols()
    assert named(shell, "Graph of the debate").size() == size


def test_a_speaker_shows_their_margin_and_who_would_flip_with_them(shell):
    click_speaker(shell, "Bob")

    assert "Supports · wrong: voted against · margin 0.30" in reading(shell)
    assert "Cy would flip with them" in reading(shell)
    assert [[row[0], row[2]] for row in cells(named(shell, "Pulls on the speaker"))] == [
        ["Their own text", "−1.00"],
        ["Predicted party: Red", "0.00"],
        ["↔ Ann", "+1.50"],
        ["↔ Cy", "+0.40"],
    ]


def test_a_slider_solves_while_it_is_held_and_the_drag_is_one_edit(shell, study):
    graph = named(shell, "Graph of the debate")
    before = graph.grab().toImage()

    steps = drag(named(shell, "Reference strength"), 0.88, 0.73, 0.3)
    assert [(labels(shell)["Bob"], labels(shell)["Cy"]) for _ in steps] == [
        (FOR, FOR),
        (AGAINST, AGAINST),
        (AGAINST, AGAINST),
    ]
    assert graph.grab().toImage() != before
    assert "5 of 5 speakers right (+2) · 2 flipped" in reading(shell)
    assert "this debate 100.0% (+40.0)" in reading(shell)
    assert "Optimistic" in reading(shell)

    press(shell, "Ctrl+Z")
    assert "3 of 5 speakers right" in reading(shell)
    assert load_work(study).scenarios == {}


def test_a_link_shows_its_words_and_flips_its_speakers_past_its_tipping_point(shell):
    click_link(shell, "Ann", "Bob")
    assert "🚢 I admire Ann greatly. Her bill is <b>a folly</b>." in " ".join(
        reading(shell).split()
    )
    assert "If weakened below its tipping point of 1.20, Bob and Cy would flip." in reading(shell)

    assert named(shell, "Evidence").horizontalScrollBar().maximum() == 0

    steps = drag(named(shell, "Strength of the link"), 1.25, 1.15)
    assert [labels(shell)["Bob"] for _ in steps] == [FOR, AGAINST]
    click(shell, "Restore")
    assert labels(shell)["Bob"] is FOR
    click(shell, "Switch off")
    assert labels(shell)["Bob"] is AGAINST


def test_a_links_track_shrinks_again_when_what_stretched_it_is_undone(shell):
    click_link(shell, "Bob", "Cy")
    scale = named(shell, "Strength of the link")
    list(drag(scale, 0.3))
    before = scale.reach

    list(drag(named(shell, "Reference strength"), 4))
    assert scale.reach > before
    press(shell, "Ctrl+Z")
    assert scale.reach == before


def test_a_link_can_be_added_and_given_a_typed_strength(shell, answer):
    click_speaker(shell, "Di")
    answer("one_of", ED)
    for_speaker(shell, "Add a Link…")
    assert labels(shell)[ED] is AGAINST

    box = named(shell, "Strength of the link, as a number")
    box.selectAll()
    QTest.keyClicks(box, "0.45")
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert labels(shell)[ED] is FOR


def test_a_kind_of_link_can_be_switched_off_and_its_slider_switches_it_on_again(shell):
    for_slider(shell, "Reference strength", "Switch Reference Links Off")
    assert labels(shell)["Bob"] is AGAINST

    QTest.keyClick(named(shell, "Reference strength"), Qt.Key.Key_Right)
    assert labels(shell)["Bob"] is FOR


def test_backspace_takes_a_slider_back_to_its_trained_value(shell):
    named(shell, "Reference strength").setFocus()
    press(shell, "Home")
    assert labels(shell)["Bob"] is AGAINST

    press(shell, "Backspace")
    assert labels(shell)["Bob"] is FOR


def test_next_to_check_and_pins_work_from_the_keyboard(shell):
    named(shell, "Graph of the debate").setFocus()
    press(shell, "Ctrl+J")
    assert "Bob" in reading(shell).splitlines()  # whose 0.3 is shared with Cy, against Cy's 0.2

    press(shell, "Ctrl+Left", "Ctrl+J")
    assert "1 pinned" in reading(shell)
    assert "<i>Ed</i> & Co" in reading(shell).splitlines()


def test_corrections_change_the_graph_at_once_and_can_be_withdrawn(shell, answer):
    click_link(shell, "Ann", "Bob")
    click(shell, "Disagrees")
    assert labels(shell)["Bob"] is AGAINST
    assert "1 correction" in reading(shell)
    click(shell, "Disagrees")
    assert labels(shell)["Bob"] is FOR

    answer("one_of", "Di")
    follow_link(shell, "Means someone else…")
    assert "Corrected to mean Di." in reading(shell)
    assert labels(shell)["Bob"] is AGAINST

    click_speaker(shell, "Bob")
    click_cell(shell, "Pulls on the speaker", 1)
    answer("one_of", "Blue")
    follow_link(shell, "Correct the party…")
    assert "Corrected to Blue." in reading(shell)

    for_debate(shell, "Withdraw This Debate's Corrections")
    assert "correction" not in reading(shell)


def test_everything_is_there_after_reopening_even_a_key_pressed_at_the_last_moment(
    shell, ferries, review, fill_in
):
    click_link(shell, "Bob", "Cy")
    click(shell, "No reference")
    click_speaker(shell, "Di")
    pin(shell, "support")
    fill_in({"Name": "Mine & <b>"})
    press(shell, "Ctrl+S", "Ctrl+]")
    for_debate(shell, "All Sliders")
    QTest.keyClick(named(shell, "Party strength"), Qt.Key.Key_End)
    shell.close()

    again = review(ferries)
    assert named(again, "Debate").currentText() == "002"
    assert "Mine & <b>" in reading(again)
    press(again, "Ctrl+[")
    scenario = again.view.page.debates.view.view_model.scenario
    assert (scenario.alphas, scenario.pins) == ({LinkKind.PARTY: 20}, {"Di": FOR})
    assert "1 correction" in reading(again)


def test_the_trained_model_is_one_choice_away_and_a_deleted_scenario_comes_back(shell):
    click_speaker(shell, "Bob")
    pin(shell, "oppose")
    for_debate(shell, "As trained")
    assert labels(shell)["Bob"] is FOR

    for_debate(shell, "Scenario 1")
    for_debate(shell, "Delete the Scenario")
    assert "Scenario 1" not in reading(shell)
    press(shell, "Ctrl+Z")
    assert labels(shell)["Bob"] is AGAINST


def test_a_swap_shows_everywhere_but_in_the_models_own_accuracy_and_can_be_undone(shell):
    for_debate(shell, "Swap the Sides")
    assert labels(shell)["Bob"] is AGAINST
    assert "Sides swapped · 2 of 5 speakers right (−1)" in reading(shell)
    assert "this debate after 1 swap 40.0%" in reading(shell)
    assert "the model's pull reversed" in reading(shell)

    press(shell, "Ctrl+Shift+A")
    assert "71.4% of 7 speakers and 100.0% of 1 rebel right, before your 1 swap" in reading(shell)
    assert cells(named(shell, "Table of debates"))[0][:3] == ["Swapped · 031", "5", "60.0%"]

    named(shell, "Table of debates").setFocus()
    press(shell, "Ctrl+Z")
    assert "swap" not in reading(shell).lower()
    assert labels(shell)["Bob"] is FOR


def test_strengths_are_checked_on_a_debate_whose_accuracy_was_never_shown(shell):
    list(drag(named(shell, "Reference strength"), 0.3))
    assert "85.7%" not in reading(shell)

    click(shell, "Check on other debates")
    reading(shell)
    assert "accuracy 0.500 against 1.000 on 2 speakers" in named(shell, "Details").toPlainText()


def test_tuning_on_all_debates_leaves_none_to_check_on(shell, answer):
    list(drag(named(shell, "Reference strength"), 0.3))
    answer("confirm", True)
    for_debate(shell, "Tune on All Debates…")

    assert "all 2 debates 85.7% (+14.3)" in reading(shell)
    assert "Check on other debates" not in [it.text() for it in visible(shell, QPushButton)]


def test_the_overall_accuracy_counts_only_debates_with_votes(study, review):
    add_debates(study, corpus_without_votes="island")
    run_model(study)
    shell = review(study.path)
    view = shell.view.page.debates.view
    assert "┈" not in reading(shell)

    view.view_model.go_to("Parish")
    assert "┈ accuracy in 1 other 60.0%" in reading(shell)
    view.view_model.go_to("002")
    assert "┈ all 2 debates 71.4%" in reading(shell)


def test_a_corrected_reference_asks_for_a_new_run_until_it_is_undone(shell):
    def is_offered():
        reading(shell)
        return "Out of date: run again" in [it.text() for it in visible(shell, QPushButton)]

    click_link(shell, "Ann", "Bob")
    click(shell, "Disagrees")
    assert is_offered()
    press(shell, "Ctrl+Z")
    assert not is_offered()
