"""The sentences of a view: first their ids, in order, and then the rows that are on screen."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.records.codebook import Codebook
from core.records.comparisons import ModelComparison
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.models import Purpose, Task
from core.reporting.tables import ErrorsLink
from core.review.filters import Cell, ModelChoice, Order, SentenceFilter, Show
from core.review.sentences import ListedSentence
from core.study import sentence_list, sentence_rows
from core.study.corrections import tag_counts
from core.study.file import Study
from core.study.predictions import chosen_run, one_run_of_each
from core.study.rounds import all_rounds
from core.workflows.review.closeness import closest_news
from core.workflows.review.groups import group_members
from core.workflows.review.scoring import ScoredView, compare_view, score_view
from core.workflows.review.teaching_order import sentences_to_teach

MOST_SOURCES = 500


@dataclass(frozen=True)
class Listing:
    view: SentenceFilter
    ids: Sequence[int]
    is_whole: bool
    codebook: Codebook
    """That of the predicted and gold labels: the study's, or for articles fact and opinion."""
    classes: tuple[str, ...]
    """The labels that the model can give."""
    standard: Standard
    gold: Mapping[int, str]
    confusion: Mapping[Cell, int]
    """Over every sentence that is scored, whatever the other filters."""
    errors: frozenset[Cell]
    """The cells of the confusion matrix that count as wrong."""
    withheld: int
    unpredicted: int
    """Sentences of the standard that the model has not predicted."""
    comparison: ModelComparison | None
    run_id: int | None


@dataclass(frozen=True)
class FilterOptions:
    """What this study's sentences can be filtered by."""

    topics: list[str]
    sources: list[str]
    tags: dict[str, int]


def list_sentences(study: Study, view: SentenceFilter, most: int | None = None) -> Listing:
    scored = score_view(study, view)
    comparison = compare_view(study, view, scored)
    is_phrase = _is_phrase(study, view.topic)
    if view.show is Show.TEACH:
        ids, is_whole = sentences_to_teach(study, view, scored.run, is_phrase), True
    else:
        runs = one_run_of_each(study) if view.show is Show.DISPUTED else []
        disputed = sentence_list.disputed_sentences(study, runs) if runs else None
        among = _in_all([disputed, *_rankings(study, view, scored, comparison)])
        limit = sentence_list.EVERY if most is None or among is not None else most
        ids = sentence_list.sentence_ids(study, view, scored.run, among, limit, is_phrase, runs)
        if among is not None and view.order is Order.NATURAL:
            ids = _in_all([among, ids]) or []
        is_whole = len(ids) != limit

    return Listing(
        view,
        array("q", ids),  # a list of this length would stall the window while it is unpickled
        is_whole,
        codebook=scored.codebook,
        classes=scored.classes,
        standard=scored.standard,
        gold=scored.gold,
        confusion=Counter(scored.cells.values()),
        errors=scored.errors,
        withheld=sentence_list.count_withheld(study),
        unpredicted=scored.unpredicted,
        comparison=comparison,
        run_id=scored.run.id if scored.run else None,
    )


def load_sentences(
    study: Study, ids: Sequence[int], model: ModelChoice
) -> dict[int, ListedSentence]:
    return sentence_rows.listed_sentences(study, ids, chosen_run(study, model))


def load_labels(study: Study, ids: Sequence[int], model: ModelChoice) -> dict[int, str]:
    return sentence_list.labels_given(study, chosen_run(study, model), list(ids))


def choices(study: Study) -> FilterOptions:
    return FilterOptions(
        sentence_list.topics(study), sentence_list.sources(study, MOST_SOURCES), tag_counts(study)
    )


def view_of(errors: ErrorsLink) -> SentenceFilter:
    """The errors behind a row of the Results page."""
    model = ModelChoice(errors.model, errors.task, Purpose.EVALUATION)
    usual = Level.FINE if errors.task is Task.POLARITY else Level.COARSE
    return SentenceFilter(Show.ERRORS, model, errors.standard, errors.level or usual)


def _rankings(
    study: Study, view: SentenceFilter, scored: ScoredView, comparison: ModelComparison | None
) -> Iterator[list[int]]:
    """What each part of the view that SQL can't answer narrows it to, in its natural order."""
    if view.near_speech is not None:
        yield closest_news(study, view.near_speech)
    if view.cell:
        yield [id for id, cell in scored.cells.items() if cell == view.cell]
    if view.show.needs_gold:
        yield scored.wrong if view.show is Show.ERRORS else list(scored.cells)
    if view.show.needs_second and comparison is None:
        yield []
    elif view.show.needs_second and comparison:
        test, is_first = comparison.test, view.show is Show.ONLY_FIRST_RIGHT
        yield [int(it.id) for it in (test.only_first_right if is_first else test.only_second_right)]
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
    return bool(topic) and any(topic in round.protocol.topics for round in all_rounds(study))
