"""Scoring the classifiers of whole articles against the articles' types."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from core.opinion.documents import (
    DOCUMENT_METHODS,
    CountedArticles,
    article_verdict,
)
from core.opinion.folds import ARTICLE_FOLDS
from core.opinion.materials import Lacking
from core.opinion.sampling import ARTICLES_PER_TYPE, sample_by_type
from core.opinion.scores import score
from core.opinion.settings import DEFAULTS, Settings
from core.records.documents import ArticleType, Split
from core.records.labels import Coarse
from core.records.opinions import Verdict
from core.records.progress import Progress, silent
from core.records.results import Column, Errors, Evaluation, Task, Unit
from core.study.file import Study
from core.study.predictions import set_document_verdicts
from core.study.training import article_types, document_texts
from core.text.fingerprints import fingerprint
from core.workflows.opinion.evaluating import tables
from core.workflows.opinion.evaluating.tables import Scored
from core.workflows.opinion.standards import FACT_AND_OPINION

_ALL_TYPES = "news and business against editorial and letter"
_TWO_TYPES = "news against editorial"
_TYPES = Column("types", "types", Unit.TEXT)


def evaluate_documents(
    study: Study,
    settings: Settings = DEFAULTS,
    *,
    use_folds: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """On the articles' own split if they have one, and otherwise in folds."""
    said: dict[str, dict[int, Verdict]] = {}
    try:
        trial = _Trial(study, settings.seed, use_folds, progress)
        said = trial.verdicts(list(ArticleType))
        results, method = trial.scored(_ALL_TYPES, said, has_errors=True), trial.method
    except Lacking as lack:
        results = [Scored(name, None, str(lack)) for name in DOCUMENT_METHODS]
        narrow, method = [], ""
    else:
        narrow = trial.news_against_editorial()
    set_document_verdicts(study, said)

    summaries = [
        tables.summary_table(
            key,
            f"Articles: {title}",
            rows,
            items="articles",
            figures=[tables.MACRO_F1, tables.ACCURACY],
            note=method,
        )
        for key, title, rows in (
            ("documents", _ALL_TYPES, results),
            ("two_types", _TWO_TYPES, narrow),
        )
        if rows
    ]
    by_class = tables.class_tables("Articles, by class", [*results, *narrow], [_TYPES])
    return Evaluation(Task.DOCUMENTS, (*summaries, *by_class))


class _Trial:
    def __init__(self, study: Study, seed: int, use_folds: bool, progress: Progress) -> None:
        self._seed = seed
        self._types = article_types(study)
        training = sample_by_type(article_types(study, Split.TRAIN, Split.DEVELOPMENT), seed)
        test = sample_by_type(article_types(study, Split.TEST), seed)
        self._is_fixed = bool(training and test) and not use_folds
        self._ids = [*training, *test] if self._is_fixed else sample_by_type(self._types, seed)

        texts = document_texts(study, self._ids)
        is_opinion = [self._types[id].coarse is Coarse.OPINION for id in self._ids]
        self._counted = {
            name: CountedArticles(method, texts, is_opinion, seed, progress)
            for name, method in DOCUMENT_METHODS.items()
        }
        self._is_test = np.isin(self._ids, test if self._is_fixed else self._ids)
        keys = np.array([fingerprint(text) for text in texts])
        self._is_training = ~np.isin(keys, keys[self._is_test])

    @property
    def method(self) -> str:
        how = "On the articles' own split" if self._is_fixed else f"In {ARTICLE_FOLDS} folds"
        return (
            f"{how}, with up to {ARTICLES_PER_TYPE:,} of each type. "
            "Intervals are 95%, from a bootstrap over articles."
        )

    def verdicts(self, types: Collection[ArticleType]) -> dict[str, dict[int, Verdict]]:
        allowed = np.array([self._types[id] in types for id in self._ids])
        tested = np.flatnonzero(allowed & self._is_test)
        said = {}
        for name, articles in self._counted.items():
            if self._is_fixed:
                model = articles.train(allowed & self._is_training)
                chances = model.opinion(articles.counts[tested])
            else:
                chances = articles.cross_validate(allowed)[0][tested]
            verdicts = map(article_verdict, chances.tolist())
            said[name] = {self._ids[row]: v for row, v in zip(tested, verdicts, strict=True)}
        return said

    def scored(
        self, types: str, said: Mapping[str, Mapping[int, Verdict]], has_errors: bool
    ) -> list[Scored]:
        ids = list(said["bayes"])
        if not ids:
            raise Lacking("It needs articles of these types in the test split.")
        gold = [self._types[id].coarse for id in ids]
        guesses: dict[str, Sequence[str]] = {
            tables.MAJORITY: [tables.commonest(gold)] * len(ids),
            **{name: [verdicts[id].label for id in ids] for name, verdicts in said.items()},
        }
        return [
            Scored(
                name,
                score(gold, labels, ids, FACT_AND_OPINION, self._seed),
                errors=Errors(Task.DOCUMENTS, name) if has_errors and name in said else None,
                context={_TYPES.key: types},
            )
            for name, labels in guesses.items()
        ]

    def news_against_editorial(self) -> list[Scored]:
        try:
            said = self.verdicts([ArticleType.NEWS, ArticleType.EDITORIAL])
            return self.scored(_TWO_TYPES, said, has_errors=False)
        except Lacking:
            lack = "It needs several articles of each of these two types."
            return [Scored(name, None, lack) for name in DOCUMENT_METHODS]
