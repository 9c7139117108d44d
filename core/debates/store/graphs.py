"""The debates' graphs as each stance model left them, and the debates as Review lists them."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from core.base.serialising import from_json, to_json
from core.corpus.store.columns import SHOWN_TITLE
from core.debates.debate import ListedDebate, Side, Stage, Transcript, Turn
from core.debates.graph import (
    DebateGraph,
    LinkKind,
    Mover,
    Reference,
    Similarity,
    SpeakerNode,
    SpeakerScores,
    Strengths,
    Teacher,
    Units,
)
from core.debates.store.debates import OF_DEBATE, load_ground_truth, load_mentions
from core.study.file import Study

OF_MODEL = "iif(:model IS NULL, is_main, model = :model)"
"""Picks one model's rows of `current_graphs`: the main model's, if none is named."""


def add_graph(study: Study, run_id: int, graph: DebateGraph, labels: Mapping[str, Side]) -> None:
    with study.transaction():
        graph_id = study.insert(
            "INSERT INTO graphs"
            " (run_id, debate_id, mu, theta, alphas, is_validated, units, scale, mover,"
            " has_true_parties, teacher, learned_from)"
            " VALUES (?, (SELECT id FROM debates WHERE key = ?), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                run_id,
                graph.debate,
                graph.mu,
                graph.strengths.theta,
                to_json(graph.strengths.alphas),
                graph.validated,
                graph.units,
                graph.scale,
                to_json(graph.mover) if graph.mover else None,
                graph.has_true_parties,
                graph.teacher,
                graph.learned_from,
            ],
        )
        study.execute_many(
            "INSERT INTO graph_nodes"
            " (graph_id, predicted, speaker, speeches, for_support, for_opposition, party,"
            " party_weight, cues)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((graph_id, labels.get(node.speaker), *_cells(node)) for node in graph.nodes),
        )
        study.execute_many(
            "INSERT INTO graph_references"
            " (graph_id, speech, mention, source, target, score, weight, cues)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((graph_id, *_cells(reference)) for reference in graph.references),
        )
        study.execute_many(
            "INSERT INTO graph_similarities (graph_id, one, other, weight, terms)"
            " VALUES (?, ?, ?, ?, ?)",
            ((graph_id, *s.speakers, s.weight, to_json(s.terms)) for s in graph.similarities),
        )


def load_graph(
    study: Study, debate: str, model: str | None = None, *, for_reading: bool = True
) -> DebateGraph | None:
    """A model's graph of a debate, if its run covers that. By default, the main model's.

    Unless it is `for_reading`, it has only what its cut as trained needs, and loads much faster.
    """
    sql = f"SELECT * FROM current_graphs WHERE debate = :debate AND {OF_MODEL}"
    rows = study.rows(sql, {"debate": debate, "model": model})
    return _graph(study, rows[0], for_reading) if rows else None


def fixing_labels(study: Study, debate: str, model: str) -> dict[str, Side]:
    """The labels that fix speakers in a model's graph of a debate."""
    rows = study.rows(
        """SELECT speaker, side FROM teaching_labels JOIN current_graphs USING (debate)
           WHERE debate = ? AND model = ? AND teacher != ?""",
        [debate, model, Teacher.NOBODY],
    )
    return {speaker: Side(side) for speaker, side in rows}


def models_of(study: Study, debate: str) -> list[str]:
    return study.column("SELECT model FROM current_graphs WHERE debate = ?", [debate])


def set_sides(study: Study, debate: str, model: str, sides: Mapping[str, Side]) -> None:
    study.execute(
        """UPDATE graph_nodes SET predicted = (SELECT value FROM json_each(?) WHERE key = speaker)
           WHERE graph_id = (SELECT id FROM current_graphs WHERE debate = ? AND model = ?)""",
        [to_json(sides), debate, model],
    )


def borrowed(study: Study, model: str | None = None) -> dict[str, str]:
    """The other corpus that taught each debate, where one did."""
    sql = f"SELECT debate, learned_from FROM current_graphs WHERE learned_from != '' AND {OF_MODEL}"
    return dict(study.rows(sql, {"model": model}))


def node_labels(
    study: Study, model: str | None = None
) -> dict[tuple[str, str], tuple[Side, float, str | None, bool]]:
    """By debate and speaker: the label, the text's pull, any predicted party, and if validated."""
    rows = study.rows(
        f"""SELECT debate, speaker, predicted, for_support - for_opposition,
                   iif(has_true_parties, NULL, party), is_validated
            FROM current_graphs JOIN graph_nodes ON graph_id = id
            WHERE predicted NOT NULL AND {OF_MODEL}""",
        {"model": model},
    )
    return {
        (debate, who): (Side(side), pull, party, bool(is_validated))
        for debate, who, side, pull, party, is_validated in rows
    }


