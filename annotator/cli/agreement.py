from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from annotator.cli.options import (
    PATH,
    json_option,
    judgment_options,
    level_option,
    paths_argument,
    said_by,
    study_about,
)
from annotator.cli.output import note, print_json, print_table
from core.base.files import is_database
from core.coding.agreement import wording
from core.coding.agreement.figures import (
    DEFAULT_EPSILON,
    NOTHING_SHARED,
    Agreement,
    AgreementResults,
    EvaluatorPair,
    EvaluatorStats,
    ReplacementTest,
    TeamAgreement,
)
from core.coding.agreement.wording import replacement_table, verdicts
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Codebook, Kind
from core.statistics.estimates import Estimate
from core.study.file import STUDY_SUFFIX

epsilon_option = click.option(
    "--epsilon",
    type=click.FloatRange(0, 1, max_open=True),
    default=DEFAULT_EPSILON,
    show_default=True,
    help="A model's allowance in the replacement test: 0.2 against experts, 0.1 against a crowd.",
)


@click.command()
@paths_argument("STUDY|FILE...")
@click.option(
    "--question",
    "questions",
    metavar="NAME",
    multiple=True,
    help="The question to measure in full; by default, the first. In files, repeat it to name "
    "each column that holds answers.",
)
@click.option(
    "--scale",
    type=click.Choice([Kind.ORDINAL.value, Kind.INTERVAL.value]),
    help="The files' labels are on a scale of this kind.",
)
@click.option("--round", type=int, help="One round of a study, which may be a practice round.")
@level_option("The level of the replacement test, and of the tables below the headline figures.")
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", default=0, help="The bootstrap's seed."
)
@click.option(
    "--model",
    "models",
    metavar="NAME",
    multiple=True,
    help="Test whether it could replace an evaluator; by default, each of a study's models. "
    "In files, NAME is an evaluator who is to be read as a model.",
)
@epsilon_option
@click.option(
    "--every-interval", is_flag=True, help="Give κ its intervals even for over 300 pairs."
)
@click.option(
    "--codebook",
    "codebook_path",
    metavar="FILE",
    type=PATH,
    help="A table of the files' labels, whose groups give the coarse level.",
)
@click.option(
    "--sets",
    "separator",
    default="",
    metavar="MARK",
    help="This stands between several labels in a cell, or with -, nothing does.",
)
@click.option("--own-ids", is_flag=True, help="The same id in two files is two sentences.")
@judgment_options
@json_option
def command(
    paths: Sequence[Path],
    questions: tuple[str, ...],
    scale: str | None,
    round: int | None,
    level: Level,
    seed: int,
    models: tuple[str, ...],
    epsilon: float,
    every_interval: bool,
    codebook_path: Path | None,
    separator: str,
    own_ids: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure agreement in a study, or in files of judgments with any labels."""
    from core.coding.agreement.in_study import study_agreement
    from core.coding.merging.merges import MergeSettings
    from core.file_agreement import file_agreement
    from core.models.scoring.replacement import replacement_tests

    if any(path.suffix == STUDY_SUFFIX or is_database(path) for path in paths):
        if len(paths) > 1 or any([codebook_path, separator, own_ids, *options.values()]):
            raise click.UsageError(
                "Give one study alone, without the options for reading files. "
                "To compare packets, merge them into their study."
            )
        if scale or questions[1:]:
            raise click.UsageError(
                "A study's codebook says what its questions are, and which are scales. "
                "Name at most one --question, and give no --scale."
            )
        with study_about(paths[0], next(iter(questions), None)) as study:
            tests = replacement_tests(study, models, epsilon, level, round)
            findings = study_agreement(study, round, seed, every_interval=every_interval)
            findings = replace(findings, models=tests)
    elif round is not None:
        raise click.UsageError("Only a study has rounds.")
    else:
        settings = MergeSettings(models=models).told(said_by(options))
        if codebook_path:
            reading = replace(settings.reading, codebook=_codebook(codebook_path))
            settings = replace(settings, reading=reading)
        findings = file_agreement(
            paths,
            settings,
            questions=questions,
            scale=Kind(scale) if scale else None,
            separator=separator,
            has_own_ids=own_ids,
            seed=seed,
            every_interval=every_interval,
            epsilon=epsilon,
            level=level,
        )

    for line in findings.notes:
        note(line)
    if as_json:
        levels = {level.value: _agreement_json(each) for level, each in findings.levels.items()}
        print_json(
            {
                "questions": [_question_json(each) for each in findings.questions],
                **levels,
                "models": [_test_json(test) for test in findings.models],
                "excluded": findings.excluded,
                "flags": findings.flags,
                "seed": seed,
            }
        )
        return
    _print(findings, level, has_asked_for_models=bool(models))


def _codebook(path: Path) -> Codebook:
    from core.coding.codebook.checking import make_codebook
    from core.coding.codebook.editing import read_codebook

    questions, notes = read_codebook(path)
    for line in notes:
        note(line)
    return make_codebook(questions)


def _print(findings: AgreementResults, level: Level, has_asked_for_models: bool) -> None:
    for exclusion in findings.excluded:
        click.echo(wording.about_exclusion(exclusion))
    if findings.questions[1:]:
        print_table(wording.questions_table(findings.questions))
        chosen = findings.coarsest.question.name
        click.echo(f"The rest is about “{chosen}”. Choose another with --question.\n")
    if findings.coarsest.items:
        _print_figures(findings, level)
    else:
        click.echo(NOTHING_SHARED)
    if findings.models and (has_asked_for_models or findings.coarsest.items):
        click.echo()
        print_table(replacement_table(findings.models))
        click.echo("\n".join(verdicts(findings.models)))


def _print_figures(findings: AgreementResults, level: Level) -> None:
    print_table(wording.levels_table(findings))
    agreement = findings.at(findings.level_to_show(level))
    if marks := wording.about_marks(agreement):
        click.echo(f"{marks}\n")
    for table in (
        wording.per_label_table,
        wording.confusion_table,
        wording.pairs_table,
        wording.evaluators_table,
        wording.label_use_table,
    ):
        if agreement.confusion or table is not wording.confusion_table:
            print_table(table(agreement).fitted())
    click.echo(wording.about_intervals(agreement))
    click.echo(wording.about_work(findings))


def _question_json(figures: TeamAgreement) -> dict[str, object]:
    return {
        "name": figures.question.name,
        "kind": figures.kind,
        "items": figures.items,
        **_estimate_json("alpha", figures.alpha),
        "nominal_alpha": figures.nominal_alpha.value,
        "per_label_alpha": {label: it.value for label, it in figures.per_label_alpha.items()},
    }


def _agreement_json(agreement: Agreement) -> dict[str, object]:
    shares, alphas = agreement.per_label, agreement.per_label_alpha
    return {
        "items": agreement.items,
        "documents": agreement.documents,
        "judgments": agreement.judgments,
        **_estimate_json("observed", agreement.observed),
        **_estimate_json("alpha", agreement.alpha),
        **_estimate_json("fleiss_kappa", agreement.fleiss_kappa),
        "remark": agreement.remark,
        "per_label": {label: share.value for label, share in shares.items()},
        "per_label_interval": {label: share.interval for label, share in shares.items()},
        "per_label_alpha": {label: alpha.value for label, alpha in alphas.items()},
        "per_label_alpha_interval": {label: alpha.interval for label, alpha in alphas.items()},
        "marks": agreement.marks,
        "confusion": {
            one: {other: agreement.confusion[one, other] for other in shares}
            for one in shares
            if agreement.confusion
        },
        "pairs": [_pair_json(pair) for pair in agreement.pairs],
        "evaluators": [_stats_json(stats) for stats in agreement.evaluators],
        "median_seconds": agreement.median_seconds.value,
    }


def _pair_json(pair: EvaluatorPair) -> dict[str, object]:
    return {
        "evaluators": pair.evaluators,
        "items": pair.items,
        "observed": pair.observed,
        **_estimate_json("kappa", pair.kappa),
    }


def _stats_json(stats: EvaluatorStats) -> dict[str, object]:
    return {
        "name": stats.evaluator,
        "labels": stats.labels,
        "shared": stats.shared,
        **_estimate_json("alone", stats.alone),
        "alpha_without": stats.alpha_without.value,
        "often_alone": stats.is_often_alone,
        "median_seconds": stats.median_seconds.value,
    }


def _test_json(test: ReplacementTest) -> dict[str, object]:
    return {
        "name": test.model,
        "winning_rate": test.winning_rate,
        "advantage_probability": test.advantage_probability,
        "passed": test.passed,
        "epsilon": test.epsilon,
        "level": test.level,
        "evaluators": test.contests,
        "skipped": len(test.skipped),
        "with_people": test.with_people,
        "among_people": test.among_people,
        "remark": verdicts([test])[0],
    }


def _estimate_json(key: str, figure: Estimate) -> dict[str, object]:
    reason = {f"{key}_reason": figure.reason} if figure.value is None else {}
    return {key: figure.value, f"{key}_interval": figure.interval, **reason}
