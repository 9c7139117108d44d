"""Which sentences the Review page lists, and in what order."""

from dataclasses import dataclass
from enum import Enum, auto

from core.records.judgments import Standard
from core.records.labels import Level
from core.records.review import AnyLabel

Cell = tuple[AnyLabel, AnyLabel]
"""Of the confusion matrix: the gold label and the predicted one."""

POLARITY_PREFIX = "polarity-"


class Show(Enum):
    ALL = auto()
    ERRORS = auto()
    JUDGED = auto()
    DISPUTED = auto()
    """The classifiers differ on whether it is fact or opinion."""
    CORRECTED = auto()
    CHANGED = auto()
    """The last run gave it another label than the run before."""

    @property
    def needs_gold(self) -> bool:
        return self in (Show.ERRORS, Show.JUDGED)


class Order(Enum):
    NATURAL = auto()
    """The surest errors, the most disputed or the closest first. Otherwise as imported."""
    SUREST = auto()
    LEAST_SURE = auto()


@dataclass(frozen=True, slots=True)
class Classifier:
    """Whose labels are listed. Without a name, those of the last run over the whole study."""

    name: str = ""
    of_articles: bool = False
    """Its labels are of whole articles, each listed by its first sentence."""


@dataclass(frozen=True, slots=True)
class View:
    show: Show = Show.ALL
    classifier: Classifier = Classifier()
    standard: Standard | None = None
    """None for the one that suits the study."""
    level: Level = Level.COARSE
    cell: Cell | None = None
    predicted: AnyLabel | None = None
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

    @property
    def is_detour(self) -> bool:
        """Whether it follows one document, rather than going over the whole study."""
        return self.document is not None or self.near_speech is not None

    @property
    def is_narrowed(self) -> bool:
        return self != self.unfiltered()

    def unfiltered(self) -> "View":
        """The same question, asked of every sentence."""
        return View(
            self.show,
            self.classifier,
            self.standard,
            self.level,
            document=self.document,
            near_speech=self.near_speech,
            order=self.order,
        )
