from random import Random

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from core.coding.codebook.labels import Label
from core.coding.rounds import team
from core.corpus.searching import typed_slice
from core.findings.estimating import reported_requests
from core.findings.group_shares import estimate_shares
from core.findings.share_wording import finding
from core.merging import merge_files
from core.models.review.reading import open_document
from core.tables.writing import write_table
from tests.annotator.window.user import (
    cells,
    click,
    export,
    named,
    pick,
    press,
    wait_until_idle,
    words_on,
)
from tests.core.corpus.newspapers import (
    add_model,
    add_newspapers,
    judged_draw,
    texts,
    true_label,
)
from tests.core.findings.designs import MEAN, World, two_lengths
from tests.core.findings.test_shares_of_questions import add_corpus, answer, draw, true_share
from tests.judged import set_design, set_labels


def choose(shell, name, text):
    box = named(shell, name)
    QTest.keyClicks(box, text)
    wait_until_idle(shell)
    assert box.currentText().startswith(text)


def test_a_share_leads_to_its_sentences_and_a_gap_to_its_round(open_window, study):
    add_newspapers(study)
    judged_draw(study, documents=15, pool=typed_slice(filters=[("source", "Echo")]))
    add_model(study, {id: true_label(text) for id, text in texts(study).items()})
    shell = open_window(study.path, "results")
    wait_until_idle(shell)

    _, fact, opinion, uncertain, post = cells(named(shell, "Findings"))
    assert [(it[0], it[1], it[3][:5]) for it in (fact, opinion, uncertain)] == [
        ("Echo", "Fact", "25.0%"),
        ("", "Opinion", "75.0%"),
        ("", "Uncertain", "0.0% "),
    ]
    assert post[3] == "needs 45 more sentences"

    assert "count by the model" in words_on(shell)
    pick(shell, "More for these findings", "Use the Judgments Alone")
    wait_until_idle(shell)
    assert "count by the model" not in words_on(shell)

    choose(shell, "Label", "O")
    click(shell, "In the report")
    assert [(it.label, it.by) for it in reported_requests(study)] == [("opinion", "source")]

    named(shell, "Findings").selectRow(1)
    sentences = cells(named(shell, "Sentences behind the figure"))
    assert [label for _, label in sentences] == ["Negative opinion"] * 45 + ["Fact"] * 15
    press(shell, "Ctrl+L", "Down", "Return")
    wait_until_idle(shell)
    shown = named(shell, "The document").toPlainText()
    assert any(text in shown for text, _ in sentences[:2])

    press(shell, "Ctrl+T")
    wait_until_idle(shell)
    click(shell, "Draw the missing 45 sentences…")
    assert "articles with source Post" in words_on(shell)
    press(shell, "Ctrl+D")
    wait_until_idle(shell)
    new = team.all_rounds(study)[-1]
    assert (new.sentences, [it.evaluator for it in new.blocks]) == (45, ["Ann", "Bo"])

    [(id, document)] = study.rows(
        "SELECT id, document_id FROM draws JOIN sentences ON id = sentence_id WHERE round_id = 2"
        " LIMIT 1"
    )
    read = open_document(study, document, typed_slice()).sentences
    assert read[(id - 1) % 4].predicted is None


def test_two_means_are_compared_quoted_exported_and_drawn_for(open_window, study, answer, tmp_path):
    world = World(Random(0))
    world.add(study, two_lengths(world)[:300])
    world.round(study, documents=60)
    shell = open_window(study.path, "results")
    wait_until_idle(shell)

    choose(shell, "Label", "t")
    choose(shell, "Compare", "E")
    choose(shell, "Compare with", "P")
    click(shell, "Copy the sentence")
    answer("file_to_save", tmp_path / "means.tex")
    export(shell, "These findings, as a table")
    wait_until_idle(shell)

    said = finding(estimate_shares(study, MEAN))
    assert "a difference of" in said == QGuiApplication.clipboard().text()
    assert said in words_on(shell)
    assert "Echo $-$ Post" in (tmp_path / "means.tex").read_text("utf-8")

    named(shell, "Width of the intervals").setValue(0.15)
    wait_until_idle(shell)
    wanted = {it[0]: int(it[-1]) for it in cells(named(shell, "Findings"))[1:]}
    press(shell, "Ctrl+Shift+M", "Ctrl+D")
    wait_until_idle(shell)
    drawn = study.rows("SELECT topic, count(*) FROM draws WHERE round_id = 2 GROUP BY topic")
    assert dict(drawn) == wanted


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
    jobs, *_ = cells(named(shell, "Findings"))
    assert jobs[3] == f"{true_share(truth, 'frames', 'jobs'):.1%} (exact)"
    assert "where “About the economy?” is" in words_on(shell)
    assert "sentence" not in words_on(shell)


def test_the_slice_and_the_compared_groups_stay_when_the_question_changes(open_window, study):
    add_newspapers(study)
    set_design(study)
    shell = open_window(study.path, "results")
    wait_until_idle(shell)

    def on_view():
        wait_until_idle(shell)
        compared = (named(shell, it).currentText() for it in ("Compare", "Compare with"))
        return named(shell, "Search the corpus").text(), *compared

    for query in ("the -zebra", "the"):  # the second time, the next question's page is there
        named(shell, "Search the corpus").setText(query)
        QTest.keyClick(named(shell, "Search the corpus"), Qt.Key.Key_Return)
        wait_until_idle(shell)
        choose(shell, "Compare", "E")
        choose(shell, "Compare with", "P")
        press(shell, "F12")
        assert on_view() == (query, "Echo", "Post")
        assert "as Echo and Post have no estimate" in words_on(shell)
        press(shell, "F12", "F12")
        wait_until_idle(shell)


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
    assert "Share of “Topic 271 of many”" in words_on(shell)

    QTest.keyClicks(chooser, "no such label")
    press(shell, "Return")
    assert chooser.currentText() == "Topic 271 of many"


def test_merged_sentences_are_shown_by_their_own_columns(open_window, study, tmp_path):
    rows = [[f"Claim {n}.", "Ann", ("fact", "negative")[n < 3], "AB"[n % 2]] for n in range(8)]
    write_table(tmp_path / "coded.csv", ["text", "evaluator", "label", "source"], rows)
    merge_files(study, [tmp_path / "coded.csv"])
    shell = open_window(study.path, "results")
    wait_until_idle(shell)

    choose(shell, "Label", "O")

    shown = [(it[0], it[3]) for it in cells(named(shell, "Findings"))]
    assert shown == [("All judged", "37.5%"), ("A", "50.0%"), ("B", "25.0%")]
    assert "describe only the judged sentences" in words_on(shell)
