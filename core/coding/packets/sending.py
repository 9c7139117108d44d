"""Sending each evaluator what they have yet to judge."""

from dataclasses import dataclass
from pathlib import Path

from core.base.errors import Refusal
from core.base.files import exporting, file_stem, make_folder, numbered
from core.base.progress import Progress, silent, tracked
from core.coding.judgments import Block
from core.coding.merging.judgment_files import read_judgments
from core.coding.merging.rows import ReadingOptions
from core.coding.packets.formats import PacketFormat
from core.coding.packets.web_page import covering_message, page_covers
from core.coding.rounds.labelling import blind_block
from core.coding.rounds.protocol import Round
from core.coding.rounds.team import round_in_hand
from core.coding.store import rounds
from core.coding.store.blocks import load_outline
from core.coding.store.codebook import load_codebook
from core.coding.store.evaluators import require_evaluator
from core.study.file import Study


@dataclass(frozen=True, slots=True)
class SentPacket:
    evaluator: str
    path: Path
    sentences: int
    was_there: bool
    """The folder already had this packet and all that goes with it, which were left as they are."""


@dataclass(frozen=True, slots=True)
class Sent:
    round: int
    packets: tuple[SentPacket, ...]
    companions: tuple[Path, ...]
    """Guidelines and configuration, for the formats that can't hold them."""
    message: str
    """What to tell the evaluators of a web page. Other formats have none."""


def write_packets(
    study: Study,
    folder: Path,
    format: PacketFormat = PacketFormat.AISLE,
    round: int | None = None,
    *,
    progress: Progress = silent,
) -> Sent:
    """Write a packet for each evaluator with work left.

    No file is ever overwritten, since even a blank packet may be open on someone's screen.
    """
    chosen = round_in_hand(study, round)
    blocks = _outstanding_blocks(study, chosen)
    if not blocks:
        raise Refusal(f"Every block of round {chosen.number} is finished: there is none to send.")
    format.check_carries(blocks)
    make_folder(folder)
    rounds.mark_sent(study, chosen.number)
    companions = format.companions(blocks[0]).items()
    written = dict(_write_companion(folder / name, text) for name, text in companions)
    packets = (
        _send(block, folder, format, all(written.values()))
        for block in tracked(blocks, "Writing", progress)
    )
    message = covering_message(format is PacketFormat.ZIP, blocks[0].codebook.noun)
    return Sent(chosen.number, tuple(packets), tuple(written), message * format.is_web_page)


def formats_for(study: Study, round: int) -> dict[PacketFormat, str]:
    """Each format, with the reason if it can't carry the study's codebook or the round's texts."""
    codebook, longest = load_codebook(study), rounds.longest_awaited(study, round)
    return {format: format.obstacle(codebook, longest) for format in PacketFormat}


def _outstanding_blocks(study: Study, round: Round) -> list[Block]:
    blocks = []
    for workload in round.blocks:
        if workload.remaining:
            id = require_evaluator(study, workload.evaluator)
            waiting = load_outline(study, round.number, id).waiting
            blocks.append(blind_block(study, round, id, waiting))
    return blocks


def _send(block: Block, folder: Path, format: PacketFormat, had_companions: bool) -> SentPacket:
    names = numbered(folder / (file_stem(block.evaluator) + format.suffix))
    path = next(path for path in names if not path.exists() or _holds(path, block, format))
    was_there = path.exists()
    if not was_there:
        format.write(path, block)
    return SentPacket(block.evaluator, path, len(block.items), was_there and had_companions)


def _holds(path: Path, block: Block, format: PacketFormat) -> bool:
    if format.is_web_page:
        return page_covers(path, block)
    try:
        rows = read_judgments(path, ReadingOptions(codebook=block.codebook)).rows
        has_items = {row.id for row in rows} >= {item.token for item in block.items}
        return has_items and format.is_current(path, block)
    except Refusal:
        return False


def _write_companion(wanted: Path, text: str) -> tuple[Path, bool]:
    """Return its path, and whether it was there."""
    content = text.encode()
    path = next(
        path
        for path in numbered(wanted)
        if not path.exists() or (path.is_file() and path.read_bytes() == content)
    )
    was_there = path.exists()
    with exporting(path) as draft:
        draft.write_bytes(content)
    return path, was_there
