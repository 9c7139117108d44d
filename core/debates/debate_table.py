"""The table of all debates, and what went wrong in a bad one."""

from collections.abc import Iterator, Sequence, Set

from core.base.wording import counted
from core.debates.debate import GroundTruth
from core.debates.scoring import DebateScore
from core.debates.whatif.outcome import Outcome
from core.statistics.estimates import Estimate, Hits, Unit
from core.tables.results import Column, Row, Table

BAD_ACCURACY = 0.75
"""For a debate with a lower accuracy than this, the table names the causes."""

_NOTABLE = 0.25
"""The share of errors, or of parties, that is worth naming as a cause."""

_LOPSIDED = 0.85

_INVERTED, _FEWEST_INVERTED = 1 / 3, 10
_OPTIONAL = "division", "learned_from"

_COLUMNS = (
    Column("title", "title", Unit.TEXT),
    Column("division", "scored against", Unit.TEXT),
    Column("learned_from", "learned from", Unit.TEXT),
    Column("speakers", "speakers", Unit.COUNT),
    Column("accuracy", "right", Unit.PERCENT),
    Column("text_accuracy", "by text alone", Unit.PERCENT),
    Column("party_accuracy", "predicted party right", Unit.PERCENT),
    Column("rebels", "rebels", Unit.COUNT),
    Column("rebel_accuracy", "rebels right", Unit.PERCENT),
    Column("helped", "helped", Unit.COUNT),
    Column("hurt", "hurt", Unit.COUNT),
)


def debates_table(scores: Sequence[DebateScore]) -> Table:
    empty = {key for key in _OPTIONAL if not any(getattr(score, key) for score in scores)}
    columns = tuple(each for each in _COLUMNS if each.key not in empty)
    note = (
        "Helped and hurt count the speakers whom the links moved away from what their text says, "
        "to the right side and to the wrong one."
    )
    return Table("debates", "Debates", columns, tuple(map(_row, scores)), note)


def debate_summary(outcome: Outcome, ground_truth: GroundTruth, rebels: Set[str]) -> str:
    """A debate's score, such as `44 of 52 speakers right · 3 of 5 rebels right`."""
    if outcome.undecided and not outcome.sides:
        return f"{counted(len(outcome.labels), 'speaker')}, no sides yet"
    parts = [outcome.tally.summary]
    on_their_side = (outcome.labels.get(who) is vote for who, vote in outcome.inputs.votes.items())
    if outcome.scenario.pins and sum(on_their_side) > outcome.tally.right:
        parts.append("a pin earns no credit")
    if outcome.collapse:  # which gets one party's rebels right for nothing
        parts.insert(0, f"Collapsed: {outcome.collapse.brief}")
    elif scored := rebels & outcome.labels.keys() & outcome.inputs.votes.keys():
        parts.append(f"{len(scored & outcome.credited):,} of {counted(len(scored), 'rebel')} right")
    counts = {"labelled": outcome.inputs.graph.labels, "without a side": outcome.undecided}
    parts += [f"{len(speakers):,} {words}" for words, speakers in counts.items() if speakers]
    if ground_truth.division:
        parts.append(f"scored against {ground_truth.division}")
    return " · ".join(parts)


def corpus_summaries(scores: Sequence[DebateScore]) -> list[str]:
    """A line for each corpus, since corpora are scored apart."""
    lines = []
    for corpus in dict.fromkeys(score.corpus for score in scores):
        its = [score for score in scores if score.corpus == corpus]
        hits = {
            "speaker": sum((score.labels for score in its), Hits()),
            "rebel": sum((score.rebels for score in its), Hits()),
        }
        shares = [
            f"{it.accuracy:.1%} of {counted(it.total, who)}" for who, it in hits.items() if it.total
        ]
        result = f"{' and '.join(shares)} right" if shares else "nothing to score"
        if swaps := sum(score.is_swapped for score in its):
            result += f", before your {counted(swaps, 'swap')}" * bool(shares)
        lent = "".join({f", learned from {it.learned_from}" for it in its if it.learned_from})
        lines.append(f"{corpus}, {counted(len(its), 'debate')}{lent}: {result}")
    return lines


def what_went_wrong(score: DebateScore) -> str:
    """One line on a swap, a collapse, and the causes of a bad accuracy, or else nothing."""
    lines = [score.collapse.text] if score.collapse else []
    if score.labels.accuracy is not None and score.labels.accuracy < BAD_ACCURACY:
        lines += _causes(score)
        lines = lines or ["No one cause stands out."]
    if score.labelled and score.labels.total:
        lines.append(
            f"You labelled {counted(score.labelled, 'speaker')}. The score is of "
            f"{score.labels.total:,} with a vote, and nobody counts as right by a wrong label."
        )
    swap = "You swapped its sides. These figures are the model's own, from before the swap."
    return " ".join([swap] * score.is_swapped + lines)


def _causes(score: DebateScore) -> Iterator[str]:
    labels, parties = score.labels, score.parties
    if labels.total >= _FEWEST_INVERTED and labels.right <= _INVERTED * labels.total:
        yield "Most speakers are on the wrong side, as if the motion were worded the other way."
    if parties.wrong > _NOTABLE * parties.total:
        total, verb = (
            counted(parties.total, "party", "parties"),
            "is" if parties.wrong == 1 else "are",
        )
        yield f"{parties.wrong:,} of {total} {verb} mispredicted."
    if len(score.hurt) > len(score.helped):
        hurt = counted(len(score.hurt), "speaker")
        yield f"The links hurt {hurt} and helped {len(score.helped):,}."
    if score.text.right < BAD_ACCURACY * score.text.total:
        yield f"The text alone gets {score.text.wrong:,} of {score.text.total:,} wrong."
    larger_side = max(score.supporters, labels.total - score.supporters)
    if labels.total > 1 and larger_side >= _LOPSIDED * labels.total:
        side = "for" if larger_side == score.supporters else "against"
        yield f"The vote was lopsided: {larger_side:,} of {labels.total:,} voted {side}."
    if score.rebels.wrong >= _NOTABLE * labels.wrong:
        yield f"Rebels account for {score.rebels.wrong:,} of {counted(labels.wrong, 'error')}."


def _row(score: DebateScore) -> Row:
    figures: dict[str, float | None] = {"speakers": score.speakers}
    figures["party_accuracy"] = score.parties.accuracy
    if score.labels.total:
        figures |= {
            "accuracy": score.labels.accuracy,
            "text_accuracy": score.text.accuracy,
            "rebels": score.rebels.total,
            "rebel_accuracy": score.rebels.accuracy,
            "helped": len(score.helped),
            "hurt": len(score.hurt),
        }
    cells = {key: Estimate(value) for key, value in figures.items() if value is not None}
    texts = {"title": score.title, "division": score.division, "learned_from": score.learned_from}
    return Row(score.key, {**texts, **cells}, what_went_wrong(score))
