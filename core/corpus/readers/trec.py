"""TREC's newswire: SGML with many documents in a file, no root, and bare ampersands."""

import html
import re
from collections.abc import Iterator
from functools import cached_property
from html.entities import html5
from importlib.resources import as_file, files

from core.base.errors import Refusal
from core.base.wording import listed, spelling
from core.corpus.documents import Article, ArticleType
from core.corpus.readers.contract import TYPES, Found, Reader, check_document_size
from core.tables.columns import InputColumn
from core.tables.dates import DateOrder, iso_date
from core.tables.decoding import text_lines
from core.tables.input_files import Member, Omission
from core.tables.reading import TABLE_SUFFIXES, open_table

BODY = ("LP", "LEADPARA", "TEXT")
HEADLINE = ("HL", "HEADLINE", "HEAD", "TI")
DATE = ("DD", "DATE", "DATE_TIME", "DATE1")

_FIRST_DOCUMENT = re.compile(rb"^(\xef\xbb\xbf)?[ \t]*<DOC>\s*<", re.MULTILINE | re.IGNORECASE)
_DOCUMENT_EDGE = re.compile(r"(</?DOC>)", re.IGNORECASE)
# A space after "<" makes it a sign, as in "< 3%". Only attributes may follow a tag's name.
_TAG = re.compile(r"<(/?)(\d*[A-Za-z]\w*)(?: +\w+=[^<>\n]{0,200})?>|<!--[^<>]{0,200}-->")
_ENTITY = re.compile(r"&(#?\w{1,8});")
_PARAGRAPH_BREAK = re.compile(r"\n\n|(?<=[^\w\s,]) ?\n(?:\t|  )")
_DATE_IN_NUMBER = re.compile(r"(?:WSJ|AP)(\d{6})-")
_WRITTEN_DATE = re.compile(r"\d\d?/\d\d?/\d\d+|\d{4}-\d\d-\d\d|(\d\d? )?\w+( \d\d?,)? \d{4}\b")


class TrecReader(Reader):
    def accepts(self, member: Member) -> bool:
        is_table = member.path.suffix.lower() in TABLE_SUFFIXES
        return not is_table and _FIRST_DOCUMENT.search(member.head[:10_000]) is not None

    def read(self, member: Member) -> Iterator[Found]:
        for place, markup in _documents(member):
            parts = _parts(markup)
            key = _first(parts, "DOCNO")
            text = "\n\n".join(p for tag, part in parts if tag in BODY for p in _paragraphs(part))
            if not key:
                self.remarks.leave_out(place, Omission.NO_DOCUMENT_NUMBER)
            elif not text:
                self.remarks.leave_out(f"{place} ({key})", Omission.NO_TEXT)
            else:
                title = _first(parts, *HEADLINE)
                source = re.split(r"[^A-Za-z]", key)[0]
                article = Article(key, text, title, self._type(title), source, _date(key, parts))
                yield Found(place, article)

    def _type(self, headline: str) -> ArticleType | None:
        spelled = spelling(headline)
        return next((type for start, type in self._rules if spelled.startswith(start)), None)

    @cached_property
    def _rules(self) -> list[tuple[str, ArticleType | None]]:
        """How a headline starts, and the type that this gives. The first that fits counts."""
        rules = []
        with (
            as_file(files("resources") / "headlines.csv") as ours,
            open_table(
                self.settings.headlines or ours, [InputColumn("headline"), InputColumn("type")]
            ) as t,
        ):
            t.require("headline", "type")
            for row in t.rows:
                if not spelling(row["headline"]) or spelling(row["type"]) not in TYPES:
                    raise Refusal(f"{row.place} needs a headline and one of {listed(ArticleType)}.")
                rules.append((spelling(row["headline"]), TYPES[spelling(row["type"])]))
        return rules


def _documents(member: Member) -> Iterator[tuple[str, str]]:
    """Each document's place and markup."""
    place, pieces, size = "", list[str](), 0
    for number, line in enumerate(text_lines(member), 1):
        for piece in _DOCUMENT_EDGE.split(line) if "<" in line else (line,):
            edge = piece.upper() if len(piece) <= len("</DOC>") else ""
            if edge == "<DOC>":
                _check_closed(place)
                place, pieces, size = f"{member.name}, line {number:,}", [], 0
            elif edge == "</DOC>":
                if not place:
                    raise Refusal(f"{member.name}, line {number:,}, has </DOC> without <DOC>.")
                yield place, "".join(pieces)
                place = ""
            elif place:
                check_document_size(place, size := size + len(piece))
                pieces.append(piece)
    _check_closed(place)


def _check_closed(place: str) -> None:
    if place:
        raise Refusal(f"{place}, starts a <DOC> that never ends. Mend the file or get it again.")


def _parts(markup: str) -> list[tuple[str, str]]:
    """The fields that matter, in order, each as its tag and its text without inner tags."""
    parts: list[tuple[str, list[str]]] = []
    open_fields: list[tuple[str, list[str]]] = []
    position = 0
    for tag in _TAG.finditer(markup):
        is_closing, name = bool(tag[1]), (tag[2] or "").upper()
        if open_fields:
            open_fields[-1][1].append(markup[position : tag.start()] + "\n\n" * (name == "P"))
        position = tag.end()
        if name not in ("DOCNO", *BODY, *HEADLINE, *DATE):
            continue
        if not is_closing:
            parts.append((name, []))
            open_fields.append(parts[-1])
        elif open_fields:
            open_fields.pop()
    if open_fields:
        open_fields[-1][1].append(markup[position:])
    return [(name, _ENTITY.sub(_character, "".join(pieces))) for name, pieces in parts]


def _character(entity: re.Match[str]) -> str:
    """An entity's character. Typesetters' codes such as `&QL;` give nothing."""
    if entity[1].startswith("#"):
        return html.unescape(entity[0])
    if entity.string[entity.start() - 1 : entity.start()].isalpha() and len(entity[1]) == 1:
        return entity[0]  # "AT&T;"
    return html5.get(f"{entity[1]};") or html5.get(f"{entity[1].lower()};", "")


def _paragraphs(text: str) -> list[str]:
    """The text with its lines unwrapped. An empty line or an indent starts a paragraph."""
    unwrapped = (" ".join(part.split()) for part in _PARAGRAPH_BREAK.split(text))
    return [paragraph for paragraph in unwrapped if paragraph]


def _first(parts: list[tuple[str, str]], *tags: str) -> str:
    return next((" ".join(text.split()) for tag, text in parts if tag in tags), "")


def _date(key: str, parts: list[tuple[str, str]]) -> str:
    typed = _first(parts, *DATE)
    if numbered := _DATE_IN_NUMBER.match(key) or re.fullmatch(r"(\d{6})", typed):
        return iso_date(f"19{numbered[1]}")
    written = _WRITTEN_DATE.match(typed)
    return iso_date(written[0], DateOrder.MONTH_FIRST) if written else ""
