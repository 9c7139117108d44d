"""A day of Hansard as TheyWorkForYou publishes it. Each heading starts a debate."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from core.base.errors import Refusal
from core.corpus.readers.contract import Found, Reader, Vocabulary
from core.debates.debate import Debate, Division, GroundTruth, RecordedDebate, Side
from core.debates.readers.building import DebateBuilder, MarkedName, Utterance
from core.debates.readers.columns import VOTES, public_whip_id, unknown_vote
from core.tables import limits
from core.tables.input_files import Member, Omission

CORPUS = "Hansard"

_ROOT = re.compile(rb"\s*(\xef\xbb\xbf)?<(\?xml|!DOCTYPE|publicwhip).*?publicwhip\b", re.DOTALL)
_PART_OF_A_BILL = re.compile(r"(new )?(clause|schedule)\b", re.IGNORECASE)
_MOVING = re.compile(r"\bI beg to move\b[,:]?\s*(.*)", re.DOTALL)
_PROPOSED = re.compile(r"Amendment proposed\b")
"""The clerks' note of an amendment that was moved without a speech."""
_PROPOSER = re.compile(r"[—-] ?[(\[]([^()\[\]]{3,60}?)\.?[)\]]\.?$")
_QUESTION = re.compile(r"Question (?:\w+ )?put\b")
_ON_AMENDMENT = re.compile(r"amendments? (\w+ )?be made|proposed words be there (added|inserted)")
_ON_PROCEDURE = re.compile(r"Question be now put|sit in private|debate be now adjourned")
_SEAT = re.compile(r"Member for (?:the )?([^()]+) \(")

_PROCEDURE = re.compile(
    r"(Main )?Question (\w+ )?(put|agreed|negatived|proposed)\b"
    r"|The (House|Committee) (having )?(divided|proceeded)|(Resolved|Ordered),$"
    r"|Amendment proposed\b|On Question,|Their Lordships divided|Division on (Amendment|Motion)"
    r"|(Amendment|Motion)( \d\w*)? ((dis)?agreed( to)?|withdrawn)\.$"
)
"""A line that starts the clerks' notes. They are cut off, since they give away the result."""
_GESTURE = re.compile(r"(rose|indicated (assent|dissent))\W*")

_CHARACTERS = re.compile(r"(?:[^&<]|&#\w{1,8};){0,8}")
"""All that an entity may stand for, which leaves no room to expand or to nest."""


@dataclass(frozen=True, slots=True)
class SupersededDebate:
    """A debate in a file that is marked `latest="no"`."""

    recorded: RecordedDebate


@dataclass(frozen=True)
class _Motion:
    text: str = ""
    mover: str = ""
    mover_id: str = ""
    is_amendment: bool = False


@dataclass(frozen=True)
class _Vote:
    """A division of the whole House."""

    name: str
    ayes: int
    noes: int
    sides: Mapping[str, Side]
    """By member id."""
    motion: _Motion
    is_on_procedure: bool


@dataclass
class _Section:
    key: str
    title: str
    utterances: list[Utterance] = field(default_factory=list)
    motions: list[_Motion] = field(default_factory=list)
    votes: list[_Vote] = field(default_factory=list)
    question: str = ""
    """The last one put."""

    @property
    def deciding_vote(self) -> _Vote | None:
        """The last division on the motion itself, or failing that on an amendment."""
        votes = [vote for vote in self.votes if not vote.is_on_procedure]
        on_motion = [vote for vote in votes if [vote.motion] == self.motions[:1]]
        return next(reversed(on_motion or votes), None)


