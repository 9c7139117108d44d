"""The replies of language models, and which items each of their runs has asked about."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass

from core.base.errors import Refusal
from core.base.serialising import to_json
from core.models.chat.replies import CUT_SHORT, ChatConfig, Reply
from core.models.runs import Run
from core.study.database import now
from core.study.file import Study

_ANY_OF = "(SELECT value FROM json_each(?))"
_REPLY = "content, failure, model, settings, prompt_tokens, completion_tokens, seconds"
_OF_RUN = "request IN (SELECT request FROM asked_sentences WHERE run_id = ?)"


def add_replies(study: Study, replies: Mapping[str, Reply], about: Mapping[str, int]) -> None:
    if replies:
        study.execute_many(
            f"""INSERT OR IGNORE INTO replies (request, first_about, received_at, {_REPLY})
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            [(key, about[key], now(), *astuple(it)[:-1]) for key, it in replies.items()],
        )


def stored_replies(study: Study, requests: Iterable[str]) -> dict[str, Reply]:
    sql = f"SELECT request, {_REPLY} FROM replies WHERE request IN {_ANY_OF}"
    return {key: Reply(*row) for key, *row in study.rows(sql, [json.dumps(list(requests))])}


def forget_cut_short(study: Study, run: Run) -> None:
    """Let the items be asked about again whose replies ran into a lower limit."""
    study.execute(f"DELETE FROM replies WHERE failure = ? AND {_OF_RUN}", [CUT_SHORT, run.id])
    study.execute(
        "UPDATE asked_sentences SET request = NULL WHERE failure = ? AND run_id = ?",
        [CUT_SHORT, run.id],
    )


def is_tuned(study: Study, prompt: str) -> bool:
    """Whether errors on judged items could be seen when this prompt first came up, if only now."""
    study.execute(
        """INSERT OR IGNORE INTO prompts (digest, is_tuned) SELECT ?, EXISTS (
               SELECT 1 FROM replies WHERE first_about IN (SELECT sentence_id FROM judgments))""",
        [prompt],
    )
    return bool(study.value("SELECT is_tuned FROM prompts WHERE digest = ?", [prompt]))


def set_config(study: Study, run: Run, config: ChatConfig) -> None:
    study.execute("UPDATE runs SET settings = ? WHERE id = ?", [to_json(config), run.id])


def rename_model(study: Study, run: Run, name: str) -> None:
    study.execute(
        "UPDATE models SET name = ? WHERE id = (SELECT model_id FROM runs WHERE id = ?)",
        [name, run.id],
    )


def asked_ids(study: Study, run: Run) -> tuple[set[int], set[int]]:
    """The items that have a reply, and those that got an error in its place."""
    sql = "SELECT sentence_id FROM asked_sentences WHERE run_id = ? AND request"
    return (
        set(study.column(f"{sql} NOT NULL", [run.id])),
        set(study.column(f"{sql} IS NULL", [run.id])),
    )


def still_to_code(study: Study, run: Run, ids: Iterable[int]) -> list[int]:
    """Another window or a command may have coded some meanwhile, or removed them or the model."""
    if not study.value("SELECT 1 FROM runs WHERE id = ?", [run.id]):
        raise Refusal(f"{run.model.name} was changed or removed while it ran.")
    return study.column(
        f"""SELECT id FROM sentences WHERE id IN {_ANY_OF} AND NOT EXISTS (
                SELECT 1 FROM asked_sentences
                WHERE run_id = ? AND sentence_id = id AND request NOT NULL)""",
        [json.dumps(list(ids)), run.id],
    )


def add_asked(study: Study, run: Run, rows: Iterable[tuple[int, str | None, str | None]]) -> None:
    study.execute_many(
        """INSERT OR REPLACE INTO asked_sentences (run_id, sentence_id, request, failure)
           VALUES (?, ?, ?, ?)""",
        [(run.id, *row) for row in rows],
    )


def unanswered(study: Study, run: Run) -> dict[int, str]:
    """The items that a run asked about and got no answer to, each with why."""
    sql = "SELECT sentence_id, failure FROM asked_sentences WHERE run_id = ? AND failure NOT NULL"
    return dict(study.rows(sql, [run.id]))


def why_unanswered(study: Study, run: Run, sentence_id: int) -> tuple[str, str] | None:
    """The failure, if it was one, and the reply. None if the item was never asked about."""
    rows = study.rows(
        """SELECT coalesce(a.failure, ''), coalesce(content, '')
           FROM asked_sentences a LEFT JOIN replies USING (request)
           WHERE run_id = ? AND sentence_id = ?""",
        [run.id, sentence_id],
    )
    return tuple(rows[0]) if rows else None


@dataclass(frozen=True)
class Usage:
    """Sums over the replies of a run."""

    replies: int
    characters: int
    """Of the items."""
    prompt_tokens: int
    completion_tokens: int
    seconds_each: float | None
    first_at: str
    last_at: str


def usage(study: Study, run: Run) -> Usage:
    [(replies, characters, sent, received, *others)] = study.rows(
        """SELECT count(*), total(characters), total(prompt_tokens), total(completion_tokens),
                  avg(nullif(seconds, 0)),
                  coalesce(min(received_at), ''), coalesce(max(received_at), '')
           FROM replies JOIN (
               SELECT request, max(length(text)) AS characters
               FROM asked_sentences CROSS JOIN sentences ON id = sentence_id
               WHERE run_id = ? GROUP BY request) USING (request)""",
        [run.id],
    )
    return Usage(replies, int(characters), int(sent), int(received), *others)


def how_asked(study: Study, run: Run) -> Counter[tuple[str, str]]:
    """How many replies came from each served model, under each set of settings."""
    sql = f"SELECT model, settings, count(*) FROM replies WHERE {_OF_RUN} GROUP BY 1, 2"
    return Counter({(model, sent): n for model, sent, n in study.rows(sql, [run.id])})


def size_of(study: Study, ids: Iterable[int] | None = None) -> tuple[int, int]:
    """How many items these are, or all, and how many characters they have."""
    among = [] if ids is None else [json.dumps(list(ids))]
    sql = "SELECT count(*), total(length(text)) FROM sentences"
    [(items, characters)] = study.rows(sql + f" WHERE id IN {_ANY_OF}" * len(among), among)
    return items, int(characters)
