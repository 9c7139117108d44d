"""One corpus's results as tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from core.records.graph import Splitting
from core.records.results import Column, Errors, Figure, Plot, Row, Table, Task, Unit
from core.records.wording import counted
from core.stance import systems
from core.stance.accuracy import Accuracy, Hits, estimate, share
from core.stance.experiments import DebateResult
from core.stance.systems import BURFOOT, Evidence, System

Cells = dict[str, Figure | str]

_ACCURACY = (
    Column("speech_accuracy", "speeches right", Unit.PERCENT),
    Column("speaker_accuracy", "speakers right", Unit.PERCENT),
)
_PUBLISHED = Column("published", "published", Unit.PERCENT)
_NEEDS_PARTY = (System.PARTY_LINE, System.TRUE_PARTY)
_TUNED_ON_DEVELOPMENT = (System.REFERENCE, System.PARTY, System.PAPER)
_LOYALTY = "votes with the party's majority"
_FILTERS = "As in published work, speeches that only yield or that name an amendment are left out."
_PICKS: Mapping[str, Callable[[list[float]], float]] = {"worst": min, "mean": fmean, "best": max}


@dataclass(frozen=True)
class CorpusTables:
    title_suffix: str
    """Names the corpus, where the study has several."""
    folds: Sequence[Sequence[DebateResult]]
    """The debates with votes, by test fold."""
    splitting: Splitting
    seed: int
    is_published: bool
    """Whether this is the whole of ConVote, on which the published figures were measured."""

    @property
    def _results(self) -> list[DebateResult]:
        return [result for fold in self.folds for result in fold]

    @property
    def _choices(self) -> int:
        return min(len(result.by_development) for result in self._results)

    @property
    def _is_as_burfoot(self) -> bool:
        return self.is_published and self.splitting is Splitting.FOLDS

    def tables(self) -> list[Table]:
        tables = [self._stance(), self._spread(), self._links(), self._party()]
        return [table for table in tables if table.rows]

    def plots(self) -> list[Plot]:
        if self._choices < 2:
            return []
        steps = range(self._choices)
        lines = {
            system.value: tuple(
                share(each.by_development[step][system].speeches for each in self._results)
                for step in steps
            )
            for system in _TUNED_ON_DEVELOPMENT
        }
        title = f"The luck of the development fold{self.title_suffix}"
        categories = tuple(str(step + 1) for step in steps)
        return [Plot(title, "choice of development fold", "speeches right", categories, lines)]

    def _stance(self) -> Table:
        results = self._results
        columns = [Column("method", "method", Unit.TEXT), *_ACCURACY]
        if self.is_published:
            columns.append(_PUBLISHED)
        rows = tuple(self._stance_row(system) for system in System if system in results[0].stance)
        title = f"Support or oppose{self.title_suffix}"
        return Table("stance", title, tuple(columns), rows, self._method())

    def _method(self) -> str:
        whole = _pooled([each.stance[System.MAJORITY] for each in self._results])
        is_fixed = self.splitting is Splitting.FIXED
        how = "the test part of the fixed split" if is_fixed else f"folded by seed {self.seed}"
        sentences = [
            f"{counted(whole.speeches.total, 'speech', 'speeches')} by "
            f"{counted(whole.speakers.total, 'speaker')} in "
            f"{counted(len(self._results), 'debate')}, {how}.",
            "A speaker counts once in each debate.",
            _FILTERS if self.is_published else "",
            f"The paper's rows use θ = {'0' if is_fixed else 'μ'}.",
            "The 95% intervals resample whole debates.",
        ]
        return " ".join(filter(None, sentences))

    def _stance_row(self, system: System) -> Row:
        cells: Cells = {"method": systems.DESCRIPTIONS[system]}
        if system in _NEEDS_PARTY and not any(e.loyalty.speakers.total for e in self._results):
            lack = Figure(None, reason="no speaker's party is given")
            cells |= dict.fromkeys((column.key for column in _ACCURACY), lack)
            return Row(system.value, cells, "Needs the speakers' parties.")

        cells |= self._accuracy([each.stance[system] for each in self._results])
        note = ""
        if system is System.PARTY_LINE and self._share(system) < self._share(System.MAJORITY):
            note = "Below the majority, because the parties change sides from debate to debate."
        for unit, figures in (("speech", systems.PER_SPEECH), ("speaker", systems.PER_SPEAKER)):
            if self.is_published and (published := figures.get((self.splitting, system))):
                cells[_PUBLISHED.key] = Figure(published.value)
                note = f"Published per {unit} by {published.source}."
        is_model = system in (System.PAPER, System.TUNED)
        return Row(
            system.value, cells, note, Errors(Task.STANCE, system.value) if is_model else None
        )

    def _share(self, system: System) -> float:
        return share(each.stance[system].speeches for each in self._results) or 0.0

    def _spread(self) -> Table:
        columns = tuple(
            Column(f"{unit}_{choice}", f"{plural}: {choice}", Unit.PERCENT)
            for unit, plural in (("speech", "speeches"), ("speaker", "speakers"))
            for choice in _PICKS
        )
        tuned = _TUNED_ON_DEVELOPMENT if self._choices > 1 else ()
        rows = tuple(Row(system.value, self._range(system)) for system in tuned)
        note = (
            "Each test fold is tuned on each other fold in turn. Worst and best take the "
            "unluckiest and the luckiest choice for every test fold: they are bounds, not results."
        )
        return Table("spread", f"Every development fold{self.title_suffix}", columns, rows, note)

    def _range(self, system: System) -> Cells:
        by_fold = [
            [_pooled([debate[system] for debate in choice]) for choice in _by_choice(fold)]
            for fold in self.folds
        ]
        units = {
            "speech": [[each.speeches for each in choices] for choices in by_fold],
            "speaker": [[each.speakers for each in choices] for choices in by_fold],
        }
        return {
            f"{unit}_{name}": Figure(
                share(Hits(pick([it.right for it in each]), each[0].total) for each in folds)
            )
            for unit, folds in units.items()
            for name, pick in _PICKS.items()
        }

    def _links(self) -> Table:
        columns = [
            Column("precision", "kept links right", Unit.PERCENT),
            Column("kept", "share kept", Unit.PERCENT),
            Column("baseline", "baseline", Unit.PERCENT),
            Column("candidates", "of", Unit.COUNT),
        ]
        note = "Only kept links are counted, so these are precisions. The baseline keeps them all."
        if self._is_as_burfoot:
            columns += [_PUBLISHED, Column("published_baseline", "its baseline", Unit.PERCENT)]
            note += f" Published by {BURFOOT}."
        rows = []
        for evidence in Evidence:
            kept = [each.links[evidence].kept for each in self._results]
            candidates = sum((each.links[evidence].candidates for each in self._results), Hits())
            if not candidates.total:
                continue
            cells: Cells = {
                "precision": estimate(kept, self.seed),
                "kept": Figure(sum(each.total for each in kept) / candidates.total),
                "baseline": Figure(share([candidates])),
                "candidates": Figure(candidates.total),
            }
            if self._is_as_burfoot:
                precision, baseline = systems.BURFOOT_LINKS[evidence]
                cells |= {"published": Figure(precision), "published_baseline": Figure(baseline)}
            rows.append(Row(evidence.value, cells))
        return Table(
            "links", f"The paper's links{self.title_suffix}", tuple(columns), tuple(rows), note
        )

    def _party(self) -> Table:
        results = [each for each in self._results if each.party]
        figures: dict[str, Cells] = {}
        if results:
            for system in results[0].party:
                figures[system.value] = self._accuracy([each.party[system] for each in results])
            figures[_LOYALTY] = self._accuracy([each.loyalty for each in self._results])
        columns, note = list(_ACCURACY), "Independents are left out."
        if self._is_as_burfoot and results:
            columns.append(_PUBLISHED)
            figures[System.PAPER][_PUBLISHED.key] = Figure(systems.BURFOOT_PARTY)
            figures[_LOYALTY][_PUBLISHED.key] = Figure(systems.BURFOOT_LOYALTY)
            note += f" Published in round figures by {BURFOOT}."
        rows = tuple(Row(name, cells) for name, cells in figures.items())
        return Table("party", f"Predicting party{self.title_suffix}", tuple(columns), rows, note)

    def _accuracy(self, by_debate: Sequence[Accuracy]) -> Cells:
        return {
            "speech_accuracy": estimate([each.speeches for each in by_debate], self.seed),
            "speaker_accuracy": estimate([each.speakers for each in by_debate], self.seed),
        }


def _by_choice(fold: Sequence[DebateResult]) -> list[tuple[Mapping[System, Accuracy], ...]]:
    return list(zip(*(result.by_development for result in fold), strict=True))


def _pooled(by_debate: Sequence[Accuracy]) -> Accuracy:
    return Accuracy(
        sum((each.speeches for each in by_debate), Hits()),
        sum((each.speakers for each in by_debate), Hits()),
    )
