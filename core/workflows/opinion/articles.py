"""Fact or opinion for every article of a run."""

from core.opinion.documents import ArticlePredictor, article_verdict
from core.opinion.materials import Lacking
from core.opinion.sampling import sample_by_type
from core.records.labels import Coarse
from core.records.progress import tracked
from core.study import predictions, training
from core.workflows.opinion.materials import StudyMaterials

_BATCH = 200
_FEWEST_OF_A_CLASS = 10


def predict_articles(materials: StudyMaterials, run_id: int) -> list[str]:
    """Store the predictions, and return what the user should know of them."""
    study = materials.study
    previous = materials.reusable
    if previous and _has_both_classes(materials):
        predictions.copy_article_predictions(study, run_id)
        return []

    predictor = _predictor(materials) if _has_both_classes(materials) else None
    ids = training.article_ids(study)
    for start in tracked(range(0, len(ids), _BATCH), "Predicting articles", materials.progress):
        batch = ids[start : start + _BATCH]
        if predictor:
            texts = training.document_texts(study, batch)
            chances = dict(zip(batch, predictor.opinion(texts), strict=True))
        else:
            chances = predictions.opinion_shares(study, run_id, batch[0], batch[-1])
        verdicts = {id: article_verdict(chance) for id, chance in chances.items()}
        predictions.add_article_predictions(study, run_id, verdicts)
    if predictor or not ids:
        return []
    return ["Too few articles have a type, so each is called what most of its sentences are."]


def _has_both_classes(materials: StudyMaterials) -> bool:
    classes = [kind.coarse for kind in materials.types.values()]
    return min(classes.count(Coarse.FACT), classes.count(Coarse.OPINION)) >= _FEWEST_OF_A_CLASS


def _predictor(materials: StudyMaterials) -> ArticlePredictor | None:
    types = materials.types
    ids = sample_by_type(types, materials.settings.seed)
    try:
        return ArticlePredictor(
            training.document_texts(materials.study, ids),
            [types[id].coarse is Coarse.OPINION for id in ids],
            materials.settings.seed,
            materials.progress,
        )
    except Lacking:  # the articles of one class are all copies of one
        return None
