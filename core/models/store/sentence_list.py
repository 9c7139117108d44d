"""Finding the sentences of a view. Only ids are read, and no more than are asked for."""

import json
from collections.abc import Iterator, Sequence

from core.coding.codebook.questions import SEPARATOR
from core.coding.store.codebook import load_question
from core.coding.store.rounds import withheld_among
from core.corpus.store.slices import SentenceSearch
from core.models.review.view import Order, Show, Spoken, View
from core.models.runs import Run
from core.models.store.sentence_rows import label_of_listed, labels_of
from core.study.file import Study
from core.text.queries import phrase_query

EVERY = -1
"""To SQLite, a limit that is none."""

_BY_CONFIDENCE = {
    Order.SUREST: "p.confidence DESC, p.sentence_id DESC",
    Order.LEAST_SURE: "p.confidence, p.sentence_id",
}

_IS_DISPUTED = """(
    SELECT count(DISTINCT coalesce(c.coarse, said.label)) FROM json_each(:runs) run
    CROSS JOIN relabelled_predictions said ON said.run_id = run.value AND said.sentence_id = s.id
    LEFT JOIN classes c ON c.label = said.label
) > 1"""
_MOST_RANKED = 20_000


def sentence_ids(
    study: Study,
    view: View,
    run: Run | None,
    among: Sequence[int] | None = None,
    most: int = EVERY,
    topic_is_phrase: bool = False,
    disputed_by: Sequence[Run] = (),
) -> list[int]:
    """The sentences that pass the view's filters, and are in `among` if that is given.

    In the natural order they are as imported, whatever their order in `among`.
    """
    search = SentenceSearch(study, view.slice)
    # The text index gives its matches in order, but only when asked by its own column.
    key = "f.rowid" if search.words else "s.id"
    by_text = ["f.text MATCH :words"] if search.words else []
    by_text += [*_text_conditions(view, key, topic_is_phrase), *search.conditions]
    if among is not None:
        by_text.append(f"{key} IN (SELECT value FROM json_each(:among))")
    by_label = list(_label_conditions(study, view))
    tables, order = _plan(view, search, run, bool(by_text), bool(by_label))
    conditions = [*by_label, *by_text, "s.text NOT IN withheld_texts"]
    if disputed_by:
        conditions.append(_IS_DISPUTED)

    return study.column(
        f"""WITH classes AS MATERIALIZED (
                SELECT label, coarse FROM label_classes WHERE question_id = :question)
            SELECT s.id FROM {tables} WHERE {" AND ".join(conditions)}
            ORDER BY {order} LIMIT :most""",
        {
            "question": study.question_id,
            "predicted": view.predicted,
            "member": f"{SEPARATOR}{view.predicted}{SEPARATOR}",
            "previous": view.previous,
            "runs": json.dumps([each.id for each in disputed_by]),
            "lowest": view.confidence[0],
            "highest": view.confidence[1],
            "document": view.document,
            "tag": view.tag,
            "topic": view.topic,
            "phrase": phrase_query(view.topic),
            "words": search.words,
            "among": json.dumps(among),
            "most": most,
            **search.parameters,
        },
    )


def _plan(
    view: View, search: SentenceSearch, run: Run | None, by_text: bool, by_label: bool
) -> tuple[str, str]:
    """The tables to read and the order of the rows.

    CROSS JOIN fixes which is read first. SQLite knows no sizes here, and left to itself it goes
    through eight million predictions to find one tagged sentence.
    """
    labels = f"{labels_of(run)} p"
    needs_labels = by_label or view.order is not Order.NATURAL
    if needs_labels and not by_text:
        tables = f"{labels} CROSS JOIN sentences s ON s.id = p.sentence_id"
        return tables, _BY_CONFIDENCE.get(view.order, "p.sentence_id")

    tables, as_imported = "sentences s", "s.id"
    if search.words:
        tables = "sentence_search f CROSS JOIN sentences s ON s.id = f.rowid"
        as_imported = "f.rowid"
    elif search.limits_documents or view.topic:
        as_imported = "s.document_id, s.position"
    if needs_labels:
        tables += f" CROSS JOIN {labels} ON p.sentence_id = s.id"
    return tables, _BY_CONFIDENCE.get(view.order, as_imported)


def _label_conditions(study: Study, view: View) -> Iterator[str]:
    if view.model.name:
        yield "p.label IS NOT NULL"
    if view.show is Show.CHANGED:
        yield "p.previous != p.label"  # the two may have been merged since
    if view.previous:
        yield "p.previous = :previous"
    is_of_sets = load_question(study).is_multiple
    if view.predicted and (view.model.of_articles or (is_of_sets and view.previous)):
        yield "p.label = :predicted"
    elif view.predicted and is_of_sets:
        yield f"instr('{SEPARATOR}' || p.label || '{SEPARATOR}', :member)"
    elif view.predicted:
        yield "p.label IN (SELECT label FROM classes WHERE :predicted IN (label, coarse))"
    if view.confidence != View().confidence:
        # The plus keeps SQLite off the index, whose rows it would then have to sort.
        column = "+p.confidence" if view.order is Order.NATURAL else "p.confidence"
        yield f"{column} BETWEEN :lowest AND :highest"


