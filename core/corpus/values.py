"""Types, splits and votes as people spell them."""

import re
from collections.abc import Mapping
from typing import TypeVar

from core.records.debates import Side
from core.records.documents import ArticleType, Split
from core.records.errors import Refusal
from core.records.imports import NOTHING
from core.records.wording import listed, spelling

T = TypeVar("T")

BLANKS = ("", NOTHING, "na", "nan", "null", "unknown")


def _spellings(lists: Mapping[T, str]) -> dict[str, T | None]:
    spelled = {word: value for value, words in lists.items() for word in words.split()}
    return {**dict.fromkeys(BLANKS), **spelled}


TYPES = _spellings(
    {
        ArticleType.EDITORIAL: "editorial editorials",
        ArticleType.LETTER: "letter letters lettertotheeditor letterstotheeditor",
        ArticleType.NEWS: "news",
        ArticleType.BUSINESS: "business",
    }
)
SPLITS = _spellings(
    {
        Split.TRAIN: "train training",
        Split.DEVELOPMENT: "development dev val valid validation",
        Split.TEST: "test testing",
    }
)
VOTES = _spellings(
    {
        Side.SUPPORT: "support supports supported yes y yea aye for pro infavor infavour content "
        "true 1",
        Side.OPPOSE: "oppose opposes opposed no n nay noe against con notcontent false 0 -1",
        None: "abstain abstains abstained abstention absent present notvoting didnotvote novote "
        "nv excused paired",
    }
)
SECTIONS = _spellings(
    {
        ArticleType.EDITORIAL: "editorial editorials opinion opinions oped opeds comment comments "
        "commentary commentisfree leader leaders leadingarticle leadingarticles column columns "
        "columnists editorialdesk editorialpage editorialopinion meinung kommentar opinión opinie",
        ArticleType.LETTER: "letter letters lettertotheeditor letterstotheeditor leserbriefe",
        ArticleType.NEWS: "news homenews uknews usnews worldnews world national nation politics "
        "international foreign local metro nationaldesk foreigndesk metropolitandesk politik",
        ArticleType.BUSINESS: "business finance financial money markets economy wirtschaft "
        "businessfinancialdesk",
    }
)
"""The types that a newspaper's sections suggest. None is applied until the user agrees."""

_NUMBER = re.compile(r"([-+]?\d+)([.,]0+)?")


class Vocabulary:
    """Aisle's words for values, and those that the user has mapped onto them."""

    def __init__(self, mapped: Mapping[str, str]) -> None:
        self._mapped = {_word(theirs): _word(ours) for theirs, ours in mapped.items()}
        for theirs, ours in mapped.items():
            if not any(_word(ours) in words for words in (TYPES, SPLITS, VOTES)):
                choices = listed([*ArticleType, *Side, *Split, NOTHING], most=20)
                raise Refusal(f"“{theirs}” can't be mapped to “{ours}”. The values are {choices}.")

    def is_mapped(self, typed: str) -> bool:
        return _word(typed) in self._mapped

    def word(self, typed: str, words: Mapping[str, object]) -> str:
        """What to look up in `words`. If it isn't there, the value is unknown."""
        word = _word(typed)
        return self._mapped[word] if self._mapped.get(word) in words else word


def _word(typed: str) -> str:
    number = _NUMBER.fullmatch(typed.replace("−", "-"))
    return number[1].removeprefix("+") if number else spelling(typed)
