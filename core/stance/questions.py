"""What a classifier is taught. Each question gives None where the answers don't tell."""

from collections.abc import Callable
from dataclasses import dataclass

from core.records.debates import Answers, Side
from core.stance.examples import Example

Question = Callable[[Answers, Example], bool | None]

_NO_PARTY = frozenset({"i", "x", "ind", "independent", "unaffiliated", "crossbench", "none"})


def party_of(answers: Answers, speaker: str) -> str | None:
    """Independents don't vote together, so they count as of no party."""
    party = answers.parties.get(speaker)
    return None if party is None or party.casefold().rstrip(".") in _NO_PARTY else party


def parties_of(answers: Answers) -> dict[str, str]:
    return {who: party for who in answers.parties if (party := party_of(answers, who))}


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