def _text_conditions(view: View, key: str, topic_is_phrase: bool) -> Iterator[str]:
    if view.show is Show.CORRECTED:
        corrected = "SELECT sentence_id FROM current_corrections WHERE question_id = :question"
        yield f"{key} IN ({corrected})"
    if view.tag:
        yield f"{key} IN (SELECT sentence_id FROM tags WHERE tag = :tag)"
    if view.document is not None:
        yield f"{key} IN (SELECT id FROM sentences WHERE document_id = :document)"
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


def spoken_sentences(study: Study, spoken: Spoken) -> dict[int, str]:
    """The texts by id, in the order in which they were said."""
    rows = study.rows(
        """SELECT s.id, s.text FROM debates d
           CROSS JOIN speeches p ON p.debate_id = d.id
           CROSS JOIN sentences s ON s.document_id = p.document_id
           WHERE d.key = ? AND p.speaker = coalesce(?, p.speaker)
           ORDER BY p.position, s.position""",
        [spoken.debate, spoken.speaker],
    )
    return dict(rows)


def labels_given(study: Study, run: Run | None, ids: Sequence[int]) -> dict[int, str]:
    """The run's labels for those of the sentences that await no judgment, the surest first."""
    rows = study.rows(
        f"""
        SELECT s.id, p.label FROM sentences s CROSS JOIN {label_of_listed(run)}
        WHERE s.id IN (SELECT value FROM json_each(:ids))
          AND s.text NOT IN (SELECT value FROM json_each(:withheld))
        ORDER BY p.confidence DESC, s.id
        """,
        {"ids": json.dumps(ids), "withheld": json.dumps(withheld_among(study, ids))},
    )
    return dict(rows)


def article_openings(study: Study, run: Run | None) -> dict[int, int]:
    """Each article that a run predicted, by the id of the sentence that stands for it."""
    sql = f"SELECT id, document_id FROM {labels_of(run)} p JOIN sentences ON id = p.sentence_id"
    return dict(study.rows(sql))


def disputed_sentences(study: Study, runs: Sequence[Run]) -> list[int] | None:
    """Where these runs differ at the coarse level, the most evenly split first.

    None if that takes too long to rank. `sentence_ids` then finds them a few at a time.
    """
    beyond = "SELECT 1 FROM sentence_predictions WHERE run_id = ? LIMIT 1 OFFSET ?"
    large = [run for run in runs if study.value(beyond, [run.id, _MOST_RANKED])]
    if len(large) > 1:
        return None
    # A dispute takes two, so one large run need only be looked up, and not read.
    return study.column(
        """
        WITH asked AS (
            SELECT DISTINCT sentence_id FROM sentence_predictions
            WHERE run_id IN (SELECT value FROM json_each(:others))
        ), votes AS (
            SELECT p.sentence_id, count(*) AS votes
            FROM asked CROSS JOIN json_each(:every) run
            CROSS JOIN relabelled_predictions p
                ON p.run_id = run.value AND p.sentence_id = asked.sentence_id
            LEFT JOIN label_classes c ON c.question_id = :question AND c.label = p.label
            GROUP BY p.sentence_id, coalesce(c.coarse, p.label)
        )
        SELECT sentence_id FROM votes GROUP BY sentence_id HAVING count(*) > 1
        ORDER BY 1.0 * max(votes) / sum(votes), sentence_id
        """,
        {
            "question": study.question_id,
            "every": json.dumps([run.id for run in runs]),
            "others": json.dumps([run.id for run in runs if run not in large]),
        },
    )


def label_moves(study: Study, run: Run) -> dict[tuple[str, str], int]:
    """How many sentences the run took from one label to another, the commonest move first."""
    rows = study.rows(
        """SELECT previous, label, count(*) FROM relabelled_predictions
           WHERE run_id = ? AND previous != label GROUP BY 1, 2 ORDER BY 3 DESC""",
        [run.id],
    )
    return {(previous, label): count for previous, label, count in rows}


def topics(study: Study) -> list[str]:
    return study.column("SELECT DISTINCT topic FROM draws WHERE topic != '' ORDER BY topic")


def sources(study: Study, most: int) -> list[str]:
    """The commonest sources, in alphabetical order."""
    commonest = study.column(
        """
        SELECT source FROM documents WHERE source != ''
        GROUP BY source ORDER BY count(*) DESC LIMIT ?
        """,
        [most],
    )
    return sorted(commonest, key=str.casefold)


def count_withheld(study: Study) -> int:
    return int(study.value("SELECT count(*) FROM awaited_sentences"))
