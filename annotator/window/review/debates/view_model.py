"""What the pane's parts share: the scenario editor, the selection, the search and margins."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.window.review.lookup import Lookup
from annotator.window.session import Session
from core.debates.debate import ListedDebate, Turn
from core.debates.finding import DebateMatches, search_debates
from core.debates.graph import LinkKind, Scenario, pair
from core.debates.picture.layout import DrawnSpeakers, party_name
from core.debates.whatif.analysis import (
    AnalysisRequest,
    CorpusAnalysis,
    DebateAnalysis,
    examine,
    find_margins,
)
from core.debates.whatif.editor import ScenarioEditor
from core.debates.whatif.margins import Margin
from core.debates.whatif.outcome import DebateInputs, Outcome
from core.debates.whatif.scenarios import LinkKey
from core.models.review.view import Spoken

REST_MS = 150
WORKER = "debates"

T = TypeVar("T")


@dataclass(frozen=True)
class SpeakerSelection:
    """A speaker, and which of the pulls on them is selected: by default, their text."""

    speaker: str
    kind: LinkKind | None = None
    other: str | None = None

    @property
    def link(self) -> LinkKey | None:
        if self.kind is None or self.other is None:
            return None
        return self.kind, pair(self.speaker, self.other)


class DebateViewModel(QObject):
    moved = Signal()
    """A slider has moved and the cut is solved again. Slots must finish within one frame."""
    changed = Signal()
    """Emitted after any other change: to the debate, the edits, the selection or an analysis."""
    chosen = Signal(Spoken)
    """The user has asked for this debate or speaker, who is now on view."""
    edited = Signal()
    evidence_wanted = Signal()
    graph_wanted = Signal()
    cue_wanted = Signal(str)

    def __init__(self, session: Session, debate: str, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.editor = ScenarioEditor(session.study, debate)
        self.analysis = CorpusAnalysis(self.editor)
        self.selection = self._most_telling()
        self.found = DebateSearch(self.editor)
        self._last_found = ""
        self.revision = 0
        """A counter that rises whenever the study may have changed, so that panels reread it."""
        self._wants_true_parties = False
        self._drawn: tuple[DebateInputs, bool, DrawnSpeakers] | None = None
        self._margins: tuple[AnalysisRequest, Mapping[str, Margin]] | None = None
        self._is_held = False
        self._rest = QTimer(self, interval=REST_MS, singleShot=True)
        self._rest.timeout.connect(self._come_to_rest)
        self._ask()

    @property
    def outcome(self) -> Outcome:
        return self.editor.outcome

    @property
    def scenario(self) -> Scenario:
        return self.editor.outcome.scenario

    @property
    def margins(self) -> Mapping[str, Margin] | None:
        """Each speaker's margin. None while they are worked out, so that no old one is shown."""
        if self._margins and self._margins[0] == AnalysisRequest.behind(self.outcome):
            return self._margins[1]
        return None

    @property
    def editable_link(self) -> LinkKey | None:
        """The chosen link, unless one of its speakers is not in the graph."""
        link = self.selection.link
        return link if link and set(link[1]) <= self.outcome.labels.keys() else None

    @property
    def can_show_true_parties(self) -> bool:
        """Whether the true parties are known, and the model's lanes don't already show them."""
        return bool(self.editor.transcript.ground_truth.parties) and not self.editor.knows_parties

    @property
    def by_true_party(self) -> bool:
        return self._wants_true_parties and self.can_show_true_parties

    @property
    def drawn(self) -> DrawnSpeakers:
        inputs, by_true_party = self.outcome.inputs, self.by_true_party
        if self._drawn is None or self._drawn[:2] != (inputs, by_true_party):
            transcript, corpus = self.editor.transcript, self.editor.entry.corpus
            drawn = DrawnSpeakers.of(
                inputs, transcript.names, transcript.ground_truth, corpus, by_true_party
            )
            self._drawn = inputs, by_true_party, drawn
        return self._drawn[2]

    @property
    def spoken(self) -> tuple[Spoken, Spoken]:
        """The debate on view, and its chosen speaker."""
        debate, speaker = self.editor.debate, self.selection.speaker
        name = self.name(speaker)
        name = f"Speaker {name}" if name.isdigit() else name
        return Spoken(debate, name=self.editor.entry.name), Spoken(debate, speaker, name)

    def lookup(self, workflow: Callable[..., T], on_answer: Callable[[], object]) -> Lookup[T]:
        return Lookup(self.session, workflow, on_answer, WORKER)

    def switch_parties(self) -> None:
        """Make lanes of the true parties, or of the model's again. The model is not told."""
        self._wants_true_parties = not self._wants_true_parties
        self.changed.emit()

    def name(self, speaker: str) -> str:
        return self.editor.transcript.name(speaker)

    def party_name(self, party: str | None) -> str:
        return party_name(party, self.editor.entry.corpus) if party else "none"

    def go_to(self, debate: str, speaker: str | None = None) -> None:
        if not any(entry.key == debate and entry.speakers for entry in self.editor.debates):
            self.session.notify(f"This model has no graph of debate “{debate}”.")
            return
        self.open(debate)
        if speaker:
            self.select(SpeakerSelection(speaker))
        self.graph_wanted.emit()
        self.chosen.emit(self.spoken[bool(speaker)])

    def select(self, selection: SpeakerSelection) -> None:
        self.selection = selection
        self.changed.emit()

    def inspect(self, selection: SpeakerSelection) -> None:
        self.select(selection)
        self.evidence_wanted.emit()

    def slide(self, description: str, scenario: Scenario, is_held: bool) -> None:
        """Solve for one step of a slider.

        The edit is stored when the slider is let go, and the panels are updated when it pauses.
        """
        self.editor.try_out(description, scenario)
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
                self.editor.keep()

    @contextmanager
    def using(self) -> Iterator[ScenarioEditor]:
        """Yield the scenario editor, and then show the result, also if the edit was refused."""
        debate, run, work = self.editor.debate, self.editor.run, self.editor.work
        labels = self.outcome.inputs.trained.labels
        with self.session.guard():
            yield self.editor
        is_relabelled = (
            self.editor.debate == debate and self.outcome.inputs.trained.labels != labels
        )
        if self.editor.run != run or is_relabelled:
            self.analysis, self._margins = CorpusAnalysis(self.editor), None
        if self.editor.debate != debate:
            self.selection = next(map(SpeakerSelection, self.found.named()), self._most_telling())
        self._ask()
        self.changed.emit()
        if self.editor.work != work:
            self.edited.emit()

    def edit(self, description: str, scenario: Scenario) -> None:
        self.session.notify("")  # what was said of an earlier undo no longer holds
        with self.using() as editor:
            editor.edit(description, scenario)

    def open(self, debate: str) -> None:
        if debate != self.editor.debate:
            with self.using() as editor:
                editor.open(debate)

    def search(self, text: str) -> None:
        self.found.text = text = text.strip()
        if text:
            self.session.ask(
                search_debates, text, on_done=partial(self._found, text), worker=WORKER
            )
        else:
            self._found(text, None)

    def _come_to_rest(self) -> None:
        with self.using() as editor:
            if not self._is_held:
                editor.keep()

    def _ask(self) -> None:
        if self.margins is None:
            request = AnalysisRequest.behind(self.outcome)
            take = partial(self._take_margins, self.analysis, request)
            self.session.ask(find_margins, request, on_done=take, worker=WORKER)
        if requests := self.analysis.next_requests():
            record = partial(self._take_analyses, self.analysis, requests)
            self.session.ask(examine, requests, on_done=record, worker=WORKER)

    def _take_margins(
        self, analysis: CorpusAnalysis, request: AnalysisRequest, found: dict[str, Margin]
    ) -> None:
        if analysis is self.analysis:  # otherwise they belong to an earlier run
            self._margins = request, found
            self.changed.emit()

    def _take_analyses(
        self,
        analysis: CorpusAnalysis,
        requests: list[AnalysisRequest],
        analyses: list[DebateAnalysis],
    ) -> None:
        analysis.record(requests, analyses)
        if not self._rest.isActive():  # a moving slider would outdate the next answers too
            self._ask()
            if requests[0].debate == self.editor.debate or not self.analysis.next_requests():
                self.changed.emit()

    def _found(self, text: str, matches: DebateMatches | None) -> None:
        """Show a search's matches.

        A speaker whom it names is selected before those who mention them.
        """
        found = self.found
        if text != found.text:
            return
        is_new, self._last_found, found.matches = text != self._last_found, text, matches
        if is_new:
            self.open(found.debate_to_show())
        speakers = (is_new and found.named()) or [turn.speaker for turn in found.turns()]
        is_lost = speakers and self.selection.speaker not in speakers
        self.select(SpeakerSelection(speakers[0]) if is_lost else self.selection)

    def _most_telling(self) -> SpeakerSelection:
        """The speaker to select first: of those whom the links moved, the one with most links."""
        links = (self.outcome.strengths[LinkKind.REFERENCE] > 0).sum(axis=0)
        ranked = zip(self.outcome.results.values(), links.tolist(), strict=True)
        result, _ = max(ranked, key=lambda each: (each[0].is_moved and each[1] > 0, each[1]))
        return SpeakerSelection(result.speaker)


