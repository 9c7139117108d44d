"""ConVote ships the original authors' scores, which test the cut apart from any training."""

import csv
import tarfile
from collections import defaultdict

import pytest

from core.debates.debate import Side
from core.debates.graph import DebateGraph, LinkKind, Reference, SpeakerNode, Strengths
from core.debates.stance.cut import cut_graph


@pytest.fixture(scope="module")
def archive(real_data):
    """The edge tables by name, and the part of the split that each debate is in."""
    tables, parts = {}, {}
    with tarfile.open(real_data / "debates" / "convote_v1.1.tar.gz", "r|gz") as tar:
        for member in tar:
            *_, folder, name = ["", *member.name.split("/")]
            if name.startswith("edges_") and name.endswith(".csv"):
                lines = tar.extractfile(member).read().decode().splitlines()
                tables[name.split(".")[0]] = list(csv.reader(lines))
            elif name.endswith(".txt") and folder.endswith("_set"):
                parts[int(name[:3])] = folder
    return tables, parts


def speeches_of(table):
    """Each speech's debate, speaker, vote, and strengths from the source and to the sink."""
    for name, _, _, from_source, to_sink in table:
        debate, speaker, _, flags = name.removesuffix(".txt").split("_")
        vote = Side.SUPPORT if flags[2] == "Y" else Side.OPPOSE
        yield int(debate), speaker, vote, float(from_source), float(to_sink)


def graph_of(debate, speeches, references, alpha):
    by_speaker = defaultdict(list)
    for its_debate, speaker, _, *strengths in speeches:
        if its_debate == debate:
            by_speaker[speaker].append(strengths)
    nodes = tuple(
        SpeakerNode(speaker, len(strengths), *map(sum, zip(*strengths, strict=True)))
        for speaker, strengths in by_speaker.items()
    )
    links = tuple(
        Reference("", 0, source, target, score=1, weight=float(strength))
        for _, its_debate, source, target, _, _, strength in references
        if int(its_debate) == debate
    )
    strengths = Strengths({LinkKind.REFERENCE: alpha})
    return DebateGraph(str(debate), "paper", nodes, links, (), 0, strengths)


def right_by_part(speeches, labels, parts):
    right = {"development_set": 0, "test_set": 0}
    for (debate, _, vote, *_), label in zip(speeches, labels, strict=True):
        right[parts[debate]] += label is vote
    return tuple(right.values())


def test_each_speech_cut_alone_gives_the_published_count(archive):
    tables, parts = archive
    speeches = list(speeches_of(tables["edges_individual_document"]))

    labels = [cut_graph(graph_of(it[0], [it], [], 0)).labels[it[1]] for it in speeches]

    assert right_by_part(speeches, labels, parts) == (180, 568)


@pytest.mark.parametrize(
    ("scores", "links", "alpha", "right"),
    [
        ("individual", "full", 0, (205, 578)),
        ("individual", "full", 1.1, (229, 609)),
        ("individual", "high_precision", 5, (226, 609)),
        ("concatenated", "full", 0, (184, 602)),
        ("concatenated", "full", 1.7, (228, 613)),
        ("concatenated", "high_precision", 5, (217, 655)),
    ],
)
def test_the_original_graphs_give_the_published_counts(archive, scores, links, alpha, right):
    tables, parts = archive
    speeches = list(speeches_of(tables[f"edges_{scores}_document"]))
    references = tables[f"edges_reference_set_{links}"]

    cuts = {
        debate: cut_graph(graph_of(debate, speeches, references, alpha)).labels
        for debate in {speech[0] for speech in speeches}
    }

    labels = [cuts[debate][speaker] for debate, speaker, *_ in speeches]
    assert right_by_part(speeches, labels, parts) == right
