"""A block as one web page, in which an evaluator labels with nothing installed."""

import hashlib
import json
import re
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from core.corpus.files import Member, members
from core.exchange.packet_answers import FORMAT, VERSION
from core.exchange.web_page import render_page
from core.records.answers import FLAG_KEY, FLAG_NAME, Block, advice_if_undecided
from core.records.errors import Refusal
from core.records.wording import listed
from core.system.file_names import file_stem
from core.system.files import MARKED_WITHIN, PAGE_MARK, exporting

_SCRIPTS = ("answers.js", "labelling.js", "view.js", "controls.js")
_DATA = re.compile(rb'<script id="packet" type="application/json">(.*?)</script>')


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
        "flag": {"key": FLAG_KEY, "name": FLAG_NAME},
        "advice_if_undecided": advice_if_undecided(block.codebook),
        "items": [
            {"id": item.token, "text": item.text, "before": item.before, "after": item.after}
            for item in block.items
        ],
    }
    return render_page("packet", block.codebook, _SCRIPTS, block=block, packet=packet).encode()


def _labels(block: Block) -> list[dict[str, str]]:
    return [{"label": it.label, "name": it.name, "key": it.key.lower()} for it in block.codebook]
