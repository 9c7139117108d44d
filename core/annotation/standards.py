"""The four gold standards, derived from judgments and rulings whenever they are asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from core.records.judgments import Judgment, Standard
from core.records.labels import Coarse, Label, Level
from core.records.rulings import Ruling


@dataclass(frozen=True, slots=True)
class JudgedSentence:
    id: int
    judgments: tuple[Judgment, ...]
    """One or more, the first evaluator's first."""
    ruling: Ruling | None

    def labels(self, level: Level) -> dict[str, Label | Coarse]:
        """By evaluator."""
        return {judgment.evaluator: level.of(judgment.label) for judgment in self.judgments}

    def is_disputed(self, level: Level) -> bool:
        return len(set(self.labels(level).values())) > 1

    def is_unsettled(self, level: Level) -> bool:
        return self.ruling.needs_another_look if self.ruling else self.is_disputed(level)

    def gold(self, standard: Standard, level: Level) -> Label | Coarse | None:
        """Its label in a standard, or None if it is not in that standard."""
        labels = list(self.labels(level).values())
        commonest, votes = Counter(labels).most_common(1)[0]
        match standard:
            case Standard.A:
                return labels[0]
            case Standard.B:
                return commonest if votes == len(labels) > 1 else None
            case Standard.MAJORITY:
                return commonest if 2 * votes > len(labels) else None
            case Standard.ADJUDICATED if self.ruling:
                return level.of(self.ruling.label)
            case Standard.ADJUDICATED:
                return commonest if votes == len(labels) else None


@dataclass(frozen=True, slots=True)
class Standards:
    """What the four standards hold."""

    counts: Mapping[Level, Mapping[Standard, Counter[str]]]
    first_judgments: Counter[str]
    """How many sentences of standard A are each evaluator's view."""
    default: Standard
    rulings: int
    unsettled: Mapping[Level, int]
    for_another_look: int

    def size(self, standard: Standard, level: Level) -> int:
        return self.counts[level][standard].total()

    def unruled(self, level: Level) -> int:
        """The disagreements that have no ruling, which the adjudicated standard leaves out."""
        return self.size(Standard.A, level) - self.size(Standard.ADJUDICATED, level)


def by_sentence(
    judgments: Iterable[Judgment], rulings: Mapping[int, Ruling]
) -> list[JudgedSentence]:
    grouped = defaultdict(list)
    for judgment in sorted(judgments, key=lambda judgment: (judgment.sentence_id, judgment.rank)):
        grouped[judgment.sentence_id].append(judgment)
    return [JudgedSentence(id, tuple(group), rulings.get(id)) for id, group in grouped.items()]


def gold_labels(
    sentences: Iterable[JudgedSentence], standard: Standard, level: Level
) -> dict[int, Label | Coarse]:
    return {
        sentence.id: label for sentence in sentences if (label := sentence.gold(standard, level))
    }


def count_standards(sentences: Sequence[JudgedSentence]) -> Standards:
    rulings = [sentence.ruling for sentence in sentences if sentence.ruling]
    return Standards(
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
        for_another_look=sum(ruling.needs_another_look for ruling in rulings),
    )


def standard_to_score_against(sentences: Iterable[JudgedSentence]) -> Standard:
    """Majority once most shared sentences have three judgments, when A is one person's view."""
    sizes = [len(sentence.judgments) for sentence in sentences]
    has_threes = sum(size >= 3 for size in sizes) > sizes.count(2)
    return Standard.MAJORITY if has_threes else Standard.A
