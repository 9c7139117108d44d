"""Editing the scenarios of one debate at a time, with undo, and what each edit does."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from core.base.errors import Refusal
from core.debates.debate import ListedDebate, Side, Transcript
from core.debates.finding import (
    find_scenario,
    graph_of,
    listed_debates,
    no_predictions,
    stance_runs,
)
from core.debates.graph import DebateGraph, Scenario
from core.debates.store import graphs
from core.debates.store.debates import load_ground_truth
from core.debates.store.graphs import load_graph
from core.debates.store.scenarios import add_opened, load_work, opened_debates, store_work
from core.debates.whatif import scenarios
from core.debates.whatif.outcome import DebateInputs, Outcome
from core.debates.whatif.parameters import Departure, departures, without
from core.debates.whatif.scenarios import (
    Corrections,
    DebateWork,
    SavedScenario,
    ScenarioEdit,
    ScenarioHistory,
)
from core.models.runs import Run
from core.study.file import Study


class ScenarioEditor:
    run: Run
    debates: list[ListedDebate]
    transcript: Transcript
    _trained: DebateGraph
    _inputs: DebateInputs
    outcome: Outcome
    """The outcome of the debate on view, including any edit that is not yet stored."""

    def __init__(self, study: Study, debate: str, model: str | None = None) -> None:
        """Begin with a debate under the named model, or else under the main one.

        The user has not asked for it, so it is for whoever shows it to `mark_opened`.
        """
        self._study = study
        self.history = ScenarioHistory(load_work(study), partial(store_work, study))
        self._trial = ""
        self._seen = opened_debates(study)
        self.runs = stance_runs(study)
        """The runs of all the models that can be shown."""
        self._use(model, debate)

    @property
    def debate(self) -> str:
        return self._trained.debate

    @property
    def opened(self) -> set[str]:
        """This debate, and those that the user has seen or tuned on at any time before."""
        return {self.debate, *self._seen}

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
        self.mark_opened()
        self.take_labels()
        runs, work = stance_runs(self._study), load_work(self._study)
        debates = listed_debates(self._study, self.model)
        people = (
            graphs.speaker_names(self._study, self.debate),
            load_ground_truth(self._study, self.debate),
        )
        shown = self.transcript.names, self.transcript.ground_truth
        if (debates, runs, work, people) == (self.debates, self.runs, self.work, shown):
            return
        if work != self.work:  # going back from here would undo someone else's edits
            self.history = ScenarioHistory(work, partial(store_work, self._study))
        is_new_main = _main_id(runs) != _main_id(self.runs)
        self.runs, self._trial = runs, ""
        self._use(None if is_new_main else self.model, self.debate)

    def take_labels(self) -> None:
        """Solve again if the labels of the debate's speakers have changed."""
        labels = graphs.fixing_labels(self._study, self.debate, self.model)
        if labels != self._trained.labels:
            self._trained = replace(self._trained, labels=labels)
            votes = self.transcript.ground_truth.votes
            self._inputs = DebateInputs(self._trained, self._inputs.corrections, votes)
            self._solve()

    def use_model(self, model: str) -> None:
        """Show another model's stored graphs, of the same debate if it covers that."""
        self.keep()
        self._use(model, self.debate)

    def open(self, debate: str) -> None:
        self.keep()
        self._open(debate)
        self.mark_opened(debate)

    @property
    def unopened(self) -> list[str]:
        """The debates of the corpus on view that are kept for a check."""
        its = [it for it in self.debates if it.corpus == self.entry.corpus]
        return [it.key for it in its if it.scored and it.key not in self.opened]

    def mark_opened(self, *debates: str) -> None:
        """Remember that the user has seen these. If a job is writing, they are stored later."""
        self._seen |= {*debates, *opened_debates(self._study)}
        with suppress(Refusal), self._study.without_waiting():
            add_opened(self._study, self._seen)

    def try_out(self, description: str, scenario: Scenario) -> None:
        """Solve without storing, for a slider in motion. The whole drag is then one edit."""
        self.outcome = Outcome(self.outcome.inputs, scenario)
        self._trial = description

    def keep(self) -> None:
        """Store what is being tried out, if anything is."""
        description, self._trial = self._trial, ""
        if description:
            sees_votes = any(entry.scored for entry in self.debates)
            after = scenarios.with_part(self.work, self._trained, self.outcome.scenario, sees_votes)
            self._do(description, after)

    def edit(self, description: str, scenario: Scenario) -> None:
        self.keep()
        self.try_out(description, scenario)
        self.keep()

    def remove(self, departure: Departure) -> None:
        self.keep()
        scenario = without(self.work.scenario, self.model, departure)
        self._do("removing an edit", scenarios.with_scenario(self.work, scenario))

    def labels_under(self, model: str) -> dict[str, Side]:
        """Another model's labels for the debate on view, under the same scenario."""
        if (graph := load_graph(self._study, self.debate, model)) is None:
            return {}
        inputs = DebateInputs(graph, self._inputs.corrections, self._inputs.votes)
        return Outcome(inputs, self.work.scenario.part(self.debate, model)).sides

    def correct(self, description: str, corrections: Corrections) -> None:
        self.keep()
        self._do(description, scenarios.with_corrections(self.work, self.debate, corrections))

    def swap(self, is_swapped: bool) -> None:
        """Swap the sides of the debate on view, or swap them back."""
        corrections = scenarios.with_swap(self._inputs.corrections, self.model, is_swapped)
        self.correct("swapping the sides" + " back" * (not is_swapped), corrections)

    def use_scenario(self, name: str | None) -> None:
        self.keep()
        self.history.use(name)
        self._solve()

    def copy_scenario(self, name: str) -> None:
        self.keep()
        self._do("making a scenario", scenarios.with_copy(self.work, name))

    def rename_scenario(self, name: str) -> None:
        self.keep()
        self._do("renaming the scenario", scenarios.renamed(self.work, name))

    def delete_scenario(self) -> None:
        self.keep()
        self._do("deleting the scenario", scenarios.without_current(self.work))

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
            self.mark_opened(self.debate)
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
        self.debates = listed_debates(self._study, self.run.model.name)
        ready = [entry.key for entry in self.debates if entry.speakers]
        self._open(debate if debate in ready or not ready else ready[0])

    def _open(self, debate: str) -> None:
        self._trained = graph = graph_of(self._study, debate, self.run.model.name)
        self.transcript = graphs.transcript(self._study, debate)
        self._inputs = DebateInputs(
            graph, self.work.corrections_of(debate), self.transcript.ground_truth.votes
        )
        self._solve()

    def _solve(self) -> None:
        corrections = self.work.corrections_of(self.debate)
        # A corrected reference makes the run stale, and undoing it makes it current again.
        self.run = next((it for it in stance_runs(self._study) if it.id == self.run.id), self.run)
        if corrections != self._inputs.corrections:
            self._inputs = DebateInputs(self._trained, corrections, self._inputs.votes)
        scenario = self.work.scenario.part(self.debate, self._trained.model)
        self.outcome = Outcome(self._inputs, scenario)


