"""Debates with their votes hidden, in which a simulated researcher labels a few speakers.

The researcher always answers with the speaker's real vote, and only the others are scored.
"""

import random
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean, median

from benchmarks.harness import CONVOTE, DATA, Measure, scratch
from core.base.progress import silent
from core.corpus.documents import Split
from core.debates.debate import RecordedDebate, Side, Stance, parties_of
from core.debates.graph import DebateGraph
from core.debates.labelling import LabellingOrder, label_speaker
from core.debates.predicting import predict_stance
from core.debates.stance.cut import decided_sides
from core.debates.stance.graphs import labelled_graphs
from core.debates.stance.settling import worth_of_labels
from core.debates.store.debates import all_debates, set_votes
from core.debates.store.labels import words_spoken
from core.debates.whatif.editor import ScenarioEditor
from core.importing import import_files
from core.statistics.estimates import Hits
from core.statistics.scores import pooled_accuracy
from core.studies import create_study
from core.study.file import Study

HANDESET = DATA / "debates" / "handeset.csv.gz"
LABELS = 6
RANDOM_ORDERS = 3
FRAME = 1 / 60

Labels = dict[str, dict[str, Side]]


class Simulation:
    def __init__(self, study: Study, with_parties: bool = True) -> None:
        recorded = all_debates(study)
        self.votes = {it.debate.key: it.ground_truth.votes for it in recorded}
        self.parties = {it.debate.key: parties_of(it.ground_truth) for it in recorded}
        self.words = {key: words_spoken(study, key) for key in self.votes}
        self.hidden = [_hidden(it, with_parties) for it in recorded]
        self.unlabelled = self.graphs({})

    def graphs(self, labels: Labels) -> list[DebateGraph]:
        options = {"without_question": (), "bill_words": (), "progress": silent}
        graphs = labelled_graphs(self.hidden, self.votes, "tuned", labels=labels, **options)
        return [replace(it, labels=labels.get(it.debate, {})) for it in graphs]

    def in_aisles_order(self, most: int, one_in_each_party: bool = False) -> Labels:
        labels: Labels = {}
        for graph in self.unlabelled:
            key, given = graph.debate, labels.setdefault(graph.debate, {})
            while len(given) < most:
                worth = worth_of_labels(replace(graph, labels=given), self.words[key])
                if one_in_each_party:
                    party = self.parties[key].get
                    taken = {None, *map(party, given)}
                    worth = {who: it for who, it in worth.items() if party(who) not in taken}
                if not worth:
                    break
                speaker = max(worth, key=worth.__getitem__)
                given[speaker] = self.votes[key][speaker]
        return labels

    def at_random(self, seed: int) -> Labels:
        pick = random.Random(seed).sample
        return {
            key: {who: self.votes[key][who] for who in pick(sorted(its), min(LABELS, len(its)))}
            for key, its in self.words.items()
        }

    def who_says_most(self, in_each_party: int) -> Labels:
        labels: Labels = {}
        for key, words in self.words.items():
            taken, labels[key] = Counter[str](), {}
            for who in sorted(words, key=words.__getitem__, reverse=True):
                if (party := self.parties[key].get(who)) and taken[party] < in_each_party:
                    taken[party] += 1
                    labels[key][who] = self.votes[key][who]
        return labels

    def by_cut(self, labels: Labels) -> dict[str, Hits]:
        sides = {graph.debate: decided_sides(graph) for graph in self.graphs(labels)}
        return self._scored(labels, lambda key, who: sides[key].get(who))

    def by_rule(self, labels: Labels) -> dict[str, Hits]:
        """Each party follows most of its labelled members, and in a tie the first of them."""

        def side(key: str, who: str) -> Side | None:
            party = self.parties[key].get
            theirs = Counter(it for other, it in labels[key].items() if party(other) == party(who))
            return theirs.most_common(1)[0][0] if theirs else None

        return self._scored(labels, side)

    def _scored(self, labels: Labels, side: Callable[[str, str], Side | None]) -> dict[str, Hits]:
        """By debate. A speaker who gets no side counts as wrong."""
        return {
            key: Hits.of(
                side(key, who) is self.votes[key][who] for who in its if who not in labels[key]
            )
            for key, its in self.words.items()
        }


