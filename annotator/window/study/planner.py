"""The settings of a new round, beside a ring that follows them before anything is drawn."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from operator import attrgetter

from PySide6.QtCore import QObject, QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from annotator.window.session import Session
from annotator.window.study.ring import RingView, Seat
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    choice,
    column,
    holder,
    label,
    row,
    scrolling,
    toggle,
)
from core.base.errors import Refusal
from core.base.wording import counted, shortened
from core.coding.rounds import drawing
from core.coding.rounds.drawing import pool_sizes
from core.coding.rounds.protocol import PAPER_TEAM_SIZE, Protocol, numbered_evaluators
from core.coding.rounds.ring import MOST_EVALUATORS, MOST_SENTENCES, Ring
from core.corpus.slices import KIND, Slice
from core.corpus.units import Unit, unit_of
from core.status import Status

PAUSE_MS = 150


class Planner(QWidget):
    drawn = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        paper = Protocol()
        self._suggested: int | None = paper.documents
        self._fitting = paper.documents
        self._proposed = paper
        self._unit = Unit.SENTENCE
        self._topics = TopicList()
        self._pool = PoolRow(session)
        self._sizes = PoolSizes(session, self)
        self._across = choice("With no topic, draw from")
        self._documents = _number("Documents for each topic", 1, MOST_SENTENCES, paper.documents)
        self._for_each, self._from_each = label(), label()
        self._sentences = _number("Sentences from each document", 1, 1000, paper.sentences)
        self._team_size = _number("Evaluators", 1, MOST_EVALUATORS, PAPER_TEAM_SIZE)
        self._names = QPlainTextEdit(placeholderText="Optional: one name on each line")
        self._names.setAccessibleName("Names of the evaluators")
        self._names.setTabChangesFocus(True)
        self._names.setFixedHeight(4 * self.fontMetrics().height())
        self._overlap = _number("Overlap", 0, MOST_SENTENCES, paper.overlap or 0)
        self._everyone = QCheckBox("Everyone judges all")
        self._sharing = row(self._overlap, self._everyone, STRETCH)
        self._common = _number("Common set", 0, MOST_SENTENCES, paper.common)
        self._seed = _number("Seed", 0, 2**31 - 1, paper.seed)
        self._speeches = QCheckBox("Draw from speeches too")
        self._context = QCheckBox()
        self._practice = QCheckBox("Practice round: counts in no standard")
        self._more = toggle("More settings", self._preview, "link")
        self._has_debates, self._is_first = False, True
        self._ring = RingView()
        self._draw = button("Draw the blocks", self.draw, "primary")

        self._fields = self._form()
        fields = scrolling(holder(column(self._fields, STRETCH)), "Settings of the round")
        self._follow_unit()  # a row that is shown before it has a parent becomes a window
        fields.setFixedWidth(fields.widget().sizeHint().width() + 24)  # type: ignore[union-attr]
        self.setLayout(row(fields, column(self._ring, row(STRETCH, self._draw))))

        self._pool.changed.connect(self._preview)
        self._sizes.counted.connect(self._preview)
        self._topics.changed.connect(self._preview)
        self._across.currentIndexChanged.connect(self._preview)
        self._names.textChanged.connect(self._count_names)
        for number in (
            self._documents,
            self._sentences,
            self._team_size,
            self._overlap,
            self._common,
        ):
            number.valueChanged.connect(self._preview)
        for box in (self._everyone, self._speeches):
            box.toggled.connect(self._preview)

    def refresh(self, found: Status) -> None:
        last_round = found.rounds[-1] if found.rounds else None
        self._has_debates, self._is_first = bool(found.contents.debates), not found.rounds
        if not found.contents.articles:
            self._speeches.setChecked(True)
        if last_round and not self._topics.topics and not self._typed_names():
            self._topics.set_topics(last_round.protocol.topics)
            team = [it.evaluator for it in last_round.blocks if not (it.has_left or it.is_excluded)]
            self._team_size.setValue(len(team) or PAPER_TEAM_SIZE)
            self._names.setPlainText("\n".join(team))
            self._seed.setValue(last_round.protocol.seed + 1)
        self._follow_unit()
        self._fitting = drawing.usual_documents(self._session.study)
        self._sizes.forget()
        self._offer_columns(self._across.currentData() or "")

    def showEvent(self, event: QShowEvent) -> None:
        self._preview()  # nothing is counted while it is out of view

    def propose(self, protocol: Protocol) -> None:
        """Fill in the form from a proposed protocol. The evaluators stay as they are."""
        self._suggested, self._proposed = None, protocol
        self._topics.set_topics(protocol.topics)
        self._pool.slice = protocol.pool
        self._documents.setValue(protocol.documents)
        self._sentences.setValue(protocol.sentences)
        self._overlap.setValue(protocol.overlap or 0)
        self._common.setValue(protocol.common)
        self._seed.setValue(protocol.seed)
        self._speeches.setChecked(protocol.with_speeches)
        self._practice.setChecked(False)
        self._offer_columns(protocol.across)
        self._draw.setFocus()

    def _offer_columns(self, chosen: str) -> None:
        names = [*drawing.drawable_columns(self._session.study), *filter(None, [chosen])]
        with QSignalBlocker(self._across):
            self._across.clear()
            self._across.addItem("any documents", "")
            for name in dict.fromkeys(names):
                self._across.addItem(f"each {name} evenly", name)
            self._across.setCurrentIndex(self._across.findData(chosen))
        self._preview()

    def draw(self) -> None:
        self._session.run(
            "Drawing blocks",
            drawing.draw_blocks,
            self._protocol(),
            self._evaluators(),
            on_done=self._announce,
        )

    def _form(self) -> QFormLayout:
        form = QFormLayout()
        form.setContentsMargins(0, 0, 8, 0)
        form.addRow("Draw from", self._pool)
        form.addRow("Topics", self._topics)
        form.addRow("With no topic", self._across)
        form.addRow("Documents", row(self._documents, self._for_each, STRETCH))
        form.addRow(self._from_each, row(self._sentences, label("from each document"), STRETCH))
        form.addRow("Evaluators", row(self._team_size, STRETCH))
        form.addRow("Their names", self._names)
        form.addRow("Shared with the next", self._sharing)
        form.addRow(self._practice)
        form.addRow(row(self._more, STRETCH))
        form.addRow("Judged by everyone", self._common)
        form.addRow("Seed", self._seed)
        for box in (self._speeches, self._context):
            form.addRow(box)
        return form

    def _follow_unit(self) -> None:
        self._unit = unit = unit_of(self._session.study)
        self._from_each.setText(f"{unit.noun.title()}s")
        is_whole = unit is Unit.DOCUMENT
        context = "headlines" if is_whole else f"neighbouring {unit.noun}s"
        self._context.setText(f"Show the {context}")
        self._pool.show_unit(unit)
        self._fields.setRowVisible(self._from_each, not is_whole)

    def _protocol(self) -> Protocol:
        topics = self._topics.topics
        typed = Protocol(
            topics=topics,
            across="" if topics else self._across.currentData() or "",
            documents=self._documents.value(),
            sentences=self._sentences.value(),
            overlap=None if self._everyone.isChecked() else self._overlap.value(),
            seed=self._seed.value(),
            with_speeches=self._speeches.isChecked(),
            shows_context=self._context.isChecked(),
            is_practice=self._practice.isChecked(),
            pool=self._pool.slice,
            common=0 if self._everyone.isChecked() else self._common.value(),
        ).for_unit(self._unit)
        sampled = attrgetter("topics", "across", "documents", "sentences", "pool")
        is_as_proposed = sampled(typed) == sampled(self._proposed)
        return replace(typed, quotas=self._proposed.quotas) if is_as_proposed else typed

    def _typed_names(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self._names.toPlainText().splitlines())))

    def _evaluators(self) -> tuple[str, ...]:
        """The evaluators' names: those typed, and then numbered ones to fill the team."""
        named, size = self._typed_names(), self._team_size.value()
        return (named + numbered_evaluators(size)[len(named) :])[:size]

    def _count_names(self) -> None:
        if len(self._typed_names()) > 1:
            self._team_size.setValue(len(self._typed_names()))
        self._preview()

    def _suggest_documents(self) -> None:
        """Suggest a number of documents that suits the corpus, until the user sets one."""
        if self._documents.value() != self._suggested:
            self._suggested = None
            return
        protocol = self._protocol()
        is_divided = protocol.topics or protocol.across
        self._suggested = Protocol().documents if is_divided else self._fitting
        with QSignalBlocker(self._documents):
            self._documents.setValue(self._suggested)

    def _preview(self) -> None:
        self._suggest_documents()
        protocol, evaluators = self._protocol(), self._evaluators()
        self._fields.setRowVisible(self._across, not protocol.topics)
        part = "topic" if protocol.topics else shortened(protocol.across, 16)
        each = f"at most, as each {part} needs" if protocol.quotas else f"for each {part}"
        self._for_each.setText(each if part else "in all")
        for box in (self._overlap, self._common):
            box.setEnabled(protocol.overlap is not None)
        self._show_rows(is_team=len(evaluators) > 1)
        self._pool.show_for(protocol)
        self._speeches.setEnabled(not protocol.pool.values_of(KIND))
        sizes = self._sizes.of(protocol)
        self._topics.show_counts(sizes or {}, protocol.documents)
        if protocol.across and sizes is None:
            self._ring.show_ring(None, (), "Counting…")
            return
        try:
            ring = drawing.planned_ring(protocol, len(evaluators), len(sizes or ()), self._unit)
        except Refusal as refusal:
            self._ring.show_ring(None, (), refusal.message)
            self._draw.setEnabled(False)
        else:
            seats = [Seat(name) for name in evaluators]
            words = _shape_in_words(ring) + "\nor fewer, if too few are left" * (not self._is_first)
            self._ring.show_ring(ring if len(seats) > 1 else None, seats, words)
            self._draw.setEnabled(True)

    def _show_rows(self, is_team: bool) -> None:
        """A rare setting is shown on request, and whenever it is in force."""
        more, show = self._more.isChecked(), self._fields.setRowVisible
        show(self._sharing, is_team)
        show(self._common, is_team and (more or self._common.value() > 0))
        show(self._seed, more)
        show(self._speeches, self._has_debates and (more or self._speeches.isChecked()))
        show(self._context, more or self._context.isChecked() or self._unit is Unit.DOCUMENT)

    def _announce(self, drawn: drawing.Drawn) -> None:
        number = drawn.round.number
        again = f"Round {number} was drawn with these settings. For another, change the seed."
        said = f"Drew round {number}. {drawn.about_shortfall}".strip() if drawn.is_new else again
        self._session.notify(said)
        self._more.setChecked(self._more.isChecked() or not drawn.is_new)
        self._practice.setChecked(False)  # or the main round would count in no standard
        self.drawn.emit(number)


