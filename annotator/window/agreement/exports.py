"""Asking what may be published, and where to write it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QWidget

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import choice, column, holder, label, row
from core.annotation.standards import Standards
from core.annotation.summaries import DEFINITIONS, LEVEL_NAMES, STANDARD_NAMES, about_rulings
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.wording import counted
from core.workflows.publishing import Publishing, export_standard

PSEUDONYMS = "Replace evaluators' names with pseudonyms"
NO_TEXT = "Replace the text with document ids, offsets and hashes"


def save_standard(
    session: Session, parent: QWidget, held: Standards, standard: Standard, level: Level
) -> None:
    title = "Export a standard"
    standards = choice("Standard", ((name, each) for each, name in STANDARD_NAMES.items()))
    standards.setCurrentIndex(standards.findData(standard))
    levels = choice("Level", ((name, each) for each, name in LEVEL_NAMES.items()))
    levels.setCurrentIndex(levels.findData(level))
    definition, omission = label(wrap=True), label(role="warning", wrap=True)

    def chosen() -> tuple[Standard, Level]:
        return Standard(standards.currentData()), Level(levels.currentData())

    def describe() -> None:
        standard, level = chosen()
        size = counted(held.size(standard, level), "sentence")
        definition.setText(f"{DEFINITIONS[standard]} It holds {size}.")
        omission.setText(_omission(held, standard, level))
        omission.setHidden(not omission.text())
        QTimer.singleShot(0, contents, lambda: contents.window().adjustSize())  # once laid out

    contents = holder(column(row(standards, levels), definition, omission))
    describe()
    standards.currentIndexChanged.connect(describe)
    levels.currentIndexChanged.connect(describe)
    pseudonyms, no_text = QCheckBox(PSEUDONYMS), QCheckBox(NO_TEXT)
    is_wanted = dialogs.form(
        parent,
        title,
        "Export…",
        contents,
        label("For publishing", "heading"),
        pseudonyms,
        no_text,
        label("Either one also leaves out notes, titles and your own columns.", "small", wrap=True),
    )
    if not is_wanted:
        return
    standard, level = chosen()
    publishing = Publishing(pseudonyms.isChecked(), no_text.isChecked())
    name = f"{session.study.path.stem}-standard-{standard}-{level}"
    if path := dialogs.file_to_save(parent, title, name):
        session.run(
            title, export_standard, path, standard, level, publishing, on_done=session.notify
        )


def save_report(session: Session, parent: QWidget) -> None:
    from core.workflows.report import write_report  # slow to import

    title = "Save the report"
    pseudonyms = QCheckBox(PSEUDONYMS)
    contents = (
        "One web page with the protocol, agreement, standards, results and a methods paragraph."
    )
    if not dialogs.form(parent, title, "Save…", label(contents, wrap=True), pseudonyms):
        return
    hides_names = pseudonyms.isChecked()
    name = f"{session.study.path.stem}-report"
    if path := dialogs.file_to_save(parent, title, name, "Web page (*.html)"):
        session.run(
            "Writing the report",
            write_report,
            path,
            hides_names,
            on_done=lambda _: session.notify(f"Wrote the report to {path}."),
        )


def _omission(held: Standards, standard: Standard, level: Level) -> str:
    if standard is not Standard.ADJUDICATED or not held.unsettled[level]:
        return ""
    return f"{about_rulings(held, level)} A disagreement without a ruling is left out."
