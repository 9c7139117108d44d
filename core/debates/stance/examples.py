"""The pieces of a debate that the classifiers read, and the yes-or-no questions asked of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from core.debates.debate import Debate, GroundTruth, Mention, Side, Speech, Stage, party_of
from core.debates.stance.ngrams import Text, Tokens

BEFORE_REFERENCE = 30
AFTER_REFERENCE = 20
OPENING = 40


@dataclass(frozen=True, slots=True)
class Example:
    speaker: str
    text: Text
    stage: Stage = Stage.CLASSIFIED
    target: str = ""
    """The speaker who is referred to. Only a reference has this, `speech` and `mention`."""
    speech: str = ""
    mention: int = 0


Reader = Callable[[Debate], Sequence[Example]]


def speeches(debate: Debate) -> list[Example]:
    return [Example(speech.speaker, [speech.tokens]) for speech in classified(debate)]


def transcript_speeches(debate: Debate) -> list[Example]:
    return [Example(speech.speaker, [speech.tokens], speech.stage) for speech in debate.speeches]


def speakers(debate: Debate) -> list[Example]:
    return _by_speaker(classified(debate))


def openings(debate: Debate) -> list[Example]:
    """Each speaker's first words in each speech, where people say why they rise."""
    return _by_speaker(classified(debate), OPENING)


def transcript_speakers(debate: Debate) -> list[Example]:
    return _by_speaker(debate.speeches)


def references(debate: Debate) -> list[Example]:
    """The words around each mention of a speaker. Its stage is the lower of its two ends'."""
    stages: dict[str, Stage] = {}
    for speech in debate.speeches:
        stages[speech.speaker] = max(speech.stage, stages.get(speech.speaker, speech.stage))
    return [
        Example(
            speech.speaker,
            [_window(speech, mention)],
            stage=min(speech.stage, stages[mention.speaker]),
            target=mention.speaker,
            speech=speech.key,
            mention=index,
        )
        for speech in debate.speeches
        for index, mention in enumerate(speech.mentions)
        if mention.speaker in stages
    ]


def classified(debate: Debate) -> list[Speech]:
    """The speeches that get a label, without the words that the corpus's last filter drops."""
    return [
        replace(speech, tokens=speech.tokens[: speech.classified_length])
        for speech in debate.speeches
        if speech.stage is Stage.CLASSIFIED
    ]


def _by_speaker(spoken: Sequence[Speech], most_tokens: int | None = None) -> list[Example]:
    texts: dict[str, list[Tokens]] = {}
    for speech in spoken:
        texts.setdefault(speech.speaker, []).append(speech.tokens[:most_tokens])
    return [Example(speaker, text) for speaker, text in texts.items()]


def _window(speech: Speech, mention: Mention) -> Tokens:
    if mention.token is None:
        return speech.tokens
    return speech.tokens[max(mention.token - BEFORE_REFERENCE, 0) : mention.token + AFTER_REFERENCE]


Target = Callable[[GroundTruth, Example], bool | None]


def supports(ground_truth: GroundTruth, example: Example) -> bool | None:
    return _alike(ground_truth.votes.get(example.speaker), Side.SUPPORT)


def agrees(ground_truth: GroundTruth, example: Example) -> bool | None:
    """Whether a reference agrees: as the user corrected it, or else if its two ends voted alike."""
    if (mention := (example.speech, example.mention)) in ground_truth.agreements:
        return ground_truth.agreements[mention]
    return _alike(ground_truth.votes.get(example.speaker), ground_truth.votes.get(example.target))


def same_party(ground_truth: GroundTruth, example: Example) -> bool | None:
    return _alike(party_of(ground_truth, example.speaker), party_of(ground_truth, example.target))


@dataclass(frozen=True)
class MemberOf:
    party: str

    def __call__(self, ground_truth: GroundTruth, example: Example) -> bool | None:
        return _alike(party_of(ground_truth, example.speaker), self.party)


def _alike(one: str | None, other: str | None) -> bool | None:
    return None if one is None or other is None else one == other
