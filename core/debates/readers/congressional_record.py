"""The Congressional Record as the `unitedstates/congressional-record` parser writes it in JSON."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from core.base.errors import Refusal
from core.corpus.readers.contract import Found, Reader
from core.debates.debate import Debate, Division, GroundTruth, RecordedDebate, Side
from core.debates.people import Appearance, PeopleList, RosterEntry
from core.debates.readers.building import DebateBuilder, Utterance
from core.tables.dates import iso_date
from core.tables.decoding import head_text, storable
from core.tables.input_files import Member
from core.tables.json_files import json_values
from core.tables.reading import is_json

CORPUS = "Congressional Record"

_HEAD_CHARACTERS = 200_000
_CONTENT = re.compile(r'"content"\s*:\s*\[\s*\{')
_NEW_SPEAKER = re.compile(
    r"^  ((?:Mr\.|Mrs\.|Ms\.|Miss) (?:[A-Z][a-z]{0,2}[A-Z][-A-Z'.]+ ?){1,3}(?:of [A-Z][a-zA-Z ]+)?"
    r"|The (?:Acting )?(?:Chair(?:man)?|[A-Z]{4,}(?: [A-Z]+)?)(?: pro tempore)?)"
    r"(?: \([^()]*\))*\. ",
    re.MULTILINE,
)
"""The parser misses some changes of speaker, and leaves them inside the speech before."""
_NOT_SPOKEN = re.compile(r"^(?: {10,}.*|\[\[Page .*\]\]|  Stated (?:for|against):)$", re.MULTILINE)
"""Centred headings, times and page numbers."""

_ROLL = re.compile(r"\[Roll(?:call Vote)? No\. (\d+)(?: [A-Z][a-z]+\.)?\]")
_LOBBY = re.compile(r"^ +(AYES|YEAS|NOES|NAYS)--(\d+)\n((?:\s*\n| {5}\S.*\n?)*)", re.MULTILINE)
_QUESTION = re.compile(
    r"The (?:question is on|(?:pending|unfinished) business is the (?:demand for a recorded vote on"
    r"|question (?:on|of)|vote on)) (.{1,400}?)(?: on which|,? offered by [^()]*\((.{1,60}?)\)"
    r"|\.(?<!\.R\.)(?<!Res\.)(?<!No\.)(?<![ .][A-Z]\.) )"
)
_DIRECT_QUESTION = re.compile(r".*The question is, ([^?]{1,400}\?)")
"""The last one, as in the Senate's "The question is, Shall the bill pass?"."""


@dataclass(frozen=True)
class _Item:
    kind: str
    speaker: str
    bioguide: str
    text: str


class RecordReader(Reader):
    def accepts(self, member: Member) -> bool:
        head = head_text(member, _HEAD_CHARACTERS) if is_json(member) else ""
        return '"itemno"' in head and '"kind"' in head and bool(_CONTENT.search(head))

    def read(self, member: Member) -> Iterator[Found]:
        for _, value in json_values(member):
            for document in value if isinstance(value, list) else [value]:
                yield from self._debate(member, document)

    def _debate(self, member: Member, document: Any) -> Iterator[Found]:
        items = _items(member.name, document)
        key = _text(document, "id") or member.path.stem
        builder = DebateBuilder(self.settings, self.remarks)
        utterances = [it for it in _utterances(member.name, items) if builder.admits(it)]
        if not utterances:
            return
        debate = builder.debate(key, self.settings.corpus or CORPUS, utterances)
        day = (_text(document.get("header"), part) for part in ("day", "month", "year"))
        title = _text(document, "title") or _text(document, "doc_title")
        debate = replace(debate, title=" ".join(title.split()) or key, date=iso_date(" ".join(day)))
        divisions = roll_calls("\n".join(item.text for item in items), debate)
        ground_truth = GroundTruth({}, {})
        if divisions:  # amendments and motions to recommit come first, and passage last
            debate = replace(debate, motion=divisions[-1].motion, mover=divisions[-1].mover)
            ground_truth = GroundTruth(divisions[-1].votes, {}, division=divisions[-1].name)
        yield Found(member.name, RecordedDebate(debate, ground_truth, divisions))


def _items(name: str, document: Any) -> list[_Item]:
    content = document.get("content") if isinstance(document, dict) else None
    if not isinstance(content, list):
        raise Refusal(f"{name} holds a part of the Congressional Record without its “content”.")
    keys = "kind", "speaker", "speaker_bioguide", "text"
    return [_Item(*(_text(item, key) for key in keys)) for item in content]


def _text(record: Any, key: str) -> str:
    value = record.get(key) if isinstance(record, dict) else None
    return storable(str(value)) if isinstance(value, str | int) else ""


def _utterances(name: str, items: Sequence[_Item]) -> Iterator[Utterance]:
    ids = {item.speaker: f"bioguide:{item.bioguide}" for item in items if item.bioguide}
    for number, item in enumerate(items):
        if item.kind != "speech":
            continue
        first, *rest = _NEW_SPEAKER.split(item.text)
        turns = list(zip(rest[::2], rest[1::2], strict=True))
        if first.strip() or not turns:
            turns.insert(0, (item.speaker, first.strip().removeprefix(f"{item.speaker}.")))
        for speaker, text in turns:
            seat = speaker.partition(" of ")[2]
            place = f"{name}, item {number:,}"
            yield Utterance(place, speaker, _prose(text), "", ids.get(speaker, ""), seat)


def _prose(printed: str) -> str:
    """Printed text as paragraphs. An indent starts one, and other line breaks are wrapping."""
    paragraphs = re.split(r"\n(?:  | {7})(?=\S)", _NOT_SPOKEN.sub("", printed))
    text = "\n\n".join(
        filter(None, (" ".join(it.replace("-\n", "-").split()) for it in paragraphs))
    )
    return text.replace("``", "“").replace("''", "”").replace("--", "—")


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
