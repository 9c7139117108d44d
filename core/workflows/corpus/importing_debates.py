"""The part of an import that stores debates, rosters, votes and the details of debates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.corpus.debates.cells import plain_key
from core.corpus.debates.matching import PeopleList
from core.corpus.debates.people import as_spelt
from core.corpus.debates.rereading import as_stored, stored_speakers
from core.records.debate_tables import CastVote, DetailsRow, VoteList
from core.records.debates import Debate, DebateDetails, Division, RecordedDebate, Side
from core.records.errors import Refusal
from core.records.import_results import Doubt, Imported, Omission
from core.records.people import Appearance, Identity, Roster, RosterEntry
from core.records.wording import listed
from core.study import debate_updates, debates, documents, people
from core.study.file import Study
from core.workflows.corpus.debate_details import import_details, score_against
from core.workflows.corpus.debate_remarks import remark_on_debates
from core.workflows.corpus.people import refresh_people


class DebateImport:
    """Stores the debates, rosters, votes and details of one import.

    Details and votes wait for `finish`, since they may name debates and people that come later.
    """

    def __init__(self, study: Study, imported: Imported) -> None:
        self._study = study
        self._imported = imported
        self._added: set[str] = set()
        self._before: dict[str, object] = {}
        """The state of each debate that was there, from before this import touched it."""
        self._details: list[tuple[str, DebateDetails]] = []
        self._tables: list[tuple[str, VoteList | DetailsRow]] = []

    def add(self, place: str, content: RecordedDebate | Roster | VoteList | DetailsRow) -> None:
        if isinstance(content, Roster):
            self._add_roster(content)
        elif not isinstance(content, RecordedDebate):
            self._tables.append((place, content))
        elif debates.has_debate(self._study, content.debate.key):
            self._update(place, content)
        else:
            self._add_debate(content)

    def finish(self) -> None:
        if not (self._added or self._before or self._tables or self._imported.people):
            return
        identities = refresh_people(self._study)
        for key, details in self._details:
            import_details(self._study, key, details)
        if self._tables:
            self._apply_tables()
            identities = refresh_people(self._study)
        for key, before in self._before.items():
            if debate_updates.stored_state(self._study, key) == before:
                self._imported.unchanged += 1
            else:
                self._imported.updated += 1
        remark_on_debates(self._study, self._added, self._imported.remarks)
        self._remark_on_parties(identities)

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

    def _update(self, place: str, given: RecordedDebate) -> None:
        study, key = self._study, given.debate.key
        known = debates.load_debate(study, key)
        if _said(known.debate) != _said(given.debate):
            if (speakers := stored_speakers(given.debate, known.debate)) is None:
                raise Refusal(
                    f"{place}: the study has a debate called “{key}” with other speeches, and work "
                    "may rest on them. Give this one another name, or import it into a new study."
                )
            given = as_stored(given, speakers)
            self._imported.remarks.doubt(Doubt.READ_BEFORE, key)
        self._remember(key)
        debate_updates.set_own_parties(study, key, given.answers.parties)
        debate_updates.set_own_seats_and_ids(study, given.debate)
        debates.store_divisions(study, key, given.divisions)
        details = _details_of(given)
        if self._has_chosen_division(key):
            details = replace(details, motion="", mover="", mover_party="")
        elif given.answers.votes:
            self._add_votes(key, dict(given.answers.votes), given.answers.division)
        self._details.append((key, details))

    def _apply_tables(self) -> None:
        keys = debates.debate_keys(self._study)
        by_plain = defaultdict(list)
        for key in keys:
            by_plain[plain_key(key)].append(key)
        unknown = []
        for place, table in self._tables:
            alike = by_plain[plain_key(table.debate)]
            if table.debate not in alike and len(alike) != 1:
                unknown.append(table.debate)
                self._imported.remarks.leave_out(place, Omission.UNKNOWN_DEBATE)
                continue
            key = table.debate if table.debate in alike else alike[0]
            self._remember(key)
            if isinstance(table, DetailsRow):
                import_details(self._study, key, table.details)
            else:
                self._apply_votes(key, table.votes)
        if len(unknown) == len(self._tables):
            raise Refusal(
                f"{self._tables[0][0]}, is about debate “{unknown[0][:60]}”, but the study has "
                f"{listed(keys) or 'no debates'}. Import the speeches first.",
                hint="If this table holds them, name their column with --column text=NAME.",
            )

    def _apply_votes(self, key: str, votes: Sequence[CastVote]) -> None:
        by_division = defaultdict(list)
        for vote in votes:
            by_division[vote.division].append(vote)
        for name, cast in by_division.items():
            theirs = self._votes_of_speakers(key, cast)
            spelt = debate_updates.parties_of_corpus(self._study, key)
            parties = {s: as_spelt(it.party, spelt) for s, it in theirs.items() if it.party}
            debate_updates.set_own_parties(self._study, key, parties)
            sides = {speaker: it.side for speaker, it in theirs.items() if it.side}
            if not name:
                self._add_votes(key, sides)
                continue
            ayes, noes = (sum(it.side is side for it in cast) for side in Side)
            division = Division(f"Division {name}" if name.isdigit() else name, ayes, noes, sides)
            debates.store_divisions(self._study, key, [division])
            chosen = debates.load_answers(self._study, key).division
            if not self._has_chosen_division(key) or chosen == division.name:
                score_against(self._study, key, division)

    def _votes_of_speakers(self, key: str, cast: Sequence[CastVote]) -> dict[str, CastVote]:
        """Each speaker's vote.

        A division lists the whole chamber, so most rows match no speaker.
        """
        speakers = people.shown_appearances(self._study, key)
        keys = {it.speaker.casefold() for it in speakers} | {it.id for it in speakers}
        entries = [
            RosterEntry(it.name, it.seat, it.party, tuple({it.id, _id_in(it.name, keys)} - {""}))
            for it in cast
        ]
        matched = PeopleList(entries).match(speakers)
        for speaker in speakers:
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
        known = debates.load_answers(self._study, key)
        merged = votes if division else {**known.votes, **votes}
        name = division or (known.division if merged == known.votes else "")
        debate_updates.set_votes(self._study, key, merged, name)

    def _has_chosen_division(self, key: str) -> bool:
        return debate_updates.DIVISION in debate_updates.edited_columns(self._study, key)

    def _remember(self, key: str) -> None:
        if key not in self._added and key not in self._before:
            self._before[key] = debate_updates.stored_state(self._study, key)


def _details_of(recorded: RecordedDebate) -> DebateDetails:
    """The details to import. A guessed title, or one that repeats the key, is left out."""
    debate = recorded.debate
    title = "" if debate.is_title_guessed or debate.title == debate.key else debate.title
    mover_party = recorded.answers.mover_party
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
