"""A study as the sentence classifiers see it: labels to learn from, and sentences to read."""

import random
from bisect import bisect
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np

from core.base.errors import MissingData
from core.base.progress import Progress, tracked
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Standard
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import load_question, question_names
from core.corpus.store import traits
from core.corpus.store.documents import (
    count_sentences,
    last_sentence_id,
    sentence_ids,
    sentences_of,
    texts_by_id,
)
from core.corpus.store.search import matching_articles
from core.corpus.units import Unit, unit_of
from core.models.listing import last_built_in_run
from core.models.opinion.articles import NEEDS_TYPES, ArticleSample, sample_by_type, training_sample
from core.models.opinion.orientation import Lexicon
from core.models.opinion.regression import mistake_weights
from core.models.opinion.starter import edition
from core.models.opinion.tuned import CueModel
from core.models.predictions import Prediction, WordList, article_class
from core.models.registry import ModelSpec, polarity_labels
from core.models.runs import Model, Run, Task
from core.models.scanning import CorpusScan, KeepCues, lexicon_seeds, scan_corpus
from core.models.scoring.scorer import Gold, ruled_out, sentence_gold
from core.models.settings import DEFAULTS, RunConfig, Settings
from core.models.store.corrections import (
    corrected_labels,
    predictions_corrected,
    sentences_with_topics,
)
from core.models.store.learned import add_vectors, all_entries, load_vectors
from core.models.store.runs import current_run
from core.models.training_data import (
    Embedder,
    LabelledSentence,
    TaggedSentence,
    TrainingData,
    TypedArticle,
    Vectors,
)
from core.study.file import Study
from core.text.queries import phrase_query
from core.text.tagging import Tagged, tag

SAMPLED_FOR_CUT_OFFS = 20_000

LEXICON = Model(Task.WORDS, "lexicon")
"""Its run also holds the sentences' cues, which are measured in the same pass."""

EMBEDDED_AT_ONCE, CHARACTERS_AT_ONCE = 512, 100_000
"""A few seconds' work, which is the most that stopping can lose."""


