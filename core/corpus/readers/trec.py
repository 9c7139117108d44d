"""TREC's newswire: SGML with many documents in a file, no root, and bare ampersands."""

import html
import re
from collections.abc import Iterator
from functools import cached_property
from html.entities import html5
from importlib.resources import as_file, files
from string import digits

from core.base.errors import Refusal
from core.base.wording import listed, spelling
from core.corpus.documents import ArticleType
from core.corpus.readers.contract import TYPES, Vocabulary, check_document_size, spelt_as
from core.corpus.readers.news import NewsItem, NewsReader, one_line
from core.tables.columns import InputColumn
from core.tables.dates import DateOrder, iso_date
from core.tables.decoding import text_lines
from core.tables.input_files import Member, Omission
from core.tables.reading import TABLE_SUFFIXES, open_table

BODY = ("LP", "LEADPARA", "TEXT", "TXT")
HEADLINE = ("HL", "HEADLINE", "HEAD", "TI")
DATE = ("DD", "DATE", "DATE_TIME", "DATE1")
BYLINE = ("BYLINE", "AUTHOR")
SOURCE = ("SO", "PUB", "SOURCE")
COLUMNS = {
    **{tag: tag.lower() for tag in ("DATELINE", "SUBJECT", "CORRECTION", "GRAPHIC", "PAGE")},
    # FBIS numbers its fields. Its text is a translation, so 105 is not the document's language.
    "F104": "original source",
    "F105": "original language",
    "F106": "note",
    "F107": "subject",
}
_FIELDS = {"DOCNO", "TYPE", "SECTION", "TABLE", *BODY, *HEADLINE, *DATE, *BYLINE, *SOURCE, *COLUMNS}
_DEEPEST = 5
"""How many fields may be left open inside another."""

_DESKS = spelt_as(
    {
        ArticleType.EDITORIAL: "editorialwritersdesk",
        ArticleType.LETTER: "lettersdesk",
        ArticleType.NEWS: "nationaldesk foreigndesk metrodesk",
        ArticleType.BUSINESS: "financialdesk",
    }
)
_FORMS = ("", "wire", "brief", "mainstory", "sidebar", "series")
"""The LA Times's types that don't say whether an article is opinion, and leave that to its desk."""
_PLACE_IN_PAPER = re.compile(r"(Part|Page|Column|Zones?) \w{1,4}")

_FIRST_DOCUMENT = re.compile(
    rb'(^(\xef\xbb\xbf)?[ \t]*<DOC( id="[^<>]*)?>\s*<|<DOC>\s*<DOCNO>)', re.MULTILINE | re.I
)
_DOCUMENT_EDGE = re.compile(r'(</?DOC)(?: id="([^"<>]*)"[^<>]*)?>', re.IGNORECASE)
# A space after "<" makes it a sign, as in "< 3%". Only attributes may follow a tag's name.
_TAG = re.compile(r"<(/?)(\d*[A-Za-z][\w-]*)( +\w+=[^<>]{0,200})?>|<!--[^<>]{0,200}-->")
_ENTITY = re.compile(r"&(#?\w{1,8});")
_PARAGRAPH_BREAK = re.compile(r"\n\n|(?<=[^\w\s,]) ?\n(?:\t|  )")
_TABLE_LINE = re.compile(
    r"^(?=.{8,100}$)(?: *[-=_+]{8,}| *\|.*\||.*\S(?: {3,}| ?\.{5,} ?)[-+$(]*\d[\d.,/%)]*) *$",
    re.MULTILINE,
)
"""In a table that is laid out with spaces: a rule, a boxed row, or a row that ends in a figure."""
_FBIS_HEADER = re.compile(
    r"\A\s*(?:Language:(?: +(?!Article)\w+)?\s*)?(?:Article Type: ?\w*|BFN\b|CSO\b)?\s*"
    r"(?:(?:\[[^\[\]]*\]\s*)*(?=\[(?:Text|Excerpts?)\]))?"
)
_FBIS_MARK = re.compile(
    r"\[(?:Text|Excerpts?|Summary|Editorial\s+Report|passage\s+omitted[^\[\]]*"
    r"|(?:begin|end)\s[^\[\]]{0,60}recording)\]",
    re.IGNORECASE,
)
_AROUND_HEADLINE = re.compile(r"(?:FT \d\d? \w{3} \d\d / )?(.*?)(?: ----? (By .*))?")
_DATE_IN_NUMBER = re.compile(r"(?:WSJ|AP)(\d{6})-|\w+_(\d{8})\.")
_WRITTEN_DATE = re.compile(r"\d\d?/\d\d?/\d\d+|\d{4}-\d\d-\d\d|(\d\d? )?\w+( \d\d?,)? \d{4}\b")


