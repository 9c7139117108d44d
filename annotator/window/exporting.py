"""Choosing a part of the study, and the file to export it to."""

from PySide6.QtWidgets import QWidget

from annotator.window.agreement.exports import save_judgments
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from core.workflows.exporting import Contents, export

DESCRIPTIONS = {
    Contents.SENTENCES: "Sentences: all of them, with ids, labels and any predictions",
    Contents.ARTICLES: "Articles, with their predictions",
    Contents.SPEECHES: "Speeches, with their predictions",
    Contents.SPEAKERS: "Speakers in each debate, with their predictions",
    Contents.JUDGMENTS: "Judgments: each evaluator's labels",
    Contents.CORRECTIONS: "Corrections, notes and tags from Review",
    Contents.LEXICON: "Lexicon: the orientation of each word",
    Contents.GRAPH: "Graph of the debates, as GraphML",
}


def choose_export(session: Session, parent: QWidget) -> None:
    offered = {text: contents for contents, text in DESCRIPTIONS.items()}
    if chosen := dialogs.one_of(parent, "Export", "What do you want to export?", list(offered)):
        save_contents(session, parent, offered[chosen])


def save_sentences(session: Session, parent: QWidget) -> None:
    save_contents(session, parent, Contents.SENTENCES)


def save_contents(session: Session, parent: QWidget, contents: Contents) -> None:
    if contents is Contents.JUDGMENTS:  # they name people, so there is more to ask
        save_judgments(session, parent, None)
        return
    filters = "GraphML (*.graphml)" if contents is Contents.GRAPH else dialogs.TABLE_FILES
    name = f"{session.study.path.stem}-{contents}"
    if path := dialogs.file_to_save(parent, f"Export the {contents}", name, filters):
        session.run("Exporting", export, contents, path, on_done=session.notify)
