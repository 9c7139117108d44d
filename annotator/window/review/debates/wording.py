"""How the pane puts things into words."""

from annotator.window.review.debates.desk import Desk, Focus
from core.records.debates import Side
from core.records.graph import LinkKind
from core.records.wording import counted
from core.stance.whatif.outcome import Standing

STANCES = {Side.SUPPORT: "supports", Side.OPPOSE: "opposes"}
VOTES = {Side.SUPPORT: "voted for", Side.OPPOSE: "voted against"}


def amount(value: float) -> str:
    """Enough digits to tell a small strength from none."""
    return f"{value:.2f}" if abs(value) >= 0.095 or value == 0 else f"{value:.2g}"


def signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


def cue(tokens: str) -> str:
    """The models read quotation marks as ConVote spells them."""
    return tokens.replace("``", "“").replace("''", "”")


def status(standing: Standing) -> str:
    """`supports · voted against`."""
    parts = [f"pinned to {standing.label}" if standing.is_pinned else STANCES[standing.label]]
    parts += ["flipped"] if standing.is_flipped else []
    if standing.vote:
        parts.append(f"{'wrong: ' if standing.is_wrong else ''}{VOTES[standing.vote]}")
    return " · ".join(parts)


def link_name(desk: Desk, focus: Focus) -> str:
    noun = "Similar wording" if focus.kind is LinkKind.SIMILARITY else "References"
    return f"{noun}: {desk.name(focus.speaker)} and {desk.name(focus.other or '')}"


def describe(desk: Desk, focus: Focus) -> str:
    """For a tooltip, or a screen reader."""
    standings = desk.outcome.standings
    if focus.link and {focus.speaker, focus.other} <= standings.keys():
        return f"{link_name(desk, focus)}\nStrength {amount(desk.outcome.strength(focus.link))}"
    if (standing := standings.get(focus.speaker)) is None:
        return f"{desk.name(focus.speaker)} has no speech that the model reads."
    speeches = counted(standing.node.speeches, "speech", "speeches")
    text = f"Text {signed(standing.node.pull)}, from {speeches}"
    return f"{desk.name(focus.speaker)}\n{status(standing).capitalize()}\n{text}"
