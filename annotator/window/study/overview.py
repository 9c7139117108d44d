"""The Study page's left side: what to do next, what has been imported, and what has been run."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, card, column, holder, label, row
from core.base.imports import on_first_use
from core.coding.codebook.questions import Question
from core.coding.rounds.team import excluded
from core.corpus.units import Unit
from core.status import NextStep, Status, Summary, status
from core.text.languages import ENGLISH, language_name

with on_first_use():
    from annotator.window import own_models
    from annotator.window.importing import commands as importing
    from annotator.window.study import feedback, remedies, running


class Overview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._counts = {
            name: label(role="title") for name in ("articles", "sentences", "debates", "speeches")
        }
        self._nouns = {name: label(name, "muted") for name in self._counts}
        self._design = button("", lambda: importing.change_unit_and_language(session, self), "link")
        self._types = label(role="small", wrap=True)
        self._predictions = label(wrap=True)
        self.next = NextCard(session)

        self._download = holder(
            row(
                button(
                    "Download the ConVote debates", lambda: importing.import_convote(session, self)
                ),
                STRETCH,
            )
        )

        grid = QGridLayout()
        for index, (name, count) in enumerate(self._counts.items()):
            grid.addLayout(column(count, self._nouns[name], spacing=0), *divmod(index, 2))
        corpus = card(
            row(label("Corpus", "heading"), STRETCH, label("Drop files here to import", "small")),
            grid,
            self._types,
            row(self._design, STRETCH),
            row(
                button("Import files…", lambda: importing.import_files(session, self)),
                button("Import a folder…", lambda: importing.import_folder(session, self)),
                STRETCH,
                spacing=6,
            ),
            self._download,
        )
        own = button("Your own models…", lambda: own_models.show_models(session, self), "link")
        models = card(
            row(label("Models", "heading"), STRETCH, own),
            self._predictions,
            row(
                button("Run the models", self._predict),
                button("Choose…", self._choose),
                STRETCH,
                spacing=6,
            ),
        )
        self.setLayout(column(self.next, corpus, models, spacing=12))
        session.runner.started.connect(self._wait)
        session.runner.ended.connect(self._stop_waiting)
        self._models = models
        self.setFixedWidth(max(300, corpus.sizeHint().width()))

    def show_summary(self, summary: Summary) -> None:
        for name, count in self._counts.items():
            count.setText(f"{getattr(summary.contents, name):,}")
        unit, language = summary.contents.unit, summary.contents.language
        self._nouns["sentences"].setText("judged whole" if unit is Unit.DOCUMENT else f"{unit}s")
        self._design.setText(f"{unit.noun.title()}s in {language_name(language)}…")
        self._design.setVisible((unit, language) != (Unit.SENTENCE, ENGLISH))
        self._download.setVisible(not summary.contents.debates)
        self._types.setText(summary.contents.types_in_words)
        self._types.setVisible(bool(summary.contents.articles))
        self._predictions.setText("\n".join(summary.predictions))
        self.next.refresh(summary)

    def _wait(self) -> None:
        self._models.setEnabled(False)

    def _stop_waiting(self) -> None:
        self._models.setEnabled(True)

    def _choose(self) -> None:
        running.choose_and_run(self._session, self)

    def _predict(self) -> None:
        running.run_the_best(self._session, self)


class NextCard(QWidget):
    """Advises on the next step. Only the steps that are easy to miss have a link."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._round = 0
        self._advice = label(wrap=True)
        self._unsettled: Question | None = None
        ways: dict[NextStep, tuple[str, Callable[[], object]]] = {
            NextStep.KEY: (
                "Write the key…",
                lambda: feedback.edit_answer_key(session, self, self._round),
            ),
            NextStep.FEEDBACK: (
                "Give feedback…",
                lambda: feedback.save_feedback(session, self, self._round),
            ),
            NextStep.RECODE: ("Second coding…", self._recode),
            NextStep.SETTLE: ("Settle them", self._settle),
        }
        self._buttons = {step: button(text, run, "link") for step, (text, run) in ways.items()}
        heading = row(label("Next", "heading"), STRETCH, *self._buttons.values())
        self.setLayout(column(card(heading, self._advice)))

    def refresh(self, summary: Summary) -> None:
        self._round = summary.rounds[-1].number if summary.rounds else 0
        if summary.has_many_judgments:
            self._show("Reading the judgments…", None)
            self._session.ask(status, summary, on_done=self._show_status)
        else:
            self._show_status(status(self._session.study, summary))

    def _show_status(self, found: Status) -> None:
        self._unsettled = found.question_to_settle
        self._show(f"{found.advice}.", found.next_step)

    def _show(self, advice: str, next_step: NextStep | None) -> None:
        self._advice.setText(advice)
        for step, way in self._buttons.items():
            way.setVisible(step is next_step)

    def _settle(self) -> None:
        if self._unsettled:
            self._session.question_wanted.emit(self._unsettled.id)
        self._session.page_wanted.emit("agreement")

    def _recode(self) -> None:
        names = [each.evaluator for each in excluded(self._session.study)]
        if remedies.ask_second_coding(self._session, self, names[0] if len(names) == 1 else ""):
            self.changed.emit()
