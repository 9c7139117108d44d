"""The prose in a marked-up text, and where a sentence of that prose stood in the text as typed."""

import html
import html.entities
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from core.base.errors import Refusal

_BLOCKS = frozenset(
    """address article blockquote body center dd div dl dt h1 h2 h3 h4 h5 h6 headline hr html li
    main ol p para paragraph pre section table tr ul""".split()  # noqa: SIM905
)
_INLINE = frozenset("a b br em font i img span strong sub sup td th u".split())  # noqa: SIM905
_NOT_PROSE = frozenset(
    """aside button figcaption figure footer head iframe nav noscript script select style svg
    template title""".split()  # noqa: SIM905
)
_KNOWN = _BLOCKS | _INLINE | _NOT_PROSE

TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]*)((?:\s[^<>]*)?/?)>|<[!?](?:--|\[?[A-Za-z])[^<>]*>")
ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_ADVERTISEMENT = re.compile(
    r"\W*(?:(?:skip )?advertisement|(?:story|article) continues below(?: this)? ad(?:vertisement)?"
    r"|anzeige|publicité|publicidad)\W*",
    re.IGNORECASE,
)
"""The line that a web page leaves where an advertisement stood."""
_LIGHT_MARKUP = (
    ("](", re.compile(r"!\[[^\[\]\n]*\]\([^()\s]+\)()")),
    ("](", re.compile(r'\[([^\[\]\n]+)\]\((?:\w+:|[/#.])(?:[^()\s]|\(\w*\))*(?: "[^"\n]*")?\)')),
    ("**", re.compile(r"(?<![\w*])\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*(?![\w*])")),
    ("# ", re.compile(r"^#{1,6} +(?=[^\d\s])(.*\n?)", re.MULTILINE)),
    ("[[", re.compile(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]|\n]+)\]\]")),
    ("[/", re.compile(r"\[/?(?:[biu]|url|quote|color|size)(?:=[^\[\]\n]*)?\]()", re.IGNORECASE)),
)
"""Pairs of a string that is quick to look for, and a pattern whose group is the text to keep."""


class NestedTooDeep(Exception):
    def refusal(self, place: str) -> Refusal:
        return Refusal(
            f"{place} has tags nested more than 2,000 deep, which is the limit. Save it as text."
        )


def prose(text: str) -> str:
    """The text without tags, links' addresses and entities. Plain text such as `< 3%` stays."""
    if "&" in text and not _has_tags(text):
        text = ENTITY.sub(_character, text)  # which may uncover tags, as in a news feed
    if _has_tags(text):
        text = _tagged_prose(text)
    for sign, pattern in _LIGHT_MARKUP:
        if sign[0] in text and sign in text:  # one character is far quicker to look for
            text = pattern.sub(r"\1", text)
    return text


