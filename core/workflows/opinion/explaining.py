"""Why a sentence got its label, worked out when someone asks. Light to import."""

from core.records.opinions import Explanation
from core.study.file import Study
from core.study.lexicon import entries_for
from core.study.predictions import cue_weights, predicted_labels
from core.study.training import sentence_texts
from core.workflows.opinion.recipe import stored_run


def explain_sentence(study: Study, sentence_id: int) -> Explanation:
    """Imports the tagger, so the window calls it in a background process."""
    run = stored_run(study)
    predicted = predicted_labels(study, [sentence_id]).get(sentence_id)
    if not run or not predicted:
        return Explanation("", note="This sentence has no prediction yet.")

    from core.opinion.explanation import explain_by_cues, explain_by_lexicon
    from core.opinion.orientation import Lexicon
    from core.opinion.starter import edition
    from core.text.tagging import tag

    [sentence] = map(tag, sentence_texts(study, sentence_id, sentence_id))
    weights = cue_weights(study, run.id)
    if not weights:
        lexicon = Lexicon(entries_for(study, sentence.words))
        classes = run.recipe.settings.word_classes
        return explain_by_lexicon(run.model, sentence, lexicon, classes, predicted)
    if run.recipe.starter_edition != edition():
        return Explanation(
            run.model, note="Another version of Aisle made this prediction. Retrain to see why."
        )
    return explain_by_cues(run.model, sentence, weights, predicted)
