"""A study, as the sentence classifiers see it."""

import random
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Self

from core.opinion.models.registry import ModelSpec
from core.opinion.models.tuned import CueModel
from core.opinion.orientation import Lexicon
from core.opinion.sampling import NEEDS_TYPES, ArticleSample, sample_by_type, training_sample
from core.opinion.scan import CorpusScan
from core.opinion.settings import DEFAULTS, Settings
from core.opinion.starter import edition
from core.opinion.taught import mistake_weights
from core.opinion.training_data import LabelledSentence, TaggedSentence, TrainingData, TypedArticle
from core.opinion.vectors import Embedder, Vectors
from core.records.errors import MissingData
from core.records.labels import Coarse, Level
from core.records.models import Model, Run, Task
from core.records.opinions import Prediction, WordList
from core.records.progress import Progress, tracked
from core.study import training, traits
from core.study.codebook import load_codebook
from core.study.documents import count_sentences, last_sentence_id, sentence_ids, sentences_of
from core.study.file import Study
from core.study.lexicon import all_entries
from core.study.runs import current_run
from core.study.search import matching_documents, phrase_query
from core.text.fingerprints import fingerprint
from core.text.tagging import Tagged, tag
from core.workflows.annotation.gold import judged_sentences
from core.workflows.opinion.latest_run import last_built_in_run
from core.workflows.opinion.run_config import RunConfig
from core.workflows.opinion.scanning import KeepCues, lexicon_seeds, scan_corpus
from core.workflows.opinion.stretches import load_tagged, stored_vectors

SAMPLED_FOR_CUT_OFFS = 20_000

LEXICON = Model(Task.WORDS, "lexicon")
"""Its run also holds the sentences' cues, which are measured in the same pass."""


class StudyTrainingData(TrainingData):
    def __init__(
        self, study: Study, settings: Settings, progress: Progress, seeds: WordList | None = None
    ) -> None:
        self.study = study
        self.judged = judged_sentences(study)
        self.types = training.english_article_types(study)
        self.originals = traits.originals(study)
        self.foreign = traits.foreign_sentences(study)
        self.config = RunConfig(
            settings,
            seeds or lexicon_seeds(settings),
            last_sentence=last_sentence_id(study),
            sentences=count_sentences(study),
            types=fingerprint(" ".join(f"{id} {kind}" for id, kind in self.types.items())),
            starter_edition=edition(),
        )
        self._lexicon: Lexicon | None = None

        super().__init__([], load_codebook(study), settings, progress)
        self.examples = self._examples()

    @classmethod
    def as_last_run(cls, study: Study, progress: Progress) -> Self:
        if run := last_built_in_run(study):
            config = RunConfig.from_json(run.settings)
            return cls(study, config.settings, progress, config.seeds)
        return cls(study, DEFAULTS, progress)

    def reusable(self, model: Model) -> Run | None:
        """The run of a model that reads no labels, if the corpus is as it found it."""
        run = current_run(self.study, model.task, model.name)
        return run if run and RunConfig.from_json(run.settings).reads_like(self.config) else None

    def _examples(self) -> list[LabelledSentence]:
        labels, codebook = self._labels(), self.codebook
        taught = labels.keys() - {each.id for each in self.judged}

        def group(label: str) -> str | None:
            return codebook.class_of(codebook.current(label), Level.COARSE)

        shown = training.predictions_corrected(self.study)
        was_wrong = {id: group(shown[id]) != group(labels[id][0]) for id in taught & shown.keys()}
        weights = mistake_weights(was_wrong)
        return [
            LabelledSentence(
                sentence, labels[sentence.id], sentence.id in taught, weights.get(sentence.id, 1)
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
        corrections = training.corrected_labels(self.study)
        repeats = {each.id for each in self.judged if each.has_label(corrections.get(each.id))}
        return labels | {id: (label,) for id, label in corrections.items() if id not in repeats}

    def sentences(self, others: Iterable[int] = ()) -> list[TaggedSentence]:
        """The labelled sentences, followed by these."""
        labelled = [example.sentence for example in self.examples]
        return labelled + load_tagged(self.study, set(others) - self.folds.keys())

    def vectors(self, embedder: Embedder, sentences: Sequence[TaggedSentence]) -> Vectors:
        return stored_vectors(
            self.study, embedder, [sentence.id for sentence in sentences], self.progress
        )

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
        if len({kind.coarse for kind in self.types.values()}) < 2:
            raise MissingData(NEEDS_TYPES)
        ids = sample_by_type(self.types, self.settings.seed)
        articles = [
            TypedArticle(
                id,
                is_opinion=self.types[id].coarse is Coarse.OPINION,
                sentences=[tag(each.text) for each in sentences_of(self.study, id)],
            )
            for id in tracked(ids, "Tagging articles", self.progress)
        ]
        judged = {each.id for each in self.judged}
        under_evaluation = [
            sentence.tagged.text for sentence in self.sentences() if sentence.id in judged
        ]
        return training_sample(articles, under_evaluation, self.settings.seed)

    def lexicon(self) -> Lexicon:
        if self._lexicon is None and self.reusable(LEXICON):
            self._lexicon = Lexicon(list(all_entries(self.study)))
        return self._lexicon or self.learn_lexicon()

    def learn_lexicon(self, keep_cues: KeepCues | None = None) -> Lexicon:
        """Read the whole corpus, and with `keep_cues` measure its cues on the way."""
        scan = CorpusScan([self.config.seeds], self.settings.skip_negated, keep_cues is not None)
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
        return matching_documents(self.study, phrase_query(phrase))