def _hidden(recorded: RecordedDebate, with_parties: bool) -> RecordedDebate:
    parties = recorded.ground_truth.parties if with_parties else {}
    return replace(recorded, ground_truth=replace(recorded.ground_truth, votes={}, parties=parties))


def run() -> list[Measure]:
    with create_study(scratch() / "handeset.aisle") as study:
        import_files(study, [HANDESET])
        measures = [_handeset(study)]
    with create_study(scratch() / "convote.aisle") as study:
        import_files(study, [CONVOTE])
        return [*measures, _convote(study, True), _convote(study, False), *_speeds(study)]


def _handeset(study: Study) -> Measure:
    simulation = Simulation(study)
    labels = simulation.in_aisles_order(most=100, one_in_each_party=True)
    ours = simulation.by_cut(labels)
    return Measure(
        f"HanDeSeT, one label in each party, {sum(map(len, labels.values()))} in all",
        f"{_shown(ours)}; the rule on these labels {_shown(simulation.by_rule(labels))}, and on "
        f"those who say most {_shown(simulation.by_rule(simulation.who_says_most(1)))}",
        "96%",
        _share(ours) >= 0.96,
    )


def _convote(study: Study, with_parties: bool) -> Measure:
    simulation = Simulation(study, with_parties)
    labels = simulation.in_aisles_order(LABELS)
    results = {"Aisle's order": simulation.by_cut(labels)}
    if with_parties:
        results["the rule on these labels"] = simulation.by_rule(labels)
        results["the rule on those who say most"] = simulation.by_rule(simulation.who_says_most(3))
    shuffled = [simulation.by_cut(simulation.at_random(seed)) for seed in range(RANDOM_ORDERS)]
    unseen = [it.debate.key for it in simulation.hidden if it.debate.split is not Split.TRAIN]

    def line(keys: list[str]) -> str:
        parts = [
            f"{name} {_shown({it: hits[it] for it in keys})}" for name, hits in results.items()
        ]
        by_chance = fmean(_share({it: hits[it] for it in keys}) for hits in shuffled)
        return ", ".join([*parts, f"random order {by_chance:.1%}"])

    job = f"ConVote, {LABELS} labels in each debate, with{'out' * (not with_parties)} parties"
    result = f"{line(list(labels))}. On the {len(unseen)} debates not tuned on: {line(unseen)}"
    is_met = not with_parties or _share(results["Aisle's order"]) >= 0.9
    return Measure(job, result, "90%" * with_parties, is_met)


def _speeds(study: Study) -> list[Measure]:
    """In processor time, on ConVote without its votes, and then in its largest debate."""
    votes = {it.debate.key: it.ground_truth.votes for it in all_debates(study)}
    labels = Simulation(study).in_aisles_order(LABELS)
    for key in votes:
        set_votes(study, key, {}, "")
        for who, side in labels[key].items():
            label_speaker(study, (key, who), Stance(side))
    start = time.process_time()
    predict_stance(study)
    training = time.process_time() - start

    debate = max(votes, key=lambda key: len(votes[key]))
    editor, order, times = ScenarioEditor(study, debate), LabellingOrder(study), []
    while len(times) < 21 and (key := order.next([debate])):
        start = time.process_time()
        label_speaker(study, key, Stance(votes[debate][key[1]]))
        editor.take_labels()
        times.append(time.process_time() - start)
    return [
        Measure("retraining on ConVote's labels", f"{training:.1f} s", "15 s", training < 15),
        Measure(
            f"storing a label and solving {len(editor.outcome.labels)} speakers again",
            f"{median(times) * 1000:.1f} ms",
            "a frame",
            median(times) < FRAME,
        ),
    ]


def _share(hits: dict[str, Hits]) -> float:
    return sum(hits.values(), Hits()).accuracy or 0.0


def _shown(hits: dict[str, Hits]) -> str:
    low, high = pooled_accuracy(list(hits.values()), 0).interval
    return f"{_share(hits):.1%} ({low:.1%} to {high:.1%})"
