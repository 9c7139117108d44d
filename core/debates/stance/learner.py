"""Fitting classifiers to votes and parties. Each learns only from the debates named as known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from core.debates.debate import Debate, GroundTruth, RecordedDebate, parties_of
from core.debates.graph import Cues
from core.debates.stance.examples import Example, Reader, Target
from core.debates.stance.linear import ClassifierConfig, Features, LinearClassifier
from core.debates.stance.ngrams import Counts, count_ngrams
from core.debates.stance.similarity import similar_speeches

Known = frozenset[str]
"""The keys of the debates whose votes and parties may be read."""


@dataclass(frozen=True, slots=True)
class ScoredExample:
    example: Example
    score: float
    row: int


@dataclass(frozen=True)
class ExampleScores:
    """One classifier's scores for one debate's examples."""

    items: Sequence[ScoredExample]
    classifier: LinearClassifier

    def cues(self, subject: Callable[[Example], object]) -> dict[object, Cues]:
        """The weightiest words for each subject, over all the examples that have it."""
        groups: dict[object, list[int]] = {}
        for item in self.items:
            groups.setdefault(subject(item.example), []).append(item.row)
        return dict(zip(groups, self.classifier.cues(list(groups.values())), strict=True))


class Learner:
    """Counts each kind of feature once for all folds, and fits no classifier twice."""

    def __init__(
        self,
        recorded: Sequence[RecordedDebate],
        bill_words: Sequence[str],
        checkpoint: Callable[[], None],
    ) -> None:
        """`checkpoint` is called before each long step, and may raise to stop the work."""
        in_order = sorted(recorded, key=lambda each: each.debate.key)
        self.debates: dict[str, Debate] = {each.debate.key: each.debate for each in in_order}
        self.ground_truth: dict[str, GroundTruth] = {
            each.debate.key: each.ground_truth for each in in_order
        }
        self.checkpoint = checkpoint
        self.similar = cache(lambda debate: similar_speeches(self.debates[debate], bill_words))
        self._examples = cache(self._read)
        self._counts = cache(self._count)
        self._lessons = cache(self._answered)
        self._classifier = cache(self._fit)
        # Every debate of a fold asks these of the same known debates.
        self._taught_by = cache(
            lambda reader, target, known: known.intersection(self._lessons(reader, target))
        )
        self._in_corpus = cache(
            lambda corpus, known: frozenset(it for it in known if self.debates[it].corpus == corpus)
        )
        self._parties_in = cache(
            lambda known: {
                it for key in known for it in parties_of(self.ground_truth[key]).values()
            }
        )

    def scores(
        self, config: ClassifierConfig, target: Target, debate: str, known: Known
    ) -> ExampleScores:
        if debate in known:
            raise ValueError(f"Debate {debate} would be predicted from its own answers.")
        return self.fitted_scores(config, target, debate, known)

    def fitted_scores(
        self, config: ClassifierConfig, target: Target, debate: str, known: Known
    ) -> ExampleScores:
        """Scores of a debate that may itself be known, which is fair to its unanswered examples."""
        reader = config.features[0].reader
        classifier = self._classifier(config, target, self._taught_by(reader, target, known))
        items = [
            ScoredExample(example, float(classifier.scores[row]), row)
            for row, example in self._examples(reader)[debate].items()
        ]
        return ExampleScores(items, classifier)

    def same_corpus(self, debate: str, known: Known) -> Known:
        """The known debates of this debate's corpus. Parties are learned only within a corpus."""
        return self._in_corpus(self.debates[debate].corpus, known)

    def parties(self, debate: str, known: Known) -> list[str]:
        """The parties that the debate's speakers may be given."""
        return sorted(self._parties_in(self.same_corpus(debate, known)))

    def _read(self, reader: Reader) -> dict[str, dict[int, Example]]:
        """Each debate's examples, by their row in the counts."""
        examples, first_row = {}, 0
        for key, debate in self.debates.items():
            examples[key] = dict(enumerate(reader(debate), first_row))
            first_row += len(examples[key])
        return examples

    def _count(self, features: Features) -> Counts:
        self.checkpoint()
        by_debate = self._examples(features.reader).values()
        texts = [example.text for examples in by_debate for example in examples.values()]
        return count_ngrams(texts, features.longest, features.lowest_min_df)

    def _answered(self, reader: Reader, target: Target) -> dict[str, dict[int, bool]]:
        """The answer for each row that has one, in each debate that has any."""
        lessons: dict[str, dict[int, bool]] = {}
        for key, examples in self._examples(reader).items():
            for row, example in examples.items():
                if (answer := target(self.ground_truth[key], example)) is not None:
                    lessons.setdefault(key, {})[row] = answer
        return lessons

    def _fit(self, config: ClassifierConfig, target: Target, known: Known) -> LinearClassifier:
        counts = [self._counts(features) for features in config.features]
        self.checkpoint()
        lessons = self._lessons(config.features[0].reader, target)
        taught = {row: answer for key in sorted(known) for row, answer in lessons[key].items()}
        rows = np.fromiter(taught, dtype=np.int64)
        return LinearClassifier(config, counts, rows, np.fromiter(taught.values(), dtype=bool))
