"""The settings of a new round, beside a ring that follows them before anything is drawn."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QPlainTextEdit, QSpinBox, QWidget

from annotator.window.session import Session
from annotator.window.study.ring import RingView, Seat
from annotator.window.study.topics import TopicList
from annotator.window.widgets.basics import STRETCH, button, choice, column, holder, row, scrolling
from core.annotation.ring import MOST_EVALUATORS, MOST_SENTENCES, Ring
from core.records.errors import Refusal
from core.records.rounds import PAPER_TEAM_SIZE, Protocol, Round, numbered_evaluators
from core.workflows import blocks


class Planner(QWidget):
    drawn = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        paper = Protocol()
        self._topics = TopicList(session)
        self._across = choice("With no topic, draw from")
        self._documents = _number("Documents for each topic", 1, MOST_SENTENCES, paper.documents)
        self._sentences = _number("Sentences from each document", 1, 1000, paper.sentences)
        self._team_size = _number("Evaluators", 2, MOST_EVALUATORS, PAPER_TEAM_SIZE)
        self._names = QPlainTextEdit(placeholderText="Optional: one name on each line")
        self._names.setAccessibleName("Names of the evaluators")
        self._names.setTabChangesFocus(True)
        self._names.setFixedHeight(4 * self.fontMetrics().height())
        self._overlap = _number("Overlap", 0, MOST_SENTENCES, paper.overlap or 0)
        self._everyone = QCheckBox("Everyone judges all")
        self._seed = _number("Seed", 0, 2**31 - 1, paper.seed)
        self._speeches = QCheckBox("Draw from speeches too")
        self._context = QCheckBox("Show the neighbouring sentences")
        self._practice = QCheckBox("Practice round: counts in no standard")
        self._ring = RingView()
        self._draw = button("Draw the blocks", self.draw, "primary")

        fields = scrolling(holder(column(self._form(), STRETCH)), "Settings of the round")
        fields.setFixedWidth(fields.widget().sizeHint().width() + 24)  # type: ignore[union-attr]
        self.setLayout(row(fields, column(self._ring, row(STRETCH, self._draw))))

        self._topics.changed.connect(self._preview)
        self._across.currentIndexChanged.connect(self._preview)
        self._names.textChanged.connect(self._count_names)
        for number in (self._documents, self._sentences, self._team_size, self._overlap):
            number.valueChanged.connect(self._preview)
        for box in (self._everyone, self._speeches):
            box.toggled.connect(self._preview)

    def refresh(self, last_round: Round | None) -> None:
        if last_round and not self._topics.topics and not self._typed_names():
            self._topics.set_topics(last_round.protocol.topics)
            team = (block.evaluator for block in last_round.blocks if not block.has_left)
            self._names.setPlainText("\n".join(team))
            self._seed.setValue(last_round.protocol.seed + 1)
        chosen = self._across.currentData()
        self._across.clear()
        self._across.addItem("all documents", "")
        for name in blocks.drawable_columns(self._session.study):
            self._across.addItem(f"each {name} evenly", name)
        self._across.setCurrentIndex(max(0, self._across.findData(chosen)))
        self._preview()

    def draw(self) -> None:
        self._session.run(
            "Drawing blocks",
            blocks.draw_blocks,
            self._protocol(),
            self._evaluators(),
            on_done=self._announce,
        )

    def _form(self) -> QFormLayout:
        form = QFormLayout()
        form.setContentsMargins(0, 0, 8, 0)
        form.addRow("Topics", self._topics)
        form.addRow("With no topic", self._across)
        form.addRow("Documents a topic", row(self._documents, STRETCH))
        form.addRow("Sentences of each", row(self._sentences, STRETCH))
        form.addRow("Evaluators", row(self._team_size, STRETCH))
        form.addRow("Their names", self._names)
        form.addRow("Shared with the next", row(self._overlap, self._everyone, STRETCH))
        form.addRow("Seed", row(self._seed, STRETCH))
        for box in (self._speeches, self._context, self._practice):
            form.addRow(box)
        return form

    def _protocol(self) -> Protocol:
        topics = self._topics.topics
        return Protocol(
            topics=topics,
            across="" if topics else self._across.currentData() or "",
            documents=self._documents.value(),
            sentences=self._sentences.value(),
            overlap=None if self._everyone.isChecked() else self._overlap.value(),
            seed=self._seed.value(),
            with_speeches=self._speeches.isChecked(),
            shows_context=self._context.isChecked(),
            is_practice=self._practice.isChecked(),
        )

    def _typed_names(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self._names.toPlainText().splitlines())))

    def _evaluators(self) -> tuple[str, ...]:
        """Whoever has no name yet gets a number."""
        named, size = self._typed_names(), self._team_size.value()
        return (named + numbered_evaluators(size)[len(named) :])[:size]

    def _count_names(self) -> None:
        if len(self._typed_names()) > 1:
            self._team_size.setValue(len(self._typed_names()))
        self._preview()

    def _preview(self) -> None:
        protocol, evaluators = self._protocol(), self._evaluators()
        self._across.setEnabled(not protocol.topics)
        self._overlap.setEnabled(protocol.overlap is not None)
        self._topics.count_against(protocol.documents, protocol.with_speeches)
        try:
            ring = blocks.preview_ring(self._session.study, protocol, len(evaluators))
        except Refusal as refusal:
            self._ring.show_ring(None, (), str(refusal))
            self._draw.setEnabled(False)
        else:
            self._ring.show_ring(ring, [Seat(name) for name in evaluators], _shape_in_words(ring))
            self._draw.setEnabled(True)

    def _announce(self, drawn: blocks.Drawn) -> None:
        number = drawn.round.number
        again = f"Round {number} was drawn with these settings. For another, change the seed."
        said = f"Drew round {number}." if drawn.is_new else again
        self._session.notify(said)
        self.drawn.emit(number)


def _number(name: str, least: int, most: int, start: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, value=start)
    box.setAccessibleName(name)
    box.setFixedWidth(84)
    return box


def _shape_in_words(ring: Ring) -> str:
    sizes = " or ".join(map(str, sorted({arc.size for arc in ring.arcs})))
    return (
        f"{ring.sentences:,} sentences\n{ring.evaluators} blocks of {sizes}\n{ring.shared:,} shared"
    )
