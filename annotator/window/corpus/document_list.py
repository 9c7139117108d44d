"""The documents of a slice. It holds ids, and reads a row when it scrolls into view."""

from collections.abc import Callable, Mapping

from annotator.window.session import Session
from annotator.window.widgets.record_table import Field, RecordModel, RecordTable
from core.records.slices import ListedDocument
from core.workflows.corpus.searching import SearchResult, describe_documents

MOST_KEPT = 2_000
WIDEST_ORIGIN = 150
TITLE, ORIGIN, DATE, MATCHES = range(4)


def origin(document: ListedDocument) -> str:
    """An article's source, or a speech's speaker."""
    party = f" ({document.party})" if document.party else ""
    return f"{document.speaker}{party}" if document.speaker else document.source


def _title(document: ListedDocument) -> str:
    return " ".join((document.opening or document.title).split())


class FoundDocumentsModel(RecordModel[int]):
    def __init__(self, session: Session) -> None:
        super().__init__(
            [
                Field("Document", self._reading(_title), stretch=True),
                Field("From", self._reading(origin), tip=self._reading(origin)),
                Field("Date", self._reading(lambda document: document.date)),
                Field("Matches", lambda id: f"{self.matches.get(id, 0):,}", numeric=True),
            ]
        )
        self._session = session
        self._loaded: dict[int, list[ListedDocument]] = {}
        self.matches: Mapping[int, int] = {}

    def forget(self) -> None:
        self._loaded.clear()

    def _reading(self, read: Callable[[ListedDocument], str]) -> Callable[[int], str]:
        def cell(id: int) -> str:
            if id not in self._loaded:
                if len(self._loaded) > MOST_KEPT:
                    self.forget()
                self._loaded[id] = describe_documents(self._session.study, [id])
            return "".join(map(read, self._loaded[id]))

        return cell


class DocumentList(RecordTable[int]):
    def __init__(self, session: Session) -> None:
        self._documents = FoundDocumentsModel(session)
        super().__init__("Documents", self._documents)

    def show_result(self, found: SearchResult) -> None:
        """Stay on the current document if it is still listed, or else go to the first."""
        current = self.current()
        self._documents.forget()
        self._documents.matches = found.matches
        self.setColumnHidden(MATCHES, not found.matches)
        self.show_records(found.documents)
        self.setColumnWidth(ORIGIN, min(self.columnWidth(ORIGIN), WIDEST_ORIGIN))
        if current is None or not self.select(current.__eq__):
            self.select(lambda _: True)
