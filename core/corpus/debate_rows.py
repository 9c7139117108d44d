"""Debates from a table with a row for each speech, in ordinary prose."""

import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from core.corpus.articles import SPLIT, document_text
from core.corpus.columns import TEXT, Column
from core.corpus.names import Name, NameInText, Roster, is_chair
from core.corpus.reader import Found, check_speakers
from core.corpus.tables import Row, Table
from core.corpus.titles import titles
from core.corpus.values import BLANKS, SPLITS, VOTES, Vocabulary
from core.records.debates import Answers, Debate, Mention, RecordedDebate, Side, Speech
from core.records.documents import Split
from core.records.errors import Refusal
from core.records.imports import NOTHING, Doubt, ImportRemarks, ImportSettings, NameMatch, Omission
from core.records.wording import spelling
from core.text.tokens import tokenise

T = TypeVar("T")

DEBATE_COLUMNS = (
    Column("text", (*TEXT.aliases, "speech", "speech text", "utterance")),
    Column("debate", ("debate id", "debate name", "bill", "motion")),
    Column("speaker", ("speaker name", "speaker id", "member", "name")),
    Column("vote", ("voted",)),
    Column("party", ("speaker party", "affiliation")),
    Column("mentions", ("mention", "references", "refers to")),
    Column("id", ("speech id",)),
    Column("title", ("debate title",)),
    SPLIT,
)


class DebateRows:
    def __init__(self, corpus: str, settings: ImportSettings, remarks: ImportRemarks) -> None:
        self._corpus = corpus
        self._remarks = remarks
        self._vocabulary = Vocabulary(settings.values)
        self._meant = {spelling(theirs): ours for theirs, ours in settings.speakers.items()}
        self._parties: dict[str, str] = {}

    def read(self, table: Table) -> Iterator[Found]:
        debates = {rows[0]["debate"]: rows for rows in self._by_debate(table).values()}
        self._check_votes([row for rows in debates.values() for row in rows])
        made_up = titles(
            {key: [(row["speaker"], row["text"]) for row in rows] for key, rows in debates.items()}
        )
        for key, rows in debates.items():
            title = next((row["title"] for row in rows if row["title"]), "")
            is_name = re.search(r"[^\W\d_]{4}", key.lower().replace("debate", ""))
            title = title or (key if is_name else made_up[key])
            yield Found(rows[0].place, self._debate(key, title, rows))

    def _by_debate(self, table: Table) -> dict[str, list[Row]]:
        debates: defaultdict[str, list[Row]] = defaultdict(list)
        spellings: defaultdict[str, set[str]] = defaultdict(set)
        for row in table.rows:
            speaker = self._name(row["speaker"])
            if not row["text"]:
                self._remarks.leave_out(row.place, Omission.NO_TEXT)
            elif not row["debate"] or not spelling(speaker):
                self._remarks.leave_out(row.place, Omission.NO_SPEAKER)
            elif is_chair(speaker):
                self._remarks.leave_out(row.place, Omission.CHAIR)
            else:
                key = " ".join(row["debate"].casefold().split())
                debates[key].append(row)
                spellings[key].add(speaker)
                check_speakers(row.place, row["debate"], len(spellings[key]))
        return debates

    def _name(self, typed: str) -> str:
        meant = self._meant.get(spelling(typed), NOTHING)
        return " ".join(typed.split()) if meant == NOTHING else meant

    def _debate(self, key: str, title: str, rows: Sequence[Row]) -> RecordedDebate:
        roster = Roster(self._name(row["speaker"]) for row in rows)
        for name in roster.unclear:
            self._remarks.doubt(Doubt.NAME, name)
        speakers = [roster.speaker_of[self._name(row["speaker"])] for row in rows]
        keys = [row["id"] for row in rows]
        if len(set(keys) - {""}) < len(rows):
            keys = [f"{key}_{number:03}" for number in range(1, len(rows) + 1)]
        speeches = tuple(
            self._speech(*parts, roster) for parts in zip(rows, keys, speakers, strict=True)
        )
        self._remarks.matches += _matches(key, rows, speeches)

        split = next(filter(None, map(self._split, rows)), None)
        answers = Answers(
            votes=_one_each(rows, speakers, "vote", self._vote),
            parties=_one_each(rows, speakers, "party", self._party),
        )
        return RecordedDebate(Debate(key, self._corpus, speeches, title, split), answers)

    def _speech(self, row: Row, key: str, speaker: str, roster: Roster) -> Speech:
        text = document_text(row.place, row["text"])
        tokens = tokenise(text)
        starts = [token.start for token in tokens]
        mentions = tuple(
            Mention(other, start, end, bisect_left(starts, end) if end else None)
            for other, start, end in self._mentions(row, text, speaker, roster)
        )
        return Speech(key, speaker, text, tuple(token.text for token in tokens), mentions)

    def _mentions(
        self, row: Row, text: str, speaker: str, roster: Roster
    ) -> Iterator[tuple[str, int, int]]:
        """A filled `mentions` cell has the last word; the text then only gives the places."""
        listed = self._listed(row["mentions"], roster) if row["mentions"] else None
        placed = set()
        for name in roster.names_in(text):
            fitting = self._fitting(name, text, roster)
            others = [s for s in fitting if s != speaker and (listed is None or s in listed)]
            if len(others) == 1:
                placed.add(others[0])
                yield others[0], name.start, name.end
            elif others:
                self._remarks.doubt(Doubt.NAME, text[name.start : name.end])
        yield from ((other, 0, 0) for other in listed or () if other not in {speaker, *placed})

    def _fitting(self, name: NameInText, text: str, roster: Roster) -> list[str]:
        meant = self._meant.get(spelling(text[name.start : name.end]))
        return roster.fitting(Name.parse(meant)) if meant else name.speakers

    def _listed(self, cell: str, roster: Roster) -> list[str]:
        names = re.split(r"[;|\n]", cell)
        with suppress(ValueError, RecursionError):
            names = [str(name) for name in json.loads(cell)] if cell.startswith("[") else names
        speakers = []
        for name in names:
            is_one_name = "," not in name or name.strip() in roster.speaker_of
            for part in [name] if is_one_name else name.split(","):
                fitting = roster.fitting(Name.parse(self._name(part)))
                if len(fitting) == 1:
                    speakers.append(fitting[0])
                elif spelling(part) not in BLANKS:
                    self._remarks.doubt(Doubt.NAME if fitting else Doubt.MENTION, part.strip())
        return list(dict.fromkeys(speakers))

    def _check_votes(self, rows: Sequence[Row]) -> None:
        words = [self._vocabulary.word(row["vote"], VOTES) for row in rows]
        known = VOTES.keys() - ({"0"} if "-1" in words else set())  # beside -1, 0 may be neither
        unknown = [row for row, word in zip(rows, words, strict=True) if word not in known]
        for row in unknown:
            self._remarks.doubt(Doubt.VOTE, row["vote"])
        if unknown:
            first = unknown[0]["vote"][:60]
            raise Refusal(
                f"{unknown[0].place}, has the vote “{first}”, whose meaning is not clear. Map it "
                f'to support, oppose or abstain, as in --map "{first}=abstain".'
            )

    def _vote(self, row: Row) -> Side | None:
        return VOTES[self._vocabulary.word(row["vote"], VOTES)]

    def _party(self, row: Row) -> str | None:
        word = spelling(row["party"])
        return None if word in BLANKS else self._parties.setdefault(word, row["party"])

    def _split(self, row: Row) -> Split | None:
        word = self._vocabulary.word(row["split"], SPLITS)
        if word not in SPLITS:
            self._remarks.doubt(Doubt.SPLIT, row["split"])
        return SPLITS.get(word)


