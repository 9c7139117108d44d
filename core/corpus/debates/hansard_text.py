"""The words of a speech in TheyWorkForYou's XML, with the members that it marks."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile
from xml.etree.ElementTree import Element

from core.corpus.debates.building import MarkedName
from core.corpus.debates.cells import public_whip_id

_PROCEDURE = re.compile(
    r"(Main )?Question (\w+ )?(put|agreed|negatived|proposed)\b"
    r"|The (House|Committee) (having )?(divided|proceeded)|(Resolved|Ordered),$"
    r"|Amendment proposed\b|On Question,|Their Lordships divided|Division on (Amendment|Motion)"
    r"|(Amendment|Motion)( \d\w*)? ((dis)?agreed( to)?|withdrawn)\.$"
)
"""A line that starts the clerks' notes. They are cut off, since they give away the result."""
_GESTURE = re.compile(r"(rose|indicated (assent|dissent))\W*")


def member_id(element: Element) -> str:
    """The id of an element's member: a person's in later files, and a term's in earlier ones."""
    for attribute in ("person_id", "speakerid", "id"):
        if id := public_whip_id(element.get(attribute, "")):
            return id
    return ""


def plain_text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def paragraphs(speech: Element) -> list[Element]:
    return speech.findall("p") or [speech]


def spoken(speech: Element) -> tuple[str, tuple[MarkedName, ...]]:
    """A speech's words and the members marked in them, without the clerks' notes."""
    text, marked = "", []
    for paragraph in takewhile(lambda it: not _PROCEDURE.match(plain_text(it)), paragraphs(speech)):
        if paragraph.get("class") == "italic" or _GESTURE.fullmatch(plain_text(paragraph)):
            continue
        text = f"{text.rstrip()}\n\n".lstrip()
        for words, id in _pieces(paragraph):
            words = re.sub(r"\s+", " ", unicodedata.normalize("NFC", words))
            text += words if text[-1:].strip() else words.lstrip()
            if id and words.strip():
                end = len(text.rstrip())
                marked.append(MarkedName(id, end - len(words.strip()), end))
    return text.rstrip(), tuple(marked)


def _pieces(element: Element) -> Iterator[tuple[str, str]]:
    """Its text in order, each piece with the id of the member whom it names, if any."""
    if element.tag == "phrase" and element.get("class") == "honfriend":
        yield "".join(element.itertext()), member_id(element)
        return
    yield element.text or "", ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or "", ""
