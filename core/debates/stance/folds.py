"""Which debates a debate's prediction may learn from: never itself, nor a copy of it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from core.corpus.documents import Split
from core.debates.debate import Debate, RecordedDebate, Side
from core.debates.stance.examples import classified
from core.debates.stance.learner import Known
from core.text.copies import fingerprint

FOLDS = 10
INNER_FOLDS = 5

SELF_SUFFICIENT = 10
"""A corpus with this many debates to learn from does without another, even if offered one."""

_FEWEST_TOKENS = 15
"""Shorter speeches are procedure, which recurs word for word."""


@dataclass(frozen=True)
class Trial:
    """Debates with votes to try strengths on, and what the classifiers may know meanwhile."""

    development: tuple[str, ...]
    known: Known


@dataclass(frozen=True)
class Plan:
    known: Known
    choices: tuple[Trial, ...]
    """For the paper's model: each choice of development fold, the usual one first."""
    inner: tuple[Trial, ...]
    """For the tuned model: a cross-validation within the known debates."""


class Folds:
    def __init__(self, recorded: Sequence[RecordedDebate], seed: int, learn_from: str = "") -> None:
        """A corpus learns from no other than `learn_from`."""
        self._debates = {each.debate.key: each.debate for each in recorded}
        self._sides = {each.debate.key: sides_taken(each) for each in recorded}
        self._copies = find_copies(self._debates.values())
        self._corpora: dict[str, list[str]] = {}
        for key in sorted(self._debates, key=lambda key: _lot(key, seed)):
            self._corpora.setdefault(self._debates[key].corpus, []).append(key)
        self._lent = frozenset(self._corpora.get(learn_from, ()))
        self._fold = {
            key: place % FOLDS for keys in self._corpora.values() for place, key in enumerate(keys)
        }

    def cross_validation(self) -> dict[str, Plan]:
        """A plan for each debate that has anything to learn from, fold by fold."""
        plans: dict[str, Plan] = {}
        for fold in range(FOLDS):
            for keys in self._corpora.values():
                plans |= self._plans(fold, keys)
        return plans

    def without_teaching(self, debate: str) -> Plan:
        """The plan for a debate whose text is scored already, so that it needs no votes."""
        return Plan(
            frozenset(self._corpora[self._debates[debate].corpus]) - self._with_copies([debate]),
            (),
            (),
        )

    def fixed_split(self) -> dict[str, Plan]:
        """A plan for each test debate of the corpora that come with a split."""
        plans: dict[str, Plan] = {}
        for keys in self._corpora.values():
            training, development, test = (
                [key for key in keys if self._debates[key].split is split] for split in Split
            )
            known = frozenset(training) - self._with_copies([*development, *test])
            if self._teaches(known):
                choice = Trial(self._voted(set(development) - self._with_copies(test)), known)
                plans |= dict.fromkeys(test, Plan(known, (choice,), self._inner(known)))
        return plans

    def _plans(self, fold: int, corpus: Sequence[str]) -> dict[str, Plan]:
        test = corpus[fold::FOLDS]
        held_out = self._with_copies(test)
        known = frozenset(corpus) - held_out
        if len(self._voted(known)) < SELF_SUFFICIENT or not self._teaches(known):
            known |= self._lent - held_out
        if test and self._teaches(known):
            return dict.fromkeys(test, self._plan(fold, corpus, known))
        # The votes that are needed can only be in this very fold, so each debate is held out alone.
        others = {key: (known | held_out) - self._with_copies([key]) for key in test}
        return {
            key: self._plan(fold, corpus, it) for key, it in others.items() if self._teaches(it)
        }

    def _plan(self, fold: int, corpus: Sequence[str], known: Known) -> Plan:
        later_folds = [(fold + step) % FOLDS for step in range(1, FOLDS + 1)]
        choices = self._trials(known, later_folds, FOLDS) or (Trial((), known),)
        # Folds that leave out the same inner fold can share their inner classifiers.
        inner_fold = corpus[fold % INNER_FOLDS :: INNER_FOLDS]
        return Plan(known, choices, self._inner(known.difference(inner_fold)))

    def _inner(self, known: Known) -> tuple[Trial, ...]:
        return self._trials(known, range(INNER_FOLDS), INNER_FOLDS)

    def _trials(self, known: Known, folds: Iterable[int], out_of: int) -> tuple[Trial, ...]:
        parts = ({key for key in known if self._fold[key] % out_of == fold} for fold in folds)
        trials = (Trial(self._voted(part), known - self._with_copies(part)) for part in parts)
        return tuple(each for each in trials if each.development and self._teaches(each.known))

    def _with_copies(self, keys: Collection[str]) -> set[str]:
        return set(keys).union(*(self._copies[key] for key in keys))

    def _voted(self, keys: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(key for key in keys if self._sides[key]))

    def _teaches(self, known: Known) -> bool:
        return len({side for key in known for side in self._sides[key]}) == len(Side)


def sides_taken(recorded: RecordedDebate) -> set[Side]:
    votes = recorded.ground_truth.votes
    return {votes[each.speaker] for each in classified(recorded.debate) if each.speaker in votes}


def _lot(key: str, seed: int) -> bytes:
    """A shuffle that is the same whatever the order of import, and in every Python."""
    return hashlib.sha256(f"{seed} {key}".encode()).digest()


def find_copies(debates: Collection[Debate]) -> dict[str, set[str]]:
    """For each debate, those with which it shares most of the text of the shorter of the two."""
    speeches = {debate.key: _sizes_by_fingerprint(debate) for debate in debates}
    lengths = {key: sum(sizes.values()) for key, sizes in speeches.items()}
    holders = defaultdict(list)
    for key, sizes in speeches.items():
        for speech in sizes:
            holders[speech].append(key)

    copies = {}
    for key, sizes in speeches.items():
        shared: Counter[str] = Counter()
        for speech, size in sizes.items():
            shared.update({other: size for other in holders[speech] if other != key})
        copies[key] = {it for it in shared if 2 * shared[it] > min(lengths[key], lengths[it])}
    return copies


def _sizes_by_fingerprint(debate: Debate) -> dict[str, int]:
    long = (speech for speech in debate.speeches if len(speech.tokens) >= _FEWEST_TOKENS)
    return {fingerprint(speech.text): len(speech.tokens) for speech in long}
