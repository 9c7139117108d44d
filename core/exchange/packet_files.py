"""Writing a block in each of the forms in which it can leave a study."""

import json
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from xml.etree import ElementTree

from core.exchange.packet_workbook import write_workbook
from core.exchange.tables import write_table
from core.records.answers import FLAG_NAME, Block, Item
from core.records.files import exporting
from core.records.labels import Label
from core.study.packet import PACKET_SUFFIX, Packet

TOKEN_FIELD = "aisle_id"
"""Other tools number their tasks in `id`, and hand back the rest as they got it."""


class PacketFormat(StrEnum):
    AISLE = "aisle"
    XLSX = "xlsx"
    CSV = "csv"
    LABEL_STUDIO = "label-studio"
    JSONL = "jsonl"

    @property
    def suffix(self) -> str:
        return _FORMATS[self][0]

    def write(self, path: Path, block: Block) -> None:
        _FORMATS[self][1](path, block)

    def companions(self, block: Block) -> dict[str, str]:
        """The text of the files that go with the packets, by name."""
        files = {}
        if self not in (PacketFormat.AISLE, PacketFormat.XLSX):
            files["guidelines.md"] = block.guidelines
        if self is PacketFormat.LABEL_STUDIO:
            files["label-studio.xml"] = _label_studio_configuration(block)
        return files


def _write_packet(path: Path, block: Block) -> None:
    with exporting(path) as draft:
        Packet.create(draft, block).close()


def _write_csv(path: Path, block: Block) -> None:
    rows = [(item.token, *block.shown(item), "") for item in block.items]
    write_table(path, ["id", *block.shown_columns, "label"], rows)


def _write_json_lines(path: Path, block: Block) -> None:
    rows = [(item.token, *block.shown(item)) for item in block.items]
    write_table(path, [TOKEN_FIELD, *block.shown_columns], rows)


def _write_label_studio(path: Path, block: Block) -> None:
    def task(item: Item) -> object:
        shown = zip(block.shown_columns, block.shown(item), strict=True)
        return {"data": {TOKEN_FIELD: item.token, **dict(shown)}}

    tasks = json.dumps([task(item) for item in block.items], ensure_ascii=False, indent=1)
    with exporting(path) as draft:
        draft.write_text(tasks, encoding="utf-8")


def _label_studio_configuration(block: Block) -> str:
    view = ElementTree.Element("View")
    for name in block.shown_columns:
        style = "font-size: 1.4em" if name == "text" else "opacity: 0.6"
        frame = ElementTree.SubElement(view, "View", style=style)
        ElementTree.SubElement(frame, "Text", name=name, value=f"${name}")
    choices = ElementTree.SubElement(
        view, "Choices", name="label", toName="text", choice="single", required="true"
    )
    for label in Label:
        ElementTree.SubElement(choices, "Choice", value=label.full_name, hotkey=str(label.key))
    ElementTree.SubElement(choices, "Choice", value=FLAG_NAME, hotkey="0")
    ElementTree.SubElement(view, "TextArea", name="note", toName="text", placeholder="Note")
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"


_FORMATS: dict[PacketFormat, tuple[str, Callable[[Path, Block], None]]] = {
    PacketFormat.AISLE: (PACKET_SUFFIX, _write_packet),
    PacketFormat.XLSX: (".xlsx", write_workbook),
    PacketFormat.CSV: (".csv", _write_csv),
    PacketFormat.LABEL_STUDIO: (".json", _write_label_studio),
    PacketFormat.JSONL: (".jsonl", _write_json_lines),
}
