"""The overview of the list, and where it and the other panels stand in a wide or a narrow pane."""

from enum import Enum
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from annotator.window import memory
from annotator.window.review.sentences.diagnosis import Diagnosis
from annotator.window.review.sentences.teaching import TeachingProgress
from annotator.window.session import Session
from annotator.window.widgets.basics import column, holder, row, toggle
from core.models.review.browsing import Listing
from core.models.review.view import Show, View

PANEL_WIDTH, DRAWER_HEIGHT = 450, 250
TALL = 800
"""A narrow pane of this height has room for the list and for an open drawer."""
_DRAWER = "review/drawer"


class ListOverview(QWidget):
    view_wanted = Signal(View)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._diagnosis, self.progress = Diagnosis(session), TeachingProgress(session)
        self._diagnosis.view_wanted.connect(self.view_wanted)
        self.progress.view_wanted.connect(self.view_wanted)
        self.setLayout(column(self._diagnosis, self.progress))

    def has_something_on(self, listing: Listing) -> bool:
        show = listing.view.show
        if show.needs_gold:
            return bool(listing.confusion)
        return show is Show.TEACH or (show is Show.CHANGED and self.progress.has_moves)

    def show_listing(self, listing: Listing) -> None:
        part = self._diagnosis if listing.view.show.needs_gold else self.progress
        for each in (self._diagnosis, self.progress):
            each.setVisible(each is part)
        part.show_listing(listing)
        self.setFocusProxy(part)


class SidePanel(Enum):
    """The panels from top to bottom. Each value is the text of the panel's switch."""

    OVERVIEW = "Overview"
    DETAILS = "Why"
    FILTERS = "Filters"


class Arrangement(QSplitter):
    """A wide pane shows the overview above the details or the filters, and a narrow one either."""

    rearranged = Signal()

    def __init__(self, sentences: QWidget, panels: dict[SidePanel, QWidget]) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self._panels = panels
        self._side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        for panel in SidePanel:
            self._side.addWidget(panels[panel])
        self._side.setSizes([2750, 2750, 2750])
        self.addWidget(sentences)
        self.addWidget(self._side)
        self.setStretchFactor(0, 1)
        self._switches = {
            it: toggle(it.value, partial(self.toggle, it), "link")
            for it in (SidePanel.OVERVIEW, SidePanel.DETAILS)
        }
        self.switches = holder(row(*self._switches.values(), spacing=0))
        self._is_wide = self._is_tall = self._is_filtering = False
        self._offered = dict.fromkeys(self._switches, False)
        self._chosen = memory.settings().value(_DRAWER)
        """The name of the drawer's panel, nothing for a shut drawer, or None to go by the room."""
        self._side.hide()

    def is_open(self, panel: SidePanel) -> bool:
        if panel is SidePanel.FILTERS:
            return self._is_filtering
        if not self._offered[panel]:
            return False
        if self._is_wide:
            return panel is SidePanel.OVERVIEW or not self._is_filtering
        usual = SidePanel.DETAILS.name * self._is_tall
        chosen = usual if self._chosen is None else self._chosen
        return not self._is_filtering and panel.name == chosen

    def fit(self, is_wide: bool, height: int) -> None:
        if (is_wide, height >= TALL) != (self._is_wide, self._is_tall):
            self._is_wide, self._is_tall = is_wide, height >= TALL
            self.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)
            self._arrange(resize=True)

    def offer(self, overview: bool, details: bool) -> None:
        """Say which panels have something to show."""
        self._offered = {SidePanel.OVERVIEW: overview, SidePanel.DETAILS: details}
        self._arrange()

    def open(self, panel: SidePanel) -> None:
        if not self.is_open(panel):
            self.toggle(panel)

    def close_filters(self) -> None:
        if self._is_filtering:
            self.toggle(SidePanel.FILTERS)

    def toggle(self, panel: SidePanel) -> None:
        if panel is not SidePanel.FILTERS and not self._is_wide:
            self._chosen = "" if self.is_open(panel) else panel.name
            memory.settings().setValue(_DRAWER, self._chosen)
        self._is_filtering = panel is SidePanel.FILTERS and not self._is_filtering
        self._arrange()
        self.rearranged.emit()

    def _arrange(self, resize: bool = False) -> None:
        resize |= self._side.isHidden()
        for panel, switch in self._switches.items():
            switch.setChecked(self.is_open(panel))
            switch.setVisible(self._offered[panel] and not self._is_wide)
        for panel, widget in self._panels.items():
            widget.setVisible(self.is_open(panel))
        self._side.setVisible(any(map(self.is_open, SidePanel)))
        if resize:
            side = PANEL_WIDTH if self._is_wide else DRAWER_HEIGHT
            self.setSizes([1, side])
