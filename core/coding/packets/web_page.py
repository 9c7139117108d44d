"""The web pages that evaluators get, and the answers that they save. A page may fetch nothing.

The answers are JSON, with `format`, `version`, `evaluator` and `items`. An item has its `id`, its
`text` and its `changes`, oldest first, each with `question`, `label`, `is_flagged`, `note`,
`seconds` and `made_at`. In version 1 a change names no question.
"""

import base64
import hashlib
import json
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from markupsafe import Markup

from core.base.errors import Refusal
from core.base.files import ANSWERS_MARK, MARKED_WITHIN, PAGE_MARK, exporting, file_stem
from core.base.palette import DARK, LIGHT
from core.base.serialising import digest
from core.base.wording import listed
from core.coding.codebook.labels import Label, Level
from core.coding.codebook.questions import UNNAMED, Codebook, Question
from core.coding.codebook.styles import label_style
from core.coding.judgments import (
    Answer,
    Block,
    Item,
    advice_if_undecided,
    is_token,
)
from core.coding.merging.versions import TimedAnswer
from core.corpus.documents import Unit
from core.tables.decoding import storable
from core.tables.input_files import Member, members
from core.text.languages import is_right_to_left
from core.text.sentences import paragraph_spans

_FOLDER = "packet"

FORMAT = "aisle-answers"
VERSION = 2

_LONGEST_CENTRED = 280  # characters
_MOST_IN_A_ROW = 8  # labels

_SCRIPTS = ("answers.js", "labelling.js", "view.js", "controls.js")
_DATA = re.compile(rb'<script id="packet" type="application/json">(.*?)</script>')


def render_page(
    name: str, codebook: Codebook, scripts: Sequence[str] = (), **values: object
) -> str:
    """Fill in `name.html`, with `name.css` and the scripts inside it."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("resources", _FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    hues = {
        (question.name, label): label_style(question, label).hues
        for question in codebook
        for label in (*question.classes(Level.FINE), *question.groups)
    }
    used = list(dict.fromkeys(hues.values()))
    environment.filters |= {
        "colour_class": lambda question, label: f"label-{used.index(hues[question.name, label])}",
        "markdown": markdown_html,
    }
    environment.globals |= {it.__name__: it for it in (direction, is_long, in_paragraphs)}
    light, dark = zip(*used, strict=True)
    colours = environment.get_template("colours.css").render(
        schemes=[
            ("all", asdict(LIGHT), light),
            ("screen and (prefers-color-scheme: dark)", asdict(DARK), dark),
        ]
    )
    style = "\n".join([colours, _resource("common.css"), _resource(f"{name}.css")])
    script = "\n".join(map(_resource, scripts))
    policy = (
        f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    return environment.get_template(f"{name}.html").render(
        values, policy=Markup(policy), style=Markup(style), script=Markup(script)
    )


def markdown_html(text: str) -> Markup:
    """Markup in the guidelines stays text, and no picture is fetched from elsewhere."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return Markup(parser.render(text))


def direction(text: str, language: str) -> str:
    """The language decides for a text of both directions, such as Arabic that starts with "BBC"."""
    kinds = set(map(unicodedata.bidirectional, set(text)))
    is_rtl = kinds & {"R", "AL"} and (is_right_to_left(language) or "L" not in kinds)
    return "rtl" if is_rtl else "ltr"


def is_long(item: Item, codebook: Codebook) -> bool:
    """Whether it is set as running text, and not as a sentence or a headline is."""
    is_running = len(item.text) > _LONGEST_CENTRED or "\n" in item.text
    return is_running and codebook.first.unit is not Unit.SENTENCE


def in_paragraphs(text: str) -> str:
    """With an empty line between paragraphs, and no other break. Only white space changes."""
    return "\n\n".join(" ".join(text[start:end].split()) for start, end in paragraph_spans(text))


def _resource(name: str) -> str:
    return files("resources").joinpath(_FOLDER, name).read_text(encoding="utf-8")


def _allowed(source: str) -> str:
    """What a Content-Security-Policy says to allow just this style or script."""
    digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
    return f"'sha256-{digest}'" if source else "'none'"


@dataclass(frozen=True)
class PacketAnswers:
    """What comes back from a packet, whether it was opened in Aisle or in a browser."""

    evaluator: str
    items: Sequence[Item]
    changes: Mapping[str, Mapping[str, Sequence[TimedAnswer]]]
    """Every answer that each item has had, in order, by its token and the question's name."""


def is_answers_file(member: Member) -> bool:
    return bool(ANSWERS_MARK.search(member.head[:MARKED_WITHIN]))