def text_pulls(study: Study, model: str) -> SpeakerScores:
    """Each speaker's pull from their text. For an imported model, these are its scores."""
    pulls: dict[str, dict[str, float]] = {}
    for debate, speaker, pull in study.rows(
        """SELECT debate, speaker, for_support - for_opposition
           FROM current_graphs JOIN graph_nodes ON graph_id = id WHERE model = ?""",
        [model],
    ):
        pulls.setdefault(debate, {})[speaker] = pull
    return pulls


def _graph(study: Study, row: Any, for_reading: bool) -> DebateGraph:
    def parts(columns: str, table: str) -> list[Any]:
        sql = f"SELECT {columns} FROM {table} WHERE graph_id = ? ORDER BY rowid"
        return study.rows(sql, [row["id"]])

    cues, alphas = ", cues" * for_reading, from_json(dict[LinkKind, float], row["alphas"])
    nodes = parts(
        f"speaker, speeches, for_support, for_opposition, party, party_weight{cues}", "graph_nodes"
    )
    references = parts(f"speech, mention, source, target, score, weight{cues}", "graph_references")
    is_wanted = for_reading or alphas.get(LinkKind.SIMILARITY)
    similarities = parts("one, other, weight, terms", "graph_similarities") if is_wanted else []
    return DebateGraph(
        debate=row["debate"],
        model=row["model"],
        nodes=tuple(SpeakerNode(**_with_cues(node)) for node in nodes),
        references=tuple(Reference(**_with_cues(reference)) for reference in references),
        similarities=tuple(
            Similarity((one, other), weight, from_json(tuple[str, ...], terms))
            for one, other, weight, terms in similarities
        ),
        mu=row["mu"],
        strengths=Strengths(alphas, row["theta"]),
        validated=bool(row["is_validated"]),
        units=Units(row["units"]),
        scale=row["scale"],
        has_true_parties=bool(row["has_true_parties"]),
        mover=from_json(Mover, row["mover"]) if row["mover"] else None,
        teacher=Teacher(row["teacher"]),
        learned_from=row["learned_from"],
        labels=fixing_labels(study, row["debate"], row["model"]),
    )


def _cells(part: SpeakerNode | Reference) -> tuple[object, ...]:
    """Its fields in order, of which the last is its cues."""
    return *(getattr(part, name) for name in part.__match_args__[:-1]), to_json(part.cues)


def _with_cues(row: Any) -> dict[str, Any]:
    fields = dict(row)
    if "cues" in fields:
        fields["cues"] = from_json(tuple[tuple[str, float], ...], fields["cues"])
    return fields


def listed_debates(study: Study, model: str | None = None) -> list[ListedDebate]:
    """The counts take labels at face value. `finding.listed_debates` has those to show."""
    rows = study.rows(
        f"""
        SELECT debates.key, {SHOWN_TITLE}, debates.corpus, count(n.speaker), count(s.vote),
               count(*) FILTER (WHERE s.vote != n.predicted)
        FROM debates
        LEFT JOIN current_graphs g ON g.debate_id = debates.id AND {OF_MODEL}
        LEFT JOIN graph_nodes n ON n.graph_id = g.id
        LEFT JOIN speakers s ON s.debate_id = debates.id AND s.speaker = n.speaker
         AND n.predicted NOT NULL
        GROUP BY debates.id ORDER BY debates.id
        """,
        {"model": model},
    )
    return [ListedDebate(*row) for row in rows]


def speaker_names(study: Study, debate: str) -> dict[str, str]:
    sql = f"SELECT speaker, coalesce(name, speaker) FROM speakers WHERE {OF_DEBATE}"
    return dict(study.rows(sql, [debate]))


def classified_speakers(study: Study) -> dict[str, dict[str, str]]:
    """By debate, the name of each speaker who has a speech that the models classify."""
    found: dict[str, dict[str, str]] = {}
    for debate, speaker, name in study.rows(
        """SELECT DISTINCT key, speaker, coalesce(name, speaker)
           FROM speeches JOIN speakers USING (debate_id, speaker) JOIN debates ON id = debate_id
           WHERE stage = ?""",
        [Stage.CLASSIFIED],
    ):
        found.setdefault(debate, {})[speaker] = name
    return found


def transcript(study: Study, debate: str) -> Transcript:
    mentions = load_mentions(study, debate)
    rows = study.rows(
        "SELECT id, key, speaker, stage, text FROM speeches JOIN documents ON id = document_id"
        f" WHERE {OF_DEBATE} ORDER BY position",
        [debate],
    )
    turns = tuple(
        Turn(document_id, key, speaker, Stage(stage), text, mentions.get(document_id, ()))
        for document_id, key, speaker, stage, text in rows
    )
    return Transcript(turns, load_ground_truth(study, debate), speaker_names(study, debate))


def debates_of(study: Study, document_ids: Collection[int]) -> dict[int, str]:
    """The debate in which each of these speeches was made."""
    rows = study.rows(
        "SELECT document_id, key FROM speeches JOIN debates ON id = debate_id"
        " WHERE document_id IN (SELECT value FROM json_each(?))",
        [json.dumps(list(document_ids))],
    )
    return dict(rows)
