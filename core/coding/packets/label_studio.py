"""A block as Label Studio's tasks, and its codebook as a labelling configuration."""

import json
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from core.base.files import exporting
from core.coding.codebook.questions import NONE, Codebook, Question
from core.coding.judgments import Block, Item
from core.corpus.documents import Unit
from core.text.languages import is_right_to_left

TOKEN_FIELD = "aisle_id"
"""Other tools number their tasks in `id`, and hand back the rest as they got it."""


def write_tasks(path: Path, block: Block) -> None:
    def task(item: Item) -> object:
        shown = zip(block.shown_columns, block.shown(item), strict=True)
        return {"data": {TOKEN_FIELD: item.token, **dict(shown)}}

    tasks = json.dumps([task(item) for item in block.items], ensure_ascii=False, indent=1)
    with exporting(path) as draft:
        draft.write_text(tasks, encoding="utf-8")


def configuration(block: Block) -> str:
    codebook, view = block.codebook, Element("View")
    is_sentence = codebook.first.unit is Unit.SENTENCE
    size = "font-size: 1.4em" if is_sentence else "font-size: 1.1em; max-width: 42em"
    direction = "; direction: rtl" * all(is_right_to_left(it.language) for it in block.items)
    for name in block.shown_columns:
        style = (size if name == "text" else "opacity: 0.6") + direction
        SubElement(SubElement(view, "View", style=style), "Text", name=name, value=f"${name}")
    for question in codebook:
        frame = view
        for condition in _conditions(codebook, question):
            frame = SubElement(frame, "View", condition)
        _add_question(frame, codebook, question)
    SubElement(view, "TextArea", name="note", toName="text", placeholder="Note")
    indent(view)
    return tostring(view, encoding="unicode") + "\n"


def _conditions(codebook: Codebook, question: Question) -> Iterator[dict[str, str]]:
    """A view takes one condition, so they are nested. A hidden question is not required."""
    if question is not codebook.first:
        yield _when("choice-unselected", codebook.first, [codebook.flag_name])
    for earlier, condition in codebook.conditions(question):
        names = [it.name for it in earlier if it.label in condition.labels]
        yield _when("choice-selected", earlier, [_value(it, is_listed=True) for it in names])


def _when(state: str, question: Question, values: list[str]) -> dict[str, str]:
    return {"visibleWhen": state, "whenTagName": question.name, "whenChoiceValue": ",".join(values)}


def _add_question(frame: Element, codebook: Codebook, question: Question) -> None:
    name, kind = question.name, "multiple" if question.is_multiple else "single"
    if not codebook.is_only_labels:
        SubElement(frame, "Header", value=_value(question.title))
    if question.is_chosen_by_typing:
        SubElement(frame, "Filter", name=f"{name}:filter", toName=name, minlength="0")
    choices = SubElement(frame, "Choices", name=name, toName="text", choice=kind, required="true")
    is_filter = any(it.asked_if and it.asked_if.question == name for it in codebook)
    for label in question:
        choice = SubElement(choices, "Choice", value=_value(label.name, is_filter))
        if label.key and len(codebook) == 1:  # a key there serves the whole screen
            choice.set("hotkey", label.key.lower())
    if question.is_multiple:  # no tick would leave no trace in the export
        SubElement(choices, "Choice", value=NONE.capitalize())
    if question is codebook.first:
        SubElement(choices, "Choice", value=codebook.flag_name, hotkey=codebook.flag_key)


def _value(text: str, is_listed: bool = False) -> str:
    """There `$` begins a field's name, and a comma ends a value that is listed in a condition.

    Their small forms stand in for them, and a merge reads those as the usual ones.
    """
    text = text.replace("$", "\N{SMALL DOLLAR SIGN}")
    return text.replace(",", "\N{SMALL COMMA}") if is_listed else text
