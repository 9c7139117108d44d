from pathlib import Path

import click

from annotator.cli.model_options import bill_words_option, settings_options
from annotator.cli.options import json_option, question_option, study_about, study_argument
from annotator.cli.output import note, print_json, progress_bar
from core.base.wording import counted, listed
from core.corpus.units import Unit, unit_of
from core.debates.predicting import set_bill_words
from core.debates.stance.registry import DEFAULT_STANCE_MODEL, STANCE_MODELS
from core.models.choosing import BEST
from core.models.predictions import OpinionRun
from core.models.registry import specs
from core.models.runs import Task
from core.models.settings import Settings

SENTENCE_MODELS = [spec.name for spec in specs(Task.SENTENCES)]


@click.command()
@study_argument
@question_option
@click.option(
    "--stance-model",
    type=click.Choice(list(STANCE_MODELS), case_sensitive=False),
    default=DEFAULT_STANCE_MODEL,
    show_default=True,
    help="The model for debates.",
)
@click.option(
    "--sentence-model",
    type=click.Choice([*SENTENCE_MODELS, BEST], case_sensitive=False),
    metavar="NAME",
    help=f"One of {', '.join(SENTENCE_MODELS)}. The default is tuned, or words where the "
    "codebook has no labels that mean fact and opinion, or the study is not of English sentences. "
    f"With {BEST}, held-out scores choose between that and the encoders that have been fetched.",
)
@click.option("--true-party", is_flag=True, help="Tell the stance model each speaker's party.")
@click.option(
    "--learn-from",
    metavar="CORPUS",
    help="Let a corpus with few votes or none learn stance from this one's. Across chambers, that "
    "can be worse than chance. It holds for later runs.",
)
@click.option("--stop-borrowing", is_flag=True, help="End an earlier --learn-from.")
@bill_words_option
@settings_options
@json_option
def command(
    study_path: Path,
    question_name: str | None,
    stance_model: str,
    sentence_model: str | None,
    true_party: bool,
    learn_from: str | None,
    stop_borrowing: bool,
    bill_words: tuple[str, ...],
    settings: Settings,
    as_json: bool,
) -> None:
    """Label every sentence, article and speaker. Your own labels are not changed."""
    from core.models.listing import run_progress
    from core.models.predicting import predict_rest
    from core.predicting import predict
    from core.status import question_names

    if stop_borrowing and learn_from:
        raise click.UsageError("Give --learn-from or --stop-borrowing, not both.")
    learn_from = "" if stop_borrowing else learn_from
    with study_about(study_path, question_name) as study, progress_bar() as progress:
        unit, names = unit_of(study), question_names(study)
        if len(names) > 1 and not question_name:
            first, *others = (f"“{name}”" for name in names.values())
            note(f"This is about {first}. For {listed(others, conjunction='or')}, add --question.")
        if bill_words:
            set_bill_words(study, bill_words)
        predicted = predict(
            study, stance_model, sentence_model, true_party, settings, progress, learn_from
        )
        opinion, stance = predicted.opinion, predicted.stance
        if opinion and (left := run_progress(study)):
            note(
                f"{left.predicted:,} of {counted(left.sentences, unit.noun)} are predicted, the "
                "judged ones among them. If you stop now, the same command goes on from there."
            )
            opinion = predict_rest(study, opinion, progress)
    for line in predicted.notes:
        note(line)
    if as_json:
        print_json({"opinion": opinion, "stance": stance})
        return
    if opinion:
        click.echo(_summary(opinion, unit))
    if stance:
        click.echo(stance.summary)


def _summary(run: OpinionRun, unit: Unit) -> str:
    sentences, articles = counted(run.sentences, unit.noun), counted(run.articles, "article")
    if run.opinions is None:
        return f"Labels: {sentences}, by {run.model}."
    also = "" if unit is Unit.DOCUMENT else f" and {articles}"
    return f"Opinion: {sentences} ({counted(run.opinions, 'opinion')}){also}, by {run.model}."
