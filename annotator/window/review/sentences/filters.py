"""The choice of models, and the filters. While open, they replace the sentence's details."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QFrame, QGridLayout, QLayout, QWidget

from annotator.window.keyboard import KeepTyping
from annotator.window.review.sentences import wording
from annotator.window.review.sentences.feed import CurrentView
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, column, label, row, wide
from annotator.window.widgets.eliding import Chooser
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import NONE
from core.models.review.browsing import FilterOptions, Listing, choices
from core.models.review.view import Show
from core.models.runs import Task

_OTHER_MODELS = "run the other models…"
_TITLES = {
    "model": "Model",
    "second": "Second model",
    "level": "Level",
    "cell": "Confusion",
    "predicted": "Predicted",
    "topic": "Topic",
    "source": "Source",
    "tag": "Tag",
    "order": "Order",
}
"""Each control's title, by the field of `View`, or the column of its slice, that it sets."""


class ValueBox(Chooser):
    """Keeps its values on the Python side, where Qt can't turn an enum into a string."""

    chosen = Signal(object)

    def __init__(self, name: str, characters: int = 9) -> None:
        super().__init__(name, characters)
        self._values: list[object] = []
        self.activated.connect(lambda index: self.chosen.emit(self._values[index]))

    def show_values(self, options: Iterable[tuple[Any, str]], current: object) -> None:
        """`options` are values with their texts."""
        texts = dict(options)
        texts.setdefault(current, str(current))
        if [self.itemText(index) for index in range(self.count())] != list(texts.values()):
            self.clear()
            self.addItems(list(texts.values()))
        self._values = list(texts)
        self.setCurrentIndex(self._values.index(current))


class FilterPanel(QFrame):
    closed = Signal()
    models_wanted = Signal()

    def __init__(self, session: Session, current: CurrentView) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._current = session, current
        self._listing: Listing | None = None
        self._choices = FilterOptions([], [], {})
        self._boxes = {field: self._box(field, title) for field, title in _TITLES.items()}
        self._lowest, self._highest = map(self._bound, ("Least confidence", "Most confidence"))

        controls: list[tuple[str, QWidget | QLayout]] = [
            *((_TITLES[field], box) for field, box in self._boxes.items()),
            ("Sure", row(wide(self._lowest), label("to", "muted"), wide(self._highest), spacing=4)),
        ]
        grid = QGridLayout()
        for index, (title, control) in enumerate(controls):
            line, side = divmod(index, 2)
            grid.addWidget(label(title, "muted"), line, 2 * side)
            grid.addLayout(row(control), line, 2 * side + 1)
            grid.setColumnStretch(2 * side + 1, 1)
        clear = button("Clear filters", self._clear, "link")
        done = button("Done", self.closed.emit)
        self._tag_counts = label("", "small", wrap=True)
        self.setLayout(
            column(grid, self._tag_counts, STRETCH, row(clear, STRETCH, done), margin=12)
        )
        self.setFocusProxy(self._boxes["model"])
        KeepTyping(self)

    def ask_for_choices(self) -> None:
        """Load the options in the background, since finding the sources reads every document."""
        if not self.isHidden():
            self._session.ask(choices, on_done=self._take_choices)

    def show_listing(self, listing: Listing) -> None:
        self._listing = listing
        view, status, found = self._current.view, self._current.status, self._choices
        question = listing.question
        coarse = (question.class_of(each, Level.COARSE) or each for each in listing.classes)
        predictable = dict.fromkeys([*coarse, *listing.classes, *[NONE] * question.is_multiple])
        levels = wording.level_names(question)
        cells = sorted(listing.confusion.items(), key=lambda it: (not it[0].is_error, -it[1]))
        if view.cell and view.cell not in listing.confusion:
            cells.append((view.cell, 0))
        options: dict[str, Iterable[tuple[Any, str]]] = {
            "model": [(it, wording.model_name(it, status)) for it in (*status.choices, view.model)],
            "second": [
                (None, "none"),
                *(
                    (it, wording.model_name(it, status))
                    for it in status.comparable_with(view.model)
                ),
                *[(_OTHER_MODELS, _OTHER_MODELS)] * (view.model.task is Task.SENTENCES),
            ],
            "level": levels.items() or [(view.level, "labels")],
            "cell": [
                (None, "any"),
                *((c, f"{wording.cell_name(question, c)} ({n:,})") for c, n in cells),
            ],
            "predicted": [(None, "any"), *((p, question.short_name(p)) for p in predictable)],
            "topic": [("", "any"), *((topic, topic) for topic in found.topics)],
            "source": [((), "any"), *(((source,), source) for source in found.sources)],
            "tag": [("", "any"), *((tag, f"{tag} ({n:,})") for tag, n in found.tags.items())],
            "order": wording.ORDERS.items(),
        }
        self._boxes["level"].setEnabled(bool(levels))
        self._boxes["second"].setEnabled(bool(status.model) and view.show is not Show.TEACH)
        self._tag_counts.setText(wording.tag_summary(found.tags))
        source = view.slice.values_of("source")
        for field, box in self._boxes.items():
            box.show_values(options[field], source if field == "source" else getattr(view, field))
        for bound, value in zip((self._lowest, self._highest), view.confidence, strict=True):
            if bound.value() != value:  # spare what is being typed
                with QSignalBlocker(bound):
                    bound.setValue(value)

    def _take_choices(self, found: FilterOptions) -> None:
        self._choices = found
        if self._listing:
            self.show_listing(self._listing)

    def _box(self, field: str, title: str) -> ValueBox:
        box = ValueBox(title)
        box.chosen.connect(lambda value: self._choose(field, value))
        return box

    def _bound(self, name: str) -> QDoubleSpinBox:
        bound = QDoubleSpinBox(maximum=1, singleStep=0.05, decimals=2)
        bound.setAccessibleName(name)
        bound.setKeyboardTracking(False)
        bound.valueChanged.connect(
            lambda: self._choose("confidence", (self._lowest.value(), self._highest.value()))
        )
        return bound

    def _clear(self) -> None:
        self._current.show(self._current.view.unfiltered())

    def _choose(self, field: str, value: Any) -> None:
        if field == "second" and isinstance(value, str):
            self.models_wanted.emit()
            value = self._current.view.second
        if field == "source":
            field, value = "slice", self._current.view.slice.where(field, value)
        view = replace(self._current.view, **{field: value})
        if field == "level":
            view = replace(view, cell=None)
        if field == "model":
            level = Level.FINE if value.task is Task.POLARITY else view.level
            view = replace(view, cell=None, predicted=None, previous=None, level=level)
        is_error = self._listing is not None and view.cell in self._listing.errors
        if view.cell and not (view.show.needs_gold and is_error):
            view = replace(view, show=Show.JUDGED)
        self._current.show(view)
