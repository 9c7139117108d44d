"""One run of a sentence model over a whole study."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from core.opinion.classifiers import CLASSIFIERS, CUE_MODELS, classify, verdicts
from core.opinion.materials import Lacking
from core.opinion.polarity import OrientationPolarity
from core.opinion.survey import unpacked
from core.opinion.tuned import CueModel
from core.records.errors import Refusal
from core.records.opinions import Moved, OpinionRun, Verdict
from core.records.progress import tracked
from core.study import predictions
from core.study.lexicon import add_lexicon, count_entries
from core.study.runs import RunKind, new_run
from core.study.training import sentence_ids
from core.workflows.opinion.articles import predict_articles
from core.workflows.opinion.comparison import method_notes
from core.workflows.opinion.materials import StudyMaterials, load_cases
from core.workflows.opinion.standards import stored_scores

Verdicts = Mapping[int, Verdict]


def run_model(
    materials: StudyMaterials,
    model: str,
    then: Callable[[], object] | None = None,
    with_it: Callable[[], object] | None = None,
) -> OpinionRun:
    study = materials.study
    before = stored_scores(materials)
    cases = materials.cases(predictions.sentences_with_verdicts(study))
    cue_models = {name: build(materials) for name, build in CUE_MODELS.items()}
    held_out = {name: classify(each, each, cases) for name, each in cue_models.items()}
    if model not in cue_models:
        _require_articles(materials, model)

    def finish() -> None:
        predictions.set_verdicts(study, held_out)
        if with_it:
            with_it()

    with new_run(study, RunKind.OPINION, model, materials.recipe.as_json(), finish) as run_id:
        _read_corpus(materials, run_id)
        if model in cue_models:
            predictions.add_cue_weights(study, run_id, cue_models[model].weights)
            stretches = _by_cues(materials, run_id, cue_models[model], held_out[model])
        else:
            stretches = _by_paper(materials, run_id, model)
        for stretch in stretches:
            predictions.add_predictions(study, run_id, stretch)
        article_notes = predict_articles(materials, run_id)
        if then:
            then()

    sentences, opinions, changed = predictions.count_predictions(study)
    return OpinionRun(
        model=model,
        sentences=sentences,
        opinions=opinions,
        articles=predictions.count_article_predictions(study),
        words=count_entries(study),
        learned_from=len(materials.examples) if model == "tuned" else 0,
        changed=changed,
        scores=tuple(
            Moved(standard, count, before.get(standard, (0, None))[1], after)
            for standard, (count, after) in stored_scores(materials).items()
        ),
        notes=(*method_notes(materials, model), *article_notes),
    )


def _require_articles(materials: StudyMaterials, model: str) -> None:
    try:
        materials.articles()
    except Lacking as lack:
        raise Refusal(f"{model} can't be trained on {materials.study.path}. {lack}") from None


def _read_corpus(materials: StudyMaterials, run_id: int) -> None:
    """Store the cues and the lexicon, from the run before if the corpus is as it was."""
    study = materials.study
    keep_cues = partial(predictions.add_cues, study, run_id)
    if previous := materials.reusable:
        stretches = predictions.measured_stretches(study, previous.id)
        for first, last in tracked(stretches, "Reusing the cues", materials.progress):
            keep_cues(first, last, _stored_cues(materials, previous.id, first))
    else:
        materials.learn_lexicon(keep_cues)
    add_lexicon(study, run_id, materials.lexicon().entries)


def _stored_cues(materials: StudyMaterials, run_id: int, first: int) -> bytes:
    cues = predictions.load_cues(materials.study, run_id, first)
    if cues is None:
        raise Refusal("Another run of the models has just ended. Try again.")
    return cues


def _stretches(materials: StudyMaterials, run_id: int) -> Iterator[tuple[int, list[int]]]:
    stretches = predictions.measured_stretches(materials.study, run_id)
    for first, last in tracked(stretches, "Predicting sentences", materials.progress):
        if ids := sentence_ids(materials.study, first, last):
            yield first, ids


def _by_cues(
    materials: StudyMaterials, run_id: int, model: CueModel, held_out: Verdicts
) -> Iterator[Verdicts]:
    for first, ids in _stretches(materials, run_id):
        measures = unpacked(_stored_cues(materials, run_id, first))
        in_bulk = zip(ids, verdicts(*model.from_measures(measures)), strict=True)
        yield {id: held_out.get(id, verdict) for id, verdict in in_bulk}


def _by_paper(materials: StudyMaterials, run_id: int, model: str) -> Iterator[Verdicts]:
    classifier = CLASSIFIERS[model](materials)
    polarity = OrientationPolarity(materials, materials.settings.word_classes)
    for _, ids in _stretches(materials, run_id):
        yield classify(classifier, polarity, load_cases(materials.study, ids))
