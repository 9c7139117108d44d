from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from tests.annotator.window.user import cells, click, named, press, wait_until_idle, words_on


def search(shell, typed):
    press(shell, "Ctrl+F")
    QTest.keyClicks(shell.focusWidget(), typed)
    press(shell, "Return")
    wait_until_idle(shell)


def titles(shell):
    return [row[0] for row in cells(named(shell, "Documents"))]


def test_a_corpus_is_searched_filtered_and_read_before_any_model_has_run(open_window, study):
    add_articles(
        study,
        [
            Article("a", "The wall stands.", "Standing", source="Post", date="2016-05-01"),
            Article("b", "Walls <b>fall</b>. A wall fell.", "Fallen", source="Echo", date="2020"),
            Article("c", "Taxes rose.", source="Echo"),
        ],
    )
    shell = open_window(study.path, "corpus")
    wait_until_idle(shell)
    assert titles(shell) == ["Standing", "Fallen", "Taxes rose."]

    search(shell, "wall OR fence")
    assert titles(shell) == ["Fallen", "Standing"]
    assert "2 articles · 3 matching sentences" in words_on(shell)

    search(shell, "wall OR")
    assert "needs a word after OR" in words_on(shell)
    assert titles(shell) == ["Fallen", "Standing"]

    search(shell, "wall")
    click(shell, "Source ▾")
    wait_until_idle(shell)
    values = QApplication.activePopupWidget()
    assert cells_of(named(values, "Values of source")) == ["Echo  (1)", "Post  (1)"]
    QTest.keyClicks(values.focusWidget(), "ech\r")
    wait_until_idle(shell)
    assert titles(shell) == ["Fallen"]
    assert "Walls <b>fall</b>." in named(shell, "The document").toPlainText()

    QTest.keyClicks(named(shell, "To"), "2019\r")
    wait_until_idle(shell)
    assert "no articles that match “wall”, with source Echo, up to 2019" in words_on(shell)

    click(shell, "Clear")
    wait_until_idle(shell)
    assert len(titles(shell)) == 3


def cells_of(values):
    return [values.item(row).text() for row in range(values.count())]


def test_a_document_is_laid_out_by_its_language(open_window, study):
    text = "BBC قالت إن الحكومة أعلنت سياسة جديدة."
    add_articles(study, [Article("a", text, extra={"language": "ar"})])
    shell = open_window(study.path, "corpus")
    wait_until_idle(shell)

    last = named(shell, "The document").document().lastBlock()
    assert (last.text(), last.textDirection().name) == (text, "RightToLeft")
