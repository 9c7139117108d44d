from pathlib import Path

import click

from annotator.cli.options import (
    json_option,
    level_option,
    question_option,
    study_about,
    study_argument,
)
from annotator.cli.output import note, print_json
from core.base.wording import counted
from core.coding.codebook.editing import load_question
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Item, Ruling
from core.coding.standards.selections import Judged, Unsettled
from core.coding.standards.settling import SentenceToRule, passages, rule, ruling_list


@click.command(context_settings={"ignore_unknown_options": True})  # a LABEL may be -1
@study_argument
@question_option
@click.argument("number", type=click.IntRange(1, 2**62), required=False)
@click.argument("label", required=False)
@click.option("--reason", default="", help="Why this is the right label.")
@click.option("--withdraw", is_flag=True, help="Take back the ruling on NUMBER.")
@click.option("--all", "lists_all", is_flag=True, help="List every judged sentence.")
@click.option("--round", type=int, help="List one round, which may be a practice round.")
@level_option("The level at which the listed sentences are disputed.")
@json_option
def command(
    study_path: Path,
    question_name: str | None,
    number: int | None,
    label: str | None,
    reason: str,
    withdraw: bool,
    lists_all: bool,
    round: int | None,
    level: Level,
    as_json: bool,
) -> None:
    """List the sentences that are still to settle, or give one its final LABEL.

    Name a sentence by its NUMBER in that list. Its id is hidden, as it could reveal the source.
    """
    if (number or withdraw or reason) and (not number or withdraw == bool(label)):
        raise click.UsageError("Give a sentence's NUMBER, and either a LABEL or --withdraw.")
    with study_about(study_path, question_name) as study:
        question = load_question(study)
        if number:
            meant = label and (question.parse(label) or label)
            rule(study, number, Ruling(meant, reason=reason) if meant else None)
            outcome = f"is settled as {question.short_name(meant)}" if meant else "has no ruling"
            note(f"{question.noun.capitalize()} {number} {outcome}.")
            if as_json:
                print_json({"number": number, "ruling": meant})
            return
        found = ruling_list(study, Judged() if lists_all else Unsettled(), level, round)
        texts = passages(study, [case.sentence_id for case in found.cases])
    if as_json:
        rows = [_as_json(case, texts[case.sentence_id]) for case in found.cases]
        print_json({"rows": rows, "withheld": found.withheld})
        return
    for case in found.cases:
        _print(case, texts[case.sentence_id], question)
    note(f"Listed {counted(len(found.cases), question.noun)}.")
    if found.withheld:
        note(f"Another {found.withheld:,} will be listed once everyone has judged them.")


def _print(case: SentenceToRule, passage: Item, question: Question) -> None:
    click.secho(f"Number {case.sentence_id}", bold=True)
    for caption, text in (
        ("Before", passage.before),
        (question.noun.capitalize(), passage.text),
        ("After", passage.after),
    ):
        if text:
            click.echo(f"  {caption}: {' '.join(text.split())}")
    for label, remark in case.judgments:
        click.echo(f"  Judged {question.short_name(label)}{remark and f': {remark}'}")
    if ruling := case.ruling:
        again = ", before its judgments changed" * ruling.needs_another_look
        reason = ruling.reason and f": {ruling.reason}"
        click.echo(f"  Ruled {question.short_name(ruling.label)}{again}{reason}")
    click.echo()


def _as_json(case: SentenceToRule, passage: Item) -> dict[str, object]:
    return {
        "number": case.sentence_id,
        "text": passage.text,
        "before": passage.before,
        "after": passage.after,
        "judgments": [{"label": label, "note": remark} for label, remark in case.judgments],
        "ruling": case.ruling and case.ruling.label,
        "reason": case.ruling and case.ruling.reason,
    }
