import math
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.cli.options import json_option, pairs_option, study_argument
from annotator.cli.output import note, print_json, print_rows, progress_bar
from core.debates.debate import Side
from core.debates.graph import LinkKind
from core.study.file import Study

if TYPE_CHECKING:
    from core.debates.whatif.checking import StrengthCheck
    from core.debates.whatif.cutting import Solved


@click.command()
@study_argument
@click.argument("debate")
@click.option("--model", metavar="NAME", help="A stance model, in place of the main one.")
@click.option("--scenario", metavar="NAME", help="Start from a scenario made in the window.")
@pairs_option(
    "--alpha", "alphas", "KIND=VALUE", "The strength of reference, party, similarity or mover."
)
@click.option(
    "--theta",
    metavar="VALUE",
    help="The score that a reference needs, in units of the debate's mean.",
)
@pairs_option(
    "--pin", "pins", "SPEAKER=SIDE", "Hold a speaker, by id or name, to support or oppose."
)
@click.option(
    "--check",
    is_flag=True,
    help="Score the strengths against the trained ones, on the debates that you have not opened.",
)
@json_option
def command(
    study_path: Path,
    debate: str,
    model: str | None,
    scenario: str | None,
    alphas: Mapping[str, str],
    theta: str | None,
    pins: Mapping[str, str],
    check: bool,
    as_json: bool,
) -> None:
    """Solve one debate under given strengths and pins.

    Prints each speaker's label and margin. No edit is stored, but the study remembers
    that you have opened the debate, and each check.
    """
    from core.debates.whatif.cutting import cut_debate
    from core.debates.whatif.parameters import Parameter

    parameters = {
        Parameter(_one_of(LinkKind, kind, "--alpha")): _strength(value, "--alpha")
        for kind, value in alphas.items()
    }
    if theta is not None:
        parameters[Parameter.THETA] = _strength(theta, "--theta")
    sides = {speaker: Side(_one_of(Side, side, "--pin")) for speaker, side in pins.items()}

    with Study(study_path) as study, progress_bar() as progress:
        solved = cut_debate(study, debate, scenario, parameters, sides, model, progress)
        checked = None
        if check:
            from core.debates.whatif.analysis import AnalysisRequest
            from core.debates.whatif.checking import check_strengths

            checked = check_strengths(study, AnalysisRequest.behind(solved.outcome), (), progress)
    (_print_object if as_json else _print_table)(solved, checked)
    for line in solved.notes:
        note(line)


def _one_of(choices: type[LinkKind | Side], typed: str, flag: str) -> str:
    if typed.casefold() not in list(choices):
        raise click.BadParameter(f"{typed!r} is not one of {', '.join(choices)}.", param_hint=flag)
    return typed.casefold()


def _strength(typed: str, flag: str) -> float:
    try:
        value = float(typed)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise click.BadParameter(f"{typed!r} is not a number of 0 or more.", param_hint=flag)
    return value


def _print_object(solved: "Solved", check: "StrengthCheck | None") -> None:
    from core.debates.whatif.cutting import speaker_records
    from core.debates.whatif.parameters import Parameter

    outcome, builder = solved.outcome, solved.outcome.inputs.builder
    print_json(
        {
            "debate": builder.graph.debate,
            "model": builder.graph.model,
            "division": solved.ground_truth.division or None,
            "strengths": {
                parameter: parameter.setting(builder, outcome.scenario) for parameter in Parameter
            },
            "off": sorted(outcome.scenario.off),
            "cost": outcome.cut.cost,
            "tally": outcome.tally,
            "speakers": speaker_records(outcome, solved.margins, solved.names, solved.ground_truth),
            "collapsed": bool(outcome.collapse),
            "notes": solved.notes,
            **({"check": check.record} if check else {}),
        }
    )


def _print_table(solved: "Solved", check: "StrengthCheck | None") -> None:
    outcome = solved.outcome
    print_rows(
        ["Speaker", "Label", "Margin", "Text", "Vote", ""],
        (
            [
                speaker
                if solved.names[speaker] == speaker
                else f"{speaker} {solved.names[speaker]}",
                each.side or "",
                "" if each.is_fixed or not each.side else f"{solved.margins[speaker].cost:.3f}",
                f"{each.node.pull:+.3f}",
                solved.ground_truth.votes.get(speaker, ""),
                ", ".join(each.marks),
            ]
            for speaker, each in outcome.results.items()
        ),
        numeric=[2, 3],
    )
    division = (
        f" · scored against {solved.ground_truth.division}" if solved.ground_truth.division else ""
    )
    click.echo(f"\nCost {outcome.cut.cost:.3f} · {outcome.tally.summary}{division}")
    for paragraph in check.paragraphs if check else ():
        click.echo(f"\n{paragraph}")
