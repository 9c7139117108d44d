"""ProQuest's "text only" download: records between ruled lines, each a headline and fields."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from core.corpus.readers.contract import check_document_size
from core.corpus.readers.news import (
    LabelledField,
    NewsItem,
    NewsReader,
    labelled,
    other_fields,
    value_of,
    with_role,
)
from core.tables.dates import iso_date
from core.tables.decoding import head_text, text_lines
from core.tables.input_files import HEAD_BYTES, Member

_RULE = re.compile(r"^_{20,}\s*$", re.MULTILINE)
_NUMBER_FIELD = re.compile(r"^[^:\n]{0,30}ProQuest[^:\n]{0,30}:\s*\d+\s*$", re.MULTILINE)
_CREDIT = re.compile(r"\n\s*Credit: [^\n]{0,200}$")
_NO_TEXT = re.compile(r"(not available|nicht verfügbar|non disponible|no disponible)\.?", re.I)


class ProQuestReader(NewsReader):
    def accepts(self, member: Member) -> bool:
        if member.path.suffix.lower() not in (".txt", ".text", ""):
            return False
        return bool(_RULE.search(head_text(member))) and bool(
            _NUMBER_FIELD.search(head_text(member, HEAD_BYTES))
        )

    def items(self, member: Member) -> Iterator[NewsItem]:
        for is_rule, run in groupby(text_lines(member), lambda line: bool(_RULE.match(line))):
            lines, size = [], 0
            for line in () if is_rule else run:
                check_document_size(member.name, size := size + len(line))
                lines.append(line)
            blocks = ["".join(b).strip() for blank, b in groupby(lines, str.isspace) if not blank]
            # The cover page, the contents and the closing notice have no number and no text.
            fields = _fields(blocks[1:])
            if any(map(_is_number, fields)) or with_role(fields, "text"):
                yield _item(blocks, fields)


def _is_number(field: LabelledField) -> bool:
    return "proquest" in field.label.lower() and field.value.isdigit()


def _fields(blocks: Sequence[str]) -> list[LabelledField]:
    """A record's fields. A paragraph without a label continues the field before it."""
    fields: list[LabelledField] = []
    for block in blocks:
        found = labelled(block)
        is_in_text = bool(fields) and fields[-1].role == "text"
        if found and (found.is_metadata or not is_in_text):
            fields.append(found)
        elif fields:
            fields[-1] = LabelledField(fields[-1].label, f"{fields[-1].value}\n{block}")
    return fields


def _item(blocks: Sequence[str], fields: Sequence[LabelledField]) -> NewsItem:
    has_counter = len(blocks) > 1 and re.fullmatch(r"\w+ \d+ \w+ \d+", blocks[0])
    title = blocks[1] if has_counter else blocks[0]
    unknown = [each for each in fields if not each.role]
    prose = [each for each in unknown if not each.is_metadata and each.value != title]
    body = with_role(fields, "text") or max(prose, key=lambda each: len(each.value), default=None)
    # The headline is given again as a field, and the publication follows it.
    again = next((at for at, each in enumerate(fields) if each.value == title), len(fields))
    source = with_role(fields, "source") or next(iter(fields[again + 1 :]), None)
    is_first_a_name = fields[0] in unknown and fields[0] != body and len(fields[0].value) < 100
    byline = with_role(fields, "byline") or (fields[0] if is_first_a_name and again else None)
    date = next((each for each in unknown if each.is_date and iso_date(each.value)), None)
    section, type = with_role(fields, "section"), with_role(fields, "type")
    number = next(filter(_is_number, fields), None)
    text = "" if _NO_TEXT.fullmatch(value_of(body)) else _CREDIT.sub("", value_of(body))
    return NewsItem(
        "\n\n".join(filter(None, map(str.strip, text.split("\n")))),
        title=title,
        source=value_of(source).split(";")[0],
        date=value_of(date),
        byline=value_of(byline),
        section=value_of(section),
        type=value_of(type),
        id=f"proquest-{number.value}" if number else "",
        others=other_fields(fields, body, source, byline, date, section, type, number),
    )
