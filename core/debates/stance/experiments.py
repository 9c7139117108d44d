"""Every system, classifier and baseline, tried on one held-out debate."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import combinations
from typing import TypeVar

from core.debates.debate import Side, Stage, mover_party_of, parties_of, rebels
from core.debates.graph import DebateGraph, LinkKind, Pair, SpeakerScores
from core.debates.stance.cut import cut_graph
from core.debates.stance.examples import classified
from core.debates.stance.folds import Plan, Trial
from core.debates.stance.graphs import ImportedModel
from core.debates.stance.learner import Known, Learner, ScoredExample
from core.debates.stance.model import linkable, mu
from core.debates.stance.paper import MU, ZERO, PaperModel
from core.debates.stance.registry import LINKED, STANCE_MODELS, LinkSign, System
from core.debates.stance.tuned import PARTY_FROM_CLASSIFIED, TunedModel, learn_mover_odds
from core.models.scoring.evaluations import Splitting
from core.statistics.estimates import Hits

_ADDED_IN_TURN: Mapping[System, Collection[LinkKind]] = {
    System.SPEAKER: (),
    System.REFERENCE: (LinkKind.REFERENCE,),
    System.PARTY: (LinkKind.REFERENCE, LinkKind.PARTY),
    System.PAPER: tuple(LinkKind),
}

Label = TypeVar("Label", bound=str)


@dataclass(frozen=True, slots=True)
class Accuracy:
    speeches: Hits
    speakers: Hits
    rebels: Hits = field(default_factory=Hits)

    @classmethod
    def of(
        cls,
        labels: Iterable[tuple[str, str | None]],
        truth: Mapping[str, str],
        rebels: Collection[str] = (),
    ) -> "Accuracy":
        """Score each speech's (speaker, label).

        A speaker counts by their share of right speeches.
        """
        outcomes = [(who, label == truth[who]) for who, label in labels if who in truth]
        spoken = Counter(who for who, _ in outcomes)
        right = Counter(who for who, is_right in outcomes if is_right)
        return cls(
            speeches=Hits.of(is_right for _, is_right in outcomes),
            speakers=Hits.of(right[who] / spoken[who] for who in spoken),
            rebels=Hits.of(right[who] / spoken[who] for who in spoken if who in rebels),
        )


@dataclass(frozen=True)
class LinkResult:
    """How often a link's two speakers are alike, among the kept links and among all candidates."""

    kept: Hits
    candidates: Hits


@dataclass(frozen=True)
class DebateResult:
    loyalty: Accuracy
    """The votes that follow the party's majority in this debate."""
    size: Accuracy
    """Its totals count all the speeches and speakers that have a vote."""
    stance: Mapping[str, Accuracy]
    """The accuracy of each `System`, and of every other model by its name."""
    by_development: Sequence[Mapping[System, Accuracy]] = ()
    """The paper's systems under each choice of development fold."""
    links: Mapping[LinkSign, LinkResult] = field(default_factory=dict)
    party: Mapping[System, Accuracy] = field(default_factory=dict)


