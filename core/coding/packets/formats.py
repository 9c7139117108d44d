"""Writing a block in each of the forms in which it can leave a study."""

import json
import re
from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path

from core.base.errors import Refusal
from core.base.files import exporting
from core.coding.codebook.guidelines import markdown_escaped
from core.coding.codebook.questions import Codebook
from core.coding.judgments import Block
from core.coding.packets import label_studio, sheets
from core.coding.packets.web_page import write_page, write_zipped_page
from core.coding.store.packet import PACKET_SUFFIX, Packet
from core.tables.writing import write_table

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

    @property
    def is_sheet(self) -> bool:
        return self in (PacketFormat.XLSX, PacketFormat.CSV)

    def obstacle(self, codebook: Codebook, longest: str = "") -> str:
        """Why it can't carry a codebook, or the longest of its texts, if it can't."""
        if self.is_sheet and (overflow := sheets.overflow(longest, codebook.noun)):
            return f"Excel and CSV are not offered. {overflow}"
        if self is PacketFormat.JSONL and (len(codebook) > 1 or codebook.first.is_multiple):
            return (
                f"JSON Lines for doccano and Prodigy take one label for each {codebook.noun}, and "
                "this codebook asks for more."
            )
        return ""

    def check_carries(self, blocks: Sequence[Block]) -> None:
        if obstacle := self.obstacle(blocks[0].codebook):
            raise Refusal(f"{obstacle} Send web pages, sheets or Label Studio tasks instead.")
        if self.is_sheet:
            for block in blocks:
                sheets.check_fits(block)

    def is_current(self, path: Path, block: Block) -> bool:
        """Whether a file that was written earlier says what the block does, beside its items."""
        if self is PacketFormat.AISLE:
            with Packet(path, read_only=True) as packet:
                return packet.block().edition == block.edition
        if self is PacketFormat.XLSX:
            return sheets.workbook_edition(path) == block.edition
        return self is not PacketFormat.CSV or sheets.has_columns(path, block.codebook)

    def companions(self, block: Block) -> dict[str, str]:
        """The text of the files that go with the packets, by name."""
        codebook = block.codebook
        if self is PacketFormat.CSV:
            steps = "".join(f"{markdown_escaped(it)}\n\n" for it in sheets.instructions(codebook))
            return {"guidelines.md": steps + sheets.guidelines(block)}
        if self is PacketFormat.LABEL_STUDIO:
            keyless = codebook.questions if len(codebook) > 1 else ()
            return {
                "guidelines.md": sheets.guidelines_without_keys(block, keyless),
                "label-studio.xml": label_studio.configuration(block),
            }
        if self is PacketFormat.JSONL:
            keys = {it.name: it.key.lower() or None for it in codebook.first}
            keys[codebook.flag_name] = codebook.flag_key
            labels = [{"text": name, "suffix_key": key} for name, key in keys.items()]
            return {
                "guidelines.md": block.guidelines,
                "prodigy-labels.txt": "".join(f"{name}\n" for name in keys),
                "doccano-labels.json": json.dumps(labels, ensure_ascii=False, indent=1) + "\n",
            }
        return {}


def is_companion(path: Path) -> bool:
    """Whether a file was written beside the packets, and so holds nobody's work."""
    return re.sub(r" \(\d+\)$", "", path.stem) + path.suffix in _COMPANIONS


def _write_packet(path: Path, block: Block) -> None:
    with exporting(path) as draft:
        Packet.create(draft, block).close()


def _write_json_lines(path: Path, block: Block) -> None:
    """Write JSON Lines with an empty `label`: doccano needs the field, and Prodigy text in it."""
    rows = [(item.token, *block.shown(item), "") for item in block.items]
    write_table(path, [label_studio.TOKEN_FIELD, *block.shown_columns, "label"], rows)


_FORMATS: dict[PacketFormat, tuple[str, Callable[[Path, Block], None]]] = {
    PacketFormat.AISLE: (PACKET_SUFFIX, _write_packet),
    PacketFormat.HTML: (".html", write_page),
    PacketFormat.ZIP: (".zip", write_zipped_page),
    PacketFormat.XLSX: (".xlsx", sheets.write_workbook),
    PacketFormat.CSV: (".csv", sheets.write_csv),
    PacketFormat.LABEL_STUDIO: (".json", label_studio.write_tasks),
    PacketFormat.JSONL: (".jsonl", _write_json_lines),
}