def _one_each(
    rows: Sequence[Row], speakers: Sequence[str], column: str, read: Callable[[Row], T | None]
) -> dict[str, T]:
    firsts: dict[str, tuple[T, Row]] = {}
    for row, speaker in zip(rows, speakers, strict=True):
        if (value := read(row)) is not None:
            earlier_value, earlier = firsts.setdefault(speaker, (value, row))
            if value != earlier_value:
                raise Refusal(
                    f"{row.place}: {speaker} has the {column} “{row[column]}” here and "
                    f"“{earlier[column]}” in row {earlier.number:,}, in debate “{row['debate']}”. "
                    "Mend one, or write the names in full if these are two people."
                )
    return {speaker: value for speaker, (value, _) in firsts.items()}


def _matches(debate: str, rows: Sequence[Row], speeches: Sequence[Speech]) -> list[NameMatch]:
    spellings: defaultdict[str, dict[str, None]] = defaultdict(dict)
    mentions = defaultdict(list)
    for row, speech in zip(rows, speeches, strict=True):
        spellings[speech.speaker][row["speaker"]] = None
        for mention in speech.mentions:
            written = " ".join(speech.text[mention.start : mention.end].split())
            mentions[mention.speaker].append(written or mention.speaker)
    return [
        NameMatch(
            debate, speaker, tuple(t for t in typed if t != speaker), tuple(mentions[speaker])
        )
        for speaker, typed in spellings.items()
    ]
