"""Editing the guidelines, beside a preview of what evaluators will see."""

from PySide6.QtWidgets import QPlainTextEdit, QSplitter, QWidget

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import label
from annotator.window.widgets.guidelines import GuidelinesView
from core.base.wording import listed
from core.coding.codebook.guidelines import TABLE_MARK, as_shown, guidelines_source, set_guidelines


def edit_guidelines(session: Session, parent: QWidget) -> None:
    study = session.study
    editor, preview = QPlainTextEdit(), GuidelinesView()
    editor.setAccessibleName("Guidelines in Markdown")
    editor.setTabChangesFocus(True)
    editor.textChanged.connect(lambda: preview.show_text(as_shown(study, editor.toPlainText())))
    editor.setPlainText(guidelines_source(study))
    panes = QSplitter()
    panes.addWidget(editor)
    panes.addWidget(preview)
    panes.setSizes([420, 620])
    panes.setMinimumSize(1040, 520)
    hint = label(
        f"{TABLE_MARK} stands for the table of labels, which is made from the codebook.",
        "small",
    )

    def save() -> None:
        kept = set_guidelines(study, editor.toPlainText())
        unchanged = f" Round {listed(kept)} has begun, and keeps its own." if kept else ""
        session.notify(f"Saved the guidelines.{unchanged}")
        session.changed.emit()

    dialogs.form(parent, "Guidelines, in Markdown", "Use these", panes, hint, act=save)
