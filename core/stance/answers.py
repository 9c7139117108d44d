"""What a debate's answers say about party: who has one, and who defied theirs."""

from collections import Counter

from core.records.debates import Answers

_NO_PARTY = frozenset({"i", "x", "ind", "independent", "unaffiliated", "crossbench", "none"})


def party_of(answers: Answers, speaker: str) -> str | None:
    return _unless_independent(answers.parties.get(speaker))


def mover_party_of(answers: Answers) -> str | None:
    return _unless_independent(answers.mover_party)


def _unless_independent(party: str | None) -> str | None:
    """Independents don't vote together, so they count as of no party."""
    return None if not party or party.casefold().rstrip(".") in _NO_PARTY else party


def parties_of(answers: Answers) -> dict[str, str]:
    return {who: party for who in answers.parties if (party := party_of(answers, who))}


def rebels(answers: Answers) -> set[str]:
    """The speakers who voted against most of their party's speakers. A tied party has none."""
    parties = parties_of(answers)
    cast = {who: (parties[who], vote) for who, vote in answers.votes.items() if who in parties}
    counts = Counter(cast.values())
    return {
        who
        for who, (party, vote) in cast.items()
        if counts[party, vote] < counts[party, vote.other]
    }


def rebellion(answers: Answers) -> dict[str, bool]:
    """Whether each speaker is a rebel, for those whose party and vote are both known."""
    found = rebels(answers)
    return {who: who in found for who in answers.votes if who in answers.parties}
