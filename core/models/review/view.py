"""Which sentences Review lists and in what order, and the rows that it shows of them."""

from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Standard
from core.corpus.documents import DocumentKind, Sentence
from core.corpus.slices import Slice
from core.models.runs import MAIN_MODEL, ModelChoice
from core.statistics.estimates import Estimate


class Cell(NamedTuple):
    """A cell of the confusion matrix, or of the table of labels that stands in for it.

    There, a label that was missed has no `predicted`, and one that was added has no `gold`.
    """

    gold: str
    predicted: str

    @property
    def is_error(self) -> bool:
        return self.gold != self.predicted

    def by_label(self, question: Question) -> list["Cell"]:
        """A cell for each label that either side has. Two empty sets have one, without labels."""
        gold, said = map(question.labels_in, self)
        labels = dict.fromkeys([*gold, *said]) or [""]
        return [Cell(it * (it in gold), it * (it in said)) for it in labels]


class GroupKind(StrEnum):
    SOURCE = "source"
    TYPE = "type"
    LENGTH = "length"
    QUOTATION = "quotation"
    CUE = "cue"
    TAG = "tag"


@dataclass(frozen=True, slots=True)
class SentenceGroup:
    kind: GroupKind
    name: str


@dataclass(frozen=True, slots=True)
class GroupErrors:
    group: SentenceGroup
    sentences: int
    errors: int
    rate: Estimate
    is_worse: bool
    """Whether it has more errors than the rest beyond chance, allowing for all the other groups."""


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
class Spoken:
    """What was said in a debate, by everyone or by one speaker."""

    debate: str
    speaker: str | None = None
    name: str = field(default="", compare=False)
    """The speaker's, or else the debate's."""


@dataclass(frozen=True, slots=True)
class View:
    """Which sentences are listed: those of a slice, narrowed by what a model says of them."""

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
    tag: str = ""
    slice: Slice = field(default_factory=Slice)
    """Its query is asked of each sentence, and not of the whole document."""
    document: int | None = None
    """Only this document's sentences."""
    spoken: Spoken | None = None
    """Only these sentences of a debate."""
    near: Spoken | None = None
    """Only the news sentences that are close to these."""
    order: Order = Order.NATURAL
    second: ModelChoice | None = None
    """A model to compare with."""

    @property
    def is_partial(self) -> bool:
        """Whether it follows a document or a debate, rather than going over the whole study."""
        return (self.document, self.spoken, self.near) != (None, None, None)

    @property
    def is_narrowed(self) -> bool:
        return self != self.unfiltered()

    def searching(self, query: str) -> "View":
        return replace(self, slice=replace(self.slice, query=query))

    def unfiltered(self) -> "View":
        """The same view without its search and filters."""
        return View(
            self.show,
            self.model,
            self.standard,
            self.level,
            document=self.document,
            spoken=self.spoken,
            near=self.near,
            order=self.order,
            second=self.second,
        )

    def showing(self, show: Show) -> "View":
        """Another view under the same search and filters, as far as those apply to it."""
        view = replace(self, show=show, document=None, spoken=None, near=None, cell=None)
        if self.previous:
            view = replace(view, previous=None, predicted=None)
        if show.needs_gold:
            return view
        view = replace(view, group=None, second=None if show is Show.TEACH else view.second)
        if view.model == view.model.for_browsing():
            return view
        return replace(view, model=MAIN_MODEL, predicted=None, second=None)


@dataclass(frozen=True, slots=True)
class Remarks:
    """What a reviewer has entered on one sentence."""

    correction: str | None = None
    note: str = ""
    tags: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ListedSentence(Sentence):
    """A sentence with its document, what a model says of it, and what the reviewer has entered."""

    kind: DocumentKind
    origin: str
    """The document's title and source, or the speaker and the debate."""
    source: str
    type: str
    """An article's type, or `speech`."""
    is_awaited: bool
    """Whether an evaluator has yet to judge it. If so, it has no prediction and no remarks."""
    predicted: str | None
    confidence: float | None
    previous: str | None
    """The prediction before the last run, if it was another."""
    remarks: Remarks

    @property
    def label(self) -> str | None:
        return self.remarks.correction or self.predicted
