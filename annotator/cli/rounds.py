"""A round as `blocks`, `status` and `team rounds` show it."""

from dataclasses import asdict

import click

from annotator.cli.output import print_rows
from core.records.rounds import Round
from core.records.wording import counted


def print_round(round: Round) -> None:
    traits = {"practice": round.protocol.is_practice, "closed": round.is_closed}
    state = "".join(f" ({trait})" for trait, applies in traits.items() if applies)
    click.echo(
        f"Round {round.number}{state}: {counted(round.sentences, 'sentence')} in "
        f"{counted(len(round.blocks), 'block')}, {round.shared:,} of them shared.\n"
    )
    rows = (
        [
            it.evaluator + " (left)" * it.has_left + " (excluded)" * it.is_excluded,
            it.size,
            it.labelled,
            it.flagged,
            it.remaining,
        ]
        for it in round.blocks
    )
    print_rows(
        ["Evaluator", "Sentences", "Labelled", "Flagged", "To do"], rows, numeric=range(1, 5)
    )


def round_as_json(round: Round) -> dict[str, object]:
    return {
        "round": round.number,
        "is_closed": round.is_closed,
        "protocol": asdict(round.protocol),
        "sentences": round.sentences,
        "shared": round.shared,
        "dropped": round.dropped,
        "blocks": [asdict(block) for block in round.blocks],
    }
