"""A study, as the sentence classifiers see it."""

import random
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Self

from core.opinion.materials import Case, Example, Lacking, Materials, TypedArticle
from core.opinion.orientation import Lexicon
from core.opinion.sampling import NEEDS_TYPES, ArticleSample, sample_by_type, training_sample
from core.opinion.settings import DEFAULTS, Settings
from core.opinion.starter import edition
from core.opinion.survey import Survey
from core.opinion.tuned import CueModel
from core.records.labels import Coarse, Label
from core.records.opinions import WordList
from core.records.progress import Progress, tracked
from core.study import training
from core.study.documents import last_sentence_id, sentences_of
from core.study.file import Study
from core.study.lexicon import all_entries
from core.study.search import matching_documents, phrase_query
from core.text.fingerprints import fingerprint
from core.text.tagging import Tagged, tag
from core.workflows.gold import judged_sentences
from core.workflows.opinion.recipe import Recipe, stored_run
from core.workflows.opinion.surveying import KeepCues, lexicon_seeds, survey_corpus

SAMPLED_FOR_CUT_OFFS = 20_000


class StudyMaterials(Materials):
    def __init__(
        self, study: Study, settings: Settings, progress: Progress, seeds: WordList | None = None
    ) -> None:
        self.study = study
        self.judged = judged_sentences(study)
        self.types = training.article_types(study)
        self.recipe = Recipe(
            settings,
            seeds or lexicon_seeds(settings),
            last_sentence=last_sentence_id(study),
            types=fingerprint(" ".join(f"{id} {kind}" for id, kind in self.types.items())),
            starter_edition=edition(),
        )
        previous = stored_run(study)
        self.reusable = previous if previous and previous.recipe.reads_like(self.recipe) else None
        """The current run, if what it read from the corpus still holds."""
        self._lexicon: Lexicon | None = None

        labels = self._labels()
        examples = [Example(case, labels[case.id]) for case in load_cases(study, labels)]
        super().__init__(examples, settings, progress)

    @classmethod
    def as_last_run(cls, study: Study, progress: Progress) -> Self:
        if run := stored_run(study):
            return cls(study, run.recipe.settings, progress, run.recipe.seeds)
        return cls(study, DEFAULTS, progress)

    def _labels(self) -> dict[int, tuple[Label, ...]]:
        """A correction counts before a ruling, and a ruling before the judgments."""
        labels = {
            sentence.id: tuple(
                said.label
                for said in ([sentence.ruling] if sentence.ruling else sentence.judgments)
            )
            for sentence in self.judged
        }
        corrections = training.corrected_labels(self.study)
        return labels | {id: (label,) for id, label in corrections.items()}

    def cases(self, others: Iterable[int] = ()) -> list[Case]:
        """The labelled sentences, followed by these."""
        labelled = [example.case for example in self.examples]
        return labelled + load_cases(self.study, set(others) - self.folds.keys())

    def articles(self) -> Sequence[TypedArticle]:
        return self.sample.articles

    @cached_property
    def sample(self) -> ArticleSample:
        if len({kind.coarse for kind in self.types.values()}) < 2:
            raise Lacking(NEEDS_TYPES)
        ids = sample_by_type(self.types, self.settings.seed)
        articles = [
            TypedArticle(
                id,
                is_opinion=self.types[id].coarse is Coarse.OPINION,
                sentences=[tag(sentence.text) for sentence in sentences_of(self.study, id)],
            )
            for id in tracked(ids, "Tagging articles", self.progress)
        ]
        judged = {sentence.id for sentence in self.judged}
        under_evaluation = {fingerprint(c.tagged.text) for c in self.cases() if c.id in judged}
        return training_sample(articles, under_evaluation, self.settings.seed)

    def lexicon(self) -> Lexicon:
        if self._lexicon is None and self.reusable:
            self._lexicon = Lexicon(list(all_entries(self.study)))
        return self._lexicon or self.learn_lexicon()

    def learn_lexicon(self, keep_cues: KeepCues | None = None) -> Lexicon:
        """Read the whole corpus, and with `keep_cues` measure its cues on the way."""
        survey = Survey([self.recipe.seeds], self.settings.skip_negated, keep_cues is not None)
        totals = survey_corpus(
            self.study, survey, self.recipe.last_sentence, self.progress, keep_cues
        )
        self._lexicon = totals.lexicon()
        return self._lexicon

    def opinions(self) -> Sequence[Tagged]:
        return self._opinions

    @cached_property
    def _opinions(self) -> list[Tagged]:
        """Those that `starter` picks, which needs no types and reads no label."""
        ids = range(1, self.recipe.last_sentence + 1)
        drawn = random.Random(self.settings.seed).sample(ids, min(len(ids), SAMPLED_FOR_CUT_OFFS))
        cases = load_cases(self.study, drawn)
        chances = CueModel([], {}).opinion(cases)
        return [case.tagged for case, chance in zip(cases, chances, strict=True) if chance > 0.5]

    def search(self, phrase: str) -> Collection[int]:
        return matching_documents(self.study, phrase_query(phrase))


def load_cases(study: Study, ids: Iterable[int]) -> list[Case]:
    return [
        Case(id, document_id, tag(text), topic)
        for id, document_id, text, topic in training.sentences_with_topics(study, ids)
    ]
