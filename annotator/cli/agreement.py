from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from annotator.cli.options import PATH, column_option, json_option, labels_option, level_option
from annotator.cli.output import note, print_json, print_table
from core.annotation import summaries
from core.records.agreement import NOTHING_SHARED, Agreement, Findings, Habits, Pair
from core.records.files import is_database
from core.records.labels import Level
from core.records.results import Figure
from core.study.file import STUDY_SUFFIX, Study


@click.command()
@click.argument("paths", metavar="STUDY|FILE...", type=PATH, nargs=-1, required=True)
@click.option("--round", type=int, help="One round of a study, which may be a practice round.")
@level_option("The level of the tables below the headline figures.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The seed of the bootstrap.")
@labels_option
@column_option
@click.option("--keys", is_flag=True, help="The files' digits 1 to 7 are Aisle's seven labels.")
@json_option
def command(
    paths: Sequence[Path],
    round: int | None,
    level: Level,
    seed: int,
    labels: Mapping[str, str],
    columns: Mapping[str, str],
    keys: bool,
    as_json: bool,
) -> None:
    """Measure agreement in a study, or in files of judgments with any labels."""
    from core.workflows.agreement import study_agreement
    from core.workflows.file_agreement import file_agreement

    if any(path.suffix == STUDY_SUFFIX or is_database(path) for path in paths):
        if len(paths) > 1 or labels or columns or keys:
            raise click.UsageError(
                "Give one study alone, without --map, --column or --keys. "
                "To compare packets, merge them into their study."
            )
        with Study(paths[0]) as study:
            findings = study_agreement(study, round, seed)
    elif round is not None:
        raise click.UsageError("Only a study has rounds.")
    else:
        findings = file_agreement(paths, labels, columns, digits_are_keys=keys, seed=seed)

    for line in findings.notes:
        note(line)
    if as_json:
        levels = {level.value: _agreement_json(each) for level, each in findings.levels.items()}
        print_json({**levels, "flags": findings.flags, "seed": seed})
    elif findings.levels[Level.FINE].items:
        _print(findings, level)
    else:
        click.echo(NOTHING_SHARED)


def _print(findings: Findings, level: Level) -> None:
    levels = findings.levels
    print_table(summaries.levels_table(findings))
    agreement = levels.get(level, levels[Level.FINE])
    for table in (
        summaries.per_label_table,
        summaries.confusion_table,
        summaries.pairs_table,
        summaries.evaluators_table,
        summaries.label_use_table,
    ):
        print_table(table(agreement))
    click.echo(summaries.about_intervals(agreement))
    click.echo(summaries.about_work(findings))


def _agreement_json(agreement: Agreement) -> dict[str, object]:
    shares = agreement.per_label
    return {
        "items": agreement.items,
        "documents": agreement.documents,
        "judgments": agreement.judgments,
        **_figure_json("observed", agreement.observed),
        **_figure_json("alpha", agreement.alpha),
        **_figure_json("fleiss_kappa", agreement.fleiss_kappa),
        "remark": agreement.remark,
        "per_label": {label: share.value for label, share in shares.items()},
        "per_label_interval": {label: share.interval for label, share in shares.items()},
        "confusion": {
            one: {other: agreement.confusion[one, other] for other in shares} for one in shares
        },
        "pairs": [_pair_json(pair) for pair in agreement.pairs],
        "evaluators": [_habits_json(habits) for habits in agreement.evaluators],
        "median_seconds": agreement.median_seconds.value,
    }


def _pair_json(pair: Pair) -> dict[str, object]:
    return {
        "evaluators": pair.evaluators,
        "items": pair.items,
        "observed": pair.observed,
        **_figure_json("kappa", pair.kappa),
    }


def _habits_json(habits: Habits) -> dict[str, object]:
    return {
        "name": habits.evaluator,
        "labels": habits.labels,
        "shared": habits.shared,
        **_figure_json("alone", habits.alone),
        "often_alone": habits.is_often_alone,
        "median_seconds": habits.median_seconds.value,
    }


def _figure_json(key: str, figure: Figure) -> dict[str, object]:
    reason = {f"{key}_reason": figure.reason} if figure.value is None else {}
    return {key: figure.value, f"{key}_interval": figure.interval, **reason}
