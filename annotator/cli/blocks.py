from pathlib import Path
from typing import Any

import click

from annotator.cli.options import json_option, study_argument
from annotator.cli.output import note, print_json, print_rows, progress_bar
from annotator.cli.rounds import print_round, round_as_json
from core.records.rounds import PAPER_TEAM_SIZE, Protocol, numbered_evaluators
from core.records.wording import counted
from core.study.file import Study
from core.workflows.blocks import count_matches, draw_blocks, preview_ring

PAPER = Protocol()


def _overlap(_: click.Context, __: click.Parameter, value: str) -> int | None:
    if value.lower() == "all":
        return None
    if not value.isdecimal():
        raise click.BadParameter("give a number of sentences, or `all`.")
    return int(value)


@click.command(context_settings={"show_default": True})
@study_argument
@click.option("--topic", "topics", metavar="PHRASE", multiple=True, help="A phrase to search for.")
@click.option(
    "--across", metavar="COLUMN", default="", help="Draw evenly across its values, not by topics."
)
@click.option(
    "--evaluator",
    "evaluators",
    metavar="NAME",
    multiple=True,
    help=f"One block each, in this order. {PAPER_TEAM_SIZE} numbered ones if none is named.",
)
@click.option(
    "--documents",
    type=click.IntRange(1),
    default=PAPER.documents,
    help="Documents for each topic or value.",
)
@click.option(
    "--sentences", type=click.IntRange(1), default=PAPER.sentences, help="From each document."
)
@click.option(
    "--overlap",
    metavar="N|all",
    default=str(PAPER.overlap),
    callback=_overlap,
    help="Sentences that each block shares with the next.",
)
@click.option("--seed", default=PAPER.seed, help="The same seed gives the same blocks.")
@click.option("--speeches", "with_speeches", is_flag=True, help="Draw from speeches too.")
@click.option("--context", "shows_context", is_flag=True, help="Show the neighbouring sentences.")
@click.option("--practice", "is_practice", is_flag=True, help="A round that counts in no standard.")
@click.option("--preview", is_flag=True, help="Show the matches and the shape, and draw nothing.")
@json_option
def command(
    study_path: Path, evaluators: tuple[str, ...], preview: bool, as_json: bool, **settings: Any
) -> None:
    """Draw a round of sentences, and deal them into overlapping blocks.

    Running it again with the same settings changes nothing. Other settings add a round.
    """
    protocol = Protocol(**settings)
    with Study(study_path) as study:
        if preview:
            _preview(study, protocol, evaluators or numbered_evaluators(), as_json)
            return
        with progress_bar() as progress:
            drawn = draw_blocks(study, protocol, evaluators, progress=progress)
    if as_json:
        print_json({**round_as_json(drawn.round), "is_new": drawn.is_new})
    else:
        print_round(drawn.round)
    if drawn.is_new:
        note(f"Next, write the packets: aisle packets {study_path} FOLDER")
    else:
        note("This round was drawn before, and is unchanged. For another, give another --seed.")


def _preview(study: Study, protocol: Protocol, names: tuple[str, ...], as_json: bool) -> None:
    ring = preview_ring(study, protocol, len(names))
    matches = {t: count_matches(study, t, protocol.with_speeches) for t in protocol.topics}
    sizes = [(name, arc.size) for name, arc in zip(names, ring.arcs, strict=True)]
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
    click.echo(f"{counted(ring.sentences, 'sentence')}, {ring.shared:,} of them shared.\n")
    print_rows(["Evaluator", "Sentences"], sizes, numeric=[1])
