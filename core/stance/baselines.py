"""The baselines, which guess from the commonest votes and parties and read no text."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from core.records.debates import Side, Stage
from core.stance.answers import parties_of
from core.stance.learner import Known, Learner

Label = TypeVar("Label", bound=str)


@dataclass(frozen=True)
class Baselines:
    """What was commonest among some debates' classified speeches."""

    vote: Side | None
    party: str | None
    party_lines: Mapping[str, Side]

    def by_party(self, parties: Mapping[str, str]) -> dict[str, Side]:
        lines = self.party_lines
        return {speaker: lines[party] for speaker, party in parties.items() if party in lines}


def learn_baselines(learner: Learner, debates: Known) -> Baselines:
    spoken: list[tuple[str | None, Side | None]] = []
    for key in debates:
        votes, parties = learner.answers[key].votes, parties_of(learner.answers[key])
        spoken += [
            (parties.get(speech.speaker), votes.get(speech.speaker))
            for speech in learner.debates[key].speeches
            if speech.stage is Stage.CLASSIFIED
        ]
    lines = {
        party: line
        for party in {party for party, _ in spoken}
        if party and (line := _commonest(vote for its, vote in spoken if its == party))
    }
    return Baselines(
        vote=_commonest(vote for _, vote in spoken),
        party=_commonest(party for party, _ in spoken),
        party_lines=lines,
    )


def _commonest(labels: Iterable[Label | None]) -> Label | None:
    counts = Counter(label for label in labels if label is not None)
    return max(sorted(counts), key=counts.__getitem__, default=None)
