"""One task's tables, and the controls that evaluate it."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QScrollArea, QSpinBox, QTabBar, QWidget

from annotator.window import theme
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    Part,
    button,
    caption,
    card,
    choice,
    column,
    holder,
    label,
    row,
    toggle,
    wide,
)
from annotator.window.widgets.dialogs import save_plot, save_table
from annotator.window.widgets.empty import OrEmpty
from annotator.window.widgets.plot import PlotView
from annotator.window.widgets.record_table import (
    FIGURE,
    Field,
    Index,
    IntervalDelegate,
    RecordModel,
    RecordTable,
)
from core.corpus.units import unit_of
from core.evaluating import EvaluationRequest, evaluate
from core.findings.model_results import evaluation_plots, evaluation_tables
from core.models.runs import ErrorsLink, Task
from core.models.scoring.evaluations import Evaluation, Splitting, StoredEvaluation
from core.models.settings import Settings
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Column, Plot, Row, Table

QUESTIONS = {
    Task.DOCUMENTS: "Can a model tell editorials and letters from news and business articles?",
    Task.SENTENCES: "How well does each classifier label the sentences of each gold standard?",
    Task.WORDS: "Does word orientation get better with more seed words?",
    Task.POLARITY: "Is an opinion positive, negative or neutral? Scored on the gold standards.",
    Task.STANCE: "Who supports the bill? Each kind of link is added in turn.",
}
SPLITS: dict[Task, list[tuple[str, object]]] = {
    Task.DOCUMENTS: [("The fixed split, if any", Splitting.FIXED), ("Folds", Splitting.FOLDS)],
    Task.STANCE: [("Folds by debate", Splitting.FOLDS), ("The fixed split", Splitting.FIXED)],
}

STANDARD = "standard"
MOST_ROWS, ROWS_OF_LONG_TABLE = 100, 20

T = TypeVar("T", Table, Plot)


class TaskView(QWidget):
    def __init__(self, session: Session, task: Task, extra: QWidget | None = None) -> None:
        super().__init__()
        self._session = session
        self._task = task
        self._stored: Sequence[StoredEvaluation] = ()
        self._lexicon: Path | None = None
        self._seed_words: Path | None = None
        self._made = label(role="muted")
        self._stale = label("Out of date: the study has changed", "warning")
        self._split = choice("Split", SPLITS.get(task, ()))
        self._split.currentIndexChanged.connect(self._show_chosen)
        self._seed = QSpinBox(prefix="Seed ", maximum=99_999)
        self._seed.setAccessibleName("Seed")
        self._lexicon_button = button("Score on a word list…", self._choose_lexicon)
        self._seed_words_button = button("Own seed words…", self._choose_seed_words)
        self._area = QScrollArea(widgetResizable=True)
        self._area.setAccessibleName("Tables")
        self._content = OrEmpty(self._area, session.runner)

        options: list[Part] = [extra] if extra else []
        if task in SPLITS:
            options.append(self._split)
        if task is Task.WORDS:
            options += [self._lexicon_button, self._seed_words_button]
        run = button("Evaluate", self.evaluate, "primary")
        self.setLayout(
            column(row(self._made, self._stale, STRETCH, *options, self._seed, run), self._content)
        )

    def show_evaluations(self, stored: Sequence[StoredEvaluation]) -> None:
        """Take the task's evaluations, the oldest first. A new one comes into view."""
        seen, self._stored = {each.made_at for each in self._stored}, stored
        if stored and stored[-1].made_at not in seen:
            self._follow_settings(stored[-1].evaluation)
        self._show_chosen()

    def _show_chosen(self) -> None:
        """Show the evaluation on the chosen split, and never another under its name."""
        fitting = (None, self._split.currentData())
        stored = next((it for it in reversed(self._stored) if it.evaluation.split in fitting), None)
        self._stale.setVisible(bool(stored and stored.is_stale))
        if stored is None:
            self._made.clear()
            heading = "Not evaluated on this split yet" if self._stored else "Not evaluated yet"
            asked = unit_of(self._session.study).reword(QUESTIONS[self._task])
            self._content.show_empty(heading, asked, ("Evaluate now", self.evaluate))
            return
        made_at = datetime.fromisoformat(stored.made_at).astimezone()
        advice = " · evaluate again to list its errors" if stored.has_lost_predictions else ""
        self._made.setText(f"Evaluated {made_at:%Y-%m-%d %H:%M}{advice}")
        place = self._area.verticalScrollBar().value()
        self._area.setWidget(self._cards(stored.evaluation))
        self._area.verticalScrollBar().setValue(place)
        self._content.show_content()

    def _cards(self, evaluation: Evaluation) -> QWidget:
        tables = evaluation_tables(evaluation)
        main, *others = (self._table_card(it) for it in tables if not it.is_diagnostic)
        parts: list[Part] = [main, *map(self._plot_card, evaluation_plots(evaluation)), *others]
        if diagnostics := [it for it in tables if it.is_diagnostic]:
            folded = holder(column(*(self._table_card(it) for it in diagnostics)))
            folded.hide()
            titles = "; ".join(it.title for it in diagnostics)
            switch = toggle("Diagnostics", lambda: folded.setHidden(not folded.isHidden()))
            parts += [row(switch, wide(label(titles, "small", wrap=True))), folded]
        return holder(column(*parts, STRETCH, spacing=12))

    def _table_card(self, table: Table) -> QWidget:
        return table_card(table, self._session, self._export_button(save_table, table))

    def _export_button(self, save: Callable[[Session, QWidget, T], None], shown: T) -> QWidget:
        def export() -> None:
            question = "Export figures that are out of date?"
            consequence = "The study has changed since they were worked out. Evaluate renews them."
            if self._stale.isHidden() or dialogs.confirm(self, question, consequence, "Export"):
                save(self._session, self, shown)

        return button("Export…", export, "link")

    def _plot_card(self, plot: Plot) -> QWidget:
        export = self._export_button(save_plot, plot)
        return card(row(label(plot.title, "heading"), STRETCH, export), PlotView(plot))

    def _follow_settings(self, evaluation: Evaluation) -> None:
        """Set the controls to the settings of the evaluation on view."""
        self._split.setCurrentIndex(max(self._split.findData(evaluation.split), 0))
        self._seed.setValue(int(evaluation.settings.get("seed", 0)))

    def evaluate(self) -> None:
        split = self._split.currentData()
        settings = Settings(seed=self._seed.value(), seed_words=self._seed_words)
        request = EvaluationRequest(
            self._task, Splitting(split) if split else None, settings, self._lexicon
        )
        self._session.run("Evaluating", evaluate, request)

    def _choose_lexicon(self) -> None:
        self._lexicon = self._word_list()
        name = self._lexicon.name if self._lexicon else "a word list…"
        self._lexicon_button.setText(caption(f"Score on {name}"))

    def _choose_seed_words(self) -> None:
        self._seed_words = self._word_list()
        said = f"Seeds from {self._seed_words.name}" if self._seed_words else "Own seed words…"
        self._seed_words_button.setText(caption(said))

    def _word_list(self) -> Path | None:
        """Ask for a word list. Two files, positive and negative, are read as their folder."""
        paths = dialogs.files_to_open(self, "A list of positive and negative words")
        return paths[0].parent if len(paths) > 1 else next(iter(paths), None)


