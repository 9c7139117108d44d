"""The drawer: the scenario's edits, the chosen speaker's card and the debate's details."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QScrollArea, QWidget

from annotator.window.review.debates import prose
from annotator.window.review.debates.prose import Prose
from annotator.window.review.debates.sliders import NAMES
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    bold,
    choice,
    column,
    explained,
    holder,
    label,
    muted,
    plain,
    row,
    wide,
)
from annotator.window.widgets.eliding import Chooser
from core.base.wording import counted, listed
from core.debates.debate import DebateDetails, debate_name
from core.debates.editing import correct_debate, describe_debate, edit_person, person_card
from core.debates.labelling import about_rewording
from core.debates.people import PersonCard, PersonEdit, SpokenIn
from core.debates.whatif.editor import ScenarioDifference, ScenarioEffects, scenario_effects
from core.debates.whatif.parameters import Departure, KindOff, LinkSet, ParameterSet, SpeakerPinned
from core.debates.whatif.scenarios import AS_TRAINED_NAME
from core.study.file import Study

MOST_NAMED = 3
GUESS = "This title is guessed from the speeches, and may name the wrong bill."


class Drawer(QScrollArea):
    """It is filled only while it is on view."""

    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Details and edits")
        self._view_model = view_model
        self._cards = view_model.lookup(person_card, self._follow)  # a long roster is slow
        self._edits = EditsPanel(view_model)
        self._speaker, self._debate = Prose(view_model), Prose(view_model)
        halves = (wide(column(it, STRETCH)) for it in (self._speaker, self._debate))
        self.setWidget(holder(column(self._edits, wide(row(*halves, spacing=16)), margin=4)))
        view_model.changed.connect(self._follow)

    def edit_debate(self) -> None:
        session, debate = self._view_model.session, self._view_model.editor.debate
        about = describe_debate(session.study, debate)
        details = about.details
        form, boxes = _text_form(
            {
                "Title": details.title,
                "Date": details.date,
                "Question": details.motion,
                "Mover": about.mover_name,
                "Mover's party": details.mover_party,
            }
        )
        is_right = QCheckBox("The guessed title is right")
        if about.is_title_guessed:
            form.insertRow(1, "", is_right)
        divisions = choice("Scored against", ((it.description, it.name) for it in about.divisions))
        divisions.setCurrentIndex(divisions.findData(about.division))
        if about.divisions:
            form.addRow("Scored against", divisions)

        def save() -> None:
            typed = DebateDetails(*(box.text() for box in boxes))
            if typed.mover == about.mover_name:
                typed = replace(typed, mover=details.mover)
            division = divisions.currentData() or about.division
            correct_debate(session.study, debate, typed, division, is_right.isChecked())

        if dialogs.form(self, "Edit the debate", "Save", wide(form), act=save):
            warn_of_rewording(self, session.study, debate, details.motion)
            session.changed.emit()

    def edit_speaker(self) -> None:
        view_model, session = self._view_model, self._view_model.session
        who = view_model.editor.debate, view_model.selection.speaker
        with session.guard():
            card = self._card() or person_card(session.study, *who)
            form, boxes = _text_form({"Name": card.name, "Seat": card.seat, "Party": card.party})
            about = "This holds in all their debates. An empty box goes back to what was imported."
            parts = wide(form), label(about, "small", wrap=True)
            if dialogs.form(self, "Edit the speaker", "Save", *parts):
                edit = PersonEdit(*who, *(box.text() for box in boxes))
                session.run("Saving the speaker", edit_person, edit)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _card(self) -> PersonCard | None:
        view_model = self._view_model
        who = view_model.editor.debate, view_model.selection.speaker
        return self._cards.of(*who, since=view_model.revision)

    def _follow(self) -> None:
        if self.isVisible():
            self._edits.follow()
            self._show_speaker()
            self._show_debate()

    def _show_speaker(self) -> None:
        view_model, words = self._view_model, self._speaker
        if (card := self._card()) is None:
            words.say(bold(view_model.name(view_model.selection.speaker)), muted("Looking up…"))
            return
        facts = [card.party and view_model.party_name(card.party) + card.party_caveat, card.seat]
        heading = " · ".join([bold(card.name), *(plain(fact) for fact in facts if fact)])
        words.say(
            f"{heading} &nbsp; {words.link('Edit…', self.edit_speaker)}",
            muted(f"Spoke in {counted(len(card.debates), 'debate')}:"),
            *map(self._spoken_in, card.debates),
        )

    def _spoken_in(self, spoken: SpokenIn) -> str:
        facts = [
            spoken.date,
            "moved it" * spoken.is_mover,
            counted(spoken.speeches, "speech", "speeches"),
            prose.VOTES[spoken.vote] if spoken.vote else "",
        ]
        name = debate_name(spoken.debate, spoken.title)
        link = self._speaker.link_to(spoken.debate, spoken.speaker, name)
        return f"{link} {muted(', '.join(filter(None, facts)))}"

    def _show_debate(self) -> None:
        view_model, words = self._view_model, self._debate
        about = describe_debate(view_model.session.study, view_model.editor.debate)
        details, mover = about.details, plain(about.mover_name)
        party = details.mover_party and view_model.party_name(details.mover_party)
        if details.mover in view_model.editor.transcript.names:
            mover = words.speaker_links([details.mover])
        divisions = (it.description for it in about.divisions if it.name == about.division)
        facts = {
            "Date": plain(details.date),
            "Mover": ", ".join(filter(None, [mover, plain(party)])),
            "Division": plain(next(divisions, about.division)),
            "Question": plain(details.motion),
        }
        words.say(
            f"{bold(view_model.editor.entry.name)} &nbsp; {words.link('Edit…', self.edit_debate)}",
            muted(GUESS) if about.is_title_guessed else "",
            *(f"{muted(f'{name}:')} {fact}" for name, fact in facts.items() if fact),
        )


class EditsPanel(QWidget):
    """Each edit with its effect, and the whole against another scenario."""

    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__()
        self.view_model, self.prose = view_model, Prose(view_model)
        self._effects = view_model.lookup(scenario_effects, self.follow)
        self._opened: ScenarioDifference | None = None
        """The effect that the user has expanded, to see everyone who changed sides."""
        self._other = Chooser("Scenario to compare with", 12)
        self._other.activated.connect(self.follow)
        heading = explained(label("Your edits, compared with", "muted"), "Scenario")
        self.setLayout(column(row(heading, self._other, STRETCH), self.prose, spacing=4))

    def follow(self) -> None:
        editor, work = self.view_model.editor, self.view_model.editor.work
        self.setVisible(bool(work.scenarios))
        if not work.scenarios:
            return
        names = sorted((it for it in work.scenarios if it != work.current), key=str.casefold)
        self._other.offer(AS_TRAINED_NAME, {name: name for name in names})
        other = self._other.currentData()
        since = editor.run, self.view_model.revision, len(editor.opened)
        if (effects := self._effects.of(work, editor.model, other, since=since)) is None:
            self.prose.say(muted("Working out the effects…"))
        elif not effects.edits and other is None:
            self.prose.say(muted("No edits yet. Move a slider, pin a speaker or change a link."))
        else:
            extent = "Opened debates:" if editor.unopened else "All debates:"
            whole = f"{bold(extent)} {self._effect(effects.whole, effects)}"
            self.prose.say(whole, *(self._line(edit, effects) for edit in effects.edits))

    def _line(self, edit: Departure, effects: ScenarioEffects) -> str:
        is_elsewhere = edit.debate not in (None, self.view_model.editor.debate)
        what = _describe(edit, effects) + (f", in {edit.debate}" if is_elsewhere else "")
        effect = self._effect(effects.edits[edit], effects)
        return (
            f"{bold(f'{what}:')} {effect} {self.prose.link('Remove', partial(self._remove, edit))}"
        )

    def _remove(self, edit: Departure) -> None:
        with self.view_model.using() as editor:
            editor.remove(edit)

    def _open(self, effect: ScenarioDifference) -> None:
        self._opened = effect
        self.follow()

    def _effect(self, effect: ScenarioDifference, effects: ScenarioEffects) -> str:
        """An edit's effect in words. Speakers of the debate on view are named first."""
        here, changed = self.view_model.editor.debate, effect.changed_sides
        links = [
            self.prose.link_to(debate, speaker, effects.names[debate][speaker])
            + ("" if debate == here else muted(f" ({debate})"))
            for debate in sorted(changed, key=lambda debate: debate != here)
            for speaker in changed[debate]
        ]
        gain = effect.gain or 0
        if not (links or gain):
            return "no unpinned speaker changed sides."
        if len(links) > MOST_NAMED + 1 and effect is not self._opened:
            more = f"{len(links) - MOST_NAMED:,} more"
            links[MOST_NAMED:] = [self.prose.link(more, partial(self._open, effect))]
        score = f"{counted(abs(gain), 'more speaker')} {'right' if gain > 0 else 'wrong'}"
        score = score if gain else "as many right"
        return plain(f"{score}. " * (effect.gain is not None)) + (
            f"{listed(links, len(links)) or 'No unpinned speaker'} changed sides."
        )


