"""Scoring word orientation against an outside list, for each number of seeds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from core.base.progress import Progress, silent, tracked
from core.coding.codebook.labels import Meaning
from core.corpus.store.documents import last_sentence_id
from core.models.opinion.orientation import SEED_PAIRS, Lexicon, bundled_adjectives, draw_seeds
from core.models.opinion.word_lists import read_word_list
from core.models.predictions import WordList
from core.models.runs import Task
from core.models.scanning import CorpusScan, scan_corpus, seed_pool
from core.models.scoring.evaluations import (
    MAJORITY,
    Evaluation,
    Measurement,
    Remark,
    Subject,
    defined,
    measured,
)
from core.models.settings import DEFAULTS, Settings
from core.statistics.scores import score
from core.study.file import Study
from core.text.tagging import is_adjective

DRAWS = 5
"""One draw of a single pair says more about that pair than about the method."""

_SIDES = (Meaning.POSITIVE, Meaning.NEGATIVE)

Signs = Mapping[str, Meaning]


def evaluate_words(
    study: Study,
    settings: Settings = DEFAULTS,
    *,
    lexicon: Path | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score word orientation against a list, or else the bundled adjectives that aren't seeds."""
    outside = read_word_list(lexicon) if lexicon else bundled_adjectives()
    pool = seed_pool(settings)
    sizes = sorted({min(pairs, pool.pairs) for pairs in SEED_PAIRS})
    seeds = {
        (pairs, draw): draw_seeds(pool, pairs, settings.seed + draw)
        for pairs in sizes
        for draw in range(DRAWS)
    }
    scan = CorpusScan(list(seeds.values()), settings.skip_negated)
    totals = scan_corpus(study, scan, last_sentence_id(study), progress)
    learned = {
        key: _signs(totals.lexicon(number), outside)
        for number, key in enumerate(tracked(seeds, "Scoring words", progress))
    }

    # The largest draw holds the others, so without its seeds every size meets the same words.
    gold = dict.fromkeys(sorted(outside.positive), Meaning.POSITIVE)
    gold |= dict.fromkeys(sorted(outside.negative), Meaning.NEGATIVE)
    unseen = [_without(gold, seeds[sizes[-1], draw].words) for draw in range(DRAWS)]
    measurements = _scored("adjectives", _adjectives(unseen), learned, settings.seed)
    how: dict[str, str | int] = {"seed": settings.seed, "draws": DRAWS}
    if lexicon:
        measurements += _scored("all words", unseen, learned, settings.seed)
        how["word_list"] = lexicon.name
    return Evaluation(Task.WORDS, tuple(measurements), how)


def _signs(lexicon: Lexicon, outside: WordList) -> Signs:
    """What the lexicon makes of the listed words, each in its commonest class."""
    listed = outside.words
    entries = sorted((e for e in lexicon.entries if e.word in listed), key=lambda e: e.occurrences)
    return {e.word: Meaning.POSITIVE if e.orientation > 0 else Meaning.NEGATIVE for e in entries}


def _without(gold: Signs, seeds: frozenset[str]) -> Signs:
    return {word: side for word, side in gold.items() if word not in seeds}


def _adjectives(golds: Sequence[Signs]) -> list[Signs]:
    return [{word: side for word, side in gold.items() if is_adjective(word)} for gold in golds]


def _scored(
    kind: str, golds: Sequence[Signs], learned: Mapping[tuple[int, int], Signs], seed: int
) -> list[Measurement]:
    """`golds` has one entry for each draw, and `learned` one for each number of pairs and draw."""
    results = []
    for pairs in sorted({pairs for pairs, _ in learned}):
        answers = [
            (side, learned[pairs, draw][word], word)
            for draw, gold in enumerate(golds)
            for word, side in gold.items()
            if word in learned[pairs, draw]
        ]
        coverage = len(answers) / max(sum(map(len, golds)), 1)
        figures = defined(coverage=coverage, overall=_overall(golds, answers))
        scope = {"words": kind, "pairs": str(pairs)}
        model = Measurement(Subject.MODEL, "orientation", figures, scope)
        if not answers:
            results += measured(replace(model, remarks=(Remark.NEEDS_TEXT,)), None)
            continue
        sides, guesses, words = zip(*answers, strict=True)
        results += measured(model, score(sides, guesses, words, _SIDES, seed))
    if not answers:
        return results
    # The baseline is on the words that the most seeds scored.
    figures = defined(coverage=coverage, overall=0.5)
    baseline = Measurement(Subject.MODEL, MAJORITY, figures, {"words": kind})
    always = [Counter(sides).most_common(1)[0][0]] * len(sides)
    return measured(baseline, score(sides, always, words, _SIDES, seed)) + results


def _overall(
    golds: Sequence[Signs], answers: Sequence[tuple[Meaning, Meaning, str]]
) -> float | None:
    """Balanced accuracy if a coin decides each unscored word, since few seeds score few words."""
    totals = Counter(side for gold in golds for side in gold.values())
    if len(totals) < len(_SIDES):
        return None
    gains = ((0.5 if guess == side else -0.5) / totals[side] for side, guess, _ in answers)
    return 0.5 + sum(gains) / len(_SIDES)
