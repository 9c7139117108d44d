"""What the opinion models said of sentences and articles."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from core.records.labels import Coarse, Label
from core.records.opinions import Verdict
from core.records.views import POLARITY_PREFIX
from core.study.file import Study


def add_predictions(study: Study, run_id: int, verdicts: Mapping[int, Verdict]) -> None:
    """Store a stretch of sentences, each with its current label if that is another."""
    current = dict(
        study.rows(
            "SELECT sentence_id, label FROM predictions WHERE sentence_id BETWEEN ? AND ?",
            [min(verdicts), max(verdicts)],
        )
    )
    rows = [
        (run_id, id, verdict.label.value, verdict.confidence, current.get(id))
        for id, verdict in verdicts.items()
    ]
    study.execute_many(
        "INSERT INTO sentence_predictions VALUES (?1, ?2, ?3, ?4, nullif(?5, ?3))", rows
    )


def predicted_labels(study: Study, ids: Sequence[int]) -> dict[int, Label]:
    found = {
        id: study.value("SELECT label FROM predictions WHERE sentence_id = ?", [id]) for id in ids
    }
    return {id: Label(label) for id, label in found.items() if label}


def count_predictions(study: Study) -> tuple[int, int, int]:
    """How many there are, how many are opinions, and how many the last run changed."""
    [(sentences, opinions, changed)] = study.rows(
        "SELECT count(*), count(nullif(label, 'fact')), count(previous) FROM predictions"
    )
    return sentences, opinions, changed


def add_article_predictions(study: Study, run_id: int, verdicts: Mapping[int, Verdict]) -> None:
    study.execute_many(
        "INSERT INTO document_predictions VALUES (?, ?, ?, ?)",
        [(run_id, id, verdict.label, verdict.confidence) for id, verdict in verdicts.items()],
    )


def copy_article_predictions(study: Study, run_id: int) -> None:
    study.execute("INSERT INTO document_predictions SELECT ?, * FROM article_predictions", [run_id])


def opinion_shares(study: Study, run_id: int, first_id: int, last_id: int) -> dict[int, float]:
    """The share of each article's sentences that a run has called opinions."""
    return dict(
        study.rows(
            """SELECT d.id, avg(p.label != 'fact')
               FROM documents d
               CROSS JOIN sentences s ON s.document_id = d.id
               CROSS JOIN sentence_predictions p ON p.run_id = ? AND p.sentence_id = s.id
               WHERE d.id BETWEEN ? AND ? AND +d.kind = 'article'
               GROUP BY d.id""",
            [run_id, first_id, last_id],
        )
    )


def count_article_predictions(study: Study) -> int:
    return int(study.value("SELECT count(*) FROM article_predictions"))


def predicted_articles(study: Study) -> Iterator[Any]:
    """Every article, also one that has no prediction yet."""
    return study.stream(
        """SELECT d.key, d.title, d.source, d.date, d.type, p.label, p.confidence
           FROM documents d LEFT JOIN article_predictions p ON p.document_id = d.id
           WHERE +d.kind = 'article' ORDER BY d.id"""
    )


def add_cues(study: Study, run_id: int, first_id: int, last_id: int, cues: bytes) -> None:
    study.execute(
        "INSERT INTO measured_cues VALUES (?, ?, ?, ?)", [run_id, first_id, last_id, cues]
    )


def measured_stretches(study: Study, run_id: int) -> list[tuple[int, int]]:
    """The first and the last sentence id of each."""
    rows = study.rows(
        "SELECT first_id, last_id FROM measured_cues WHERE run_id = ? ORDER BY first_id", [run_id]
    )
    return [(first_id, last_id) for first_id, last_id in rows]


def load_cues(study: Study, run_id: int, first_id: int) -> bytes | None:
    """None if a later run has taken the place of this one."""
    cues: bytes | None = study.value(
        "SELECT cues FROM measured_cues WHERE run_id = ? AND first_id = ?", [run_id, first_id]
    )
    return cues


def add_cue_weights(study: Study, run_id: int, weights: Mapping[str, Mapping[str, float]]) -> None:
    study.execute_many(
        "INSERT INTO cue_weights VALUES (?, ?, ?, ?)",
        [(run_id, label, *term) for label, terms in weights.items() for term in terms.items()],
    )


def cue_weights(study: Study, run_id: int) -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = {}
    for row in study.rows("SELECT * FROM cue_weights WHERE run_id = ?", [run_id]):
        weights.setdefault(row["label"], {})[row["cue"]] = row["weight"]
    return weights


def set_verdicts(study: Study, verdicts: Mapping[str, Mapping[int, Verdict]]) -> None:
    """Replace all that each of these models has said."""
    with study.transaction():
        for model, said in verdicts.items():
            study.execute("DELETE FROM verdicts WHERE model = ?", [model])
            study.execute_many("INSERT INTO verdicts VALUES (?, ?, ?, ?)", _rows(model, said))


def set_document_verdicts(study: Study, verdicts: Mapping[str, Mapping[int, Verdict]]) -> None:
    with study.transaction():
        study.execute("DELETE FROM document_verdicts")
        for model, said in verdicts.items():
            study.execute_many(
                "INSERT INTO document_verdicts VALUES (?, ?, ?, ?)", _rows(model, said)
            )


def _rows(model: str, said: Mapping[int, Verdict]) -> list[tuple[object, ...]]:
    return [(id, model, verdict.label, verdict.confidence) for id, verdict in said.items()]


def sentences_with_verdicts(study: Study) -> list[int]:
    return study.column("SELECT DISTINCT sentence_id FROM verdicts")


def verdicts_of(study: Study, sentence_id: int) -> dict[str, Verdict]:
    """What each classifier of fact and opinion says of a sentence, if it has been asked."""
    rows = study.rows(
        """SELECT model, label, confidence FROM verdicts
           WHERE sentence_id = ? AND model NOT LIKE ? || '%'""",
        [sentence_id, POLARITY_PREFIX],
    )
    return {
        model: Verdict(Coarse.OPINION if label == Coarse.OPINION else Label(label), confidence)
        for model, label, confidence in rows
    }
