"""Packets going out and coming back. Their workflows are slow to load, so they wait to be used."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import label
from core.records.wording import counted, listed


def send_packets(session: Session, parent: QWidget, round: int) -> None:
    from core.workflows.packets import PacketFormat, Sent, write_packets

    formats = {
        "Aisle packets, which open straight into labelling": PacketFormat.AISLE,
        "Excel workbooks, for evaluators who will install nothing": PacketFormat.XLSX,
        "CSV files": PacketFormat.CSV,
        "Label Studio tasks, with the labelling configuration": PacketFormat.LABEL_STUDIO,
        "JSON Lines, for doccano or Prodigy": PacketFormat.JSONL,
    }
    question = "Each evaluator gets one file, with their sentences and nothing else."
    format = dialogs.one_of(parent, "Send packets", question, list(formats))
    folder = dialogs.folder(parent, "Folder for the packets") if format else None
    if format is None or folder is None:
        return

    def announce(sent: Sent) -> None:
        kept = [packet.evaluator for packet in sent.packets if packet.was_there]
        said = f"Wrote {counted(len(sent.packets) - len(kept), 'packet')} to {folder}."
        session.notify(said + (f" Those of {listed(kept)} were already there." if kept else ""))

    session.run("Writing packets", write_packets, folder, formats[format], round, on_done=announce)


def merge_chosen_files(session: Session, parent: QWidget) -> None:
    if paths := dialogs.files_to_open(parent, "Packets, sheets or other tools' exports"):
        merge(session, parent, paths)


def merge_with_options(session: Session, parent: QWidget) -> None:
    """For a table that names no evaluator, or has labels or columns of its own."""
    paths = dialogs.files_to_open(parent, "A table of judgments")
    evaluator = QLineEdit(placeholderText="Only if the table names none")
    labels = QPlainTextEdit(placeholderText="OBJ = fact\nSUBJ = undetermined")
    columns = QPlainTextEdit(placeholderText="text = Inhalt")
    fields = {
        "Evaluator": evaluator,
        "Their labels = ours": labels,
        "Our columns = theirs": columns,
    }
    for name, field in fields.items():
        field.setAccessibleName(name)
    for box in (labels, columns):
        box.setTabChangesFocus(True)
        box.setFixedHeight(90)
    parts = [part for name, field in fields.items() for part in (label(name), field)]
    if paths and dialogs.form(parent, "Merge a table", "Merge", *parts):
        who = evaluator.text().strip() or None
        merge(session, parent, paths, evaluator=who, labels=_pairs(labels), columns=_pairs(columns))


def merge(session: Session, parent: QWidget, paths: list[Path], **options: object) -> None:
    from core.workflows.merging import Merged, merge_files

    def announce(merged: Merged) -> None:
        dialogs.report(parent, "Merged", merged.heading, "\n".join([*merged.lines, *merged.notes]))

    session.run("Merging", merge_files, paths, on_done=announce, **options)


def _pairs(box: QPlainTextEdit) -> dict[str, str]:
    lines = (line.rpartition("=") for line in box.toPlainText().splitlines() if line.strip())
    return {left.strip(): right.strip() for left, _, right in lines}
