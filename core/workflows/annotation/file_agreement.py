"""Agreement straight on files of judgments, with any labels and no study."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from core.annotation.agreement import measure_agreement, measure_levels
from core.annotation.replacement import HumanRatings
from core.exchange.judgment_files import (
    JudgmentFile,
    judgment_paths,
    passed_over,
    read_judgments,
)
from core.exchange.judgment_parts import parts_of
from core.exchange.judgment_rows import ReadingOptions, is_key, label_key
from core.records.agreement import AgreementResults, Rating
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.records.labels import Level
from core.records.presets import DEFAULT_CODEBOOK
from core.records.replacement import DEFAULT_EPSILON
from core.records.rounds import name_key
from core.records.wording import listed
from core.workflows.annotation.file_ratings import file_ratings

__all__ = ["ReadingOptions", "file_agreement"]


def file_agreement(
    paths: Sequence[Path],
    labels: Mapping[str, str] | None = None,
    options: ReadingOptions | None = None,
    *,
    digits_are_keys: bool = False,
    seed: int = 0,
    every_interval: bool = False,
    models: Sequence[str] = (),
    people: Sequence[str] = (),
    epsilon: float = DEFAULT_EPSILON,
    level: Level = Level.FINE,
) -> AgreementResults:
    """`labels` renames the files' labels. If all are then in the codebook, both levels follow.

    The evaluators named in `models` leave the figures, and take the replacement test at `level`.
    So do those who seem to be models, unless they are among `people`.
    """
    options = options or ReadingOptions()
    files = [read_judgments(path, options) for path in judgment_paths(paths)]
    ratings, joining = file_ratings(files, labels or {}, options.codebook, in_order=paths)
    notes = [*(note for file in files for note in file.notes), *passed_over(paths), *joining]
    flags = len({(r.item, name_key(r.evaluator)) for f in files for r in f.rows if r.is_flagged})

    ratings, codebook = _spelt_alike(ratings, options.codebook, digits_are_keys, notes)

    likely = _likely_models(files, ratings, options, known=[*models, *people])
    notes += [f"“{name}” is taken for a model. If not, add --person NAME." for name in likely]
    said = _answers_of([*models, *likely], ratings)
    judged = [rating for rating in ratings if rating.evaluator not in said]
    if codebook:
        levels = measure_levels(judged, codebook, seed=seed, every_interval=every_interval)
    else:
        levels = {Level.FINE: measure_agreement(judged, seed=seed, every_interval=every_interval)}
    panel = HumanRatings(judged if said else (), codebook)
    tests = tuple(panel.test(name, answers, epsilon, level) for name, answers in said.items())
    return AgreementResults(levels, flags, tuple(notes), codebook, models=tests)


def _likely_models(
    files: Sequence[JudgmentFile],
    ratings: Sequence[Rating],
    options: ReadingOptions,
    known: Iterable[str],
) -> list[str]:
    """None if that is everyone: it is then the models' own agreement that is wanted."""
    parts = (part for file in files for part in parts_of(file))
    likely = {name_key(part.name) for part in parts if part.seems_a_model(options)}
    names = dict.fromkeys(rating.evaluator for rating in ratings)
    models = [name for name in names if name_key(name) in likely - set(map(name_key, known))]
    return models if len(models) < len(names) else []


def _answers_of(models: Sequence[str], ratings: Sequence[Rating]) -> dict[str, dict[Hashable, str]]:
    """Each model's labels by item, under its name as the files spell it."""
    names = {name_key(name): name for name in dict.fromkeys(it.evaluator for it in ratings)}
    if unknown := [name for name in models if name_key(name) not in names]:
        raise Refusal(
            f"No evaluator in the files is called “{unknown[0]}”. "
            f"They have {listed(names.values(), most=20) or 'no judgments'}."
        )
    return {
        name: {rating.item: rating.label for rating in ratings if rating.evaluator == name}
        for name in (names[name_key(model)] for model in models)
    }


def _spelt_alike(
    ratings: Sequence[Rating], codebook: Codebook, digits_are_keys: bool, notes: list[str]
) -> tuple[list[Rating], Codebook | None]:
    """The ratings with one spelling for each label, and the codebook if it has them all."""
    uses = Counter(rating.label for rating in ratings)
    ours = _in_codebook(uses, codebook)
    # Many schemes number their labels, and most of those are not ours.
    are_digits = bool(uses) and all(label_key(spelling).isdigit() for spelling in uses)
    are_named = not are_digits or not any(is_key(spelling, codebook) for spelling in uses)
    if len(ours) == len(uses) and (digits_are_keys or are_named):
        return _relabelled(ratings, ours), codebook

    if len(ours) == len(uses):
        notes.append("The digits are taken as names. If they are Aisle's keys, add --keys.")
    elif codebook != DEFAULT_CODEBOOK or (
        not are_digits and 2 * sum(uses[spelling] for spelling in ours) > uses.total()
    ):
        others = listed(f"“{spelling}”" for spelling in uses if spelling not in ours)
        notes.append(
            f"The labels are compared as typed, because the codebook's labels don't include "
            f"{others}. For both levels, rename them with --map THEIRS=OURS."
        )
    return _relabelled(ratings, _usual_spellings(uses.elements(), label_key)), None


def _relabelled(ratings: Iterable[Rating], labels: Mapping[str, str]) -> list[Rating]:
    return [
        it if labels[it.label] == it.label else replace(it, label=labels[it.label])
        for it in ratings
    ]


def _in_codebook(spellings: Iterable[str], codebook: Codebook) -> dict[str, str]:
    """A group counts only beside one of its labels: files of fact and opinion have one level."""
    parsed = {spelling: label for spelling in spellings if (label := codebook.parse(spelling))}
    used = set(parsed.values())
    return {
        spelling: label
        for spelling, label in parsed.items()
        if any(member.label in used for member in codebook.members(label))
    }


def _usual_spellings(words: Iterable[str], key: Callable[[str], str]) -> dict[str, str]:
    """For each spelling, the commonest of those that mean the same."""
    uses = Counter(words)
    usual = {key(word): word for word, _ in reversed(uses.most_common())}
    return {word: usual[key(word)] for word in uses}
