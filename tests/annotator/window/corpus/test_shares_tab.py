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
