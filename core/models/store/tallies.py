"""What a model said of each document's sentences, summed, so that a share need not read them all.

A tally is a list: how many sentences got each of the run's classes, and then the sum of each
class's probability in thousandths. A prediction without probabilities is sure of its label.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.corpus.store.search import DOCUMENT_OF_MATCH
from core.models.predictions import Prediction
from core.models.runs import Run
from core.study.file import Study

SURE = 1000


@dataclass(frozen=True, slots=True)
class Tallies:
    documents: Sequence[int]
    """One may come up more than once, if its sentences were stored in several stretches."""
    numbers: Sequence[int]
    """Their tallies, one after the other."""


def add_tallies(study: Study, run_id: int, predicted: Mapping[int, Prediction]) -> None:
    classes = json.loads(study.value("SELECT classes FROM runs WHERE id = ?", [run_id]))
    by_document = study.rows(
        """SELECT document_id, json_group_array(id) FROM sentences
           WHERE id IN (SELECT value FROM json_each(?)) GROUP BY document_id""",
        [json.dumps(list(predicted))],
    )

    def rows() -> Iterator[tuple[int, int, int, str]]:
        for document, as_json in by_document:
            ids = json.loads(as_json)
            tally = _tally(classes, [predicted[id] for id in ids])
            yield run_id, min(ids), document, ",".join(map(str, tally))

    study.execute_many(
        """INSERT INTO prediction_tallies (run_id, first_sentence, document_id, tally)
           VALUES (?, ?, ?, ?)""",
        rows(),
    )


def _tally(classes: Sequence[str], predicted: Sequence[Prediction]) -> list[int]:
    labels = [each.label for each in predicted]
    chances = (each.probabilities or [it == each.label for it in classes] for each in predicted)
    sums = (round(SURE * sum(column)) for column in zip(*chances, strict=True))
    return [*map(labels.count, classes), *sums]


def document_tallies(study: Study, run: Run) -> Tallies:
    [(documents, numbers)] = study.rows(
        """SELECT json_group_array(document_id), coalesce(group_concat(tally), '')
           FROM prediction_tallies WHERE run_id = ?""",
        [run.id],
    )
    return Tallies(json.loads(documents), json.loads(f"[{numbers}]"))


def document_lengths(study: Study, run: Run) -> dict[int, int]:
    """How many sentences each document has, of those in which the run predicted any."""
    rows = study.rows(
        """SELECT document_id,
                  (SELECT max(position) FROM sentences s WHERE s.document_id = t.document_id)
           FROM prediction_tallies t WHERE run_id = ?""",
        [run.id],
    )
    return {row[0]: row[1] for row in rows}


def matching_tallies(study: Study, run: Run, query: str) -> Tallies:
    """The same, of only the sentences that match."""
    places = range(len(run.classes))
    counts = [f"sum(label = :class{place})" for place in places]
    sums = [f"sum({_probability(place)})" for place in places]
    rows = study.rows(
        f"""SELECT {DOCUMENT_OF_MATCH} AS document, {", ".join([*counts, *sums])}
            FROM sentence_search
            CROSS JOIN sentence_predictions ON run_id = :run AND sentence_id = sentence_search.rowid
            WHERE sentence_search MATCH :query GROUP BY document""",
        _parameters(run) | {"query": query},
    )
    return Tallies([row[0] for row in rows], [number for row in rows for number in row[1:]])


def probabilities(
    study: Study, run: Run, places: Iterable[int], ids: Iterable[int]
) -> dict[int, float]:
    """The summed probability of the run's classes at these places, for each covered sentence."""
    rows = study.rows(
        f"""SELECT sentence_id, {" + ".join(map(_probability, places))} FROM json_each(:ids) wanted
            CROSS JOIN sentence_predictions ON run_id = :run AND sentence_id = wanted.value""",
        _parameters(run) | {"ids": json.dumps(list(ids))},
    )
    return {id: thousandths / SURE for id, thousandths in rows}


def _probability(place: int) -> str:
    return f"coalesce(json_extract(probabilities, '$[{place}]'), {SURE} * (label = :class{place}))"


def _parameters(run: Run) -> dict[str, object]:
    return {"run": run.id} | {f"class{place}": name for place, name in enumerate(run.classes)}