class HansardReader(Reader):
    detects_encoding = False

    def accepts(self, member: Member) -> bool:
        head = member.head[:20_000]
        return bool(_ROOT.match(head) or head.lstrip().startswith(b"<publicwhip"))

    def read(self, member: Member) -> Iterator[Found]:
        day = xml_tree(member)
        builder = DebateBuilder(self.settings, self.remarks)
        sections = self._sections(member, day, builder)
        votes = [vote for section in sections for vote in section.votes]
        for section in sections:
            if section.utterances:
                corpus = self.settings.corpus or CORPUS
                debate = builder.debate(section.key, corpus, section.utterances)
                recorded = _recorded(debate, section, votes)
                is_old = day.get("latest") == "no"
                yield Found(member.name, SupersededDebate(recorded) if is_old else recorded)

    def _sections(self, member: Member, day: Element, builder: DebateBuilder) -> list[_Section]:
        seats, chairs = _seats(day), _chairs(day)
        sections, major = [_Section(member.path.stem, "")], ""
        for element in day:
            section, key = sections[-1], _key(element)
            if element.tag.endswith("-heading"):
                title = plain_text(element)
                major = major if element.tag == "minor-heading" else title
                title = f"{major}: {title}" if _PART_OF_A_BILL.match(title) else title
                sections.append(_Section(key or f"{member.path.stem}.{len(sections)}", title))
            elif element.tag == "division":
                section.votes.append(_vote(element, section, self._lobbies(member, element)))
            elif element.tag == "speech":
                _note_motions(element, section)
                name, id = element.get("speakername", ""), member_id(element)
                place = f"{member.name}, speech {key}"
                text, marked = spoken(element)
                said = Utterance(place, name, text, key, id, seats.get(id, ""), marked=marked)
                if id in chairs:
                    self.remarks.leave_out(place, Omission.CHAIR)
                elif name and builder.admits(said):
                    section.utterances.append(said)
        return sections

    def _lobbies(self, member: Member, division: Element) -> dict[Side | None, list[Element]]:
        """The members on each side, whatever their chamber calls it."""
        lobbies: dict[Side | None, list[Element]] = {side: [] for side in (*Side, None)}
        for lobby in division:
            word = Vocabulary(self.settings.values).word(lobby.get("vote", ""), VOTES)
            if word not in VOTES:
                raise unknown_vote(
                    f"{member.name}, division {_key(division)}", lobby.attrib["vote"]
                )
            lobbies[VOTES[word]] += lobby
        return lobbies


def _key(element: Element) -> str:
    """An element's short id: `2009-10-28c.302.1` in the Commons, or `lords/2009-10-28a.1.0`."""
    return element.get("id", "").removeprefix("uk.org.publicwhip/").removeprefix("debate/")


def _seats(day: Element) -> dict[str, str]:
    """Seats by member id. The file gives one only where somebody refers to its member."""
    return {
        member_id(phrase): seat[1]
        for phrase in day.iter("phrase")
        if member_id(phrase) and (seat := _SEAT.search(plain_text(phrase)))
    }


def _chairs(day: Element) -> set[str]:
    """The ids of those who call for order. Later files mark the chair in no other way."""
    speeches = day.iter("speech")
    return {member_id(it) for it in speeches if plain_text(it).startswith("Order.")} - {""}


def _note_motions(speech: Element, section: _Section) -> None:
    texts = [plain_text(paragraph) for paragraph in paragraphs(speech)]
    for place, (text, following) in enumerate(zip(texts, [*texts[1:], ""], strict=False)):
        if _QUESTION.search(text):
            section.question = text
        elif _PROPOSED.match(text):
            proposers = (found[1] for found in map(_PROPOSER.search, texts[place:]) if found)
            section.motions.append(_Motion(text, next(proposers, ""), is_amendment=True))
        elif (moving := _MOVING.search(text)) and not _ON_PROCEDURE.search(text):
            is_whole = moving[1] and not moving[1].endswith((":", "—", ","))
            words = moving[1] if is_whole else f"{moving[1]} {following}".strip()
            if words == ".":  # a peer ends a speech with "I beg to move."
                words = section.title
            is_amendment = "amendment" in moving[1][:30].lower()
            mover = speech.get("speakername", "")
            text = words[:1].upper() + words[1:]
            section.motions.append(_Motion(text, mover, member_id(speech), is_amendment))


def _vote(
    division: Element, section: _Section, voters: Mapping[Side | None, Sequence[Element]]
) -> _Vote:
    """Read a division. Tellers have a side but aren't counted. Voting both ways is no side."""
    lobbies = {side: set(map(member_id, voters[side])) for side in Side}
    counts = {side: sum(it.get("teller") != "yes" for it in voters[side]) for side in Side}
    sides = {id: side for side in Side for id in lobbies[side] - lobbies[side.other] - {""}}

    is_on_procedure = bool(_ON_PROCEDURE.search(section.question))
    if is_on_procedure:
        motion = _Motion(section.question)
    elif _ON_AMENDMENT.search(section.question):
        amendments = [motion for motion in section.motions if motion.is_amendment]
        motion = amendments[-1] if amendments else _Motion(section.question)
    elif section.motions and division.find("lordlist") is not None:
        motion = section.motions[-1]  # the Lords' record doesn't state the question
    else:
        motion = section.motions[0] if section.motions else _Motion(section.question)
    number = division.get("divnumber") or _key(division)
    title = division.get("title") or section.title  # the Senedd votes on all at the day's end
    name = f"Division {number} ({title})" if title else f"Division {number}"
    return _Vote(name, counts[Side.SUPPORT], counts[Side.OPPOSE], sides, motion, is_on_procedure)


