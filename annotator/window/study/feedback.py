"""Training evaluators: writing a practice round's answer key, and their feedback pages."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from annotator.window.commands import Command
from annotator.window.keyboard import watch_keys
from annotator.window.label.view import SentenceView
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, button, column, label, row, wide
from annotator.window.widgets.labels import LabelKeys, Room, label_colour
from annotator.window.widgets.record_table import Field, RecordTable
from core import exporting
from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.wording import counted
from core.coding.codebook.editing import load_question
from core.coding.judgments import AgreedLabel, Basis, Item
from core.coding.rounds import answer_keys
from core.coding.rounds.answer_keys import KeyEntry

with on_first_use():
    from core.coding.rounds import feedback


FINAL = (
    "The pages show the agreed labels, and the reasons for your rulings as you typed them. "
    "The judgments on them become final, so later changes will be set aside."
)

ABOUT = (
    "Press a label's key, type the reason that evaluators will read, and press Return for the "
    "next sentence. Each answer is saved as you give it."
)


def save_feedback(
    session: Session, parent: QWidget, round: int | None = None, evaluator: str | None = None
) -> None:
    """Write the feedback pages of a round, by default the latest that has been judged in."""

    def announce(written: feedback.WrittenFeedback) -> None:
        heading = f"Wrote {counted(len(written.pages), 'page')}. Send each evaluator their own."
        lines = (
            f"{page.evaluator} differed on {page.differing:,} of {page.compared:,}: {page.path}"
            for page in written.pages
        )
        dialogs.report(window, f"Feedback on round {written.round}", heading, "\n".join(lines))

    window = parent.window()
    with session.guard():
        # This refuses before a folder is asked for.
        first, *_ = feedback.round_feedback(session.study, round, evaluator)
        question = f"Give feedback on round {first.round}?"
        if not (first.is_practice or dialogs.confirm(parent, question, FINAL, "Give feedback")):
            return
        if folder := dialogs.folder(parent, "Folder for the feedback"):
            session.run(
                "Writing feedback",
                feedback.write_feedback,
                folder,
                round,
                evaluator,
                on_done=announce,
            )


def edit_answer_key(session: Session, parent: QWidget, round: int) -> None:
    with session.guard():
        dialog = AnswerKeyDialog(session, round, parent.window())
        dialog.finished.connect(session.changed)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


class AnswerKeyDialog(QDialog):
    def __init__(self, session: Session, round: int, parent: QWidget) -> None:
        entries = answer_keys.answer_key(session.study, round)
        super().__init__(parent)
        self.setWindowTitle(f"Answer key of round {round}")
        self._study, self._round = session.study, round
        self._shown: KeyEntry | None = None
        question = load_question(session.study)

        self._table = RecordTable[KeyEntry](
            "Answer key",
            [
                Field("Sentence", lambda it: it.sentence.text, stretch=True),
                Field(
                    "Answer",
                    lambda it: question.short_name(it.agreed.label) if it.agreed else "",
                    colour=lambda it: label_colour(question, it.agreed.label if it.agreed else ""),
                ),
                Field("Reason", _reason_in_words, stretch=True),
            ],
        )
        self._table.selected.connect(self._show_entry)
        self._sentence = SentenceView("heading")
        self._keys = LabelKeys(question, Room.WIDE)
        self._keys.chosen.connect(self._give)
        self._reason = QLineEdit(placeholderText="Why this label?")
        self._reason.setAccessibleName("Reason")
        self._reason.editingFinished.connect(self._save_reason)
        self._reason.returnPressed.connect(self._go_on)
        self._table.opened.connect(lambda _: self._reason.setFocus())
        self._clear = button("Clear", lambda: self._store(None))
        self._count = label(role="muted")
        self._message = label(wrap=True)

        footer = row(
            button("Load a table…", self._load),
            button("Save as a table…", self._save),
            self._count,
            STRETCH,
            button("Close", self.accept, "primary"),
        )
        editor = column(wide(self._sentence), self._keys, row(self._reason, self._clear))
        about = label(ABOUT, "muted", wrap=True)
        self.setLayout(
            column(about, wide(self._table), wide(editor), self._message, footer, margin=16)
        )
        for command in [*self._keys.commands(""), Command("", "", self._clear.click, "Del")]:
            self.addAction(command.action(self))
        watch_keys(self)
        self.resize(1060, 640)
        self._show_entries(entries)
        self._table.setFocus()

    def done(self, result: int) -> None:
        self._save_reason()
        super().done(result)

    def _give(self, chosen: str) -> None:
        self._store(AgreedLabel(chosen, self._reason.text()))
        self._reason.setFocus()
        self._reason.selectAll()  # a reason for another label is there to be typed over

    def _save_reason(self) -> None:
        agreed = self._shown and self._shown.agreed
        if agreed and self._reason.isModified():
            self._reason.setModified(False)
            self._store(replace(agreed, reason=self._reason.text()))

    def _go_on(self) -> None:
        self._save_reason()
        self._table.setFocus()
        self._table.selectRow(self._table.currentIndex().row() + 1)

    def _store(self, agreed: AgreedLabel | None) -> None:
        if entry := self._shown:
            self._change(
                lambda: answer_keys.set_entry(self._study, self._round, entry.sentence.id, agreed)
            )

    def _load(self) -> None:
        if paths := dialogs.files_to_open(self, "A table with text, label and reason"):
            self._change(lambda: answer_keys.import_key(self._study, self._round, paths[0]))

    def _save(self) -> None:
        if path := dialogs.file_to_save(self, "Save the answer key", f"key-round-{self._round}"):
            self._change(lambda: exporting.export_key(self._study, self._round, path))

    def _change(self, workflow: Callable[[], str | None]) -> None:
        """Run a workflow and show its message here, since the dialog hides the banner."""
        try:
            self._message.setText(workflow() or "")
            self._show_entries(answer_keys.answer_key(self._study, self._round))
        except Refusal as refusal:
            self._message.setText(refusal.message)

    def _show_entries(self, entries: list[KeyEntry]) -> None:
        shown_id = self._shown and self._shown.sentence.id
        self._table.show_records(entries)
        if not self._table.select(lambda entry: entry.sentence.id == shown_id):
            self._table.select(lambda _: True)
        answered = sum(entry.agreed is not None for entry in entries)
        self._count.setText(f"{answered:,} of {len(entries):,} answered")
        self._show_entry(self._table.current())

    def _show_entry(self, entry: KeyEntry | None) -> None:
        self._shown = entry
        agreed = entry.agreed if entry else None
        self._sentence.show_item(
            Item("", entry.sentence.text, *entry.context) if entry else Item("", "")
        )
        self._keys.mark(agreed.label if agreed else None)
        self._reason.setText(agreed.reason if agreed else "")
        self._reason.setEnabled(agreed is not None)
        self._clear.setEnabled(agreed is not None and agreed.basis is Basis.KEY)


def _reason_in_words(entry: KeyEntry) -> str:
    if entry.agreed is None:
        return ""
    return ("(ruling) " if entry.agreed.basis is Basis.RULING else "") + entry.agreed.reason
