"""Rosters, edits of people, and what is derived from them: identities and mentions by seat."""

import json
from collections.abc import Iterable, Mapping

from core.debates.debate import Mention, Side, shown_title
from core.debates.people import (
    Appearance,
    Identity,
    PersonCard,
    PersonEdit,
    Roster,
    RosterEntry,
    SpokenIn,
)
from core.debates.store.debates import OF_DEBATE
from core.study.file import Study

_SPEAKERS = "speakers s JOIN debates d ON d.id = s.debate_id"


def add_roster(study: Study, roster: Roster) -> None:
    roster_id = study.insert("INSERT INTO rosters (name) VALUES (?)", [roster.name])
    study.execute_many(
        "INSERT INTO roster_entries (roster_id, position, name, seat, party, ids)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (
            (roster_id, position, entry.name, entry.seat, entry.party, json.dumps(entry.ids))
            for position, entry in enumerate(roster.entries)
        ),
    )


def load_rosters(study: Study) -> list[Roster]:
    """All rosters, the oldest first."""

    def entries(roster_id: int) -> tuple[RosterEntry, ...]:
        rows = study.rows(
            "SELECT name, seat, party, ids FROM roster_entries"
            " WHERE roster_id = ? ORDER BY position",
            [roster_id],
        )
        return tuple(
            RosterEntry(name, seat, party, tuple(json.loads(ids)))
            for name, seat, party, ids in rows
        )

    rosters = study.rows("SELECT id, name FROM rosters ORDER BY id")
    return [Roster(name, entries(id)) for id, name in rosters]


def add_person_edit(study: Study, edit: PersonEdit) -> None:
    study.execute(
        "INSERT INTO person_edits (debate_id, speaker, name, seat, party)"
        " VALUES ((SELECT id FROM debates WHERE key = ?), ?, ?, ?, ?)",
        [edit.debate, edit.speaker, edit.name, edit.seat, edit.party],
    )


def person_edits(study: Study) -> list[PersonEdit]:
    rows = study.rows(
        "SELECT key, speaker, name, seat, party"
        " FROM person_edits e JOIN debates d ON d.id = e.debate_id ORDER BY e.id"
    )
    return [PersonEdit(*row) for row in rows]


def own_appearances(study: Study) -> list[Appearance]:
    """Every speaker of every debate, as the corpus describes them."""
    return _appearances(study, "own_name, own_seat, own_party", "1", [])


def shown_appearances(study: Study, debate: str) -> list[Appearance]:
    """One debate's speakers, with the rosters and edits counted."""
    return _appearances(study, "name, seat, party", "key = ?", [debate])


def set_identities(study: Study, identities: Mapping[Appearance, Identity]) -> None:
    study.execute_many(
        "UPDATE speakers SET name = nullif(?, speaker), seat = nullif(?, ''),"
        f" party = nullif(?, '') WHERE {OF_DEBATE} AND speaker = ?",
        (
            (it.name, it.seat, it.party, appearance.debate, appearance.speaker)
            for appearance, it in identities.items()
        ),
    )


def speeches_with(study: Study, debate: str, words: str) -> list[tuple[int, str, str]]:
    """The document id, speaker and text of each speech that holds these words."""
    return study.rows(
        "SELECT id, speaker, text FROM speeches JOIN documents ON id = document_id"
        f" WHERE {OF_DEBATE} AND instr(text, ?)",
        [debate, words],
    )


def set_mentions(study: Study, document_id: int, mentions: Iterable[Mention]) -> None:
    """Store a speech's mentions. Those that it already has must come first, in their order."""
    study.execute_many(
        """INSERT INTO mentions (document_id, position, speaker, start, end, token, is_by_seat)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
           ON CONFLICT DO UPDATE SET speaker = ?3, end = ?5, token = ?6""",
        (
            (document_id, position, it.speaker, it.start, it.end, it.token, it.is_by_seat)
            for position, it in enumerate(mentions)
        ),
    )


def load_card(study: Study, appearances: Iterable[Appearance], shown: Identity) -> PersonCard:
    """The card of the person who makes these appearances."""
    rows = study.rows(
        f"""SELECT d.*, s.speaker, s.party, s.vote, s.own_id,
                   (SELECT count(*) FROM speeches
                    WHERE debate_id = d.id AND speaker = s.speaker) AS speeches
            FROM {_SPEAKERS}
            WHERE (d.key, s.speaker) IN (
                SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?))
            ORDER BY d.date, d.id""",
        [json.dumps([(each.debate, each.speaker) for each in appearances])],
    )
    debates = tuple(
        SpokenIn(
            debate=row["key"],
            title=shown_title(row["title"], row["is_title_guessed"]),
            date=row["date"],
            speaker=row["speaker"],
            speeches=row["speeches"],
            party=row["party"] or "",
            vote=row["vote"] and Side(row["vote"]),
            is_mover=row["mover"] == row["speaker"],
        )
        for row in rows
    )
    ids = dict.fromkeys(row["own_id"] for row in rows if row["own_id"])
    return PersonCard(shown.name, shown.party, shown.seat, tuple(ids), debates, shown.is_last_party)


def _appearances(study: Study, details: str, where: str, values: list[str]) -> list[Appearance]:
    rows = study.rows(
        f"SELECT corpus, key, speaker, {details}, own_id FROM {_SPEAKERS}"
        f" WHERE {where} ORDER BY d.id, speaker",
        values,
    )
    return [Appearance(*(cell or "" for cell in row)) for row in rows]
