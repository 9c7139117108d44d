"""Asking what to export or publish, and where to write it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QSpinBox, QWidget

from annotator.window.commands import Command
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, choice, column, holder, label, row
from core.base.files import file_stem
from core.base.imports import on_first_use
from core.base.wording import counted
from core.coding.agreement.figures import DEFAULT_EPSILON
from core.coding.agreement.wording import level_names
from core.coding.codebook.editing import load_codebook, load_question
from core.coding.codebook.labels import Level
from core.coding.judgments import Standard
from core.coding.standards import gold
from core.coding.standards.gold import STANDARD_NAMES, Standards
from core.coding.standards.publishing import (
    Publishing,
    about_lacks,
    imported_columns,
    standards_to_export,
)
from core.coding.standards.splits import Splits
from core.status import summary
from core.text.languages import ENGLISH

with on_first_use():
    from core import exporting

# A page's export that has one of these names takes its place, to go by what the page shows.
STANDARD = "Gold standard: one final label for each judged text"
JUDGMENTS = "Judgments: each evaluator's labels"
REPORT = "Report: the protocol, agreement, results and a methods paragraph, as a web page"

PSEUDONYMS = "Replace evaluators' names with pseudonyms"
NO_TEXT = "Replace the text with document ids, offsets and hashes"
SPLITS = "Split into train, dev and test"
WIDE = "Add a column for each evaluator"
DATASHEET = "Write a datasheet beside it"


def choose_export(session: Session, parent: QWidget, on_view: Iterable[Command]) -> None:
    """Offer what the page shows, and then whatever else this study has."""
    held, contents = summary(session.study).contents, exporting.Contents
    tables = {
        contents.CODED: "Coded table: the final answer to each question, for each judged text",
        contents.SENTENCES: f"{held.unit.noun.title()}s: all, with ids, labels and predictions",
        contents.CORRECTIONS: "Corrections, notes and tags from Review",
        contents.ARTICLES: held.articles and "Articles, with their predicted types",
        contents.SPEECHES: held.debates and "Speeches, as the trained model predicts them",
        contents.SPEAKERS: held.debates and "Speakers, as the trained model predicts them",
        contents.GRAPH: held.debates and "Graph of the debates as trained, in GraphML",
        contents.LEXICON: held.language == ENGLISH and "Lexicon: the orientation of each word",
    }
    others: dict[str, Callable[[], object]] = {
        STANDARD: partial(save_standard, session, parent),
        JUDGMENTS: partial(save_judgments, session, parent, None),
        REPORT: partial(save_report, session, parent),
        **{
            str(it): partial(_save_table, session, parent, kind)
            for kind, it in tables.items()
            if it
        },
    }
    offered = {command.name: command.run for command in on_view}
    offered |= {name: save for name, save in others.items() if name not in offered}
    if chosen := dialogs.one_of(parent, "Export", "What do you want to export?", list(offered)):
        offered[chosen]()


def save_sentences(session: Session, parent: QWidget) -> None:
    _save_table(session, parent, exporting.Contents.SENTENCES)


def _save_table(session: Session, parent: QWidget, contents: "exporting.Contents") -> None:
    is_graph = contents is exporting.Contents.GRAPH
    filters = "GraphML (*.graphml)" if is_graph else dialogs.TABLE_FILES
    name = f"{session.study.path.stem}-{contents}"
    if path := dialogs.file_to_save(parent, "Export", name, filters):
        session.run("Exporting", exporting.export, contents, path, on_done=session.notify)


def _named(session: Session) -> str:
    """The question's part in a file's name, which it has only among several."""
    is_one_of_several = len(load_codebook(session.study)) > 1
    return f"-{file_stem(load_question(session.study).name)}" * is_one_of_several


class _Privacy(QWidget):
    """What a published file leaves out."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._pseudonyms, self._no_text = QCheckBox(PSEUDONYMS), QCheckBox(NO_TEXT)
        self._kept = QListWidget()
        self._kept.setEnabled(False)
        self._kept.setAccessibleName("Imported columns to keep")
        for name in imported_columns(session.study):
            QListWidgetItem(name, self._kept).setCheckState(Qt.CheckState.Unchecked)
        self._kept.setFixedHeight(min(self._kept.count(), 5) * self._kept.sizeHintForRow(0) + 8)
        but = ", except those ticked below" * bool(self._kept.count())
        about = f"Either one also leaves out notes, reasons, titles and your own columns{but}."
        self.setLayout(
            column(
                label("For publishing", "heading"),
                self._pseudonyms,
                self._no_text,
                label(about, "small", wrap=True),
                self._kept,
            )
        )
        self._kept.setVisible(bool(but))
        for box in (self._pseudonyms, self._no_text):
            box.toggled.connect(lambda: self._kept.setEnabled(not self.chosen().keeps_free_text))

    def chosen(self) -> Publishing:
        items = map(self._kept.item, range(self._kept.count()))
        kept = tuple(it.text() for it in items if it.checkState() == Qt.CheckState.Checked)
        return Publishing(self._pseudonyms.isChecked(), self._no_text.isChecked(), kept)


