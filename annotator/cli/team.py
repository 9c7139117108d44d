from collections.abc import Callable, Collection
from pathlib import Path

import click

from annotator.cli.options import PATH, json_option, question_option, study_about, study_argument
from annotator.cli.output import note, print_json, print_round, print_rows, round_as_json
from core.base.wording import command_line, counted, listed, shortened
from core.coding.codebook.guidelines import guidelines as study_guidelines
from core.coding.codebook.guidelines import load_guidelines
from core.coding.rounds import team
from core.coding.rounds.drawing import discard_round
from core.coding.rounds.protocol import FlaggedSentence, Recoding
from core.coding.rounds.second_coding import recode as recode_sentences
from core.corpus.units import unit_of
from core.study.file import Study

round_argument = click.argument("number", metavar="ROUND", type=int)


@click.group()
def command() -> None:
    """Look after evaluators, rounds, guidelines and flagged sentences."""


@command.command("rounds")
@study_argument
@json_option
def list_rounds(study_path: Path, as_json: bool) -> None:
    """Show each round, and how far each evaluator has come."""
    with Study(study_path) as study:
        rounds = team.all_rounds(study)
    if as_json:
        print_json({"rounds": [round_as_json(each) for each in rounds]})
        return
    for each in rounds:
        print_round(each)
        click.echo()
    if not rounds:
        note("No blocks have been drawn yet.")


@command.command()
@study_argument
@click.argument("old")
@click.argument("new")
def rename(study_path: Path, old: str, new: str) -> None:
    """Rename an evaluator. Packets that are already out still merge."""
    with Study(study_path) as study:
        team.rename_evaluator(study, old, new)
    note(f"{old} is now {new}.")


@command.command()
@study_argument
@click.argument("evaluator")
@click.option("--to", metavar="NAME", multiple=True, help="Who takes over; by default, the team.")
@click.option("--round", type=int, help="By default, the latest in which they have work left.")
@json_option
def reassign(
    study_path: Path, evaluator: str, to: tuple[str, ...], round: int | None, as_json: bool
) -> None:
    """Hand what an evaluator has not judged to others. Merge their packet first."""
    with Study(study_path) as study:
        reassigned = team.reassign(study, evaluator, to, round)
        noun = unit_of(study).noun
    if as_json:
        print_json(reassigned)
        return
    for name, count in reassigned.received.items():
        click.echo(f"{name} takes over {counted(count, noun)}.")
    if reassigned.unplaced:
        click.echo(f"{reassigned.unplaced:,} went to nobody, as everyone else has them already.")
    if reassigned.received:
        note(f"Next, write their packets: {command_line('packets', study_path, 'FOLDER')}")


def _share(_: click.Context, __: click.Parameter, typed: str | None) -> float | None:
    if typed is None:
        return None
    try:
        return float(typed.removesuffix("%")) / (100 if typed.endswith("%") else 1)
    except ValueError:
        raise click.BadParameter("give a share such as 25% or 0.25.") from None


