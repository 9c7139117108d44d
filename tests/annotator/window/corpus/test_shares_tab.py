from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.coding.codebook.labels import Label
from core.coding.rounds import team
from core.corpus.searching import typed_slice
from core.findings.estimating import reported_requests
from core.models.review.reading import open_document
from tests.annotator.window.user import cells, click, named, press, wait_until_idle, words_on
from tests.core.corpus.newspapers import (
    add_model,
    add_newspapers,
    judged_draw,
    texts,
    true_label,
)
from tests.core.findings.test_shares_of_questions import add_corpus, answer, draw, true_share
from tests.judged import set_labels


def test_a_share_leads_to_its_sentences_and_a_gap_to_its_round(open_window, study):
    add_newspapers(study)
    judged_draw(study, documents=15, pool=typed_slice(filters=[("source", "Echo")]))
    add_model(study, {id: true_label(text) for id, text in texts(study).items()})
    shell = open_window(study.path, "corpus")

    press(shell, "Ctrl+T")
    wait_until_idle(shell)
    _, echo, post = cells(named(shell, "Shares"))
    assert (echo[0], echo[2][:5], echo[3:]) == ("Echo", "75% (", ["75%", "60"])
    assert post[2:] == ["needs 48 more sentences", "25%", "0"]

    click(shell, "In the report")
    assert [(it.label, it.by) for it in reported_requests(study)] == [("opinion", "source")]

    named(shell, "Shares").selectRow(1)
    sentences = cells(named(shell, "Judged sentences"))
    assert [label for _, label in sentences] == ["Opinion"] * 45 + ["Other"] * 15
    press(shell, "Ctrl+L", "Down", "Return")
    wait_until_idle(shell)
    shown = named(shell, "The document").toPlainText()
    assert any(text in shown for text, _ in sentences[:2])

    press(shell, "Ctrl+T")
    wait_until_idle(shell)
    click(shell, "Draw the missing round…")
    assert "articles with source Post" in words_on(shell)
    press(shell, "Ctrl+D")
    wait_until_idle(shell)
    new = team.all_rounds(study)[-1]
    assert (new.sentences, [it.evaluator for it in new.blocks]) == (48, ["Ann", "Bo"])

    awaited = study.value(
        "SELECT document_id FROM draws JOIN sentences ON id = sentence_id WHERE round_id = 2"
    )
    assert {it.predicted for it in open_document(study, awaited, typed_slice()).sentences} == {None}


def test_a_study_of_articles_has_its_own_words_and_a_set_is_named_once(open_window, study):
    truth, said = add_corpus(study, documents=100)
    answer(study, truth, draw(study, 100))
    team.close_round(study, 1)
    shell = open_window(study.path, "corpus")

    press(shell, "F12", "F12")
    wait_until_idle(shell)
    place = next(id - 1 for id, it in said["frames"].items() if it.label == "jobs;tax")
    press(shell, "Ctrl+L", *["Down"] * place)
    wait_until_idle(shell)
    shown = named(shell, "The document").toPlainText()
    assert "Predicted by mine, if the question applies:" in shown
    assert [shown.count(name) for name in ("Jobs", "Prices", "Tax")] == [1, 0, 1]

    press(shell, "Ctrl+T")
    wait_until_idle(shell)
    [whole] = cells(named(shell, "Shares"))
    assert whole[2].startswith(f"{true_share(truth, 'frames', 'jobs'):.0%} (")
    assert "among those where “About the economy?” is" in words_on(shell)
    assert "sentence" not in words_on(shell)


def test_one_of_300_labels_is_chosen_by_typing_part_of_its_name(open_window, study):
    add_newspapers(study)
    set_labels(study, [Label(f"t{n}", f"Topic {n} of many", "") for n in range(300)])
    shell = open_window(study.path, "corpus")
    press(shell, "Ctrl+T")
    wait_until_idle(shell)
    chooser = named(shell, "Label")

    chooser.setFocus(Qt.FocusReason.TabFocusReason)
    QTest.keyClicks(chooser, "271 of")
    QTest.keyClick(chooser.completer().popup(), Qt.Key.Key_Down)
    QTest.keyClick(chooser.completer().popup(), Qt.Key.Key_Return)
    wait_until_idle(shell)
    assert "would label “Topic 271 of many”" in words_on(shell)

    QTest.keyClicks(chooser, "no such label")
    press(shell, "Return")
    assert chooser.currentText() == "Topic 271 of many"
