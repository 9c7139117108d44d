"""Finding the sentences of a view. Only ids are read, and no more than are asked for."""

import json
from collections.abc import Iterator, Sequence

from core.records.documents import ArticleType
from core.records.labels import Coarse
from core.records.review import AnyLabel, any_label
from core.records.views import POLARITY_PREFIX, Classifier, Order, Show, View
from core.study.file import Study
from core.study.search import phrase_query, typed_query
from core.study.sentence_rows import labels_of

EVERY = -1
"""To SQLite, a limit that is none."""

_BY_CONFIDENCE = {
    Order.SUREST: "p.confidence DESC, p.sentence_id DESC",
    Order.LEAST_SURE: "p.confidence, p.sentence_id",
}


def sentence_ids(
    study: Study,
    view: View,
    among: Sequence[int] | None = None,
    most: int = EVERY,
    topic_is_phrase: bool = False,
) -> list[int]:
    """Those that pass the view's filters. What takes a standard or a ranking comes in `among`.

    In the natural order they are as imported, whatever their order in `among`.
    """
    # The text index gives its matches in order, but only when asked by its own column.
    key = "f.rowid" if view.search else "s.id"
    by_text = list(_text_conditions(view, key, topic_is_phrase))
    if among is not None:
        by_text.append(f"{key} IN (SELECT value FROM json_each(:among))")
    by_label = list(_label_conditions(view))
    tables, order = _plan(view, bool(by_text), bool(by_label))
    conditions = [*by_label, *by_text, "s.text NOT IN withheld_texts"]

    return study.column(
        f"SELECT s.id FROM {tables} WHERE {' AND '.join(conditions)} ORDER BY {order} LIMIT :most",
        {
            "classifier": view.classifier.name,
            "predicted": view.predicted,
            "lowest": view.confidence[0],
            "highest": view.confidence[1],
            "document": view.document,
            "source": view.source,
            "tag": view.tag,
            "topic": view.topic,
            "phrase": phrase_query(view.topic),
            "search": typed_query(view.search),
            "among": json.dumps(among),
            "most": most,
        },
    )


def _plan(view: View, by_text: bool, by_label: bool) -> tuple[str, str]:
    """The tables to read and the order of the rows.

    CROSS JOIN fixes which is read first. SQLite knows no sizes here, and left to itself it goes
    through eight million predictions to find one tagged sentence.
    """
    labels = f"{labels_of(view.classifier)} p"
    needs_labels = by_label or view.order is not Order.NATURAL
    if needs_labels and not by_text:
        tables = f"{labels} CROSS JOIN sentences s ON s.id = p.sentence_id"
        return tables, _BY_CONFIDENCE.get(view.order, "p.sentence_id")

    tables, as_imported = "sentences s", "s.id"
    if view.search:
        tables = "sentence_search f CROSS JOIN sentences s ON s.id = f.rowid"
        as_imported = "f.rowid"
    elif view.source or view.topic:
        as_imported = "s.document_id, s.position"
    if needs_labels:
        tables += f" CROSS JOIN {labels} ON p.sentence_id = s.id"
    return tables, _BY_CONFIDENCE.get(view.order, as_imported)


def _label_conditions(view: View) -> Iterator[str]:
    if view.classifier.name:
        yield "p.label IS NOT NULL"
    if view.show is Show.CHANGED:
        yield "p.previous IS NOT NULL"
    if view.predicted is Coarse.OPINION:
        yield "p.label != 'fact'"
    elif view.predicted:
        yield "p.label = :predicted"
    if view.confidence != View().confidence:
        # The plus keeps SQLite off the index, whose rows it would then have to sort.
        column = "+p.confidence" if view.order is Order.NATURAL else "p.confidence"
        yield f"{column} BETWEEN :lowest AND :highest"


def _text_conditions(view: View, key: str, topic_is_phrase: bool) -> Iterator[str]:
    if view.search:
        yield "f.text MATCH :search"
    if view.show is Show.CORRECTED:
        yield f"{key} IN (SELECT sentence_id FROM current_corrections)"
    if view.tag:
        yield f"{key} IN (SELECT sentence_id FROM tags WHERE tag = :tag)"
    if view.document is not None:
        yield f"{key} IN (SELECT id FROM sentences WHERE document_id = :document)"
    if view.source:
        yield "s.document_id IN (SELECT id FROM documents WHERE source = :source)"
    if view.topic and topic_is_phrase:
        yield """
            s.document_id IN (
                SELECT document_id FROM sentence_search(:phrase) hit
                JOIN sentences ON sentences.id = hit.rowid
            )
            AND s.id NOT IN (SELECT sentence_id FROM draws WHERE topic NOT IN (:topic, ''))
        """
    elif view.topic:
        yield f"{key} IN (SELECT sentence_id FROM draws WHERE topic = :topic)"


def labels_given(study: Study, classifier: Classifier, ids: Sequence[int]) -> dict[int, AnyLabel]:
    """The surest first."""
    rows = study.rows(
        f"""
        SELECT p.sentence_id, p.label
        FROM sentences s CROSS JOIN {labels_of(classifier)} p ON p.sentence_id = s.id
        WHERE s.id IN (SELECT value FROM json_each(:ids)) AND s.text NOT IN withheld_texts
        ORDER BY p.confidence DESC, s.id
        """,
        {"classifier": classifier.name, "ids": json.dumps(ids)},
    )
    return {sentence_id: label for sentence_id, name in rows if (label := any_label(name))}


def article_classes(study: Study, classifier: Classifier) -> dict[int, AnyLabel]:
    """What their types make of the articles that a classifier was scored on, by first sentence."""
    rows = study.rows(
        f"""
        SELECT s.id, d.type FROM {labels_of(classifier)} p
        JOIN sentences s ON s.id = p.sentence_id
        JOIN documents d ON d.id = s.document_id AND d.type IS NOT NULL
        """,
        {"classifier": classifier.name},
    )
    return {sentence_id: ArticleType(name).coarse for sentence_id, name in rows}


def disputed_sentences(study: Study) -> list[int]:
    """Where some classifiers say fact and others opinion, the most evenly split first."""
    return study.column(
        """
        SELECT sentence_id, avg(label = 'fact') AS share FROM verdicts
        WHERE model NOT LIKE ? || '%'
        GROUP BY sentence_id HAVING share > 0 AND share < 1
        ORDER BY abs(share - 0.5), sentence_id
        """,
        [POLARITY_PREFIX],
    )


def classifiers(study: Study) -> list[Classifier]:
    """Those that have given a verdict."""
    of_sentences = study.column("SELECT DISTINCT model FROM verdicts ORDER BY model")
    of_articles = study.column("SELECT DISTINCT model FROM document_verdicts ORDER BY model")
    return [*map(Classifier, of_sentences), *(Classifier(name, True) for name in of_articles)]


def topics(study: Study) -> list[str]:
    return study.column("SELECT DISTINCT topic FROM draws WHERE topic != '' ORDER BY topic")


def sources(study: Study, most: int) -> list[str]:
    """The commonest, in alphabetical order."""
    commonest = study.column(
        """
        SELECT source FROM documents WHERE source != ''
        GROUP BY source ORDER BY count(*) DESC LIMIT ?
        """,
        [most],
    )
    return sorted(commonest, key=str.casefold)


def has_gold(study: Study) -> bool:
    return bool(study.value("SELECT 1 FROM current_judgments WHERE NOT is_practice LIMIT 1"))


def count_withheld(study: Study) -> int:
    return int(study.value("SELECT count(*) FROM awaited_sentences"))
