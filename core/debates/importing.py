"""The part of an import that stores debates, rosters, votes and the details of debates."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.wording import listed
from core.corpus.imports import Doubt, Imported, ImportRemarks
from core.corpus.store import documents
from core.debates.debate import (
    Debate,
    DebateDetails,
    Division,
    RecordedDebate,
    Side,
    SpeakerKey,
    SpeakerLabel,
    Stance,
)
from core.debates.editing import import_details, refresh_people, score_against
from core.debates.finding import titled
from core.debates.people import Appearance, Identity, PeopleList, Roster, RosterEntry, as_spelt
from core.debates.readers.building import why_no_speaker
from core.debates.readers.columns import plain_key
from core.debates.readers.debate_tables import CastVote, DetailsRow, LabelList, VoteList
from core.debates.readers.hansard import SupersededDebate
from core.debates.seats import BEFORE_A_SEAT, seats_named
from core.debates.store import debates, graphs, labels, people
from core.study.file import Study
from core.tables.input_files import Omission

T = TypeVar("T")

_SITTING = re.compile(r"(.*\d{4}-\d\d-\d\d)([a-z])\.\d")
"""In the key of a debate of Hansard, the day and the letter of its file's version."""

_AboutDebate = VoteList | LabelList | DetailsRow
DebateContent = RecordedDebate | SupersededDebate | Roster | _AboutDebate


