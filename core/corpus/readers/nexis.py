"""Nexis downloads: the classic text file, and the paragraphs of Nexis Uni's Word file.

Labels such as "BYLINE" are in the language of the user's account, so the layout decides.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from core.base.wording import spelling
from core.corpus.readers.contract import check_document_size
from core.corpus.readers.news import (
    LabelledField,
    NewsItem,
    NewsReader,
    is_date_line,
    labelled,
    one_line,
    other_fields,
    value_of,
    with_role,
)
from core.tables.decoding import head_text, text_lines
from core.tables.input_files import Member

_COUNTER = re.compile(r"\s*(?:[^\W\d]+ (?:- )?)?\d+ [^\W\d]{1,5} \d+(?: [^\W\d]+)?\s*")
"""As in "1 of 10 DOCUMENTS" and "Dokument 1 von 10"."""
_CENTRED = " " * 4
_PAGE = re.compile(r"\s*(?:;|\b(?:Pg|Pág|Blz|S)\. ).*", re.DOTALL)
_COPYRIGHT = re.compile(r"copyright|©", re.IGNORECASE)
_LOAD_DATES = ("loaddate", "update", "datechargement", "fechacarga")


class ClassicNexisReader(NewsReader):
    def accepts(self, member: Member) -> bool:
        if member.path.suffix.lower() not in (".txt", ".text", ""):
            return False
        lines = [line for line in head_text(member, 100_000).split("\n") if line.strip()]
        return any(
            any(map(is_date_line, lines[place + 1 : place + 6]))
            and any(map(_capital_field, lines[place + 1 : place + 16]))
            for place, line in enumerate(lines)
            if _is_counter(line)
        )

    def items(self, member: Member) -> Iterator[NewsItem]:
        lines: list[str] | None = None  # the cover page comes first
        size = 0
        for line in text_lines(member):
            if _is_counter(line):
                if lines is not None:
                    yield _classic_item(lines)
                lines, size = [], 0
            elif lines is not None:
                check_document_size(member.name, size := size + len(line))
                lines.append(line)
        yield _classic_item(lines or [])


def _is_counter(line: str) -> bool:
    if len(line) > 100 or not _COUNTER.fullmatch(line) or is_date_line(line):
        return False
    return line.startswith(_CENTRED * 4) or bool(re.search("do[ck]um", line, re.IGNORECASE))


def _capital_field(paragraph: str) -> LabelledField | None:
    found = labelled(paragraph)
    return found if found and found.label.isupper() else None


def _classic_item(lines: Sequence[str]) -> NewsItem:
    """Read one article of a classic download.

    It starts with the source and the date, with the headline between or after them. Fields may
    stand before the body and after it, and a copyright line ends it.
    """
    blocks = ["".join(run) for is_blank, run in groupby(lines, str.isspace) if not is_blank]
    ending = next((n for n in (1, 2) if _COPYRIGHT.match("".join(blocks[-n:]).strip())), 0)
    blocks = blocks[: len(blocks) - ending]
    dated = [at for at, block in enumerate(blocks[:5]) if _date_in(block)]
    at_date = min(dated, key=lambda at: not _is_centred(blocks[at]), default=-1)
    top, later = blocks[: at_date + 1], blocks[at_date + 1 :]
    date = _date_in(top[-1]) if top else ""
    source = top[0].strip().split("\n")[0] if top else ""
    above = [one_line(block) for block in top[1:-1] if not _is_centred(block)]
    edition = top[-1].partition(date)[2] if top else ""
    while top and len(later) > 1 and _is_centred(later[0]) and not _capital_field(later[1]):
        edition += later.pop(0)

    rest = [*above, *map(one_line, later)]
    fields = [_capital_field(paragraph) for paragraph in rest]
    start = min(len(above) or 1, len(rest))
    end = _body_end(fields, start)
    lengths = (at for at, each in enumerate(fields[: min(12, end)]) if each and each.is_length)
    length = next(lengths, None)
    start = start if length is None else length
    first = next((at for at, each in enumerate(fields[:start]) if each and each.role), start)
    while first > 1 and fields[first - 1]:  # a headline may look like a field: "EXCLUSIVE: ..."
        first -= 1
    while start < end and (each := fields[start]) and each.is_metadata:
        start += 1

    described = _continued(rest[first:start]) + _continued(rest[end:])
    unknown = [each for each in _continued(rest[first : length or 0]) if not each.role]
    section = with_role(described, "section") or next(
        (each for each in unknown[::-1] if _PAGE.search(each.value) or len(unknown) > 1), None
    )
    byline = with_role(described, "byline") or next((e for e in unknown if e != section), None)
    return NewsItem(
        "\n\n".join(rest[start:end]),
        title=" ".join(rest[:first]),
        source=source if source != _date_in(source) else "",
        date=date,
        byline=value_of(byline),
        section=_PAGE.sub("", value_of(section)),
        others={"edition": one_line(edition)} | other_fields(described, byline, section),
    )


def _is_centred(block: str) -> bool:
    return block.startswith(_CENTRED) or f"\n{_CENTRED}" in block


def _continued(paragraphs: Sequence[str]) -> list[LabelledField]:
    """The fields, where a paragraph without a label goes on with the field before it."""
    fields = []
    for paragraph in paragraphs:
        if found := _capital_field(paragraph):
            fields.append(found)
        elif fields:
            fields[-1] = LabelledField(fields[-1].label, f"{fields[-1].value} {paragraph}")
    return fields


def _date_in(block: str) -> str:
    return next(filter(is_date_line, map(str.strip, block.split("\n"))), "")


def _body_end(fields: Sequence[LabelledField | None], start: int) -> int:
    """Where the closing fields start: at the load date, a correction or a caption, or before."""
    dated = {at: each for at, each in enumerate(fields) if at >= start and each and each.is_date}
    loaded = [at for at, each in dated.items() if spelling(each.label) in _LOAD_DATES]
    end = max(loaded or dated, default=len(fields))
    if not loaded and sum(each is None for each in fields[end:]) > 3:  # a date within the article
        end = len(fields)
    body = next((at for at in range(start, end) if not fields[at]), end)
    end = next((at for at in range(body, end) if (it := fields[at]) and it.role == "appendix"), end)
    while end > start and (last := fields[end - 1]) and last.is_metadata:
        end -= 1
    return end


@dataclass(frozen=True, slots=True)
class WordParagraph:
    text: str
    is_heading: bool
    """By its style, or by large bold letters."""


def nexis_uni_items(paragraphs: Sequence[WordParagraph]) -> list[NewsItem]:
    """The articles of a Nexis Uni download, or none if the paragraphs have another layout.

    In that layout, every article ends with the same short line.
    """
    if not paragraphs or len(paragraphs[-1].text.split()) > 4 or paragraphs[-1].text[-1] in ".?!":
        return []
    runs = groupby(paragraphs, lambda paragraph: paragraph.text == paragraphs[-1].text)
    parts = [list(run) for is_ending, run in runs if not is_ending]
    items = [_uni_item(part) for part in parts]
    if not any(items):
        return []
    return [item or NewsItem("") for item in items]  # which is then listed as left out


def _uni_item(paragraphs: Sequence[WordParagraph]) -> NewsItem | None:
    """Read one article of a Nexis Uni download.

    Its parts are the headline, source, date, copyright, fields, the word "Body", the body, and more
    fields.
    """
    texts = [paragraph.text for paragraph in paragraphs]
    fields = [labelled(text) for text in texts]

    def is_dateline(at: int) -> bool:
        following = zip(texts[at + 1 : at + 5], fields[at + 1 : at + 5], strict=True)
        signs = (_COPYRIGHT.match(text) or (f and f.is_length) for text, f in following)
        return not fields[at] and any(signs) and is_date_line(texts[at])

    at_date = next(filter(is_dateline, range(1, len(texts))), None)
    if at_date is None:
        return None
    first = next((at for at in range(at_date + 1, len(texts)) if fields[at]), at_date + 1)
    after = range(first, min(first + 15, len(texts)))
    marker = next((at for at in after if not fields[at] and _is_caption(texts[at])), None)
    if marker is None:
        return None
    # Parts such as "Graphic" and "Classification" are headed as the body is.
    parts = (at for at in range(marker + 1, len(texts)) if paragraphs[at].is_heading)
    closing = [
        f if f and (f.is_date or f.role or ":\xa0" in t) else None
        for f, t in zip(fields, texts, strict=True)
    ]
    end = min(next(parts, len(texts)), _body_end(closing, marker + 1))
    if marker + 2 < end < len(texts) and texts[end - 1].isalpha():
        end -= 1

    head, tail = ([each for each in part if each] for part in (fields[first:marker], fields[end:]))
    length = next((at for at, each in enumerate(head) if each.is_length), 0)
    before, beyond = (
        [e for e in part if not e.role] for part in (head[:length], head[length + 1 :])
    )
    section = with_role(head, "section") or next(iter(before), None)
    byline = with_role(head, "byline") or next(iter(beyond), None)
    return NewsItem(
        "\n\n".join(texts[marker + 1 : end]),
        title=texts[at_date - 2] if at_date > 1 else "",
        source=texts[at_date - 1],
        date=texts[at_date],
        byline=value_of(byline),
        section=_PAGE.sub("", value_of(section)),
        others=other_fields(head + tail, byline, section),
    )


def _is_caption(text: str) -> bool:
    return len(text.split()) <= 3 and text.replace(" ", "").isalpha()
