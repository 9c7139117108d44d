"""What the pane's parts share: the workbench, the selection, the search and the slow answers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.window.session import Session
from core.records.debates import CONVOTE
from core.records.graph import LinkKind, Scenario, pair
from core.records.scenarios import LinkKey
from core.records.transcripts import Turn
from core.stance.whatif.margins import Margin
from core.stance.whatif.outcome import Outcome
from core.workflows.debates.analysis import Findings, Question, examine, find_margins
from core.workflows.debates.finding import find_speeches
from core.workflows.debates.survey import Survey
from core.workflows.debates.workbench import Workbench

REST_MS = 150
LANE = "debates"
CONVOTE_PARTIES = {"D": "Democrat", "R": "Republican", "I": "Independent"}


@dataclass(frozen=True)
class Focus:
    """A speaker, and which of the pulls on them is being looked into: by default, their text."""

    speaker: str
    kind: LinkKind | None = None
    other: str | None = None

    @property
    def link(self) -> LinkKey | None:
        if self.kind is None or self.other is None:
            return None
        return self.kind, pair(self.speaker, self.other)


class Desk(QObject):
    moved = Signal()
    """A slider has moved and the cut is solved again. What listens has less than a frame."""
    changed = Signal()
    """Anything else: the debate, an edit, the selection, the search, or an answer that came in."""
    opened = Signal(str)
    edited = Signal()
    evidence_wanted = Signal()

    def __init__(self, session: Session, debate: str, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.bench = Workbench(session.study, debate)
        self.survey = Survey(self.bench)
        self.focus = self._most_telling()
        self.search_text = ""
        self.matches: Mapping[int, str] | None = None
        """The speeches that the search finds, with their debates."""
        self._margins: tuple[Question, Mapping[str, Margin]] | None = None
        self._is_held = False
        self._rest = QTimer(self, interval=REST_MS, singleShot=True)
        self._rest.timeout.connect(self._come_to_rest)
        self._ask()

    @property
    def outcome(self) -> Outcome:
        return self.bench.outcome

    @property
    def scenario(self) -> Scenario:
        return self.bench.outcome.scenario

    @property
    def margins(self) -> Mapping[str, Margin] | None:
        """None while they are being worked out, so that an outdated one is never shown."""
        if self._margins and self._margins[0] == Question.behind(self.outcome):
            return self._margins[1]
        return None

    @property
    def editable_link(self) -> LinkKey | None:
        """The chosen link, unless one of its speakers is not in the graph."""
        link = self.focus.link
        return link if link and set(link[1]) <= self.outcome.labels.keys() else None

    def name(self, speaker: str) -> str:
        return self.bench.transcript.name(speaker)

    def party_name(self, party: str | None) -> str:
        spelt_out = CONVOTE_PARTIES if self.bench.entry.corpus == CONVOTE else {}
        return spelt_out.get(party, party) if party else "none"

    def lane_name(self, party: str | None) -> str:
        kind = "Party" if self.bench.knows_parties else "Predicted party"
        return f"{kind}: {self.party_name(party)}"

    def found_turns(self) -> list[Turn]:
        """The debate's speeches that the search finds, by their words or their speaker's name."""
        turns, typed = self.bench.transcript.turns, self.search_text.casefold()
        if self.matches is None:
            return list(turns)
        return [
            turn
            for turn in turns
            if turn.document_id in self.matches
            or typed in f"{turn.speaker} {self.name(turn.speaker)}".casefold()
        ]

    def select(self, focus: Focus) -> None:
        self.focus = focus
        self.changed.emit()

    def inspect(self, focus: Focus) -> None:
        self.select(focus)
        self.evidence_wanted.emit()

    def slide(self, description: str, scenario: Scenario, is_held: bool) -> None:
        """Solve at once. Storing waits until the slider is let go, and the rest until it rests."""
        self.bench.try_out(description, scenario)
        self._is_held = is_held
        self._rest.start()
        self.moved.emit()

    def let_go(self) -> None:
        self._is_held = False
        self._rest.stop()
        self._come_to_rest()

    def finish(self) -> None:
        """Store a slider's last step now, since the study may be about to close."""
        if self._rest.isActive() or self._is_held:
            self._rest.stop()
            self._is_held = False
            with self.session.guard():
                self.bench.keep()

    @contextmanager
    def using(self) -> Iterator[Workbench]:
        """Lend the workbench, and then show what became of it, whether or not that was refused."""
        debate, run, work = self.bench.debate, self.bench.run, self.bench.work
        with self.session.guard():
            yield self.bench
        if self.bench.run != run:
            self.survey, self._margins = Survey(self.bench), None
        if self.bench.debate != debate:
            self.focus = self._most_telling()
            self.opened.emit(self.bench.debate)
        self._ask()
        self.changed.emit()
        if self.bench.work != work:
            self.edited.emit()

    def edit(self, description: str, scenario: Scenario) -> None:
        with self.using() as bench:
            bench.edit(description, scenario)

    def open(self, debate: str) -> None:
        if debate != self.bench.debate:
            with self.using() as bench:
                bench.open(debate)

    def search(self, text: str) -> None:
        self.search_text = text = text.strip()
        if text:
            self.session.ask(find_speeches, text, on_done=partial(self._found, text), lane=LANE)
        else:
            self._found(text, None)

    def _come_to_rest(self) -> None:
        with self.using() as bench:
            if not self._is_held:
                bench.keep()

    def _ask(self) -> None:
        if self.margins is None:
            question = Question.behind(self.outcome)
            take = partial(self._take_margins, self.survey, question)
            self.session.ask(find_margins, question, on_done=take, lane=LANE)
        if questions := self.survey.next_questions():
            record = partial(self._take_findings, self.survey, questions)
            self.session.ask(examine, questions, on_done=record, lane=LANE)

    def _take_margins(self, survey: Survey, question: Question, found: dict[str, Margin]) -> None:
        if survey is self.survey:  # else they are of the run before
            self._margins = question, found
            self.changed.emit()

    def _take_findings(
        self, survey: Survey, questions: list[Question], findings: list[Findings]
    ) -> None:
        survey.record(questions, findings)
        if not self._rest.isActive():  # a moving slider would outdate the next answers too
            self._ask()
            if questions[0].debate == self.bench.debate or not self.survey.next_questions():
                self.changed.emit()

    def _found(self, text: str, matches: Mapping[int, str] | None) -> None:
        if text == self.search_text:
            self.matches = matches
            speakers = [turn.speaker for turn in self.found_turns()]
            is_lost = speakers and self.focus.speaker not in speakers
            self.select(Focus(speakers[0]) if is_lost else self.focus)

    def _most_telling(self) -> Focus:
        """Someone whom links moved, with many of them: the best introduction to a debate."""
        links = (self.outcome.strengths[LinkKind.REFERENCE] > 0).sum(axis=0)
        ranked = zip(self.outcome.standings.values(), links.tolist(), strict=True)
        standing, _ = max(ranked, key=lambda each: (each[0].is_moved and each[1] > 0, each[1]))
        return Focus(standing.speaker)
