"""Making a debate out of what was said, whichever format it was written in."""

import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from core.base.errors import Refusal
from core.base.wording import spelling
from core.corpus.imports import NOTHING, Doubt, ImportRemarks, ImportSettings, NameMatch
from core.corpus.readers.article_tables import document_text, plain_text, typed_if_shifted
from core.corpus.readers.contract import BLANKS, check_document_size
from core.debates.debate import Debate, Mention, Speech
from core.debates.names import Name, SpeakerNames, names_in
from core.debates.seats import BRACKETED, folded_words, parse_seat, seat_before, without_brackets
from core.tables import limits
from core.tables.input_files import Omission
from core.text.tokens import tokenise

_OFFICER = re.compile(
    r"((the|an|mr|madame?|acting|deputy|vice|temporary|first|second|third|assistant|guest|lord"
    r"|reading|legislative|bill|senior|house|senate) )*"
    r"(speaker|chair(man|woman|person)?|president|presiding officer|clerk|moderator|chaplain"
    r"|chief justice|recorder|ser[gj]eant ?at ?arms|parliamentarian|doorkeeper|black rod|convener"
    r"|llywydd|(leas ?)?(ch?eann comhairle|ch?athaoirleach))"
    r"( pro tem(pore)?| of (committees|ways and means|the (house|senate))| in the chair)?"
)
_GROUP = re.compile(
    r"(.* )?(members|senators|deputies|councillors|delegates|voices|noble lords|mps)( rose)?"
    r"|(an?|another|unidentified|unknown) ((right|hon|honourable|government|opposition) )*"
    r"(member|senator|deputy|councillor|delegate|voice|noble lord|noble baroness|speaker)"
    r"|member of the senedd"
    r"|(the )?audience|all|several|multiple speakers|unidentified|unknown"
)


@dataclass(frozen=True, slots=True)
class MarkedName:
    """A reference that the source itself marks."""

    id: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Utterance:
    """A speech as its source gives it."""

    place: str
    speaker: str
    text: str
    key: str = ""
    speaker_id: str = ""
    seat: str = ""
    listed: str = ""
    """A cell that lists the speakers referred to."""
    marked: tuple[MarkedName, ...] = ()
    typed: str = ""
    """The cell that the text came from, if the source is a table."""
    language: str = ""


