"""Debates, with their speakers, speeches and mentions. A stored speech never changes."""

import json
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from core.base.errors import Refusal
from core.base.serialising import from_json
from core.base.wording import listed
from core.corpus.documents import DocumentKind, Split
from core.corpus.store.documents import add_documents
from core.debates.debate import (
    Debate,
    DebateDetails,
    Division,
    GroundTruth,
    Mention,
    RecordedDebate,
    Side,
    Speech,
    Stage,
)
from core.study.file import Study

OF_DEBATE = "debate_id = (SELECT id FROM debates WHERE key = ?)"

DIVISION = "division"
"""Among a debate's edited columns, this says that a person chose the division."""


def add_debate(study: Study, recorded: RecordedDebate) -> None:
    debate, ground_truth = recorded.debate, recorded.ground_truth
    with study.transaction():
        debate_id = study.insert(
            "INSERT INTO debates (key, corpus, title, split, is_title_guessed, date, motion, mover,"
            " mover_party, division) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                *(debate.key, debate.corpus, debate.title, debate.split, debate.is_title_guessed),
                *(
                    debate.date,
                    debate.motion,
                    debate.mover,
                    ground_truth.mover_party,
                    ground_truth.division,
                ),
            ],
        )
        columns = ground_truth.votes, debate.names, ground_truth.parties, debate.seats, debate.ids
        study.execute_many(
            "INSERT INTO speakers"
            " (debate_id, speaker, vote, name, own_name, party, own_party, seat, own_seat, own_id)"
            " VALUES (?1, ?2, ?3, ?4, ?4, ?5, ?5, ?6, ?6, ?7)",
            (
                (debate_id, speaker, *(column.get(speaker) for column in columns))
                for speaker in dict.fromkeys(speech.speaker for speech in debate.speeches)
            ),
        )
        store_divisions(study, debate.key, recorded.divisions)
        ids = add_documents(study, DocumentKind.SPEECH, debate.documents)
        for position, (id, speech) in enumerate(zip(ids, debate.speeches, strict=True)):
            _add_speech(study, debate_id, position, id, speech)


def store_divisions(study: Study, key: str, divisions: Iterable[Division]) -> None:
    """Store a debate's divisions, replacing any of the same name."""
    study.execute_many(
        """INSERT INTO divisions (debate_id, name, motion, mover, ayes, noes, votes)
           VALUES ((SELECT id FROM debates WHERE key = ?1), ?2, ?3, ?4, ?5, ?6, ?7)
           ON CONFLICT DO UPDATE SET motion = ?3, mover = ?4, ayes = ?5, noes = ?6, votes = ?7""",
        (
            (key, it.name, it.motion, it.mover, it.ayes, it.noes, json.dumps(dict(it.votes)))
            for it in divisions
        ),
    )


def debate_keys(study: Study) -> list[str]:
    return study.column("SELECT key FROM debates ORDER BY id")


def corpus_of_each(study: Study) -> dict[str, str]:
    return dict(study.rows("SELECT key, corpus FROM debates ORDER BY id"))


def has_debate(study: Study, key: str) -> bool:
    return bool(study.value("SELECT 1 FROM debates WHERE key = ?", [key]))


def all_debates(study: Study) -> list[RecordedDebate]:
    return [load_debate(study, key) for key in debate_keys(study)]


def check_debate(study: Study, key: str) -> None:
    if not has_debate(study, key):
        known = listed(debate_keys(study)) or "none"
        raise Refusal(f"{study.path} has no debate called “{key}”. It has {known}.")


def load_debate(study: Study, key: str) -> RecordedDebate:
    check_debate(study, key)
    [row] = study.rows("SELECT * FROM debates WHERE key = ?", [key])
    speakers = study.rows(f"SELECT * FROM speakers WHERE {OF_DEBATE}", [key])

    def known(column: str) -> dict[str, str]:
        return {each["speaker"]: each[column] for each in speakers if each[column]}

    debate = Debate(
        key,
        row["corpus"],
        _speeches(study, key),
        title=row["title"],
        split=row["split"] and Split(row["split"]),
        names=known("name"),
        is_title_guessed=bool(row["is_title_guessed"]),
        date=row["date"],
        motion=row["motion"],
        mover=row["mover"],
        seats=known("seat"),
        ids=known("own_id"),
    )
    return RecordedDebate(debate, load_ground_truth(study, key), load_divisions(study, key))


def load_ground_truth(study: Study, key: str) -> GroundTruth:
    rows = study.rows(
        """SELECT speaker, vote, party, mover, mover_party, division
           FROM speakers JOIN debates ON id = debate_id WHERE key = ?""",
        [key],
    )
    mover, mover_party, division = rows[0][3:] if rows else ("", "", "")
    parties = {row["speaker"]: row["party"] for row in rows if row["party"]}
    return GroundTruth(
        votes={row["speaker"]: Side(row["vote"]) for row in rows if row["vote"]},
        parties=parties,
        mover_party=mover_party or parties.get(mover) or _party_elsewhere(study, key, mover),
        division=division,
    )


def _party_elsewhere(study: Study, key: str, mover: str) -> str:
    """The party of a mover who speaks only in the corpus's other debates, if it never changes."""
    if not mover:
        return ""
    parties = study.column(
        """SELECT DISTINCT party FROM speakers JOIN debates ON id = debate_id
           WHERE ? IN (speaker, name) AND party NOT NULL
             AND corpus = (SELECT corpus FROM debates WHERE key = ?)""",
        [mover, key],
    )
    return str(parties[0]) if len(parties) == 1 else ""