class DebateImport:
    """Stores the debates, rosters, votes and details of one import.

    Details and votes wait for `finish`, since they may name debates and people that come later, and
    so do superseded debates, since their later version may.
    """

    def __init__(self, study: Study, imported: Imported) -> None:
        self._study = study
        self._imported = imported
        self._added: set[str] = set()
        self._before: dict[str, object] = {}
        """The state of each debate that was there, from before this import touched it."""
        self._details: list[tuple[str, DebateDetails]] = []
        self._tables: list[tuple[str, _AboutDebate]] = []
        self.labelled: set[str] = set()
        """The debates that got labels, and so need to be cut again."""
        self._superseded: list[tuple[str, RecordedDebate]] = []

    def add(self, place: str, content: DebateContent) -> None:
        if isinstance(content, Roster):
            self._add_roster(content)
        elif isinstance(content, SupersededDebate):
            self._superseded.append((place, content.recorded))
        elif not isinstance(content, RecordedDebate):
            self._tables.append((place, content))
        else:
            given, known = beside_namesake(self._study, place, content)
            if known:
                self._update(given, known)
            else:
                self._add_debate(given)
            if given.debate.key != content.debate.key:
                self._imported.remarks.doubt(Doubt.DEBATE_NAME, given.debate.key)

    def finish(self) -> None:
        if self._added or self._superseded:
            self._settle_versions()
        if not (self._added or self._before or self._tables or self._imported.people):
            return
        identities = refresh_people(self._study)
        for key, details in self._details:
            import_details(self._study, key, details)
        if self._tables:
            self._apply_tables()
            identities = refresh_people(self._study)
        for key, before in self._before.items():
            if debates.stored_state(self._study, key) == before:
                self._imported.unchanged += 1
            else:
                self._imported.updated += 1
        remark_on_debates(self._study, self._added, self._imported.remarks)
        self._remark_on_parties(identities)

    def _settle_versions(self) -> None:
        """Add the superseded debates that nothing here replaces, and name the days held twice."""
        keys = [*debates.debate_keys(self._study), *(it.debate.key for _, it in self._superseded)]
        latest = dict(sorted(map(_sitting, keys)))
        remarks, replaced = self._imported.remarks, {}
        for place, recorded in self._superseded:
            day, version = _sitting(recorded.debate.key)
            if version < latest[day]:
                replaced[recorded.debate.key] = place
            else:
                self.add(place, recorded)
        remarks.matches = [it for it in remarks.matches if it.debate not in replaced]
        for file in dict.fromkeys(replaced.values()):
            remarks.leave_out(file, Omission.SUPERSEDED)
        days = {_sitting(key)[0] for key in self._added}
        for day, version in sorted(set(map(_sitting, debates.debate_keys(self._study)))):
            if day in days and version < latest[day]:
                remarks.doubt(Doubt.TWO_VERSIONS, day + version)

    def _remark_on_parties(self, identities: Mapping[Appearance, Identity]) -> None:
        names = {
            it.name
            for speaker, it in identities.items()
            if it.is_last_party and (self._imported.people or speaker.debate in self._added)
        }
        for name in sorted(names):
            self._imported.remarks.doubt(Doubt.LAST_PARTY, name)

    def _add_roster(self, roster: Roster) -> None:
        versions = [it for it in people.load_rosters(self._study) if it.name == roster.name]
        if versions[-1:] == [roster]:
            self._imported.unchanged += len(roster.entries)
        else:
            people.add_roster(self._study, roster)
            self._imported.people += len(roster.entries)

    def _add_debate(self, given: RecordedDebate) -> None:
        debate = replace(_with_free_keys(self._study, given.debate), mover="")
        debates.add_debate(self._study, replace(given, debate=debate))
        self._details.append((debate.key, _details_of(given)))
        self._added.add(debate.key)
        self._imported.debates += 1
        self._imported.speeches += len(debate.speeches)

    def _update(self, given: RecordedDebate, known: Debate) -> None:
        study, key = self._study, known.key
        if _said(known) != _said(given.debate):
            given = as_stored(given, stored_speakers(given.debate, known) or [])
            self._imported.remarks.doubt(Doubt.READ_BEFORE, key)
        self._remember(key)
        debates.set_own_parties(study, key, given.ground_truth.parties)
        debates.set_own_seats_and_ids(study, given.debate)
        debates.store_divisions(study, key, given.divisions)
        details = _details_of(given)
        if self._has_chosen_division(key):
            details = replace(details, motion="", mover="", mover_party="")
        elif given.ground_truth.votes:
            self._add_votes(key, dict(given.ground_truth.votes), given.ground_truth.division)
        self._details.append((key, details))

    def _apply_tables(self) -> None:
        corpora = debates.corpus_of_each(self._study)
        by_plain = defaultdict(list)
        for key, corpus in corpora.items():
            for name in {key, key.removesuffix(f" ({corpus})")}:
                by_plain[plain_key(name)].append(key)
        unknown, entries = [], graphs.listed_debates(self._study)
        for place, table in self._tables:
            alike = by_plain[plain_key(table.debate)] or titled(entries, table.debate)
            key = _debate_meant(place, table, alike, corpora)
            if not (key or by_plain[plain_key(table.debate)]) and alike:
                raise Refusal(
                    f"{place}, is about “{table.debate[:60]}”, which is the title of "
                    f"{listed(alike)}. Give one of these."
                )
            if not key:
                unknown.append(table.debate)
                self._imported.remarks.leave_out(place, Omission.UNKNOWN_DEBATE)
                continue
            if isinstance(table, LabelList):
                self._apply_labels(key, table)
                continue
            self._remember(key)
            if isinstance(table, DetailsRow):
                import_details(self._study, key, table.details)
            else:
                self._apply_votes(key, table.votes)
        if len(unknown) == len(self._tables):
            raise Refusal(
                f"{self._tables[0][0]}, is about debate “{unknown[0][:60]}”, but the study has "
                f"{listed(it.name for it in entries) or 'no debates'}. Import the speeches first.",
                hint="If this table holds them, name their column with --column text=NAME.",
            )

    def _apply_votes(self, key: str, votes: Sequence[CastVote]) -> None:
        by_division = defaultdict(list)
        for vote in votes:
            by_division[vote.division].append(vote)
        for name, cast in by_division.items():
            theirs = self._votes_of_speakers(key, cast)
            spelt = debates.parties_of_corpus(self._study, key)
            parties = {s: as_spelt(it.party, spelt) for s, it in theirs.items() if it.party}
            debates.set_own_parties(self._study, key, parties)
            sides = {speaker: it.side for speaker, it in theirs.items() if it.side}
            if not name:
                self._add_votes(key, sides)
                continue
            ayes, noes = (sum(it.side is side for it in cast) for side in Side)
            division = Division(f"Division {name}" if name.isdigit() else name, ayes, noes, sides)
            debates.store_divisions(self._study, key, [division])
            chosen = debates.load_ground_truth(self._study, key).division
            if not self._has_chosen_division(key) or chosen == division.name:
                score_against(self._study, key, division)

    def _apply_labels(self, key: str, table: LabelList) -> None:
        study, imported = self._study, self._imported
        rows = [who for who, _ in table.labels]
        read = labels.words_spoken(study, key)
        matched = defaultdict(list)
        for position, row in enumerate(rows):
            if row.name in read:  # as an export has it
                matched[row.name].append(position)
        for speaker, positions in self._matched(key, rows).items():
            if speaker in read and (named := [it for it in positions if rows[it].name not in read]):
                matched[speaker] += named
        standing, held_out = labels.standing_labels(study), labels.ever_held_out(study)
        for speaker, positions in matched.items():
            (who, stance), *others = (table.labels[position] for position in positions)
            for other, _ in (it for it in others if it[1] is not stance):
                raise Refusal(
                    f"{other.place}, gives {other.name or other.id} a second stance in debate "
                    f"“{key}”. Keep one of them."
                )
            if (key, speaker) in held_out:
                imported.remarks.doubt(Doubt.HELD_OUT, who.name or who.id)
            elif standing.get((key, speaker)) == SpeakerLabel(stance, is_held_out=False):
                imported.unchanged += 1
            else:
                self._add_label((key, speaker), who, stance, standing.get((key, speaker)))
        for position in sorted(set(range(len(rows))).difference(*matched.values())):
            imported.remarks.doubt(Doubt.LABELLED, rows[position].name or rows[position].id)

    def _add_label(
        self, key: SpeakerKey, who: CastVote, stance: Stance, earlier: SpeakerLabel | None
    ) -> None:
        if earlier:
            change = f"{who.name or who.id} in {key[0]}, {earlier.stance} to {stance}"
            self._imported.remarks.doubt(Doubt.RELABELLED, change)
        labels.add_label(self._study, key, stance, is_imported=True)
        self._imported.labels += 1
        self.labelled.add(key[0])

    def _matched(self, key: str, rows: Sequence[CastVote]) -> dict[str, list[int]]:
        """The positions of the rows that name each speaker."""
        speakers = people.shown_appearances(self._study, key)
        keys = {it.speaker.casefold() for it in speakers} | {it.id for it in speakers}
        entries = [
            RosterEntry(it.name, it.seat, it.party, tuple({it.id, _id_in(it.name, keys)} - {""}))
            for it in rows
        ]
        return PeopleList(entries).match(speakers)

    def _votes_of_speakers(self, key: str, cast: Sequence[CastVote]) -> dict[str, CastVote]:
        """Each speaker's vote.

        A division lists the whole chamber, so most rows match no speaker.
        """
        matched = self._matched(key, cast)
        for speaker in people.shown_appearances(self._study, key):
            rows = [cast[position] for position in matched.get(speaker.speaker, [])]
            if not rows:
                self._imported.remarks.doubt(Doubt.NO_VOTE, speaker.name or speaker.speaker)
            elif other := next((it for it in rows if it.side != rows[0].side), None):
                raise Refusal(
                    f"{other.place}, gives {other.name or other.id} a second vote in debate "
                    f"“{key}”. Mend one, or tell the divisions apart in a column called division."
                )
        return {speaker: cast[positions[0]] for speaker, positions in matched.items()}

    def _add_votes(self, key: str, votes: dict[str, Side], division: str = "") -> None:
        """Store these votes. A division's replace all others, and loose ones are added to them."""
        known = debates.load_ground_truth(self._study, key)
        merged = votes if division else {**known.votes, **votes}
        name = division or (known.division if merged == known.votes else "")
        debates.set_votes(self._study, key, merged, name)

    def _has_chosen_division(self, key: str) -> bool:
        return debates.DIVISION in debates.edited_columns(self._study, key)

    def _remember(self, key: str) -> None:
        if key not in self._added and key not in self._before:
            self._before[key] = debates.stored_state(self._study, key)


