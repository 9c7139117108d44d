"""Training evaluators: writing a practice round's answer key, and their feedback pages."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from annotator.window.commands import Command
from annotator.window.keyboard import watch_keys
from annotator.window.label.screen import Screen, opening
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, button, column, label, row, wide
from annotator.window.widgets.labels import label_colour
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.wording import counted
from core.coding.codebook.editing import load_codebook
from core.coding.codebook.questions import Question
from core.coding.judgments import AgreedLabel, Answer, Basis, Item, ItemAnswers
from core.coding.rounds import answer_keys
from core.coding.rounds.answer_keys import KeyEntry
from core.coding.rounds.protocol import RoundPlan

with on_first_use():
    from annotator.window.importing import table_dialog
    from core import exporting
    from core.coding.rounds import feedback


FINAL = (
    "The pages show the agreed labels, and the reasons for your rulings as you typed them. "
    "The judgments on them become final, so later changes will be set aside."
)

ABOUT = (
    "Press a label's key, type the reason that evaluators will read, and press Return for the "
    "next {}. Each answer is saved as you give it."
)
AFTER_TICKING = " Where several labels can be ticked, press Return before you type the reason."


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

    def go_on(plan: RoundPlan) -> None:
        question = f"Give feedback on round {plan.number}?", FINAL, "Give feedback"
        if not (plan.protocol.is_practice or dialogs.confirm(window, *question)):
            return
        if folder := dialogs.folder(window, "Folder for the feedback"):
            choices = folder, round, evaluator
            session.run("Writing feedback", feedback.write_feedback, *choices, on_done=announce)

    window = parent.window()
    # This refuses before a folder is asked for.
    session.ask(feedback.feedback_round, round, evaluator, on_done=go_on)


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
        self._session, self._study, self._round = session, session.study, round
        self._codebook = codebook = load_codebook(session.study)
        self._entries = entries
        self._shown: KeyEntry | None = None
        self._question = codebook.first
        self._key: dict[tuple[int, int], AgreedLabel] = {}
        """By the sentence's id and the question's."""

        is_one = len(codebook) == 1
        self._table = RecordTable[KeyEntry](
            "Answer key",
            [
                Field(
                    codebook.noun.title(),
                    lambda it: opening(it.sentence.text, it.sentence.language),
                    stretch=True,
                ),
                Field(
                    "Answer" if is_one else "Answers",
                    self._answers_in_words,
                    stretch=not is_one or codebook.first.is_multiple,
                    colour=self._colour if is_one else None,
                ),
                Field("Reason", self._reasons_in_words, stretch=True),
            ],
        )
        self._table.selected.connect(self._arrive_at)
        longest = max((len(each.sentence.text) for each in entries), default=0)
        self._screen = Screen(codebook, longest, "heading", home=self._table)
        self._screen.chosen.connect(self._give)
        self._screen.ticked.connect(self._store_label)
        self._screen.question_wanted.connect(self._turn_to)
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
        editor = column(wide(self._screen), row(self._reason, self._clear))
        about = ABOUT.format(codebook.noun if is_one else "question")
        about += AFTER_TICKING * any(each.is_multiple for each in codebook)
        about += " Ctrl+Up and Ctrl+Down go to another question." * (not is_one)
        share = 1 if is_one and not self._screen.is_prose else 3
        parts = label(about, "muted", wrap=True), wide(self._table), wide(editor, share)
        self.setLayout(column(*parts, self._message, footer, margin=16))
        for command in (
            *self._screen.commands(""),
            Command("", "", self._clear.click, "Del"),
            Command("", "", lambda: self._screen.turn(-1), "Ctrl+Up"),
            Command("", "", lambda: self._screen.turn(1), "Ctrl+Down"),
        ):
            self.addAction(command.action(self))
        watch_keys(self)
        self.resize(1060 if share == 1 else 1200, 640)
        self._reload()
        self._screen.keys.typing_place.setFocus()

    @property
    def _agreed(self) -> AgreedLabel | None:
        return self._key.get((self._shown.sentence.id, self._question.id)) if self._shown else None

    def done(self, result: int) -> None:
        self._save_reason()
        super().done(result)

    def _answers(self, entry: KeyEntry) -> ItemAnswers:
        agreed = {id: self._key.get((entry.sentence.id, id)) for id in self._codebook.by_id}
        given = {id: Answer(each.label) for id, each in agreed.items() if each}
        return ItemAnswers(self._codebook, given)

    def _standing(self, entry: KeyEntry) -> list[tuple[Question, AgreedLabel]]:
        """The entry's answers, without those that its earlier answers rule out."""
        asked = self._answers(entry).asked
        return [
            (it, agreed) for it in asked if (agreed := self._key.get((entry.sentence.id, it.id)))
        ]

    def _answers_in_words(self, entry: KeyEntry) -> str:
        return " · ".join(question.short_name(it.label) for question, it in self._standing(entry))

    def _reasons_in_words(self, entry: KeyEntry) -> str:
        standing = (it for _, it in self._standing(entry))
        reasons = ("(ruling) " * (it.basis is Basis.RULING) + it.reason for it in standing)
        return " · ".join(filter(None, reasons))

    def _colour(self, entry: KeyEntry) -> QColor | None:
        return next((label_colour(of, it.label) for of, it in self._standing(entry)), None)

    def _give(self, chosen: str) -> None:
        self._store_label(chosen)
        self._reason.setFocus()
        self._reason.selectAll()  # a reason for another label is there to be typed over

    def _store_label(self, label: str) -> None:
        self._store(AgreedLabel(label, self._reason.text()))

    def _save_reason(self) -> None:
        if self._agreed and self._reason.isModified():
            self._reason.setModified(False)
            self._store(replace(self._agreed, reason=self._reason.text()))

    def _go_on(self) -> None:
        self._save_reason()
        answered = self._question
        self._screen.turn(1)
        if self._question is answered:
            self._table.selectRow(self._table.currentIndex().row() + 1)
        self._screen.keys.typing_place.setFocus()

    def _turn_to(self, question: Question) -> None:
        self._save_reason()
        self._question = question
        self._show_entry(self._shown)
        self._screen.keys.typing_place.setFocus()

    def _arrive_at(self, entry: KeyEntry) -> None:
        self._question = next(iter(self._answers(entry).unanswered), self._codebook.first)
        self._show_entry(entry)

    def _store(self, agreed: AgreedLabel | None) -> None:
        if entry := self._shown:
            self._change(answer_keys.set_entry, entry.sentence.id, agreed)

    def _load(self) -> None:
        for path in dialogs.files_to_open(self, "A table with text, label and reason")[:1]:
            columns = answer_keys.key_columns(self._codebook)
            trial = answer_keys.import_about, self._question.id, self._round
            load = partial(self._change, answer_keys.import_key)
            loading = table_dialog.Loading(self._session, path, columns, trial, load)
            table_dialog.offer_only(self, "an answer key", loading)

    def _save(self) -> None:
        name = f"key-round-{self._round}" + f"-{self._question.name}" * (len(self._codebook) > 1)
        if path := dialogs.file_to_save(self, "Save the answer key", name):
            self._change(exporting.export_key, path)

    def _change(self, workflow: Callable[..., str | None], *arguments: object) -> None:
        """Run a workflow, and show what it says or why it refuses."""
        try:
            study = self._study.about(self._question.id)
            self._message.setText(workflow(study, self._round, *arguments) or "")
            self._reload()
        except Refusal as refusal:
            self._message.setText(refusal.message)

    def _reload(self) -> None:
        self._key = answer_keys.agreed_in_key(self._study, self._round)
        entries, shown_id = self._entries, self._shown and self._shown.sentence.id
        self._table.show_records(entries)
        if not self._table.select(lambda entry: entry.sentence.id == shown_id):
            self._table.select(lambda _: True)
        answered = sum(self._answers(entry).is_done for entry in entries)
        self._count.setText(f"{answered:,} of {len(entries):,} answered")
        self._show_entry(self._table.current())

    def _show_entry(self, entry: KeyEntry | None) -> None:
        self._shown = entry
        item, answers = Item("", ""), ItemAnswers(self._codebook)
        if entry:
            item = Item("", entry.sentence.text, *entry.context, entry.sentence.language)
            answers = self._answers(entry)
        if self._question not in answers.asked:
            self._question = self._codebook.first
        self._screen.show_item(item, answers, self._question)
        agreed = self._agreed
        self._reason.setText(agreed.reason if agreed else "")
        self._reason.setEnabled(agreed is not None)
        self._clear.setEnabled(agreed is not None and agreed.basis is Basis.KEY)
