from dataclasses import asdict
from pathlib import Path

import click

from annotator.cli.model_options import bill_words_option, settings_options
from annotator.cli.options import OneOf, json_option, study_argument
from annotator.cli.output import note, print_json, progress_bar
from core.opinion.settings import DEFAULT_MODEL, SENTENCE_MODELS, Settings
from core.records.graph import StanceModel
from core.records.wording import counted
from core.study.file import Study
from core.workflows.stance.settings import set_bill_words


@click.command()
@study_argument
@click.option(
    "--stance-model",
    type=OneOf(StanceModel),
    default=str(StanceModel.TUNED),
    show_default=True,
    help="The model for debates.",
)
@click.option(
    "--sentence-model",
    type=click.Choice(SENTENCE_MODELS, case_sensitive=False),
    metavar="NAME",
    default=DEFAULT_MODEL,
    show_default=True,
    help=f"One of {', '.join(SENTENCE_MODELS)}.",
)
@click.option("--true-party", is_flag=True, help="Tell the stance model each speaker's party.")
@bill_words_option
@settings_options
@json_option
def command(
    study_path: Path,
    stance_model: StanceModel,
    sentence_model: str,
    true_party: bool,
    bill_words: tuple[str, ...],
    settings: Settings,
    as_json: bool,
) -> None:
    """Label every sentence, article and speaker. Nothing that a person entered is touched."""
    from core.workflows.predicting import predict

    with Study(study_path) as study, progress_bar() as progress:
        if bill_words:
            set_bill_words(study, bill_words)
        predicted = predict(study, stance_model, sentence_model, true_party, settings, progress)
    for line in predicted.notes:
        note(line)
    opinion, stance = predicted.opinion, predicted.stance
    if as_json:
        print_json({"opinion": asdict(opinion), "stance": asdict(stance) if stance else None})
        return
    sentences = counted(opinion.sentences, "sentence")
    articles = counted(opinion.articles, "article")
    opinions = counted(opinion.opinions, "opinion")
    click.echo(f"Opinion: {sentences} ({opinions}) and {articles}, by {opinion.model}.")
    if stance:
        click.echo(stance.summary)
