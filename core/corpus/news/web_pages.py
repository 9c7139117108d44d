"""HTML files: a Factiva download, or a saved page with one article."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from core.corpus.decoding import head_text, joined_lines, text_lines
from core.corpus.files import Member
from core.corpus.news.fields import NewsItem, NewsReader, is_date_line, one_line
from core.corpus.news.single_files import single_article
from core.text.markup import NestedTooDeep, element_prose, parse_html

_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)
_FACTIVA_ARTICLE = re.compile(r"\barticle [a-z]{2,4}Article\b")
_FACTIVA_NUMBER = re.compile(r"\w+ (\w{10,})")
_FACTIVA_OTHERS = {"PG": "page", "ED": "edition", "LA": "language", "NS": "subjects"}
_FURNITURE = re.compile(
    r"(?:^|[\s_-])(?:ads?|advert\w*|byline|caption|comments?|cookies?|dateline|menu|newsletter|promo"
    r"|related|share|sharing|sidebar|social)(?:$|[\s_-])"
)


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