def read_answers(member: Member) -> PacketAnswers:
    try:
        file = json.loads(member.whole())
        if file["version"] > VERSION:
            raise Refusal(f"{member.name} is from a newer version of Aisle. Upgrade to read it.")
        return PacketAnswers(
            _text(file["evaluator"]),
            [_item(item) for item in file["items"]],
            {item["id"]: _by_question(item["changes"]) for item in file["items"]},
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Refusal(
            f"{member.name} is a file of answers that was cut short or edited. Ask the evaluator "
            "to choose “Save my answers” again, and to send the file as it is."
        ) from error


def _item(item: Mapping[str, Any]) -> Item:
    if not is_token(item["id"]):
        raise ValueError(item["id"])
    return Item(item["id"], _text(item["text"]))


def _by_question(changes: Sequence[Mapping[str, Any]]) -> dict[str, list[TimedAnswer]]:
    steps: dict[str, list[TimedAnswer]] = {}
    for change in changes:
        step = _step(change)
        steps.setdefault(_text(change.get("question", UNNAMED)), []).append(step)
    return steps


def _step(change: Mapping[str, Any]) -> TimedAnswer:
    label, seconds = change["label"], change["seconds"]
    if seconds is not None and not 0 <= seconds < math.inf:
        raise ValueError(seconds)
    answer = Answer(
        None if label is None else _text(label),
        label is None and change["is_flagged"] is True,
        _text(change["note"]),
        None if seconds is None else float(seconds),
    )
    made_at = datetime.fromisoformat(change["made_at"]).astimezone(UTC)
    return TimedAnswer(answer, made_at.isoformat(timespec="milliseconds"))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return storable(value)


def write_page(path: Path, block: Block) -> None:
    with exporting(path) as draft:
        draft.write_bytes(_page(block))


def write_zipped_page(path: Path, block: Block) -> None:
    with exporting(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        archive.writestr(f"{path.stem}.html", _page(block))


def covering_message(is_zipped: bool, noun: str) -> str:
    unzip = "unzip it, and double-click the page inside" if is_zipped else "and double-click it"
    return (
        f"Here are your {noun}s to label. There is nothing to install.\n"
        f"1. Save the attached file on your computer, {unzip}. It opens in your web browser.\n"
        f"2. Read the guidelines, then label each {noun}. Please work alone. You can stop, and "
        "go on later in the same browser.\n"
        "3. At the end, choose “Save my answers”, and send me the small file that it gives you, "
        "whose name ends in .json. The page itself does not hold your answers.\n"
        "Thank you!"
    )


def is_page(member: Member) -> bool:
    return bool(PAGE_MARK.search(member.head[:MARKED_WITHIN]))


def is_only_a_page(path: Path) -> bool:
    """Whether a file is a packet's page, or a zip of nothing else."""
    try:
        with closing(members(path)) as found:
            first = next(found, None)
            return first is not None and is_page(first) and all(map(is_page, found))
    except Refusal:
        return False


def pages_in_words(names: list[str]) -> str:
    """What to do about pages that came back in place of their answers."""
    what = "is the page that was sent out, and holds"
    if len(names) > 1:
        what = "are the pages that were sent out, and hold"
    return (
        f"{listed(names, most=3)} {what} no answers. If those have not come, ask the evaluator to "
        "open the page in the browser where they labelled, choose “Save my answers”, and send the "
        "file that it gives them, whose name ends in .json."
    )


def page_covers(path: Path, block: Block) -> bool:
    """Whether a page that was written earlier has these items, and is not stale."""
    if not is_only_a_page(path):
        return False
    with closing(members(path)) as found:
        data = _DATA.search(next(found).whole())
    if data is None:
        return False
    packet = json.loads(data[1])
    present = {item["id"] for item in packet["items"]}
    return packet.get("edition") == block.edition and present >= {it.token for it in block.items}


def _page(block: Block) -> bytes:
    codebook, first = block.codebook, block.codebook.first
    # A browser keeps the place in the block under this id, and finds answers by their items' ids.
    id = digest(" ".join(item.token for item in block.items))
    packet = {
        "id": id,
        "edition": block.edition,
        "format": FORMAT,
        "version": VERSION,
        "evaluator": block.evaluator,
        "file_name": f"{file_stem(block.evaluator)}-answers-round-{block.round}-{id[:4]}.json",
        "noun": codebook.noun,
        "questions": [_question_fields(each, codebook) for each in codebook],
        "flag": {"key": codebook.flag_key, "name": codebook.flag_name},
        "advice_if_undecided": advice_if_undecided(first),
        "items": [_item_fields(item, codebook) for item in block.items],
    }
    has_groups = len(first) > _MOST_IN_A_ROW and any(label.group for label in first)
    return render_page(
        "packet",
        codebook,
        _SCRIPTS,
        block=block,
        packet=packet,
        has_panel=len(codebook) > 1 or first.is_chosen_by_typing or has_groups,
        most_in_a_row=_MOST_IN_A_ROW,
        under_groups=_under_groups,
    ).encode()


def _item_fields(item: Item, codebook: Codebook) -> dict[str, object]:
    return {
        "id": item.token,
        "digest": digest(item.text),
        "text": in_paragraphs(item.text) if is_long(item, codebook) else item.text,
        "before": item.before,
        "after": item.after,
        "language": item.language,
        "direction": direction(item.text, item.language),
        "is_long": is_long(item, codebook),
    }


def _question_fields(question: Question, codebook: Codebook) -> dict[str, object]:
    """Former names go too, since the browser may hold answers that were given under them."""
    return {
        "name": question.name,
        "prompt": "" if codebook.is_only_labels else question.title,
        "is_multiple": question.is_multiple,
        "is_chosen_by_typing": question.is_chosen_by_typing,
        "conditions": [
            {"place": codebook.questions.index(earlier), "labels": condition.labels}
            for earlier, condition in codebook.conditions(question)
        ],
        "labels": [
            {
                "label": it.label,
                "name": it.name,
                "names": it.names,
                "group": it.group,
                "key": "" if question.is_chosen_by_typing else it.key.lower(),
            }
            for it in question
        ],
        "former_names": question.former_names,
        "former_labels": [(it.label, question.current(it.label)) for it in question.former],
    }


def _under_groups(question: Question) -> Iterator[tuple[str, Iterator[Label]]]:
    """The labels in their order, but with each group's together."""
    order = list(dict.fromkeys(label.coarse for label in question))
    labels = sorted(question, key=lambda label: order.index(label.coarse))
    return groupby(labels, lambda label: "" if label.group == label.label else label.group)
