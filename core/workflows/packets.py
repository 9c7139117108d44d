"""Sending each evaluator what they have yet to judge."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from core.exchange.judgment_files import read_judgments
from core.exchange.packet_files import PacketFormat
from core.records.answers import Block
from core.records.errors import Refusal
from core.records.files import exporting
from core.records.progress import Progress, silent, tracked
from core.records.rounds import Round
from core.study import rounds
from core.study.evaluators import require_evaluator
from core.study.file import Study
from core.workflows.labelling import blind_block
from core.workflows.team import round_in_hand

__all__ = ["PacketFormat", "Sent", "SentPacket", "write_packets"]

_UNSAFE_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]+')
_DEVICE_ON_WINDOWS = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_LONGEST_STEM = 50  # letters, of up to four bytes each


@dataclass(frozen=True, slots=True)
class SentPacket:
    evaluator: str
    path: Path
    sentences: int
    was_there: bool
    """The folder already had a packet with these sentences, which was left as it is."""


@dataclass(frozen=True, slots=True)
class Sent:
    round: int
    packets: tuple[SentPacket, ...]
    companions: tuple[Path, ...]
    """Guidelines and configuration, for the formats that can't hold them."""


def write_packets(
    study: Study,
    folder: Path,
    format: PacketFormat = PacketFormat.AISLE,
    round: int | None = None,
    *,
    progress: Progress = silent,
) -> Sent:
    """No file is ever overwritten: even a blank packet may be open on someone's screen."""
    chosen = round_in_hand(study, round)
    blocks = _outstanding_blocks(study, chosen)
    if not blocks:
        raise Refusal(f"Every block of round {chosen.number} is finished: there is none to send.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"The folder {folder} can't be made: {error.strerror}.") from error
    rounds.mark_sent(study, chosen.number)
    packets = [_send(block, folder, format) for block in tracked(blocks, "Writing", progress)]
    companions = format.companions(blocks[0]).items()
    return Sent(
        chosen.number,
        tuple(packets),
        tuple(_write_companion(folder / name, text) for name, text in companions),
    )


def _outstanding_blocks(study: Study, round: Round) -> list[Block]:
    blocks = []
    for workload in round.blocks:
        if workload.remaining:
            block, answers = blind_block(study, round, require_evaluator(study, workload.evaluator))
            pairs = zip(block.items, answers, strict=True)
            items = tuple(item for item, answer in pairs if not answer.is_given)
            blocks.append(replace(block, items=items))
    return blocks


def _send(block: Block, folder: Path, format: PacketFormat) -> SentPacket:
    names = _numbered(folder / (_file_stem(block.evaluator) + format.suffix))
    path = next(path for path in names if not path.exists() or _holds(path, block))
    was_there = path.exists()
    if not was_there:
        format.write(path, block)
    return SentPacket(block.evaluator, path, len(block.items), was_there)


def _holds(path: Path, block: Block) -> bool:
    try:
        present = {row.id for row in read_judgments(path).rows}
    except Refusal:
        return False
    return present >= {item.token for item in block.items}


def _write_companion(wanted: Path, text: str) -> Path:
    content = text.encode()
    path = next(
        path
        for path in _numbered(wanted)
        if not path.exists() or (path.is_file() and path.read_bytes() == content)
    )
    with exporting(path) as draft:
        draft.write_bytes(content)
    return path


def _numbered(path: Path) -> Iterator[Path]:
    yield path
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem} ({number})")


def _file_stem(name: str) -> str:
    stem = _UNSAFE_IN_A_FILE_NAME.sub(" ", name)[:_LONGEST_STEM].strip(". ~$") or "Evaluator"
    return f"_{stem}" if _DEVICE_ON_WINDOWS.match(stem) else stem
