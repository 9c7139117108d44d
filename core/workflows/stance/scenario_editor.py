"""Editing the scenarios of one debate at a time, with undo. Each edit is stored at once."""

from functools import partial

from core.records.debates import Side
from core.records.errors import Refusal
from core.records.graph import Scenario
from core.records.models import Run
from core.records.scenarios import Corrections, DebateWork
from core.records.transcripts import ListedDebate, Transcript
from core.stance.whatif import edits
from core.stance.whatif.departures import Departure, without
from core.stance.whatif.history import ScenarioEdit, ScenarioHistory
from core.stance.whatif.outcome import DebateInputs, Outcome
from core.study import transcripts
from core.study.debates import load_answers
from core.study.file import Study
from core.study.graphs import load_graph
from core.study.scenarios import load_work, store_work
from core.workflows.stance.finding import graph_of, no_predictions, stance_runs


class ScenarioEditor:
    run: Run
    debates: list[ListedDebate]
    transcript: Transcript
    outcome: Outcome
    """The outcome of the debate on view, including any edit that is not yet stored."""

    def __init__(self, study: Study, debate: str, model: str | None = None) -> None:
        """Open a debate under the named model, or else under the main one."""
        self._study = study
        self.history = ScenarioHistory(load_work(study), partial(store_work, study))
        self._trial = ""
        self.runs = stance_runs(study)
        """The runs of all the models that can be shown."""
        self._use(model, debate)

    @property
    def debate(self) -> str:
        return self._trained.debate

    @property
    def entry(self) -> ListedDebate:
        return next(entry for entry in self.debates if entry.key == self.debate)

    @property
    def work(self) -> DebateWork:
        return self.history.work

    @property
    def model(self) -> str:
        return self._trained.model

    @property
    def knows_parties(self) -> bool:
        """Whether the model was given the true parties."""
        return self._trained.has_true_parties

    def catch_up(self) -> None:
        """Take in what a job, a command or another window wrote. A new main model is shown."""
        runs, work = stance_runs(self._study), load_work(self._study)
        debates = transcripts.listed_debates(self._study, self.model)
        people = transcripts.names(self._study, self.debate), load_answers(self._study, self.debate)
        shown = self.transcript.names, self.transcript.answers
        if (debates, runs, work, people) == (self.debates, self.runs, self.work, shown):
            return
        if work != self.work:  # going back from here would undo someone else's edits
            self.history = ScenarioHistory(work, partial(store_work, self._study))
        is_new_main = _main_id(runs) != _main_id(self.runs)
        self.runs, self._trial = runs, ""
        self._use(None if is_new_main else self.model, self.debate)

    def use_model(self, model: str) -> None:
        """Show another model's stored graphs, of the same debate if it covers that."""
        self.keep()
        self._use(model, self.debate)

    def open(self, debate: str) -> None:
        self.keep()
        self._open(debate)

    def try_out(self, description: str, scenario: Scenario) -> None:
        """Solve without storing, for a slider in motion. The whole drag is then one edit."""
        self.outcome = Outcome(self.outcome.inputs, scenario)
        self._trial = description

    def keep(self) -> None:
        """Store what is being tried out, if anything is."""
        description, self._trial = self._trial, ""
        if description:
            sees_votes = any(entry.scored for entry in self.debates)
            after = edits.with_part(self.work, self._trained, self.outcome.scenario, sees_votes)
            self._do(description, after)

    def edit(self, description: str, scenario: Scenario) -> None:
        self.keep()
        self.try_out(description, scenario)
        self.keep()

    def remove(self, departure: Departure) -> None:
        self.keep()
        scenario = without(self.work.scenario, self.model, departure)
        self._do("removing an edit", edits.with_scenario(self.work, scenario))

    def labels_under(self, model: str) -> dict[str, Side]:
        """Another model's labels for the debate on view, under the same scenario."""
        if (graph := load_graph(self._study, self.debate, model)) is None:
            return {}
        inputs = DebateInputs(graph, self._inputs.corrections, self._inputs.votes)
        return Outcome(inputs, self.work.scenario.part(self.debate, model)).labels

    def correct(self, description: str, corrections: Corrections) -> None:
        self.keep()
        self._do(description, edits.with_corrections(self.work, self.debate, corrections))

    def use_scenario(self, name: str | None) -> None:
        self.keep()
        self.history.use(name)
        self._solve()

    def copy_scenario(self, name: str) -> None:
        self.keep()
        self._do("making a scenario", edits.with_copy(self.work, name))

    def rename_scenario(self, name: str) -> None:
        self.keep()
        self._do("renaming the scenario", edits.renamed(self.work, name))

    def delete_scenario(self) -> None:
        self.keep()
        self._do("deleting the scenario", edits.without_current(self.work))

    def undo(self) -> str | None:
        """Undo the last edit and return its description, or None if there is nothing to undo."""
        self.keep()
        return self._show(self.history.undo()) if self.history.done else None

    def redo(self) -> str | None:
        self.keep()
        return self._show(self.history.redo()) if self.history.undone else None

    def _do(self, description: str, after: DebateWork) -> None:
        try:
            self.history.do(description, self.debate, self.model, after)
        except Refusal:
            self.catch_up()
            raise
        finally:
            self._solve()  # an edit that could not be stored must not stay on view

    def _show(self, edit: ScenarioEdit) -> str:
        if (edit.debate, edit.model) == (self.debate, self.model):
            self._solve()
        else:
            self._use(edit.model, edit.debate)
        return edit.description

    def _use(self, model: str | None, debate: str) -> None:
        """Show a model's graph of a debate. If the model has been removed, show the main one's."""
        if not self.runs:
            raise no_predictions(self._study, None)
        self.run = max(self.runs, key=lambda run: (run.model.name == model, run.is_main))
        self.debates = transcripts.listed_debates(self._study, self.run.model.name)
        ready = [entry.key for entry in self.debates if entry.speakers]
        self._open(debate if debate in ready or not ready else ready[0])

    def _open(self, debate: str) -> None:
        self._trained = graph = graph_of(self._study, debate, self.run.model.name)
        self.transcript = transcripts.transcript(self._study, debate)
        self._inputs = DebateInputs(
            graph, self.work.corrections_of(debate), self.transcript.answers.votes
        )
        self._solve()

    def _solve(self) -> None:
        corrections = self.work.corrections_of(self.debate)
        if corrections != self._inputs.corrections:
            self._inputs = DebateInputs(self._trained, corrections, self._inputs.votes)
        scenario = self.work.scenario.part(self.debate, self._trained.model)
        self.outcome = Outcome(self._inputs, scenario)


def _main_id(runs: list[Run]) -> int | None:
    return next((run.id for run in runs if run.is_main), None)
