"""The four gold standards, derived from judgments and rulings whenever they are asked for.

A and B are those of Yu and Hatzivassiloglou (2003). With much overlap, A is mostly one person's
view. The majority of sets is taken label by label, and a tie on any leaves the sentence out.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from typing import Self

from core.base.wording import counted, listed
from core.coding.agreement.wording import count_columns
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Condition, Question
from core.coding.judgments import Judgment, Ruling, Standard
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Column, Row, Table

STANDARD_NAMES = {
    standard: standard.name if len(standard) == 1 else standard.capitalize()
    for standard in Standard
}

_DEFINITIONS = {
    Standard.A: "Every judged {noun}, with the label of its first evaluator.",
    Standard.B: "{Noun}s judged more than once, always alike.",
    Standard.MAJORITY: "{Noun}s on which more than half of the judgments agree.",
    Standard.ADJUDICATED: "{Noun}s without disagreement, and those that have been settled.",
}


def definition(standard: Standard, question: Question) -> str:
    text = _DEFINITIONS[standard].format(noun=question.noun, Noun=question.noun.title())
    is_by_label = question.is_multiple and standard is Standard.MAJORITY
    return text.replace(" agree.", " agree, label by label.") if is_by_label else text


@dataclass(frozen=True)
class JudgedSentence:
    id: int
    judgments: tuple[Judgment, ...]
    """One or more, the first evaluator's first."""
    ruling: Ruling | None
    question: Question
    unasked_in: frozenset[Standard] = frozenset()
    """The standards whose answer to an earlier question rules this one out, or leaves it open."""
    is_ruled_out: bool = False
    """Whether a ruling on an earlier question has, so that there is nothing to settle."""

    def labels(self, level: Level) -> Mapping[str, str]:
        """Each evaluator's label. One that names only a group is missing at the fine level."""
        return self._labels[level]

    @cached_property
    def _labels(self) -> dict[Level, dict[str, str]]:
        class_of = self.question.class_of
        return {
            level: {
                it.evaluator: its for it in self.judgments if (its := class_of(it.label, level))
            }
            for level in (Level.FINE, Level.COARSE)
        }

    def compared_labels(self, level: Level) -> dict[str, str]:
        """Those that count in agreement, which labels off a scale don't."""
        off = self.question.off_scale
        labels = self.labels(level)
        return {
            it.evaluator: labels[it.evaluator]
            for it in self.judgments
            if it.evaluator in labels and it.label not in off
        }

    def has_label(self, label: str | None) -> bool:
        """Whether a correction to this label would only repeat its ruling or most judgments."""
        given = [each.label for each in ([self.ruling] if self.ruling else self.judgments)]
        return 2 * given.count(label or "") > len(given)

    def is_disputed(self, level: Level) -> bool:
        """Whether its judgments differ. A bare group differs from any label outside it."""
        return any(len(set(self.labels(it).values())) > 1 for it in {level, Level.COARSE})

    def is_unsettled(self, level: Level) -> bool:
        is_open = self.ruling.needs_another_look if self.ruling else self.is_disputed(level)
        return is_open and not self.is_ruled_out

    def gold(self, standard: Standard, level: Level) -> str | None:
        """Its label in a standard, or None if it is not in that standard.

        A judgment or ruling that names only a group is missing at the fine level. It still
        keeps out a label from another group, so that the two levels never contradict each other.
        """
        if standard in self.unasked_in:
            return None
        label = self._gold_at(standard, level)
        if label and level is Level.FINE and self._names_a_group:
            is_in_group = self.question[label].coarse == self._gold_at(standard, Level.COARSE)
            return label if is_in_group else None
        return label

    @property
    def final_answer(self) -> str | None:
        """Its ruling, or else the answer of more than half of its evaluators."""
        if self.ruling:
            return self.ruling.label
        asked = replace(self, unasked_in=frozenset())
        return asked.gold(Standard.MAJORITY, Level.FINE) or asked.gold(
            Standard.MAJORITY, Level.COARSE
        )

    @cached_property
    def _names_a_group(self) -> bool:
        groups = self.question.groups
        if self.ruling and self.ruling.label in groups:
            return True
        return any(each.label in groups for each in self.judgments)

    def _gold_at(self, standard: Standard, level: Level) -> str | None:
        labels = list(self.labels(level).values())
        ruled = self.ruling and self.question.class_of(self.ruling.label, level)
        if standard is Standard.ADJUDICATED and ruled:
            return ruled
        if not labels:
            return None
        commonest = sorted(labels)[len(labels) // 2]  # if any has a majority, it is this one
        votes = labels.count(commonest)
        match standard:
            case Standard.A:
                return labels[0]
            case Standard.B:
                return commonest if votes == len(labels) > 1 else None
            case Standard.MAJORITY if self.question.is_multiple:
                uses = self.question.label_counts(Counter(labels))
                chosen = [label for label, count in uses.items() if 2 * count > len(labels)]
                return None if len(labels) / 2 in uses.values() else self.question.joined(chosen)
            case Standard.MAJORITY:
                return commonest if 2 * votes > len(labels) else None
            case Standard.ADJUDICATED:
                return commonest if votes == len(labels) else None

    def after(self, earlier: "JudgedSentence", condition: Condition) -> Self:
        """As it stands once the same sentence's answer to the earlier question is considered."""

        def allows(standard: Standard) -> bool:
            answer = earlier.gold(standard, Level.FINE) or earlier.gold(standard, Level.COARSE)
            if answer and condition.allows(answer):
                return True
            # People who differ on the earlier question may still all have been asked this one.
            given = (condition.allows(each.label) for each in earlier.judgments)
            return not answer and standard not in earlier.unasked_in and all(given)

        is_ruled_out = bool(earlier.ruling and not condition.allows(earlier.ruling.label))
        return replace(
            self,
            unasked_in=frozenset(each for each in Standard if not allows(each)),
            is_ruled_out=is_ruled_out or earlier.is_ruled_out,
        )


@dataclass(frozen=True, slots=True)
class Standards:
    """What the four standards hold."""

    question: Question
    counts: Mapping[Level, Mapping[Standard, Counter[str]]]
    first_judgments: Counter[str]
    """How many sentences of standard A are each evaluator's view."""
    default: Standard
    rulings: int
    unsettled: Mapping[Level, int]
    unruled: Mapping[Level, int]
    """The disagreements that have no ruling, which the adjudicated standard leaves out."""
    for_another_look: int
    ruled_by_group: int
    """The sentences that a ruling on only their group keeps out of the fine level."""

    def size(self, standard: Standard, level: Level) -> int:
        return self.counts[level][standard].total()


def by_sentence(
    judgments: Iterable[Judgment], rulings: Mapping[int, Ruling], question: Question
) -> list[JudgedSentence]:
    grouped = defaultdict(list)
    for judgment in sorted(judgments, key=lambda judgment: (judgment.sentence_id, judgment.rank)):
        grouped[judgment.sentence_id].append(judgment)
    return [
        JudgedSentence(id, tuple(group), rulings.get(id), question) for id, group in grouped.items()
    ]


def gold_labels(
    sentences: Iterable[JudgedSentence], standard: Standard, level: Level
) -> dict[int, str]:
    return {
        sentence.id: label for sentence in sentences if (label := sentence.gold(standard, level))
    }


def count_standards(sentences: Sequence[JudgedSentence], question: Question) -> Standards:
    rulings = [sentence.ruling for sentence in sentences if sentence.ruling]
    return Standards(
        question=question,
        counts={
            level: {
                each: Counter(gold_labels(sentences, each, level).values()) for each in Standard
            }
            for level in Level
        },
        first_judgments=Counter(
            it.judgments[0].evaluator for it in sentences if it.gold(Standard.A, Level.COARSE)
        ),
        default=standard_to_score_against(sentences),
        rulings=len(rulings),
        unsettled={level: sum(each.is_unsettled(level) for each in sentences) for level in Level},
        unruled={
            level: sum(each.is_unsettled(level) and not each.ruling for each in sentences)
            for level in Level
        },
        for_another_look=sum(ruling.needs_another_look for ruling in rulings),
        ruled_by_group=sum(
            each.ruling.label in question.groups for each in sentences if each.ruling
        ),
    )


def standard_to_score_against(sentences: Iterable[JudgedSentence]) -> Standard:
    """Standard A, or the majority standard once most shared sentences have three judgments."""
    sizes = [len(sentence.judgments) for sentence in sentences]
    has_threes = sum(size >= 3 for size in sizes) > sizes.count(2)
    return Standard.MAJORITY if has_threes else Standard.A


def standards_table(standards: Standards, level: Level) -> Table:
    question = standards.question
    classes = question.classes(level)
    total = "" if "all" in classes else "all"  # a key that no label has

    def row(standard: Standard, answers: Counter[str]) -> Row:
        uses = question.label_counts(answers)
        cells = {total: Estimate(answers.total())} | {it: Estimate(uses[it]) for it in classes}
        return Row(STANDARD_NAMES[standard], cells, definition(standard, question))

    rows = starmap(row, standards.counts[level].items())
    columns = (
        Column(total, "All", Unit.COUNT),
        *count_columns(classes, standards.question.short_name),
    )
    return Table("standards", "Gold standards", columns, tuple(rows))


def shares_table(standards: Standards) -> Table:
    counts = standards.first_judgments
    columns = (
        Column("count", f"{standards.question.noun.title()}s", Unit.COUNT),
        Column("share", "Share", Unit.PERCENT),
    )
    rows = (
        Row(name, {"count": Estimate(n), "share": Estimate(n / counts.total())})
        for name, n in counts.most_common()
    )
    return Table("shares", "Whose labels make up standard A", columns, tuple(rows))


def about_rulings(standards: Standards, level: Level) -> str:
    again = standards.for_another_look
    return (
        f"{counted(standards.rulings, 'ruling')} made, and "
        f"{counted(standards.unsettled[level], standards.question.noun)} still to settle"
        + (f", {again:,} of them for another look at changed judgments." if again else ".")
    )


def about_omissions(standards: Standards, standard: Standard, level: Level) -> str:
    """Say what an export of this standard leaves out or ignores, if anything."""
    if standard is Standard.ADJUDICATED:
        disputes, groups = standards.unruled[level], standards.ruled_by_group
        parts = [f"{counted(disputes, 'disagreement')} not yet settled"] * bool(disputes)
        if groups and level is Level.FINE:
            parts.append(f"{counted(groups, standards.question.noun)} settled only by group")
        return f"It leaves out {listed(parts)}." if parts else ""
    if not standards.rulings:
        return ""
    name = standard.full_name
    return (
        f"{name[0].upper()}{name[1:]} ignores the study's {counted(standards.rulings, 'ruling')}. "
        "Only the adjudicated standard follows rulings."
    )
