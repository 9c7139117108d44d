"""The words behind a link or a cue, and what a reviewer can say about a link's."""

import math
from dataclasses import dataclass

from core.debates.debate import Stage, Transcript, Turn
from core.debates.graph import Pair, Reference, pair
from core.debates.stance.network import is_kept
from core.debates.whatif.outcome import Outcome
from core.debates.whatif.scenarios import (
    Corrections,
    MentionKey,
    Reading,
    ReferenceCorrection,
    with_reference,
)
from core.text.tokens import tokenise

WORDS_BEFORE, WORDS_AFTER = 25, 16  # about the 30 and 20 tokens that the classifier reads


@dataclass(frozen=True, slots=True)
class Citation:
    """One mention, as the classifier and the reviewer have read it."""

    turn: Turn
    index: int
    predicted: Reference | None
    """None if no model scored it, as in a speech that is left out."""
    correction: ReferenceCorrection | None
    is_counted: bool
    """Whether it adds to a link now."""

    @property
    def key(self) -> MentionKey:
        return self.turn.key, self.index

    @property
    def target(self) -> str:
        return self.correction.target if self.correction else self.matched

    @property
    def matched(self) -> str:
        """The speaker whom the import matched the mention to."""
        return self.turn.mentions[self.index].speaker

    @property
    def reading(self) -> Reading | None:
        return self.correction.reading if self.correction else None

    @property
    def excerpt(self) -> tuple[str, str, str]:
        """The words before the name, the name, and the words after it."""
        text, mention = self.turn.text, self.turn.mentions[self.index]
        before, after = text[: mention.start].split(" "), text[mention.end :].split(" ")
        return (
            "… " * (len(before) > WORDS_BEFORE) + " ".join(before[-WORDS_BEFORE:]),
            text[mention.start : mention.end],
            " ".join(after[:WORDS_AFTER]) + " …" * (len(after) > WORDS_AFTER),
        )

    def read_as(
        self, corrections: Corrections, target: str, reading: Reading | None
    ) -> Corrections:
        """The corrections with this one changed. One that says nothing new is withdrawn."""
        is_new = target != self.matched or reading is not None
        correction = ReferenceCorrection(self.turn.speaker, target, reading) if is_new else None
        return with_reference(corrections, self.key, correction)


def cue_spans(transcript: Transcript, speaker: str, cue: str) -> dict[int, list[tuple[int, int]]]:
    """Where a speaker says a cue in the speeches that the model reads, by document id."""
    words, found = cue.split(), {}
    for turn in transcript.turns:
        if turn.speaker == speaker and turn.stage is Stage.CLASSIFIED:
            tokens = tokenise(turn.text)
            texts = [token.text for token in tokens]
            starts = [at for at in range(len(texts)) if texts[at : at + len(words)] == words]
            if starts:
                spans = [(tokens[at].start, tokens[at + len(words) - 1].end) for at in starts]
                found[turn.document_id] = spans
    return found


def citations(outcome: Outcome, transcript: Transcript, ends: Pair) -> list[Citation]:
    """Every mention of one of two speakers by the other, with the strongest evidence first.

    One that was given to a third speaker stays listed, so that the correction can be withdrawn.
    """
    inputs, theta = outcome.inputs, outcome.inputs.builder.theta(outcome.scenario)
    predicted = {(each.speech, each.mention): each for each in inputs.trained.references}
    counted = {
        (each.speech, each.mention)
        for each in inputs.graph.references
        if is_kept(each, inputs.graph, theta) and pair(each.source, each.target) == ends
    }
    found = []
    for turn in transcript.turns:
        for index in range(len(turn.mentions)):
            key = turn.key, index
            correction = inputs.corrections.references.get(key)
            it = Citation(turn, index, predicted.get(key), correction, key in counted)
            if ends in (pair(turn.speaker, it.matched), pair(turn.speaker, it.target)):
                found.append(it)
    return sorted(found, key=lambda it: -it.predicted.score if it.predicted else math.inf)
