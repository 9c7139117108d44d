"""What an evaluator sees of one item: its text, and the questions with their labels."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QTextBrowser, QWidget

from annotator.window import theme
from annotator.window.commands import Command
from annotator.window.widgets.basics import (
    STRETCH,
    TextRole,
    column,
    direction,
    holder,
    label,
    muted,
    plain,
    row,
    scrolling,
    wide,
)
from annotator.window.widgets.label_buttons import MOST_IN_A_ROW, Room
from annotator.window.widgets.label_keys import LabelKeys, key_commands
from annotator.window.widgets.labels import label_colour
from annotator.window.widgets.record_table import Field, RecordTable
from core.coding.codebook.questions import Codebook, Question
from core.coding.judgments import Item, ItemAnswers
from core.corpus.documents import Unit
from core.text.languages import is_right_to_left
from core.text.sentences import paragraph_spans

NOT_ASKED = "Not asked"

_LONGEST_HEADLINE = 300  # characters
_LONGEST_CELL = 1000
_MEASURE = 76  # characters in a line of prose
_FEWEST_ROWS, _MOST_ROWS = 4, 6  # of questions, where their labels need the room


def is_prose(unit: Unit, length: int) -> bool:
    """Whether so long a text is read as running text, and not at a glance as a headline is."""
    return unit is not Unit.SENTENCE and length > _LONGEST_HEADLINE


def prose(item: Item) -> str:
    """An item as rich text in its paragraphs, between its neighbours."""
    look = f"{direction(item.language)} style='margin: 0 0 10px 0; line-height: 130%'"
    parts = (item.before, muted), (item.text, plain), (item.after, muted)
    return "".join(
        f"<p{look}>{shown(text[start:end])}</p>"
        for text, shown in parts
        for start, end in paragraph_spans(text)
    )


def directed(text: str, language: str) -> str:
    """Plain text that runs in its language's direction, where Qt would go by its first letter."""
    if is_right_to_left(language):
        return text and f"\N{RIGHT-TO-LEFT MARK}\N{RIGHT-TO-LEFT EMBEDDING}{text}"
    return text if text.isascii() or not language else f"\N{LEFT-TO-RIGHT MARK}{text}"


def opening(text: str, language: str) -> str:
    """As much of a text as a table's cell or its tooltip can show, on one line."""
    return directed(" ".join(text[:_LONGEST_CELL].split()), language)


