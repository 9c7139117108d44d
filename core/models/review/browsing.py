"""The sentences of a view: their ids, the rows on screen, and the models on offer."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Standard
from core.coding.store.codebook import load_question
from core.coding.store.judgments import has_gold
from core.coding.store.rounds import all_plans, drawn_by_likeness
from core.corpus.documents import DocumentKind
from core.corpus.store.columns import kinds_held
from core.corpus.store.documents import count_sentences
from core.models.choosing import compared_specs, spec_to_retrain
from core.models.listing import cautions
from core.models.predictions import Prediction
from core.models.registry import Need
from core.models.review.closeness import closest_news
from core.models.review.errors import ScoredView, compare_view, group_members, score_view
from core.models.review.teaching_order import sentences_to_teach
from core.models.review.view import Cell, ListedSentence, Order, Show, View
from core.models.runs import MAIN_MODEL, ErrorsLink, ModelChoice, Purpose, Run, Task
from core.models.scoring.comparisons import ModelComparison
from core.models.store import sentence_list, sentence_rows
from core.models.store.corrections import corrected_labels, tag_counts
from core.models.store.predictions import chosen_run, one_run_of_each, predictions_of
from core.models.store.runs import current_runs
from core.study.file import Study

MOST_SOURCES = 500


@dataclass(frozen=True)
class Listing:
    view: View
    ids: Sequence[int]
    is_whole: bool
    question: Question
    """That of the predicted and gold labels: the study's, or for articles fact and opinion."""
    classes: tuple[str, ...]
    """The labels that the model can give."""
    standard: Standard
    ignored_rulings: int
    """Rulings that give a sentence another label than this standard does, or one that it lacks."""
    gold: Mapping[int, str]
    confusion: Mapping[Cell, int]
    """Over every sentence that is scored, whatever the other filters."""
    is_by_label: bool
    """Whether `confusion` has what was found, missed and added of each label."""
    error_rate: float
    cautions: Sequence[str]
    withheld: int
    unpredicted: int
    """Sentences of the standard that the model has not predicted."""
    comparison: ModelComparison | None
    run_id: int | None

    @property
    def errors(self) -> set[Cell]:
        return {cell for cell in self.confusion if cell.is_error}


@dataclass(frozen=True)
class FilterOptions:
    """What this study's sentences can be filtered by."""

    topics: list[str]
    sources: list[str]
    tags: dict[str, int]


def list_sentences(study: Study, view: View, most: int | None = None) -> Listing:
    scored = score_view(study, view)
    run, comparison = scored.run, compare_view(study, view, scored)
    is_phrase = _is_phrase(study, view.topic)
    if view.show is Show.TEACH:
        ids, is_whole = sentences_to_teach(study, view, run, is_phrase), True
    else:
        runs = one_run_of_each(study) if view.show is Show.DISPUTED else []
        disputed = sentence_list.disputed_sentences(study, runs) if runs else None
        among = _in_all([disputed, *_rankings(study, view, scored, comparison)])
        limit = sentence_list.EVERY if most is None or among is not None else most
        ids = sentence_list.sentence_ids(study, view, run, among, limit, is_phrase, runs)
        if among is not None and view.order is Order.NATURAL:
            ids = _in_all([among, ids]) or []
        is_whole = len(ids) != limit

    return Listing(
        view,
        array("q", ids),  # a list of this length would stall the window while it is unpickled
        is_whole,
        question=scored.gold.question,
        classes=scored.classes,
        standard=scored.standard,
        ignored_rulings=scored.ignored_rulings,
        gold=scored.gold.labels,
        confusion=Counter(it for cell in scored.cells.values() for it in scored.counted_in(cell)),
        is_by_label=scored.is_by_label,
        error_rate=len(scored.wrong) / (len(scored.cells) or 1),
        cautions=cautions(study, run.model) if run and not view.model.of_articles else (),
        withheld=sentence_list.count_withheld(study),
        unpredicted=scored.unpredicted,
        comparison=comparison,
        run_id=run.id if run else None,
    )


def load_sentences(
    study: Study, ids: Sequence[int], model: ModelChoice
) -> dict[int, ListedSentence]:
    return sentence_rows.listed_sentences(study, ids, chosen_run(study, model))


def preparing_to_load(study: Study) -> Iterator[None]:
    """Read ahead, a part at each step, what would stall the first `load_sentences`."""
    yield
    for _ in drawn_by_likeness(study):
        yield


def load_labels(study: Study, ids: Sequence[int], model: ModelChoice) -> dict[int, str]:
    return sentence_list.labels_given(study, chosen_run(study, model), list(ids))


def choices(study: Study) -> FilterOptions:
    return FilterOptions(
        sentence_list.topics(study), sentence_list.sources(study, MOST_SOURCES), tag_counts(study)
    )


