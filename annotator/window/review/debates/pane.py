"""The debates' side of Review: the debate view or a note on what the study lacks, and its menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window import memory
from annotator.window.commands import EXPORT, VIEW, Command
from annotator.window.importing import commands as importing
from annotator.window.review.debates.actions import save_all_speakers
from annotator.window.review.debates.graph.view import MOST_ZOOM, ZOOM_STEP
from annotator.window.review.debates.view import VIEWS, DebateView
from annotator.window.review.debates.view_model import SpeakerSelection
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import column, holder
from annotator.window.widgets.empty import OrEmpty
from core.base.wording import counted
from core.debates.debate import ListedDebate, Side
from core.debates.finding import debate_of_speech, listed_debates
from core.debates.labelling import voted_corpora
from core.debates.predicting import predict_stance
from core.debates.stance.registry import STANCE_MODELS, model_title
from core.debates.whatif.editor import ScenarioEditor
from core.debates.whatif.evidence import Citation
from core.debates.whatif.scenarios import Reading

DEBATE = "&Debate"


class DebatePane(QWidget):
    speech_chosen = Signal(int)
    speaker_left = Signal()
    sentence_chosen = Signal(int)
    edited = Signal()
    commands_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._memory_key = f"debates/{session.study.uid}"
        self.view: DebateView | None = None
        self._search_text = ""
        self._slot = column()
        self._or_empty = OrEmpty(holder(self._slot), session.runner)
        self.setLayout(column(self._or_empty))

    def refresh(self) -> None:
        debates = listed_debates(self._session.study)
        ready = [entry for entry in debates if entry.speakers]
        if not ready:
            self._show_what_is_missing(debates)
            return
        self._or_empty.show_content()
        if self.view is None:
            self._build(self._first_to_show(ready))
        else:
            self.view.view_model.revision += 1
            with self.view.view_model.using() as editor:
                editor.catch_up()
            self.reread_labels()
        if self._search_text:  # there may be new speeches to find
            self.search(self._search_text)

    def reread_labels(self) -> None:
        """After a sentence is corrected, only the transcript has anything new to show."""
        if self.view:
            self.view.card.transcript.reread()

    def commands(self) -> list[Command]:
        return debate_commands(self.view) if self.view else []

    def undo(self) -> None:
        if self.view and self.view.labelling.speaker:
            self.view.labelling.undo()
        else:
            self._step(ScenarioEditor.undo, "Undid")

    def redo(self) -> None:
        self._step(ScenarioEditor.redo, "Redid")

    def search(self, text: str) -> None:
        self._search_text = text
        if self.view:
            self.view.view_model.search(text)

    def show_speech(self, document_id: int) -> None:
        debate = debate_of_speech(self._session.study, document_id)
        if not (self.view and debate):
            return
        view_model = self.view.view_model
        view_model.go_to(debate)
        for turn in view_model.editor.transcript.turns:
            if turn.document_id == document_id:
                view_model.select(SpeakerSelection(turn.speaker))
                self.view.card.bring_up(self.view.card.transcript)
                self.view.card.transcript.start_at(document_id)

    def show_errors(self, model: str) -> None:
        """Open the debate in which that model, as trained, has most errors, at one of them."""
        if not (view := self.view):
            return
        if not (view.choosers.has_run(model) or model in STANCE_MODELS):
            self._session.notify(f"“{model}” has been removed since it was evaluated.")
        elif view.choosers.has_run(model) or dialogs.confirm(
            self,
            f"Run {model_title(model)} to see its errors?",
            "The other models' graphs and your edits are kept.",
            "Run",
        ):
            view.choosers.use_model(model, then=view.show_errors)

    def export_table(self) -> None:
        if self.view:
            self.view.export_table()

    def _step(self, step: Callable[[ScenarioEditor], str | None], verb: str) -> None:
        if self.view:
            with self.view.view_model.using() as editor:
                if description := step(editor):
                    self._session.notify(f"{verb} {description}.")

    def _build(self, debate: str) -> None:
        self.view = view = DebateView(self._session, debate)
        view.speech_chosen.connect(self.speech_chosen)
        view.speaker_left.connect(self.speaker_left)
        view.card.transcript.sentence_chosen.connect(self.sentence_chosen)
        view.view_model.edited.connect(self.edited)
        view.view_model.opened.connect(
            lambda key: memory.settings().setValue(self._memory_key, key)
        )
        self._slot.addWidget(view)
        self.setFocusProxy(view.graph)
        self.commands_changed.emit()

    def _first_to_show(self, ready: list[ListedDebate]) -> str:
        """The debate that was open last, or else the largest one that has errors."""
        last = memory.settings().value(self._memory_key)
        return max(ready, key=lambda it: (it.key == last, it.wrong > 0, it.speakers)).key

    def _show_what_is_missing(self, debates: list[ListedDebate]) -> None:
        session = self._session
        if debates and not voted_corpora(session.study):
            self._or_empty.show_empty(
                f"{counted(len(debates), 'debate')}, with no votes to learn from",
                "Draw their graphs and label a few speakers, and the cut gives the rest a side.",
                ("Draw the graphs", self._predict),
            )
        elif debates:
            self._or_empty.show_empty(
                f"{counted(len(debates), 'debate')}, not yet predicted",
                "The model learns from debates with votes, and predicts each from the others.",
                ("Predict who supports", self._predict),
            )
        else:
            self._or_empty.show_empty(
                "No debates yet",
                "Import ConVote, or a table with the columns debate, speaker and text.",
                ("Import debates…", lambda: importing.import_files(session, self)),
                ("Download ConVote", lambda: importing.import_convote(session, self)),
            )

    def _predict(self) -> None:
        notify = self._session.notify
        self._session.run(
            "Predicting stance", predict_stance, on_done=lambda it: notify(it.summary)
        )


def debate_commands(view: DebateView) -> list[Command]:
    card = view.card
    edits, choosers, zoom = view.edits, view.choosers, view.graph.zoom_by

    labelling = view.labelling

    def withdraw_label() -> None:
        labelling.withdraw(view.view_model.selection.speaker)

    def correct(run: Callable[[Citation], None]) -> None:
        if citation := card.evidence.citations.current():
            run(citation)
            view.view_model.evidence_wanted.emit()
        else:
            view.view_model.session.notify("Choose a link with a reference behind it first.")

    def read_as(reading: Reading) -> None:
        correct(partial(edits.read_as, reading=reading))

    def show_view(name: str) -> None:
        view.views.setCurrentIndex(VIEWS.index(name))
        view.view_model.graph_wanted.emit()

    def switch_tabs() -> None:
        is_reading = card.transcript.isVisible()
        card.bring_up(card.evidence if is_reading else card.transcript)

    def switch_extent() -> None:
        card.bring_up(card.transcript)
        card.whole_debate.toggle()

    groups = [
        [
            Command(DEBATE, "Next Debate", partial(choosers.step, 1), "Ctrl+]"),
            Command(DEBATE, "Previous Debate", partial(choosers.step, -1), "Ctrl+["),
            Command(DEBATE, "All Debates", choosers.all_debates.click, "Ctrl+Shift+A"),
            Command(DEBATE, "Next to Check", view.check_next, "Ctrl+J"),
            Command(DEBATE, "Next Wrong Speaker", view.go_to_next_error, "Ctrl+Shift+J"),
        ],
        [
            Command(DEBATE, "Label Speakers", labelling.label_speakers, "Ctrl+Shift+L"),
            Command(DEBATE, "Label This Speaker", labelling.label_selected),
            Command(DEBATE, "Check the Accuracy", labelling.check),
            Command(DEBATE, "Withdraw This Speaker's Label", withdraw_label),
            Command(DEBATE, "Withdraw This Debate's Labels…", labelling.withdraw),
            Command(DEBATE, "State the Question…", labelling.state_question),
            Command(DEBATE, "Learn From Another Corpus…", labelling.borrow),
        ],
        [
            Command(DEBATE, "Pin to Support", partial(edits.pin, Side.SUPPORT), "Ctrl+Right"),
            Command(DEBATE, "Pin to Oppose", partial(edits.pin, Side.OPPOSE), "Ctrl+Left"),
            Command(DEBATE, "Unpin", partial(edits.pin, None), "Ctrl+U"),
            Command(DEBATE, "Add a Link…", edits.add_link, "Ctrl+L"),
            Command(DEBATE, "Switch the Link Off or Back", edits.switch_link),
            Command(DEBATE, "Reset", edits.reset),
        ],
        [
            Command(DEBATE, "This Reference Agrees", partial(read_as, Reading.AGREES)),
            Command(DEBATE, "This Reference Disagrees", partial(read_as, Reading.DISAGREES)),
            Command(DEBATE, "This Is No Reference", partial(read_as, Reading.NO_REFERENCE)),
            Command(DEBATE, "This Reference Means Someone Else…", partial(correct, edits.redirect)),
            Command(DEBATE, "Correct the Party…", edits.correct_party),
            Command(DEBATE, "Swap the Sides, or Swap Back", edits.swap_sides),
            Command(DEBATE, "Withdraw This Debate's Corrections", edits.withdraw_corrections),
        ],
        [
            Command(DEBATE, "Edit the Speaker…", card.person.edit),
            Command(DEBATE, "Edit the Debate's Details…", card.details.edit),
        ],
        [
            Command(DEBATE, "New Scenario…", edits.new_scenario),
            Command(DEBATE, "Name the Scenario…", edits.rename_scenario, "Ctrl+S"),
            Command(DEBATE, "Delete the Scenario", edits.delete_scenario),
            Command(DEBATE, "Check on Other Debates", edits.check_strengths),
            Command(DEBATE, "Tune on All Debates…", edits.tune_on_all),
            Command(DEBATE, "Next Model", choosers.next_model, "F9"),
        ],
        [
            Command(VIEW, "Speakers in Lanes", partial(show_view, "Lanes"), "F5"),
            Command(VIEW, "Speakers on Springs", partial(show_view, "Springs"), "F6"),
            Command(VIEW, "Speakers in a Table", partial(show_view, "Table"), "F7"),
            Command(VIEW, "True or Predicted Parties", view.graph.true_parties.click, "Shift+F5"),
            Command(VIEW, "Evidence or Transcript", switch_tabs, "F8"),
            Command(VIEW, "Whole Debate or One Speaker", switch_extent, "Shift+F8"),
            Command(VIEW, "The Speaker's Card", partial(card.bring_up, card.person)),
            Command(VIEW, "The Debate's Details", partial(card.bring_up, card.details)),
            Command(VIEW, "The Scenario's Edits", partial(card.bring_up, card.scenario_edits)),
            Command(VIEW, "Zoom In", partial(zoom, ZOOM_STEP), "Ctrl+=", repeats=True),
            Command(VIEW, "Zoom Out", partial(zoom, 1 / ZOOM_STEP), "Ctrl+-", repeats=True),
            Command(VIEW, "Whole Graph", partial(zoom, 1 / MOST_ZOOM), "Ctrl+0"),
        ],
        [
            Command(EXPORT, "This debate's speakers", view.export_speakers),
            Command(
                EXPORT,
                "The speakers of all debates, in this scenario",
                partial(save_all_speakers, view.view_model, view),
            ),
            Command(EXPORT, "This debate's graph, as a figure", view.export_graph),
        ],
    ]
    return [
        replace(command, starts_group=not index)
        for group in groups
        for index, command in enumerate(group)
    ]
