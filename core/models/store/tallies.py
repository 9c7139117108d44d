"""What a model said of each document's sentences, summed, so that a share need not read them all.

A tally is a list: how many sentences got each of the run's classes, and then the sum of each
class's probability in thousandths. A prediction without probabilities is sure of its label.
A set counts for each of its labels, so a tally of sets ends with the number of its sentences.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.coding.codebook.questions import SEPARATOR, Question
from core.coding.store.codebook import load_question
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

    question = load_question(study)

    def rows() -> Iterator[tuple[int, int, int, str]]:
        for document, as_json in by_document:
            ids = json.loads(as_json)
            tally = _tally(question, classes, [predicted[id] for id in ids])
            yield run_id, min(ids), document, ",".join(map(str, tally))

    study.execute_many(
        """INSERT INTO prediction_tallies (run_id, first_sentence, document_id, tally)
           VALUES (?, ?, ?, ?)""",
        rows(),
    )


def _tally(
    question: Question, classes: Sequence[str], predicted: Sequence[Prediction]
) -> list[int]:
    said = [question.labels_in(each.label) for each in predicted]
    labels = [label for each in said for label in each]
    chances = (
        each.probabilities or [it in own for it in classes]
        for each, own in zip(predicted, said, strict=True)
    )
    sums = (round(SURE * sum(column)) for column in zip(*chances, strict=True))
    return [*map(labels.count, classes), *sums, *[len(predicted)] * question.is_multiple]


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
    question, places = load_question(study), range(len(run.classes))
    counts = [f"sum({_has(question, place)})" for place in places]
    sums = [f"sum({_probability(question, place)})" for place in places]
    rows = study.rows(
        f"""SELECT {DOCUMENT_OF_MATCH} AS document, {", ".join([*counts, *sums])}, count(*)
            FROM sentence_search
            CROSS JOIN sentence_predictions ON run_id = :run AND sentence_id = sentence_search.rowid
            WHERE sentence_search MATCH :query GROUP BY document""",
        _parameters(run) | {"query": query},
    )
    return Tallies([row[0] for row in rows], [number for row in rows for number in row[1:]])


def stored_probabilities(
    study: Study, run: Run, ids: Iterable[int], or_sure: bool = False
) -> dict[int, list[int]]:
    """In thousandths, in the order of the run's classes, for those sentences that have them.

    With `or_sure`, a prediction that has none is taken to be sure of its label.
    """
    question = load_question(study)
    rows = study.rows(
        """SELECT sentence_id, label, probabilities FROM json_each(?) wanted
           CROSS JOIN sentence_predictions ON run_id = ? AND sentence_id = wanted.value""",
        [json.dumps(list(ids)), run.id],
    )
    return {
        id: json.loads(stored)
        if stored
        else [SURE * (each in question.labels_in(label)) for each in run.classes]
        for id, label, stored in rows
        if stored or or_sure
    }


def _has(question: Question, place: int) -> str:
    if not question.is_multiple:
        return f"(label = :class{place})"
    return f"(instr(:between || label || :between, :between || :class{place} || :between) > 0)"


def _probability(question: Question, place: int) -> str:
    return f"coalesce(json_extract(probabilities, '$[{place}]'), {SURE} * {_has(question, place)})"


def _parameters(run: Run) -> dict[str, object]:
    classes = {f"class{place}": name for place, name in enumerate(run.classes)}
    return {"run": run.id, "between": SEPARATOR, **classes}
