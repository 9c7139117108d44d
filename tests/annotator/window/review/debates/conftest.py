import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.annotator.window.user import words_on
from tests.core.debates.whatif.ferries import add_debates, run_model


@pytest.fixture
def ferries(study):
    add_debates(study)
    run_model(study)
    return study.path


@pytest.fixture
def fill_in():
    """Types each of these into the next form in turn, saves it, and notes what the form says."""

    def fill_in(*attempts):
        said = []

        def type_and_save():
            form = QApplication.activeModalWidget()
            for typed in attempts:
                for box in form.findChildren(QLineEdit):
                    box.setText(typed.get(box.accessibleName(), box.text()))
                form.accept()
                said.append(words_on(form))
            form.close()
            form.parent().activateWindow()

        def wait():
            QTimer.singleShot(0, type_and_save if QApplication.activeModalWidget() else wait)

        wait()
        return said

    return fill_in


@pytest.fixture
def shell(review, ferries):
    return review(ferries)
