"""An XML file as a tree. Its DTD may name characters, and can do nothing else."""

import re
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from core.corpus import limits
from core.corpus.files import Member
from core.records.errors import Refusal

_CHARACTERS = re.compile(r"(?:[^&<]|&#\w{1,8};){0,8}")
"""All that an entity may stand for, which leaves no room to expand or to nest."""


def xml_tree(member: Member) -> Element:
    parser, builder = expat.ParserCreate(), TreeBuilder()
    depth = 0

    def refuse(cause: str) -> NoReturn:
        raise Refusal(f"{member.name}, line {parser.CurrentLineNumber:,}, {cause}.")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > limits.JSON_DEPTH:
            refuse(f"is nested more than {limits.JSON_DEPTH} deep, which is the limit")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if is_parameter or value is None or not _CHARACTERS.fullmatch(value):
            refuse(f"declares “{name[:40]}” as more than a few characters. Remove that entity")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = declare
    parser.AttlistDeclHandler = lambda *_: refuse("declares attributes. Remove that declaration")
    parser.SkippedEntityHandler = lambda name, _: refuse(
        f"uses the entity “{name[:40]}”, which the file itself doesn't declare"
    )
    try:
        parser.Parse(member.whole(), True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise Refusal(f"{member.name} is not valid XML: {error}.") from error
    return builder.close()
