"""The debate's details and the chosen speaker's card, to read and to correct."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from annotator.window.review.debates import prose
from annotator.window.review.debates.prose import ProsePanel
from annotator.window.review.debates.view_model import WORKER, DebateViewModel
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import bold, choice, label, muted, plain, wide
from core.base.errors import Refusal
from core.base.wording import counted
from core.debates.debate import DebateDetails, debate_name
from core.debates.editing import (
    DebateDescription,
    correct_debate,
    describe_debate,
    edit_person,
    person_card,
)
from core.debates.labelling import about_rewording
from core.debates.people import PersonCard, PersonEdit, SpokenIn
from core.study.file import Study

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
                warn_of_rewording(self, session.study, debate, about.details.motion)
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


class PersonPanel(ProsePanel):
    """The speaker's card. It is looked up in the background, since a long roster is slow."""

    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__("Card of the speaker", view_model)
        self._asked: object = None
        self._card: PersonCard | None = None

    def follow(self) -> None:
        view_model = self.view_model
        request = view_model.editor.debate, view_model.selection.speaker, view_model.revision
        if request != self._asked:
            self._asked, self._card = request, None
            view_model.session.ask(
                person_card, *request[:2], on_done=self._taker(request), worker=WORKER
            )
        if (card := self._card) is None:
            self.prose.say(
                bold(view_model.name(view_model.selection.speaker)), muted("Looking up…")
            )
            return
        facts = [card.party and view_model.party_name(card.party) + card.party_caveat, card.seat]
        heading = " · ".join([bold(card.name), *(plain(fact) for fact in facts if fact)])
        self.prose.say(
            f"{heading} &nbsp; {self.prose.link('Edit…', self.edit)}",
            muted(f"Spoke in {counted(len(card.debates), 'debate')}:"),
            *map(self._line, card.debates),
        )

    def edit(self) -> None:
        view_model = self.view_model
        debate, speaker = view_model.editor.debate, view_model.selection.speaker

        def ask(card: PersonCard) -> None:
            fields = {"Name": card.name, "Seat": card.seat, "Party": card.party}
            form, boxes = text_form(fields)
            about = "This holds in all their debates. An empty box goes back to what was imported."
            if dialogs.form(
                self, "Edit the speaker", "Save", wide(form), label(about, "small", True)
            ):
                edit = PersonEdit(debate, speaker, *(box.text() for box in boxes))
                view_model.session.run("Saving the speaker", edit_person, edit)

        if self._card and self._asked == (debate, speaker, view_model.revision):
            ask(self._card)
        else:
            with view_model.session.guard():
                ask(person_card(view_model.session.study, debate, speaker))

    def _taker(self, request: object) -> Callable[[PersonCard], None]:
        def take(card: PersonCard) -> None:
            if request == self._asked:
                self._card = card
                self.follow()

        return take

    def _line(self, spoken: SpokenIn) -> str:
        facts = [
            spoken.date,
            "moved it" * spoken.is_mover,
            counted(spoken.speeches, "speech", "speeches"),
            prose.VOTES[spoken.vote] if spoken.vote else "",
        ]
        name = debate_name(spoken.debate, spoken.title)
        link = self.prose.link_to(spoken.debate, spoken.speaker, name)
        return f"{link} {muted(', '.join(filter(None, facts)))}"


def warn_of_rewording(parent: QWidget, study: Study, debate: str, before: str) -> None:
    if warning := about_rewording(study, debate, before):
        dialogs.report(
            parent, "The question has changed", "Labels of the earlier question", warning
        )


def text_form(fields: dict[str, str]) -> tuple[QFormLayout, list[QLineEdit]]:
    """A labelled box for each field, filled with its text."""
    form, boxes = QFormLayout(), []
    for name, text in fields.items():
        box = QLineEdit(text, maxLength=max(len(text), 32_767), cursorPosition=0)
        box.setAccessibleName(name)
        form.addRow(name, box)
        boxes.append(box)
    return form, boxes
