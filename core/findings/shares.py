"""How much of a slice has each label, or its mean: the request, and its answer for each group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from core.base.wording import folded
from core.coding.codebook.labels import Coarse, Level
from core.coding.codebook.questions import Question
from core.corpus.slices import PERIODS, Slice
from core.statistics.estimates import Estimate, Unit

EVERYTHING = "all"
NO_MODEL = "none"
MEAN = "mean"
"""Takes the place of a label, in the answer to a request for the mean."""
FEWEST_JUDGED = 30
FEWEST_DOCUMENTS = 10
"""Below either of these the intervals can't be trusted. An article and its reprints are one."""


@dataclass(frozen=True, slots=True)
class ShareRequest:
    slice: Slice = field(default_factory=Slice)
    label: str = ""
    """A label or a group of the codebook. Empty for all that there are at `level`."""
    by: str = ""
    """A column, each of whose values gets a share of its own."""
    model: str = ""
    """Empty for the study's main model, and `NO_MODEL` for the judgments alone."""
    level: Level = Level.COARSE
    is_mean: bool = False
    versus: tuple[str, ...] = ()
    """Two values of `by`, whose difference is wanted."""
    is_merged: bool | None = None
    """Whether to count the judgments that were merged from outside, in place of the drawn ones.

    With None, they are counted only if the study has no main round.
    """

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
    """Its documents have no sentences left to draw."""
    UNANSWERED = "unanswered"
    """Too many of its hits are on sentences that practice took, or that a round left unjudged."""
    VAGUE = "judged_by_group"
    """Too many judgments name only the label's group."""


class ModelFault(StrEnum):
    """Why a model can't sharpen an estimate, which then rests on the judgments alone."""

    MAY_HAVE_SEEN_LABELS = "may_have_seen_labels"
    PROMPT_EDITED = "prompt_edited"
    OTHER_LABELS = "other_labels"
    INCOMPLETE = "incomplete"


@dataclass(frozen=True, slots=True)
class GroupShare:
    """A group's figures for every label, of which `label` says which one is meant."""

    group: str
    slice: Slice
    documents: int
    label: str
    judgments: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The labels that count, by the id of the sentence that was judged."""
    estimates: Mapping[str, Estimate] = field(default_factory=dict)
    counts: Mapping[str, float] = field(default_factory=dict)
    """The model's raw shares, which are no estimates. There are none unless it predicted the whole
    group, nor for a question with a condition, since the model can't tell of what it is asked."""
    shortage: Lack | None = None
    """Why no label has an estimate."""
    wanted: int = 0
    """How many sentences the missing round would draw for it."""
    is_running_out: bool = False
    """Whether it has too few sentences left for the width that was asked for."""
    is_exact: bool = False
    """Whether all of it was judged."""
    has_repeats: bool = False
    """Whether any judgment stands for a copy of its sentence."""
    ruled: frozenset[int] = frozenset()
    """The sentences with a ruling that counts, on this question or one that leads to it."""
    model_fault: ModelFault | None = None
    is_model_useless: bool = False
    """Whether the model was tried and its predictions did not go with the judgments."""

    def about(self, label: str) -> Self:
        return replace(self, label=label)

    @property
    def estimate(self) -> Estimate:
        return self.estimates.get(self.label, Estimate(None))

    @property
    def counted(self) -> float | None:
        return self.counts.get(self.label)

    @property
    def lack(self) -> Lack | None:
        return self.shortage or (None if self.label in self.estimates else Lack.VAGUE)

    @property
    def judged(self) -> int:
        return len(self.judgments)

    @property
    def unsettled(self) -> set[int]:
        return {id for id, labels in self.judgments.items() if len(set(labels)) > 1}


@dataclass(frozen=True, slots=True)
class LeftOut:
    """What could not be drawn, in the documents that came up."""

    documents: Sequence[int] = ()
    sentences: int = 0
    """How many those documents have in all."""
    unusable: int = 0
    empty: int = 0
    """How many of the documents had nothing else."""
    flagged: int = 0
    """Drawn sentences that evaluators could not label."""


