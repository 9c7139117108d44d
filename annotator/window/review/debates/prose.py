"""How the pane puts things into words, and shows them so that users' text stays text."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel

from annotator.window.review.debates.view_model import DebateViewModel, SpeakerSelection
from annotator.window.widgets.basics import paragraph, plain
from core.base.wording import counted, listed
from core.debates.debate import Side
from core.debates.graph import LinkKind
from core.debates.stance.network import mover_party
from core.debates.whatif.outcome import SpeakerResult

STANCES = {Side.SUPPORT: "supports", Side.OPPOSE: "opposes"}
VOTES = {Side.SUPPORT: "voted for", Side.OPPOSE: "voted against"}

Flag = Qt.TextInteractionFlag


def amount(value: float) -> str:
    """A strength as text, with enough digits to tell a small one from zero."""
    return f"{value:.2f}" if abs(value) >= 0.095 or value == 0 else f"{value:.2g}"


def signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


def cue(tokens: str) -> str:
    """A cue as text, with ordinary quotation marks in place of ConVote's."""
    return tokens.replace("``", "“").replace("''", "”")


def status(view_model: DebateViewModel, result: SpeakerResult) -> str:
    """A speaker's status, such as `supports · voted against`."""
    parts = [f"pinned to {result.label}" if result.is_pinned else STANCES[result.label]]
    parts = [*parts, *["your label"] * result.is_labelled] if result.side else ["no side"]
    parts += ["flipped"] if result.is_flipped else []
    if result.vote:
        parts.append(f"{'wrong: ' if result.is_wrong else ''}{VOTES[result.vote]}")
    parts += ["rebel"] if result.speaker in view_model.drawn.rebels else []
    return " · ".join(parts)


def left_out(view_model: DebateViewModel) -> str:
    """Why a speaker is not in the graph."""
    is_imported = view_model.editor.run.model.is_imported
    return f"The model {'has no score for them' if is_imported else 'reads no speech of theirs'}"


def mover_pull(view_model: DebateViewModel, speaker: str) -> str:
    """The name of the mover's pull, such as `Mover's predicted party: Labour`."""
    graph = view_model.outcome.inputs.graph
    if graph.mover and graph.mover.speaker == speaker:
        return "They moved the motion"
    kind = "party" if graph.mover and graph.mover.given_party else "predicted party"
    return f"Mover's {kind}: {view_model.party_name(mover_party(graph)[0])}"


def link_name(view_model: DebateViewModel, selection: SpeakerSelection) -> str:
    noun = "Similar wording" if selection.kind is LinkKind.SIMILARITY else "References"
    return (
        f"{noun}: {view_model.name(selection.speaker)} and {view_model.name(selection.other or '')}"
    )


def describe(view_model: DebateViewModel, selection: SpeakerSelection) -> str:
    """A speaker or a link in words, for a tooltip or a screen reader."""
    results = view_model.outcome.results
    if selection.link and {selection.speaker, selection.other} <= results.keys():
        strength = amount(view_model.outcome.strength(selection.link))
        return f"{link_name(view_model, selection)}\nStrength {strength}"
    if (result := results.get(selection.speaker)) is None:
        return f"{view_model.name(selection.speaker)}\n{left_out(view_model)}"
    speeches = counted(result.node.speeches, "speech", "speeches")
    text = f"Text {signed(result.node.pull)}, from {speeches}"
    party = view_model.editor.transcript.ground_truth.parties.get(selection.speaker)
    name = view_model.name(selection.speaker) + (
        f" ({view_model.party_name(party)})" if party else ""
    )
    return f"{name}\n{status(view_model, result).capitalize()}\n{text}"


class Prose(QLabel):
    """A label of rich text. Pass it what `markup` returns, never a bare string from a study."""

    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setMinimumWidth(1)  # or one long word would widen the pane
        self._view_model = view_model
        self._clicks: list[Callable[[], object]] = []
        self._next_clicks: list[Callable[[], object]] = []
        self.linkActivated.connect(self._click)

    def link(self, html: str, click: Callable[[], object]) -> str:
        """The HTML of a link, which works once it is passed to `say`."""
        self._next_clicks.append(click)
        return f"<a href='{len(self._next_clicks) - 1}' style='text-decoration: none'>{html}</a>"

    def speaker_links(self, speakers: Sequence[str]) -> str:
        """A list of links to these speakers of the debate on view."""
        view_model = self._view_model
        names = {speaker: view_model.name(speaker) for speaker in speakers}
        return listed(self.link_to(view_model.editor.debate, *each) for each in names.items())

    def link_to(self, debate: str, speaker: str, text: str) -> str:
        return self.link(plain(text), partial(self._view_model.go_to, debate, speaker))

    def say(self, *paragraphs: str) -> None:
        self._clicks, self._next_clicks = self._next_clicks, []
        text = "".join(paragraph(html, space_below=4) for html in paragraphs if html)
        self.setText(text)
        by_keyboard = Flag.LinksAccessibleByKeyboard if "<a " in text else Flag.NoTextInteraction
        self.setTextInteractionFlags(Flag.LinksAccessibleByMouse | by_keyboard)

    def _click(self, target: str) -> None:
        """Run a link's action later, since it may replace the text that Qt is still handling."""
        QTimer.singleShot(0, self, self._clicks[int(target)])
