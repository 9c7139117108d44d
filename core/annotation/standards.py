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

    def is_disputed(self, level: Level) -> bool:
        return len({level.of(judgment.label) for judgment in self.judgments}) > 1

    def gold(self, standard: Standard, level: Level) -> Label | Coarse | None:
        """Its label in a standard, or None if it is not in that standard."""
        labels = [level.of(judgment.label) for judgment in self.judgments]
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


def shares_of_a(sentences: Sequence[JudgedSentence]) -> dict[str, float]:
    """How much of standard A is each evaluator's view."""
    firsts = Counter(sentence.judgments[0].evaluator for sentence in sentences)
    return {evaluator: count / len(sentences) for evaluator, count in firsts.items()}


def standard_to_score_against(sentences: Iterable[JudgedSentence]) -> Standard:
    """Majority once most shared sentences have three judgments, when A is one person's view."""
    sizes = [len(sentence.judgments) for sentence in sentences]
    has_threes = sum(size >= 3 for size in sizes) > sizes.count(2)
    return Standard.MAJORITY if has_threes else Standard.A
