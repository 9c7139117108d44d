"""The yes-or-no questions that classifiers learn. Each gives None if its answer is unknown."""

from collections.abc import Callable
from dataclasses import dataclass

from core.records.debates import Answers, Side
from core.stance.answers import party_of
from core.stance.examples import Example

Question = Callable[[Answers, Example], bool | None]


def supports(answers: Answers, example: Example) -> bool | None:
    return _alike(answers.votes.get(example.speaker), Side.SUPPORT)


def voted_alike(answers: Answers, example: Example) -> bool | None:
    return _alike(answers.votes.get(example.speaker), answers.votes.get(example.target))


def same_party(answers: Answers, example: Example) -> bool | None:
    return _alike(party_of(answers, example.speaker), party_of(answers, example.target))


@dataclass(frozen=True)
class MemberOf:
    party: str

    def __call__(self, answers: Answers, example: Example) -> bool | None:
        return _alike(party_of(answers, example.speaker), self.party)


def _alike(one: str | None, other: str | None) -> bool | None:
    return None if one is None or other is None else one == other