class DebateBuilder:
    def __init__(self, settings: ImportSettings, remarks: ImportRemarks) -> None:
        self._remarks = remarks
        self._meant = {spelling(theirs): ours for theirs, ours in settings.speakers.items()}

    def admits(self, utterance: Utterance) -> bool:
        """Whether it is a member's speech. If it is not, it is listed as left out."""
        speaker = self._name(utterance.speaker)
        if not utterance.text:
            cause: Omission | None = Omission.NO_TEXT
        else:
            cause = why_no_speaker(speaker) if spelling(speaker) else Omission.NO_SPEAKER
        if cause:
            self._remarks.leave_out(utterance.place, cause)
        return cause is None

    def debate(self, key: str, corpus: str, utterances: Sequence[Utterance]) -> Debate:
        """A debate with a speech for each utterance. The caller adds its title and details."""
        spellings = self._spellings(utterances)
        check_speakers(utterances[0].place, key, len(set(spellings)))
        described = sorted(zip(spellings, utterances, strict=True), key=lambda it: bool(it[1].seat))
        names = SpeakerNames({s: Name.parse(s, it.seat, it.speaker_id) for s, it in described})
        for name in names.unclear:
            self._remarks.doubt(Doubt.NAME, name)
        spoken = [(names.speaker_of[s], it) for s, it in zip(spellings, utterances, strict=True)]
        ids = {speaker: it.speaker_id for speaker, it in spoken if it.speaker_id}
        seats = {speaker: it.seat for speaker, it in spoken if it.seat}

        keys = [utterance.key for utterance in utterances]
        if len(set(keys) - {""}) < len(keys):
            keys = [f"{key}_{number:03}" for number in range(1, len(keys) + 1)]
        by_id = {id: speaker for speaker, id in ids.items()}
        speeches = tuple(
            self._speech(speech_key, speaker, utterance, names, by_id)
            for speech_key, (speaker, utterance) in zip(keys, spoken, strict=True)
        )
        self._remarks.matches += _matches(key, utterances, speeches)
        return Debate(key, corpus, speeches, seats=_seats_said(speeches) | seats, ids=ids)

    def _name(self, typed: str) -> str:
        meant = self._meant.get(spelling(typed), NOTHING)
        return " ".join(plain_text(typed).split()) if meant == NOTHING else meant

    def _spellings(self, utterances: Sequence[Utterance]) -> list[str]:
        """Each utterance's speaker. One id gets one spelling, and namesakes get a seat or id."""
        typed = [(self._name(it.speaker), it) for it in utterances]
        by_length = sorted(typed, key=lambda each: len(each[0]))
        fullest = {it.speaker_id: name for name, it in by_length if it.speaker_id}
        typed = [(fullest.get(it.speaker_id, name), it) for name, it in typed]
        ids, seats = defaultdict(set), defaultdict(set)
        for name, it in typed:
            ids[name].add(it.speaker_id)
            seats[name].add(parse_seat(it.seat))

        def spelt(name: str, it: Utterance) -> str:
            people, held = len(ids[name] - {""}), len(seats[name] - {frozenset()})
            if people == 1 or max(people, held) < 2:
                return name
            mark = it.seat if held >= people and it.seat else re.split("[:/]", it.speaker_id)[-1]
            return f"{name} ({mark})" if mark else name

        return [spelt(name, it) for name, it in typed]

    def _speech(
        self, key: str, speaker: str, said: Utterance, names: SpeakerNames, by_id: dict[str, str]
    ) -> Speech:
        check_document_size(said.place, len(said.text))
        # Marks point into the text as it is.
        text = said.text if said.marked else document_text(said.place, said.text)
        tokens = tokenise(text)
        starts = [token.start for token in tokens]
        found = [
            *((by_id[it.id], it.start, it.end) for it in said.marked if it.id in by_id),
            *self._named(said, text, speaker, names),
        ]
        mentions = tuple(
            Mention(other, start, end, bisect_left(starts, end) if end else None)
            for other, start, end in found
            if other != speaker
        )
        words = tuple(token.text for token in tokens)
        typed = typed_if_shifted(said.typed, text)
        return Speech(key, speaker, text, words, mentions, typed=typed, language=said.language)

    def _named(
        self, said: Utterance, text: str, speaker: str, names: SpeakerNames
    ) -> Iterator[tuple[str, int, int]]:
        """The speakers whom a speech mentions, each with the start and end of the name.

        If the row's `mentions` cell is filled, it decides who is mentioned.
        """
        listed = self._listed(said.listed, names) if said.listed else None
        placed = set()
        for name in names_in(text, names):
            if any(mark.start < name.end and name.start < mark.end for mark in said.marked):
                continue
            written = text[name.start : name.end]
            meant = self._meant.get(spelling(written))
            fitting = names.fitting(Name.parse(meant)) if meant else name.speakers
            others = [s for s in fitting if s != speaker and (listed is None or s in listed)]
            if len(others) == 1:
                placed.add(others[0])
                yield others[0], name.start, name.end
            elif others:
                self._remarks.doubt(Doubt.NAME, written)
        yield from ((other, 0, 0) for other in listed or () if other not in placed)

    def _listed(self, cell: str, names: SpeakerNames) -> list[str]:
        typed = re.split(r"[;|\n]", cell)
        with suppress(ValueError, RecursionError):
            typed = [str(name) for name in json.loads(cell)] if cell.startswith("[") else typed
        speakers = []
        for name in typed:
            is_one_name = "," not in name or name.strip() in names.speaker_of
            for part in [name] if is_one_name else name.split(","):
                fitting = names.fitting(Name.parse(self._name(part)))
                if len(fitting) == 1:
                    speakers.append(fitting[0])
                elif spelling(part) not in BLANKS:
                    self._remarks.doubt(Doubt.NAME if fitting else Doubt.MENTION, part.strip())
        return list(dict.fromkeys(speakers))


def _seats_said(speeches: Sequence[Speech]) -> dict[str, str]:
    """The seats that are given beside a name, in a reference or as "Name (Seat) (Party)"."""
    said = defaultdict(list)
    for speech in speeches:
        if len(brackets := BRACKETED.findall(speech.speaker)) == 2:
            said[speech.speaker].append(brackets[0])
        for mention in speech.mentions:
            if seat := seat_before(speech.text, mention.start):
                said[mention.speaker].append(seat)
    return {who: seats[0] for who, seats in said.items() if len({*map(parse_seat, seats)}) == 1}


def _matches(
    debate: str, utterances: Sequence[Utterance], speeches: Sequence[Speech]
) -> list[NameMatch]:
    spellings: defaultdict[str, dict[str, None]] = defaultdict(dict)
    mentions = defaultdict(list)
    for utterance, speech in zip(utterances, speeches, strict=True):
        spellings[speech.speaker][utterance.speaker] = None
        for mention in speech.mentions:
            written = " ".join(speech.text[mention.start : mention.end].split())
            mentions[mention.speaker].append(written or mention.speaker)
    return [
        NameMatch(
            debate, speaker, tuple(t for t in typed if t != speaker), tuple(mentions[speaker])
        )
        for speaker, typed in spellings.items()
    ]


def why_no_speaker(typed: str) -> Omission | None:
    words = " ".join(folded_words(without_brackets(typed)))
    if _OFFICER.fullmatch(words):
        return Omission.CHAIR
    return Omission.GROUP if _GROUP.fullmatch(words) else None


def check_speakers(place: str, debate: str, speakers: int) -> None:
    if speakers > limits.SPEAKERS:
        raise Refusal(
            f"{place}: debate “{debate}” has more than {limits.SPEAKERS:,} speakers, which is the "
            "limit. Check that the debate and the speaker are in the right columns, or split it."
        )
