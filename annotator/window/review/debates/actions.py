"""The edits and exports that a button or a menu starts, with the dialogs that they open first."""

from collections import Counter
from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QWidget

from annotator.window.review.debates.view_model import DebateViewModel, SpeakerSelection
from annotator.window.widgets import dialogs
from annotator.window.widgets.dialogs import figure_target
from core.base.imports import on_first_use
from core.base.wording import counted
from core.debates.debate import Side
from core.debates.graph import LinkKind, Scenario, pair
from core.debates.whatif import scenarios
from core.debates.whatif.analysis import AnalysisRequest
from core.debates.whatif.evidence import Citation
from core.debates.whatif.scenarios import AS_TRAINED_NAME, Corrections, Reading
from core.exporting import export_speakers


class Actions:
    def __init__(self, view_model: DebateViewModel, parent: QWidget) -> None:
        self._view_model = view_model
        self._parent = parent

    def pin(self, side: Side | None) -> None:
        view_model, speaker = self._view_model, self._view_model.selection.speaker
        if speaker in view_model.outcome.labels:
            description = f"{'pinning' if side else 'unpinning'} {view_model.name(speaker)}"
            view_model.edit(description, scenarios.with_pin(view_model.scenario, speaker, side))

    def toggle_pin(self, side: Side) -> None:
        self.pin(
            None
            if self._view_model.scenario.pins.get(self._view_model.selection.speaker) is side
            else side
        )

    def reset(self) -> None:
        self._view_model.edit("the reset", Scenario())

    def switch_link(self) -> None:
        """Switch the selected link off, or restore the model's strength if it was edited."""
        view_model = self._view_model
        if (link := view_model.editable_link) is None:
            view_model.session.notify(
                "Choose a link first, in the graph or among a speaker's pulls."
            )
        elif link in view_model.scenario.links:
            view_model.edit(
                "restoring the link", scenarios.with_link(view_model.scenario, link, None)
            )
        else:
            view_model.edit(
                "switching the link off", scenarios.with_link(view_model.scenario, link, 0.0)
            )

    def add_link(self) -> None:
        view_model, speaker = self._view_model, self._view_model.selection.speaker
        if speaker not in view_model.outcome.labels:
            return
        question = f"Who agrees with {view_model.name(speaker)}?"
        if other := self._ask_who(
            "Add a link", question, view_model.outcome.labels.keys() - {speaker}
        ):
            link = LinkKind.REFERENCE, pair(speaker, other)
            scenario = scenarios.with_kind(view_model.scenario, LinkKind.REFERENCE, is_on=True)
            strength = view_model.outcome.strength(link) or view_model.outcome.usual_strength
            view_model.edit("adding a link", scenarios.with_link(scenario, link, strength))
            view_model.inspect(SpeakerSelection(speaker, LinkKind.REFERENCE, other))

    def read_as(self, citation: Citation, reading: Reading) -> None:
        """Correct how a reference is read. Choosing the same reading again withdraws that."""
        self._correct(citation, citation.target, None if citation.reading is reading else reading)

    def redirect(self, citation: Citation) -> None:
        speakers = {turn.speaker for turn in self._view_model.editor.transcript.turns}
        question = f"Who does {self._view_model.name(citation.turn.speaker)} mean here?"
        others = speakers - {citation.turn.speaker, citation.target}
        if target := self._ask_who("Correct the reference", question, others):
            is_void = citation.reading is Reading.NO_REFERENCE
            self._correct(citation, target, None if is_void else citation.reading)

    def correct_party(self) -> None:
        view_model, speaker = self._view_model, self._view_model.selection.speaker
        if speaker not in view_model.outcome.labels:
            return
        inputs, current = view_model.outcome.inputs, view_model.outcome.results[speaker].node.party
        predicted = {node.speaker: node.party for node in inputs.trained.nodes}
        known = {*predicted.values(), *view_model.editor.transcript.ground_truth.parties.values()}
        parties = {
            view_model.party_name(party): party for party in known if party and party != current
        }
        question = f"What is the party of {view_model.name(speaker)}?"
        if not parties:
            view_model.session.notify("This debate has no other party to choose.")
        elif name := dialogs.one_of(self._parent, "Correct the party", question, sorted(parties)):
            correction = None if parties[name] == predicted[speaker] else parties[name]
            with view_model.using() as editor:
                corrections = scenarios.with_party(inputs.corrections, speaker, correction)
                editor.correct("correcting the party", corrections)

    def withdraw_corrections(self) -> None:
        with self._view_model.using() as editor:
            editor.correct("withdrawing the corrections", Corrections())

    def swap_sides(self) -> None:
        with self._view_model.using() as editor:
            editor.swap(not editor.outcome.inputs.is_swapped)

    def check_strengths(self) -> None:
        with on_first_use():
            from core.debates.whatif.checking import StrengthCheck, check_strengths

        def report(check: StrengthCheck) -> None:
            title, details = "Check on other debates", "\n\n".join(check.paragraphs)
            dialogs.report(
                self._parent, title, "Your strengths, on debates that you have not opened", details
            )

        view_model = self._view_model
        view_model.finish()
        request, opened = AnalysisRequest.behind(view_model.outcome), view_model.editor.opened
        view_model.session.run("Checking", check_strengths, request, set(opened), on_done=report)

    def tune_on_all(self) -> None:
        if not (unopened := self._view_model.editor.unopened):
            self._view_model.session.notify("The sliders already show every debate with votes.")
        elif dialogs.confirm(
            self._parent,
            f"Show {counted(len(unopened), 'more debate')} on the sliders?",
            "They will count as opened, so none will be left to check your strengths on. "
            "This can't be undone.",
            "Show them",
        ):
            with self._view_model.using() as editor:
                editor.mark_opened(*unopened)

    def new_scenario(self) -> None:
        question = "Name it. It starts from the scenario on view, and is saved as you edit it."
        start = scenarios.free_name(self._view_model.editor.work)
        if (name := dialogs.text(self._parent, "New scenario", question, start)) is not None:
            with self._view_model.using() as editor:
                editor.copy_scenario(name)

    def rename_scenario(self) -> None:
        if (current := self._view_model.editor.work.current) is None:
            self.new_scenario()
            return
        name = dialogs.text(self._parent, "Rename the scenario", "Name", current)
        if name is not None:
            with self._view_model.using() as editor:
                editor.rename_scenario(name)

    def delete_scenario(self) -> None:
        if name := self._view_model.editor.work.current:
            with self._view_model.using() as editor:
                editor.delete_scenario()
                self._view_model.session.notify(f"Deleted “{name}”. Undo brings it back.")

    def _correct(self, citation: Citation, target: str, reading: Reading | None) -> None:
        with self._view_model.using() as editor:
            corrections = citation.read_as(editor.outcome.inputs.corrections, target, reading)
            editor.correct("correcting the reference", corrections)

    def _ask_who(self, title: str, question: str, speakers: Iterable[str]) -> str | None:
        names = {speaker: self._view_model.name(speaker) for speaker in speakers}
        namesakes = Counter(names.values())
        options = {
            name if namesakes[name] == 1 else f"{name} ({speaker})": speaker
            for speaker, name in names.items()
        }
        if not options:
            self._view_model.session.notify("This debate has no other speaker to choose.")
            return None
        return options.get(dialogs.one_of(self._parent, title, question, sorted(options)) or "")