class Screen(QWidget):
    """One question's labels stand below the text. Several questions stand beside it."""

    chosen = Signal(str)
    ticked = Signal(str)
    question_wanted = Signal(Question)

    def __init__(
        self,
        codebook: Codebook,
        longest: int = 0,
        size: TextRole = "display",
        home: QWidget | None = None,
        remark: QWidget | None = None,
    ) -> None:
        """It suits the `longest` text that will be shown, so that nothing moves between texts.

        `home` keeps the focus in the text's place. A `remark` stands below the text.
        """
        super().__init__()
        self.is_prose = is_prose(codebook.first.unit, longest)
        self.text = ProseView() if self.is_prose else SentenceView(size)
        self.text.setAccessibleName(codebook.noun.title())
        self._codebook, self._home = codebook, home or self.text
        self._answers, self._item = ItemAnswers(codebook), Item("", "")
        self._wording = label(role="heading", wrap=True)
        self._all_keys: dict[int, LabelKeys] = {}
        self._asking = column(self._wording)
        self._list = RecordTable[Question](
            "Questions",
            [
                Field("Question", self._title, stretch=True, colour=self._title_colour),
                Field("Answer", self._answer, stretch=True, colour=self._colour, tip=self._tip),
            ],
        )
        reading = column(wide(self.text), *filter(None, [remark]), spacing=12)
        if len(codebook) > 1 or (self.is_prose and len(codebook.first) > MOST_IN_A_ROW):
            self._room = Room.BESIDE
            self.setLayout(row(wide(reading, 3), wide(self._panel(), 2), spacing=16))
        else:
            self._room = Room.WIDE
            self.setLayout(column(wide(reading), self._asking, spacing=12))
        if codebook.is_only_labels:
            self._wording.hide()
        self.keys = self._keys_of(codebook.first)

    def commands(self, group: str) -> list[Command]:
        return key_commands(group, self._codebook, lambda key: self.keys.press(key))

    def show_item(self, item: Item, answers: ItemAnswers, question: Question) -> None:
        """Another item opens at its top. The same one stays where it was scrolled to."""
        if item != self._item:
            self.text.show_item(item)
        self._item, self._answers = item, answers
        if (keys := self._keys_of(question)) is not self.keys:
            self.keys.hide()
            self.keys = keys
        keys.show()
        keys.mark(answers.label_for(question))
        self._wording.setText(question.title)
        self._list.select(lambda each: each.id == question.id)
        self._list.viewport().update()

    def turn(self, step: int) -> None:
        """Ask for the next question that is asked, or with -1 for the one before."""
        asked = self._answers.asked
        place = asked.index(self.keys.question) + step
        if 0 <= place < len(asked):
            self.question_wanted.emit(asked[place])

    def _panel(self) -> QWidget:
        self._list.show_records(self._codebook.questions)
        self._list.horizontalHeader().hide()
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.selected.connect(self._follow_click)
        height = self._list.verticalHeader().defaultSectionSize()
        rows = len(self._codebook)
        has_room = all(len(question) <= MOST_IN_A_ROW for question in self._codebook)
        self._list.setMinimumHeight(min(rows, _FEWEST_ROWS) * height + 2)
        self._list.setMaximumHeight((rows if has_room else min(rows, _MOST_ROWS)) * height + 2)
        self._asking.addStretch(1)
        asking = scrolling(holder(self._asking), "Labels of the question")
        asking.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        asking.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        panel = holder(
            column(*[wide(self._list)][: len(self._codebook) > 1], wide(asking), spacing=12)
        )
        panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return panel

    def _keys_of(self, question: Question) -> LabelKeys:
        if question.id not in self._all_keys:
            keys = self._all_keys[question.id] = LabelKeys(question, self._room, self._home)
            keys.chosen.connect(self.chosen)
            keys.ticked.connect(self.ticked)
            self._asking.insertWidget(1, keys, stretch=1000 * question.is_chosen_by_typing)
        return self._all_keys[question.id]

    def _follow_click(self, question: Question) -> None:
        if question in self._answers.asked:
            self.question_wanted.emit(question)
        self._list.select(lambda each: each.id == self.keys.question.id)

    def _title(self, question: Question) -> str:
        return f"{self._codebook.questions.index(question) + 1}   {question.title}"

    def _answer(self, question: Question) -> str:
        if question not in self._answers.asked:
            return NOT_ASKED
        return question.short_name(self._answers.label_for(question) or "")

    def _tip(self, question: Question) -> str:
        if question in self._answers.asked:
            return self._answer(question)
        return f"Asked only if {self._codebook.asked_if_in_words(question)}."

    def _title_colour(self, question: Question) -> QColor | None:
        return None if question in self._answers.asked else QColor(theme.colours().muted)

    def _colour(self, question: Question) -> QColor | None:
        answer = self._answers.label_for(question)
        if answer and not question.is_multiple:
            return label_colour(question, answer)
        return self._title_colour(question)


class SentenceView(QScrollArea):
    def __init__(self, size: TextRole) -> None:
        super().__init__(widgetResizable=True)
        self._lines = [label(role=role, wrap=True) for role in ("muted", size, "muted")]
        for line in self._lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        measure = holder(column(STRETCH, *self._lines, STRETCH, spacing=18))
        measure.setMaximumWidth(900)
        self.setWidget(holder(row(measure)))

    def show_item(self, item: Item) -> None:
        for line, text in zip(self._lines, (item.before, item.text, item.after), strict=True):
            line.setText(directed(text, item.language))
        self.setAccessibleDescription(item.text)
        self.verticalScrollBar().setValue(0)


class ProseView(QTextBrowser):
    """Running text in a column that is narrow enough to read."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QTextBrowser { border-color: transparent; }")
        self.document().setDocumentMargin(16)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.2)
        self.setFont(font)

    def show_item(self, item: Item) -> None:
        self.setHtml(prose(item))

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = max(self.width() - _MEASURE * self.fontMetrics().horizontalAdvance("n"), 0) // 2
        self.setViewportMargins(spare, 0, spare, 0)
        super().resizeEvent(event)
