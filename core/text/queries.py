"""The language of searches: parsing it into a tree of words, and asking the text index for them.

    query       = alternatives, each of which must hold; AND between them is optional
    alternative = operand OR operand …
    operand     = word | word* | "phrase" | (query) | -operand | NOT operand | headline:operand

OR binds more tightly than AND, as it does in Nexis and in web search, so that
`wall OR fence -mexico` excludes Mexico from both. Headlines are searched only on request, so that
a phrase finds the same documents as a topic, and a round on that topic can measure them all.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from core.base.errors import Refusal
from core.base.imports import on_first_use

with on_first_use():
    from core.text import scripts

LONGEST_QUERY = 2_000  # characters
DEEPEST_NESTING = 20
SHORTEST_STEM = 2
SYNTAX = """wall fence\tboth words, in any order
"border wall"\tthese words, side by side
wall OR fence\teither word
wall -street\twithout the second word
immigra*\tany ending
headline:wall\tin the headline, not the text"""
"""The language in brief, for the tip of a search field."""

_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
_TOKEN = re.compile(r'"[^"]*"\*?|[()"]|(?i:headline:)|[-−–](?=[^\s)])|[^\s()"]+')
_PROXIMITY = re.compile(r"(w|pre|near)/(\d+|s|p)|(near|adj)\d+", re.IGNORECASE)
"""Operators of Nexis, Factiva and ProQuest, which would otherwise be sought as words."""
_MINUS = ("-", "−", "–", "NOT")

_NOTHING = '""'
_FALSE_SINGULARS = {"new"}


@dataclass(frozen=True, slots=True)
class SoughtPhrase:
    """One word, or several that stand next to each other."""

    words: tuple[str, ...]
    is_prefix: bool = False
    """Whether the last word may have any ending."""


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class Without:
    part: "Query"


@dataclass(frozen=True, slots=True)
class InHeadline:
    part: "Query"


Query = SoughtPhrase | AllOf | AnyOf | Without | InHeadline

EVERYTHING = AllOf(())


def words_in(text: str) -> tuple[str, ...]:
    """The words as the search index cuts them: punctuation only separates."""
    characters = unicodedata.normalize("NFC", text)
    kept = (it if it.isalnum() or unicodedata.category(it)[0] == "M" else " " for it in characters)
    return tuple(word for word in "".join(kept).split() if scripts.index_form(word))


def parse_query(typed: str) -> Query:
    if len(typed) > LONGEST_QUERY:
        raise Refusal(f"A search can have up to {LONGEST_QUERY:,} characters.")
    if not typed.strip():
        return EVERYTHING
    tokens = [it for it in _TOKEN.findall(typed.translate(_QUOTES)) if not _is_punctuation(it)]
    parser = _Parser(tokens)
    query = parser.all_of(depth=0)
    if parser.next == ")":
        raise Refusal("The search has a ) with no ( before it.")
    return query


def sought_phrases(query: Query, is_excluded: bool = False) -> Iterator[SoughtPhrase]:
    """The phrases that make a sentence a match, so none that is excluded or for headlines."""
    match query:
        case SoughtPhrase():
            if not is_excluded:
                yield query
        case Without(part):
            yield from sought_phrases(part, not is_excluded)
        case AllOf(parts) | AnyOf(parts):
            for part in parts:
                yield from sought_phrases(part, is_excluded)


def _is_punctuation(token: str) -> bool:
    """Whether a token is punctuation that the index doesn't hold, such as an ampersand."""
    return not (words_in(token) or token in _MINUS or any(mark in token for mark in '"()*|'))


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._rest = tokens[::-1]

    @property
    def next(self) -> str:
        return self._rest[-1] if self._rest else ""

    def all_of(self, depth: int) -> Query:
        parts = [self._any_of(depth, after="")]
        while self.next not in ("", ")"):
            parts.append(self._any_of(depth, after=self._take("AND")))
        return parts[0] if len(parts) == 1 else AllOf(tuple(parts))

    def _any_of(self, depth: int, after: str) -> Query:
        parts = [self._operand(depth, after)]
        while self._take("OR") or self._take("|"):
            parts.append(self._operand(depth, after="OR"))
        return parts[0] if len(parts) == 1 else AnyOf(tuple(parts))

    def _operand(self, depth: int, after: str) -> Query:
        if depth > DEEPEST_NESTING:
            raise Refusal(f"A search can nest up to {DEEPEST_NESTING} levels deep.")
        if self.next.upper() in ("", ")", "AND", "OR", "|"):
            raise Refusal(_missing_word(after, self.next))
        token = self._rest.pop()
        if token in _MINUS:
            return Without(self._operand(depth + 1, after=token))
        if token.lower() == "headline:":
            return InHeadline(self._operand(depth + 1, after=token))
        if token != "(":
            return _phrase(token)
        query = self.all_of(depth + 1)
        if not self._take(")"):
            raise Refusal("The search has a ( that is never closed.")
        return query

    def _take(self, operator: str) -> str:
        """AND and OR may be typed in any case, but `not` is too often a word to find."""
        return self._rest.pop().upper() if self.next.upper() == operator else ""