def load_divisions(study: Study, key: str) -> tuple[Division, ...]:
    rows = study.rows(
        "SELECT name, ayes, noes, votes, motion, mover"
        f" FROM divisions WHERE {OF_DEBATE} ORDER BY id",
        [key],
    )
    return tuple(
        Division(name, ayes, noes, from_json(dict[str, Side], votes), *moved)
        for name, ayes, noes, votes, *moved in rows
    )


def load_mentions(study: Study, key: str) -> dict[int, tuple[Mention, ...]]:
    """A debate's mentions, by the document id of each speech that has any."""
    mentions = defaultdict(list)
    for document_id, speaker, start, end, token, is_by_seat in study.rows(
        f"""SELECT document_id, m.speaker, start, end, token, is_by_seat
            FROM speeches JOIN mentions m USING (document_id)
            WHERE {OF_DEBATE} ORDER BY document_id, m.position""",
        [key],
    ):
        mentions[document_id].append(Mention(speaker, start, end, token, bool(is_by_seat)))
    return {document_id: tuple(theirs) for document_id, theirs in mentions.items()}


def _add_speech(study: Study, debate_id: int, position: int, id: int, speech: Speech) -> None:
    tokens = " ".join(speech.tokens)
    study.execute(
        "INSERT INTO speeches"
        " (document_id, debate_id, position, speaker, stage, classified_length, tokens)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        [id, debate_id, position, speech.speaker, speech.stage, speech.classified_length, tokens],
    )
    study.execute_many(
        "INSERT INTO mentions (document_id, position, speaker, start, end, token)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (
            (id, place, mention.speaker, mention.start, mention.end, mention.token)
            for place, mention in enumerate(speech.mentions)
        ),
    )


def _speeches(study: Study, key: str) -> tuple[Speech, ...]:
    mentions = load_mentions(study, key)
    rows = study.rows(
        f"""SELECT s.*, d.key, d.text FROM speeches s JOIN documents d ON d.id = s.document_id
            WHERE {OF_DEBATE} ORDER BY s.position""",
        [key],
    )
    return tuple(
        Speech(
            key=row["key"],
            speaker=row["speaker"],
            text=row["text"],
            tokens=tuple(map(sys.intern, row["tokens"].split())),
            mentions=mentions.get(row["document_id"], ()),
            stage=Stage(row["stage"]),
            classified_length=row["classified_length"],
        )
        for row in rows
    )


def load_details(study: Study, key: str) -> DebateDetails:
    sql = "SELECT title, date, motion, mover, mover_party FROM debates WHERE key = ?"
    return DebateDetails(*study.rows(sql, [key])[0])


def set_details(study: Study, key: str, details: DebateDetails) -> None:
    study.execute(
        "UPDATE debates SET title = ?, date = ?, motion = ?, mover = ?, mover_party = ?"
        " WHERE key = ?",
        [details.title, details.date, details.motion, details.mover, details.mover_party, key],
    )


def is_title_guessed(study: Study, key: str) -> bool:
    return bool(study.value("SELECT is_title_guessed FROM debates WHERE key = ?", [key]))


def confirm_title(study: Study, key: str) -> None:
    study.execute("UPDATE debates SET is_title_guessed = 0 WHERE key = ?", [key])


def edited_columns(study: Study, key: str) -> set[str]:
    return set(json.loads(study.value("SELECT edited FROM debates WHERE key = ?", [key])))


def mark_edited(study: Study, key: str, columns: Collection[str]) -> None:
    edited = sorted({*edited_columns(study, key), *columns})
    study.execute("UPDATE debates SET edited = ? WHERE key = ?", [json.dumps(edited), key])


def set_votes(study: Study, key: str, votes: Mapping[str, Side], division: str) -> None:
    """Replace all of a debate's votes, and say which division they come from, if any."""
    study.execute("UPDATE debates SET division = ? WHERE key = ?", [division, key])
    speakers = study.column(f"SELECT speaker FROM speakers WHERE {OF_DEBATE}", [key])
    study.execute_many(
        f"UPDATE speakers SET vote = ? WHERE {OF_DEBATE} AND speaker = ?",
        ((votes.get(speaker), key, speaker) for speaker in speakers),
    )


def parties_of_corpus(study: Study, key: str) -> set[str]:
    """The parties in the corpus that this debate belongs to, as it spells them."""
    parties = study.column(
        """SELECT DISTINCT party FROM speakers JOIN debates ON id = debate_id
           WHERE party NOT NULL AND corpus = (SELECT corpus FROM debates WHERE key = ?)""",
        [key],
    )
    return set(parties)


def set_own_parties(study: Study, key: str, parties: Mapping[str, str]) -> None:
    _set_own(study, key, "own_party", parties)


def set_own_seats_and_ids(study: Study, debate: Debate) -> None:
    _set_own(study, debate.key, "own_seat", debate.seats)
    _set_own(study, debate.key, "own_id", debate.ids)


def stored_state(study: Study, key: str) -> list[tuple[object, ...]]:
    """All that these functions can change, to tell whether an import changed any of it."""
    queries = (
        "SELECT * FROM debates WHERE key = ?",
        f"SELECT * FROM speakers WHERE {OF_DEBATE}",
        f"SELECT * FROM divisions WHERE {OF_DEBATE}",
    )
    return [tuple(row) for sql in queries for row in study.rows(sql, [key])]


def _set_own(study: Study, key: str, column: str, values: Mapping[str, str]) -> None:
    study.execute_many(
        f"UPDATE speakers SET {column} = ? WHERE {OF_DEBATE} AND speaker = ?",
        ((value, key, speaker) for speaker, value in values.items()),
    )


def has_test_debates(study: Study) -> bool:
    return bool(study.value("SELECT count(*) FROM debates WHERE split = ?", [Split.TEST]))
