"""A packet's answers as rows of judgments, with a row for each change."""

from collections.abc import Iterator
from pathlib import Path

from core.corpus.decoding import storable
from core.corpus.input_tables import InputRow
from core.exchange.judgment_rows import JudgmentRow, Naming, Source
from core.exchange.packet_answers import PacketAnswers
from core.records.answers import Answer
from core.records.versions import Timing
from core.study.packet import Packet


def read_packet(path: Path) -> PacketAnswers:
    with Packet(path, read_only=True) as packet:
        block = packet.block()
        return PacketAnswers(block.evaluator, block.items, packet.changes())


def packet_rows(answers: PacketAnswers, name: str, stem: str) -> Iterator[JudgmentRow]:
    """A row for each change. `name` and `stem` are those of the file that it came in."""
    source = Source(name, storable(stem), Timing.SEQUENCE)
    for number, item in enumerate(answers.items, 1):
        steps = [(step.answer, step.made_at) for step in answers.changes.get(item.token, ())]
        for answer, made_at in steps or [(Answer(), "")]:
            yield JudgmentRow(
                origin=InputRow(name, number, {}, {}, unit="sentence"),
                source=source,
                id=item.token,
                text=item.text,
                evaluator=answers.evaluator,
                label=answer.label or "",
                is_flagged=answer.is_flagged,
                note=answer.note,
                seconds=answer.seconds,
                has_token=True,
                naming=Naming.FILE,
                made_at=made_at or None,
            )
