"""The scenario's edits, each with its effect, and the whole against another scenario."""

from functools import partial

from annotator.window.review.debates import prose
from annotator.window.review.debates.prose import ProsePanel
from annotator.window.review.debates.sliders import NAMES
from annotator.window.review.debates.view_model import WORKER, DebateViewModel
from annotator.window.widgets.basics import bold, label, muted, plain, row, wide
from annotator.window.widgets.eliding import Chooser
from core.base.wording import counted, listed
from core.debates.whatif.editor import ScenarioDifference, ScenarioEffects, scenario_effects
from core.debates.whatif.parameters import Departure, KindOff, LinkSet, ParameterSet, SpeakerPinned
from core.debates.whatif.scenarios import AS_TRAINED_NAME

MOST_NAMED = 3


class EditsPanel(ProsePanel):
    def __init__(self, view_model: DebateViewModel) -> None:
        other = Chooser("Scenario to compare with", 12)
        super().__init__("Edits", view_model, row(label("Compared with", "muted"), wide(other)))
        self._other = other
        self._asked: object = None
        self._effects: ScenarioEffects | None = None
        self._opened: ScenarioDifference | None = None
        """The effect that the user has expanded, to see everyone who changed sides."""
        other.activated.connect(self.follow)

    def follow(self) -> None:
        view_model, editor = self.view_model, self.view_model.editor
        self._list_others()
        other = self._other.currentData()
        if (
            request := (editor.work, editor.run, other, view_model.revision, len(editor.opened))
        ) != self._asked:
            self._asked, self._effects = request, None
            take = partial(self._take, request)
            view_model.session.ask(
                scenario_effects, editor.work, editor.model, other, on_done=take, worker=WORKER
            )
        if (effects := self._effects) is None:
            self.prose.say(muted("Working out the effects…"))
        elif not effects.edits and other is None:
            self.prose.say(muted("No edits yet. Move a slider, pin a speaker or change a link."))
        else:
            extent = "Opened debates:" if editor.unopened else "All debates:"
            whole = f"{bold(extent)} {self._effect(effects.whole, effects)}"
            self.prose.say(whole, *(self._line(edit, effects) for edit in effects.edits))

    def _take(self, request: object, effects: ScenarioEffects) -> None:
        if request == self._asked:
            self._effects = effects
            self.follow()

    def _list_others(self) -> None:
        work = self.view_model.editor.work
        names = sorted((it for it in work.scenarios if it != work.current), key=str.casefold)
        self._other.offer(AS_TRAINED_NAME, {name: name for name in names})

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
