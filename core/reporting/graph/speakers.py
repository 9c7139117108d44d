"""Who is in a debate's picture: what each is called, their lane, and who most needs a name."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from core.corpus.debates.names import ENDINGS, TITLES
from core.records.debates import CONVOTE, Answers
from core.records.graph import pair
from core.records.wording import shortened
from core.stance.answers import rebels
from core.stance.whatif.outcome import DebateInputs, Outcome

MOST_HUBS = 4
FEWEST_LINKS_OF_A_HUB = 4
LONGEST_NAME = 18

_CONVOTE_PARTIES = {"D": "Democrat", "R": "Republican", "I": "Independent"}


@dataclass(frozen=True)
class DrawnSpeakers:
    """The facts about the speakers that no scenario changes, in the order of the graph's nodes."""

    names: tuple[str, ...]
    """Short names, which fit beside a mark."""
    lanes: tuple[str | None, ...]
    lane_kind: str
    """Says whether the lanes are true or predicted parties."""
    rebels: frozenset[str]
    non_voters: frozenset[str]
    """Unmarked, they would look right. Empty if nobody's vote is known."""
    hubs: tuple[str, ...]
    """The speakers who have references to or from the most others."""

    @classmethod
    def of(
        cls,
        inputs: DebateInputs,
        names: Mapping[str, str],
        answers: Answers,
        corpus: str,
        by_true_party: bool = False,
    ) -> "DrawnSpeakers":
        nodes = inputs.graph.nodes
        parties = [answers.parties.get(it.speaker) if by_true_party else it.party for it in nodes]
        kind = "True party" if by_true_party or inputs.graph.has_true_parties else "Predicted party"
        if inputs.corrections.parties and not by_true_party:
            kind += ", with corrections"
        linked = sorted({pair(it.source, it.target) for it in inputs.graph.references})
        links = Counter(end for ends in linked for end in ends if end in inputs.builder.places)
        return cls(
            short_names([names.get(it.speaker, it.speaker) for it in nodes]),
            tuple(party and party_name(party, corpus) for party in parties),
            kind,
            frozenset(rebels(answers) & inputs.builder.places.keys()),
            frozenset(inputs.builder.places.keys() - inputs.votes if inputs.has_votes else ()),
            tuple(who for who, n in links.most_common(MOST_HUBS) if n >= FEWEST_LINKS_OF_A_HUB),
        )

    def who_matters(self, outcome: Outcome, first: Iterable[str] = ()) -> list[int]:
        """The indexes of the speakers to name even in a crowded graph, the most important first."""
        results = sorted(outcome.results.values(), key=lambda it: -it.node.speeches)
        mover, places = outcome.inputs.graph.mover, outcome.inputs.builder.places
        speakers = [
            *first,
            *(it.speaker for it in results if it.is_pinned),
            *self.hubs,
            *([mover.speaker] if mover else []),
            *(it.speaker for it in results if it.is_flipped),
            *(it.speaker for it in results if it.is_wrong),
            *(it.speaker for it in results if it.speaker in self.rebels),
        ]
        return [places[speaker] for speaker in dict.fromkeys(speakers) if speaker in places]


def party_name(party: str, corpus: str) -> str:
    return _CONVOTE_PARTIES.get(party, party) if corpus == CONVOTE else party


def short_names(names: Iterable[str]) -> tuple[str, ...]:
    """Surnames. Namesakes get an initial, or their whole name if that doesn't tell them apart."""
    forms = [_forms(name) for name in names]
    bearers = Counter(form for each in forms for form in set(each))
    return tuple(next((it for it in each if bearers[it] == 1), each[-1]) for each in forms)


def _forms(name: str) -> list[str]:
    plain = re.sub(r"\(.*?\)| of .*", "", name)
    words = [word for part in reversed(plain.split(",")) for word in part.split()]
    words = [it for it in words if it.casefold().rstrip(".") not in ENDINGS] or [name]
    *given, surname = words
    given = [it for it in given if it.casefold().rstrip(".") not in TITLES]
    if surname.isdigit() or len(surname) == 1:  # "Speaker 3" has no surname
        return [shortened(name, LONGEST_NAME)]
    initialled = f"{given[0][0]}. {surname}" if given else surname
    return [shortened(form, LONGEST_NAME) for form in (surname, initialled, name)]