class DebateSearch:
    def __init__(self, editor: ScenarioEditor) -> None:
        self._editor = editor
        self.text = ""
        self.matches: DebateMatches | None = None
        """None while nothing is searched for."""

    def debates(self) -> list[ListedDebate]:
        """The debates that match by their words, speakers or name, and the one on view."""
        editor, typed = self._editor, self.text.casefold()
        if self.matches is None:
            return editor.debates
        kept = {editor.debate, *self.matches.speeches.values(), *self.matches.speakers}
        return [it for it in editor.debates if it.key in kept or typed in it.name.casefold()]

    def turns(self) -> list[Turn]:
        """The debate's speeches that are found by their words or their speaker's name."""
        transcript, typed, named = self._editor.transcript, self.text.casefold(), self.named()
        return [
            turn
            for turn in transcript.turns
            if self.matches is None
            or turn.document_id in self.matches.speeches
            or turn.speaker in named
            or typed in f"{turn.speaker} {transcript.name(turn.speaker)}".casefold()
        ]

    def named(self) -> list[str]:
        """The speakers of the debate on view whom the search names."""
        return self.matches.speakers.get(self._editor.debate, []) if self.matches else []

    def debate_to_show(self) -> str:
        """The debate on view, or else one in which the person who was searched for speaks.

        A search in lower case never changes the debate: "price" is not Mr. Price.
        """
        editor = self._editor
        if self.matches is None or self.named() or self.text.islower():
            return editor.debate
        theirs = (
            it.key for it in editor.debates if it.speakers and it.key in self.matches.speakers
        )
        return next(theirs, editor.debate)