def _number(name: str, least: int, most: int, start: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, value=start)
    box.setAccessibleName(name)
    box.setFixedWidth(84)
    return box


def _shape_in_words(ring: Ring) -> str:
    if ring.evaluators == 1:
        return f"One block of {ring.sentences:,} {ring.noun}s"
    sizes = " or ".join(map(str, sorted(set(ring.sizes))))
    count = counted(ring.evaluators, "block")
    common = f", {ring.common:,} by everyone" if ring.common else ""
    return f"{ring.sentences:,} {ring.noun}s\n{count} of {sizes}\n{ring.shared:,} shared" + common


class PoolRow(QWidget):
    """Names the slice, which is chosen on the Corpus page."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._slice = Slice()
        self._name = label(wrap=True)
        self._choose = button("Choose a part…", lambda: session.page_wanted.emit("corpus"), "link")
        self._whole = button("Use the whole corpus", self._widen, "link")
        self._matching, self._has_parts = QCheckBox(), True
        self._matching.clicked.connect(self.changed)
        links = row(self._name, self._choose, STRETCH)
        self.setLayout(column(links, row(self._whole, STRETCH), self._matching, spacing=2))

    @property
    def slice(self) -> Slice:
        return replace(self._slice, only_matching=self._matching.isChecked())

    @slice.setter
    def slice(self, chosen: Slice) -> None:
        self._slice = replace(chosen, only_matching=False)
        self._matching.setChecked(chosen.only_matching)

    def show_unit(self, unit: Unit) -> None:
        self._matching.setText(f"Only the {unit.noun}s that match")
        self._has_parts = unit is not Unit.DOCUMENT

    def show_for(self, protocol: Protocol) -> None:
        is_whole = self._slice == Slice()
        self._name.setText("the corpus" if is_whole else self._slice.describe())
        self._choose.setVisible(is_whole)
        self._whole.setVisible(not is_whole)
        can_match = protocol.topics or protocol.pool.query or protocol.pool.only_matching
        self._matching.setVisible(self._has_parts and bool(can_match))

    def _widen(self) -> None:
        self._slice = Slice()
        self.changed.emit()


class PoolSizes(QObject):
    """Counts in the background, since a common word in a large corpus takes seconds."""

    counted = Signal()

    def __init__(self, session: Session, planner: QWidget) -> None:
        super().__init__(planner)
        self._session, self._planner = session, planner
        self._wanted = Protocol()
        self._known: dict[Protocol, dict[str, int]] = {}
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._ask)

    def of(self, protocol: Protocol) -> dict[str, int] | None:
        """The documents of each topic or value, or None until they have been counted."""
        self._wanted = Protocol(
            protocol.topics,
            protocol.across,
            with_speeches=protocol.with_speeches,
            pool=replace(protocol.pool, only_matching=False),
        )
        if self._wanted not in self._known and (protocol.topics or protocol.across):
            self._pause.start()
        return self._known.get(self._wanted)

    def forget(self) -> None:
        self._known.clear()

    def _ask(self) -> None:
        if self._planner.isVisible():
            self._session.ask(pool_sizes, self._wanted, on_done=partial(self._take, self._wanted))

    def _take(self, protocol: Protocol, sizes: dict[str, int]) -> None:
        self._known[protocol] = sizes
        self.counted.emit()


class TopicList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[tuple[QLineEdit, QLabel]] = []
        self._layout = column(spacing=4)
        self._shortage = label(role="warning")
        self._shortage.hide()
        self.setLayout(column(self._layout, self._shortage, spacing=4))
        self._add_line()

    @property
    def topics(self) -> tuple[str, ...]:
        return tuple(filter(None, (field.text().strip() for field, _ in self._lines)))

    def set_topics(self, topics: tuple[str, ...]) -> None:
        for field, _ in self._lines:
            field.clear()
        for place, topic in enumerate(topics):
            self._lines[place][0].setText(topic)

    def show_counts(self, matches: Mapping[str, int], needed: int) -> None:
        """Show each topic's number of matches, if known, and warn of those with too few."""
        for field, count in self._lines:
            found = matches.get(field.text().strip()) if field.text().strip() else None
            warning = "⚠ " if found is not None and found < needed else ""
            count.setText("" if found is None else warning + counted(found, "match", "matches"))
        self._shortage.setText(f"Each topic needs {needed:,} documents.")
        self._shortage.setVisible(any(matches.get(it, needed) < needed for it in self.topics))

    def _add_line(self) -> None:
        hint = "Another topic" if self._lines else "Such as: gun control"
        field, count = QLineEdit(placeholderText=hint), label(role="muted")
        field.setAccessibleName(f"Topic {len(self._lines) + 1}")
        field.textChanged.connect(self._edited)
        field.returnPressed.connect(self.focusNextChild)
        count.setMinimumWidth(count.fontMetrics().horizontalAdvance("00,000 matches"))
        self._layout.addLayout(row(field, count))
        if self._lines:
            self.setTabOrder(self._lines[-1][0], field)
        self._lines.append((field, count))

    def _edited(self) -> None:
        if self._lines[-1][0].text():
            self._add_line()
        last = max((place for place, it in enumerate(self._lines) if it[0].text()), default=-1)
        for place, line in enumerate(self._lines):
            for widget in line:
                widget.setVisible(place <= last + 1)
        self.changed.emit()
