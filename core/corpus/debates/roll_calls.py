"""The recorded votes that the Congressional Record prints, for the House and the Senate."""

import re

from core.corpus.debates.matching import PeopleList
from core.records.debates import Debate, Division, Side
from core.records.people import Appearance, RosterEntry

_ROLL = re.compile(r"\[Roll(?:call Vote)? No\. (\d+)(?: [A-Z][a-z]+\.)?\]")
_LOBBY = re.compile(r"^ +(AYES|YEAS|NOES|NAYS)--(\d+)\n((?:\s*\n| {5}\S.*\n?)*)", re.MULTILINE)
_QUESTION = re.compile(
    r"The (?:question is on|(?:pending|unfinished) business is the (?:demand for a recorded vote on"
    r"|question (?:on|of)|vote on)) (.{1,400}?)(?: on which|,? offered by [^()]*\((.{1,60}?)\)"
    r"|\.(?<!\.R\.)(?<!Res\.)(?<!No\.)(?<![ .][A-Z]\.) )"
)
_DIRECT_QUESTION = re.compile(r".*The question is, ([^?]{1,400}\?)")
"""The last one, as in the Senate's "The question is, Shall the bill pass?"."""


def roll_calls(text: str, debate: Debate) -> tuple[Division, ...]:
    """The roll calls in the text, each with the last question that was stated before it."""
    speakers = [
        Appearance(debate.corpus, debate.key, speaker)
        for speaker in dict.fromkeys(speech.speaker for speech in debate.speeches)
    ]
    parts = _ROLL.split(text)
    return tuple(
        _division(number, before, after, speakers)
        for before, number, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False)
    )


def _division(number: str, before: str, after: str, speakers: list[Appearance]) -> Division:
    voters = [
        (name.strip(), Side.SUPPORT if lobby in ("AYES", "YEAS") else Side.OPPOSE)
        for lobby, _, names in _LOBBY.findall(after)
        for name in names.splitlines()
        if name.strip()
    ]
    matched = PeopleList([RosterEntry(name) for name, _ in voters]).match(speakers)
    votes = {speaker: voters[positions[0]][1] for speaker, positions in matched.items()}
    ayes, noes = (sum(cast is side for _, cast in voters) for side in Side)

    motion = mover = ""
    before = " ".join(before.split()) + " "
    if direct := _DIRECT_QUESTION.match(before):
        motion, before = direct[1], before[direct.end() :]
    for question in _QUESTION.finditer(before):
        offered = question[0][question.start(1) - question.start() :]
        motion, mover = f"On {offered if question[2] else question[1]}", question[2] or ""
    # "the gentleman from Iowa (Mr. King)" is Mr. King of Iowa.
    state = re.search(r" from (?:the )?([^()]+) \(", motion)
    movers = PeopleList([RosterEntry(mover, state[1] if state else "")]).match(speakers)
    mover = next(iter(movers), mover) if mover else ""
    return Division(f"Roll No. {number}", ayes, noes, votes, motion, mover)