def in_view(debates: Iterable[ListedDebate], opened: Collection[str]) -> list[ListedDebate]:
    """The debates in which the effect of an edit may be shown. The others are kept for a check."""
    return [it for it in debates if it.speakers and (it.key in opened or not it.scored)]


def _main_id(runs: list[Run]) -> int | None:
    return next((run.id for run in runs if run.is_main), None)


@dataclass(frozen=True)
class ScenarioDifference:
    """One scenario against another, on the same speakers."""

    gain: int | None
    """How many more count as right. None if no debate that differs has votes."""
    changed_sides: Mapping[str, Sequence[str]]
    """The speakers who are pinned in neither, by debate."""


@dataclass(frozen=True)
class ScenarioEffects:
    edits: Mapping[Departure, ScenarioDifference]
    """For each edit, how the scenario differs from itself without that edit."""
    whole: ScenarioDifference
    names: Mapping[str, Mapping[str, str]]
    """By debate and speaker."""


def scenario_effects(
    study: Study, work: DebateWork, model: str, other: str | None = None
) -> ScenarioEffects:
    """The current scenario's effects in the debates in view, against `other` or as trained."""
    scenario, rival = work.scenario, find_scenario(study, work, other)
    debates = [it.key for it in in_view(listed_debates(study, model), opened_debates(study))]
    solved: dict[str, Outcome] = {}

    def outcome(debate: str) -> Outcome:
        if debate not in solved:
            graph, votes = graph_of(study, debate, model), load_ground_truth(study, debate).votes
            inputs = DebateInputs(graph, work.corrections_of(debate), votes)
            solved[debate] = Outcome(inputs, scenario.part(debate, model))
        return solved[debate]

    def against(before: SavedScenario) -> ScenarioDifference:
        gains, changed = [], {}
        for debate in debates:
            if (part := before.part(debate, model)) == scenario.part(debate, model):
                continue
            now = outcome(debate)
            then, pins = Outcome(now.inputs, part), {*part.pins, *now.scenario.pins}
            gains += [now.tally.right - then.tally.right] * now.inputs.has_votes
            free = (it for it in now.labels if it not in pins)
            if who := [it for it in free if then.labels[it] is not now.labels[it]]:
                changed[debate] = who
        return ScenarioDifference(sum(gains) if gains else None, changed)

    edits = {it: against(without(scenario, model, it)) for it in departures(scenario, model)}
    whole = against(rival)
    named = {*solved, *(it.debate for it in edits if it.debate)}
    return ScenarioEffects(edits, whole, {it: graphs.speaker_names(study, it) for it in named})
