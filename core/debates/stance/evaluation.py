"""The paper's experiments and every other stance model, on every corpus that has votes."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from core.base.errors import Refusal
from core.base.progress import Progress
from core.debates.debate import CONVOTE, RecordedDebate
from core.debates.graph import SpeakerScores
from core.debates.stance.experiments import Accuracy, DebateResult, Experiments
from core.debates.stance.folds import Folds, Plan, sides_taken
from core.debates.stance.graphs import Steps, cross_validation
from core.debates.stance.learner import Learner
from core.debates.stance.registry import LINKED, LOYALTY, STANCE_MODELS, LinkSign, System
from core.models.runs import Task
from core.models.scoring.evaluations import (
    Evaluation,
    Measurement,
    Remark,
    Splitting,
    Subject,
    defined,
)
from core.statistics.estimates import Estimate, Hits
from core.statistics.scores import pooled_accuracy

CONVOTE_DEBATES = 53

_NEEDS_PARTY = (System.PARTY_LINE, System.TRUE_PARTY)
_TUNED_ON_DEVELOPMENT = (System.REFERENCE, System.PARTY, System.PAPER)
_PICKS: Mapping[str, Callable[[list[float]], float]] = {"worst": min, "mean": fmean, "best": max}


def evaluate(
    recorded: Sequence[RecordedDebate],
    splitting: Splitting,
    *,
    bill_words: Sequence[str],
    seed: int,
    progress: Progress,
    imported: Mapping[str, SpeakerScores] = {},
    unreadable: Collection[str] = (),
) -> Evaluation:
    """Score every model on each corpus, starting with the corpus that has most test debates.

    The built-in models neither learn from the `unreadable` debates nor are scored on them.
    """
    readable = [each for each in recorded if each.debate.key not in unreadable]
    for_imported = _imported_plans(recorded, imported, splitting, seed)
    try:
        plans = _test_plans(readable, splitting, seed)
    except Refusal:  # imported scores need no debate to learn from
        plans = {}
        if not for_imported:
            raise
    plans |= {debate: Plan(frozenset(), (), ()) for debate in for_imported if debate not in plans}
    steps = Steps("Evaluating stance", len(plans), progress)
    learner = Learner(recorded, bill_words, steps.report)
    experiments = Experiments(learner, splitting, imported)
    results: dict[str, dict[Plan, list[DebateResult]]] = {}
    for debate, plan in plans.items():
        folds = results.setdefault(learner.debates[debate].corpus, {})
        folds.setdefault(plan, []).append(experiments.run(debate, plan, for_imported.get(debate)))
        steps.advance()

    sizes = Counter(each.debate.corpus for each in recorded)
    measurements = []
    for corpus, _ in Counter(learner.debates[debate].corpus for debate in plans).most_common():
        is_whole = corpus == CONVOTE and sizes[corpus] == CONVOTE_DEBATES
        pooled = CorpusResults(
            corpus, list(results[corpus].values()), seed, is_whole, tuple(imported)
        )
        measurements += pooled.measurements()
    measurements += [
        Measurement(Subject.CORPUS, corpus, remarks=(Remark.NOTHING_TO_SCORE,))
        for corpus in sizes
        if corpus not in results
    ]
    how: dict[str, str | int] = {"split": splitting, "seed": seed}
    if unreadable:
        how["in_other_languages"] = len(unreadable)
    return Evaluation(Task.STANCE, tuple(measurements), how)


def _test_plans(
    recorded: Sequence[RecordedDebate], splitting: Splitting, seed: int
) -> dict[str, Plan]:
    plans = cross_validation(recorded, seed)
    remedy = (
        "Scoring needs two debates with votes, one to learn from and one to test. "
        "Import another debate with votes."
    )
    if splitting is Splitting.FIXED:
        plans = Folds(recorded, seed).fixed_split()
        remedy = (
            "No corpus has a fixed split with votes in its training and test debates, "
            "as ConVote has. Evaluate by folds instead."
        )
    voted = {each.debate.key for each in recorded if sides_taken(each)}
    if not voted & plans.keys():
        raise Refusal(remedy)
    return {debate: plan for debate, plan in plans.items() if debate in voted}


def _imported_plans(
    recorded: Sequence[RecordedDebate],
    imported: Mapping[str, SpeakerScores],
    splitting: Splitting,
    seed: int,
) -> dict[str, Plan]:
    """A plan for each test debate that has votes and an imported score, in any language."""
    scored = {debate for scores in imported.values() for debate in scores}
    if not scored:
        return {}
    folds = Folds(recorded, seed)
    tested = [it.debate.key for it in recorded if it.debate.key in scored and sides_taken(it)]
    if splitting is Splitting.FIXED:
        return {debate: plan for debate, plan in folds.fixed_split().items() if debate in tested}
    taught = folds.cross_validation()
    return {debate: taught.get(debate) or folds.without_teaching(debate) for debate in tested}


@dataclass(frozen=True)
class CorpusResults:
    corpus: str
    folds: Sequence[Sequence[DebateResult]]
    """The debates with votes, by test fold."""
    seed: int
    is_whole_of_convote: bool
    imported: Sequence[str]
    """The names of the imported models."""

    def measurements(self) -> list[Measurement]:
        return [self._size(), *self._stance(), *self._development(), *self._links(), *self._party()]

    @property
    def _results(self) -> list[DebateResult]:
        return [result for fold in self.folds for result in fold]

    @property
    def _scope(self) -> dict[str, str]:
        return {"corpus": self.corpus}

    def _size(self) -> Measurement:
        whole = _pooled([each.size for each in self._results])
        counts = defined(
            debates=len(self._results),
            speeches=whole.speeches.total,
            speakers=whole.speakers.total,
            rebels=whole.rebels.total,
        )
        remarks = (Remark.WHOLE_OF_CONVOTE,) if self.is_whole_of_convote else ()
        return Measurement(Subject.CORPUS, self.corpus, counts, remarks=remarks)

    def _stance(self) -> Iterator[Measurement]:
        """A measurement for each model, over the debates that it covers."""
        has_parties = any(each.loyalty.speakers.total for each in self._results)
        stored = {name: name for name in STANCE_MODELS} | {it + LINKED: it for it in self.imported}
        imported = (row for name in self.imported for row in (name, name + LINKED))
        for name in dict.fromkeys([*System, *STANCE_MODELS, *imported]):
            by_debate = [each.stance[name] for each in self._results if name in each.stance]
            if by_debate and name in _NEEDS_PARTY and not has_parties:
                yield Measurement(Subject.MODEL, name, {}, self._scope, (Remark.NEEDS_PARTIES,))
            elif count := _pooled(by_debate).speakers.total:
                figures = self._accuracy(by_debate) | defined(speakers=count)
                yield Measurement(
                    Subject.MODEL, name, figures, self._scope, predictions_of=stored.get(name, "")
                )

    def _development(self) -> Iterator[Measurement]:
        results = [each for each in self._results if each.by_development]
        choices = min((len(each.by_development) for each in results), default=0)
        if choices < 2:
            return
        for system in _TUNED_ON_DEVELOPMENT:
            yield Measurement(Subject.SPREAD, system, self._range(system), self._scope)
            for choice in range(choices):
                right = share(it.by_development[choice][system].speeches for it in results)
                scope = {**self._scope, "choice": str(choice + 1)}
                yield Measurement(
                    Subject.DEVELOPMENT_FOLD, system, defined(speech_accuracy=right), scope
                )

    def _range(self, system: System) -> dict[str, Estimate]:
        by_fold = [
            [_pooled([debate[system] for debate in choice]) for choice in _by_choice(fold)]
            for fold in self.folds
            if fold[0].by_development
        ]
        units = {
            "speech": [[each.speeches for each in choices] for choices in by_fold],
            "speaker": [[each.speakers for each in choices] for choices in by_fold],
        }
        shares = {
            f"{unit}_{name}": share(
                Hits(pick([it.right for it in each]), each[0].total) for each in folds
            )
            for unit, folds in units.items()
            for name, pick in _PICKS.items()
        }
        return defined(**shares)

    def _links(self) -> Iterator[Measurement]:
        for sign in LinkSign:
            results = [each.links[sign] for each in self._results if each.links]
            kept = [each.kept for each in results]
            candidates = sum((each.candidates for each in results), Hits())
            if candidates.total:
                figures = defined(
                    precision=pooled_accuracy(kept, self.seed),
                    kept=sum(each.total for each in kept) / candidates.total,
                    baseline=share([candidates]),
                    candidates=candidates.total,
                )
                yield Measurement(Subject.LINKS, sign, figures, self._scope)

    def _party(self) -> Iterator[Measurement]:
        results = [each for each in self._results if each.party]
        if not results:
            return
        for system in results[0].party:
            figures = self._accuracy([each.party[system] for each in results])
            yield Measurement(Subject.PARTY, system, figures, self._scope)
        loyalty = self._accuracy([each.loyalty for each in self._results])
        yield Measurement(Subject.PARTY, LOYALTY, loyalty, self._scope)

    def _accuracy(self, by_debate: Sequence[Accuracy]) -> dict[str, Estimate]:
        return defined(
            speech_accuracy=pooled_accuracy([each.speeches for each in by_debate], self.seed),
            speaker_accuracy=pooled_accuracy([each.speakers for each in by_debate], self.seed),
            rebel_accuracy=pooled_accuracy([each.rebels for each in by_debate], self.seed),
        )


def _by_choice(fold: Sequence[DebateResult]) -> list[tuple[Mapping[System, Accuracy], ...]]:
    return list(zip(*(result.by_development for result in fold), strict=True))


def _pooled(by_debate: Sequence[Accuracy]) -> Accuracy:
    return Accuracy(
        sum((each.speeches for each in by_debate), Hits()),
        sum((each.speakers for each in by_debate), Hits()),
        sum((each.rebels for each in by_debate), Hits()),
    )


def share(by_debate: Iterable[Hits]) -> float | None:
    return sum(by_debate, Hits()).accuracy
