"""How much of a slice has a label: the question, and its answer for each group."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from core.base.wording import folded
from core.coding.codebook.labels import Coarse
from core.coding.codebook.questions import Question
from core.corpus.slices import PERIODS, Slice
from core.statistics.estimates import Estimate

EVERYTHING = "all"
NO_MODEL = "none"
FEWEST_JUDGED = 30
FEWEST_DOCUMENTS = 10
"""Below either of these the intervals can't be trusted. An article and its reprints are one."""


@dataclass(frozen=True, slots=True)
class ShareRequest:
    slice: Slice = field(default_factory=Slice)
    label: str = ""
    """A label or a group of the codebook. Empty for opinion, or else the first label."""
    by: str = ""
    """A column, each of whose values gets a share of its own."""
    model: str = ""
    """Empty for the study's main model, and `NO_MODEL` for the judgments alone."""

    @property
    def is_over_time(self) -> bool:
        return folded(self.by) in PERIODS


class Lack(StrEnum):
    """Why a group has no estimate."""

    TOO_FEW = "too_few_judged"
    UNREACHED = "unreached"
    """Part of it had no chance of being drawn."""
    AWAITED = "awaiting_judgments"
    """Enough has been drawn."""
    TOO_SMALL = "too_small"
    """It has too few different documents."""
    EXHAUSTED = "too_few_left"
    """Its documents have too few sentences left for any round to be enough."""
    BARRED = "labelled_elsewhere"
    """Outside sets had labelled too much of it, and such sentences are never drawn."""
    VAGUE = "judged_by_group"
    """Too many judgments name only the label's group."""


class ModelFault(StrEnum):
    """Why a model can't sharpen an estimate, which then rests on the judgments alone."""

    MAY_HAVE_SEEN_LABELS = "may_have_seen_labels"
    OTHER_LABELS = "other_labels"
    INCOMPLETE = "incomplete"


@dataclass(frozen=True, slots=True)
class GroupShare:
    group: str
    slice: Slice
    documents: int
    judgments: Mapping[int, float]
    """For each judged sentence by its id: 1 if it has the label, or the part who said so."""
    counted: float | None
    """The model's raw share, which is no estimate. None unless it predicted the whole group, and
    for a question with a condition, since the model can't tell of what it is asked."""
    estimate: Estimate
    lack: Lack | None = None
    wanted: int = 0
    """How many more sentences would give an estimate, where a round can supply them."""
    available: int = 0
    """If some are wanted, about how many a round could draw."""
    model_fault: ModelFault | None = None
    is_model_useless: bool = False
    """Whether the model was tried and its predictions did not go with the judgments."""

    @property
    def judged(self) -> int:
        return len(self.judgments)


@dataclass(frozen=True, slots=True)
class Shares:
    request: ShareRequest
    """With the kind of document, the label and the model that were used filled in."""
    question: Question
    label_name: str
    condition: str
    """After which answers the question is asked, in words. Empty if it always is."""
    rows: tuple[GroupShare, ...]
    """The first is for the whole slice."""
    rounds: tuple[int, ...]
    """Those whose judgments were used."""
    unrecovered: tuple[int, ...]
    """Rounds whose chances are not known, as they were drawn before Aisle recorded them."""
    unjudged: int
    """Sentences of the slice that were drawn, and have no answer."""
    reached: tuple[Slice, ...]
    """What the study's rounds were drawn from, which is what they can measure."""
    is_model_stale: bool = False

    @property
    def groups(self) -> tuple[GroupShare, ...]:
        return self.rows[1:]

    @property
    def has_counts(self) -> bool:
        return any(row.counted is not None for row in self.rows)

    @property
    def is_beyond_the_rounds(self) -> bool:
        """Whether it has no estimate because the rounds were drawn from something else."""
        whole = self.rows[0]
        is_outside = whole.lack is Lack.UNREACHED or (whole.documents > 0 and not whole.judged)
        return bool(self.reached) and is_outside and self.request.slice not in self.reached

    @property
    def has_estimate(self) -> bool:
        return any(row.lack is None for row in self.rows)


def usual_label(question: Question) -> str:
    """Opinion, if the codebook has it, and otherwise its first group or label."""
    choices = [*question.groups, *(each.label for each in question)]
    return next((it for it in choices if Coarse.OPINION in (question.meaning(it), it)), choices[0])
