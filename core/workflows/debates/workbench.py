"""A reviewer's sitting: one debate on view, edited with undo, and stored edit by edit."""

from functools import partial

from core.records.errors import Refusal
from core.records.graph import Scenario, StanceModel
from core.records.scenarios import Corrections, DebateWork
from core.records.transcripts import ListedDebate, Transcript
from core.stance.whatif import edits
from core.stance.whatif.history import Edit, History
from core.stance.whatif.outcome import Case, Outcome
from core.study import transcripts
from core.study.file import Study
from core.study.runs import RunKind, current_run
from core.study.scenarios import load_work, store_work
from core.workflows.debates.finding import graph_of


class Workbench:
    transcript: Transcript
    outcome: Outcome
    """Of the debate on view, with whatever is being tried out."""

    def __init__(self, study: Study, debate: str) -> None:
        self._study = study
        self.debates = transcripts.listed_debates(study)
        self.run = current_run(study, RunKind.STANCE)
        self.history = History(load_work(study), partial(store_work, study))
        self._trial = ""
        self._open(debate)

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
    def model(self) -> StanceModel:
        return self._trained.model

    @property
    def knows_parties(self) -> bool:
        """Whether the model was given the true parties."""
        return bool(self.run and self.run.settings.get("true_party"))

    @property
    def is_stale(self) -> bool:
        return bool(self.run and self.run.is_stale)

    def catch_up(self) -> None:
        """Take in what a job, a command or another window wrote."""
        debates = transcripts.listed_debates(self._study)
        run, work = current_run(self._study, RunKind.STANCE), load_work(self._study)
        if (debates, run, work) == (self.debates, self.run, self.work):
            return
        if work != self.work:  # going back from here would undo someone else's edits
            self.history = History(work, partial(store_work, self._study))
        self.debates, self.run = debates, run
        ready = [entry.key for entry in debates if entry.speakers]
        self._trial = ""
        self._open(self.debate if self.debate in ready else ready[0])

    def open(self, debate: str) -> None:
        self.keep()
        self._open(debate)

    def try_out(self, description: str, scenario: Scenario) -> None:
        """Solve without storing, for a slider in motion. The whole drag is then one edit."""
        self.outcome = Outcome(self.outcome.case, scenario)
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
        """Returns the edit's description, if there was one to undo."""
        self.keep()
        return self._show(self.history.undo()) if self.history.done else None

    def redo(self) -> str | None:
        self.keep()
        return self._show(self.history.redo()) if self.history.undone else None

    def _do(self, description: str, after: DebateWork) -> None:
        try:
            self.history.do(description, self.debate, after)
        except Refusal:
            self.catch_up()
            raise
        finally:
            self._solve()  # an edit that could not be stored must not stay on view

    def _show(self, edit: Edit) -> str:
        if edit.debate == self.debate:
            self._solve()
        else:
            self._open(edit.debate)
        return edit.description

    def _open(self, debate: str) -> None:
        self._trained = graph = graph_of(self._study, debate)
        self.transcript = transcripts.transcript(self._study, debate)
        self._case = Case(graph, self.work.corrections_of(debate), self.transcript.answers.votes)
        self._solve()

    def _solve(self) -> None:
        corrections = self.work.corrections_of(self.debate)
        if corrections != self._case.corrections:
            self._case = Case(self._trained, corrections, self._case.votes)
        scenario = self.work.scenario.part(self.debate, self._trained.model)
        self.outcome = Outcome(self._case, scenario)
