"""The one scorer, for sentences, articles and speakers: which items count, and which are wrong.

An item counts if its gold label is one of the classes and the model has predicted it at the
gold's level. It is wrong if the two differ, even where the model could not have given the gold
label, and so is a set that differs in any label. Intervals resample an article with its reprints,
or a whole debate.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Generic, TypeVar

from core.base.imports import on_first_use
from core.base.wording import spelling
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import FACT_OR_OPINION, Question
from core.coding.judgments import Standard
from core.coding.standards.gold import JudgedSentence, gold_labels
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import load_codebook, load_question
from core.corpus.documents import ArticleType
from core.corpus.store.documents import texts_by_id
from core.corpus.store.traits import stories
from core.models.predictions import ScoreChange, article_class
from core.models.registry import find_spec, scored_classes
from core.models.runs import Model, Run
from core.models.store.predictions import predicted_labels
from core.models.store.runs import current_run
from core.study.file import Study

with on_first_use():
    from core.statistics import scores

_SHORTEST_QUOTE = 12
"""Letters. A shorter text, such as “No.”, can be part of a prompt by chance."""

Key = TypeVar("Key", bound=Hashable)
"""What an item is known by: the id of a sentence or an article, or a debate and a speaker."""


@dataclass(frozen=True)
class Gold(Generic[Key]):
    """The right labels of some items, against which any model's labels can be scored."""

    question: Question
    level: Level
    classes: Sequence[str]
    labels: Mapping[Key, str]
    """Each is one of the classes, or a set of them."""
    clusters: Mapping[Key, Hashable]
    """The story or the debate of each item."""
    standard: Standard | None = None
    left_out: int = 0
    """Sentences of the standard whose label is none of the classes."""

    def guesses(self, predicted: Mapping[Key, str]) -> dict[Key, str]:
        """A model's class for each item that counts, in the order of `predicted`."""
        if not self.can_score(predicted.values()):
            return {}
        return {
            key: guess
            for key, label in predicted.items()
            if key in self.labels and (guess := self.question.class_of(label, self.level))
        }

    def can_score(self, given: Iterable[str]) -> bool:
        """Whether a model that gave these labels speaks at the gold's level.

        If it names groups and none of their labels, only its other answers would be left to count.
        """
        labels, question = set(given), self.question
        names_groups = not labels.isdisjoint(question.groups)
        names_members = any(each.group and each.label in labels for each in question)
        return self.level is Level.COARSE or names_members or not names_groups

    def score(self, predicted: Mapping[Key, str], seed: int = 0) -> "scores.Scores | None":
        """The model's scores, or None if no item counts."""
        if not (guesses := self.guesses(predicted)):
            return None
        labels_in = self.question.labels_in
        said = (it for key in self.labels if key in guesses for it in labels_in(guesses[key]))
        found = scores.score(
            [self.labels[key] for key in guesses],
            list(guesses.values()),
            [self.clusters[key] for key in guesses],
            list(dict.fromkeys([*self.classes, *said])),
            seed,
            labels_in,
        )
        return replace(found, by_class={each: found.by_class[each] for each in self.classes})

    def headline(self, predicted: Mapping[Key, str], by_accuracy: bool = False) -> float | None:
        """The model's macro-F1 or accuracy, as a bare number."""
        found = replace(self, clusters=dict.fromkeys(self.labels)).score(predicted)  # no resamples
        return (found.accuracy if by_accuracy else found.macro_f1).value if found else None

    def change(
        self, before: Mapping[Key, str], after: Mapping[Key, str], by_accuracy: bool = False
    ) -> ScoreChange | None:
        """The headline figure after a run and, if it can be had for the same items, before it."""
        if not (new := self.guesses(after)):
            return None
        old = self.guesses({key: before[key] for key in new if key in before})
        if old.keys() != new.keys():
            return ScoreChange(self.standard, len(new), None, self.headline(after, by_accuracy))
        keys = [key for key in self.labels if key in new]
        truths, news, olds = ([each[key] for key in keys] for each in (self.labels, new, old))
        clusters = [self.clusters[key] for key in keys]
        test = scores.paired_test(truths, news, olds, clusters, 0, self.question.labels_in)
        score = test.accuracy if by_accuracy else test.macro_f1
        return ScoreChange(
            self.standard,
            len(keys),
            score.second.value,
            score.first.value,
            score.difference.interval,
            len({self.clusters[key] for key in keys if old[key] != new[key]}),
        )

    @property
    def majority(self) -> dict[Key, str]:
        """The labels of the baseline that always answers with the commonest class."""
        [(commonest, _)] = Counter(self.labels.values()).most_common(1)
        return dict.fromkeys(self.labels, commonest)


def ruled_out(study: Study) -> set[int]:
    """The sentences of which the question is not asked, by their final answer to an earlier one."""
    return {
        sentence.id
        for earlier, condition in load_codebook(study).conditions(load_question(study))
        for sentence in judged_sentences(study.about(earlier.id))
        if (answer := sentence.final_answer) and not condition.allows(answer)
    }


def sentence_gold(
    study: Study,
    judged: Collection[JudgedSentence],
    standard: Standard,
    level: Level,
    classes: Sequence[str] | None = None,
) -> Gold[int]:
    """A standard's sentences of these classes, or by default of all that are scored."""
    question, every = load_question(study), gold_labels(judged, standard, level)
    classes = scored_classes(question, level) if classes is None else classes
    scored = set(classes)
    labels = {id: it for id, it in every.items() if scored.issuperset(question.labels_in(it))}
    documents = {sentence.id: sentence.judgments[0].document_id for sentence in judged}
    story = stories(study, documents.values())
    clusters = {id: story[document] for id, document in documents.items()}
    return Gold(question, level, classes, labels, clusters, standard, len(every) - len(labels))


def article_gold(study: Study, types: Mapping[int, ArticleType]) -> Gold[int]:
    """Articles are fact or opinion by their types, whatever the study's codebook."""
    labels = {id: article_class(type) for id, type in types.items()}
    classes = FACT_OR_OPINION.classes(Level.COARSE)
    return Gold(FACT_OR_OPINION, Level.COARSE, classes, labels, stories(study, types))


def unseen_by(study: Study, model: Model, ids: Iterable[int]) -> list[int]:
    """Those of the sentences on which the model's stored predictions may be scored."""
    if model.is_chat and (run := current_run(study, model.task, model.name)):
        prompt = spelling(run.settings["prompt"])  # which may give one as an example of its label
        texts = ((id, spelling(text)) for id, text in texts_by_id(study, ids).items())
        return [id for id, text in texts if len(text) < _SHORTEST_QUOTE or text not in prompt]
    spec = None if model.is_imported else find_spec(model.task, model.name)
    if not spec or not spec.seen_test:
        return list(ids)
    has_seen = resolve_name(spec.seen_test)
    return [id for id, text in texts_by_id(study, ids).items() if not has_seen(text)]


def scorable_labels(study: Study, run: Run, ids: Iterable[int]) -> dict[int, str]:
    """The run's labels for those of the sentences on which it may be scored."""
    return predicted_labels(study, run, unseen_by(study, run.model, ids))
