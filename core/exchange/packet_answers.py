"""The file that "Save my answers" gives. `resources/packet/answers.js` writes it.

It is JSON, with `format`, `version`, `evaluator` and `items`. An item has its `id`, its `text` and
its `changes`, oldest first, each with `label`, `is_flagged`, `note`, `seconds` and `made_at`.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from core.corpus.decoding import storable
from core.corpus.files import Member
from core.records.answers import Answer, Item, is_token
from core.records.errors import Refusal
from core.records.versions import TimedAnswer
from core.system.files import ANSWERS_MARK, MARKED_WITHIN

FORMAT = "aisle-answers"
VERSION = 1


@dataclass(frozen=True)
class PacketAnswers:
    """What comes back from a packet, whether it was opened in Aisle or in a browser."""

    evaluator: str
    items: Sequence[Item]
    changes: Mapping[str, Sequence[TimedAnswer]]
    """Every answer that each item has had, in order, by the item's token."""


def is_answers_file(member: Member) -> bool:
    return bool(ANSWERS_MARK.search(member.head[:MARKED_WITHIN]))


def read_answers(member: Member) -> PacketAnswers:
    try:
        file = json.loads(member.whole())
        if file["version"] > VERSION:
            raise Refusal(f"{member.name} is from a newer version of Aisle. Upgrade to read it.")
        return PacketAnswers(
            _text(file["evaluator"]),
            [_item(item) for item in file["items"]],
            {item["id"]: [*map(_step, item["changes"])] for item in file["items"]},
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Refusal(
            f"{member.name} is a file of answers that was cut short or edited. Ask the evaluator "
            "to choose “Save my answers” again, and to send the file as it is."
        ) from error


def _item(item: Mapping[str, Any]) -> Item:
    if not is_token(item["id"]):
        raise ValueError(item["id"])
    return Item(item["id"], _text(item["text"]))


def _step(change: Mapping[str, Any]) -> TimedAnswer:
    label, seconds = change["label"], change["seconds"]
    if seconds is not None and not 0 <= seconds < math.inf:
        raise ValueError(seconds)
    answer = Answer(
        None if label is None else _text(label),
        label is None and change["is_flagged"] is True,
        _text(change["note"]),
        None if seconds is None else float(seconds),
    )
    made_at = datetime.fromisoformat(change["made_at"]).astimezone(UTC)
    return TimedAnswer(answer, made_at.isoformat(timespec="milliseconds"))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return storable(value)
