"""The cards that show an evaluation: a table or a plot, under a title and a menu."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QScrollArea, QWidget

from annotator.window import theme
from annotator.window.commands import EXPORT, Command, context_menu, menu_button
from annotator.window.results.scoring import GROUP, Scoring
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    Part,
    button,
    card,
    choice,
    column,
    explained,
    holder,
    label,
    row,
    wide,
)
from annotator.window.widgets.intervals import IntervalDelegate
from annotator.window.widgets.plot import PlotView
from annotator.window.widgets.record_table import (
    FIGURE,
    Field,
    Index,
    RecordModel,
    RecordTable,
)
from core.coding.judgments import Standard
from core.models.runs import ErrorsLink, Task
from core.models.scoring.published import SOURCE
from core.results import OUT_OF_DATE, headline, is_variant
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Column, Plot, Row, Table

STANDARD = "standard"
MOST_ROWS, ROWS_OF_LONG_TABLE = 100, 20
_INDENT = " " * 5
_TERMS = {
    "macro_f1": "Macro-F1",
    "rebel_accuracy": "Rebel",
    "recall": "Recall",
    "precision": "Precision",
    "balanced_accuracy": "Balanced accuracy",
}


class Cards(QScrollArea):
    """A column of cards, which is filled anew whenever the evaluations change."""

    def __init__(self, scoring: Scoring) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Tables")
        self._scoring = scoring
        self.exports: list[Command] = []
        """One for each table and plot on view."""
        self._standards: dict[str, object] = {}
        """By a table's title, the one that the user chose."""
        self._said: set[str] = set()
        self._cards = column(spacing=10)

    def clear(self) -> None:
        self.exports, self._said, self._cards = [], set(), column(spacing=10)
        place = self.verticalScrollBar().value()
        if old := self.takeWidget():
            old.deleteLater()  # one of its buttons may have asked for this
        self.setWidget(holder(column(self._cards, STRETCH)))
        self.verticalScrollBar().setValue(place)

    def add_task(self, task: Task, table: Table | None, *more: Command) -> QWidget:
        """A task's first card, which says when it was evaluated and has the ways to do that."""
        scoring = self._scoring
        scored, refusal = scoring.scored(task), scoring.refusals.get(task)
        state: list[Part] = [label("Not evaluated yet", "muted")]
        if scored and table:
            how = f", {scored.split.phrase}" if scored.split else ""
            when = datetime.fromisoformat(scored.made_at).astimezone()
            state = [label(f"Evaluated {when:%Y-%m-%d %H:%M}{how}", "small")]
            state += [label("Out of date", "warning")] * scored.is_stale
        below = [label(refusal, "warning", wrap=True)] if refusal else []
        commands = [*more, *scoring.commands(task)]
        if table is None:
            return self._add(scoring.tasks[task].title, state, commands, *below)
        return self.add_table(task, table, state, commands, below)

    def add_table(
        self,
        task: Task,
        table: Table,
        state: Sequence[Part] = (),
        more: Sequence[Command] = (),
        warnings: Sequence[Part] = (),
    ) -> QWidget:
        """If it covers several standards, a drop-down shows one at a time."""
        title, plain = table.title, table.without_codes()
        view = _FigureTable(plain, task, self._scoring)
        standards = dict.fromkeys(filter(None, (it.cells.get(STANDARD) for it in table.rows)))
        names = ((Standard(str(it)).full_name.removeprefix("the "), it) for it in standards)
        chooser = choice(f"Standard for {title}", ((a[0].upper() + a[1:], b) for a, b in names))
        chooser.setCurrentIndex(max(chooser.findData(self._standards.get(title)), 0))

        def show_rows() -> None:
            chosen = self._standards[title] = chooser.currentData()
            view.show_rows([it for it in plain.rows if it.cells.get(STANDARD) in (None, chosen)])

        show_rows()
        chooser.currentIndexChanged.connect(show_rows)
        notes = "\n\n".join(plain.footnotes())
        explain = partial(dialogs.report, self, "Method and notes", table.title, notes)
        save = partial(dialogs.save_table, self._scoring.session, self, table)
        self.exports.append(Command(EXPORT, f"{title}, as a table", save))
        commands = [
            Command(GROUP, "Method and Notes", explain, applies=lambda: notes),
            Command(GROUP, "Export This Table…", save),
            *more,
        ]
        errors = Command(GROUP, "Review Its Errors", view.open_errors, applies=view.errors)
        context_menu(view, lambda: [errors, *commands])
        pressing = tuple(it for it in plain.rows if _is_unscored(it) or not is_variant(it))
        lines: list[Part] = [_small(it) for it in replace(plain, rows=pressing).row_notes()]
        caution = plain.caution.removeprefix(OUT_OF_DATE).strip()  # the first card says that
        if caution and caution not in self._said:
            self._said.add(caution)
            lines.append(row(wide(_small(caution)), button("Method and notes", explain, "link")))
        choices = [explained(chooser, "Standard")] * (len(standards) > 1)
        made = self._add(title, [*state, STRETCH, *choices], commands, *warnings, view, *lines)
        view.setHidden(all(map(_is_unscored, table.rows)))
        return made

    def add_plot(self, plot: Plot) -> None:
        save = partial(dialogs.save_plot, self._scoring.session, self, plot)
        self.exports.append(Command(EXPORT, f"{plot.title}, as a figure", save))
        self._add(plot.title, [], [Command(GROUP, "Export This Figure…", save)], PlotView(plot))

    def _add(
        self, title: str, beside: Sequence[Part], commands: Sequence[Command], *parts: Part
    ) -> QWidget:
        menu = menu_button("⋯", lambda: commands, f"More for {title}")
        room = [] if STRETCH in beside else [STRETCH]
        made = card(row(label(title, "heading"), *beside, *room, menu, spacing=12), *parts)
        self._cards.addWidget(made)
        return made


