"""What the readers of news databases share: labelled fields, and the way from those to articles."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import starmap

from core.base.wording import spelling
from core.corpus.readers.article_tables import ARTICLE_COLUMNS, ArticleRows, short_hash
from core.corpus.readers.contract import Found, Reader
from core.tables.dates import worded_date
from core.tables.decoding import storable
from core.tables.input_files import Member
from core.tables.reading import InputRow

_NAMES = {
    "byline": "byline author authors autor autorin auteur autore auteurs autores firma signature",
    "section": "section rubrik rubrique sección seccion sezione sectie seção ressort",
    "text": "fulltext volltext texteintégral textocompleto testocompleto volledigetekst",
    "source": "publicationtitle titelderpublikation publikationstitel titredelapublication "
    "titredepublication títulodepublicación títulodelapublicación",
    "type": "documenttype dokumententyp dokumenttyp typededocument tipodedocumento",
    "abstract": "abstract abstractsummary kurzfassung zusammenfassung résumé resumen",
    "appendix": "graphic grafik graphique correction correctiondate korrektur",
    "other": "dateline edition highlight highlights subject company "
    "organization person copyright title titel titre título credit publicationinfo links",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
"""Familiar labels. The readers place the others by where they stand and by what they hold."""

_FIELD = re.compile(r"([^\W\d][\w/()'’ \xa0-]{0,39}?)\s?:(\s+|$)(.*)", re.DOTALL)
_LENGTH = re.compile(r"\d[\d.,\s]* [^\W\d]+")
_SENTENCE_END = re.compile(r"""[.?!…]["”’')]*$""")
COLUMNS = {column.name: column.name for column in ARTICLE_COLUMNS}


@dataclass(frozen=True, slots=True)
class LabelledField:
    """A paragraph such as `BYLINE: Tessa Quill`."""

    label: str
    value: str

    @property
    def role(self) -> str:
        return _ROLES.get(spelling(self.label), "")

    @property
    def is_length(self) -> bool:
        return bool(_LENGTH.fullmatch(self.value))

    @property
    def is_date(self) -> bool:
        return is_date_line(self.value)

    @property
    def is_metadata(self) -> bool:
        """Whether it describes the article, unlike a paragraph such as `SMITH: I disagree.`"""
        return bool(self.role) or not _SENTENCE_END.search(self.value)


def labelled(paragraph: str) -> LabelledField | None:
    found = _FIELD.fullmatch(paragraph.strip())
    if found is None or len(found[1].split()) > 5:
        return None
    return LabelledField(found[1].strip(), found[3].strip())


def is_date_line(line: str) -> bool:
    """Whether a line is a date, with at most a weekday, a time or an edition beside it."""
    is_sentence = line.endswith(".") and not line.endswith(" г.")  # Russian for "year"
    return len(line.split()) <= 12 and not is_sentence and bool(worded_date(line))


def one_line(text: str) -> str:
    return " ".join(text.split())


@dataclass
class NewsItem:
    """An article as a download or a file gives it, before its date and type are read."""

    text: str
    title: str = ""
    source: str = ""
    date: str = ""
    byline: str = ""
    section: str = ""
    type: str = ""
    id: str = ""
    others: Mapping[str, str] = field(default_factory=dict)
    line: int = 0
    """Where it starts in its file, if that says more than its number."""

    def cells(self) -> dict[str, str]:
        named = {name: one_line(getattr(self, name)) for name in (*_DESCRIPTIONS, "type", "id")}
        # Two papers may print the same text, and each counts for its own.
        key = named["id"] or f"article-{short_hash(repr([*named.values(), self.text]))}"
        others = {name: cell for name, cell in self.others.items() if name not in COLUMNS}
        cells = {**others, **named, "id": key, "text": self.text.strip()}
        return {name: storable(cell) for name, cell in cells.items()}


_DESCRIPTIONS = ("title", "source", "date", "byline", "section")


def other_fields(fields: Iterable[LabelledField], *taken: LabelledField | None) -> dict[str, str]:
    return {each.label.lower(): one_line(each.value) for each in fields if each not in taken}


def with_role(fields: Iterable[LabelledField], role: str) -> LabelledField | None:
    return next((each for each in fields if each.role == role), None)


def value_of(found: LabelledField | None) -> str:
    return found.value if found else ""


class NewsReader(Reader):
    """A reader of news files.

    Its items become articles as a table's rows do, so the user's choices of types and dates apply.
    """

    @abstractmethod
    def items(self, member: Member) -> Iterable[NewsItem]: ...

    def read(self, member: Member) -> Iterator[Found]:
        def row(number: int, item: NewsItem) -> InputRow:
            unit = "line" if item.line else "article"
            return InputRow(member.name, item.line or number, item.cells(), COLUMNS, unit=unit)

        rows = starmap(row, enumerate(self.items(member), 1))
        return ArticleRows(self.settings, self.remarks).read(rows)
