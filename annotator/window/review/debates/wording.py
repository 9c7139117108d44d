"""How the pane puts things into words."""

from annotator.window.review.debates.view_model import DebateViewModel, SpeakerSelection
from core.records.debates import Side
from core.records.graph import LinkKind
from core.records.wording import counted
from core.stance.links import mover_party
from core.stance.whatif.outcome import SpeakerResult

STANCES = {Side.SUPPORT: "supports", Side.OPPOSE: "opposes"}
VOTES = {Side.SUPPORT: "voted for", Side.OPPOSE: "voted against"}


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
    party = view_model.editor.transcript.answers.parties.get(selection.speaker)
    name = view_model.name(selection.speaker) + (
        f" ({view_model.party_name(party)})" if party else ""
    )
    return f"{name}\n{status(view_model, result).capitalize()}\n{text}"
