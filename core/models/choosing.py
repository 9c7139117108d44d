"""Which built-in models suit a study, by its question, language and unit."""

from core.coding.store.codebook import about_each_question, load_question
from core.coding.store.judgments import has_gold
from core.corpus.store.traits import foreign_documents
from core.corpus.units import Unit, study_language, unit_of
from core.models.encoder.base import Pretrained
from core.models.listing import last_built_in_run
from core.models.registry import ModelSpec, Need, default_spec, find_spec, specs
from core.models.runs import Task
from core.models.store.corrections import corrected_labels
from core.models.store.runs import current_run
from core.study.file import Study
from core.text.languages import ENGLISH

BEST = "best"
"""In place of a sentence model's name: whichever of the `contenders` scores best."""


def sentence_models(study: Study) -> list[ModelSpec]:
    """The built-in models on offer for any of the study's questions."""
    return list(
        dict.fromkeys(it for its in about_each_question(study) for it in offered_specs(its))
    )


def is_english(study: Study) -> bool:
    return study_language(study) == ENGLISH


def has_english_sentences(study: Study) -> bool:
    """Whether it is what most models were made for."""
    return is_english(study) and unit_of(study) is Unit.SENTENCE


def offered_specs(study: Study) -> list[ModelSpec]:
    """The sentence models that apply to the question, and read the study's language."""
    every = specs(Task.SENTENCES, load_question(study))
    return every if is_english(study) else [spec for spec in every if spec.reads_any_language]


def suited_specs(study: Study, task: Task) -> list[ModelSpec]:
    """Those that may run without being named, since they are here and suit the study's unit too."""
    every = [spec for spec in specs(task, load_question(study)) if spec.is_here]
    if not is_english(study):
        return [spec for spec in every if spec.reads_any_language]
    return [spec for spec in every if spec.reads_any_length or unit_of(study) is Unit.SENTENCE]


def usual_spec(study: Study) -> ModelSpec:
    """The default sentence model, for the study's question, language and unit."""
    if is_english(study):
        return default_spec(Task.SENTENCES, load_question(study))
    return suited_specs(study, Task.SENTENCES)[0]


def contenders(study: Study) -> list[ModelSpec]:
    """The encoders that may beat the usual model, with the likeliest first.

    `encoder` hears tone and `multilingual` topics, so with a codebook of one's own either may win.
    """
    encoders = [spec for spec in offered_specs(study) if spec.pretrained]
    if not usual_spec(study).reads_any_language:
        return [spec for spec in encoders if not spec.reads_any_language]
    return [
        spec for spec in encoders[::-1] if spec.reads_any_language or not foreign_documents(study)
    ]


def worth_fetching(study: Study) -> list[Pretrained]:
    """What the contenders lack, for each question that a model can learn by now."""
    ready = (
        its
        for its in about_each_question(study)
        if Need.LABELS not in usual_spec(its).needs or has_gold(its) or corrected_labels(its)
    )
    wanted = dict.fromkeys(spec.pretrained for its in ready for spec in contenders(its))
    return [each for each in wanted if each and not each.is_fetched]


def compared_specs(study: Study, task: Task) -> list[ModelSpec]:
    """The built-in models that an evaluation runs: the usual ones, and any that has been run."""
    has_many = has_english_sentences(study)
    suited = (it for it in suited_specs(study, task) if not (it.on_request and has_many))
    usual = [usual_spec(study), *suited]
    return [
        spec
        for spec in specs(task, load_question(study))
        if spec in usual or current_run(study, Task.SENTENCES, spec.name)
    ]


def has_polarity(study: Study) -> bool:
    """Whether the models of polarity and the lexicon apply."""
    return bool(suited_specs(study, Task.POLARITY))


def spec_to_retrain(study: Study, wanted: str | None = None) -> ModelSpec:
    """The first that learns from labels: the one wanted, the one that ran last, the default."""
    question, run = load_question(study), last_built_in_run(study)
    for name in filter(None, [wanted, run.model.name if run else None]):
        spec = find_spec(Task.SENTENCES, name)
        if spec and spec.is_taught and spec.applies_to(question):
            return spec
    return usual_spec(study)
