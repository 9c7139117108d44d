"""What the Models and The papers tabs share: the evaluations, and the choices for the next."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from annotator.window.commands import Command
from annotator.window.job_messages import Request
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import label
from core.downloading import fetch_wordnet
from core.evaluating import EvaluationRequest, evaluate_each
from core.models.runs import ErrorsLink, Task
from core.models.scoring.evaluations import Splitting
from core.models.settings import Settings
from core.results import Scored, TaskResults, study_results

GROUP = "Scores"
_ABOUT_SEED = "The seed decides the folds and the resamples. The same seed gives the same scores."
_LEXICON, _SEED_WORDS = "Score on a Word List…", "Use Your Own Seed Words…"


class Scoring(QObject):
    changed = Signal()

    def __init__(self, session: Session, page: QWidget) -> None:
        super().__init__(page)
        self.session, self._page = session, page
        self.tasks: dict[Task, TaskResults] = {}
        self.refusals: dict[Task, str] = {}
        """Why the latest attempt at a task gave nothing."""
        self.wants_variants = False
        """Whether the papers are on view. Otherwise their methods run only if they did before."""
        self._splits: dict[Task, Splitting] = {}
        """Where none is chosen, the latest evaluation is shown."""
        self._word_lists: dict[str, Path] = {}

    def refresh(self) -> None:
        self.session.ask(study_results, on_done=self._take)

    def scored(self, task: Task) -> Scored | None:
        """The evaluation on the chosen split, and never another under its name."""
        split = self._splits.get(task)
        fitting = (it for it in self.tasks[task].scored[::-1] if not split or it.split == split)
        return next(fitting, None)

    def split(self, task: Task) -> Splitting | None:
        scored = self.scored(task)
        return scored.split if scored else self._splits.get(task)

    def is_due(self, task: Task) -> bool:
        scored = self.scored(task)
        return scored is None or scored.is_stale

    def evaluate(
        self, tasks: Iterable[Task], seed: int | None = None, then: Callable[[], object] = bool
    ) -> None:
        """Evaluate as before, unless another `seed` is given."""

        def done(refusals: dict[Task, str]) -> None:
            for request in requests:
                self.refusals.pop(request.task, None)
            self.refusals |= refusals
            self.changed.emit()
            if not refusals:
                then()

        requests = [self._request(task, seed) for task in tasks]
        self.session.run("Evaluating", evaluate_each, requests, on_done=done)

    def open_errors(self, errors: ErrorsLink) -> None:
        show = partial(self.session.errors_wanted.emit, errors)
        if (scored := self.scored(errors.task)) and scored.has_lost_predictions:
            self.evaluate([errors.task], then=show)
        else:
            show()

    def commands(self, task: Task) -> list[Command]:
        """The ways to evaluate a task."""
        results = self.tasks[task]

        def on(split: Splitting) -> Command:
            return Command(
                GROUP,
                split.phrase.capitalize(),
                partial(self._choose_split, task, split),
                applies=lambda: results.has_fixed_split,
                is_chosen=lambda: self.split(task) is split,
            )

        def with_list(name: str) -> Command:
            return Command(
                GROUP,
                name,
                partial(self._choose_word_list, name),
                applies=lambda: task is Task.WORDS,
                is_chosen=lambda: name in self._word_lists,
            )

        wordnet = "Download WordNet for Similarity"
        return [
            Command(GROUP, "Evaluate This Task", lambda: self.evaluate([task]), starts_group=True),
            Command(GROUP, "Evaluate with Another Seed…", partial(self._choose_seed, task)),
            *map(on, Splitting),
            *map(with_list, (_LEXICON, _SEED_WORDS)),
            Command(GROUP, wordnet, self._fetch_wordnet, applies=lambda: results.lacks_wordnet),
        ]

    def _take(self, results: list[TaskResults]) -> None:
        if results != list(self.tasks.values()):
            self.tasks = {it.task: it for it in results}
            self.changed.emit()

    def _request(self, task: Task, seed: int | None) -> EvaluationRequest:
        scored = self.scored(task)
        settings = Settings(seed=scored.seed if scored and seed is None else seed or 0)
        if task is not Task.WORDS:
            with_variants = self.wants_variants or bool(scored and scored.has_variants)
            return EvaluationRequest(task, self.split(task), settings, None, with_variants)
        settings = replace(settings, seed_words=self._word_lists.get(_SEED_WORDS))
        return EvaluationRequest(task, None, settings, self._word_lists.get(_LEXICON))

    def _choose_split(self, task: Task, split: Splitting) -> None:
        self._splits[task] = split
        self.changed.emit()
        if not self.scored(task):
            self.evaluate([task])

    def _choose_seed(self, task: Task) -> None:
        seed = QSpinBox(maximum=2**31 - 1)
        seed.setAccessibleName("Seed")
        seed.setValue(self._request(task, None).settings.seed)
        about = label(_ABOUT_SEED, wrap=True)
        if dialogs.form(self._page, "Evaluate with another seed", "Evaluate", about, seed):
            self.evaluate([task], seed.value())

    def _choose_word_list(self, name: str) -> None:
        """Ask for a list, or drop the one in use. Two files, one for each side, are a folder."""
        if not self._word_lists.pop(name, None):
            paths = dialogs.files_to_open(self._page, "A list of positive and negative words")
            if not paths:
                return
            self._word_lists[name] = paths[0].parent if len(paths) > 1 else paths[0]
        self.evaluate([Task.WORDS])

    def _fetch_wordnet(self) -> None:
        request = Request(fetch_wordnet, None, with_progress=True)
        self.session.runner.start("Downloading WordNet", request, lambda _: self.refresh())
