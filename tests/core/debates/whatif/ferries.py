"""Made-up debates with hand-set graphs, small enough to solve in one's head.

In debate 031, Bob's text pulls 1 towards oppose and Cy's 0.2. A link of 1.5 ties Bob to Ann, and
one of 0.4 ties Cy to Bob, so both end up supporting, and both are wrong.
"""

from core.debates.debate import Debate, GroundTruth, Mention, RecordedDebate, Side, Speech, Stage
from core.debates.graph import DebateGraph, LinkKind, Reference, Similarity, SpeakerNode, Strengths
from core.debates.stance.cut import cut_graph
from core.debates.store.debates import add_debate
from core.debates.store.graphs import add_graph
from core.models.runs import Model, Task
from core.models.store.runs import new_runs

FOR, AGAINST = Side.SUPPORT, Side.OPPOSE
ED = "<i>Ed</i> & Co"

# speaker: (the text's pull, party, vote)
SPEAKERS = {
    "031": {
        "Ann": (3.0, "Red", FOR),
        "Bob": (-1.0, "Red", AGAINST),
        "Cy": (-0.2, "Blue", AGAINST),
        "Di": (-2.0, "Blue", AGAINST),
        ED: (0.5, "Blue", FOR),
    },
    "002": {"Ann": (1.0, "Red", FOR), "Di": (-0.5, "Blue", FOR)},
    "Parish": {"Flo": (0.0, None, None)},
}
# speaker, text, who is named in it, and that reference's score
SPEECHES = {
    "031": [
        ("Ann", "The ferries must run. I back this bill.", None, 0),
        ("Bob", "🚢 I admire Ann greatly. Her bill is <b>a folly</b>.", "Ann", 1.5),
        ("Cy", "As Bob says, the harbour is silted.", "Bob", 0.4),
        ("Di", "Nobody wants these boats.", None, 0),
        (ED, "I cannot follow Di at all.", "Di", -1.0),
    ],
    "002": [("Ann", "Tolls are fair.", None, 0), ("Di", "Ann has a point on tolls.", "Ann", 1.0)],
    "Parish": [("Flo", "The hall needs a roof.", None, 0)],
}
LEFT_OUT = Speech(
    "031-x", "Gil", "I yield to Ann.", (), (Mention("Ann", 11, 14, 4),), Stage.TRANSCRIPT
)


def add_debates(study, corpus_without_votes="parish"):
    for key, speakers in SPEAKERS.items():
        speeches = [
            Speech(f"{key}-{number}", speaker, text, (), _mentions(text, named))
            for number, (speaker, text, named, _) in enumerate(SPEECHES[key])
        ]
        speeches += [LEFT_OUT] if key == "031" else []
        votes = {who: vote for who, (_, _, vote) in speakers.items() if vote}
        parties = {who: party for who, (_, party, _) in speakers.items() if party}
        debate = Debate(key, "island" if votes else corpus_without_votes, tuple(speeches))
        add_debate(study, RecordedDebate(debate, GroundTruth(votes, parties)))


def run_model(study, model="tuned"):
    with new_runs(study) as runs:
        run_id = runs.start(Model(Task.STANCE, model), {}, as_main=True)
        for key in SPEAKERS:
            graph = _graph(key, model)
            add_graph(study, run_id, graph, cut_graph(graph).labels)


def _mentions(text, named):
    return (Mention(named, text.index(named), text.index(named) + len(named), 0),) if named else ()


def _graph(key, model):
    nodes = [
        SpeakerNode(who, 1, max(pull, 0), max(-pull, 0), party, 0.4, (("<u>boats", pull),))
        for who, (pull, party, _) in SPEAKERS[key].items()
    ]
    references = [
        Reference(f"{key}-{number}", 0, speaker, named, score, max(score, 0))
        for number, (speaker, _, named, score) in enumerate(SPEECHES[key])
        if named
    ]
    similar = (Similarity(("Bob", "Di"), 1.0, ("folly",)),) if key == "031" else ()
    strengths = Strengths({LinkKind.REFERENCE: 1.0})
    return DebateGraph(
        key, model, tuple(nodes), tuple(references), similar, 1.0, strengths, key != "Parish"
    )
