"""How many more sentences a group needs before its share can be estimated."""

from core.records.shares import FEWEST_DOCUMENTS, FEWEST_JUDGED
from core.statistics.arrays import Floats
from core.statistics.shares import evenness

_TO_SPARE = 1.5  # for flagged sentences, and for weights that come out uneven by chance
_MOST_DOCUMENTS = 400


def sentences_wanted(
    chances: Floats, documents: float, judged: int, yields: float, step: int
) -> int:
    """The size of the smallest round on a group that should give it an estimate, or else 0.

    So far the group's documents had these `chances`, and gave so many effective `documents` and
    `judged` sentences. The average one has `yields` more sentences to give. Reprints are
    left out, since a round takes one copy of each article.
    """
    size = len(chances)

    def suffices(sentences: int, margin: float) -> bool:
        chance = sentences / yields / size
        distinct = documents + chance * (size - documents)
        effective = distinct * evenness(chances + chance * (1 - chances))
        return (
            judged + sentences >= margin * FEWEST_JUDGED
            and round(effective) >= margin * FEWEST_DOCUMENTS
        )

    rounds = range(2 * step, int(min(size, _MOST_DOCUMENTS) * yields) + 1, step)
    if enough := next((it for it in rounds if suffices(it, _TO_SPARE)), 0):
        return enough
    # A small group has nothing to spare, and needs all that it can give.
    return rounds[-1] if rounds and suffices(rounds[-1], margin=1) else 0
