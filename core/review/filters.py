"""Which sentences the Review page lists, and in what order."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from core.records.judgments import Standard
from core.records.labels import Level
from core.records.models import Purpose, Task
from core.review.groups import SentenceGroup

Cell = tuple[str, str]
"""A cell of the confusion matrix: the gold label and the predicted one."""


class Show(Enum):
    ALL = auto()
    ERRORS = auto()
    JUDGED = auto()
    ONLY_FIRST_RIGHT = auto()
    ONLY_SECOND_RIGHT = auto()
    """These two need a second model."""
    TEACH = auto()
    """Sentences without a label, in the order that helps the model most."""
    DISPUTED = auto()
    """The models differ on its class at the coarse level."""
    CORRECTED = auto()
    CHANGED = auto()
    """The last run gave it another label than the run before."""

    @property
    def needs_gold(self) -> bool:
        return self in (Show.ERRORS, Show.JUDGED) or self.needs_second

    @property
    def needs_second(self) -> bool:
        return self in (Show.ONLY_FIRST_RIGHT, Show.ONLY_SECOND_RIGHT)


class Order(Enum):
    NATURAL = auto()
    """The surest errors, the most disputed or the closest first. Otherwise as imported."""
    SUREST = auto()
    LEAST_SURE = auto()


@dataclass(frozen=True, slots=True)
class ModelChoice:
    """The model whose predictions are listed. Without a name, the main model."""

    name: str = ""
    task: Task = Task.SENTENCES
    purpose: Purpose = Purpose.PREDICTION

    @property
    def of_articles(self) -> bool:
        """Whether its labels are of whole articles, each listed by its first sentence."""
        return self.task is Task.DOCUMENTS

    def for_browsing(self) -> "ModelChoice":
        """Itself if it labels sentences beyond those that were scored, or else the main model."""
        is_whole = self.task is Task.SENTENCES and self.purpose is Purpose.PREDICTION
        return self if is_whole else MAIN_MODEL


MAIN_MODEL = ModelChoice()


@dataclass(frozen=True, slots=True)
class SentenceFilter:
    show: Show = Show.ALL
    model: ModelChoice = MAIN_MODEL
    standard: Standard | None = None
    """None for the one that suits the study."""
    level: Level = Level.COARSE
    cell: Cell | None = None
    group: SentenceGroup | None = None
    """Like a cell, it holds only scored sentences."""
    predicted: str | None = None
    previous: str | None = None
    """The label that the last run took away."""
    confidence: tuple[float, float] = (0.0, 1.0)
    topic: str = ""
    source: str = ""
    tag: str = ""
    search: str = ""
    document: int | None = None
    """Only this document's sentences."""
    near_speech: int | None = None
    """Only the news sentences that are closest to this speech."""
    order: Order = Order.NATURAL
    second: ModelChoice | None = None
    """A model to compare with."""

    @property
    def is_detour(self) -> bool:
        """Whether it follows one document, rather than going over the whole study."""
        return self.document is not None or self.near_speech is not None

    @property
    def is_narrowed(self) -> bool:
        return self != self.unfiltered()

    def unfiltered(self) -> "SentenceFilter":
        """The same view without its search and filters."""
        return SentenceFilter(
            self.show,
            self.model,
            self.standard,
            self.level,
            document=self.document,
            near_speech=self.near_speech,
            order=self.order,
            second=self.second,
        )

    def showing(self, show: Show) -> "SentenceFilter":
        """Another view under the same search and filters, as far as those apply to it."""
        view = replace(self, show=show, document=None, near_speech=None, cell=None)
        if self.previous:
            view = replace(view, previous=None, predicted=None)
        if show.needs_gold:
            return view
        view = replace(view, group=None, second=None if show is Show.TEACH else view.second)
        if view.model == view.model.for_browsing():
            return view
        return replace(view, model=MAIN_MODEL, predicted=None, second=None)