def table_card(table: Table, session: Session, export: QWidget) -> QWidget:
    """The card for a table. If it covers several standards, tabs show one at a time."""
    standards = list(dict.fromkeys(filter(None, (each.cells.get(STANDARD) for each in table.rows))))
    view = _FigureTable(
        table, [it for it in table.columns if it.key != STANDARD], session.errors_wanted.emit
    )
    tabs = QTabBar(expanding=False)
    tabs.setAccessibleName(f"Standard for {table.title}")
    for standard in map(str, standards):
        tabs.addTab(f"Standard {standard.upper()}" if len(standard) == 1 else standard.title())

    def show_rows() -> None:
        shown = (None, "", *standards[tabs.currentIndex() :][:1])
        view.show_rows([each for each in table.rows if each.cells.get(STANDARD) in shown])

    show_rows()
    tabs.currentChanged.connect(show_rows)
    title = row(label(table.title, "heading", wrap=True), spacing=16)
    title.setStretch(0, 1)
    if any(each.link for each in table.rows):
        title.addWidget(label("Click a blue row for its errors", "small"))
    if standards:
        title.addWidget(tabs)
    title.addWidget(export)
    return card(title, view, *(label(line, "small", wrap=True) for line in table.footnotes()))


class _Figures(RecordModel[Row]):
    def __init__(self, table: Table, columns: list[Column]) -> None:
        name = Field[Row]("", lambda it: it.name, colour=_name_colour, tip=lambda it: it.note)
        super().__init__([name, *map(_field, columns), Field("", lambda _: "", stretch=True)])
        self.headline = next((it for it in columns if _has_intervals(table, it)), None)

    def data(self, index: Index, role: int = 0) -> Any:
        if role != FIGURE:
            return super().data(index, role)
        cell = self.headline and self.records[index.row()].cells.get(self.headline.key)
        is_drawn = isinstance(cell, Estimate) and cell.value is not None
        return (cell, QColor(theme.colours().accent)) if is_drawn else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_plot = section == len(self.fields) - 1 and role == Qt.ItemDataRole.DisplayRole
        if is_plot and self.headline:
            return f"     {self.headline.title}, on a scale from 0 to 1"
        return super().headerData(section, orientation, role)


class _FigureTable(RecordTable[Row]):
    def __init__(
        self, table: Table, columns: list[Column], open_errors: Callable[[ErrorsLink], object]
    ) -> None:
        super().__init__(table.title, _Figures(table, columns))
        self._open_errors = open_errors
        self.setItemDelegateForColumn(len(columns) + 1, IntervalDelegate(self, beside_text=False))
        self.opened.connect(self._open)
        self.clicked.connect(self._open)

    def show_rows(self, rows: list[Row]) -> None:
        self.show_records(rows)
        self.fit_height()
        if len(rows) > MOST_ROWS:  # it scrolls by itself, so that the cards below stay in reach
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
            self.setFixedHeight(self.height() * ROWS_OF_LONG_TABLE // len(rows))

    def _open(self) -> None:
        if (chosen := self.current()) and isinstance(chosen.link, ErrorsLink):
            self._open_errors(chosen.link)


def _field(column: Column) -> Field[Row]:
    return Field(
        column.title,
        partial(Row.show, column=column),
        numeric=column.unit is not Unit.TEXT,
        tip=partial(_reason, column=column),
    )


def _has_intervals(table: Table, column: Column) -> bool:
    cells = (each.cells.get(column.key) for each in table.rows)
    return any(isinstance(cell, Estimate) and cell.interval for cell in cells)


def _name_colour(figures: Row) -> QColor | None:
    """A row that leads to its errors looks like a link."""
    return QColor(theme.colours().accent) if figures.link else None


def _reason(figures: Row, column: Column) -> str:
    cell = figures.cells.get(column.key)
    return (cell.reason if isinstance(cell, Estimate) else "") or figures.note
