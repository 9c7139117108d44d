"""Finding the best sentence model for a question, by held-out scores on the study's judgments."""

from core.base.errors import MissingData
from core.base.progress import Progress
from core.base.wording import counted, listed
from core.coding.codebook.labels import Level
from core.models.choosing import contenders, usual_spec
from core.models.contract import classify, fit
from core.models.scoring.scorer import unseen_by
from core.models.settings import Settings
from core.models.study_data import StudyTrainingData
from core.study.file import Study

FEWEST_TO_SCORE = 30
"""With fewer, the scores would say less than what is known of the models from other data."""


def best_model(
    study: Study, settings: Settings, progress: Progress
) -> tuple[str | None, tuple[str, ...]]:
    """Its name, or None for the usual model, and notes that say why."""
    if not (encoders := [spec for spec in contenders(study) if spec.is_here]):
        return None, ()
    progress("Comparing the models", 0, 0)
    data, usual = StudyTrainingData(study, settings, progress), usual_spec(study)
    gold = max(data.golds(Level.COARSE).values(), key=lambda it: len(it.labels))
    said, lacks = {}, []
    for spec in (*encoders, usual):
        try:
            found = data.readable(spec, classify(fit(spec, data), data.question, data.sentences()))
        except MissingData as lack:
            lacks.append(lack.message)
        else:
            unseen = unseen_by(study, spec.model, found)
            said[spec.name] = {id: found[id].label for id in unseen}

    shared = [id for id in gold.labels if all(id in labels for labels in said.values())]
    if len(said) < 2 or len(shared) < FEWEST_TO_SCORE:
        best, notes = next(iter(said), usual.name), lacks if said else []
    else:
        scores = {it: gold.headline({id: said[it][id] for id in shared}) or 0 for it in said}
        best, *others = sorted(scores, key=lambda it: -scores[it])
        judged = counted(len(shared), f"judged {data.question.noun}")
        rivals = listed(f"{scores[it]:.2f} for {it}" for it in others)
        figures = f"macro-F1 {scores[best]:.2f}, against {rivals}"
        notes = [f"{best} did best on {judged}, held out: {figures}.", *lacks]
    return None if best == usual.name else best, tuple(notes)