def save_speakers(view_model: DebateViewModel, parent: QWidget, speakers: Sequence[str]) -> None:
    def report(rows: int) -> None:
        view_model.session.notify(f"Wrote {counted(rows, 'speaker')} to {path}.")

    if path := dialogs.file_to_save(parent, "Export the speakers", "speakers"):
        request, scenario = AnalysisRequest.behind(view_model.outcome), _scenario_name(view_model)
        view_model.session.ask(export_speakers, request, speakers, path, scenario, on_done=report)


def save_all_speakers(view_model: DebateViewModel, parent: QWidget) -> None:
    """Export the speakers of every debate, under the model and the scenario on view."""
    from core.exporting import Contents, ExportOptions, export

    view_model.finish()
    session = view_model.session
    options = ExportOptions(scenario=_scenario_name(view_model), model=view_model.editor.model)
    if path := dialogs.file_to_save(parent, "Export the speakers of all debates", "speakers"):
        session.run("Exporting", export, Contents.SPEAKERS, path, options, on_done=session.notify)


def save_graph(view_model: DebateViewModel, parent: QWidget) -> None:
    """Export the graph as a figure, with the lanes that are on view."""
    from core.debates.whatif.cutting import FigureRequest
    from core.exporting import export_debate_figure

    view_model.finish()
    session, editor = view_model.session, view_model.editor
    request = FigureRequest(
        editor.debate, editor.work.current, editor.model, view_model.by_true_party
    )
    if target := figure_target(parent, f"debate {editor.debate}"):
        session.run("Exporting", export_debate_figure, request, *target, on_done=session.notify)


def _scenario_name(view_model: DebateViewModel) -> str:
    return view_model.editor.work.current or AS_TRAINED_NAME