class _Figures(RecordModel[Row]):
    """The last column says where a published figure is from, or else draws the headline."""

    def __init__(self, table: Table, names: Mapping[str, str]) -> None:
        name = Field[Row]("", lambda it: it.heading, colour=_name_colour, tip=_about)
        fields = [name, *(_field(it, names) for it in table.columns if it.key != STANDARD)]
        self._drawn = None if SOURCE in table.columns else headline(table)
        track = f"{_INDENT}{self._drawn.title}, from 0 to 1" if self._drawn else ""
        rest = [Field[Row](track, lambda _: "", stretch=True)] * (SOURCE not in table.columns)
        super().__init__(fields + rest)

    def data(self, index: Index, role: int = 0) -> Any:
        if role != FIGURE:
            return super().data(index, role)
        cell = self._drawn and self.records[index.row()].cells.get(self._drawn.key)
        is_drawn = isinstance(cell, Estimate) and cell.value is not None
        return (cell, QColor(theme.colours().accent)) if is_drawn else None


class _FigureTable(RecordTable[Row]):
    def __init__(self, table: Table, task: Task, scoring: Scoring) -> None:
        super().__init__(table.title, _Figures(table, scoring.tasks[task].class_names))
        self._scoring = scoring
        last = len(self.rows.fields) - 1
        self.setItemDelegateForColumn(last, IntervalDelegate(self, beside_text=False))
        self.opened.connect(self.open_errors)
        self.clicked.connect(self.open_errors)

    def show_rows(self, rows: list[Row]) -> None:
        self.show_records(rows)
        self.fit_height()
        if len(rows) > MOST_ROWS:  # it scrolls by itself, so that the cards below stay in reach
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
            self.setFixedHeight(self.height() * ROWS_OF_LONG_TABLE // len(rows))

    def errors(self) -> ErrorsLink | None:
        chosen = self.current()
        return chosen.link if chosen and isinstance(chosen.link, ErrorsLink) else None

    def open_errors(self) -> None:
        if errors := self.errors():
            self._scoring.open_errors(errors)


def _field(column: Column, names: Mapping[str, str]) -> Field[Row]:
    is_source = column == SOURCE
    indent = _INDENT * is_source

    def text(figures: Row) -> str:
        if column.key == "class":
            return names.get(figures.show(column), figures.show(column))
        is_blank = _is_unscored(figures) and column.unit is not Unit.TEXT and not column.is_quoted
        return "–" if is_blank else indent + figures.show(column)

    def reason(figures: Row) -> str:
        cell = figures.cells.get(column.key, "")
        return (cell.reason or figures.note) if isinstance(cell, Estimate) else cell

    return Field(
        indent + column.title,
        text,
        numeric=column.unit is not Unit.TEXT,
        stretch=is_source,
        colour=(lambda _: QColor(theme.colours().muted)) if is_source else None,
        tip=reason,
        term=_TERMS.get(column.key, ""),
    )


def _small(text: str) -> QWidget:
    return label(text, "small", wrap=True)


def _is_unscored(figures: Row) -> bool:
    """Whether its note stands in place of its figures."""
    return bool(figures.note) and figures.cells.get("count") == Estimate(0)


def _name_colour(figures: Row) -> QColor | None:
    """A row that leads to its errors looks like a link."""
    return QColor(theme.colours().accent) if figures.link else None


def _about(figures: Row) -> str:
    code = f"In lists and commands, it is “{figures.name}”." * (figures.heading != figures.name)
    return f"{code} {figures.note}".strip()