def view_of(errors: ErrorsLink) -> View:
    """The errors of a model as it was evaluated, or of the main model as it is now."""
    purpose = Purpose.EVALUATION if errors.model else Purpose.PREDICTION
    model = ModelChoice(errors.model, errors.task, purpose)
    usual = Level.FINE if errors.task is Task.POLARITY else Level.COARSE
    return View(Show.ERRORS, model, errors.standard, errors.level or usual)


def _rankings(
    study: Study, view: View, scored: ScoredView, comparison: ModelComparison | None
) -> Iterator[list[int]]:
    """What each part of the view that SQL can't answer narrows it to, in its natural order."""
    if view.spoken:
        yield list(sentence_list.spoken_sentences(study, view.spoken))
    if view.near:
        yield closest_news(study, view.near)
    if view.cell:
        yield [id for id, cell in scored.cells.items() if view.cell in scored.counted_in(cell)]
    if view.show.needs_gold:
        yield scored.wrong if view.show is Show.ERRORS else list(scored.cells)
    if view.show.needs_second and comparison is None:
        yield []
    elif view.show.needs_second and comparison:
        is_first = view.show is Show.ONLY_FIRST_RIGHT
        yield list(comparison.only_first_right if is_first else comparison.only_second_right)
    if view.group:
        yield sorted(group_members(study, view, scored.cells))


def _in_all(lists: Iterable[list[int] | None]) -> list[int] | None:
    """The ids that are in every list, in the order of the first. None stands for every sentence."""
    given = [each for each in lists if each is not None]
    if not given:
        return None
    shared = set(given[0]).intersection(*given[1:])
    return [id for id in given[0] if id in shared]


def _is_phrase(study: Study, topic: str) -> bool:
    """A round can also be drawn across the values of a column, which are no phrases to look for."""
    return bool(topic) and any(topic in round.protocol.topics for round in all_plans(study))


@dataclass(frozen=True)
class PredictionStatus:
    sentences: int
    has_speeches: bool
    has_gold: bool
    question: Question
    corrected: frozenset[int]
    model: str | None
    """The main one, if there are any predictions."""
    stale: frozenset[ModelChoice]
    """The choices whose predictions are out of date."""
    choices: tuple[ModelChoice, ...]
    """Whose predictions can be listed, the main model's first."""
    needs_labels: bool
    """Whether the model that Aisle would run has to learn the codebook from the study."""

    @property
    def corrections(self) -> int:
        return len(self.corrected)

    def nearest(self, wanted: ModelChoice) -> ModelChoice:
        """The nearest available choice: the same model's other run, or else the main model."""
        names = {self.model, *(each.name for each in self.choices)}
        if wanted in self.choices or (wanted.task is Task.POLARITY and wanted.name in names):
            return wanted
        whole = ModelChoice(wanted.name, wanted.task)
        return whole if whole in self.choices else MAIN_MODEL

    def comparable_with(self, first: ModelChoice) -> list[ModelChoice]:
        """The other models of its task, each once: by its run over the study, if it has one."""
        main = self.model if first.task is Task.SENTENCES else None
        others: dict[str | None, ModelChoice] = {}
        for each in self.choices:
            if each.task is first.task and (name := each.name or main) != (first.name or main):
                others.setdefault(name, each)
        return list(others.values())


def prediction_status(study: Study) -> PredictionStatus:
    runs = _runs_by_choice(study)
    return PredictionStatus(
        sentences=count_sentences(study),
        has_speeches=DocumentKind.SPEECH in kinds_held(study),
        has_gold=has_gold(study),
        question=load_question(study),
        corrected=frozenset(corrected_labels(study)),
        model=runs[MAIN_MODEL].model.name if MAIN_MODEL in runs else None,
        stale=frozenset(choice for choice, run in runs.items() if run.is_stale),
        choices=tuple(dict.fromkeys([MAIN_MODEL, *runs])),
        needs_labels=Need.LABELS in spec_to_retrain(study).needs,
    )


def _runs_by_choice(study: Study) -> dict[ModelChoice, Run]:
    tasks = [Task.SENTENCES, Task.POLARITY, Task.DOCUMENTS]
    runs = current_runs(study, *tasks)
    runs.sort(key=lambda run: (tasks.index(run.model.task), run.purpose is Purpose.EVALUATION))

    def choice(run: Run) -> ModelChoice:
        is_main = run.is_main and run.model.task is Task.SENTENCES
        return MAIN_MODEL if is_main else ModelChoice(run.model.name, run.model.task, run.purpose)

    return {choice(run): run for run in runs}


def all_predictions_of(study: Study, sentence_id: int) -> tuple[dict[str, Prediction], bool]:
    """What each model says of a sentence, and whether a built-in one has yet to be asked."""
    predicted = predictions_of(study, sentence_id, one_run_of_each(study))
    return predicted, any(
        spec.name not in predicted for spec in compared_specs(study, Task.SENTENCES)
    )
