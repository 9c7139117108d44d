import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QDialog, QPushButton

from annotator.window.study.ring import RingView, tracks_of
from core.coding.codebook.labels import Meaning
from core.coding.rounds import team
from core.coding.rounds.labelling import open_packet
from core.coding.rounds.ring import Ring
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from core.models.review.view import Show
from core.models.runs import MAIN_MODEL
from tests.annotator.window.user import (
    cells,
    choose_from_menu,
    click,
    named,
    pick,
    press,
    visible,
    wait_until_idle,
    words_on,
)
from tests.judged import judged_round


@pytest.fixture
def corpus(study):
    def text(n):
        return " ".join(
            f"The ferry fare on route {n} rose by {c} cents this year." for c in range(2, 8)
        )

    add_articles(study, [Article(f"a{n}", text(n)) for n in range(12)])
    return study


def test_an_empty_study_offers_the_import(open_window, study):
    assert "no text yet" in words_on(open_window(study.path))


def test_the_ring_follows_the_settings_before_anything_is_drawn(open_window, corpus, qtbot):
    shell = open_window(corpus.path)

    QTest.keyClicks(named(shell, "Topic 1"), "ferry fare")
    qtbot.waitUntil(lambda: "⚠ 12 matches" in words_on(shell))
    named(shell, "Documents for each topic").setValue(6)
    named(shell, "Overlap").setValue(2)
    named(shell, "Names of the evaluators").setPlainText("Ann\nBo\nCy")

    qtbot.waitUntil(lambda: "⚠" not in words_on(shell))
    preview = named(shell, "Ring of blocks").accessibleDescription()
    assert preview == "24 sentences\n3 blocks of 10\n6 shared"
    assert team.all_rounds(corpus) == []

    [practice] = [box for box in shell.findChildren(QCheckBox) if "Practice" in box.text()]
    practice.click()
    click(shell, "Draw the blocks")
    wait_until_idle(shell)
    assert (team.all_rounds(corpus)[0].protocol.is_practice, practice.isChecked()) == (True, False)
    assert [row[:2] for row in cells(named(shell, "Evaluators"))] == [
        ["Ann", "0 of 10"],
        ["Bo", "0 of 10"],
        ["Cy", "0 of 10"],
    ]


def test_too_few_matches_are_refused_with_the_count(open_window, corpus):
    shell = open_window(corpus.path)
    QTest.keyClicks(named(shell, "Topic 1"), "ferry fare")

    press(shell, "Ctrl+D")
    wait_until_idle(shell)

    assert "12" in shell.banner.message.text()
    assert team.all_rounds(corpus) == []


def test_packets_go_out_and_come_back(open_window, study, answer, tmp_path):
    judged_round(study, {"Ann": "??", "Bo": "??"})
    shell = open_window(study.path)
    answer("one_of", "Aisle packets, which open straight into labelling")
    answer("folder", tmp_path)
    click(shell, "Send packets…")
    wait_until_idle(shell)
    with open_packet(tmp_path / "Ann.aisle-packet") as labelling:
        labelling.label(Meaning.FACT)

    answer("files_to_open", [tmp_path / "Ann.aisle-packet"])
    click(shell, "Merge returned files…")
    wait_until_idle(shell)

    assert "1 new judgment, 0 changed, 1 not yet judged" in words_on(shell)
    click(shell, "Merge")
    wait_until_idle(shell)
    assert cells(named(shell, "Evaluators"))[0][:2] == ["Ann", "1 of 2"]


def test_an_evaluator_is_renamed_and_their_remainder_reassigned(open_window, study, answer):
    judged_round(study, {"Ann": "1??", "Bo": "1--"})
    shell = open_window(study.path)

    answer("text", "<i>Anne</i>")
    press(shell, "F2")
    answer("one_of", "Bo")
    pick(shell, "The selected evaluator", "Reassign What Is Left…")

    assert cells(named(shell, "Evaluators")) == [
        ["<i>Anne</i>", "1 of 1", "reassigned"],
        ["Bo", "1 of 3", ""],
    ]


def test_a_flagged_sentence_is_dropped(open_window, study):
    judged_round(study, {"Ann": "10", "Bo": "11"})
    shell = open_window(study.path)

    click(shell, "Flagged (1)…")
    (dialog,) = visible(shell, QDialog)
    click(dialog, "Drop")
    click(dialog, "Close")

    assert team.all_rounds(study)[0].dropped == 1
    assert cells(named(shell, "Evaluators"))[1][:2] == ["Bo", "1 of 1"]


@pytest.mark.parametrize("is_sure", [True, False])
def test_closing_a_round_early_asks_first(open_window, study, answer, is_sure):
    judged_round(study, {"Ann": "1?", "Bo": "11"})
    shell = open_window(study.path)
    answer("confirm", is_sure)

    pick(shell, "This round", "Close the Round")

    assert team.all_rounds(study)[0].is_closed is is_sure


@pytest.mark.parametrize(
    "ring", [Ring(400, 10, 10), Ring(90, 9, 3), Ring(40, 5, 17), Ring(9, 3, None)]
)
def test_blocks_that_share_sentences_are_never_drawn_over_each_other(ring):
    tracks = tracks_of(ring.arcs, ring.sentences)

    places = [(track, at) for track, block in zip(tracks, ring.blocks, strict=True) for at in block]
    assert len(places) == len(set(places))


