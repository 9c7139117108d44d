"""What a planned round is drawn from, and how many documents that gives it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, column, label, row
from core.records.rounds import Protocol
from core.records.slices import Slice
from core.workflows.annotation.blocks import pool_sizes

PAUSE_MS = 150


class PoolRow(QWidget):
    """Names the slice, which is chosen on the Corpus page."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._slice = Slice()
        self._name = label(wrap=True)
        self._choose = button("Choose a part…", lambda: session.page_wanted.emit("corpus"), "link")
        self._whole = button("Use the whole corpus", self._widen, "link")
        self._matching = QCheckBox("Only the sentences that match")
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

    def show_for(self, protocol: Protocol) -> None:
        is_whole = self._slice == Slice()
        self._name.setText("the corpus" if is_whole else self._slice.describe())
        self._choose.setVisible(is_whole)
        self._whole.setVisible(not is_whole)
        can_match = protocol.topics or protocol.pool.query or protocol.pool.only_matching
        self._matching.setEnabled(bool(can_match))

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
