"""What the shell expects of a page."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.commands import Command
from annotator.window.session import Session
from core.records.rounds import Protocol
from core.reporting.tables import ErrorsLink


class Page(QWidget):
    """One page of a study. `refresh` follows the constructor, which need not load anything."""

    commands_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def refresh(self) -> None:
        """Show the study as it now is, keeping the user's place.

        Called when the page comes into view after any write, and while it is on view after
        a job, a write from outside or a change of theme. After its own writes it is up to the page.
        """
        raise NotImplementedError

    def commands(self) -> list[Command]:
        """The page's commands, which are in the menus while it is on view."""
        return []

    def plan_round(self, protocol: Protocol) -> None:
        raise NotImplementedError

    def show_errors(self, errors: ErrorsLink) -> None:
        raise NotImplementedError