def save_standard(session: Session, parent: QWidget, level: Level = Level.FINE) -> None:
    ask = partial(_ask_which_standard, session, parent.window(), level)
    session.ask(standards_to_export, on_done=lambda found: ask(*found), worker="slow")


def _ask_which_standard(
    session: Session, parent: QWidget, level: Level, held: Standards, withheld: Standards
) -> None:
    title = "Export a standard"
    standards = choice("Standard", ((name, each) for each, name in STANDARD_NAMES.items()))
    is_settled = held.rulings and not held.unruled[level]
    standards.setCurrentIndex(
        standards.findData(Standard.ADJUDICATED if is_settled else held.default)
    )
    levels = choice("Level", ((name, each) for each, name in level_names(held.question).items()))
    levels.setCurrentIndex(levels.findData(level))
    levels.setEnabled(levels.count() > 1)
    definition, omission = label(wrap=True), label(role="warning", wrap=True)

    def chosen() -> tuple[Standard, Level]:
        return Standard(standards.currentData()), Level(levels.currentData())

    def describe() -> None:
        standard, level = chosen()
        size = held.size(standard, level) - withheld.size(standard, level)
        promise = f"The file will hold {counted(size, held.question.noun)}."
        definition.setText(f"{gold.definition(standard, held.question)} {promise}")
        omission.setText(about_lacks(held, withheld, standard, level))
        omission.setHidden(not omission.text())
        QTimer.singleShot(0, contents, lambda: contents.window().adjustSize())  # once laid out

    contents = holder(column(row(standards, levels), definition, omission))
    describe()
    standards.currentIndexChanged.connect(describe)
    levels.currentIndexChanged.connect(describe)
    split, wide, datasheet = QCheckBox(SPLITS), QCheckBox(WIDE), QCheckBox(DATASHEET)
    percentages, seed = QLineEdit("80/10/10"), QSpinBox(maximum=2**31 - 1)
    for field, name in ((percentages, "Percentages"), (seed, "Seed")):
        field.setAccessibleName(name)
        field.setFixedWidth(84)
        field.setEnabled(False)
        split.toggled.connect(field.setEnabled)
    privacy = _Privacy(session)
    splitting = row(split, percentages, label("Seed"), seed, STRETCH)

    def splits() -> Splits | None:
        return Splits.parse(percentages.text(), seed.value()) if split.isChecked() else None

    parts = contents, splitting, wide, datasheet, privacy
    if not dialogs.form(parent, title, "Export…", *parts, act=splits):
        return
    (standard, level), has_sheet = chosen(), datasheet.isChecked()
    publishing = replace(privacy.chosen(), is_wide=wide.isChecked(), splits=splits())
    name = f"{session.study.path.stem}{_named(session)}-standard-{standard}-{level}"
    if path := dialogs.file_to_save(parent, title, name):
        sheet = _datasheet_path(parent, path) if has_sheet else None
        choices = path, sheet, standard, level, publishing
        session.run(title, exporting.publish_standard, *choices, on_done=session.notify)


def _datasheet_path(parent: QWidget, table: Path) -> Path | None:
    """Where the datasheet goes. Ask before replacing one, since the user may have edited it."""
    path = table.with_name(f"{table.stem}-datasheet.md")
    question = f"Replace {path.name}?", "If not, only the table is written.", "Replace"
    return path if not path.exists() or dialogs.confirm(parent, *question) else None


def save_judgments(session: Session, parent: QWidget, round: int | None) -> None:
    title = "Export the judgments"
    which = "that counts" if round is None else f"of round {round}"
    about = _named(session) and f", on “{load_question(session.study).name}”"
    privacy = _Privacy(session)
    if not dialogs.form(
        parent, title, "Export…", label(f"A row for each judgment {which}{about}."), privacy
    ):
        return
    options = exporting.ExportOptions(publishing=privacy.chosen(), round=round)
    name = f"{session.study.path.stem}{_named(session)}-judgments" + f"-round-{round}" * (
        round is not None
    )
    if path := dialogs.file_to_save(parent, title, name):
        choices = exporting.Contents.JUDGMENTS, path, options
        session.run(title, exporting.export, *choices, on_done=session.notify)


def save_report(session: Session, parent: QWidget, epsilon: float = DEFAULT_EPSILON) -> None:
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
            exporting.write_report,
            path,
            hides_names,
            epsilon,
            on_done=lambda _: session.notify(f"Wrote the report to {path}."),
        )
