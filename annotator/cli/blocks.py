from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from annotator.cli.options import QUERY_HELP, json_option, slice_options, study_argument
from annotator.cli.output import (
    note,
    print_json,
    print_round,
    print_rows,
    progress_bar,
    round_as_json,
)
from core.base.wording import command_line, counted
from core.coding.rounds.drawing import draw_blocks, pool_sizes, preview_ring
from core.coding.rounds.protocol import PAPER_TEAM_SIZE, Protocol, numbered_evaluators
from core.corpus.searching import typed_slice
from core.corpus.units import unit_of
from core.study.file import Study

PAPER = Protocol()


def _overlap(_: click.Context, __: click.Parameter, value: str) -> int | None:
    if value.lower() == "all":
        return None
    if not value.isdecimal():
        raise click.BadParameter("give a number of sentences, or `all`.")
    return int(value)


@click.command(epilog=QUERY_HELP)
@study_argument
@click.option(
    "--topic",
    "topics",
    metavar="PHRASE",
    multiple=True,
    help="Draw from documents with this phrase.",
)
@click.option(
    "--across", metavar="COLUMN", default="", help="Draw evenly across this column, not by topic."
)
@click.option("--query", metavar="QUERY", default="", help="Draw only from what this search finds.")
@slice_options
@click.option(
    "--matching",
    "only_matching",
    is_flag=True,
    help="Draw only sentences that have the topic's phrase, or else a word of the query.",
)
@click.option(
    "--evaluator",
    "evaluators",
    metavar="NAME",
    multiple=True,
    help=f"Repeat for each person. By default, {PAPER_TEAM_SIZE} numbered evaluators.",
)
@click.option(
    "--documents",
    type=click.IntRange(1),
    metavar="N",
    default=PAPER.documents,
    show_default=True,
    help="Documents for each topic or value.",
)
@click.option(
    "--sentences",
    type=click.IntRange(1),
    metavar="N",
    default=PAPER.sentences,
    show_default=True,
    help="Sentences or paragraphs from each document.",
)
@click.option(
    "--overlap",
    metavar="N|all",
    default=str(PAPER.overlap),
    show_default=True,
    callback=_overlap,
    help="Sentences that each block shares with the next.",
)
@click.option(
    "--common",
    type=click.IntRange(0),
    metavar="N",
    default=PAPER.common,
    show_default=True,
    help="Give this many of the sentences to everyone.",
)
@click.option(
    "--seed", default=PAPER.seed, show_default=True, help="The same seed gives the same blocks."
)
@click.option("--speeches", "with_speeches", is_flag=True, help="Draw from speeches too.")
@click.option(
    "--context",
    "shows_context",
    is_flag=True,
    help="Show the neighbouring sentences, or the headline of a whole document.",
)
@click.option("--practice", "is_practice", is_flag=True, help="Make it a practice round.")
@click.option("--preview", is_flag=True, help="Show the matches and block sizes, and draw nothing.")
@json_option
def command(
    study_path: Path, evaluators: tuple[str, ...], preview: bool, as_json: bool, **settings: Any
) -> None:
    """Draw a round of sentences, and deal them into overlapping blocks.

    Running it again with the same settings changes nothing. Other settings add a round.
    """
    conditions = ("query", "filters", "since", "until", "only_matching")
    pool = typed_slice(**{name: settings.pop(name) for name in conditions})
    protocol = Protocol(**settings, pool=pool)
    with Study(study_path) as study:
        is_given = (
            click.get_current_context().get_parameter_source("sentences")
            is ParameterSource.COMMANDLINE
        )
        if is_given and protocol.sentences != protocol.for_unit(unit_of(study)).sentences:
            raise click.UsageError(
                "This study codes whole articles. Say how many with --documents."
            )
        if preview:
            _preview(study, protocol, evaluators or numbered_evaluators(), as_json)
            return
        with progress_bar() as progress:
            drawn = draw_blocks(study, protocol, evaluators, progress=progress)
    if as_json:
        print_json({**round_as_json(drawn.round), "is_new": drawn.is_new})
    else:
        print_round(drawn.round)
    if drawn.shortfall:
        note(drawn.about_shortfall)
    if drawn.is_new:
        note(f"Next, write the packets: {command_line('packets', study_path, 'FOLDER')}")
    else:
        note("This round was drawn before, and is unchanged. For another, give another --seed.")


def _preview(study: Study, protocol: Protocol, names: tuple[str, ...], as_json: bool) -> None:
    ring = preview_ring(study, protocol, len(names))
    matches = pool_sizes(study, protocol) if protocol.topics else {}
    sizes = list(zip(names, ring.sizes, strict=True))
    if as_json:
        blocks = [{"evaluator": name, "size": size} for name, size in sizes]
        print_json(
            {
                "sentences": ring.sentences,
                "shared": ring.shared,
                "blocks": blocks,
                "topics": matches,
            }
        )
        return
    for topic, count in matches.items():
        click.echo(f"“{topic}” matches {counted(count, 'document')}.")
    click.echo(f"{counted(ring.sentences, ring.noun)}, {ring.shared:,} of them shared.\n")
    print_rows(["Evaluator", f"{ring.noun.title()}s"], sizes, numeric=[1])
