"""Scoring the classifiers of whole articles against the articles' types."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from core.base.errors import MissingData
from core.base.progress import Progress, silent
from core.corpus.documents import ArticleType, Split
from core.corpus.store.documents import article_types, document_texts
from core.corpus.store.traits import english_article_types, stories
from core.models.choosing import is_english
from core.models.listing import imported_runs
from core.models.opinion.articles import (
    ARTICLES_PER_TYPE,
    CountedArticles,
    article_prediction,
    sample_by_type,
)
from core.models.predictions import Prediction
from core.models.registry import ModelSpec, specs
from core.models.runs import Purpose, Task
from core.models.scoring.comparisons import ModelLabels
from core.models.scoring.evaluations import (
    MAJORITY,
    Evaluation,
    Measurement,
    Remark,
    Splitting,
    Subject,
    defined,
    measured,
    training_remark,
)
from core.models.scoring.scorer import Gold, article_gold
from core.models.settings import DEFAULTS, Settings
from core.models.store.evaluations import stored_evaluations
from core.models.store.predictions import add_article_predictions, predicted_article_labels
from core.models.store.runs import current_run, discard_run, new_runs
from core.models.training_data import ARTICLE_FOLDS
from core.study.file import Study

_ALL_TYPES = {"types": "all"}
_TWO_TYPES = {"types": "two"}


def evaluate_documents(
    study: Study,
    settings: Settings = DEFAULTS,
    *,
    use_folds: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """Score the article models on the articles' fixed split if they have one, or else in folds."""
    try:
        experiment = _ArticleExperiment(
            study, specs(Task.DOCUMENTS), settings.seed, use_folds, progress
        )
        predicted = experiment.predictions(list(ArticleType))
        measurements = experiment.scored(_ALL_TYPES, predicted)
    except MissingData as lack:
        _store(study, {})
        imported = _imported(
            study, _ALL_TYPES, article_gold(study, article_types(study)), settings.seed
        )
        built_in = _unscored(_ALL_TYPES, failure=lack.message) if is_english(study) else []
        return Evaluation(Task.DOCUMENTS, (*built_in, *imported))
    measurements += experiment.news_against_editorial()
    _store(study, predicted)
    return Evaluation(Task.DOCUMENTS, tuple(measurements), experiment.settings)


def _store(study: Study, predicted: Mapping[str, Mapping[int, Prediction]]) -> None:
    with study.transaction(), new_runs(study) as runs:
        for spec in specs(Task.DOCUMENTS):
            if spec.name in predicted:
                run_id = runs.start(spec.model, {}, purpose=Purpose.EVALUATION, is_partial=True)
                add_article_predictions(study, run_id, predicted[spec.name])
            elif earlier := current_run(study, spec.task, spec.name, Purpose.EVALUATION):
                discard_run(study, earlier.id)


def _imported(
    study: Study, scope: Mapping[str, str], gold: Gold[int], seed: int
) -> list[Measurement]:
    """The imported models, on those of these articles that they predicted."""
    measurements = []
    for run in imported_runs(study, Task.DOCUMENTS):
        model = Measurement(
            Subject.MODEL,
            run.model.name,
            scope=scope,
            remarks=(training_remark(run.model),),
            predictions_of=run.model.name if scope == _ALL_TYPES else "",
        )
        scores = gold.score(predicted_article_labels(study, run), seed)
        measurements += measured(model, scores, len(gold.labels))
    return measurements


def _unscored(
    scope: Mapping[str, str], remarks: tuple[Remark, ...] = (), failure: str = ""
) -> list[Measurement]:
    return [
        Measurement(Subject.MODEL, spec.name, defined(count=0), scope, remarks, failure)
        for spec in specs(Task.DOCUMENTS)
    ]


