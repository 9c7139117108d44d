"""Second codings: sentences of a round that were given to a further evaluator."""

from collections.abc import Iterable, Mapping

from core.records.rounds import Holder, Recoding
from core.study.file import Study


def second_codings(study: Study, round: int) -> tuple[tuple[Recoding, int], ...]:
    """A round's second codings, each with the number of its sentences."""
    rows = study.rows(
        """SELECT coalesce(e.name, ''), coalesce(f.label, c.label, ''), c.share, c.seed,
                  (SELECT count(DISTINCT sentence_id) FROM second_assignments
                   WHERE coding_id = c.id)
           FROM second_codings c
           LEFT JOIN evaluators e ON e.id = c.evaluator_id
           LEFT JOIN former_labels f ON f.former = c.label
           WHERE c.round_id = ? ORDER BY c.id""",
        [round],
    )
    return tuple((Recoding(*chosen), sentences) for *chosen, sentences in rows)


def add_second_coding(
    study: Study,
    round: int,
    recoding: Recoding,
    evaluator_id: int | None,
    dealt: Mapping[int, Iterable[int]],
) -> None:
    """Record a second coding. `dealt` has the sentences that each coder was assigned."""
    coding = study.insert(
        """INSERT INTO second_codings (round_id, evaluator_id, label, share, seed)
           VALUES (?, ?, ?, ?, ?)""",
        [round, evaluator_id, recoding.label or None, recoding.share, recoding.seed],
    )
    study.execute_many(
        """INSERT OR REPLACE INTO second_assignments (evaluator_id, sentence_id, coding_id)
           VALUES (?, ?, ?)""",
        [(coder, id, coding) for coder, ids in dealt.items() for id in ids],
    )


def pass_on(study: Study, leaver: int, receiver: int, sentence_ids: Iterable[int]) -> None:
    """Keep reassigned sentences in the second coding that they were part of."""
    study.execute_many(
        """INSERT OR REPLACE INTO second_assignments (evaluator_id, sentence_id, coding_id)
           SELECT ?, sentence_id, coding_id FROM second_assignments
           WHERE evaluator_id = ? AND sentence_id = ?""",
        [(receiver, leaver, id) for id in sentence_ids],
    )


def sentence_holders(study: Study, round: int) -> dict[int, list[Holder]]:
    """The evaluators who have each sentence of a round, whether or not they have answered."""
    found: dict[int, list[Holder]] = {}
    for sentence_id, evaluator_id, label, is_flagged, by_label in study.rows(
        """SELECT sentence_id, evaluator_id, label, is_flagged,
                  (evaluator_id, sentence_id) IN assignments_by_label
           FROM block_items WHERE round_id = ? ORDER BY sentence_id""",
        [round],
    ):
        holder = Holder(evaluator_id, label, bool(is_flagged), bool(by_label))
        found.setdefault(sentence_id, []).append(holder)
    return found


def count_orphans(study: Study, only_open: bool = False) -> int:
    """How many drawn sentences are in no standard because only excluded evaluators have them."""
    return int(
        study.value(
            """SELECT count(*) FROM (
                   SELECT 1 FROM block_items
                   WHERE EXISTS (SELECT 1 FROM exclusions)
                     AND round_id IN (
                         SELECT id FROM rounds WHERE NOT is_practice AND NOT (is_closed AND ?))
                   GROUP BY sentence_id
                   HAVING min(evaluator_id IN (SELECT evaluator_id FROM exclusions))
               )""",
            [only_open],
        )
    )
