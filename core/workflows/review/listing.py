"""The sentences of a view: first their ids, in order, and then the rows that are on screen."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.records.judgments import Standard
from core.records.labels import Coarse, Label, Level
from core.records.opinions import POLARITIES
from core.records.results import Errors, Task
from core.records.review import AnyLabel, ListedSentence
from core.records.views import POLARITY_PREFIX, Cell, Classifier, Order, Show, View
from core.study import sentence_list, sentence_rows
from core.study.corrections import tag_counts
from core.study.file import Study
from core.study.rounds import all_rounds
from core.workflows.gold import default_standard, standard_labels
from core.workflows.review.closeness import closest_news

MOST_SOURCES = 500


@dataclass(frozen=True)
class Listing:
    view: View
    ids: Sequence[int]
    is_whole: bool
    standard: Standard
    gold: Mapping[int, AnyLabel]
    confusion: Mapping[Cell, int]
    """Over every sentence that is scored, whatever the other filters."""
    withheld: int


@dataclass(frozen=True)
class Choices:
    """What this study's sentences can be filtered by."""

    classifiers: list[Classifier]
    topics: list[str]
    sources: list[str]
    tags: dict[str, int]


def list_sentences(study: Study, view: View, most: int | None = None) -> Listing:
    standard = view.standard or default_standard(study)
    gold = _gold(study, view, standard)
    cells = _cells(study, view, gold)
    among = _candidates(study, view, cells)

    ids = sentence_list.sentence_ids(
        study,
        view,
        among,
        most=sentence_list.EVERY if most is None or among is not None else most,
        topic_is_phrase=_is_phrase(study, view.topic),
    )
    if among is not None and view.order is Order.NATURAL:
        passed = set(ids)
        ids = [sentence_id for sentence_id in among if sentence_id in passed]

    return Listing(
        view,
        array("q", ids),  # a list of this length would stall the window while it is unpickled
        is_whole=among is not None or len(ids) != most,
        standard=standard,
        gold=gold,
        confusion=Counter(cells.values()),
        withheld=sentence_list.count_withheld(study),
    )


def load_sentences(
    study: Study, ids: Sequence[int], classifier: Classifier
) -> dict[int, ListedSentence]:
    return sentence_rows.listed_sentences(study, ids, classifier)


def choices(study: Study) -> Choices:
    return Choices(
        sentence_list.classifiers(study),
        sentence_list.topics(study),
        sentence_list.sources(study, MOST_SOURCES),
        tag_counts(study),
    )


def view_of(errors: Errors) -> View:
    """The errors behind a row of the Results page."""
    return View(
        Show.ERRORS,
        Classifier(errors.model, of_articles=errors.task is Task.DOCUMENTS),
        errors.standard,
        Level.FINE if errors.task is Task.POLARITY else Level.COARSE,
    )


def is_error(cell: Cell) -> bool:
    """Where either names no polarity, as no model says mixed, only fact or opinion is compared."""
    gold, predicted = cell
    if gold in POLARITIES and predicted in POLARITIES:
        return gold != predicted
    return (gold == Label.FACT) != (predicted == Label.FACT)


def _gold(study: Study, view: View, standard: Standard) -> dict[int, AnyLabel]:
    if view.classifier.of_articles:
        return sentence_list.article_classes(study, view.classifier)
    return standard_labels(study, standard, view.level)


def _cells(study: Study, view: View, gold: Mapping[int, AnyLabel]) -> dict[int, Cell]:
    """Of the sentences that count in a score, the surest first."""
    if view.classifier.name.startswith(POLARITY_PREFIX):
        scored = [id for id, label in gold.items() if label in POLARITIES]
    else:
        scored = [id for id, label in gold.items() if label != Label.UNCERTAIN]
    given = sentence_list.labels_given(study, view.classifier, scored)
    return {id: (gold[id], _at_level(label, view.level)) for id, label in given.items()}


def _at_level(label: AnyLabel, level: Level) -> AnyLabel:
    return label if isinstance(label, Coarse) else level.of(label)


def _candidates(study: Study, view: View, cells: Mapping[int, Cell]) -> list[int] | None:
    """What a standard or a ranking narrows the view to, in its natural order."""
    rankings = []
    if view.near_speech is not None:
        rankings.append(closest_news(study, view.near_speech))
    if view.show is Show.DISPUTED:
        rankings.append(sentence_list.disputed_sentences(study))
    if view.cell:
        rankings.append([id for id, cell in cells.items() if cell == view.cell])
    if view.show.needs_gold:
        every = view.show is Show.JUDGED
        rankings.append([id for id, cell in cells.items() if every or is_error(cell)])
    if not rankings:
        return None
    in_all = set(rankings[0]).intersection(*rankings[1:])
    return [id for id in rankings[0] if id in in_all]


def _is_phrase(study: Study, topic: str) -> bool:
    """A round can also be drawn across the values of a column, which are no phrases to look for."""
    return bool(topic) and any(topic in round.protocol.topics for round in all_rounds(study))
