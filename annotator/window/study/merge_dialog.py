"""The preview of a merge: the choices on the left, and what they lead to on the right."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

from annotator.window.session import Session
from annotator.window.study.merge_choices import MergeChoices
from annotator.window.study.merge_findings import MergeFindings, shortener
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import column, label, row, scrolling, wide
from core.records.merges import Merged
from core.records.wording import counted, listed
from core.workflows.annotation.merge_preview import MergePreview, preview_merge
from core.workflows.annotation.merge_settings import MergeSettings
from core.workflows.annotation.merging import merge_files

CHOICES_WIDTH = 320


class MergeDialog(QDialog):
    def __init__(self, session: Session, paths: Sequence[Path], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Merge")
        self._session = session
        self._paths = list(paths)
        self._short = shortener(paths)
        self._settings = MergeSettings()
        self._model_file: Path | None = None

        self._heading = label("Reading the files…", "heading", wrap=True)
        self._problem = label(role="warning", wrap=True)
        self._choices = MergeChoices()
        self._choices.chosen.connect(self._try)
        self._side = scrolling(self._choices, "Choices")
        self._side.setFixedWidth(CHOICES_WIDTH)
        self._findings = MergeFindings(self._short)
        self._findings.settled.connect(self._settle)
        buttons, self._merge = dialogs.cancel_or("Merge", self)

        body = row(self._side, wide(self._findings), spacing=16)
        footer = row(
            label("A merge can be undone from History, on the Study page.", "small"), buttons
        )
        self.setLayout(
            column(self._heading, self._problem, wide(body), footer, spacing=10, margin=16)
        )
        self.resize(1060, 620)
        self._side.hide()
        self._problem.hide()
        self.accepted.connect(self._start)
        self._try(self._settings)

    def _settle(self, question: str, option: str) -> None:
        choices = {
            key: it for key, it in {**self._settings.choices, question: option}.items() if it
        }
        self._try(replace(self._settings, choices=choices))

    def _try(self, settings: MergeSettings) -> None:
        def show(preview: MergePreview) -> None:
            if isValid(self) and settings is self._settings:  # the user may have moved on
                self._show(preview)

        self._settings = self._choices.settings = settings
        self._merge.setEnabled(False)
        self._session.ask(preview_merge, self._paths, settings, on_done=show)

    def _show(self, preview: MergePreview) -> None:
        merged = preview.merged
        # A file that is all one model's may have probabilities too, which its own dialog reads.
        is_model = merged and merged.predictions and preview.may_be_one_persons
        self._model_file = merged.files[0].path if merged and is_model else None
        problem = "" if is_model else self._short(_problem(preview))
        self._heading.setText(_heading(merged))
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
        self._side.setVisible(self._choices.show_preview(preview))
        self._findings.show_preview(preview)
        self._merge.setText("Add as a model…" if is_model else "Merge")
        self._merge.setEnabled(not problem)

    def _start(self) -> None:
        session, window = self._session, self.parentWidget() or self
        if self._model_file:
            from annotator.window.models.adding import offer_model

            offer_model(session, self._model_file, window)
            return

        def announce(merged: Merged) -> None:
            session.notify(f"Merged: {_heading(merged)}")

        session.run("Merging", merge_files, self._paths, self._settings, on_done=announce)


def _heading(merged: Merged | None) -> str:
    if merged is None:
        return "These files can't be merged yet"
    models = f" Predictions from {listed(merged.predictions)}." if merged.predictions else ""
    return merged.heading + models


def _problem(preview: MergePreview) -> str:
    merged = preview.merged
    if merged is None:
        return preview.obstacle.message if preview.obstacle else ""
    needs = []
    if unknown := merged.unknown_labels:
        needs.append(f"Say what {listed(f'“{it.typed[:30]}”' for it in unknown)} should be.")
    if merged.open_conflicts:
        needs.append(f"Settle {counted(len(merged.open_conflicts), 'conflict')}.")
    return " ".join(needs)
