"""The dialog in which questions and their labels are written, above what evaluators will see."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QListWidget,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from annotator.window.commands import Command, context_menu, give_keys, menu_button
from annotator.window.importing import table_dialog
from annotator.window.session import Session
from annotator.window.study.codebook_drafts import (
    BLANK,
    EMPTY,
    FIVE_POINTS,
    THREE_POINTS,
    YES_OR_NO,
    DraftLabel,
    DraftQuestion,
    drafts_of,
)
from annotator.window.study.codebook_fields import LabelTable, QuestionDetails, captioned
from annotator.window.study.codebook_preview import CodebookPreview
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    choice,
    column,
    holder,
    label,
    row,
    scrolling,
    wide,
)
from annotator.window.widgets.eliding import Line
from core import exporting
from core.base.errors import Refusal
from core.base.wording import listed
from core.coding.codebook import editing, label_table
from core.coding.codebook.checking import Fault, make_codebook
from core.coding.codebook.labels import SEVEN_LABELS, TWO_LABELS, Label
from core.coding.codebook.questions import Codebook, Kind, Question
from core.coding.codebook.revisions import CodebookRevision, Revision, revise_codebook
from core.studies import set_codebook
from core.tables.mapping import TableMapping

T = TypeVar("T")

_STARTS: dict[str, Sequence[Label]] = {
    "The seven labels of Yu and Hatzivassiloglou": SEVEN_LABELS,
    "Fact or opinion": TWO_LABELS,
    "Yes or no": YES_OR_NO,
    "From −1 to 1": THREE_POINTS,
    "From 1 to 5": FIVE_POINTS,
    "An empty table": EMPTY,
}
_KINDS = {
    Kind.SINGLE: "One label",
    Kind.ORDINAL: "Scale, in order (ordinal)",
    Kind.INTERVAL: "Scale, in equal steps (interval)",
    Kind.MULTIPLE: "Any number of labels",
}


def edit_codebook(session: Session, parent: QWidget) -> None:
    dialog = CodebookEditor(session, parent)
    dialog.accepted.connect(session.changed)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


class CodebookEditor(QDialog):
    """Edits a draft of the codebook. Nothing is stored until the dialog is accepted."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Codebook")
        self._session = session
        self._stored = editing.load_codebook(session.study)
        self._uses = session.call(editing.label_uses)
        self._drafts = drafts_of(self._stored.questions, self._stored)
        self._current = self._drafts[0]
        self._unchanged = self._typed()
        self._revision: CodebookRevision | None = None
        self._fault: tuple[DraftQuestion, DraftLabel | None] | None = None

        self._questions = QListWidget()
        self._questions.setAccessibleName("Questions in the codebook")
        self._kind = choice("Kind of answer", ((text, kind) for kind, text in _KINDS.items()))
        self._details = QuestionDetails()
        self._table = LabelTable(self._stored.noun)
        self._preview = CodebookPreview(session.study)
        self._help = Line("small")
        self._problem = label(role="warning", wrap=True)
        self._lay_out()

        self._questions.currentRowChanged.connect(lambda at: self._show(self._drafts[at]))
        self._kind.activated.connect(self._change_kind)
        self._details.edited.connect(self._check)
        self._details.finished.connect(self._table.setFocus)
        self._table.edited.connect(self._check)
        self._table.row_wanted.connect(self._add_row)
        self._table.selectionModel().currentChanged.connect(self._show_help)
        self._preview.question_wanted.connect(lambda at: self._show(self._drafts[at]))
        self._show(self._current)
        self._table.setFocus()

    def accept(self) -> None:
        self._table.setFocus()  # ends the editing of a cell
        with self._refusals():
            if self._revision and self._revision.stranded:
                self._continue_questions(self._revision)
            if self._revision is None:
                self._go_to_fault()
                return
            awaited = editing.about_awaited(self._session.study, self._revision.after)
            if awaited and not dialogs.confirm(self, "Add to open rounds?", awaited, "Add"):
                return
            renames = self._renames()
            for each in self._revision.kept:
                if each.stranded and (each.after.is_multiple or not each.before.is_multiple):
                    renames[each.before.id] = renames.get(each.before.id, {}) | self._place(each)
            notes = self._session.call(set_codebook, self._typed(), renames)
            self._session.notify(" ".join(notes))
            super().accept()

    def reject(self) -> None:
        if self._typed() == self._unchanged or dialogs.confirm(
            self, "Discard your changes?", "The study keeps the labels that it had.", "Discard"
        ):
            super().reject()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Return ends the typing in a field or a cell, and must not close the dialog too."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        buttons, save = dialogs.cancel_or("Use this codebook", self)
        save.setToolTip("Ctrl+Return")
        command = self._command
        add_label, *of_label = (
            command("Add a label", self._add, "Ctrl+N"),
            command("Remove the Label", self._remove, "Ctrl+Delete"),
            command("Merge It into…", self._merge, "Ctrl+M"),
            command("Move It Up", partial(self._move, -1), "Ctrl+Shift+Up"),
            command("Move It Down", partial(self._move, 1), "Ctrl+Shift+Down"),
        )
        add_question, *of_question = (
            command("Add a question", self._add_question, "Ctrl+T"),
            command("Remove the Question", self._remove_question, "Ctrl+Shift+Delete"),
            command("Ask It Earlier", partial(self._move_question, -1), "Alt+Shift+Up"),
            command("Ask It Later", partial(self._move_question, 1), "Alt+Shift+Down"),
        )
        load = command("Load a table…", self._load_table, "Ctrl+O")
        only_keys = (
            command("Use this codebook", save.click, "Ctrl+Return"),
            command("Previous Question", partial(self._turn, -1), "Ctrl+PgUp"),
            command("Next Question", partial(self._turn, 1), "Ctrl+PgDown"),
        )
        give_keys(self, [add_label, *of_label, add_question, *of_question, load, *only_keys])
        context_menu(self._table, lambda: of_label)
        context_menu(self._questions, lambda: of_question)
        starts = [command(name, partial(self._start_from, it)) for name, it in _STARTS.items()]

        tools = row(
            _button(add_label),
            menu_button("This label ▾", lambda: of_label, "Remove, merge or move the label"),
            STRETCH,
            captioned("&Answer", self._kind),
            self._kind,
            menu_button("Start from ▾", lambda: starts, "Start from other labels"),
            spacing=6,
        )
        self._export = _button(command("Export…", self._export_table))
        footer = row(
            _button(add_question), _button(load), self._export, STRETCH, buttons, spacing=6
        )
        self._questions.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        more = menu_button("This question ▾", lambda: of_question, "Remove or move the question")
        self._side = holder(column(wide(self._questions), more))
        self._side.setFixedWidth(160)
        question = column(self._details, tools, wide(self._table), self._problem, self._help)
        top = row(self._side, wide(question), spacing=12)
        self.setLayout(column(wide(top, 6), wide(self._preview, 5), footer, margin=14))
        self.resize(1200, 660)

    def _command(self, text: str, run: Callable[[], None], key: str = "") -> Command:
        def step() -> None:
            self._table.setFocus()  # ends the editing of a cell, which would be lost
            with self._refusals():
                run()

        return Command("Codebook", text, step, key)

    # Checking and showing

    def _typed(self) -> list[Question]:
        return [each.typed for each in self._drafts]

    def _renames(self) -> dict[int, dict[str, str]]:
        return {each.stored.id: each.renames for each in self._drafts if each.stored}

    def _is_in_use(self, draft: DraftQuestion) -> bool:
        return bool(draft.stored and self._uses[draft.stored.id].stored)

    @contextmanager
    def _refusals(self) -> Iterator[None]:
        """Show a refusal, with its place if it has one."""
        try:
            yield
        except Refusal as refusal:
            place = []
            if isinstance(refusal, Fault):
                draft = self._drafts[refusal.question]
                at_fault = None if refusal.label is None else draft.filled[refusal.label]
                self._fault = draft, at_fault
                place += [f"Question {refusal.question + 1}"] * (len(self._drafts) > 1)
                place += [f"row {draft.rows.index(at_fault) + 1}"] if at_fault else []
            where = ", ".join(place).capitalize()
            self._problem.setText(f"{where}: {refusal.message}" if where else refusal.message)
            self._problem.show()

    def _check(self) -> None:
        self._revision = self._fault = None
        self._problem.hide()
        with self._refusals():
            revision = revise_codebook(self._stored, self._typed(), self._renames(), self._uses)
            editing.check_survives_sheets(revision.after)
            self._revision = revision
            self._preview.show_codebook(revision.after, self._drafts.index(self._current))
        for widget in (self._export, self._preview):
            widget.setEnabled(self._revision is not None)
        faulty, at_fault = self._fault or (None, None)
        self._table.mark_fault(at_fault)
        for place, each in enumerate(self._drafts):
            mark = "  ⚠" * (each is faulty)
            self._questions.item(place).setText(f"{place + 1}   {each.details.name}{mark}")
        self._show_help()

    def _show(self, draft: DraftQuestion, position: int = 0) -> None:
        """Show a question as it now is, with this row of its labels selected."""
        self._current = draft
        self._questions.blockSignals(True)
        if self._questions.count() != len(self._drafts):
            self._questions.clear()
            self._questions.addItems([""] * len(self._drafts))
        self._questions.setCurrentRow(self._drafts.index(draft))
        self._questions.blockSignals(False)
        self._side.setVisible(len(self._drafts) > 1)
        self._details.setHidden(Codebook(tuple(self._typed())).is_only_labels)
        self._details.show_question(draft, self._drafts)
        self._kind.setCurrentIndex(list(_KINDS).index(draft.details.kind))
        self._table.show_labels(draft, position)
        self._check()

    def _go_to_fault(self) -> None:
        if self._fault:
            draft, at_fault = self._fault
            self._show(draft, draft.rows.index(at_fault) if at_fault else 0)

    def _show_help(self) -> None:
        text = f"{self._table.column_help} Type, or press F2, to edit a cell."
        if self._current.rows and self._is_in_use(self._current):
            it = self._current.rows[self._table.position]
            if others := [f"“{each}”" for each in it.origins if each != it.label]:
                text = f"Judgments of {listed(others)} will count as “{it.label}”."
        self._help.setText(text)

    # Questions

    def _add_question(self) -> None:
        names = {each.details.name for each in self._drafts}
        numbered = (f"question {number}" for number in range(len(names) + 1, 2 * len(names) + 2))
        name = next((each for each in numbered if each not in names), "")
        draft = DraftQuestion(Question((), name=name))
        draft.start_from(YES_OR_NO)
        self._drafts.append(draft)
        self._show(draft)
        self._details.start_naming()

    def _remove_question(self) -> None:
        gone, place = self._current, self._drafts.index(self._current)
        if self._is_in_use(gone):
            raise Refusal(
                f"“{gone.details.name}” has been answered or sent out, so it can't be removed. "
                "It can be renamed, and its labels can be changed."
            )
        if later := [f"“{it.details.name}”" for it in self._drafts if it.earlier is gone]:
            raise Refusal(f"Its answer decides whether to ask {listed(later)}. Change that first.")
        if len(self._drafts) > 1:
            self._drafts.remove(gone)
            self._show(self._drafts[min(place, len(self._drafts) - 1)])

    def _move_question(self, step: int) -> None:
        _shift(self._drafts, self._drafts.index(self._current), step)
        self._show(self._current)

    def _turn(self, step: int) -> None:
        self._show(self._drafts[(self._drafts.index(self._current) + step) % len(self._drafts)])

    def _change_kind(self) -> None:
        self._current.set_kind(Kind(self._kind.currentData()), self._is_in_use(self._current))
        self._show(self._current)

    def _continue_questions(self, revision: CodebookRevision) -> None:
        """Ask which new question continues each one that is in use and would be lost."""
        new = {
            question.name: draft
            for question, draft in zip(revision.after, self._drafts, strict=True)
            if not question.id
        }
        if len(new) < len(revision.stranded):
            editing.check_loses_nothing(revision, self._uses)
        names = {each.name: each.name for each in revision.stranded}
        chosen = self._successors("question", names, {name: name for name in new}, {})
        if len(set(chosen.values())) < len(chosen):
            raise Refusal("Nothing was changed: two questions can't become one.")
        for each in revision.stranded:
            new[chosen[each.name]].stored = each
        self._check()

    # Labels

    def _start_from(self, labels: Sequence[Label]) -> None:
        if labels in (THREE_POINTS, FIVE_POINTS) and not self._current.details.kind.is_scale:
            self._current.details = replace(self._current.details, kind=Kind.ORDINAL)
        self._current.start_from(labels)
        self._show(self._current)

    def _add_row(self) -> None:
        self._current.rows.append(DraftLabel(BLANK))
        self._show(self._current, len(self._current.rows))

    def _add(self) -> None:
        self._add_row()
        self._table.edit(self._table.currentIndex())

    def _remove(self) -> None:
        if rows := self._current.rows:
            del rows[self._table.position]
            self._show(self._current, self._table.position)

    def _move(self, step: int) -> None:
        self._show(self._current, _shift(self._current.rows, self._table.position, step))

    def _merge(self) -> None:
        rows = self._current.rows
        if len(rows) < 2:
            return
        merged = rows[self._table.position]
        others = {each.label: each for each in self._current.filled if each is not merged}
        question = f"Judgments of “{merged.label}” will count as:"
        if chosen := dialogs.one_of(self, "Merge a label", question, list(others)):
            kept = others[chosen]
            kept.origins += merged.origins
            rows.remove(merged)
            for each in self._drafts:
                each.asked_after = [kept if it is merged else it for it in each.asked_after]
            self._show(self._current, rows.index(kept))

    def _place(self, revision: Revision) -> dict[str, str]:
        """Ask for a replacement for each removed label that is still in use."""
        old, new = revision.before, revision.after
        options = {each.label: each.name for each in new}
        options |= {group: f"{new.name_of(group)} (the group)" for group in new.groups}
        names = {each: self._stored.answer_in_words(old, each) for each in revision.stranded}
        meant = {it: new.from_meaning(meaning) for it in names if (meaning := old.meaning(it))}
        return self._successors("label", names, options, meant)

    def _successors(
        self,
        thing: str,
        names: Mapping[str, str],
        options: Mapping[str, str],
        proposed: Mapping[str, str | None],
    ) -> dict[str, str]:
        """Ask what each of these questions or labels becomes."""
        offered = [(text, value) for value, text in options.items()]
        boxes = {old: choice(f"{name} becomes", offered) for old, name in names.items()}
        form = QFormLayout()
        for old, box in boxes.items():
            box.setPlaceholderText(f"Choose a {thing}")
            box.setCurrentIndex(box.findData(proposed.get(old)))
            form.addRow(label(box.accessibleName()), box)
        reason = f"These {thing}s are in use, so each must become one of the new ones."
        parts = label(reason, wrap=True), scrolling(holder(form), f"{thing.title()}s in use")
        is_accepted = dialogs.form(self, f"{thing.title()}s in use", "Continue", *parts)
        chosen = {old: box.currentData() for old, box in boxes.items()}
        if not (is_accepted and all(chosen.values())):
            raise Refusal(f"Nothing was changed: choose what each {thing} in use becomes.")
        return chosen

    # Tables

    def _load_table(self) -> None:
        for path in dialogs.files_to_open(self, "A table with a row for each label")[:1]:
            columns, trial = label_table.COLUMNS, (editing.describe_table,)
            loading = table_dialog.Loading(self._session, path, columns, trial, self._take_table)
            table_dialog.offer_only(self, "a codebook", loading)

    def _take_table(self, path: Path, mapping: TableMapping) -> None:
        """A table that names no question has the labels of the one on view."""
        with self._refusals():
            questions, notes = editing.read_codebook(path, mapping)
            checked = make_codebook(questions)
            if checked.is_only_labels:
                self._start_from(questions[0].labels)
            else:  # as typed, so that a label without a key keeps the one that it has
                pairs = zip(questions, checked, strict=True)
                typed = [replace(it, asked_if=its.asked_if) for it, its in pairs]
                self._drafts = drafts_of(typed, self._stored)
                self._show(self._drafts[0])
            self._help.setText(" ".join(notes) or f"Loaded {path.name}.")

    def _export_table(self) -> None:
        name = f"{self._session.study.path.stem}-codebook"
        if self._revision and (path := dialogs.file_to_save(self, "Export the codebook", name)):
            exporting.export_codebook(self._session.study, self._revision.after, path)
            self._help.setText(f"Wrote the codebook to {path}.")


def _button(command: Command) -> QPushButton:
    return button(command.text, command.run, tip=command.key)


def _shift(things: list[T], position: int, step: int) -> int:
    """Move one of them if there is room, and return where it is."""
    if not (things and 0 <= position + step < len(things)):
        return position
    things.insert(position + step, things.pop(position))
    return position + step