class _ArticleExperiment:
    def __init__(
        self,
        study: Study,
        models: Sequence[ModelSpec],
        seed: int,
        use_folds: bool,
        progress: Progress,
    ) -> None:
        self._study = study
        self._seed = seed
        self._types = english_article_types(study)
        training, test = (sample_by_type(part, seed) for part in _fixed_split(study))
        self._is_fixed = bool(training and test) and not use_folds
        self._ids = [*training, *test] if self._is_fixed else sample_by_type(self._types, seed)

        texts = document_texts(study, self._ids)
        is_opinion = [self._types[id].is_opinion for id in self._ids]
        story_of = stories(study, self._ids)
        story = np.array([story_of[id] for id in self._ids])
        self._counted = {
            spec.name: CountedArticles(
                spec.load(), texts, is_opinion, story.tolist(), seed, progress
            )
            for spec in models
        }
        self._is_test = np.isin(self._ids, test if self._is_fixed else self._ids)
        self._is_training = ~np.isin(story, story[self._is_test])

    @property
    def settings(self) -> dict[str, str | int]:
        how: dict[str, str | int] = {"seed": self._seed, "articles_per_type": ARTICLES_PER_TYPE}
        if self._is_fixed:
            return how | {"split": Splitting.FIXED}
        return how | {"split": Splitting.FOLDS, "folds": ARTICLE_FOLDS}

    def predictions(self, types: Collection[ArticleType]) -> dict[str, dict[int, Prediction]]:
        allowed = np.array([self._types[id] in types for id in self._ids])
        tested = np.flatnonzero(allowed & self._is_test)
        predicted = {}
        for name, articles in self._counted.items():
            if self._is_fixed:
                model = articles.train(allowed & self._is_training)
                chances = model.opinion(articles.counts[tested])
            else:
                chances = articles.cross_validate(allowed)[0][tested]
            found = map(article_prediction, chances.tolist())
            predicted[name] = {self._ids[row]: v for row, v in zip(tested, found, strict=True)}
        return predicted

    def scored(
        self, scope: Mapping[str, str], predicted: Mapping[str, Mapping[int, Prediction]]
    ) -> list[Measurement]:
        ids = list(next(iter(predicted.values())))
        if not ids:
            raise MissingData("It needs articles of these types in the test split.")
        gold = article_gold(self._study, {id: self._types[id] for id in ids})
        said = {MAJORITY: gold.majority} | {name: _labels(it) for name, it in predicted.items()}
        measurements = []
        for name, labels in said.items():
            stored = name if scope == _ALL_TYPES and name in predicted else ""
            model = Measurement(Subject.MODEL, name, scope=scope, predictions_of=stored)
            measurements += measured(model, gold.score(labels, self._seed))
        return measurements + _imported(self._study, scope, gold, self._seed)

    def news_against_editorial(self) -> list[Measurement]:
        try:
            return self.scored(
                _TWO_TYPES, self.predictions([ArticleType.NEWS, ArticleType.EDITORIAL])
            )
        except MissingData:
            return _unscored(_TWO_TYPES, (Remark.NEEDS_BOTH_TYPES,))


def _fixed_split(study: Study) -> tuple[dict[int, ArticleType], dict[int, ArticleType]]:
    """The types of the articles to train on, and of those to test."""
    training = english_article_types(study, Split.TRAIN, Split.DEVELOPMENT)
    return training, english_article_types(study, Split.TEST)


def split_to_compare_on(study: Study) -> Splitting:
    """Folds if the latest evaluation had them, or if the articles have no fixed split."""
    evaluations = (it.evaluation for it in stored_evaluations(study))
    splits = [it.split for it in evaluations if it.task is Task.DOCUMENTS]
    is_fixed = all(_fixed_split(study))
    return Splitting.FIXED if is_fixed and splits[-1:] != [Splitting.FOLDS] else Splitting.FOLDS


def article_labels(
    study: Study, name: str, split: Splitting, seed: int, progress: Progress
) -> ModelLabels[int]:
    """A model's labels. A built-in one predicts held-out articles, as in its evaluation."""
    run = current_run(study, Task.DOCUMENTS, name)
    if not (run and run.model.is_imported):
        run = current_run(study, Task.DOCUMENTS, name, Purpose.EVALUATION)
    if run and not run.is_stale:
        return ModelLabels(run.model, predicted_article_labels(study, run))
    [spec] = (it for it in specs(Task.DOCUMENTS) if it.name == name.casefold())
    experiment = _ArticleExperiment(study, [spec], seed, split is Splitting.FOLDS, progress)
    return ModelLabels(spec.model, _labels(experiment.predictions(list(ArticleType))[spec.name]))


def _labels(predicted: Mapping[int, Prediction]) -> dict[int, str]:
    return {id: each.label for id, each in predicted.items()}
