"""The predictions of built-in and imported models for sentences and articles."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from core.coding.codebook.questions import Codebook
from core.corpus.store.traits import FOREIGN_DOCUMENTS
from core.models.predictions import Prediction
from core.models.runs import ModelChoice, Purpose, Run, Task
from core.models.store.runs import current_run, current_runs, remove_model
from core.models.store.tallies import add_tallies
from core.study.file import Study


def chosen_run(study: Study, choice: ModelChoice) -> Run | None:
    """The run behind a choice.

    An imported model's one run serves for evaluation and polarity too.
    """
    name = choice.name or None
    own = current_run(study, choice.task, name, choice.purpose)
    if own or choice.purpose is Purpose.PREDICTION:
        return own
    task = Task.DOCUMENTS if choice.of_articles else Task.SENTENCES
    run = current_run(study, task, name)
    return run if run and run.model.is_imported else None


def one_run_of_each(study: Study) -> list[Run]:
    """For each sentence model, its run over the study, or else that of its evaluation."""
    runs = current_runs(study, Task.SENTENCES)
    runs.sort(key=lambda run: run.purpose is Purpose.PREDICTION)
    return list({run.model.name: run for run in runs}.values())


def add_predictions(
    study: Study, run_id: int, predicted: Mapping[int, Prediction], before: Run | None = None
) -> int:
    """Store a stretch of sentences, and return how many had another label in the run `before`.

    A partial run may be added to after it has become current.
    """
    earlier = predicted_labels(study, before, predicted) if before else {}
    changed = {id: label for id, label in earlier.items() if label != predicted[id].label}
    rows = [
        (
            run_id,
            id,
            str(it.label),
            it.confidence,
            changed.get(id),
            _thousandths(it.probabilities),
            it.rationale,
        )
        for id, it in predicted.items()
    ]
    study.execute_many(
        """INSERT INTO sentence_predictions
               (run_id, sentence_id, label, confidence, previous, probabilities, rationale)
           VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''))""",
        rows,
    )
    add_tallies(study, run_id, predicted)
    return len(changed)


def _thousandths(probabilities: Collection[float]) -> str | None:
    if not probabilities:
        return None
    return f"[{','.join([str(round(1000 * each)) for each in probabilities])}]"


def predicted_labels(study: Study, run: Run, ids: Iterable[int]) -> dict[int, str]:
    """The run's labels for those of the sentences that it covers, under their current names."""
    rows = study.rows(
        """SELECT sentence_id, label FROM json_each(?) wanted
           CROSS JOIN relabelled_predictions ON run_id = ? AND sentence_id = wanted.value""",
        [json.dumps(list(ids)), run.id],
    )
    return dict(rows)


def predictions_of(study: Study, sentence_id: int, runs: Iterable[Run]) -> dict[str, Prediction]:
    """What each of these runs says of a sentence, by its model's name."""
    sql = (
        "SELECT label, confidence FROM relabelled_predictions WHERE run_id = ? AND sentence_id = ?"
    )
    return {
        run.model.name: Prediction(label, confidence)
        for run in runs
        for label, confidence in study.rows(sql, [run.id, sentence_id])
    }


def rationale_of(study: Study, run: Run, sentence_id: int) -> str:
    """What a run's model wrote of a sentence, or of its article if it predicts articles."""
    return "".join(
        study.column(
            """SELECT rationale FROM sentence_predictions
               WHERE run_id = ?1 AND sentence_id = ?2 AND rationale NOT NULL
               UNION ALL
               SELECT rationale FROM document_predictions JOIN sentences USING (document_id)
               WHERE run_id = ?1 AND sentences.id = ?2 AND rationale NOT NULL""",
            [run.id, sentence_id],
        )
    )


def covered_sentences(study: Study, run: Run) -> list[int]:
    return study.column("SELECT sentence_id FROM sentence_predictions WHERE run_id = ?", [run.id])