class TrecReader(NewsReader):
    def accepts(self, member: Member) -> bool:
        is_table = member.path.suffix.lower() in TABLE_SUFFIXES
        return not is_table and _FIRST_DOCUMENT.search(member.head[:10_000]) is not None

    def items(self, member: Member) -> Iterator[NewsItem]:
        for line, id, markup in _documents(member):
            parts = _parts(markup)
            key = _first(parts, "DOCNO") or id
            body = (_body(key, part) for tag, part in parts if tag in BODY)
            text = "\n\n".join(paragraph for part in body for paragraph in _paragraphs(part))
            if not key:
                self.remarks.leave_out(_place(member, line), Omission.NO_DOCUMENT_NUMBER)
            elif not text:
                self.remarks.leave_out(f"{_place(member, line)} ({key})", Omission.NO_TEXT)
            else:
                yield self._item(line, key, text, parts)

    def _item(self, line: int, key: str, text: str, parts: list[tuple[str, str]]) -> NewsItem:
        headline = _AROUND_HEADLINE.fullmatch(_first(parts, *HEADLINE))
        assert headline is not None
        where = map(str.strip, _first(parts, "SECTION").split(";"))
        section = "; ".join(it for it in where if it and not _PLACE_IN_PAPER.fullmatch(it))
        return NewsItem(
            text,
            title=headline[1],
            source=re.split(r"[^A-Za-z]", key)[0] or _first(parts, *SOURCE),
            date=_date(key, parts),
            byline=", ".join(part.strip() for tag, part in parts if tag in BYLINE)
            or (headline[2] or ""),
            section=section,
            type=self._type(_first(parts, "TYPE"), section, headline[1]),
            id=key,
            others={name: cell for tag, name in COLUMNS.items() if (cell := _first(parts, tag))},
            line=line,
        )

    def _type(self, stated: str, section: str, headline: str) -> str:
        """The type that the paper states, or else the one that its headline or its desk gives."""
        words = Vocabulary(self.settings.values)
        names = [stated, *stated.split(";")]
        if known := next((it for it in names if it and words.word(it, TYPES) in TYPES), ""):
            return known
        if any(spelling(name) not in _FORMS for name in names[1:]):
            return stated
        if words.is_mapped(section):
            return ""
        desk = _DESKS.get(spelling(section.rpartition(";")[2]))
        whole, opening = spelling(headline), spelling(headline.partition(":")[0]) + ":"
        rules = (type for start, type in self._rules if whole.startswith(start) or opening == start)
        return next(rules, desk) or ""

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
                start = spelling(row["headline"]) + ":" * row["headline"].endswith(":")
                rules.append((start, TYPES[spelling(row["type"])]))
        return rules


def _documents(member: Member) -> Iterator[tuple[int, str, str]]:
    """Each document's line, the id in its opening tag if it has one, and its markup."""
    start, id, pieces, size = 0, "", list[str](), 0
    for number, line in enumerate(text_lines(member), 1):
        position = 0
        for edge in _DOCUMENT_EDGE.finditer(line) if "<" in line else ():
            if "/" not in edge[1]:
                _check_closed(member, start)
                start, id, pieces, size = number, edge[2] or "", [], 0
            elif start:
                check_document_size(_place(member, start), size + edge.start() - position)
                yield start, id, "".join([*pieces, line[position : edge.start()]])
                start = 0
            else:
                raise Refusal(f"{_place(member, number)}, has </DOC> without <DOC>.")
            position = edge.end()
        if start:
            check_document_size(_place(member, start), size := size + len(line) - position)
            pieces.append(line[position:])
    _check_closed(member, start)


def _place(member: Member, line: int) -> str:
    return f"{member.name}, line {line:,}"


def _check_closed(member: Member, line: int) -> None:
    if line:
        place = _place(member, line)
        raise Refusal(f"{place}, starts a <DOC> that never ends. Mend the file or get it again.")


def _parts(markup: str) -> list[tuple[str, str]]:
    """The fields that matter, in order, each as its tag and its text without inner tags."""
    parts: list[tuple[str, list[str]]] = []
    open_fields: list[tuple[str, list[str]]] = []
    position = 0
    for tag in _TAG.finditer(markup):
        is_closing, name = bool(tag[1]), (tag[2] or "").upper()
        if open_fields:
            gap = "\n\n" * (name in ("P", "TABLE", "H4", "H5"))
            open_fields[-1][1].append(markup[position : tag.start()] + gap)
        position = tag.end()
        if is_closing:
            # Any field that was left open inside this one ends with it.
            for at in range(max(len(open_fields) - _DEEPEST, 0), len(open_fields)):
                if name in (open_fields[at][0], open_fields[at][0].rstrip(digits)):
                    del open_fields[at:]
                    break
            continue
        if name == "F":
            name += (tag[3] or "").rpartition("=")[2]
        if name in _FIELDS:
            parts.append((name, []))
            open_fields.append(parts[-1])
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


def _body(key: str, text: str) -> str:
    """A part of the body without tables, nor the header and the marks of FBIS's translators."""
    if key.startswith("FBIS"):
        text = _FBIS_MARK.sub("", _FBIS_HEADER.sub("", text))
    return _TABLE_LINE.sub("", text)


def _paragraphs(text: str) -> list[str]:
    """The text with its lines unwrapped. An empty line or an indent starts a paragraph."""
    return list(filter(None, map(one_line, _PARAGRAPH_BREAK.split(text))))


def _first(parts: list[tuple[str, str]], *tags: str) -> str:
    return next((one_line(text) for tag, text in parts if tag in tags), "")


def _date(key: str, parts: list[tuple[str, str]]) -> str:
    typed = _first(parts, *DATE)
    if numbered := _DATE_IN_NUMBER.match(key) or re.fullmatch(r"=? ?(\d{6})", typed):
        return iso_date(f"19{numbered[1]}" if numbered[1] else numbered[2])
    written = _WRITTEN_DATE.match(typed)
    return iso_date(written[0], DateOrder.MONTH_FIRST) if written else ""