@command.command()
@study_argument
@click.option("--evaluator", metavar="NAME", default="", help="Only this evaluator's sentences.")
@click.option("--label", metavar="LABEL", default="", help="Only those given this label or group.")
@question_option
@click.option("--share", metavar="25%", callback=_share, help="Only a random part of them.")
@click.option("--to", metavar="NAME", multiple=True, help="Who codes them; by default, the team.")
@click.option("--round", type=int, help="By default, all but the practice rounds.")
@click.option("--seed", default=0, show_default=True, help="The seed of the random choice.")
@json_option
def recode(
    study_path: Path,
    evaluator: str,
    label: str,
    question_name: str | None,
    share: float | None,
    to: tuple[str, ...],
    round: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """Give sentences that have only one evaluator to a second one."""
    if not (evaluator or label) and share is None:
        raise click.UsageError("Choose the sentences with --evaluator, --label or --share.")
    recoding = Recoding(evaluator, label, 1.0 if share is None else share, seed)
    with study_about(study_path, question_name) as study:
        recoded = recode_sentences(study, recoding, to, round)
        noun = unit_of(study).noun
    if as_json:
        print_json(recoded)
        return
    click.echo(recoded.in_words(noun))
    for number in recoded.rounds:
        packets = command_line("packets", study_path, "FOLDER", "--round", number)
        note(f"Next, write the packets: {packets}")


@command.command()
@study_argument
@click.argument("name")
@click.option("--reason", default="", help="The reason, which the report states.")
def exclude(study_path: Path, name: str, reason: str) -> None:
    """Leave an evaluator's judgments out of all figures, standards and training. They are kept."""
    with Study(study_path) as study:
        note(team.exclude(study, name, reason))


@command.command()
@study_argument
@click.argument("name")
def include(study_path: Path, name: str) -> None:
    """Let an excluded evaluator's judgments count again."""
    with Study(study_path) as study:
        note(team.include(study, name))


@command.command()
@study_argument
@round_argument
def close(study_path: Path, number: int) -> None:
    """Stop waiting for a round, so that all its sentences show. Late packets still merge."""
    with Study(study_path) as study:
        team.close_round(study, number)
    note(f"Round {number} is closed.")


@command.command()
@study_argument
@round_argument
def reopen(study_path: Path, number: int) -> None:
    """Open a closed round again."""
    with Study(study_path) as study:
        team.reopen_round(study, number)
    note(f"Round {number} is open.")


@command.command()
@study_argument
@round_argument
@click.option("--even-if-sent", is_flag=True, help="Discard it even if packets have been written.")
def discard(study_path: Path, number: int, even_if_sent: bool) -> None:
    """Take back a round that has no judgments."""
    with Study(study_path) as study:
        said = discard_round(study, number, even_if_sent)
    note(said)


@command.command()
@study_argument
@click.option("--set", "file", type=PATH, metavar="FILE", help="Markdown to use from now on.")
def guidelines(study_path: Path, file: Path | None) -> None:
    """Print the guidelines, or replace them."""
    with Study(study_path) as study:
        if file is None:
            click.echo(study_guidelines(study), nl=False)
            return
        kept = load_guidelines(study, file)
    note("The guidelines are replaced.")
    if kept:
        note(f"The old ones stay for round {listed(kept)}, which has been sent out or begun.")


@command.command()
@study_argument
@json_option
def flagged(study_path: Path, as_json: bool) -> None:
    """List what evaluators have flagged as not a sentence."""
    with Study(study_path) as study:
        sentences = team.flagged_sentences(study)
    if as_json:
        print_json({"rows": list(map(_flagged_json, sentences))})
    elif sentences:
        shown = (
            [
                it.sentence.key,
                it.round,
                it.who_and_why,
                "yes" * it.is_dropped,
                shortened(it.sentence.text, 300),
            ]
            for it in sentences
        )
        print_rows(["Id", "Round", "Flagged by", "Dropped", "Text"], shown, numeric=[1])
    else:
        note("Nothing has been flagged.")


def _flagged_json(flagged: FlaggedSentence) -> dict[str, object]:
    return {
        "id": flagged.sentence.key,
        "round": flagged.round,
        "flags": len(flagged.flags),
        "flagged_by": [{"evaluator": name, "note": why} for name, why in flagged.flags],
        "is_dropped": flagged.is_dropped,
        "text": flagged.sentence.text,
    }


def _add_flagged_verb(
    name: str, act: Callable[[Study, Collection[int]], None], done: str, help: str
) -> None:
    @command.command(name, help=help)
    @study_argument
    @click.argument("keys", metavar="[ID]...", nargs=-1)
    def verb(study_path: Path, keys: tuple[str, ...]) -> None:
        with Study(study_path) as study:
            ids = team.choose_flagged(study, keys, dropped=act is team.restore_sentences)
            act(study, ids)
            note(f"{done} {counted(len(ids), unit_of(study).noun)}.")


_add_flagged_verb(
    "drop",
    team.drop_sentences,
    "Dropped",
    "Take flagged sentences out of their round. Without an ID, all of them.",
)
_add_flagged_verb(
    "replace",
    team.replace_sentences,
    "Replaced",
    "Swap flagged sentences for others on the same topics. Without an ID, all of them.",
)
_add_flagged_verb(
    "restore",
    team.restore_sentences,
    "Restored",
    "Bring dropped sentences back. Without an ID, all of them.",
)