def uncovered_sentences(
    study: Study,
    run: Run,
    last_id: int,
    most: int,
    among: Iterable[int] | None = None,
    only_english: bool = False,
    after: int = 0,
) -> list[int]:
    """The first sentences beyond `after` and up to `last_id` that the run has not predicted."""
    is_read = f"+document_id NOT IN {FOREIGN_DOCUMENTS}" if only_english else "1"
    is_among = "1" if among is None else "id IN (SELECT value FROM json_each(:among))"
    return study.column(
        f"""SELECT id FROM sentences
            WHERE {is_among} AND id > :after AND id <= :last AND {is_read}
              AND NOT EXISTS
                  (SELECT 1 FROM sentence_predictions WHERE run_id = :run AND sentence_id = id)
            ORDER BY id LIMIT :most""",
        {
            "among": json.dumps(list(among or ())),
            "after": after,
            "last": last_id,
            "run": run.id,
            "most": most,
        },
    )


def count_changed(study: Study, run: Run) -> int:
    sql = "SELECT count(previous) FROM sentence_predictions WHERE run_id = ?"
    return int(study.value(sql, [run.id]))


def label_counts(study: Study, run: Run) -> Counter[str]:
    sql = "SELECT label, count(*) FROM relabelled_predictions WHERE run_id = ? GROUP BY label"
    return Counter(dict(study.rows(sql, [run.id])))


def add_article_predictions(study: Study, run_id: int, predicted: Mapping[int, Prediction]) -> None:
    study.execute_many(
        """INSERT INTO document_predictions (run_id, document_id, label, confidence, rationale)
           VALUES (?, ?, ?, ?, nullif(?, ''))""",
        [(run_id, id, it.label, it.confidence, it.rationale) for id, it in predicted.items()],
    )


def predicted_article_labels(study: Study, run: Run) -> dict[int, str]:
    sql = "SELECT document_id, label FROM document_predictions WHERE run_id = ?"
    return dict(study.rows(sql, [run.id]))


def label_shares(
    study: Study, run_id: int, labels: Collection[str], first_id: int, last_id: int
) -> dict[int, float]:
    """The share of each article's sentences to which a run gave one of these labels."""
    return dict(
        study.rows(
            """SELECT d.id, avg(p.label IN (SELECT value FROM json_each(?)))
               FROM documents d
               CROSS JOIN sentences s ON s.document_id = d.id
               CROSS JOIN sentence_predictions p ON p.run_id = ? AND p.sentence_id = s.id
               WHERE d.id BETWEEN ? AND ? AND +d.kind = 'article'
               GROUP BY d.id""",
            [json.dumps(list(labels)), run_id, first_id, last_id],
        )
    )


def predicted_articles(study: Study, run: Run | None) -> Iterator[Any]:
    """A row for every article, including those that have no prediction."""
    return study.stream(
        """SELECT d.key, d.title, d.source, d.date, d.type, p.label, p.confidence
           FROM documents d
           LEFT JOIN document_predictions p ON p.run_id = ? AND p.document_id = d.id
           WHERE +d.kind = 'article' ORDER BY d.id""",
        [run and run.id],
    )


def drop_unfitting(study: Study, before: Codebook, after: Codebook) -> bool:
    """Remove the built-in models whose answers a new codebook can't hold. Say if any were."""
    study.execute(
        "DELETE FROM evaluations WHERE question_id NOT IN (SELECT id FROM questions UNION SELECT 0)"
    )
    gone = (
        "SELECT id FROM models WHERE question_id NOT IN (SELECT id FROM questions UNION SELECT 0)"
    )
    dropped = study.execute(f"DELETE FROM runs WHERE model_id IN ({gone})")
    study.execute(f"DELETE FROM models WHERE id IN ({gone})")
    for question in after:
        old, its = before.by_id.get(question.id) or question, study.about(question.id)
        for run in current_runs(its, Task.SENTENCES, Task.POLARITY):
            fits = all(question.current(each) in question for each in run.classes)
            if not (run.model.is_imported or (fits and old.is_multiple == question.is_multiple)):
                remove_model(its, run.model)
                dropped += 1
    return bool(dropped)
