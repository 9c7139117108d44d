"""The chosen speaker's card: who they are, and every debate that they spoke in."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QLineEdit

from annotator.window.review.debates import wording
from annotator.window.review.debates.panel import ProsePanel
from annotator.window.review.debates.view_model import WORKER, DebateViewModel
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import label, wide
from annotator.window.widgets.markup import bold, muted, plain
from core.records.people import PersonCard, PersonEdit, SpokenIn
from core.records.transcripts import debate_name
from core.records.wording import counted
from core.workflows.corpus.people import edit_person, person_card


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
            wording.VOTES[spoken.vote] if spoken.vote else "",
        ]
        name = debate_name(spoken.debate, spoken.title)
        link = self.prose.link_to(spoken.debate, spoken.speaker, name)
        return f"{link} {muted(', '.join(filter(None, facts)))}"


def text_form(fields: dict[str, str]) -> tuple[QFormLayout, list[QLineEdit]]:
    """A labelled box for each field, filled with its text."""
    form, boxes = QFormLayout(), []
    for name, text in fields.items():
        box = QLineEdit(text, maxLength=max(len(text), 32_767), cursorPosition=0)
        box.setAccessibleName(name)
        form.addRow(name, box)
        boxes.append(box)
    return form, boxes
