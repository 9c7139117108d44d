"""One corpus's results, debate by debate, pooled into measurements."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from core.records.debate_scores import Hits
from core.records.estimates import Estimate
from core.records.evaluations import Measurement, Remark, Subject, defined
from core.stance.accuracy import Accuracy, estimate, share
from core.stance.experiments import DebateResult
from core.stance.registry import LINKED, STANCE_MODELS
from core.stance.systems import LOYALTY, LinkSign, System

_NEEDS_PARTY = (System.PARTY_LINE, System.TRUE_PARTY)
_TUNED_ON_DEVELOPMENT = (System.REFERENCE, System.PARTY, System.PAPER)
_PICKS: Mapping[str, Callable[[list[float]], float]] = {"worst": min, "mean": fmean, "best": max}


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
                    precision=estimate(kept, self.seed),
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
            speech_accuracy=estimate([each.speeches for each in by_debate], self.seed),
            speaker_accuracy=estimate([each.speakers for each in by_debate], self.seed),
            rebel_accuracy=estimate([each.rebels for each in by_debate], self.seed),
        )


def _by_choice(fold: Sequence[DebateResult]) -> list[tuple[Mapping[System, Accuracy], ...]]:
    return list(zip(*(result.by_development for result in fold), strict=True))


def _pooled(by_debate: Sequence[Accuracy]) -> Accuracy:
    return Accuracy(
        sum((each.speeches for each in by_debate), Hits()),
        sum((each.speakers for each in by_debate), Hits()),
        sum((each.rebels for each in by_debate), Hits()),
    )
