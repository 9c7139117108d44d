"""What stays off the way to `--help` and to the first page. The time itself is in benchmarks."""

import subprocess
import sys

import click
import pytest

from annotator.cli.main import VERBS, aisle
from tests.conftest import PROJECT, QT_IS_LACKING

needs_qt = pytest.mark.skipif(bool(QT_IS_LACKING), reason=str(QT_IS_LACKING))

# A module that waits for its first use has only a `__getattr__` until then.
LIST_MODULES = """print(*(
    name for name, it in list(sys.modules.items())
    if not (name.startswith(("core", "annotator")) and "__getattr__" in vars(it))
))"""
MAIN = "from annotator.cli.main import aisle; aisle(sys.argv[1:], standalone_mode=False)"
FIRST_PAGE = f"""
from PySide6.QtWidgets import QApplication, QLabel

def show_page():
    QApplication.processEvents()
    labels = QApplication.activeWindow().findChildren(QLabel)
    assert any(it.isVisible() and it.text().startswith("Drawn on") for it in labels)

QApplication.exec = show_page
{MAIN}
"""
MOST_MODULES_FOR_THE_FIRST_PAGE = 95
SUBJECTS = [f"core.{it}" for it in ("study", "corpus", "coding", "models", "debates", "findings")]
SLOW_LIBRARIES = ("sklearn", "nltk", "textblob", "openpyxl", "torch", "ctranslate2", "tokenizers")


def loaded_by(code, *arguments):
    command = [sys.executable, "-c", f"import sys\n{code}\n{LIST_MODULES}", *arguments]
    return subprocess.check_output(command, text=True).splitlines()[-1].split()


def within(modules, *packages):
    return [it for it in modules if any(f"{it}.".startswith(f"{each}.") for each in packages)]


def test_help_imports_no_verb():
    loaded = loaded_by(MAIN, "--help")

    assert within(loaded, "annotator.cli") == ["annotator.cli", "annotator.cli.main"]
    assert within(loaded, *SUBJECTS, "PySide6", "numpy", *SLOW_LIBRARIES) == []


@pytest.mark.parametrize("verb", VERBS)
def test_help_sums_up_a_verb_in_its_own_words(verb):
    command = aisle.get_command(click.Context(aisle), verb)

    assert VERBS[verb] == command.get_short_help_str(limit=200)


def test_no_verbs_help_waits_for_a_slow_library():
    loaded = loaded_by("from annotator.cli.reference import reference; reference()")

    assert within(loaded, "PySide6", "numpy", *SLOW_LIBRARIES) == []


@needs_qt
def test_the_first_page_loads_what_it_shows_and_not_what_its_buttons_do(sample):
    loaded = loaded_by(FIRST_PAGE, "open", str(sample))

    assert within(loaded, "numpy", "multiprocessing", "sentencex", *SLOW_LIBRARIES) == []
    assert within(loaded, "core.models.registry", "core.text.scripts") == []
    assert (
        within(
            loaded, "core.tables.reading", "core.corpus.readers", "core.debates", "core.findings"
        )
        == []
    )
    assert within(loaded, "core.models.opinion", "core.models.review") == []
    assert within(loaded, "annotator.window.widgets.dialogs", "core.coding.store.packet") == []
    ours = within(loaded, "annotator", "core")
    assert len(ours) <= MOST_MODULES_FOR_THE_FIRST_PAGE, "Import the new ones `on_first_use`."


@needs_qt
def test_slow_libraries_stay_out_of_the_windows_process():
    pages = (PROJECT / "annotator" / "window").glob("*/page.py")
    loaded = loaded_by("\n".join(f"import annotator.window.{it.parent.name}.page" for it in pages))

    assert within(loaded, *SLOW_LIBRARIES) == []


def test_a_module_imported_on_first_use_runs_then_and_its_functions_can_be_sent_to_a_worker():
    code = """
import inspect, pickle
from core.base.imports import on_first_use

with on_first_use():
    from core.text import sentences
inspect.stack()  # as libraries do, and it looks into every module
assert "sentencex" not in sys.modules
assert pickle.loads(pickle.dumps(sentences.sentence_spans))("One. Two.") == [(0, 4), (5, 9)]
"""
    assert "sentencex" in loaded_by(code)


@needs_qt
def test_at_rest_the_window_loads_the_code_of_its_other_pages_and_dialogs():
    code = """
import time
from PySide6.QtTest import QTest
from annotator.window.launch import new_shell

shell, give_up = new_shell(), time.monotonic() + 60
while "annotator.window.study.ring" not in sys.modules and time.monotonic() < give_up:
    QTest.qWait(10)
"""
    loaded = loaded_by(code)

    assert {"annotator.window.review.page", "core.tables.reading"} <= set(loaded)
    assert within(loaded, *SLOW_LIBRARIES) == []


@needs_qt
def test_no_step_of_that_loading_runs_a_chain_of_modules():
    code = """
from core.base.imports import loading_in_steps

def ours():
    modules = {name: it for name, it in sys.modules.items() if name.startswith(("core", "annot"))}
    return sum("__getattr__" not in vars(it) for it in modules.values())

counts = [ours() for _ in loading_in_steps("annotator.window")]
most = max(after - before for before, after in zip(counts, counts[1:]))
assert most <= 8 < len(counts), most
"""
    assert "annotator.window.review.page" in loaded_by(code)
