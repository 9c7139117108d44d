"""The debate's title, date, question, mover and division, to read and to correct."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from annotator.window.review.debates.panel import ProsePanel
from annotator.window.review.debates.person import text_form
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import choice, label, wide
from annotator.window.widgets.markup import bold, muted, plain
from core.records.debates import DebateDetails
from core.records.errors import Refusal
from core.workflows.corpus.debate_details import (
    DebateDescription,
    correct_debate,
    describe_debate,
)

GUESS = "This title is guessed from the speeches, and may name the wrong bill."


class DetailsPanel(ProsePanel):
    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__("Details of the debate", view_model)

    def follow(self) -> None:
        about = self._description()
        details, view_model = about.details, self.view_model
        party = details.mover_party and view_model.party_name(details.mover_party)
        mover = plain(about.mover_name)
        if details.mover in view_model.editor.transcript.names:
            mover = self.prose.speaker_links([details.mover])
        divisions = (it.description for it in about.divisions if it.name == about.division)
        facts = {
            "Date": plain(details.date),
            "Mover": ", ".join(filter(None, [mover, plain(party)])),
            "Division": plain(next(divisions, about.division)),
            "Question": plain(details.motion),
        }
        said = [f"{muted(f'{name}:')} {fact or muted('not given')}" for name, fact in facts.items()]
        title = f"<i>{plain(details.title)}</i>" if about.is_title_guessed else bold(details.title)
        self.prose.say(
            f"{title} &nbsp; {self.prose.link('Edit…', self.edit)}",
            muted(GUESS) if about.is_title_guessed else "",
            " &nbsp; ".join(said[:-1]),
            said[-1],
        )

    def edit(self) -> None:
        """Open the form for the debate's details.

        After a refusal it reopens with what was typed.
        """
        about, session = self._description(), self.view_model.session
        typed, division = replace(about.details, mover=about.mover_name), about.division
        debate, problem = self.view_model.editor.debate, ""
        while answer := self._ask(about, typed, division, problem):
            typed, division, is_title_right = answer
            mover = about.details.mover if typed.mover == about.mover_name else typed.mover
            try:
                correct_debate(
                    session.study, debate, replace(typed, mover=mover), division, is_title_right
                )
            except Refusal as refusal:
                problem = refusal.message
            else:
                session.changed.emit()
                return

    def _description(self) -> DebateDescription:
        return describe_debate(self.view_model.session.study, self.view_model.editor.debate)

    def _ask(
        self, about: DebateDescription, typed: DebateDetails, division: str, problem: str
    ) -> tuple[DebateDetails, str, bool] | None:
        form, boxes = text_form(
            {
                "Title": typed.title,
                "Date": typed.date,
                "Question": typed.motion,
                "Mover": typed.mover,
                "Mover's party": typed.mover_party,
            }
        )
        is_right = QCheckBox("The guessed title is right")
        if about.is_title_guessed:
            form.insertRow(1, "", is_right)
        divisions = choice("Scored against", ((it.description, it.name) for it in about.divisions))
        divisions.setCurrentIndex(divisions.findData(division))
        if about.divisions:
            form.addRow("Scored against", divisions)
        if problem:
            form.addRow(label(problem, "warning", wrap=True))
        if not dialogs.form(self, "Edit the debate", "Save", wide(form)):
            return None
        details = DebateDetails(*(box.text() for box in boxes))
        return details, divisions.currentData() or division, is_right.isChecked()
