"""What a study tells the stance models about its debates."""

import json
from collections.abc import Iterable

from core.records.errors import Refusal
from core.study.file import Study

DEFAULT_BILL_WORDS = ("bill", "h.r.")

_SETTING = "bill_words"


def bill_words(study: Study) -> tuple[str, ...]:
    """What speakers call the matter under debate. Similarity links compare the words around it."""
    stored = study.setting(_SETTING)
    return tuple(json.loads(stored)) if stored else DEFAULT_BILL_WORDS


def set_bill_words(study: Study, words: Iterable[str]) -> None:
    """Store the words for the bill. They apply from the next prediction or evaluation on."""
    distinct = dict.fromkeys(" ".join(each.lower().split()) for each in words if each.strip())
    if not distinct:
        raise Refusal("Give at least one word for the bill, such as “bill” or “motion”.")
    study.set_setting(_SETTING, json.dumps(list(distinct), ensure_ascii=False))