class Experiments:
    def __init__(
        self, learner: Learner, splitting: Splitting, imported: Mapping[str, SpeakerScores]
    ) -> None:
        self._learner = learner
        self._speakers = {
            key: [speech.speaker for speech in classified(debate)]
            for key, debate in learner.debates.items()
        }
        self._filtered_corpora = {
            debate.corpus
            for debate in learner.debates.values()
            if len(self._speakers[debate.key]) < len(debate.speeches)
        }
        self._baselines_of = cache(partial(learn_baselines, learner))
        self._mover_odds = cache(partial(learn_mover_odds, learner))
        is_fixed = splitting is Splitting.FIXED
        self._paper = PaperModel(learner, theta=ZERO if is_fixed else MU)
        self._other_theta = PaperModel(learner, theta=MU if is_fixed else ZERO)
        self._other_system = System.REFERENCE_MU if is_fixed else System.REFERENCE_ZERO
        self._tuned = TunedModel(learner)
        self._same_input = TunedModel(learner, party=PARTY_FROM_CLASSIFIED)
        self._true_party = TunedModel(learner, true_party=True)
        self._others = [
            spec.load()(learner) for name, spec in STANCE_MODELS.items() if name not in {*System}
        ]
        self._imported = [ImportedModel(learner, name, it) for name, it in imported.items()]

    def run(self, debate: str, plan: Plan, for_imported: Plan | None) -> DebateResult:
        """Score the models on one debate. Under an empty `plan`, only the imported ones."""
        loyalty, size = self._loyalty(debate), self._vote_accuracy(debate, {})
        imported = self._imported_models(debate, for_imported) if for_imported else {}
        if not plan.choices:
            return DebateResult(loyalty, size, imported)

        usual = plan.choices[0]
        by_development = [self._paper_systems(debate, trial) for trial in plan.choices]
        tuned = self._tuned.graph(debate, plan)
        stance: dict[str, Accuracy] = {
            **self._baselines(debate, plan.known),
            System.SVM: self._speeches_alone(debate, usual.known),
            **{str(system): it for system, it in by_development[0].items()},
            self._other_system: self._under_other_theta(debate, usual),
            **self._tuned_systems(tuned, plan),
            **{model.name: self._of_cut(model.graph(debate, plan)) for model in self._others},
            **imported,
        }
        graphs = {System.PAPER: self._paper.untuned(debate, usual), System.TUNED: tuned}
        party = self._party_classifiers(debate, graphs, plan.known)
        links = self._links(debate, usual.known)
        return DebateResult(loyalty, size, stance, by_development, links, party)

    def _imported_models(self, debate: str, plan: Plan) -> dict[str, Accuracy]:
        results = {}
        for model in (model for model in self._imported if model.covers(debate)):
            results[model.name] = self._of_labelled(debate, model.labels(debate))
            results[model.name + LINKED] = self._of_cut(model.graph(debate, plan))
        return results

    def _baselines(self, debate: str, known: Known) -> dict[str, Accuracy]:
        ground_truth = self._learner.ground_truth[debate]
        majority = dict.fromkeys(ground_truth.votes, self._baselines_of(known).vote)
        in_corpus = self._baselines_of(self._learner.same_corpus(debate, known))
        by_party = majority | in_corpus.by_party(parties_of(ground_truth))
        guesses = {System.MAJORITY: majority, System.PARTY_LINE: by_party}
        if mover_party := mover_party_of(ground_truth):
            odds = self._mover_odds(self._learner.same_corpus(debate, known))
            guesses[System.PARTY_PAIR] = majority | {
                speaker: Side.SUPPORT if odds.of(party, mover_party) > 0 else Side.OPPOSE
                for speaker, party in parties_of(ground_truth).items()
            }
        return {system: self._vote_accuracy(debate, it) for system, it in guesses.items()}

    def _speeches_alone(self, debate: str, known: Known) -> Accuracy:
        labels = [
            (each.example.speaker, Side.SUPPORT if each.score > 0 else Side.OPPOSE)
            for each in self._paper.vote_scores(debate, known).items
        ]
        ground_truth = self._learner.ground_truth[debate]
        return Accuracy.of(labels, ground_truth.votes, rebels(ground_truth))

    def _paper_systems(self, debate: str, trial: Trial) -> dict[System, Accuracy]:
        graph = self._paper.untuned(debate, trial)
        return {
            system: self._of_cut(replace(graph, strengths=self._paper.strengths(trial, kinds)))
            for system, kinds in _ADDED_IN_TURN.items()
        }

    def _under_other_theta(self, debate: str, trial: Trial) -> Accuracy:
        strengths = self._other_theta.strengths(trial, [LinkKind.REFERENCE])
        return self._of_cut(replace(self._other_theta.untuned(debate, trial), strengths=strengths))

    def _tuned_systems(self, tuned: DebateGraph, plan: Plan) -> dict[str, Accuracy]:
        graphs = {
            System.TUNED_TEXT: replace(tuned, strengths=self._tuned.strengths(plan, ())),
            System.TUNED_REFERENCE: replace(
                tuned, strengths=self._tuned.strengths(plan, [LinkKind.REFERENCE])
            ),
            System.TUNED: tuned,
            System.TRUE_PARTY: self._true_party.graph(tuned.debate, plan),
        }
        if self._learner.debates[tuned.debate].corpus in self._filtered_corpora:
            graphs[System.SAME_INPUT] = self._same_input.graph(tuned.debate, plan)
        return {system: self._of_cut(graph) for system, graph in graphs.items()}

    def _party_classifiers(
        self, debate: str, graphs: Mapping[System, DebateGraph], known: Known
    ) -> dict[System, Accuracy]:
        if len(self._learner.parties(debate, known)) < 2:
            return {}
        largest = self._baselines_of(self._learner.same_corpus(debate, known)).party
        truth = parties_of(self._learner.ground_truth[debate])
        results = {System.MAJORITY: self._accuracy(debate, dict.fromkeys(truth, largest), truth)}
        for system, graph in graphs.items():
            labels = {node.speaker: node.party for node in graph.nodes}
            results[system] = self._accuracy(debate, labels, truth)
        return results

    def _links(self, debate: str, known: Known) -> dict[LinkSign, LinkResult]:
        ground_truth = self._learner.ground_truth[debate]
        votes, parties = ground_truth.votes, parties_of(ground_truth)
        agreement = linkable(self._paper.reference_scores(debate, known))
        same_party = self._paper.same_party_scores(debate, known)
        similar = self._learner.similar(debate)
        return {
            LinkSign.AGREEMENT_ZERO: _references(agreement, ZERO, votes),
            LinkSign.AGREEMENT_MU: _references(agreement, MU, votes),
            LinkSign.PARTY_ZERO: _references(same_party, ZERO, parties),
            LinkSign.PARTY_MU: _references(same_party, MU, parties),
            LinkSign.SIMILARITY: LinkResult(
                _alike(similar.kept, votes), _alike(combinations(similar.compared, 2), votes)
            ),
        }

    def _loyalty(self, debate: str) -> Accuracy:
        ground_truth = self._learner.ground_truth[debate]
        lines = self._baselines_of(frozenset([debate])).by_party(parties_of(ground_truth))
        votes = {speaker: vote for speaker, vote in ground_truth.votes.items() if speaker in lines}
        return self._accuracy(debate, lines, votes)

    def _of_cut(self, graph: DebateGraph) -> Accuracy:
        return self._of_labelled(graph.debate, cut_graph(graph).labels)

    def _of_labelled(self, debate: str, labels: Mapping[str, Side]) -> Accuracy:
        """The accuracy of these labels. A speaker who has none is neither right nor wrong."""
        ground_truth = self._learner.ground_truth[debate]
        spoken = ((who, labels[who]) for who in self._speakers[debate] if who in labels)
        return Accuracy.of(spoken, ground_truth.votes, rebels(ground_truth))

    def _vote_accuracy(self, debate: str, labels: Mapping[str, Side | None]) -> Accuracy:
        ground_truth = self._learner.ground_truth[debate]
        spoken = ((who, labels.get(who)) for who in self._speakers[debate])
        return Accuracy.of(spoken, ground_truth.votes, rebels(ground_truth))

    def _accuracy(
        self, debate: str, labels: Mapping[str, str | None], truth: Mapping[str, str]
    ) -> Accuracy:
        return Accuracy.of(((who, labels.get(who)) for who in self._speakers[debate]), truth)


def _references(
    scored: Sequence[ScoredExample], theta: float, truth: Mapping[str, str]
) -> LinkResult:
    threshold = theta * mu(scored)
    ends = [(each.example.speaker, each.example.target) for each in scored]
    kept = (pair for pair, each in zip(ends, scored, strict=True) if each.score >= threshold)
    return LinkResult(_alike(kept, truth), _alike(ends, truth))


def _alike(pairs: Iterable[Pair], truth: Mapping[str, str]) -> Hits:
    return Hits.of(
        truth[one] == truth[other]
        for one, other in pairs
        if one != other and one in truth and other in truth
    )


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
        votes, parties = learner.ground_truth[key].votes, parties_of(learner.ground_truth[key])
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
