"""Writing a block in each of the forms in which it can leave a study."""

import json
import re
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from xml.etree import ElementTree

from core.base.files import exporting
from core.coding.codebook.questions import FLAG_NAMES, Codebook, Question
from core.coding.judgments import Block, Item
from core.coding.packets.web_page import write_page, write_zipped_page
from core.coding.packets.workbook import workbook_offers, write_workbook
from core.coding.store.packet import PACKET_SUFFIX, Packet
from core.tables.writing import write_table

TOKEN_FIELD = "aisle_id"
"""Other tools number their tasks in `id`, and hand back the rest as they got it."""


_COMPANIONS = ("guidelines.md", "label-studio.xml", "prodigy-labels.txt", "doccano-labels.json")


class PacketFormat(StrEnum):
    AISLE = "aisle"
    HTML = "html"
    ZIP = "zip"
    """The web page in a zip, for mail filters that block `.html`."""
    XLSX = "xlsx"
    CSV = "csv"
    LABEL_STUDIO = "label-studio"
    JSONL = "jsonl"

    @property
    def suffix(self) -> str:
        return _FORMATS[self][0]

    @property
    def is_web_page(self) -> bool:
        return self in (PacketFormat.HTML, PacketFormat.ZIP)

    def write(self, path: Path, block: Block) -> None:
        _FORMATS[self][1](path, block)

    def offers(self, path: Path, codebook: Codebook) -> bool:
        """Whether a packet that was written earlier has these labels, if it holds any."""
        if self is PacketFormat.AISLE:
            with Packet(path, read_only=True) as packet:
                return packet.block().codebook == codebook.as_sent()
        return self is not PacketFormat.XLSX or workbook_offers(path, codebook.first)

    def companions(self, block: Block) -> dict[str, str]:
        """The text of the files that go with the packets, by name."""
        files = {}
        if self in (PacketFormat.CSV, PacketFormat.LABEL_STUDIO, PacketFormat.JSONL):
            files["guidelines.md"] = block.guidelines
        if self is PacketFormat.LABEL_STUDIO:
            files["label-studio.xml"] = _label_studio_configuration(block)
        if self is PacketFormat.JSONL:
            files["prodigy-labels.txt"] = "".join(
                f"{name}\n" for name in _choices(block.codebook.first)
            )
            files["doccano-labels.json"] = _doccano_labels(block.codebook.first)
        return files


def is_companion(path: Path) -> bool:
    """Whether a file was written beside the packets, and so holds nobody's work."""
    return re.sub(r" \(\d+\)$", "", path.stem) + path.suffix in _COMPANIONS


def _write_packet(path: Path, block: Block) -> None:
    with exporting(path) as draft:
        Packet.create(draft, block).close()


def _write_csv(path: Path, block: Block) -> None:
    rows = [(item.token, *block.shown(item), "") for item in block.items]
    write_table(path, ["id", *block.shown_columns, "label"], rows)


def _write_json_lines(path: Path, block: Block) -> None:
    """Write JSON Lines with an empty `label`: doccano needs the field, and Prodigy text in it."""
    rows = [(item.token, *block.shown(item), "") for item in block.items]
    write_table(path, [TOKEN_FIELD, *block.shown_columns, "label"], rows)


def _write_label_studio(path: Path, block: Block) -> None:
    def task(item: Item) -> object:
        shown = zip(block.shown_columns, block.shown(item), strict=True)
        return {"data": {TOKEN_FIELD: item.token, **dict(shown)}}

    tasks = json.dumps([task(item) for item in block.items], ensure_ascii=False, indent=1)
    with exporting(path) as draft:
        draft.write_text(tasks, encoding="utf-8")


def _choices(question: Question) -> dict[str, str]:
    """The key of each answer, by its name."""
    return {label.name: label.key.lower() for label in question} | {FLAG_NAMES[question.unit]: "0"}


def _doccano_labels(question: Question) -> str:
    labels = [{"text": name, "suffix_key": key} for name, key in _choices(question).items()]
    return json.dumps(labels, ensure_ascii=False, indent=1) + "\n"


def _label_studio_configuration(block: Block) -> str:
    view = ElementTree.Element("View")
    for name in block.shown_columns:
        style = "font-size: 1.4em" if name == "text" else "opacity: 0.6"
        frame = ElementTree.SubElement(view, "View", style=style)
        ElementTree.SubElement(frame, "Text", name=name, value=f"${name}")
    choices = ElementTree.SubElement(
        view, "Choices", name="label", toName="text", choice="single", required="true"
    )
    for name, key in _choices(block.codebook.first).items():
        ElementTree.SubElement(choices, "Choice", value=name, hotkey=key)
    ElementTree.SubElement(view, "TextArea", name="note", toName="text", placeholder="Note")
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"


_FORMATS: dict[PacketFormat, tuple[str, Callable[[Path, Block], None]]] = {
    PacketFormat.AISLE: (PACKET_SUFFIX, _write_packet),
    PacketFormat.HTML: (".html", write_page),
    PacketFormat.ZIP: (".zip", write_zipped_page),
    PacketFormat.XLSX: (".xlsx", write_workbook),
    PacketFormat.CSV: (".csv", _write_csv),
    PacketFormat.LABEL_STUDIO: (".json", _write_label_studio),
    PacketFormat.JSONL: (".jsonl", _write_json_lines),
}
