"""Stance where no vote can teach it: from a researcher's labels of a few speakers.

The constants here were chosen on ConVote's training debates, and on no others.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

from core.debates.debate import RecordedDebate, Side, Speech, Stage, parties_of
from core.debates.graph import DebateGraph, LinkKind, Strengths, Teacher
from core.debates.stance import examples
from core.debates.stance.folds import Plan
from core.debates.stance.learner import Known, Learner, ScoredExample
from core.debates.stance.model import StanceModel
from core.debates.stance.network import in_party
from core.debates.stance.tuned import VOTE

_WITH_PARTIES = {LinkKind.REFERENCE: 1.0, LinkKind.PARTY: 2.0, LinkKind.SIMILARITY: 0.0}
_WITHOUT_PARTIES = _WITH_PARTIES | {LinkKind.REFERENCE: 0.5}

_ADDRESS = re.compile(r"\bhon(?:\.|ourable)? (?:and \w+ )?(friend|member|gentleman|lady)", re.I)
_ADDRESS_REACH = 45
"""How many characters before a name or a seat its form of address can start."""


def with_labels_for_votes(recorded: RecordedDebate, labels: Mapping[str, Side]) -> RecordedDebate:
    return replace(recorded, ground_truth=replace(recorded.ground_truth, votes=labels))


class LabelledModel(StanceModel):
    """Its learner must hold labels in place of votes. It uses the parties that are known."""

    def __init__(self, learner: Learner, name: str, without_question: Collection[str]) -> None:
        super().__init__(learner, true_party=True)
        self.name = name
        self._without_question = without_question
        self._middle = cache(self._mean_of_unlabelled)
        self._sides = cache(
            lambda known: {it for key in known for it in learner.ground_truth[key].votes.values()}
        )

    def graph(self, debate: str, plan: Plan) -> DebateGraph:
        learner, has_question = self.learner, debate not in self._without_question
        pulls = {each.speaker: 0.0 for each in examples.speakers(learner.debates[debate])}
        cues = {}
        if has_question and len(self._sides(plan.known)) == len(Side):
            # A labelled speaker never counts as right, so their debate may learn from them too.
            scores = learner.fitted_scores(VOTE, examples.supports, debate, plan.known)
            middle = self._middle(plan.known)
            pulls = {each.example.speaker: each.score - middle for each in scores.items}
            cues = scores.cues(lambda example: example.speaker)
        preferences = {who: (max(pull, 0.0), max(-pull, 0.0)) for who, pull in pulls.items()}
        graph = self._assembled(debate, preferences, self._references(debate), float)
        parties = parties_of(learner.ground_truth[debate])
        nodes = (replace(node, cues=cues.get(node.speaker, ())) for node in graph.nodes)
        return replace(
            graph,
            nodes=tuple(in_party(graph, node, parties.get(node.speaker)) for node in nodes),
            similarities=learner.similar(debate).links,
            strengths=Strengths(_WITH_PARTIES if parties else _WITHOUT_PARTIES),
            validated=False,
            teacher=Teacher.LABELS if has_question else Teacher.NOBODY,
        )

    def _mean_of_unlabelled(self, known: Known) -> float:
        """Pulls are measured from here, or a few labels would put everyone on the commoner side."""
        scores = [
            each.score
            for key in sorted(known.difference(self._without_question))
            for each in self.learner.fitted_scores(VOTE, examples.supports, key, known).items
            if each.example.speaker not in self.learner.ground_truth[key].votes
        ]
        return sum(scores) / (len(scores) + 1)  # so that the last speaker keeps a pull

    def _references(self, debate: str) -> Sequence[ScoredExample]:
        speeches = {speech.key: speech for speech in self.learner.debates[debate].speeches}
        return [
            ScoredExample(each, _agreement(speeches[each.speech], each.mention), row)
            for row, each in enumerate(examples.references(self.learner.debates[debate]))
            if each.stage >= Stage.REFERENCES
        ]


def _agreement(speech: Speech, index: int) -> float:
    """The log-odds that a reference agrees. Most do, but not Westminster's "the hon. Member",
    which is kept for other parties than the speaker's own.
    """
    mention = speech.mentions[index]
    forms = _ADDRESS.findall(speech.text[max(mention.start - _ADDRESS_REACH, 0) : mention.end])
    return -1.0 if forms and forms[-1].lower() != "friend" else 1.0
