"""A codebook while it is being typed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from core.base.wording import folded, spelling
from core.coding.codebook.labels import (
    SEVEN_LABELS,
    TWO_LABELS,
    Label,
)
from core.coding.codebook.questions import Codebook, Condition, Kind, Question

BLANK = Label("", "", "")
EMPTY = (BLANK,) * 3
YES_OR_NO = Label("yes", "", ""), Label("no", "", "")
THREE_POINTS = Label("-1", "Negative", ""), Label("0", "Neutral", ""), Label("1", "Positive", "")
FIVE_POINTS = tuple(Label(str(point), "", "") for point in range(1, 6))

_STOCK = {each.label: each for each in (*SEVEN_LABELS, *TWO_LABELS, *THREE_POINTS)}
_FOLLOWING = {
    "label": ("name", "short_name", "definition", "examples", "group", "means"),
    "name": ("short_name",),
}
"""The details that Aisle supplied, and that go when this field is typed over."""


@dataclass(eq=False)
class DraftLabel:
    typed: Label
    origins: tuple[str, ...] = ()
    """The study's labels that this row stands for: its own, and any that were merged into it."""

    @property
    def label(self) -> str:
        return self.typed.label or self.typed.name

    def type_in(self, field: str, value: Any) -> None:
        old, typed = self.typed, replace(self.typed, **{field: value})
        if field in _FOLLOWING and folded(value) != folded(getattr(old, field)):
            stock = _STOCK.get(old.label, BLANK)
            stale = [it for it in _FOLLOWING[field] if getattr(old, it) == getattr(stock, it)]
            if field == "label":  # names that only repeated it
                names = "name", "short_name"
                stale += [it for it in names if folded(getattr(old, it)) == folded(old.label)]
            typed = replace(typed, **{each: getattr(BLANK, each) for each in stale})
        self.typed = typed


@dataclass(eq=False)
class DraftQuestion:
    """Its condition points to other drafts, so that it follows when they are renamed."""

    details: Question
    """All but its labels and its condition."""
    stored: Question | None = None
    """The study's question that it continues."""
    rows: list[DraftLabel] = field(default_factory=list)
    earlier: "DraftQuestion | None" = None
    asked_after: list[DraftLabel] = field(default_factory=list)

    @property
    def filled(self) -> list[DraftLabel]:
        return [each for each in self.rows if each.typed != BLANK]

    @property
    def typed(self) -> Question:
        labels = [each.typed for each in self.filled]
        if not self.details.kind.is_scale:
            labels = [replace(each, is_off_scale=False) for each in labels]
        answers = tuple(each.label for each in self.asked_after)
        asked_if = Condition(self.earlier.details.name, answers) if self.earlier else None
        id = self.stored.id if self.stored else 0
        return replace(self.details, labels=tuple(labels), asked_if=asked_if, id=id)

    @property
    def renames(self) -> dict[str, str]:
        return {origin: each.label for each in self.filled for origin in each.origins}

    def start_from(self, labels: Iterable[Label]) -> None:
        stored = {each.label for each in self.stored or ()}
        self.rows = [DraftLabel(each, tuple({each.label} & stored)) for each in labels]

    def set_kind(self, kind: Kind, is_in_use: bool) -> None:
        """Labels that nobody has typed or given make way for some that suit the kind."""
        was_scale, labels = self.details.kind.is_scale, tuple(each.typed for each in self.rows)
        self.details = replace(self.details, kind=kind)
        is_untouched = labels in (YES_OR_NO, THREE_POINTS, EMPTY, SEVEN_LABELS, TWO_LABELS)
        if is_untouched and not is_in_use and not (was_scale and kind.is_scale):
            if self.stored and self.stored.kind is kind:
                self.start_from(self.stored)
            else:
                start = {Kind.SINGLE: YES_OR_NO, Kind.MULTIPLE: EMPTY}.get(kind, THREE_POINTS)
                self.start_from(start)


def drafts_of(questions: Sequence[Question], stored: Codebook) -> list[DraftQuestion]:
    """Each continues the study's question of its name. Their conditions must have been checked."""
    by_name = {spelling(each.name): each for each in stored}
    drafts: dict[str, DraftQuestion] = {}
    for question in questions:
        draft = DraftQuestion(question, by_name.get(spelling(question.name)))
        draft.start_from(question)
        if condition := question.asked_if:
            draft.earlier = drafts[spelling(condition.question)]
            draft.asked_after = [it for it in draft.earlier.rows if it.label in condition.labels]
        drafts[spelling(question.name)] = draft
    return list(drafts.values())
