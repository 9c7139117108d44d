"""Packets going out and coming back."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from core.base.imports import on_first_use
from core.base.wording import counted, listed

with on_first_use():
    from annotator.window.importing import table_dialog
    from core.coding.packets import formats, sending
    from core.corpus import units


def send_packets(session: Session, parent: QWidget, round: int) -> None:
    kinds = {
        "Web pages, which open in any browser with nothing installed": formats.PacketFormat.HTML,
        "Web pages in zips, for mail that blocks .html files": formats.PacketFormat.ZIP,
        "Aisle packets, which open straight into labelling": formats.PacketFormat.AISLE,
        "Excel workbooks": formats.PacketFormat.XLSX,
        "CSV files": formats.PacketFormat.CSV,
        "Label Studio tasks, with the labelling configuration": formats.PacketFormat.LABEL_STUDIO,
        "JSON Lines, for doccano or Prodigy": formats.PacketFormat.JSONL,
    }
    obstacles = session.call(sending.formats_for, round)
    noun = units.unit_of(session.study).noun
    question = f"Each evaluator gets one file, with their {noun}s and nothing else."
    question = "\n\n".join([question, *dict.fromkeys(filter(None, obstacles.values()))])
    offered = [name for name, kind in kinds.items() if not obstacles[kind]]
    format = dialogs.one_of(parent, "Send packets", question, offered)
    folder = dialogs.folder(parent, "Folder for the packets") if format else None
    if format is None or folder is None:
        return

    def announce(sent: sending.Sent) -> None:
        kept = [packet.evaluator for packet in sent.packets if packet.was_there]
        said = f"Wrote {counted(len(sent.packets) - len(kept), 'packet')} to {folder}."
        if kept:
            said += f" Those of {listed(kept)} were already there."
        if sent.companions:
            said += f" Send {listed(path.name for path in sent.companions)} with each."
        session.notify(said)
        if sent.message:
            files = (f"{packet.evaluator}: {packet.path}" for packet in sent.packets)
            heading = "Copy this message, and send it to each evaluator with their file."
            details = "\n".join([sent.message, "", "", "The files to send:", *files])
            dialogs.report(parent.window(), "Send packets", heading, details)

    session.run(
        "Writing packets", sending.write_packets, folder, kinds[format], round, on_done=announce
    )


def merge_chosen_files(session: Session, parent: QWidget) -> None:
    if paths := dialogs.files_to_open(parent, "Packets, sheets or other tools' exports"):
        merge(session, parent, paths)


def merge_chosen_folder(session: Session, parent: QWidget) -> None:
    if folder := dialogs.folder(parent, "A folder of returned files"):
        merge(session, parent, [folder])


def merge(session: Session, parent: QWidget, paths: list[Path]) -> None:
    table_dialog.offer(session, parent, paths, table_dialog.Judgments)
