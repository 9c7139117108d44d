from pathlib import Path

import click

from annotator.cli.options import json_option, study_argument
from annotator.cli.output import print_json, print_round
from core.base.wording import SAMPLE_NOTICE, command_line, counted
from core.corpus.documents import Unit
from core.status import NextStep, Status, status
from core.study.file import Study
from core.text.languages import ENGLISH, language_name


@click.command()
@study_argument
@json_option
def command(study_path: Path, as_json: bool) -> None:
    """Say what is in a study, who has done how much, and what to do next."""
    with Study(study_path) as study:
        found = status(study)
    if as_json:
        print_json(_as_json(found))
        return

    contents = found.contents
    if found.is_sample:
        click.echo(SAMPLE_NOTICE)
    types = f" ({contents.types_in_words})" if contents.articles else ""
    click.echo(counted(contents.articles, "article") + types)
    speeches = counted(contents.speeches, "speech", "speeches")
    click.echo(f"{counted(contents.debates, 'debate')}, {speeches}")
    is_whole = contents.unit is Unit.DOCUMENT
    click.echo("Each is judged whole" if is_whole else counted(contents.sentences, contents.unit))
    if contents.language != ENGLISH:
        click.echo(f"Language: {language_name(contents.language)}")
    click.echo(
        f"{counted(found.judgments, 'judgment')}, {counted(contents.evaluators, 'evaluator')}, "
        f"{counted(contents.corrections, 'correction')}"
    )
    for line in found.predictions:
        click.echo(line)
    for each in found.rounds:
        click.echo()
        print_round(each)
    words = [study_path if it == "STUDY" else it for it in found.next_step.command.split()]
    if found.next_step is NextStep.SETTLE and (question := found.question_to_settle):
        words += ["--question", question.name] * (len(found.unsettled) > 1)
    click.echo(f"\nNext: {found.advice}.\n  {command_line(*words)}")


def _as_json(found: Status) -> dict[str, object]:
    contents = found.contents
    return {
        "documents": contents.articles,
        "sentences": contents.sentences,
        "unit": contents.unit,
        "language": contents.language,
        "debates": contents.debates,
        "speeches": contents.speeches,
        "evaluators": contents.evaluators,
        "judgments": found.judgments,
        "corrections": contents.corrections,
        "blocks": [
            {"round": each.number, "evaluator": it.evaluator, "size": it.size, "done": it.done}
            for each in found.rounds
            for it in each.blocks
        ],
        "next": found.next_step.advice,
    }
