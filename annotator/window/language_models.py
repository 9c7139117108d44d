"""The dialogs in which a language model is connected, piloted and set to code the rest."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QSpinBox,
    QTabWidget,
    QWidget,
)
from shiboken6 import isValid

from annotator.window.job_messages import Step
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    caption,
    choice,
    column,
    holder,
    label,
    row,
    scrolling,
    tooltip,
    wide,
)
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.errors import Refusal
from core.base.wording import counted
from core.corpus.units import unit_of
from core.models.chat import coding
from core.models.chat.connection import BOUNDS, KEYCHAIN, Connection, agree, is_agreed, keep_key
from core.models.chat.pilot import Pilot, Scored, compared, pilot
from core.models.own_predictions import LONGEST_NAME
from core.tables.results import Row

_WORKER = "language models"
_VARIABLE = "variable"
_KEY_SOURCES = [
    ("None is needed", ""),
    ("In an environment variable", _VARIABLE),
    ("In the system's keychain", KEYCHAIN),
]
_BEFORE_THE_PILOT = (
    "In the pilot it codes the {noun}s that people have judged, without seeing their answers. "
    "You then get its score, its agreement with them and its errors, before you decide on the rest."
)
_SERVERS = (
    "Any server with the OpenAI-compatible API will do, such as Ollama, llama.cpp, vLLM or a "
    "hosted service."
)
_NOTHING_JUDGED = "No {noun} has been judged, so nothing can show how good its answers are."
_TERMS = {"macro_f1": "Macro-F1"}
_NUMBERS = {
    "at_once": ("Requests at once", "Fewer suit a slow server, or a low limit on requests."),
    "timeout": ("Seconds to wait", "How long one reply may take."),
    "max_tokens": ("Longest reply", "In tokens. A model that thinks first needs thousands."),
    "seed": ("Seed", "Another seed asks everything afresh, so that two runs can be compared."),
}


def show_language_models(session: Session, parent: QWidget, name: str = "") -> None:
    """Open the pilot or, if the study has no language model, the dialog that connects one."""
    if coding.language_models(session.study):
        PilotDialog(session, parent.window(), name).open()
    else:
        dialog = ConnectionDialog(session, parent.window())
        dialog.accepted.connect(lambda: show_language_models(session, parent))
        dialog.open()


def _has_agreed(parent: QWidget, session: Session, connection: Connection) -> bool:
    terms = connection.terms(unit_of(session.study).noun)
    question = f"Send text to {connection.host}?"
    return is_agreed(connection) or dialogs.confirm(parent, question, terms, "Agree")


def _text_box(name: str, text: str, is_fixed: bool = False) -> QPlainTextEdit:
    box = QPlainTextEdit(readOnly=is_fixed, tabChangesFocus=True)
    box.setAccessibleName(name)
    box.setPlainText(text)
    return box


def _number(form: QFormLayout, setting: str, value: int) -> QSpinBox:
    (title, tip), box = _NUMBERS[setting], QSpinBox()
    box.setRange(*BOUNDS[setting])
    box.setValue(value)
    box.setAccessibleName(title)
    form.addRow(title, row(box, label(tip, "muted")))
    return box


class ConnectionDialog(QDialog):
    """A model's address and key. Its prompt and settings unfold below them."""

    def __init__(self, session: Session, parent: QWidget, name: str = "") -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Prompt and settings" if name else "Connect a language model")
        self._session, study = session, session.study
        self._was_called, self.note = name, ""
        before = coding.connection_named(study, name) or Connection()
        self._form = QFormLayout()
        self.name = self._line("Name", name, "What Aisle calls it")
        self.name.setMaxLength(LONGEST_NAME)
        self._url = self._line("Address", before.url, "Such as http://127.0.0.1:8080/v1")
        self._url.setToolTip(tooltip(_SERVERS))
        self._model = self._line("Model", before.model, "What the server calls it")
        self._source = choice("Where the key is", _KEY_SOURCES)
        self._form.addRow("Key", self._source)
        source = before.key_from if before.key_from in ("", KEYCHAIN) else _VARIABLE
        variable = before.key_from if source == _VARIABLE else ""
        self._variable = self._line("Variable", variable, "Its name, and not the key")
        self._key = self._line("New key", "", "Empty keeps the one that is there")
        self._key.setEchoMode(QLineEdit.EchoMode.Password)
        self._source.setCurrentIndex(self._source.findData(source))
        self._source.currentIndexChanged.connect(self._follow_source)
        self._follow_source()

        prompt = coding.prompt_for(study, before.instructions)
        self._prompt = _text_box("Prompt", before.instructions or prompt.instructions)
        about = label("If you edit the prompt after a pilot, every score says so.", "small")
        reset = button("Go back to the guidelines", self._reset_prompt, "link")
        example = _text_box("Example", coding.example_message(study, prompt), True)
        numbers = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        self._numbers = {it: _number(numbers, it, getattr(before, it)) for it in _NUMBERS}
        self._more = tabs = QTabWidget()
        tabs.setAccessibleName("What is sent")
        tabs.addTab(holder(column(self._prompt, row(wide(about), reset))), "Prompt")
        tabs.addTab(_text_box("How to reply", prompt.answer_format, True), "Its fixed ending")
        tabs.addTab(example, f"One {prompt.codebook.noun}, as it is sent")
        tabs.addTab(holder(column(numbers, margin=8)), "Settings")

        how = label(
            "Under a new name, this becomes a second model beside the first."
            if name
            else "Give a server with the OpenAI-compatible API. Nothing is sent until the pilot.",
            wrap=True,
        )
        self._problem = label(role="warning", wrap=True)
        self._unfolder = button("Prompt and settings", self._unfold, "link")
        buttons, _ = dialogs.cancel_or("Save" if name else "Connect", self)
        foot = row(self._unfolder, STRETCH, buttons)
        self.setLayout(
            column(how, self._form, wide(tabs), self._problem, foot, spacing=12, margin=16)
        )
        self._problem.hide()
        tabs.hide()
        self.resize(600, self.sizeHint().height())
        self.name.setFocus()
        if name:
            self._unfold()

    def _unfold(self) -> None:
        self._more.show()
        self._prompt.setFocus()
        self._unfolder.hide()
        self.resize(860, 620)

    def _line(self, title: str, text: str, example: str) -> QLineEdit:
        field = QLineEdit(text, placeholderText=example)
        field.setAccessibleName(title)
        self._form.addRow(title, field)
        return field

    def _follow_source(self) -> None:
        self._form.setRowVisible(self._variable, self._source.currentData() == _VARIABLE)
        self._form.setRowVisible(self._key, self._source.currentData() == KEYCHAIN)

    def _reset_prompt(self) -> None:
        self._prompt.selectAll()  # so that it can be undone
        self._prompt.insertPlainText(coding.prompt_for(self._session.study).instructions)

    def accept(self) -> None:
        try:
            if self._connect():
                super().accept()
        except Refusal as refusal:
            self._problem.setText(refusal.message)
            self._problem.show()

    def _connect(self) -> bool:
        study, name, source = self._session.study, self.name.text(), self._source.currentData()
        typed = Connection(
            self._url.text(),
            self._model.text(),
            self._variable.text() if source == _VARIABLE else source,
            self._prompt.toPlainText(),
            **{setting: box.value() for setting, box in self._numbers.items()},
        )
        name, connection = coding.checked(study, name, typed)
        if name != self._was_called and coding.connection_named(study, name):
            raise Refusal(f"There is a language model called {name} already.")
        if not _has_agreed(self, self._session, connection):
            return False
        if source == KEYCHAIN and self._key.text():
            keep_key(connection, self._key.text())
        self.note = coding.connect(study, name, connection)
        self.name.setText(name)
        self._session.changed.emit()
        return True


