"""Debates, with their speakers, speeches and mentions."""

from collections import defaultdict

from core.records.debates import Answers, Debate, Mention, RecordedDebate, Side, Speech, Stage
from core.records.documents import Article, DocumentKind, Split
from core.records.errors import Refusal
from core.records.wording import listed
from core.study.documents import add_documents
from core.study.file import Study

OF_DEBATE = "debate_id = (SELECT id FROM debates WHERE key = ?)"


def add_debate(study: Study, recorded: RecordedDebate) -> None:
    debate = recorded.debate
    with study.transaction():
        debate_id = study.insert(
            "INSERT INTO debates (key, corpus, title, split) VALUES (?, ?, ?, ?)",
            [debate.key, debate.corpus, debate.title, debate.split],
        )
        speakers = dict.fromkeys(speech.speaker for speech in debate.speeches)
        study.execute_many(
            "INSERT INTO speakers (debate_id, speaker, name) VALUES (?, ?, ?)",
            ((debate_id, speaker, debate.names.get(speaker)) for speaker in speakers),
        )
        set_answers(study, debate.key, recorded.answers)
        texts = [Article(s.key, s.text, source=debate.corpus) for s in debate.speeches]
        ids = add_documents(study, DocumentKind.SPEECH, texts)
        for position, (id, speech) in enumerate(zip(ids, debate.speeches, strict=True)):
            _add_speech(study, debate_id, position, id, speech)


def set_answers(study: Study, key: str, answers: Answers) -> None:
    """Store the votes and parties that are given, and keep the others."""
    study.execute_many(
        "UPDATE speakers SET vote = coalesce(?, vote), party = coalesce(?, party)"
        f" WHERE {OF_DEBATE} AND speaker = ?",
        (
            (answers.votes.get(speaker), answers.parties.get(speaker), key, speaker)
            for speaker in {*answers.votes, *answers.parties}
        ),
    )


def debate_keys(study: Study) -> list[str]:
    return study.column("SELECT key FROM debates ORDER BY id")


def has_debate(study: Study, key: str) -> bool:
    return bool(study.value("SELECT 1 FROM debates WHERE key = ?", [key]))


def all_debates(study: Study) -> list[RecordedDebate]:
    return [load_debate(study, key) for key in debate_keys(study)]


def load_debate(study: Study, key: str) -> RecordedDebate:
    found = study.rows("SELECT corpus, title, split FROM debates WHERE key = ?", [key])
    if not found:
        known = listed(debate_keys(study)) or "none"
        raise Refusal(f"{study.path} has no debate called “{key}”. It has {known}.")
    corpus, title, split = found[0]
    names = study.rows(f"SELECT speaker, name FROM speakers WHERE {OF_DEBATE} AND name > ''", [key])
    debate = Debate(key, corpus, _speeches(study, key), title, split and Split(split), dict(names))
    return RecordedDebate(debate, load_answers(study, key))


def load_answers(study: Study, key: str) -> Answers:
    rows = study.rows(f"SELECT speaker, vote, party FROM speakers WHERE {OF_DEBATE}", [key])
    return Answers(
        votes={speaker: Side(vote) for speaker, vote, _ in rows if vote},
        parties={speaker: party for speaker, _, party in rows if party},
    )


def load_mentions(study: Study, key: str) -> dict[int, tuple[Mention, ...]]:
    """By the document id of each speech that has any."""
    mentions = defaultdict(list)
    for document_id, *mention in study.rows(
        f"""SELECT document_id, m.speaker, start, end, token
            FROM speeches JOIN mentions m USING (document_id)
            WHERE {OF_DEBATE} ORDER BY document_id, m.position""",
        [key],
    ):
        mentions[document_id].append(Mention(*mention))
    return {document_id: tuple(theirs) for document_id, theirs in mentions.items()}


def _add_speech(study: Study, debate_id: int, position: int, id: int, speech: Speech) -> None:
    tokens = " ".join(speech.tokens)
    study.execute(
        "INSERT INTO speeches VALUES (?, ?, ?, ?, ?, ?, ?)",
        [id, debate_id, position, speech.speaker, speech.stage, speech.classified_length, tokens],
    )
    study.execute_many(
        "INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?)",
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
            tokens=tuple(row["tokens"].split()),
            mentions=mentions.get(row["document_id"], ()),
            stage=Stage(row["stage"]),
            classified_length=row["classified_length"],
        )
        for row in rows
    )