class StudyTrainingData(TrainingData):
    def __init__(
        self, study: Study, settings: Settings, progress: Progress, seeds: WordList | None = None
    ) -> None:
        self.study = study
        self.judged = judged_sentences(study)
        self.types = traits.english_article_types(study)
        self.originals = traits.originals(study)
        self.foreign = traits.foreign_sentences(study)
        self.config = RunConfig(
            replace(settings, seed_words=None),
            seeds or lexicon_seeds(settings),
            edition(),
            last_sentence=last_sentence_id(study),
            sentences=count_sentences(study),
        )
        self._lexicon: Lexicon | None = None

        question = load_question(study)
        super().__init__(self._examples(question), question, settings, progress)

    @classmethod
    def as_last_run(cls, study: Study, progress: Progress) -> Self:
        """With the settings of the question's last run, or else of the lexicon that all share."""
        if run := last_built_in_run(study) or current_run(study, LEXICON.task):
            config = RunConfig.of(run)
            return cls(study, config.settings, progress, config.seeds)
        return cls(study, DEFAULTS, progress)

    def reusable(self, model: Model) -> Run | None:
        """A shared model's run, if running it again would give the same.

        Of several questions, one that makes no use of it leaves it as it is, whatever the settings.
        """
        run = current_run(self.study, model.task, model.name)
        if not run or run.is_stale:
            return None
        is_unused = len(question_names(self.study)) > 1 and not (
            self.question.has_meanings or polarity_labels(self.question)
        )
        return run if is_unused or RunConfig.of(run).reads_like(self.config) else None

    def _examples(self, question: Question) -> list[LabelledSentence]:
        labels, unasked = self._labels(), ruled_out(self.study)
        taught = labels.keys() - {each.id for each in self.judged}

        def group(label: str) -> str | None:
            return question.class_of(question.current(label), Level.COARSE)

        shown = predictions_corrected(self.study)
        was_wrong = {id: group(shown[id]) != group(labels[id][0]) for id in taught & shown.keys()}
        weights = mistake_weights(was_wrong)
        lessons = {
            id: tuple(it for it in given if it not in question.off_scale and id not in unasked)
            for id, given in labels.items()
        }
        return [
            LabelledSentence(
                sentence, lessons[sentence.id], sentence.id in taught, weights.get(sentence.id, 1)
            )
            for sentence in load_tagged(self.study, labels)
        ]

    def _labels(self) -> dict[int, tuple[str, ...]]:
        """Each sentence's training labels: its correction, or else its ruling or judgments.

        A correction that only repeats them changes nothing.
        """
        labels = {
            sentence.id: tuple(
                predicted.label
                for predicted in ([sentence.ruling] if sentence.ruling else sentence.judgments)
            )
            for sentence in self.judged
        }
        corrections = corrected_labels(self.study)
        repeats = {each.id for each in self.judged if each.has_label(corrections.get(each.id))}
        return labels | {id: (label,) for id, label in corrections.items() if id not in repeats}

    def sentences(self, others: Iterable[int] = ()) -> list[TaggedSentence]:
        """The labelled sentences, followed by these."""
        return self.labelled + load_tagged(self.study, set(others) - self.folds.keys())

    def vectors(self, embedder: Embedder, sentences: Sequence[TaggedSentence]) -> Vectors:
        return stored_vectors(
            self.study, embedder, [sentence.id for sentence in sentences], self.progress
        )

    def golds(
        self, level: Level, classes: Sequence[str] | None = None
    ) -> dict[Standard, Gold[int]]:
        return {it: sentence_gold(self.study, self.judged, it, level, classes) for it in Standard}

    def story(self, document_id: int) -> int:
        return self.originals.get(document_id, document_id)

    def is_english(self, sentence_id: int) -> bool:
        return sentence_id not in self.foreign

    def readable(self, spec: ModelSpec, predicted: dict[int, Prediction]) -> dict[int, Prediction]:
        """Without the predictions of sentences in a language that the model doesn't read."""
        if spec.reads_any_language or not self.foreign:
            return predicted
        return {id: each for id, each in predicted.items() if self.is_english(id)}

    def articles(self) -> Sequence[TypedArticle]:
        return self._sample.articles

    @property
    def keeps_judged_articles(self) -> bool:
        return self._sample.keeps_judged_articles

    @cached_property
    def _sample(self) -> ArticleSample:
        if len({article_class(kind) for kind in self.types.values()}) < 2:
            raise MissingData(NEEDS_TYPES)
        ids = sample_by_type(self.types, self.settings.seed)
        articles = [
            TypedArticle(
                id,
                is_opinion=self.types[id].is_opinion,
                sentences=[tag(each.text) for each in sentences_of(self.study, id)],
            )
            for id in tracked(ids, "Tagging articles", self.progress)
        ]
        judged = {each.id for each in self.judged}
        under_evaluation = [it.text for it in self.labelled if it.id in judged]
        return training_sample(articles, under_evaluation, self.settings.seed)

    def lexicon(self) -> Lexicon:
        if self._lexicon is None and self.reusable(LEXICON):
            self._lexicon = Lexicon(list(all_entries(self.study)))
        return self._lexicon or self.learn_lexicon()

    def learn_lexicon(self, keep_cues: KeepCues | None = None) -> Lexicon:
        """Read the whole corpus, and with `keep_cues` measure its cues on the way."""
        scan = CorpusScan(
            [self.config.seeds],
            self.settings.skip_negated,
            keep_cues is not None,
            self.question.unit is not Unit.SENTENCE,
        )
        totals = scan_corpus(self.study, scan, self.config.last_sentence, self.progress, keep_cues)
        self._lexicon = totals.lexicon()
        return self._lexicon

    def opinions(self) -> Sequence[Tagged]:
        return self._opinions

    @cached_property
    def _opinions(self) -> list[Tagged]:
        """A sample of the sentences that `starter` calls opinions. It needs no types or labels."""
        ids = sentence_ids(self.study)
        drawn = random.Random(self.settings.seed).sample(ids, min(len(ids), SAMPLED_FOR_CUT_OFFS))
        sentences = load_tagged(self.study, drawn)
        chances = CueModel([], {}).opinion(sentences)
        return [
            sentence.tagged
            for sentence, chance in zip(sentences, chances, strict=True)
            if chance > 0.5
        ]

    def search(self, phrase: str) -> Collection[int]:
        return matching_articles(self.study, phrase_query(phrase))


def stored_vectors(
    study: Study, embedder: Embedder, ids: Sequence[int], progress: Progress
) -> Vectors:
    """The sentences' vectors. Any that the study lacks are computed and stored."""
    found = load_vectors(study, embedder.edition, ids)
    lacking = [id for id in ids if id not in found]
    start = 0
    while start < len(lacking):

        def report(stage: str, done: int, _: int, start: int = start) -> None:
            progress(stage, start + done, len(lacking))

        some = lacking[start : start + EMBEDDED_AT_ONCE]
        by_id = texts_by_id(study, some)
        texts = [by_id[id] for id in some]
        texts = texts[: 1 + bisect(list(accumulate(map(len, texts))), CHARACTERS_AT_ONCE)]
        vectors = embedder.embed(texts, report)
        new = {id: vector.tobytes() for id, vector in zip(some, vectors, strict=False)}
        start += len(texts)
        add_vectors(study, embedder.name, embedder.edition, new)
        found |= new
    return np.frombuffer(b"".join(found[id] for id in ids), np.int8).reshape(-1, embedder.width)


def load_tagged(study: Study, ids: Iterable[int]) -> list[TaggedSentence]:
    are_long = unit_of(study) is not Unit.SENTENCE
    return [TaggedSentence(*row, are_long) for row in sentences_with_topics(study, ids)]
