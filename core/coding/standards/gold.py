"""The four gold standards, derived from judgments and rulings whenever they are asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from core.base.wording import counted, listed
from core.coding.agreement.wording import count_columns
from core.coding.codebook.labels import Codebook, Level
from core.coding.judgments import Judgment, Ruling, Standard
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Column, Row, Table

STANDARD_NAMES = {
    standard: standard.name if len(standard) == 1 else standard.capitalize()
    for standard in Standard
}

DEFINITIONS = {
    Standard.A: "Every judged sentence, with the label of its first evaluator.",
    Standard.B: "Sentences judged more than once, always alike.",
    Standard.MAJORITY: "Sentences on which more than half of the judgments agree.",
    Standard.ADJUDICATED: "Sentences without disagreement, and those that have been settled.",
}


@dataclass(frozen=True, slots=True)
class JudgedSentence:
    id: int
    judgments: tuple[Judgment, ...]
    """One or more, the first evaluator's first."""
    ruling: Ruling | None
    codebook: Codebook

    def labels(self, level: Level) -> dict[str, str]:
        """Each evaluator's label. One that names only a group is missing at the fine level."""
        return {
            judgment.evaluator: label
            for judgment in self.judgments
            if (label := self.codebook.class_of(judgment.label, level))
        }

    def has_label(self, label: str | None) -> bool:
        """Whether a correction to this label would only repeat its ruling or most judgments."""
        given = [each.label for each in ([self.ruling] if self.ruling else self.judgments)]
        return 2 * given.count(label or "") > len(given)

    def is_disputed(self, level: Level) -> bool:
        """Whether its judgments differ. A bare group differs from any label outside it."""
        return any(len(set(self.labels(it).values())) > 1 for it in {level, Level.COARSE})

    def is_unsettled(self, level: Level) -> bool:
        return self.ruling.needs_another_look if self.ruling else self.is_disputed(level)

    def gold(self, standard: Standard, level: Level) -> str | None:
        """Its label in a standard, or None if it is not in that standard.

        A judgment or ruling that names only a group is missing at the fine level. It still
        keeps out a label from another group, so that the two levels never contradict each other.
        """
        label = self._gold_at(standard, level)
        if label and level is Level.FINE and self._names_a_group:
            is_in_group = self.codebook[label].coarse == self._gold_at(standard, Level.COARSE)
            return label if is_in_group else None
        return label

    @property
    def _names_a_group(self) -> bool:
        groups = self.codebook.groups
        if self.ruling and self.ruling.label in groups:
            return True
        return any(each.label in groups for each in self.judgments)

    def _gold_at(self, standard: Standard, level: Level) -> str | None:
        labels = list(self.labels(level).values())
        ruled = self.ruling and self.codebook.class_of(self.ruling.label, level)
        if standard is Standard.ADJUDICATED and ruled:
            return ruled
        if not labels:
            return None
        commonest, votes = Counter(labels).most_common(1)[0]
        match standard:
            case Standard.A:
                return labels[0]
            case Standard.B:
                return commonest if votes == len(labels) > 1 else None
            case Standard.MAJORITY:
                return commonest if 2 * votes > len(labels) else None
            case Standard.ADJUDICATED:
                return commonest if votes == len(labels) else None


@dataclass(frozen=True, slots=True)
class Standards:
    """What the four standards hold."""

    codebook: Codebook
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
    judgments: Iterable[Judgment], rulings: Mapping[int, Ruling], codebook: Codebook
) -> list[JudgedSentence]:
    grouped = defaultdict(list)
    for judgment in sorted(judgments, key=lambda judgment: (judgment.sentence_id, judgment.rank)):
        grouped[judgment.sentence_id].append(judgment)
    return [
        JudgedSentence(id, tuple(group), rulings.get(id), codebook) for id, group in grouped.items()
    ]


def gold_labels(
    sentences: Iterable[JudgedSentence], standard: Standard, level: Level
) -> dict[int, str]:
    return {
        sentence.id: label for sentence in sentences if (label := sentence.gold(standard, level))
    }


def count_standards(sentences: Sequence[JudgedSentence], codebook: Codebook) -> Standards:
    rulings = [sentence.ruling for sentence in sentences if sentence.ruling]
    return Standards(
        codebook=codebook,
        counts={
            level: {
                each: Counter(gold_labels(sentences, each, level).values()) for each in Standard
            }
            for level in Level
        },
        first_judgments=Counter(sentence.judgments[0].evaluator for sentence in sentences),
        default=standard_to_score_against(sentences),
        rulings=len(rulings),
        unsettled={level: sum(each.is_unsettled(level) for each in sentences) for level in Level},
        unruled={
            level: sum(each.is_disputed(level) and not each.ruling for each in sentences)
            for level in Level
        },
        for_another_look=sum(ruling.needs_another_look for ruling in rulings),
        ruled_by_group=sum(
            not each.gold(Standard.ADJUDICATED, Level.FINE) for each in sentences if each.ruling
        ),
    )


def standard_to_score_against(sentences: Iterable[JudgedSentence]) -> Standard:
    """Standard A, or the majority standard once most shared sentences have three judgments."""
    sizes = [len(sentence.judgments) for sentence in sentences]
    has_threes = sum(size >= 3 for size in sizes) > sizes.count(2)
    return Standard.MAJORITY if has_threes else Standard.A


def standards_table(standards: Standards, level: Level) -> Table:
    classes = standards.codebook.classes(level)
    total = "" if "all" in classes else "all"  # a key that no label has
    rows = (
        Row(
            STANDARD_NAMES[standard],
            {total: Estimate(counts.total())} | {name: Estimate(counts[name]) for name in classes},
            DEFINITIONS[standard],
        )
        for standard, counts in standards.counts[level].items()
    )
    columns = (
        Column(total, "All", Unit.COUNT),
        *count_columns(classes, standards.codebook.short_name),
    )
    return Table("standards", "Gold standards", columns, tuple(rows))


def shares_table(standards: Standards) -> Table:
    counts = standards.first_judgments
    columns = Column("count", "Sentences", Unit.COUNT), Column("share", "Share", Unit.PERCENT)
    rows = (
        Row(name, {"count": Estimate(n), "share": Estimate(n / counts.total())})
        for name, n in counts.most_common()
    )
    return Table("shares", "Whose labels make up standard A", columns, tuple(rows))


def about_rulings(standards: Standards, level: Level) -> str:
    again = standards.for_another_look
    return (
        f"{counted(standards.rulings, 'ruling')} made, and "
        f"{counted(standards.unsettled[level], 'sentence')} still to settle"
        + (f", {again:,} of them for another look after a later judgment." if again else ".")
    )


def about_omissions(standards: Standards, standard: Standard, level: Level) -> str:
    """Say what an export of this standard leaves out or ignores, if anything."""
    if standard is Standard.ADJUDICATED:
        disputes, groups = standards.unruled[level], standards.ruled_by_group
        parts = [f"{counted(disputes, 'disagreement')} not yet settled"] * bool(disputes)
        if groups and level is Level.FINE:
            parts.append(f"{counted(groups, 'sentence')} settled only by group")
        return f"It leaves out {listed(parts)}." if parts else ""
    if not standards.rulings:
        return ""
    name = standard.full_name
    return (
        f"{name[0].upper()}{name[1:]} ignores the study's {counted(standards.rulings, 'ruling')}. "
        "Only the adjudicated standard follows rulings."
    )