def parse_html(markup: str) -> Any:
    """The page's root element. It is parsed as bytes, since it may declare an encoding."""
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = lxml.html.document_fromstring(f"{markup}<p></p>".encode(), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise NestedTooDeep  # the parser has dropped the rest
    return root


def element_prose(element: Any, keeps_lines: bool = False) -> str:
    """An element's paragraphs, with an empty line between them."""
    text = "".join(_pieces(element, keeps_lines))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    kept = (line for line in lines if not _ADVERTISEMENT.fullmatch(line))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def _pieces(root: Any, keeps_lines: bool) -> Iterator[str]:
    def shown(text: str | None) -> str:
        return (text or "") if keeps_lines else (text or "").replace("\n", " ")

    waiting = [root]  # not by recursion, since unclosed tags nest without end
    while waiting:
        if isinstance(element := waiting.pop(), str):
            yield element
        elif isinstance(element.tag, str) and element.tag not in _NOT_PROSE:
            gap = "\n\n" if element.tag in _BLOCKS else " " * (element.tag in ("td", "th"))
            yield "\n" if element.tag == "br" else gap + shown(element.text)
            waiting.append(gap)
            for child in reversed(element):
                waiting += [shown(child.tail), child]


def _character(entity: re.Match[str]) -> str:
    is_known = entity[0][1] == "#" or entity[0][1:] in html.entities.html5
    return html.unescape(entity[0]).replace("\xa0", " ") if is_known else entity[0]


def _has_tags(text: str) -> bool:
    return "<" in text and bool(_tags(text))


def _tags(text: str) -> dict[int, re.Match[str]]:
    """The tags by where they start, without `<inaudible>` or the middle of `a <b and c> d`."""
    found = list(TAG.finditer(text))
    closed = {it[2].lower() for it in found if it[1]}
    opened = {it[2].lower() for it in found if it[2] and not it[1]}

    def is_tag(slash: str, name: str | None, rest: str, whole: str) -> bool:
        if name is None:
            return whole.endswith("-->") or not whole.startswith("<!--")
        if '="' in rest or "='" in rest or rest.strip() == "/":
            return True
        if name in _NOT_PROSE - {"head"}:  # alone, it is a word, and would hide all that follows
            return name in closed and name in opened
        is_known = name in _KNOWN and ("=" in rest or not rest.strip())
        return bool(slash) or is_known or name in closed

    return {it.start(): it for it in found if is_tag(it[1], it[2] and it[2].lower(), it[3], it[0])}


def _tagged_prose(text: str) -> str:
    text = text.replace("<![CDATA[", "").replace("]]>", "")
    tags, last_comment_end = _tags(text), text.rfind("-->")
    last_ends = {it[2].lower(): start for start, it in tags.items() if it[1]}

    def escaped(bracket: re.Match[str]) -> str:
        if tag := tags.get(bracket.start()):
            name = (tag[2] or "").lower()
            is_left_open = name in _NOT_PROSE - {"head"} and last_ends.get(name, -1) < tag.start()
            # The parser would drop what follows these, so they become a tag that does nothing.
            return "<wbr " if is_left_open or (tag[1] and name in ("body", "html")) else "<"
        is_comment = text.startswith("<!--", bracket.start()) and bracket.start() < last_comment_end
        return "<" if is_comment else "&lt;"

    markup = re.sub("<", escaped, text)
    return element_prose(parse_html(markup), keeps_lines="p" not in last_ends)


_MARKUP = re.compile(
    rf"(?s:<!--.*?-->|<(script|style)\b.*?</\1>)|{TAG.pattern}|\]\([^()\s]+\)|{ENTITY.pattern}"
)


@dataclass(frozen=True, slots=True)
class TypedSpan:
    start: int
    end: int
    text: str
    """With the line ends and any markup that the file had inside the sentence."""


class TypedText:
    """A document before and after its line ends, accents, spaces and markup were tidied."""

    def __init__(self, stored: str, typed: str) -> None:
        self._stored, self._typed = stored, typed
        self._places = list(_characters(typed, stored))
        self._letters = "".join(character for character, _, _ in self._places)

    def span(self, start: int, end: int) -> TypedSpan:
        before, sentence = _packed(self._stored[:start]), _packed(self._stored[start:end])
        first = self._letters.find(sentence, len(before))
        last = first + len(sentence) - 1
        if first < 0:  # marks such as Markdown's stand inside it
            first, last = self._scattered(before, sentence)
        start, end = self._places[first][1], self._places[last][2]
        return TypedSpan(start, end, self._typed[start:end])

    def _scattered(self, before: str, sentence: str) -> tuple[int, int]:
        places = [-1]
        for character in before + sentence:
            places.append(max(self._letters.find(character, places[-1] + 1), places[-1]))
        return places[len(before) + 1], places[-1]


def _packed(text: str) -> str:
    return "".join(text.split())


def _characters(typed: str, stored: str) -> Iterator[tuple[str, int, int]]:
    """Each character that a reader sees, but for spaces, with where it starts and ends."""
    position = 0
    for markup in _MARKUP.finditer(typed):
        if markup[0] not in stored:  # or it only looked like markup
            yield from _composed(typed, position, markup.start())
            if markup[0].startswith("&"):
                yield from ((c, *markup.span()) for c in _packed(html.unescape(markup[0])))
            position = markup.end()
    yield from _composed(typed, position, len(typed))


def _composed(typed: str, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """Each character with its place, where a letter and its combining accent are one."""
    if unicodedata.is_normalized("NFC", stretch := typed[start:end]):  # nearly always, and quick
        yield from ((it, at, at + 1) for at, it in enumerate(stretch, start) if not it.isspace())
        return
    for place in range(start + 1, end + 1):
        letter = _normal(typed[start:place])
        if place == end or _normal(typed[start : place + 1]) == letter + _normal(typed[place]):
            for character in _packed(letter):
                yield character, start, place
            start = place


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text)
