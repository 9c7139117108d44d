"""Fact or opinion for every article of a run."""

from core.opinion.models.documents import ArticlePredictor, article_prediction
from core.opinion.models.registry import ModelSpec, default_spec
from core.opinion.sampling import sample_by_type
from core.records.codebook import Codebook
from core.records.errors import MissingData
from core.records.labels import Coarse, Level, Meaning
from core.records.models import Task
from core.records.progress import tracked
from core.study import predictions, training, traits
from core.study.runs import NewRuns
from core.workflows.opinion.training_data import StudyTrainingData

_BATCH = 200
_FEWEST_OF_A_CLASS = 10
_BY_SENTENCES = "Too few articles have a type, so each is called what most of its sentences are."


def predict_articles(
    data: StudyTrainingData, runs: NewRuns, sentence_run: int | None
) -> tuple[int, list[str]]:
    """Predict the articles. Return how many have a prediction, and any notes for the user.

    Without types to learn from, they wait for a `sentence_run` that covers the study.
    """
    study, spec = data.study, default_spec(Task.DOCUMENTS, data.codebook)
    if _has_both_classes(data) and (run := data.reusable(spec.model)):
        return predictions.count_article_predictions(study, run.id), []

    predictor = _predictor(data, spec) if _has_both_classes(data) else None
    opinions = opinion_labels(data.codebook)
    if not predictor and not (opinions and sentence_run):
        return 0, []
    run_id = runs.start(spec.model, data.config.as_json(), as_main=True)
    foreign = traits.foreign_documents(study) if predictor else set()
    ids = [id for id in training.article_ids(study) if id not in foreign]
    # A reprint of a training article is predicted as that one is, by a fit that saw neither.
    trained_on = {data.story(id): id for id in sample_by_type(data.types, data.settings.seed)}
    for start in tracked(range(0, len(ids), _BATCH), "Predicting articles", data.progress):
        batch = ids[start : start + _BATCH]
        if predictor:
            texts = training.document_texts(
                study, (trained_on.get(data.story(id), id) for id in batch)
            )
            chances = dict(zip(batch, predictor.opinion(texts), strict=True))
        elif sentence_run:
            chances = predictions.label_shares(study, sentence_run, opinions, batch[0], batch[-1])
        predicted = {id: article_prediction(chance) for id, chance in chances.items()}
        predictions.add_article_predictions(study, run_id, predicted)
    notes = [] if predictor or not ids else [_BY_SENTENCES]
    return predictions.count_article_predictions(study, run_id), notes


def opinion_labels(codebook: Codebook) -> set[str]:
    """The labels and groups that mean an opinion of any kind."""
    others = (None, Meaning.FACT, Meaning.UNCERTAIN)
    every = (*codebook.classes(Level.FINE), *codebook.groups)
    return {each for each in every if codebook.meaning(each) not in others}


def _has_both_classes(data: StudyTrainingData) -> bool:
    classes = [kind.coarse for kind in data.types.values()]
    return min(classes.count(Coarse.FACT), classes.count(Coarse.OPINION)) >= _FEWEST_OF_A_CLASS


def _predictor(data: StudyTrainingData, spec: ModelSpec) -> ArticlePredictor | None:
    types = data.types
    ids = sample_by_type(types, data.settings.seed)
    try:
        return ArticlePredictor(
            spec.load(),
            training.document_texts(data.study, ids),
            [types[id].coarse is Coarse.OPINION for id in ids],
            [data.story(id) for id in ids],
            data.settings.seed,
            data.progress,
        )
    except MissingData:  # the articles of one class are all copies of one
        return None
