"""Tokens with their parts of speech, made once for a sentence and shared by every method."""

import re
import sys
from dataclasses import dataclass, replace

from textblob.en import parser

from core.text.languages import ENGLISH
from core.text.sentences import sentence_spans
from core.text.tokens import WordClass

WORD_CLASSES = {
    **dict.fromkeys(["JJ", "JJR", "JJS"], WordClass.ADJECTIVE),
    **dict.fromkeys(["RB", "RBR", "RBS"], WordClass.ADVERB),
    **dict.fromkeys(["NN", "NNS"], WordClass.NOUN),
    **dict.fromkeys(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"], WordClass.VERB),
}
"""The open classes, by tag. Names are in none."""

OPENING_QUOTE = "“"
CLOSING_QUOTE = "”"

_APOSTROPHES = re.compile("[‘’]")
_SINGLE_QUOTATION = re.compile(r"(?<![\w'.,?!])'(?=\w)(.{1,300}?[^\s'])'(?![\w'])")
_OPENING = re.compile(r"""``|(?<![^\s(\[—-])(?:''|")(?=\S)""")
_CLOSING = re.compile(r"""''|\"""")
_TOKEN = re.compile(
    r"""(?:[a-z]\.){2,}                 # U.S.
      | \d+(?:[.,:/]\d+)+               # 1,200.50
      | [a-z]{2,6}(?=n't\b) | n't\b     # do n't
      | '(?:s|re|ve|ll|d|m)\b
      | \w+(?:[-&]\w+)*
      | --+ | \.\.\.+ | \S""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Tagged:
    text: str
    words: tuple[str, ...]
    """Every token in lower case, punctuation included."""
    tags: tuple[str, ...]
    """Penn Treebank tags."""
    sentences: tuple["Tagged", ...] = ()
    """Those of a paragraph or an article."""

    def spans(self) -> list[tuple[int, int]]:
        """Where each token stands in the text."""
        return [token.span() for token in _TOKEN.finditer(_with_plain_marks(self.text))]


def tag(text: str, is_long: bool = False) -> Tagged:
    """Tag a sentence or, if it `is_long`, a paragraph or an article and each of its sentences."""
    whole = tag_tokens(text, _TOKEN.findall(_with_plain_marks(text)))
    spans = sentence_spans(text, ENGLISH) if is_long else ()
    return replace(whole, sentences=tuple(tag(text[a:b]) for a, b in spans)) if spans else whole


def tag_tokens(text: str, tokens: list[str]) -> Tagged:
    """Tag a sentence that is split already."""
    # The tagger looks up a capitalised word in lower case only if it comes first.
    quotes = tokens[:1] if tokens[:1] == [OPENING_QUOTE] else []
    tagged = parser.find_tags(tokens[len(quotes) :])
    tags = quotes + [_tag_of(token, found) for token, found in tagged]
    return Tagged(text, tuple(sys.intern(token.lower()) for token in tokens), tuple(tags))


def is_adjective(word: str) -> bool:
    return WORD_CLASSES.get(tag_tokens(word, [word]).tags[0]) is WordClass.ADJECTIVE


def _tag_of(token: str, found: str) -> str:
    if token == "i":  # in a transcript that has lost its capitals
        return "PRP"
    is_mark = len(token) == 1 and not token.isalnum() and not token.isascii()
    return token if is_mark else found  # the tagger takes marks that it doesn't know for nouns


def _with_plain_marks(text: str) -> str:
    """One kind of apostrophe and one pair of quotation marks, with every offset unchanged."""
    text = _APOSTROPHES.sub("'", text)
    text = _SINGLE_QUOTATION.sub(rf"{OPENING_QUOTE}\1{CLOSING_QUOTE}", text)
    text = _OPENING.sub(lambda mark: OPENING_QUOTE.ljust(len(mark[0])), text)
    return _CLOSING.sub(lambda mark: CLOSING_QUOTE.ljust(len(mark[0])), text)


def quoted(sentence: Tagged) -> list[bool]:
    """Whether each token is inside quotation marks, which may open or close in another sentence."""
    marks = [word for word in sentence.words if word in (OPENING_QUOTE, CLOSING_QUOTE)]
    if not marks:
        return [False] * len(sentence.words)
    is_inside = marks[0] == CLOSING_QUOTE
    inside = []
    for word in sentence.words:
        if word in (OPENING_QUOTE, CLOSING_QUOTE):
            is_inside = word == OPENING_QUOTE
        inside.append(is_inside)
    return inside
