"""ConVote (Thomas, Pang and Lee 2006): a file for each speech at each of three stages.

All 8,121 speeches are stored. The models read the original tokens of stage three, which omit a
closing "I yield" from 427 of them. Titles are guessed from the text, and marked as guesses.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from importlib.resources import files

from core.base.errors import Refusal
from core.corpus.documents import Split
from core.corpus.readers.contract import Found, Reader, check_document_size
from core.debates.debate import (
    CONVOTE,
    Debate,
    GroundTruth,
    Mention,
    RecordedDebate,
    Side,
    Speech,
    Stage,
)
from core.debates.readers.building import check_speakers
from core.debates.readers.titles import titles
from core.tables import limits
from core.tables.decoding import storable
from core.tables.input_files import Member, Omission, check_fits_in_memory

SPEECH_FILE = re.compile(
    r"(?P<key>(?P<debate>\d{3})_(?P<speaker>\d{6})_(?P<order>\d{7}))"
    r"_(?P<party>[DRIX])[MO](?P<vote>[YN])\.txt"
)
STAGES = {
    "data_stage_one": Stage.TRANSCRIPT,
    "data_stage_two": Stage.REFERENCES,
    "data_stage_three": Stage.CLASSIFIED,
}
SPLITS = {"training_set": Split.TRAIN, "development_set": Split.DEVELOPMENT, "test_set": Split.TEST}

_TAG = re.compile(r"\s?(?<![a-z0-9])xz(\d{6})\d(?!\d)", re.IGNORECASE)
_TITLED_NAME = re.compile(r"\b(?:mr\.|mrs\.|ms\.|miss) ([a-z][-a-z' .]{0,40}?) (?:\) )?xz(\d{6})")
_NAME_AT_END = re.compile(r"(\b(?:Mr\.|Mrs\.|Ms\.|miss) [^(),]{1,40}|\w*)\)?$")

_MARKUP = re.compile(r"& lt ; /?(\w+) & gt ;")
_PARAGRAPH_TAGS = ("p", "center", "br")
_SPACING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"& amp ; nbsp ;", ""),
        (r"& amp ;", "&"),
        (r"  +", " "),
        (r"`` ?", "“"),
        (r" ?''", "”"),
        (r" (?=[,.;:?!%)\]](?!\d)|n't\b|'(?:s|re|ve|ll|d|m)\b)", ""),
        (r"s ' ", "s' "),
        (r"([$(\[`]) ", r"\1"),
        (r"\bcan not\b", "cannot"),
        (r" ?-- ?", "—"),
    ]
]
_TITLED = re.compile(r"(?:Mr|Mrs|Ms|Dr)\. (?!xz\d)[a-z][-'a-z]*?(?='s\b|[^-'a-z])")
_CHAIR_OF = re.compile(r"\b(?:chairman|ranking member)(?= [A-Z])")
_INITIALS = re.compile(r"(?<![\w.'])(?!e\.g|i\.e|[ap]\.m|v\.)(?:[a-z]\.)+(?:[a-z]\b)?")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.?!]” )|(?<=[:,] “))[“(\[]?(?!xz\d)[a-z]", re.MULTILINE)
_CUT_ABBREVIATION = re.compile(r"(\b[A-Z]\.[A-Z.]+|\b[ap]\.m\.) ?\n(?!\n)")


@dataclass
class _SpeechFiles:
    place: str
    name: re.Match[str]
    split: Split | None
    texts: dict[Stage, str] = field(default_factory=dict)

    @property
    def fullest(self) -> str:
        return self.texts[min(self.texts)]


@dataclass
class ConVoteReader(Reader):
    detects_encoding = False

    _speeches: dict[str, _SpeechFiles] = field(default_factory=dict)
    _size: int = 0

    def accepts(self, member: Member) -> bool:
        return bool(SPEECH_FILE.fullmatch(member.path.name)) or (
            member.path.parent.name == "graph_edge_data"
        )

    def read(self, member: Member) -> Iterator[Found]:
        if name := SPEECH_FILE.fullmatch(member.path.name):
            content = member.stream.read(limits.DOCUMENT_CHARACTERS + 1)
            check_document_size(member.name, len(content))
            self._size += len(content)
            check_fits_in_memory(str(self.path), self._size)
            folder = member.path.parent
            speech = self._speeches.setdefault(
                name["key"], _SpeechFiles(member.name, name, SPLITS.get(folder.name))
            )
            text = storable(content.decode("utf-8-sig", errors="replace"))
            speech.texts[STAGES.get(folder.parent.name, Stage.CLASSIFIED)] = text
        return iter(())

    def finish(self) -> Iterator[Found]:
        if not self._speeches:
            return
        debates = defaultdict(list)
        for speech in sorted(self._speeches.values(), key=lambda s: (s.name["order"], s.name[0])):
            if speech.fullest.strip():
                debates[speech.name["debate"]].append(speech)
            else:
                self.remarks.leave_out(speech.place, Omission.NO_TEXT)
        self._check_stages()
        names, rare_surnames = _surnames(speech.fullest for speech in self._speeches.values())
        restorer = Restorer(rare_surnames)
        read = [_debate(key, debates[key], names, restorer) for key in sorted(debates)]
        made_up = titles({d.key: [(s.speaker, s.text) for s in d.speeches] for d in read})
        for debate in read:
            title = made_up[debate.key]
            titled = replace(debate, title=title, is_title_guessed=title != debate.key)
            yield Found(str(self.path), RecordedDebate(titled, _answers(debates[debate.key])))

    def _check_stages(self) -> None:
        if not any(Stage.CLASSIFIED in speech.texts for speech in self._speeches.values()):
            raise Refusal(
                f"{self.path} lacks data_stage_three, which says what ConVote classifies. "
                "Import the whole archive or folder."
            )


class Restorer:
    def __init__(self, surnames: Collection[str]) -> None:
        """`surnames` are capitalised wherever they stand, so none should be a common word."""
        listed = files("resources").joinpath("proper-names.txt").read_text("utf-8").splitlines()
        self._names = {name.lower(): name for name in [*map(capitalised, surnames), *listed]}
        self._name = re.compile(rf"\b{_alternatives(self._names)}(?![a-z])")

    def restore(self, tokenised: str) -> str:
        """Turn tokenised text, with a sentence on each line, into prose."""
        text = _MARKUP.sub(lambda tag: "\n\n" if tag[1] in _PARAGRAPH_TAGS else "", tokenised)
        for pattern, replacement in _SPACING:
            text = pattern.sub(replacement, text)
        text = "\n".join(line.strip() for line in text.split("\n"))
        text = self._name.sub(lambda found: self._names[found[0]], text)
        text = _CHAIR_OF.sub(lambda found: found[0].title(), text)
        text = _INITIALS.sub(lambda found: found[0].upper(), text)
        text = _CUT_ABBREVIATION.sub(r"\1 ", text)
        text = _SENTENCE_START.sub(lambda found: found[0].upper(), text)
        paragraphs = (" ".join(paragraph.split()) for paragraph in text.split("\n\n"))
        return _TITLED.sub(
            lambda found: capitalised(found[0]), "\n\n".join(filter(None, paragraphs))
        )


def _debate(
    key: str, speeches: list[_SpeechFiles], names: dict[str, str], restorer: Restorer
) -> Debate:
    speakers = {speech.name["speaker"] for speech in speeches}
    check_speakers(speeches[0].place, key, len(speakers))
    return Debate(
        key,
        CONVOTE,
        tuple(_speech(speech, restorer) for speech in speeches),
        split=speeches[0].split,
        names={speaker: name for speaker, name in names.items() if speaker in speakers},
        ids={speaker: f"govtrack:{speaker}" for speaker in speakers},
    )


def _speech(files: _SpeechFiles, restorer: Restorer) -> Speech:
    tokens: list[str] = []
    tag_places = []
    for piece in _TAG.split(files.fullest)[::2]:
        tokens += piece.split()
        tag_places.append(len(tokens))

    pieces = _TAG.split(restorer.restore(files.fullest))
    text, mentions = "", []
    for before, speaker, token in zip(pieces[::2], pieces[1::2], tag_places, strict=False):
        text += before
        name = _NAME_AT_END.search(text, max(len(text) - 60, 0))
        start, end = name.span(1) if name else (len(text), len(text))
        mentions.append(Mention(speaker, start, end, token))

    classified = len(files.texts.get(Stage.CLASSIFIED, "").split())
    return Speech(
        key=files.name["key"],
        speaker=files.name["speaker"],
        text=text + pieces[-1],
        tokens=tuple(tokens),
        mentions=tuple(mentions),
        stage=max(files.texts),
        classified_length=classified if 0 < classified < len(tokens) else None,
    )


def _answers(speeches: list[_SpeechFiles]) -> GroundTruth:
    votes: dict[str, Side] = {}
    for speech in speeches:
        speaker = speech.name["speaker"]
        vote = Side.SUPPORT if speech.name["vote"] == "Y" else Side.OPPOSE
        if votes.setdefault(speaker, vote) is not vote:
            raise Refusal(f"{speech.place} gives speaker {speaker} a second vote in this debate.")
    parties = {s.name["speaker"]: s.name["party"] for s in speeches if s.name["party"] != "X"}
    return GroundTruth(votes, parties)


def _surnames(texts: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    """Each speaker's name as others say it, and those names that are seldom anything else."""
    said: defaultdict[str, Counter[str]] = defaultdict(Counter)
    words = Counter[str]()
    for text in texts:
        words.update(text.split())
        for name, speaker in _TITLED_NAME.findall(text):
            said[speaker][name] += 1
    names = {speaker: counts.most_common(1)[0] for speaker, counts in said.items()}
    rare = [name for name, count in names.values() if 2 * count > words[name]]
    return {speaker: capitalised(name) for speaker, (name, _) in names.items()}, rare


def capitalised(name: str) -> str:
    return re.sub(r"\bMc[a-z]", lambda found: "Mc" + found[0][-1].upper(), name.title())


def _alternatives(phrases: Iterable[str]) -> str:
    """A pattern for any of the phrases, grouped by first letter since `re` tries each in turn."""
    groups: dict[str, list[str]] = {}
    for phrase in sorted(phrases, key=len, reverse=True):
        groups.setdefault(phrase[0], []).append(re.escape(phrase[1:]))
    return "(?:" + "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in groups.items()) + ")"
