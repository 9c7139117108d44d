"""What evaluators would see of a codebook that is being typed."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QTabWidget,
    QWidget,
)

from annotator.window.label.screen import Screen
from annotator.window.widgets.basics import (
    column,
    holder,
    scrolling,
)
from annotator.window.widgets.guidelines import GuidelinesView
from core.coding.codebook.guidelines import guidelines_under
from core.coding.codebook.questions import Codebook, Question
from core.coding.judgments import Item, ItemAnswers
from core.study.file import Study


class CodebookPreview(QTabWidget):
    """The evaluator's own screen, in which answers can be tried, and their guidelines."""

    question_wanted = Signal(int)
    """By its place."""

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.tabBar().setAccessibleName("Preview")
        self._study = study
        self._answers = ItemAnswers(Codebook(()))
        self._screen: Screen | None = None
        self._frame = scrolling(QWidget(), "The evaluator's screen")
        self._guidelines = GuidelinesView()
        self.addTab(self._frame, "The evaluator's screen")
        self.addTab(self._guidelines, "Their guidelines")
        self.currentChanged.connect(self._show_guidelines)

    def show_codebook(self, typed: Codebook, place: int) -> None:
        # Answers know a question by its id, and a new one has none yet.
        codebook = Codebook(tuple(replace(it, id=id) for id, it in enumerate(typed)))
        if codebook != self._answers.codebook or not self._screen:
            self._answers = ItemAnswers(codebook)
            self._screen = Screen(codebook)
            self._screen.text.setMinimumHeight(90)
            self._screen.chosen.connect(self._try)
            self._screen.question_wanted.connect(lambda it: self.question_wanted.emit(it.id))
            self._frame.setWidget(holder(column(self._screen, margin=8)))
            self._show_guidelines()
        if codebook.questions[place] not in self._answers.asked:
            self._answers = ItemAnswers(codebook)
        self._show(self._screen, codebook.questions[place])

    def _try(self, answer: str) -> None:
        if self._screen:
            self._answers = self._answers.with_label(self._screen.keys.question, answer, None)
            self._show(self._screen, self._screen.keys.question)

    def _show(self, screen: Screen, question: Question) -> None:
        """The text is an example of the label that was tried, or of the first."""
        answer = self._answers.label_for(question)
        tried = next((it for it in question if it.label == answer), question.labels[0])
        stand_in = f"Evaluators see one {question.noun} here."
        screen.show_item(Item("", (*tried.examples, stand_in)[0]), self._answers, question)

    def _show_guidelines(self) -> None:
        if self.currentWidget() is self._guidelines:  # those of a large codebook are slow to set
            self._guidelines.show_text(guidelines_under(self._study, self._answers.codebook))
