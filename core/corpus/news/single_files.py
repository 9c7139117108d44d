"""Files that hold one article each, and the formats that must be converted first."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.corpus.articles import ArticleRows
from core.corpus.decoding import head_text, storable, text_lines
from core.corpus.files import Member
from core.corpus.input_tables import InputRow
from core.corpus.news.fields import COLUMNS, NewsItem, labelled
from core.corpus.reader import Found, Reader, check_document_size
from core.corpus.values import TYPES, Vocabulary
from core.records.import_results import ImportRemarks, Omission
from core.records.imports import ImportSettings

_STARTS = {
    Omission.PDF: re.compile(rb"%PDF-"),
    Omission.WORD_PROCESSOR: re.compile(rb"\{\\rtf|PK.{28}mimetype.{0,40}opendocument\.text", re.S),
}
_TEXT_STARTS = {
    Omission.REFERENCES: re.compile(r"(?m)^TY  - [A-Z]|\A\s*(%0 \w|@\w+\{[^\s,]*,|FN Clarivate)"),
    Omission.MACHINE_FORMAT: re.compile(
        r"\A\s*(<\?xml|<rss\b|WEBVTT|WARC/1|MIME-Version:|1\n\d\d:\d\d:\d\d,\d+ -->)"
    ),
}
_LINE_OF_A_DOWNLOAD = re.compile(
    r"^[ \t\f]*(End of Document|Ende des Dokuments|Fin du document|Do[ck]ument \w{6,10}\d{8}\w{9}"
    r"|Client/Matter: .*"
    r"|Record Number: \w+|ProQuest document ID:? \d+|\d+ of \d+ DOCUMENTS)[ \t\r]*$",
    re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"---\r?\n((?:[\w -].*\n)+?)---\r?\n")


class UnreadFormats(Reader):
    """Says how to convert a file, which by its name might pass for a table or an article."""

    detects_encoding = False

    def accepts(self, member: Member) -> bool:
        return _unread_format(member) is not None

    def read(self, member: Member) -> Iterator[Found]:
        self.remarks.leave_out(member.name, _unread_format(member) or Omission.UNKNOWN_FORMAT)
        return iter(())


def _unread_format(member: Member) -> Omission | None:
    suffix = member.path.suffix.lower()
    if suffix in (".doc", ".odt", ".pages", ".wpd"):
        return Omission.WORD_PROCESSOR
    if cause := next((cause for cause, start in _STARTS.items() if start.match(member.head)), None):
        return cause
    if suffix not in (".txt", ".text", ".xml", ".ris", ".bib", ".enw", ".rss", ".vtt", ".srt"):
        return None
    head = head_text(member, 500)
    causes = (cause for cause, start in _TEXT_STARTS.items() if start.search(head))
    return next(causes, Omission.MACHINE_FORMAT if suffix == ".xml" else None)


def single_article(
    member: Member, item: NewsItem, settings: ImportSettings, remarks: ImportRemarks
) -> Iterator[NewsItem]:
    """The file's one article, unless it is empty or is a download in an unknown layout.

    Its id is the file's name, and a folder called `editorial` or the like gives its type.
    """
    if _LINE_OF_A_DOWNLOAD.search(item.text):
        remarks.leave_out(member.name, Omission.OTHER_DOWNLOAD)
    elif not item.text.strip():
        remarks.leave_out(member.name, Omission.NO_TEXT)
    else:
        type = TYPES.get(Vocabulary(settings.values).word(member.path.parent.name, TYPES))
        yield replace(item, id=storable(member.path.stem), type=type or "")


class TextFileReader(Reader):
    def accepts(self, member: Member) -> bool:
        return member.path.suffix.lower() in (".txt", ".text", ".md")

    def read(self, member: Member) -> Iterator[Found]:
        lines, size = [], 0
        for line in text_lines(member, keep_ends=True):
            check_document_size(member.name, size := size + len(line))
            lines.append(line)
        typed = "".join(lines)
        for item in single_article(member, _text_item(typed), self.settings, self.remarks):
            cells = item.cells() | {"id": item.id}
            row = InputRow(member.name, 0, cells, COLUMNS, typed={"text": typed})
            yield from ArticleRows(self.settings, self.remarks).read([row])


def _text_item(typed: str) -> NewsItem:
    """The article in a text file, described by its Markdown front matter if it has any."""
    found = _FRONT_MATTER.match(typed)
    fields = filter(None, map(labelled, found[1].splitlines())) if found else ()
    said = {each.label.lower(): each.value.strip("\"'") for each in fields}
    if not (found and said):
        return NewsItem(typed)
    title, source, date, byline = (said.pop(n, "") for n in ("title", "source", "date", "author"))
    section = said.pop("section", "")
    return NewsItem(typed[found.end() :], title, source, date, byline, section, others=said)
