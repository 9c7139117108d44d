"""Scoring word orientation against an outside list, for each number of seeds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from core.corpus.word_lists import read_word_list
from core.opinion.orientation import SEED_PAIRS, Lexicon, bundled_adjectives, draw_seeds
from core.opinion.scores import score
from core.opinion.settings import DEFAULTS, Settings
from core.opinion.survey import Survey
from core.records.labels import Label
from core.records.opinions import WordList
from core.records.progress import Progress, silent, tracked
from core.records.results import Column, Evaluation, Figure, Plot, Task, Unit
from core.records.wording import counted
from core.study.documents import last_sentence_id
from core.study.file import Study
from core.text.tagging import is_adjective
from core.workflows.opinion.evaluating import tables
from core.workflows.opinion.evaluating.tables import Scored
from core.workflows.opinion.surveying import seed_pool, survey_corpus

DRAWS = 5
"""One draw of a single pair says more about that pair than about the method."""

_SIDES = (Label.POSITIVE, Label.NEGATIVE)
_COVERAGE = Column("coverage", "coverage", Unit.PERCENT)
_OVERALL = Column("overall", "with the rest guessed", Unit.PERCENT)
_WORDS = Column("words", "words", Unit.TEXT)

Signs = Mapping[str, Label]


def evaluate_words(
    study: Study,
    settings: Settings = DEFAULTS,
    *,
    lexicon: Path | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Without a list, against the adjectives of TextBlob and VADER that were not drawn as seeds."""
    outside = read_word_list(lexicon) if lexicon else bundled_adjectives()
    pool = seed_pool(settings)
    sizes = sorted({min(pairs, pool.pairs) for pairs in SEED_PAIRS})
    seeds = {
        (pairs, draw): draw_seeds(pool, pairs, settings.seed + draw)
        for pairs in sizes
        for draw in range(DRAWS)
    }
    survey = Survey(list(seeds.values()), settings.skip_negated)
    totals = survey_corpus(study, survey, last_sentence_id(study), progress)
    learned = {
        key: _signs(totals.lexicon(number), outside)
        for number, key in enumerate(tracked(seeds, "Scoring words", progress))
    }

    # The largest draw holds the others, so without its seeds every size meets the same words.
    gold = dict.fromkeys(sorted(outside.positive), Label.POSITIVE)
    gold |= dict.fromkeys(sorted(outside.negative), Label.NEGATIVE)
    unseen = [_without(gold, seeds[sizes[-1], draw].words) for draw in range(DRAWS)]
    results = {"adjectives": _scored("adjectives", _adjectives(unseen), learned, settings.seed)}
    if lexicon:
        results["all words"] = _scored("all words", unseen, learned, settings.seed)

    source = lexicon.name if lexicon else "TextBlob's and VADER's adjectives"
    summaries = [
        tables.summary_table(
            kind.replace(" ", "_"),
            f"Orientation of {kind}",
            rows,
            context=[_COVERAGE],
            items="answers",
            figures=[tables.BALANCED_ACCURACY, tables.ACCURACY, _OVERALL],
            note=f"Against {source}, without the seeds. The answers of {DRAWS} draws of seeds are "
            "pooled. “With the rest guessed” is the balanced accuracy if a coin decides each word "
            "that has no score. Intervals are 95%, over words.",
        )
        for kind, rows in results.items()
    ]
    every = [row for rows in results.values() for row in rows]
    by_class = tables.class_tables("Orientation, by class", every, [_WORDS])
    return Evaluation(Task.WORDS, (*summaries, *by_class), (_plot(sizes, results),))


def _signs(lexicon: Lexicon, outside: WordList) -> Signs:
    """What the lexicon makes of the listed words, each in its commonest class."""
    listed = outside.words
    entries = sorted((e for e in lexicon.entries if e.word in listed), key=lambda e: e.occurrences)
    return {e.word: Label.POSITIVE if e.orientation > 0 else Label.NEGATIVE for e in entries}


def _without(gold: Signs, seeds: frozenset[str]) -> Signs:
    return {word: side for word, side in gold.items() if word not in seeds}


def _adjectives(golds: Sequence[Signs]) -> list[Signs]:
    return [{word: side for word, side in gold.items() if is_adjective(word)} for gold in golds]


def _scored(
    kind: str, golds: Sequence[Signs], learned: Mapping[tuple[int, int], Signs], seed: int
) -> list[Scored]:
    """`golds` has one entry for each draw, and `learned` one for each number of pairs and draw."""
    results = []
    for pairs in sorted({pairs for pairs, _ in learned}):
        answers = [
            (side, learned[pairs, draw][word], word)
            for draw, gold in enumerate(golds)
            for word, side in gold.items()
            if word in learned[pairs, draw]
        ]
        coverage = Figure(len(answers) / max(sum(map(len, golds)), 1))
        context: dict[str, Figure | str] = {_WORDS.key: kind, _COVERAGE.key: coverage}
        context[_OVERALL.key] = _overall(golds, answers)
        if not answers:
            note = "It needs more text: no word of the list meets these seeds."
            results.append(Scored(counted(pairs, "pair"), None, note, context=context))
            continue
        sides, guesses, words = zip(*answers, strict=True)
        scores = score(sides, guesses, words, _SIDES, seed)
        results.append(Scored(counted(pairs, "pair"), scores, context=context))
    if answers:  # the baseline is on the words that the most seeds scored
        always = [tables.commonest(sides)] * len(sides)
        scores = score(sides, always, words, _SIDES, seed)
        results.insert(
            0, Scored(tables.MAJORITY, scores, context={**context, _OVERALL.key: Figure(0.5)})
        )
    return results


def _overall(golds: Sequence[Signs], answers: Sequence[tuple[Label, Label, str]]) -> Figure:
    """A few seeds score only a few words, so their accuracy alone would flatter them."""
    totals = Counter(side for gold in golds for side in gold.values())
    if len(totals) < len(_SIDES):
        return Figure(None, reason="The list lacks such words of both kinds.")
    gains = ((0.5 if guess == side else -0.5) / totals[side] for side, guess, _ in answers)
    return Figure(0.5 + sum(gains) / len(_SIDES))


def _plot(sizes: Sequence[int], results: Mapping[str, Sequence[Scored]]) -> Plot:
    lines = {}
    for kind, rows in results.items():
        for column, name in (
            (_OVERALL, "the rest guessed"),
            (tables.BALANCED_ACCURACY, "scored only"),
        ):
            lines[f"{kind}, {name}"] = tuple(
                row.figure(column).value for row in rows[-len(sizes) :]
            )
    return Plot(
        "Word orientation by the number of seeds",
        x_title="pairs of seeds",
        y_title="balanced accuracy",
        categories=tuple(map(str, sizes)),
        lines=lines,
    )
