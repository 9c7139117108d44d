"""Turning returned work into judgments, when it is merged and again when a merge is undone."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from core.annotation.versions import Decision, Effect, Known, weigh
from core.study.answer_keys import final_answers
from core.study.file import Study
from core.study.merged_work import (
    StoredJudgment,
    StoredWork,
    add_judgments,
    judgments_by,
    merged_digests,
)


class StudyAnswers:
    """Some evaluators' judgments and merged work, from which any earlier state can be rebuilt."""

    def __init__(
        self, study: Study, stored: Iterable[StoredWork], evaluator_ids: Collection[int]
    ) -> None:
        self._study = study
        self._judgments = judgments_by(study, evaluator_ids)
        self._digests = merged_digests(study)
        self._work = defaultdict(list)
        for each in stored:
            self._work[each.work.evaluator_id].append(each)

    def known(self, evaluator_id: int, before: float = float("inf")) -> Known:
        """What the study knew before the judgment with this id."""
        earlier = (each.work for each in self._work[evaluator_id] if each.first_judgment < before)
        known = Known((version for work in earlier for version in work.versions), self._digests)
        for id, sentence_id, answer, made_at in self._judgments[evaluator_id]:
            if id < before:
                known.hold(sentence_id, answer, made_at or "")
        final = final_answers(self._study, evaluator_id)
        known.final = {id for id, last_judgment in final.items() if last_judgment < before}
        return known

    def weigh_again(self, stored: StoredWork) -> tuple[int, int]:
        """Add the judgments that the work would have made in the study as it now stands.

        Return how many those are, and how many of its answers would have been in conflict.
        """
        evaluator_id = stored.work.evaluator_id
        theirs = self._judgments[evaluator_id]
        present = {judgment.id for judgment in theirs}
        decisions = list(weigh(stored.work, self.known(evaluator_id, stored.first_judgment)))
        added = [each for each in judgments_of(stored, decisions) if each.id not in present]
        add_judgments(self._study, stored, added)
        theirs[:] = sorted([*theirs, *added], key=lambda judgment: judgment.id)
        return len(added), sum(each.effect is Effect.CONFLICT for each in decisions)


def judgments_of(stored: StoredWork, decisions: Iterable[Decision]) -> Iterator[StoredJudgment]:
    versions = stored.work.versions
    for id, (sentence_id, _, indexes, _, answer) in enumerate(decisions, stored.first_judgment):
        if answer is not None:
            steps = versions[indexes[0]].steps.get(sentence_id)
            yield StoredJudgment(id, sentence_id, answer, steps[-1].made_at if steps else None)
