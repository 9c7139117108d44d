"""Why a sentence got its label, worked out when someone asks. Light to import."""

from functools import partial

from core.opinion.models.registry import find_spec
from core.records.opinions import Explanation
from core.review.filters import MAIN_MODEL, ModelChoice
from core.study.codebook import load_codebook
from core.study.file import Study
from core.study.learned import load_learned
from core.study.lexicon import entries_for
from core.study.predictions import chosen_run, predicted_labels
from core.study.training import sentence_texts
from core.study.traits import foreign_sentences
from core.workflows.opinion.run_config import RunConfig


def explain_sentence(
    study: Study, sentence_id: int, model: ModelChoice = MAIN_MODEL
) -> Explanation:
    """Explain a prediction. This imports the model's code, so call it in the background."""
    run = chosen_run(study, model)
    label = predicted_labels(study, run, [sentence_id]).get(sentence_id) if run else None
    if not run or not label:
        if run and not run.model.is_imported and sentence_id in foreign_sentences(study):
            return Explanation(note=f"{run.model.name} is for English, and this document is not.")
        return Explanation(note="This sentence has no prediction yet.")
    name = run.model.name
    if run.model.is_imported:
        return Explanation(note=f"{name} has no explanation: only its predictions were imported.")
    unexplained = Explanation(note=f"{name} has no explanation for its predictions.")
    spec = find_spec(run.model.task, name)
    if not spec or not run.settings:  # a study of format 1 kept nothing of its evaluations' runs
        return unexplained

    from core.opinion.models.contract import PredictedSentence

    [text] = sentence_texts(study, sentence_id, sentence_id)
    sentence = PredictedSentence(
        sentence_id,
        text,
        label,
        name,
        load_codebook(study),
        RunConfig.from_json(run.settings).settings,
        partial(load_learned, study, run.id),
        partial(entries_for, study),
    )
    return spec.load().explain(sentence) or unexplained
