"""Text, Word and HTML files. Each holds one article, unless it is a database's download."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from core.corpus.imports import ImportRemarks, ImportSettings
from core.corpus.readers.article_tables import ArticleRows
from core.corpus.readers.contract import TYPES, Found, Reader, Vocabulary, check_document_size
from core.corpus.readers.news import COLUMNS, NewsItem, NewsReader, is_date_line, labelled, one_line
from core.corpus.readers.nexis import WordParagraph, nexis_uni_items
from core.tables.dates import worded_date
from core.tables.decoding import head_text, joined_lines, storable, text_lines
from core.tables.grids import check_unpacked_size
from core.tables.input_files import ZIP_MAGIC, Member, Omission, library_errors
from core.tables.reading import InputRow
from core.text.markup import NestedTooDeep, element_prose, parse_html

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

HEADING_POINTS = 14

_TITLE_STYLE = re.compile(r"title|titel|titre1?|titolo1?|ttulo1?|heading1|berschrift1|kop1", re.I)
"""Word names a style in the user's language, and leaves out the letters with accents."""
_BYLINE = re.compile(r"(?:By|BY):? ((?:[A-Z][\w.’'-]*,? (?:and )?){1,7}[A-Z][\w’'-]*)")
_DATE_WORDS = 5

# Text boxes have paragraphs of their own, and tracked deletions and field codes are not `w:t`.
_PARAGRAPHS = ".//w:p[not(ancestor::w:txbxContent)]"
_RUNS = ".//w:r[not(ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom)]"

_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)
_FACTIVA_ARTICLE = re.compile(r"\barticle [a-z]{2,4}Article\b")
_FACTIVA_NUMBER = re.compile(r"\w+ (\w{10,})")
_FACTIVA_OTHERS = {"PG": "page", "ED": "edition", "LA": "language", "NS": "subjects"}
_SHARE_OF_THE_ARTICLE = 0.85
_FURNITURE = re.compile(
    r"(?:^|[\s_-])(?:ads?|advert\w*|byline|caption|comments?|cookies?|dateline|menu|newsletter|promo"
    r"|related|share|sharing|sidebar|social)(?:$|[\s_-])"
)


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
    with library_errors(member, "a Word file", "docx"):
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


class HtmlReader(NewsReader):
    def accepts(self, member: Member) -> bool:
        is_named = member.path.suffix.lower() in (".html", ".htm", ".xhtml")
        return is_named or (b"<" in member.head[:200] and bool(_START.match(head_text(member))))

    def items(self, member: Member) -> Iterator[NewsItem]:
        try:
            page = parse_html(joined_lines(member, text_lines(member)))
        except NestedTooDeep as error:
            raise error.refusal(member.name) from error
        found = [div for div in page.iter("div") if _FACTIVA_ARTICLE.search(div.get("class", ""))]
        if found:
            yield from map(_factiva_item, found)
        elif found := page.xpath("//article[.//*[@class='DocPublicationName']]"):
            yield from map(_europresse_item, found)
        elif _has_several_articles(page):
            self.remarks.leave_out(member.name, Omission.SEVERAL_ARTICLES)
        else:
            yield from single_article(member, _page_item(page), self.settings, self.remarks)


def _factiva_item(article: Any) -> NewsItem:
    """Read one Factiva article. In a download with indexing, fields have codes such as HD."""
    rows = (cell for cell in article.find_class("index") if cell.getnext() is not None)
    fields = {element_prose(cell): element_prose(cell.getnext()) for cell in rows}
    if not fields:
        return _plain_factiva_item(article)
    return NewsItem(
        "\n\n".join(filter(None, (fields.get("LP"), fields.get("TD")))),
        title=fields.get("HD", ""),
        source=fields.get("SN", ""),
        date=fields.get("PD", ""),
        byline=fields.get("BY", ""),
        section=fields.get("SE", ""),
        id=_factiva_number(fields.get("AN", "")),
        others={name: one_line(fields.get(code, "")) for code, name in _FACTIVA_OTHERS.items()},
    )


def _plain_factiva_item(article: Any) -> NewsItem:
    """Read a Factiva article without indexing, by the order of its lines.

    They are the section, headline, byline, length, date, perhaps a time, the source, the body and
    the document's number.
    """
    lines = [one_line(element_prose(div)) for div in article.findall("div")]
    title = one_line(article.xpath("string(.//*[contains(@class, 'Headline')])"))
    at_title = lines.index(title) if title in lines else -1
    later = lines[at_title + 1 :]
    date = next(filter(is_date_line, later), "")
    after_date = later[later.index(date) + 1 :] if date else []
    return NewsItem(
        "\n\n".join(map(element_prose, article.find_class("articleParagraph"))),
        title=title,
        source=next((line for line in after_date if not re.match(r"\d\d?[:h.]\d\d\b", line)), ""),
        date=date,
        byline=" ".join(map(element_prose, article.find_class("author"))),
        section=lines[0] if at_title > 0 else "",
        id=_factiva_number(element_prose(article).rpartition("\n")[2]),
    )


