"""The settings of the models, which `predict` and `evaluate` share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from annotator.cli.options import PATH, OneOf
from core.models.settings import DEFAULTS, Settings, WordClasses

bill_words_option = click.option(
    "--bill-word",
    "bill_words",
    metavar="WORD",
    multiple=True,
    help="What speakers call the bill, in place of “bill” and “h.r.”. The study remembers it.",
)


def settings_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand them to the command as one `settings`."""

    @click.option(
        "--seed",
        type=click.IntRange(0, 2**31 - 1),
        metavar="N",
        default=DEFAULTS.seed,
        help="The seed of every random draw; 0 by default.",
    )
    @click.option(
        "--seed-words",
        type=PATH,
        metavar="FILE",
        help="Positive and negative adjectives from which word orientation is learned.",
    )
    @click.option(
        "--skip-negated",
        is_flag=True,
        help="Learn no word orientation from sentences with a negation.",
    )
    @click.option(
        "--word-classes",
        type=OneOf(WordClasses),
        metavar="CLASSES",
        default=str(DEFAULTS.word_classes),
        help=f"The words that decide polarity in the paper's models: {', '.join(WordClasses)}.",
        show_default=True,
    )
    @click.option(
        "--threshold",
        type=click.FloatRange(0, 1),
        metavar="X",
        default=DEFAULTS.threshold,
        show_default=True,
        help="The similarity above which similarity-frequency counts a sentence.",
    )
    @wraps(command)
    def with_settings(
        seed: int,
        seed_words: Path | None,
        skip_negated: bool,
        word_classes: WordClasses,
        threshold: float,
        **others: Any,
    ) -> None:
        settings = Settings(seed, threshold, word_classes, skip_negated, seed_words)
        command(settings=settings, **others)

    return with_settings