def test_with_many_judgments_the_next_step_follows_the_rest_of_the_page(
    open_window, study, monkeypatch
):
    monkeypatch.setattr("core.status.MANY_JUDGMENTS", 3)
    judged_round(study, {"Ann": "11", "Bo": "12"})

    shell = open_window(study.path)
    assert "Reading the judgments…" in words_on(shell)
    assert "4 sentences, in English" in words_on(shell)
    wait_until_idle(shell)

    assert [row[0] for row in cells(named(shell, "Evaluators"))] == ["Ann", "Bo"]
    assert "Settle the disagreements (1 sentence)." in words_on(shell)
    click(shell, "Settle them")
    assert shell.view.page_name == "agreement"


def test_no_button_of_an_empty_page_is_clipped(open_window, study):
    buttons = visible(open_window(study.path), QPushButton)

    assert len(buttons) == 2
    assert [it.text() for it in buttons if it.width() < it.sizeHint().width()] == []


def test_one_person_draws_what_a_small_corpus_can_fill(open_window, corpus):
    shell = open_window(corpus.path)
    named(shell, "Evaluators").selectAll()
    QTest.keyClicks(named(shell, "Evaluators"), "1\t")

    click(shell, "Draw the blocks")
    wait_until_idle(shell)

    assert [row[:2] for row in cells(named(shell, "Evaluators"))] == [["Evaluator 1", "0 of 48"]]


def test_a_draw_may_end_while_another_page_is_on_view(open_window, corpus):
    shell = open_window(corpus.path)

    click(shell, "Draw the blocks")
    press(shell, "Ctrl+3")
    wait_until_idle(shell)

    assert shell.view.page_name == "label"
    press(shell, "Ctrl+1")
    assert len(cells(named(shell, "Evaluators"))) == 10


def test_label_goes_on_to_the_block_of_a_new_round(open_window, study):
    judged_round(study, {"Ann": "?"})
    shell = open_window(study.path, "label")
    press(shell, "G", "1")
    assert "All done" in words_on(shell)
    press(shell, "Ctrl+1")
    judged_round(study, {"Ann": "???"})

    press(shell, "Ctrl+3")

    assert "0 of 3" in words_on(shell)


def primaries(shell):
    return [it.text() for it in visible(shell, QPushButton) if it.property("role") == "primary"]


@pytest.mark.parametrize(
    ("judged", "primary"),
    [
        ({}, "Draw the blocks"),
        ({"Ann": "??"}, "Label here"),
        ({"Ann": "1?", "Bo": "??"}, "Send packets…"),
        ({"Ann": "11", "Bo": "12"}, "Settle them"),
        ({"Ann": "11", "Bo": "11"}, "Run the models"),
    ],
)
def test_the_one_primary_button_is_the_next_step(open_window, corpus, judged, primary):
    if judged:
        judged_round(corpus, judged)

    shell = open_window(corpus.path)

    assert primaries(shell) == [primary]
    assert "debate" not in words_on(shell).lower()
    assert bool(visible(shell, RingView)) is (len(judged) != 1)


def test_the_sample_opens_on_the_three_jobs(open_window, sample):
    shell = open_window(sample)
    jobs = {
        "Build a gold standard": "label",
        "Review a model's errors": "review",
        "Ask what-if": "review",
    }

    for job, page in jobs.items():
        press(shell, "Ctrl+1")
        click(shell, job)
        wait_until_idle(shell)
        assert shell.view.page_name == page
        if page == "review":  # the errors get the whole page
            assert shell.view.page.debates.isVisible() is (job == "Ask what-if")
    assert shell.view.page.debates.isAncestorOf(shell.focusWidget())


def test_the_errors_that_the_study_page_leads_to_are_those_of_the_main_model(open_window, sample):
    shell = open_window(sample)

    click(shell, "Review a model's errors")
    wait_until_idle(shell)

    view = shell.view.page.sentences.current.view
    assert (view.show, view.model) == (Show.ERRORS, MAIN_MODEL)


def test_a_refused_name_is_explained_in_the_dialog_which_stays_open(open_window, study):
    judged_round(study, {"Ann": "11", "Bo": "11"})
    shell, seen = open_window(study.path), []

    def type_a_taken_name():
        [dialog] = visible(shell, QDialog)
        QTest.keyClicks(named(dialog, "New name"), "Bo")
        click(dialog, "OK")
        seen.append(dialog.isVisible() and words_on(dialog))
        dialog.reject()

    QTimer.singleShot(0, type_a_taken_name)
    choose_from_menu(shell, "Rename…")

    assert "Bo" in seen[0]
    assert not shell.banner.isVisible()


def test_a_refusal_appears_in_the_dialog_that_caused_it(open_window, study):
    judged_round(study, {"Ann": "10", "Bo": "11"})
    team.close_round(study, 1)
    shell = open_window(study.path)
    click(shell, "Flagged (1)…")
    (dialog,) = visible(shell, QDialog)

    click(dialog, "Replace")

    assert "Round 1 is closed" in words_on(dialog)
    assert not shell.banner.isVisible()