def _factiva_number(line: str) -> str:
    found = _FACTIVA_NUMBER.fullmatch(line)
    return found[1] if found and not found[1].isalpha() else ""


def _europresse_item(article: Any) -> NewsItem:
    """Read one Europresse article, whose header is like `News, Monday, March 4, 2024, p. 2`."""

    def first(*classes: str) -> str:
        return next((element_prose(it) for name in classes for it in article.find_class(name)), "")

    header = one_line(first("DocHeader"))
    lines = (line for part in article.findall("header/*") for line in part.itertext())
    section = header.partition(", ")[0]
    is_section = not re.search(r"\d|^\w+day$", section)
    return NewsItem(
        first("docOcurrContainer", "DocText"),
        title=first("titreArticleVisu", "titreArticle"),
        source=re.split(r"\n|, no\. ", first("DocPublicationName"))[0],
        date=next(filter(None, map(worded_date, [header, *lines])), ""),
        byline=first("docAuthors"),
        section=section if is_section else "",
    )


def _has_several_articles(page: Any) -> bool:
    """Whether it has several articles, unlike one whose main headline sets it above teasers."""
    parts = page.xpath("//article[not(ancestor::article or ancestor::aside)] | //body/*[h1]")
    parts = [
        part
        for part in parts
        if _paragraph_length(part)
        and (part.tag == "article" or part.find(".//article") is None)
        and not _FURNITURE.search(" ".join(part.xpath("(. | ..)/@class | (. | ..)/@id")).lower())
    ]
    lengths = [_paragraph_length(part) for part in parts]
    is_one_headed = sum(part.find(".//h1") is not None for part in parts) == 1
    return not is_one_headed and max(lengths, default=0) < _SHARE_OF_THE_ARTICLE * sum(lengths)


def _page_item(page: Any) -> NewsItem:
    meta = {
        (tag.get("property") or tag.get("name") or tag.get("itemprop") or "").lower(): content
        for tag in page.iter("meta")
        if (content := tag.get("content"))
    }
    headline = page.xpath("string((//article//h1)[1])") or page.xpath("string((//h1)[1])")
    dates = (meta.get(name) for name in ("article:published_time", "datepublished", "date"))
    date = next(filter(None, dates), "") or page.xpath("string(//time/@datetime)")
    byline = meta.get("author") or page.xpath("string(//*[contains(@class, 'byline')])")
    title = meta.get("og:title") or headline or page.findtext(".//title") or ""
    return NewsItem(
        element_prose(_main_part(page)),
        title=title,
        source=meta.get("og:site_name", ""),
        date=date,
        byline=byline,
        section=meta.get("article:section", ""),
    )


def _main_part(page: Any) -> Any:
    """The smallest element with most of the paragraphs, once menus and the like are gone."""
    for element in page.xpath("//nav | //aside | //footer | //figure"):
        element.drop_tree()
    total = _paragraph_length(page)
    for element in page.xpath("//body//*[@class or @id]"):
        names = f"{element.get('class', '')} {element.get('id', '')}".lower()
        # A wrapper of the whole article may be called "has-sidebar".
        is_wrapper = element.xpath(".//h1 | .//article | .//main") or element.tag == "article"
        if _FURNITURE.search(names) and not is_wrapper and _paragraph_length(element) < 0.9 * total:
            element.drop_tree()
    for element in page.xpath("//header | //h1"):
        element.drop_tree()
    lengths: Counter[Any] = Counter()
    for paragraph in page.iter("p"):
        lengths.update(dict.fromkeys(paragraph.iterancestors(), len(paragraph.text_content())))
    marked = page.xpath("//*[@itemprop='articleBody'] | //article | //main")
    holding = [part for part in marked if lengths[part] > 0.5 * lengths[page]]
    if not holding and lengths[page] > 0.5 * len(element_prose(page)):
        holding = [part for part in page.iter() if lengths[part] >= 0.95 * lengths[page]]
    return next((part for part in reversed(holding) if part.tag != "p"), page)


def _paragraph_length(element: Any) -> int:
    return sum(len(paragraph.text_content()) for paragraph in element.iter("p"))