def beside_namesake(
    study: Study, place: str, given: RecordedDebate
) -> tuple[RecordedDebate, Debate | None]:
    """The debate under the key that it is to have, and what the study already holds of it.

    If another corpus has that key for quite another debate, the key gets the corpus's name.
    """
    debate = given.debate
    if not debates.has_debate(study, debate.key):
        return given, None
    known = debates.load_debate(study, debate.key).debate
    if stored_speakers(debate, known) is not None:
        return given, known
    texts, known_texts = ({it.text for it in each.speeches} for each in (debate, known))
    if known.corpus == debate.corpus or not texts.isdisjoint(known_texts):
        raise Refusal(
            f"{place}: the study has a debate called “{debate.key}” with other speeches, and work "
            "may rest on them. Give this one another name, or import it into a new study."
        )
    renamed = replace(debate, key=f"{debate.key} ({debate.corpus})")
    return beside_namesake(study, place, replace(given, debate=renamed))


def _debate_meant(
    place: str, table: _AboutDebate, alike: Sequence[str], corpora: Mapping[str, str]
) -> str:
    """The key of the debate that votes or details are about, among those with a name like it."""
    alike = [key for key in alike if corpora[key] == table.corpus] or alike
    if len(names := dict.fromkeys(corpora[key] for key in alike)) > 1:
        raise Ambiguity(
            f"{place}, is about debate “{table.debate[:60]}”, and {listed(names)} each have one. "
            "Which is meant?",
            (Reading(f"That of {name}", (("corpus", name),)) for name in names),
        )
    return table.debate if table.debate in alike else alike[0] if len(alike) == 1 else ""


