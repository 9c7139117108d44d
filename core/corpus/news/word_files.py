"""Word files: a Nexis Uni download, or one article."""

import io
import re
from collections.abc import Iterator
from typing import Any

from core.corpus.files import ZIP_MAGIC, Member
from core.corpus.news.fields import NewsItem, NewsReader, is_date_line
from core.corpus.news.nexis import WordParagraph, nexis_uni_items
from core.corpus.news.single_files import single_article
from core.corpus.workbooks import check_unpacked_size, office_errors

HEADING_POINTS = 14

_TITLE_STYLE = re.compile(r"title|titel|titre1?|titolo1?|ttulo1?|heading1|berschrift1|kop1", re.I)
"""Word names a style in the user's language, and leaves out the letters with accents."""
_BYLINE = re.compile(r"(?:By|BY):? ((?:[A-Z][\w.’'-]*,? (?:and )?){1,7}[A-Z][\w’'-]*)")
_DATE_WORDS = 5

# Text boxes have paragraphs of their own, and tracked deletions and field codes are not `w:t`.
_PARAGRAPHS = ".//w:p[not(ancestor::w:txbxContent)]"
_RUNS = ".//w:r[not(ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom)]"


class WordReader(NewsReader):
    def accepts(self, member: Member) -> bool:
        is_word = member.path.suffix.lower() == ".docx" or b"word/document" in member.head
        return member.head.startswith(ZIP_MAGIC) and is_word

    def items(self, member: Member) -> Iterator[NewsItem]:
        paragraphs = _paragraphs(member)
        if download := nexis_uni_items(paragraphs):
            yield from download
            return
        yield from single_article(member, _article(paragraphs), self.settings, self.remarks)


def _article(paragraphs: list[WordParagraph]) -> NewsItem:
    """One article, whose body may follow a headline, a byline and a date."""
    has_title = len(paragraphs) > 1 and paragraphs[0].is_heading
    item = NewsItem("", title=paragraphs[0].text if has_title else "")
    body = [paragraph.text for paragraph in paragraphs[has_title:]]
    while len(body) > 1:
        if not item.byline and (byline := _BYLINE.fullmatch(body[0])):
            item.byline = byline[1]
        elif not item.date and len(body[0].split()) <= _DATE_WORDS and is_date_line(body[0]):
            item.date = body[0]
        else:
            break
        del body[0]
    item.text = "\n\n".join(body)
    return item


def _paragraphs(member: Member) -> list[WordParagraph]:
    """The body's paragraphs that are not empty, with tracked changes accepted."""
    import docx

    content = member.whole()
    with office_errors(member, "a Word file", "docx"):
        check_unpacked_size(member, content)
        body = docx.Document(io.BytesIO(content)).element.body
        return [each for each in map(_paragraph, body.xpath(_PARAGRAPHS)) if each.text]


def _paragraph(element: Any) -> WordParagraph:
    runs = [run for run in element.xpath(_RUNS) if run.text]
    formats = [run.rPr for run in runs if run.text.strip()]
    is_large = all(
        each is not None and each.b is not None and each.sz_val and each.sz_val.pt >= HEADING_POINTS
        for each in formats
    )
    is_styled = bool(_TITLE_STYLE.fullmatch(element.style or ""))
    return WordParagraph("".join(run.text for run in runs).strip(), is_large or is_styled)
