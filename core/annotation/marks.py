"""α against the usual marks, and how much more double coding would decide its side."""

from math import ceil, inf

from core.annotation.ring import MOST_SENTENCES
from core.records.agreement import ENOUGH_ITEMS, MARKS, MarkReading, MarkSide
from core.records.estimates import Estimate
from core.statistics.arrays import Integers


def read_marks(alpha: Estimate, items: int, uses: Integers) -> tuple[MarkReading, ...]:
    """Where α stands against each mark. `uses` counts how often each label was given."""
    if alpha.value is None or alpha.interval is None or items < ENOUGH_ITEMS:
        return ()
    if alpha.value < 1:
        return tuple(_read(mark, alpha.value, *alpha.interval, items) for mark in MARKS)
    # No resample has a disagreement, so the interval has no width. By the rule of three,
    # as many as 3 in `items` could still be at odds.
    at_odds_by_chance = 1 - float(((uses / uses.sum()) ** 2).sum())
    needs = {mark: 3 / (at_odds_by_chance * (1 - mark)) for mark in MARKS}
    return tuple(
        MarkReading(mark, MarkSide.ABOVE) if items >= needed else _undecided(mark, needed - items)
        for mark, needed in needs.items()
    )


def _read(mark: float, alpha: float, low: float, high: float, items: int) -> MarkReading:
    """Read α against one mark.

    To estimate the items still needed, α is taken to stay where it is, and its interval to narrow
    with the square root of the items.
    """
    if low >= mark:
        return MarkReading(mark, MarkSide.ABOVE)
    if high < mark:
        return MarkReading(mark, MarkSide.BELOW)
    reach = high - alpha if alpha < mark else alpha - low
    gap = abs(alpha - mark)
    return _undecided(mark, items * (reach / gap) ** 2 - items if gap else inf)


def _undecided(mark: float, more: float) -> MarkReading:
    if more > MOST_SENTENCES:
        return MarkReading(mark, MarkSide.UNDECIDED)
    step = 10 if more < 1000 else 100  # the estimate is rough
    return MarkReading(mark, MarkSide.UNDECIDED, step * max(ceil(more / step), 1))
