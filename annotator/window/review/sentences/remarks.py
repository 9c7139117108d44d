"""Correcting, noting and tagging the selected sentences: the keys, the fields and undo."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from annotator.window.commands import Command
from annotator.window.review.sentences.table import SentenceTable
from annotator.window.review.sentences.wording import GOLD_STAYS, NOTHING_NEW
from annotator.window.session import Session
from annotator.window.widgets.basics import row, tooltip, wide
from annotator.window.widgets.label_keys import LabelKeys
from core.coding.codebook.questions import Question
from core.models.review.correcting import MOST_TAGGED_AT_ONCE, RemarksEdit, Reviewer, tag_counts
from core.models.review.view import ListedSentence, Remarks

LONGEST_NOTE = 10_000


class RemarksEditor(QWidget):
    """The widget holds the two fields. Its `keys` are placed apart, below the list."""

    written = Signal()
    wanted = Signal()
    """The user is about to type in a field, which must be on view."""

    def __init__(self, session: Session, table: SentenceTable, question: Question) -> None:
        super().__init__()
        self._session, self._table = session, table
        self.reviewer = Reviewer(session.study)
        self._sentence: ListedSentence | None = None
        self._selected: Sequence[int] = ()

        self.keys = LabelKeys(question, home=table)
        self.keys.chosen.connect(self._correct)
        self._note = self._field("Note", "Note (N)")
        self._tags = self._field("Tags", "Tags (T)")
        self._saved = {self._note: "", self._tags: ""}
        self._known_tags = QStringListModel(self)
        completer = QCompleter(self._known_tags, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._tags.setCompleter(completer)
        self.setLayout(row(wide(self._note), wide(self._tags), spacing=6))

    def commands(self, menu: str) -> list[Command]:
        return [
            Command(
                menu,
                "Withdraw the Correction",
                partial(self._correct, None),
                "Backspace",
                applies=lambda: (
                    self._is_ready() and self._sentence and self._sentence.remarks.correction
                ),
            ),
            Command(
                menu, "Write a Note", partial(self._enter, self._note), "N", applies=self._is_ready
            ),
            Command(
                menu,
                f"Tag the Selected {self.keys.question.noun.title()}s",
                partial(self._enter, self._tags),
                "T",
                applies=self._is_ready,
            ),
        ]

    def show_sentence(self, sentence: ListedSentence | None) -> None:
        """What is being typed is kept if the selection stays, and saved if it goes."""
        selected = self._table.selected_ids(MOST_TAGGED_AT_ONCE + 1) if sentence else []
        if (selected, sentence and sentence.id) != (self._selected, self._id):
            self.save()
        is_ticking = sentence == self._sentence and self.keys.unsaved is not None
        self._sentence, self._selected = sentence, selected
        self.setEnabled(sentence is not None)
        self.keys.setEnabled(sentence is not None)
        remarks = sentence.remarks if sentence else Remarks()
        if not is_ticking:  # a set starts from the prediction, so that Return confirms it
            start = sentence.label if sentence and self.keys.question.is_multiple else None
            self.keys.mark(remarks.correction, start)
        tags, hint = remarks.tags, "Tags (T)"
        if len(selected) > MOST_TAGGED_AT_ONCE:
            tags, hint = (), "Too many to tag at once"
        elif len(selected) > 1:
            tags, hint = self.reviewer.shared_tags(selected), f"Tags for {len(selected):,} rows (T)"
        self._tags.setPlaceholderText(hint)
        for field, text in ((self._note, remarks.note), (self._tags, ", ".join(tags))):
            if field.text() == self._saved[field] != text:
                field.setText(text)
                self._saved[field] = text

    def count_tags(self) -> None:
        counts = tag_counts(self._session.study)
        self._known_tags.setStringList(list(counts))
        lines = [f"{tag}: {count:,}" for tag, count in counts.items()]
        advice = "Separate tags with commas. Select several rows to tag them all."
        self._tags.setToolTip(tooltip("\n".join([advice, *lines[:20]])))

    def save(self) -> None:
        if (id := self._id) is None:
            return
        writers = {
            self._note: partial(self.reviewer.set_note, id),
            self._tags: partial(self.reviewer.set_shared_tags, self._selected),
        }
        for field, write in writers.items():
            if field.text() != self._saved[field]:
                self._saved[field] = field.text()
                with self._session.guard():
                    write(field.text())
                    self.written.emit()

    def undo(self) -> None:
        self._travel("Undid", self.reviewer.undo)

    def redo(self) -> None:
        self._travel("Redid", self.reviewer.redo)

    def hideEvent(self, event: QHideEvent) -> None:
        self.save()

    @property
    def _id(self) -> int | None:
        return self._sentence.id if self._sentence else None

    def _field(self, name: str, hint: str) -> QLineEdit:
        field = QLineEdit(placeholderText=hint, maxLength=LONGEST_NOTE)
        field.setAccessibleName(name)
        field.editingFinished.connect(self.save)
        field.returnPressed.connect(self._table.setFocus)
        return field

    def _is_ready(self) -> bool:
        return self._sentence is not None and self.keys.isVisible()

    def _enter(self, field: QLineEdit) -> None:
        self.wanted.emit()
        field.setFocus()

    def _correct(self, label: str | None) -> None:
        if self._sentence is None or not self.keys.isVisible():
            return
        self.save()
        with self._session.guard():
            is_news = self.reviewer.correct(self._sentence.id, label)
            has_gold = self._table.sentences.gold(self._sentence.id) is not None
            remark = (
                GOLD_STAYS * has_gold if is_news else self.keys.question.unit.reword(NOTHING_NEW)
            )
            self._session.notify(remark if label else "")
            self.written.emit()
            if label:
                self._table.move_on()

    def _travel(self, verb: str, step: Callable[[], RemarksEdit | None]) -> None:
        self.save()
        with self._session.guard():
            if edit := step():
                self.written.emit()
                self._table.go_to_sentence(edit.sentence_id)
                self._session.notify(f"{verb} the {edit.name}.")