def _describe(edit: Departure, effects: ScenarioEffects) -> str:
    def name(speaker: str) -> str:
        return effects.names[edit.debate or ""].get(speaker, speaker)

    match edit:
        case ParameterSet(parameter, value):
            return f"{NAMES[parameter]} {value:g}"
        case KindOff(kind):
            return f"{kind.capitalize()} links off"
        case LinkSet((kind, ends), strength):
            setting = f"at {prose.amount(strength)}" if strength else "off"
            return f"{kind.capitalize()} link of {listed(map(name, ends))} {setting}"
        case SpeakerPinned(speaker, side):
            return f"{name(speaker)} pinned to {side}"


def warn_of_rewording(parent: QWidget, study: Study, debate: str, before: str) -> None:
    if warning := about_rewording(study, debate, before):
        dialogs.report(
            parent, "The question has changed", "Labels of the earlier question", warning
        )


def _text_form(fields: dict[str, str]) -> tuple[QFormLayout, list[QLineEdit]]:
    """A labelled box for each field, filled with its text."""
    form, boxes = QFormLayout(), []
    for name, text in fields.items():
        box = QLineEdit(text, maxLength=max(len(text), 32_767), cursorPosition=0)
        box.setAccessibleName(name)
        form.addRow(name, box)
        boxes.append(box)
    return form, boxes
