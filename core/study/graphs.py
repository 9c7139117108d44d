"""The debates' graphs, as the current stance run left them."""

import json
from collections.abc import Mapping
from typing import Any

from core.records.debates import Side
from core.records.graph import (
    Cues,
    DebateGraph,
    LinkKind,
    Reference,
    Similarity,
    SpeakerNode,
    StanceModel,
    Strengths,
)
from core.study.file import Study


def add_graph(study: Study, run_id: int, graph: DebateGraph, labels: Mapping[str, Side]) -> None:
    with study.transaction():
        graph_id = study.insert(
            "INSERT INTO graphs (run_id, debate_id, mu, theta, alphas, is_validated)"
            " VALUES (?, (SELECT id FROM debates WHERE key = ?), ?, ?, ?, ?)",
            [
                run_id,
                graph.debate,
                graph.mu,
                graph.strengths.theta,
                json.dumps(graph.strengths.alphas),
                graph.validated,
            ],
        )
        study.execute_many(
            "INSERT INTO graph_nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (_node_row(graph_id, node, labels[node.speaker]) for node in graph.nodes),
        )
        study.execute_many(
            "INSERT INTO graph_references VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    graph_id,
                    r.speech,
                    r.mention,
                    r.source,
                    r.target,
                    r.score,
                    r.weight,
                    _json(r.cues),
                )
                for r in graph.references
            ),
        )
        study.execute_many(
            "INSERT INTO graph_similarities VALUES (?, ?, ?, ?, ?)",
            ((graph_id, *s.speakers, s.weight, _json(s.terms)) for s in graph.similarities),
        )


def load_graph(study: Study, debate: str) -> DebateGraph | None:
    """None if there is no such debate, or it came in after the last run."""
    rows = study.rows("SELECT * FROM current_graphs WHERE debate = ?", [debate])
    return _graph(study, rows[0]) if rows else None


def all_graphs(study: Study) -> list[DebateGraph]:
    rows = study.rows("SELECT * FROM current_graphs ORDER BY debate_id")
    return [_graph(study, row) for row in rows]


def _node_row(graph_id: int, node: SpeakerNode, label: Side) -> tuple[object, ...]:
    return (
        graph_id,
        node.speaker,
        label,
        node.speeches,
        node.for_support,
        node.for_opposition,
        node.party,
        node.party_weight,
        _json(node.cues),
    )


def _graph(study: Study, row: Any) -> DebateGraph:
    def parts(columns: str, table: str) -> list[Any]:
        sql = f"SELECT {columns} FROM {table} WHERE graph_id = ? ORDER BY rowid"
        return study.rows(sql, [row["id"]])

    nodes = parts(
        "speaker, speeches, for_support, for_opposition, party, party_weight, cues", "graph_nodes"
    )
    references = parts("speech, mention, source, target, score, weight, cues", "graph_references")
    similarities = parts("one, other, weight, terms", "graph_similarities")
    alphas = {LinkKind(kind): alpha for kind, alpha in json.loads(row["alphas"]).items()}
    return DebateGraph(
        debate=row["debate"],
        model=StanceModel(row["model"]),
        nodes=tuple(SpeakerNode(**_with_cues(node)) for node in nodes),
        references=tuple(Reference(**_with_cues(reference)) for reference in references),
        similarities=tuple(
            Similarity((one, other), weight, tuple(json.loads(terms)))
            for one, other, weight, terms in similarities
        ),
        mu=row["mu"],
        strengths=Strengths(alphas, row["theta"]),
        validated=bool(row["is_validated"]),
    )


def _with_cues(row: Any) -> dict[str, Any]:
    cues: Cues = tuple((words, weight) for words, weight in json.loads(row["cues"]))
    return {**row, "cues": cues}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