def _missing_word(after: str, before: str) -> str:
    if after:
        return f"The search needs a word after {after}."
    if before == ")":
        return "The search needs a word before )."
    if before:
        return f"The search needs a word before {before}. To find “{before}” itself, quote it."
    return "The search has no word to look for."


def _phrase(token: str) -> SoughtPhrase:
    if token == '"':
        raise Refusal("The search has a quotation mark that is never closed.")
    if _PROXIMITY.fullmatch(token):
        raise Refusal(
            f"Aisle can't search by distance, as with {token}. Leave it out to find both words "
            "anywhere, or put the words in quotation marks to find them side by side."
        )
    text = token.replace('"', "").strip()
    stem = text.rstrip("*")
    words = words_in(stem)
    if "*" in stem or (stem != text and (not words_in(stem[-1:]) or len(stem) < SHORTEST_STEM)):
        raise Refusal(
            f"“{text}” can't be searched for. A * stands at the end of a word or a phrase, "
            f"after at least {SHORTEST_STEM} letters, as in immigra*."
        )
    if not words:
        raise Refusal("The search has quotation marks with no word between them.")
    return SoughtPhrase(words, is_prefix=stem != text)


def phrase_query(phrase: str) -> str:
    """An FTS5 query for these words, next to each other and in this order."""
    return any_phrase_query([SoughtPhrase(words_in(phrase))])


def all_words_query(text: str) -> str:
    """An FTS5 query for all the words of a text, in any order."""
    return " AND ".join(phrase_query(part) for part in text.split() if words_in(part)) or _NOTHING


def index_query(query: Query) -> str:
    """A query in FTS5. It is empty if the query excludes words or looks in headlines."""
    match query:
        case SoughtPhrase():
            return any_phrase_query([query])
        case AllOf(parts) | AnyOf(parts) if parts and all(each := [*map(index_query, parts)]):
            return f"({(' AND ' if isinstance(query, AllOf) else ' OR ').join(each)})"
    return ""


def any_phrase_query(phrases: Iterable[SoughtPhrase]) -> str:
    """An FTS5 query for any of these phrases. Their order and their case make no difference."""
    forms = {f'"{form}"{"*" * it.is_prefix}' for it in phrases for form in _forms(it)}
    return scripts.index_form(f"({' OR '.join(sorted(forms))})") if forms else _NOTHING


def _forms(phrase: SoughtPhrase) -> list[str]:
    """The phrase, and its plural. With stemming, `immigration` would also find “immigrant”."""
    if not phrase.words:
        return []
    *first, last = (word.lower() for word in phrase.words)
    endings = [last] if phrase.is_prefix else _with_plural(last)
    return [" ".join([*first, ending]) for ending in endings]


def _with_plural(word: str) -> list[str]:
    if len(word) < 3 or not word.isalpha() or word in _FALSE_SINGULARS:
        return [word]
    if word.endswith(("ss", "x", "ch", "sh")):
        return [word, f"{word}es"]
    if word.endswith("y") and word[-2] not in "aeiou":
        return [word, f"{word[:-1]}ies"]
    return [word] if word.endswith("s") else [word, f"{word}s"]
