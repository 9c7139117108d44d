"""The debates and speeches that match the search box."""

from core.records.transcripts import ListedDebate, Turn
from core.workflows.stance.finding import DebateMatches
from core.workflows.stance.scenario_editor import ScenarioEditor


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
