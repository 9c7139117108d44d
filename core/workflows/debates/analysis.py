"""The answers that take many cuts. The window asks for them in the background."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from core.records.graph import Scenario
from core.records.scenarios import Corrections
from core.stance.whatif.curves import Curve, curve, summed
from core.stance.whatif.dials import Dial
from core.stance.whatif.margins import Margin, margins
from core.stance.whatif.outcome import Case, Outcome
from core.stance.whatif.tally import Tally
from core.study.debates import load_answers
from core.study.file import Study
from core.workflows.debates.finding import graph_of

MOST_SPEAKERS_FOR_CURVES = 500
"""Their time grows with the cube of the speakers, and past this it runs to minutes."""


@dataclass(frozen=True, slots=True)
class Question:
    debate: str
    scenario: Scenario
    corrections: Corrections

    @classmethod
    def behind(cls, outcome: Outcome) -> "Question":
        return cls(outcome.case.graph.debate, outcome.scenario, outcome.case.corrections)


@dataclass(frozen=True, slots=True)
class Findings:
    tally: Tally
    curves: Mapping[Dial, Curve]
    """Without votes, they count the speakers who keep the trained model's label."""


def outcome_of(study: Study, question: Question) -> Outcome:
    graph = graph_of(study, question.debate)
    votes = load_answers(study, question.debate).votes
    return Outcome(Case(graph, question.corrections, votes), question.scenario)


def find_margins(study: Study, question: Question) -> dict[str, Margin]:
    return margins(outcome_of(study, question).network)


def examine(study: Study, questions: Collection[Question]) -> list[Findings]:
    return [_findings(outcome_of(study, question)) for question in questions]


def overall(findings: Collection[Findings]) -> Findings:
    """Over several debates. Those without votes add to the curves only if none has any."""
    scored = [each for each in findings if each.tally.scored] or findings
    return Findings(
        sum((each.tally for each in findings), Tally()),
        {dial: summed([each.curves[dial] for each in scored]) for dial in Dial},
    )


def spring_layout(study: Study, question: Question) -> dict[str, tuple[float, float]]:
    """Places from -1 to 1, with speakers who refer to each other drawn together."""
    import networkx  # slow to import, and wanted by few

    graph = outcome_of(study, question).case.graph
    web = networkx.Graph()
    web.add_nodes_from(node.speaker for node in graph.nodes)
    web.add_edges_from((it.source, it.target) for it in graph.references if it.weight > 0)
    # Without a common centre to hold them, speakers with no links would fly off to the rim.
    web.add_edges_from([(0, speaker) for speaker in web], weight=0.25)
    places = networkx.spring_layout(web, seed=0, iterations=120)
    return {node.speaker: tuple(places[node.speaker].tolist()) for node in graph.nodes}


def _findings(outcome: Outcome) -> Findings:
    case = outcome.case
    if len(outcome.labels) > MOST_SPEAKERS_FOR_CURVES:
        return Findings(outcome.tally, dict.fromkeys(Dial, summed([])))
    goal = case.votes if case.has_votes else case.as_trained
    curves = {dial: curve(case.wiring, outcome.scenario, dial, goal) for dial in Dial}
    return Findings(outcome.tally, curves)