def _sitting(key: str) -> tuple[str, str]:
    found = _SITTING.match(key)
    return (found[1], found[2]) if found else (key, "")


def _details_of(recorded: RecordedDebate) -> DebateDetails:
    """The details to import. A guessed title, or one that repeats the key, is left out."""
    debate = recorded.debate
    title = "" if debate.is_title_guessed or debate.title == debate.key else debate.title
    mover_party = recorded.ground_truth.mover_party
    return DebateDetails(title, debate.date, debate.motion, debate.mover, mover_party)


def _id_in(name: str, keys: set[str]) -> str:
    """The name, if it is really a speaker's key or id."""
    return name if name.casefold() in keys or any(map(str.isdigit, name)) else ""


def _said(debate: Debate) -> list[object]:
    return [
        (speech.speaker, speech.text, [it for it in speech.mentions if not it.is_by_seat])
        for speech in debate.speeches
    ]


def _with_free_keys(study: Study, debate: Debate) -> Debate:
    """The debate, with its key put before its speeches' keys if other documents have those."""
    while documents.documents_by_key(study, [speech.key for speech in debate.speeches]):
        speeches = (replace(s, key=f"{debate.key}_{s.key}") for s in debate.speeches)
        debate = replace(debate, speeches=tuple(speeches))
    return debate


def remark_on_debates(study: Study, keys: Collection[str], remarks: ImportRemarks) -> None:
    """Say which division each is scored against, and what became of the mentions by seat."""
    by_seat: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for key in filter(keys.__contains__, debates.debate_keys(study)):
        scored = debates.load_ground_truth(study, key).division
        for division in debates.load_divisions(study, key):
            if division.name == scored:
                remarks.divisions[key] = division.description

        has_seats = any(speaker.seat for speaker in people.shown_appearances(study, key))
        mentions = debates.load_mentions(study, key)
        for document_id, _, text in people.speeches_with(study, key, BEFORE_A_SEAT):
            for mention in mentions.get(document_id, ()):
                if mention.is_by_seat:
                    by_seat[key, mention.speaker].append(text[mention.start : mention.end])
            if not has_seats:
                longest = {start: end for _, start, end in reversed([*seats_named(text)])}
                for start, end in longest.items():
                    if not text.startswith(" (", end):
                        remarks.doubt(Doubt.SEAT, text[start:end])
    remarks.matches = [
        replace(it, mentions=(*it.mentions, *by_seat[it.debate, it.speaker]))
        for it in remarks.matches
    ]


def stored_speakers(given: Debate, stored: Debate) -> list[tuple[str, str]] | None:
    """Who makes each speech, as given and as stored. None if the speeches' texts differ.

    An earlier release took some officers and groups for speakers, so theirs may be missing.
    """
    pairs, waiting = [], list(reversed(given.speeches))
    for speech in stored.speeches:
        if waiting and waiting[-1].text == speech.text:
            pairs.append((waiting.pop().speaker, speech.speaker))
        elif not why_no_speaker(speech.speaker):
            return None
    return None if waiting else pairs


def as_stored(given: RecordedDebate, speakers: list[tuple[str, str]]) -> RecordedDebate:
    """The debate with its votes, parties, seats, ids and mover under the stored speakers' keys."""

    def rekeyed(values: Mapping[str, T]) -> dict[str, T]:
        """Of two people who are stored as one, only what holds for both is taken."""
        found: dict[str, set[T]] = {}
        for speaker, stored in speakers:
            if speaker in values:
                found.setdefault(stored, set()).add(values[speaker])
        return {stored: each.pop() for stored, each in found.items() if len(each) == 1}

    debate, ground_truth = given.debate, given.ground_truth
    mover = dict(speakers).get(debate.mover, debate.mover)
    return RecordedDebate(
        replace(debate, seats=rekeyed(debate.seats), ids=rekeyed(debate.ids), mover=mover),
        replace(
            ground_truth, votes=rekeyed(ground_truth.votes), parties=rekeyed(ground_truth.parties)
        ),
        tuple(replace(it, votes=rekeyed(it.votes)) for it in given.divisions),
    )
