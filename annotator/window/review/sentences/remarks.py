"""The seven keys, and the fields for a note and for tags."""

from functools import partial

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from annotator.window.commands import Command
from annotator.window.session import Session
from annotator.window.widgets.basics import column, row, tooltip, wide
from annotator.window.widgets.label_keys import LabelKeys
from core.records.labels import Label
from core.records.review import ListedSentence, Remarks
from core.workflows.review.correcting import Reviewer, tag_counts

LONGEST_NOTE = 10_000


class RemarksBar(QWidget):
    corrected = Signal()
    """With one of the seven keys, so it is time for the next sentence."""
    written = Signal()
    left = Signal()
    """The user has finished typing."""

    def __init__(self, session: Session, reviewer: Reviewer) -> None:
        super().__init__()
        self._session = session
        self._reviewer = reviewer
        self._sentence: ListedSentence | None = None

        self._keys = LabelKeys()
        self._keys.chosen.connect(self._correct)
        self._note = self._field("Note", "Note (N)")
        self._tags = self._field("Tags", "Tags (T)")
        self._saved = {self._note: "", self._tags: ""}
        self._known_tags = QStringListModel(self)
        completer = QCompleter(self._known_tags, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._tags.setCompleter(completer)

        fields = row(wide(self._note, 3), wide(self._tags, 2), spacing=6)
        self.setLayout(column(self._keys, fields, spacing=5))

    def commands(self, menu: str) -> list[Command]:
        return [
            *self._keys.commands(menu),
            Command(menu, "Withdraw the Correction", partial(self._correct, None), "Backspace"),
            Command(menu, "Write a Note", partial(_enter, self._note), "N", starts_group=True),
            Command(menu, "Tag the Sentence", partial(_enter, self._tags), "T"),
        ]

    def show_sentence(self, sentence: ListedSentence | None) -> None:
        """What is being typed is kept if the sentence stays, and saved if it goes."""
        if self._sentence and (sentence is None or sentence.id != self._sentence.id):
            self.save()
        self._sentence = sentence
        self.setEnabled(sentence is not None)
        remarks = sentence.remarks if sentence else Remarks()
        self._keys.mark(remarks.correction)
        for field, text in ((self._note, remarks.note), (self._tags, ", ".join(remarks.tags))):
            if field.text() == self._saved[field] != text:
                field.setText(text)
                self._saved[field] = text

    def count_tags(self) -> None:
        counts = tag_counts(self._session.study)
        self._known_tags.setStringList(list(counts))
        lines = [f"{tag}: {count:,}" for tag, count in counts.items()]
        self._tags.setToolTip(tooltip("\n".join(["Commas part several tags.", *lines[:20]])))

    def save(self) -> None:
        writers = {self._note: self._reviewer.set_note, self._tags: self._reviewer.set_tags}
        for field, write in writers.items():
            if self._sentence and field.text() != self._saved[field]:
                self._saved[field] = field.text()
                with self._session.guard():
                    write(self._sentence.id, field.text())
                    self.written.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.save()

    def _field(self, name: str, hint: str) -> QLineEdit:
        field = QLineEdit(placeholderText=hint, maxLength=LONGEST_NOTE)
        field.setAccessibleName(name)
        field.editingFinished.connect(self.save)
        field.returnPressed.connect(self.left)
        return field

    def _correct(self, label: Label | None) -> None:
        if self._sentence is None or not self.isVisible():
            return
        self.save()
        with self._session.guard():
            self._reviewer.correct(self._sentence.id, label)
            self.written.emit()
            if label:
                self.corrected.emit()


def _enter(field: QLineEdit) -> None:
    if field.isVisible():
        field.setFocus()