def _recorded(debate: Debate, section: _Section, votes: Sequence[_Vote]) -> RecordedDebate:
    """The debate with all the day's divisions, since its vote may be put off until later."""
    speakers = {id: speaker for speaker, id in debate.ids.items()}

    def division(vote: _Vote) -> Division:
        sides = {speaker: vote.sides[id] for id, speaker in speakers.items() if id in vote.sides}
        mover = speakers.get(vote.motion.mover_id, vote.motion.mover)
        return Division(vote.name, vote.ayes, vote.noes, sides, vote.motion.text, mover)

    deciding = section.deciding_vote
    motion = deciding.motion if deciding else next(iter(section.motions), _Motion())
    date = re.search(r"\d{4}-\d\d-\d\d", section.key)
    described = replace(
        debate,
        title=section.title or section.key,
        date=date[0] if date else "",
        motion=motion.text,
        mover=speakers.get(motion.mover_id, motion.mover),
    )
    sides, name = (division(deciding).votes, deciding.name) if deciding else ({}, "")
    return RecordedDebate(
        described, GroundTruth(sides, {}, division=name), tuple(map(division, votes))
    )


def member_id(element: Element) -> str:
    """The id of an element's member: a person's in later files, and a term's in earlier ones."""
    for attribute in ("person_id", "speakerid", "id"):
        if id := public_whip_id(element.get(attribute, "")):
            return id
    return ""


def plain_text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def paragraphs(speech: Element) -> list[Element]:
    return speech.findall("p") or [speech]


def spoken(speech: Element) -> tuple[str, tuple[MarkedName, ...]]:
    """A speech's words and the members marked in them, without the clerks' notes."""
    text, marked = "", []
    for paragraph in takewhile(lambda it: not _PROCEDURE.match(plain_text(it)), paragraphs(speech)):
        if paragraph.get("class") == "italic" or _GESTURE.fullmatch(plain_text(paragraph)):
            continue
        text = f"{text.rstrip()}\n\n".lstrip()
        for words, id in _pieces(paragraph):
            words = re.sub(r"\s+", " ", unicodedata.normalize("NFC", words))
            text += words if text[-1:].strip() else words.lstrip()
            if id and words.strip():
                end = len(text.rstrip())
                marked.append(MarkedName(id, end - len(words.strip()), end))
    return text.rstrip(), tuple(marked)


def _pieces(element: Element) -> Iterator[tuple[str, str]]:
    """Its text in order, each piece with the id of the member whom it names, if any."""
    if element.tag == "phrase" and element.get("class") == "honfriend":
        yield "".join(element.itertext()), member_id(element)
        return
    yield element.text or "", ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or "", ""


def xml_tree(member: Member) -> Element:
    parser, builder = expat.ParserCreate(), TreeBuilder()
    depth = 0

    def refuse(cause: str) -> NoReturn:
        raise Refusal(f"{member.name}, line {parser.CurrentLineNumber:,}, {cause}.")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > limits.JSON_DEPTH:
            refuse(f"is nested more than {limits.JSON_DEPTH} deep, which is the limit")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if is_parameter or value is None or not _CHARACTERS.fullmatch(value):
            refuse(f"declares “{name[:40]}” as more than a few characters. Remove that entity")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = declare
    parser.AttlistDeclHandler = lambda *_: refuse("declares attributes. Remove that declaration")
    parser.SkippedEntityHandler = lambda name, _: refuse(
        f"uses the entity “{name[:40]}”, which the file itself doesn't declare"
    )
    try:
        parser.Parse(member.whole(), True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise Refusal(f"{member.name} is not valid XML: {error}.") from error
    return builder.close()
