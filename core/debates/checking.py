"""How good the sides are where there are no votes, from random speakers who are labelled blind.

The speakers of a study stand in one random order. The sample is the longest start of that order,
among those whose side is predicted, in which everyone has been checked. So it stays random when
more debates get sides: their speakers have to be checked before any later check counts again.
The interval is the exact hypergeometric one, so it closes once everyone is checked.
"""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from itertools import takewhile

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.wording import counted, listed
from core.debates.debate import Side, SpeakerKey
from core.debates.finding import find_model
from core.debates.graph import DebateGraph, Teacher
from core.debates.store.debates import corpus_of_each
from core.debates.store.graphs import borrowed, node_labels
from core.debates.store.labels import standing_labels, unvoted_sides
from core.models.runs import Task
from core.models.store.runs import current_run
from core.statistics.estimates import Hits
from core.study.file import Study

with on_first_use():
    from core.debates.whatif import outcome
    from core.statistics import sampling

_MARGINS = 0.2, 0.15, 0.1, 0.05, 0.02, 0.01, 0.0
_NARROWER = 0.75


@dataclass(frozen=True)
class CheckedAccuracy:
    corpus: str
    hits: Hits
    """Of the held-out speakers whose side the researcher could tell."""
    unclear: int
    population: int
    """The predicted speakers who have no vote, and no label that fixes them or is unclear."""
    interval: tuple[float, float]
    more: int
    """How many more checks would narrow the interval to `margin` each way."""
    margin: float

    @property
    def summary(self) -> str:
        (low, high), hits = self.interval, self.hits
        checked = f"{hits.right:,.0f} of {counted(hits.total, 'random speaker')} labelled blind"
        unclear = f", leaving out {self.unclear:,} unclear" if self.unclear else ""
        goal = f"narrow it to ±{100 * self.margin:.0f} points" if self.margin else "make it exact"
        return (
            f"{self.corpus}: an estimated {hits.accuracy:.0%} of the predicted sides are right "
            f"(95% interval {low:.0%} to {high:.0%}), from {checked}{unclear}."
        ) + (f" About {self.more:,} more would {goal}." if self.more else "")


def next_to_hold_out(study: Study, corpus: str, model: str | None = None) -> SpeakerKey | None:
    if (run := current_run(study, Task.STANCE, model)) and run.is_stale:
        # It may have learned from a label that has since been withdrawn.
        raise Refusal("The model is out of date. Run it again before you check its accuracy.")
    labels = standing_labels(study)
    return next((key for key in _in_random_order(study, corpus, model) if key not in labels), None)


def checked_accuracy(study: Study, corpus: str, model: str | None = None) -> CheckedAccuracy | None:
    """None until a held-out speaker has a side to compare."""
    labels, sides = standing_labels(study), _in_random_order(study, corpus, model)
    sample = {key: labels[key].stance.side for key in takewhile(labels.__contains__, sides)}
    hits = Hits.of(sides[key] is side for key, side in sample.items() if side)
    if not hits.total:
        return None
    population = sum(key not in labels or labels[key].stance.side is not None for key in sides)
    low, high = sampling.exact_interval(hits, population)
    margin = next(it for it in _MARGINS if it <= _NARROWER * (high - low) / 2)
    size = sampling.size_for_width(hits, population, 2 * margin) if high > low else hits.total
    unclear = len(sample) - hits.total
    return CheckedAccuracy(
        corpus, hits, unclear, population, (low, high), size - hits.total, margin
    )


def checked_accuracies(study: Study, model: str | None = None) -> dict[str, CheckedAccuracy]:
    """By corpus, for those that have one."""
    corpora = sorted(_checked_corpora(study))
    return {name: it for name in corpora if (it := checked_accuracy(study, name, model))}


def _checked_corpora(study: Study) -> set[str]:
    corpus_of = corpus_of_each(study)
    return {corpus_of[key[0]] for key, it in standing_labels(study).items() if it.is_held_out}


def about_sides(study: Study, graph: DebateGraph) -> str:
    """How far a debate's sides can be trusted, where votes don't say so. Otherwise nothing."""
    if graph.teacher is Teacher.NOBODY:
        return "This business has no motion, so it gets no sides until you state its question."
    corpus = corpus_of_each(study)[graph.debate]
    if graph.teacher is Teacher.LABELS and not (graph.labels or any(it.pull for it in graph.nodes)):
        return "There are no votes to learn from, so nobody has a side. Label a few speakers."
    is_taught, lines = graph.teacher is Teacher.LABELS, []
    if is_taught and not graph.labels:
        lines.append("Nobody here is labelled, so these sides rest on other debates' words alone.")
    if checked := checked_accuracy(study, corpus, graph.model):
        lines.append(checked.summary)
    elif corpus in _checked_corpora(study):
        lines.append("No check scores the sides as they now are. Check a few more speakers.")
    elif is_taught:
        lines.append("The accuracy of the sides that your labels give is not yet checked.")
    return " ".join(lines)


def about_all_sides(study: Study, model: str | None = None) -> list[str]:
    """What goes with any table of a model's sides: borrowed votes, collapses, and its checks."""
    model, corpus = find_model(study, model), corpus_of_each(study)
    lent = sorted({(corpus[debate], other) for debate, other in borrowed(study, model).items()})
    lines = [f"{own} was predicted from the votes of {other}." for own, other in lent]
    sides = defaultdict(list)
    for (debate, _), (side, *_) in node_labels(study, model).items():
        sides[debate].append(side)
    if collapsed := [debate for debate, its in sides.items() if outcome.collapse(its)]:
        lines.append(
            f"The cut has collapsed in {len(collapsed):,} of {counted(len(sides), 'debate')}, with "
            f"nearly everyone on one side: {listed(collapsed)}. Don't rely on those sides, unless "
            "the debate really was so one-sided. Labels on both sides can mend it."
        )
    return lines + [each.summary for each in checked_accuracies(study, model).values()]


def _in_random_order(study: Study, corpus: str, model: str | None) -> dict[SpeakerKey, Side]:
    fixed = {key for key, label in standing_labels(study).items() if label.teaches}
    sides, uid = unvoted_sides(study, corpus, model), study.uid
    lots = {key: hashlib.sha256(repr((uid, key)).encode()).digest() for key in sides.keys() - fixed}
    return {key: sides[key] for key in sorted(lots, key=lots.__getitem__)}