@dataclass(frozen=True, slots=True)
class Shares:
    request: ShareRequest
    """With the kind of document, the model and the judgments that were used filled in."""
    question: Question
    has_other_questions: bool
    condition: str
    """After which answers the question is asked, in words. Empty if it always is."""
    labels: tuple[str, ...]
    """Those that were asked for."""
    rows: tuple[GroupShare, ...]
    """The first is for the whole slice."""
    differences: Mapping[str, Estimate] = field(default_factory=dict)
    """By label, the first of `request.versus` less the second, if both have an estimate."""
    rounds: tuple[int, ...] = ()
    """Those whose judgments were used."""
    unrecovered: tuple[int, ...] = ()
    """Rounds that an earlier Aisle drew, in such a way that their chances are not known."""
    abandoned: tuple[int, ...] = ()
    """Main rounds with unjudged sentences, whose answers other hits were to take."""
    unjudged: int = 0
    """Sentences of the slice that were drawn, and have no answer."""
    is_awaiting: bool = False
    """Whether an open round may still bring answers."""
    left_out: LeftOut = field(default_factory=LeftOut)
    reached: tuple[Slice, ...] = ()
    """What the study's rounds were drawn from, which is what they can measure."""
    is_model_stale: bool = False

    @property
    def label(self) -> str:
        """The one that stands for the table where only one can be given."""
        return self.rows[0].label

    @property
    def groups(self) -> tuple[GroupShare, ...]:
        return self.rows[1:]

    @property
    def cells(self) -> list[GroupShare]:
        """Each group about each label that was asked for, or just once if it has no estimate."""
        if len(self.labels) == 1:
            return list(self.rows)
        return [
            cell
            for row in self.rows
            for cell in ([replace(row, counts={})] if row.shortage else map(row.about, self.labels))
        ]

    @property
    def compared(self) -> list[GroupShare]:
        return [row for group in self.request.versus for row in self.groups if row.group == group]

    @property
    def unit(self) -> Unit:
        return Unit.DECIMAL if self.request.is_mean else Unit.PERCENT

    @property
    def span(self) -> tuple[float, float]:
        return span_of(self.question, self.request.is_mean)

    @property
    def wanted(self) -> int:
        """The size of the missing round."""
        return self.rows[0].wanted or sum(row.wanted for row in self.groups)

    @property
    def has_counts(self) -> bool:
        return any(label in row.counts for row in self.rows for label in self.labels)

    @property
    def is_beyond_the_rounds(self) -> bool:
        """Whether it has no estimate because the rounds were drawn from something else."""
        whole = self.rows[0]
        is_outside = whole.lack is Lack.UNREACHED or (whole.documents > 0 and not whole.judged)
        return bool(self.reached) and is_outside and self.request.slice not in self.reached

    @property
    def has_estimate(self) -> bool:
        estimated = (row.estimates for row in self.rows if not row.shortage)
        return any(label in each for each in estimated for label in self.labels)

    def is_first(self, cell: GroupShare) -> bool:
        """Whether it is the first of its group's `cells`."""
        return bool(cell.shortage) or cell.label == self.labels[0]

    def name_of(self, label: str) -> str:
        return "Mean" if self.request.is_mean else self.question.name_of(label)


def span_of(question: Question, is_mean: bool) -> tuple[float, float]:
    """The least and the most that a figure can be."""
    values = question.scale.values() if is_mean else (0, 1)
    return min(values), max(values)


def usual_label(question: Question, level: Level) -> str:
    """Opinion, if the codebook has it, and otherwise its first group or label."""
    choices = [it for it in question.groups if it in question.classes(level)]
    choices += question.classes(level)
    return next((it for it in choices if Coarse.OPINION in (question.meaning(it), it)), choices[0])
