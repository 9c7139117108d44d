"""The web pages that evaluators get, and the answers that they save. A page may fetch nothing.

It is JSON, with `format`, `version`, `evaluator` and `items`. An item has its `id`, its `text` and
its `changes`, oldest first, each with `label`, `is_flagged`, `note`, `seconds` and `made_at`.
"""

import base64
import hashlib
import json
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from markupsafe import Markup

from core.base.errors import Refusal
from core.base.files import ANSWERS_MARK, MARKED_WITHIN, PAGE_MARK, exporting, file_stem
from core.base.palette import DARK, LIGHT
from core.base.wording import listed
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import UNNAMED, Question
from core.coding.codebook.styles import label_style
from core.coding.judgments import (
    Answer,
    Block,
    Item,
    advice_if_undecided,
    is_token,
)
from core.coding.merging.versions import TimedAnswer
from core.tables.decoding import storable
from core.tables.input_files import Member, members

_FOLDER = "packet"

FORMAT = "aisle-answers"
VERSION = 1

_SCRIPTS = ("answers.js", "labelling.js", "view.js", "controls.js")
_DATA = re.compile(rb'<script id="packet" type="application/json">(.*?)</script>')


def render_page(
    name: str, question: Question, scripts: Sequence[str] = (), **values: object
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
    labels = [*question.classes(Level.FINE), *question.groups]
    environment.filters |= {
        "colour_class": lambda label: f"label-{labels.index(label)}",
        "markdown": markdown_html,
    }
    light, dark = zip(*(label_style(question, label).hues for label in labels), strict=True)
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
            {item["id"]: {UNNAMED: [*map(_step, item["changes"])]} for item in file["items"]},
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


def covering_message(is_zipped: bool) -> str:
    unzip = "unzip it, and double-click the page inside" if is_zipped else "and double-click it"
    return (
        "Here are your sentences to label. There is nothing to install.\n"
        f"1. Save the attached file on your computer, {unzip}. It opens in your web browser.\n"
        "2. Read the guidelines, then label each sentence. Please work alone. You can stop, and "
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
    """Whether a page that was written earlier has these sentences and labels."""
    if not is_only_a_page(path):
        return False
    with closing(members(path)) as found:
        data = _DATA.search(next(found).whole())
    if data is None:
        return False
    packet = json.loads(data[1])
    present = {item["id"] for item in packet["items"]}
    return packet["labels"] == _labels(block) and all(i.token in present for i in block.items)


def _page(block: Block) -> bytes:
    # The browser stores answers under this id, so only copies of one packet share them.
    id = hashlib.sha256(repr(block).encode()).hexdigest()[:16]
    packet = {
        "id": id,
        "format": FORMAT,
        "version": VERSION,
        "evaluator": block.evaluator,
        "file_name": f"{file_stem(block.evaluator)}-answers-{id[:4]}.json",
        "labels": _labels(block),
        "flag": {"key": block.codebook.flag_key, "name": block.codebook.flag_name},
        "advice_if_undecided": advice_if_undecided(block.codebook.first),
        "items": [
            {"id": item.token, "text": item.text, "before": item.before, "after": item.after}
            for item in block.items
        ],
    }
    return render_page(
        "packet", block.codebook.first, _SCRIPTS, block=block, packet=packet
    ).encode()


def _labels(block: Block) -> list[dict[str, str]]:
    return [
        {"label": it.label, "name": it.name, "key": it.key.lower()} for it in block.codebook.first
    ]
