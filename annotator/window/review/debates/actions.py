"""The edits and exports that a button or a menu starts, with the dialogs that they open first."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from annotator.window.review.debates.view_model import DebateViewModel, SpeakerSelection
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import label
from core.base.imports import on_first_use
from core.base.wording import counted
from core.debates.debate import Side
from core.debates.graph import LinkKind, Scenario, pair
from core.debates.predicting import StanceRun, predict_again, predict_stance
from core.debates.stance.registry import model_title
from core.debates.whatif import scenarios
from core.debates.whatif.analysis import AnalysisRequest
from core.debates.whatif.evidence import Citation
from core.debates.whatif.scenarios import AS_TRAINED_NAME, Corrections, Reading

with on_first_use():
    from core import exporting


class Actions:
    def __init__(self, view_model: DebateViewModel, parent: QWidget) -> None:
        self._view_model = view_model
        self._parent = parent

    def pin(self, side: Side | None) -> None:
        view_model, speaker = self._view_model, self._view_model.selection.speaker
        description = f"{'pinning' if side else 'unpinning'} {view_model.name(speaker)}"
        view_model.edit(description, scenarios.with_pin(view_model.scenario, speaker, side))

    def reset(self) -> None:
        self._view_model.edit("the reset", Scenario())

    def add_link(self) -> None:
        view_model, speaker = self._view_model, self._view_model.selection.speaker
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

    def other_parties(self) -> dict[str, str]:
        """By name, the parties to which the chosen speaker's can be corrected."""
        view_model = self._view_model
        known = {node.party for node in view_model.outcome.inputs.trained.nodes}
        known |= {*view_model.editor.transcript.ground_truth.parties.values()}
        known -= {view_model.outcome.results[view_model.selection.speaker].node.party}
        return {view_model.party_name(party): party for party in known if party}

    def correct_party(self) -> None:
        view_model, speaker = self._view_model, self._view_model.selection.speaker
        inputs, parties = view_model.outcome.inputs, self.other_parties()
        question = f"What is the party of {view_model.name(speaker)}?"
        if name := dialogs.one_of(self._parent, "Correct the party", question, sorted(parties)):
            predicted = inputs.trained.nodes[inputs.builder.places[speaker]].party
            correction = None if parties[name] == predicted else parties[name]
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
        unopened = self._view_model.editor.unopened
        if dialogs.confirm(
            self._parent,
            f"Show {counted(len(unopened), 'more debate')} on the sliders?",
            "They will count as opened, so none will be left to check your strengths on. "
            "This can't be undone.",
            "Show them",
        ):
            with self._view_model.using() as editor:
                editor.mark_opened(*unopened)

    def has_run(self, model: str) -> bool:
        return any(run.model.name == model for run in self._view_model.editor.runs)

    def use_model(self, model: str, then: Callable[[], None] = lambda: None) -> None:
        """Show the model's graphs, after running it if it has none."""
        if self.has_run(model):
            with self._view_model.using() as editor:
                editor.use_model(model)
            then()
        else:
            self.run_model(model, then)

    def run_model(self, model: str, then: Callable[[], None] = lambda: None) -> None:
        editor, session = self._view_model.editor, self._view_model.session

        def finish(run: StanceRun) -> None:
            session.notify(run.summary)
            then()

        title = f"Running {model_title(model)}"
        if self.has_run(model):
            session.run(title, predict_again, model, on_done=finish)
        else:
            true_party = bool(editor.run.settings.get("true_party"))
            session.run(title, predict_stance, model, true_party, on_done=finish)

    def use_scenario(self, name: str | None) -> None:
        with self._view_model.using() as editor:
            editor.use_scenario(name)

    def new_scenario(self) -> None:
        editor = self._view_model.editor
        self._ask_name("New scenario", scenarios.free_name(editor.work), editor.copy_scenario)

    def rename_scenario(self) -> None:
        editor = self._view_model.editor
        self._ask_name("Name the scenario", editor.work.current or "", editor.rename_scenario)

    def delete_scenario(self) -> None:
        with self._view_model.using() as editor:
            name = editor.work.current
            editor.delete_scenario()
            self._view_model.session.notify(f"Deleted “{name}”. Undo brings it back.")

    def save_speakers(self, speakers: Sequence[str]) -> None:
        session, request = (
            self._view_model.session,
            AnalysisRequest.behind(self._view_model.outcome),
        )

        def report(rows: int) -> None:
            session.notify(f"Wrote {counted(rows, 'speaker')} to {path}.")

        if path := dialogs.file_to_save(self._parent, "Export the speakers", "speakers"):
            session.ask(
                exporting.export_speakers, request, speakers, path, self._scenario, on_done=report
            )

    def save_everyone(self) -> None:
        """Export the speakers of every debate, under the model and the scenario on view."""
        self._view_model.finish()
        session, title = self._view_model.session, "Export the speakers of all debates"
        options = exporting.ExportOptions(
            scenario=self._scenario, model=self._view_model.editor.model
        )
        if path := dialogs.file_to_save(self._parent, title, "speakers"):
            contents = exporting.Contents.SPEAKERS
            session.run(
                "Exporting", exporting.export, contents, path, options, on_done=session.notify
            )

    def save_graph(self) -> None:
        """Export the graph with the lanes that are on view, and offer its caption."""
        with on_first_use():
            from core.debates.whatif.cutting import FigureRequest, debate_picture

        def report(said: str) -> None:
            session.notify(said.splitlines()[0])

        view_model = self._view_model
        session, editor = view_model.session, view_model.editor
        view_model.finish()
        request = FigureRequest(
            editor.debate, editor.work.current, editor.model, view_model.by_true_party
        )
        with session.guard():
            text = debate_picture(session.study, request).caption
            if target := dialogs.figure_target(self._parent, f"debate {editor.debate}", text=text):
                session.run(
                    "Exporting", exporting.export_debate_figure, request, *target, on_done=report
                )

    @property
    def _scenario(self) -> str:
        return self._view_model.editor.work.current or AS_TRAINED_NAME

    def _ask_name(self, title: str, start: str, take: Callable[[str], None]) -> None:
        field = QLineEdit(start)
        field.setAccessibleName("Name")
        field.selectAll()
        about = label("It has the edits on view, and is saved as you make more.", "small")
        with self._view_model.using():
            dialogs.form(
                self._parent, title, "Save", field, about, act=lambda: take(field.text().strip())
            )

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