class PilotDialog(QDialog):
    """How a model did on the judged items, and what the rest would take."""

    def __init__(self, session: Session, parent: QWidget, name: str = "") -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Language models")
        self._session = session
        self._pilot: Pilot | None = None
        self._models = choice("Language model")
        self._models.activated.connect(self._choose_model)
        self._where = label(role="muted", wrap=True)
        self._heading = label(role="heading", wrap=True)
        self._table = RecordTable[Row]("Pilot", [])
        self._figures = column(self._table)
        self._errors = button("Review its errors", self._review)
        self._other = choice("Compare with")
        for box in (self._models, self._other):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToContents)
        self._other.activated.connect(self._compare)
        self._comparison, self._notes = label(wrap=True), label(wrap=True)
        self._method = label(role="small", wrap=True)
        self._how = button("How it is scored", self._show_method, "link")
        self._actions = holder(row(self._errors, self._other, STRETCH, self._how))
        results = column(
            *(self._heading, self._figures, self._actions, self._comparison),
            *(self._notes, self._method, STRETCH),
            spacing=10,
            margin=12,
        )
        self._outcome, self._problem = label(wrap=True), label(role="warning", wrap=True)
        self._outlook = label(wrap=True)
        self._limit = QSpinBox(maximum=10_000_000, singleStep=50)
        self._limit.setSpecialValueText("No limit")
        self._limit.setAccessibleName("Send at most")
        self._try, self._rest = button("Pilot", self._run), button("Code the rest…", self._go_on)
        self._stage, self._bar = label(), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._stop = button("Stop", session.runner.cancel)
        self._running = holder(row(self._stage, wide(self._bar), self._stop))
        self._idle = holder(row(label("Send at most"), self._limit, STRETCH, self._try, self._rest))
        self._settings = holder(
            row(
                button("Prompt and settings…", lambda: self._edit(self._name), "link"),
                button("Connect another…", lambda: self._edit(""), "link"),
            )
        )
        self.setLayout(
            column(
                row(self._models, wide(self._where), self._settings),
                wide(scrolling(holder(results, "card"), "Results of the pilot")),
                *(self._problem, self._outcome, self._outlook),
                row(wide(self._idle), wide(self._running), button("Close", self.reject)),
                spacing=10,
                margin=16,
            )
        )
        self.resize(1000, 440)
        runner = session.runner
        runner.started.connect(self._follow_runner)
        runner.stepped.connect(self._show_step)
        runner.ended.connect(self._refresh)
        runner.refused.connect(self._show_problem)
        self._list_models(name)

    @property
    def _name(self) -> str:
        return self._models.currentText()

    def done(self, result: int) -> None:
        self._session.dismiss(_WORKER)  # a run goes on, and the status bar can stop it
        self._session.runner.ended.disconnect(self._refresh)
        super().done(result)

    def _list_models(self, chosen: str) -> None:
        self._models.clear()
        self._models.addItems(list(coding.language_models(self._session.study)))
        self._models.setCurrentIndex(self._models.count() - 1)
        self._models.setCurrentText(chosen)
        self._choose_model()

    def _choose_model(self) -> None:
        self._problem.hide()
        self._say(self._outcome, "")
        self._how.show()
        self._heading.setText("Working out the figures…")
        for part in (self._table, self._actions, self._notes, self._method, self._outlook):
            part.hide()
        self._refresh()

    def _refresh(self) -> None:
        self._pilot = None
        self._say(self._comparison, "")
        self._follow_runner()
        if connection := coding.connection_named(self._session.study, self._name):
            self._where.setText(f"{connection.model} at {connection.url}")
        self._session.ask(pilot, self._name, on_done=self._show, worker=_WORKER)

    @staticmethod
    def _say(where: QLabel, text: str) -> None:
        where.setText(text)
        where.setVisible(bool(text))

    def _show(self, found: Pilot) -> None:
        self._pilot, table = found, found.table
        self._heading.setText(table.title)
        fields = [Field[Row]("", lambda it: it.name, stretch=True)]
        has_team = found.has_team
        fields += [
            Field(it.title, partial(Row.show, column=it), numeric=True, term=_TERMS.get(it.key, ""))
            for it in table.columns
            if has_team or it.key not in ("people_alpha", "passed")
        ]
        shown = RecordTable[Row]("Pilot", fields)
        self._figures.replaceWidget(self._table, shown)
        self._table.hide()
        self._table.deleteLater()
        self._table = shown
        shown.show_records(table.rows)
        shown.fit_height()
        here = self._session.study.question_id
        shown.select(lambda it: isinstance(it.link, Scored) and it.link.question_id == here)
        shown.opened.connect(self._review)
        shown.selected.connect(self._follow_row)
        for part in (shown, self._actions):
            part.setVisible(bool(table.rows))
        self._follow_row()
        first = _BEFORE_THE_PILOT if found.judged else _NOTHING_JUDGED
        notes = [*found.notes, *[first.format(noun=found.noun)] * (not table.rows)]
        self._say(self._notes, "\n".join(notes))
        self._method.setText("\n".join(table.footnotes()))
        self._say(self._outlook, found.outlook)
        left = counted(found.of_judged.items, f"judged {found.noun}")
        self._try.setText(caption(f"{'Go on with' if found.tried else 'Pilot on'} {left}"))
        self._follow_runner()

    def _show_method(self) -> None:
        self._method.show()
        self._errors.setFocus()
        self._how.hide()

    def _follow_runner(self) -> None:
        is_busy, found = self._session.runner.is_busy, self._pilot
        self._show_step(Step(self._session.runner.title, 0, 0))
        self._running.setVisible(is_busy)
        self._idle.setVisible(not is_busy)
        self._settings.setEnabled(not is_busy)
        self._try.setVisible(bool(found and found.of_judged.items))
        self._rest.setVisible(
            bool(found and found.of_rest.items and (found.tried or not found.judged))
        )
        primary = self._try if found and found.tried < found.judged else self._rest
        for each in (self._try, self._rest):
            each.setProperty("role", "primary" * (each is primary))
            each.style().polish(each)
        if is_busy:
            self._stop.setFocus()
        elif found:
            (primary if primary is self._try else self._errors).setFocus()

    def _show_step(self, step: Step) -> None:
        self._stage.setText(step.stage + f": {step.done:,} of {step.total:,}" * bool(step.total))
        self._bar.setRange(0, step.total)
        self._bar.setValue(step.done)

    def _show_problem(self, message: str) -> None:
        self._say(self._problem, message)
        self._session.runner.wanted.emit()  # so that no banner says it again

    def _edit(self, name: str) -> None:
        dialog = ConnectionDialog(self._session, self, name)

        def follow() -> None:
            self._list_models(dialog.name.text())
            self._say(self._outcome, dialog.note)

        dialog.accepted.connect(follow)
        dialog.open()

    def _go_on(self) -> None:
        assert self._pilot
        rest, limit = self._pilot.of_rest, self._limit.value()
        question = f"Code {counted(min(rest.items, limit or rest.items), self._pilot.noun)}?"
        then = "You can stop at any time, and go on later without paying twice."
        if dialogs.confirm(self, question, f"{self._pilot.outlook} {then}", "Code them"):
            self._run(everything=True)

    def _run(self, everything: bool = False) -> None:
        session = self._session
        self._problem.hide()
        self._say(self._outcome, "")
        with session.guard():
            name, stored = coding.language_model(session.study, self._name)
            if _has_agreed(self, session, connection := stored.checked()):
                agree(connection)
                arguments = name, everything, self._limit.value() or None
                session.run(f"Asking {name}", coding.code, *arguments, on_done=self._announce)

    def _announce(self, coded: coding.Coded) -> None:
        said = f"{coded.note} {coded.summary}".strip()
        self._session.notify(said)
        if isValid(self) and self.isVisible():  # it may have been closed meanwhile
            self._list_models(self._name)
            self._say(self._outcome, said)

    def _chosen(self) -> Scored | None:
        chosen = self._table.current() or next(iter(self._table.rows.records), None)
        return chosen.link if chosen and isinstance(chosen.link, Scored) else None

    def _follow_row(self) -> None:
        self._say(self._comparison, "")
        self._other.clear()
        self._other.addItem("Compare with…")
        if chosen := self._chosen():
            for rival in chosen.rivals:
                self._other.addItem(f"Compared with {rival}", rival)
        self._other.setVisible(self._other.count() > 1)

    def _compare(self) -> None:
        self._say(self._comparison, "")
        if (chosen := self._chosen()) and self._other.currentIndex():
            self._session.ask(
                compared,
                chosen,
                self._other.currentData(),
                on_done=partial(self._say, self._comparison),
                worker=_WORKER,
            )

    def _review(self) -> None:
        if chosen := self._chosen():
            self.accept()
            self._session.question_wanted.emit(chosen.question_id)
            self._session.errors_wanted.emit(chosen.errors)
