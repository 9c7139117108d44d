"""Turning returned work into judgments, when it is merged and again when a merge is undone."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from core.base.errors import Ambiguity, Reading
from core.base.progress import Progress, tracked
from core.base.wording import counted, listed
from core.coding.codebook.questions import Codebook
from core.coding.merging.attribution import Attribution
from core.coding.merging.judgment_files import (
    JudgmentFile,
    Part,
    check_namesakes,
    parts_of,
    read_judgments,
)
from core.coding.merging.matching import MergedLabelReader, about_labels, match_sentences
from core.coding.merging.merges import (
    THE_STUDY,
    Change,
    Conflict,
    Difference,
    Merged,
    MergedFile,
    MergeSettings,
)
from core.coding.merging.versions import (
    KEEP_THE_STUDYS,
    Decision,
    Effect,
    Known,
    Slot,
    Timing,
    Version,
    Work,
    weigh,
)
from core.coding.store.blocks import count_missing
from core.coding.store.codebook import load_codebook
from core.coding.store.evaluators import evaluator_names, names_ever_had
from core.coding.store.judgments import final_answers
from core.coding.store.merged_work import (
    JudgmentValues,
    StoredJudgment,
    StoredWork,
    add_judgments,
    judgments_by,
    store_work,
    stored_work,
)
from core.corpus.store.documents import sentences_by_id
from core.study.file import Study
from core.study.store.history import recording_merge


def read_files(
    study: Study, paths: Sequence[Path], settings: MergeSettings, progress: Progress
) -> Iterator[JudgmentFile]:
    options = settings.reading_for(load_codebook(study), names_ever_had(study))
    return (read_judgments(path, options) for path in tracked(paths, "Reading", progress))


def check_is_settled(merged: Merged) -> None:
    """Ask the first question that is open, if any."""
    for question in merged.questions:
        raise question
    if merged.unknown_labels:
        raise about_labels(merged.unknown_labels, merged.codebook, are_all=not merged.read)
    if conflicts := merged.open_conflicts:
        readings = []
        for option in conflicts[0].options:
            place = 0 if option == THE_STUDY else -1  # in a conflict that lacks this option
            picks = (option if option in it.options else it.options[place] for it in conflicts)
            counting = list(dict.fromkeys(picks))
            words = f"Take the labels of {listed(counting)}"
            readings.append(Reading(words, tuple(("counts", it) for it in counting)))
        raise Ambiguity("\n".join(line for it in conflicts for line in it.lines()), readings)


def merge_what_is_clear(
    study: Study, files: Sequence[JudgmentFile], settings: MergeSettings, progress: Progress
) -> Merged:
    """Merge all but the unknown labels and open conflicts, which the result lists.

    The caller must roll back if there are any.
    """
    with recording_merge(study, (file.path for file in files)) as number:
        return _Merger(study, number, files, settings).run(progress)


class _Merger:
    def __init__(
        self, study: Study, number: int, files: Sequence[JudgmentFile], settings: MergeSettings
    ) -> None:
        self._study = study
        self._files = files
        codebook = load_codebook(study)
        self._settings = replace(settings, reading=settings.reading_for(codebook))
        self._report_of = {file.path: MergedFile(file.path) for file in files}
        notes = [note for file in files for note in file.notes]
        self._merged = Merged(number, list(self._report_of.values()), codebook, notes=notes)
        self._earlier = stored_work(study)

    def run(self, progress: Progress) -> Merged:
        study, merged = self._study, self._merged
        team = evaluator_names(study)
        credited = self._credited()
        names = evaluator_names(study)
        merged.new_evaluators = [name for id, name in names.items() if id not in team]
        merged.read = _what_was_read({names[id]: it for id, it in credited.items()}, merged)

        answers = StudyAnswers(study, self._earlier, credited)
        for id in tracked(list(credited), "Merging", progress):
            parts, versions = zip(*credited[id], strict=True)
            work = Work(id, versions, replaces=self._settings.replaces)
            work, decisions = self._settled(names[id], work, answers.known(id))
            stored = store_work(study, merged.number, work)
            add_judgments(study, stored, judgments_of(stored, decisions))
            self._report(names[id], parts, work, decisions)
        return merged

    def _credited(self) -> dict[int, list[tuple[Part, Version]]]:
        """By evaluator, each version of their work with the part that it came from."""
        study, settings, merged = self._study, self._settings, self._merged
        labels = MergedLabelReader(study, merged.codebook, settings)
        parts = [part for file in self._files for part in parts_of(file)]
        check_namesakes(parts)
        merged.added_sentences = match_sentences(study, parts)
        earlier = (version for each in self._earlier for version in each.work.versions)
        attribution = Attribution(study, merged.number, settings, parts, earlier)
        credited = defaultdict(list)
        for part in parts:
            for version in attribution.versions(part, labels.labels_of(part)):
                credited[version.evaluator_id].append((part, version))
        merged.questions = attribution.questions
        merged.predictions = attribution.predictions
        merged.foreign_labels = labels.foreign
        merged.notes += labels.notes
        return credited

    def _settled(self, name: str, work: Work, known: Known) -> tuple[Work, list[Decision]]:
        """The work with the researcher's choices, and what follows from it."""
        decisions = list(weigh(work, known))
        choices: dict[Slot, int] = {}
        for conflict, picks in version_conflicts(
            self._study, name, work, decisions, self._settings
        ):
            self._merged.conflicts.append(conflict)
            choices |= picks
        if not choices:
            return work, decisions
        work = replace(work, choices=choices)
        return work, list(weigh(work, known))

    def _report(
        self, name: str, parts: Sequence[Part], work: Work, decisions: Sequence[Decision]
    ) -> None:
        study, merged = self._study, self._merged
        for index, (part, version) in enumerate(zip(parts, work.versions, strict=True)):
            report = self._report_of[part.path]
            changed, taken_back, new = [], 0, Effect.NEW
            others = [it for it in decisions if it.effect is not new or it.versions[0] != index]
            report.new += len(decisions) - len(others)
            for slot, effect, indexes, held, stored in others:
                given = version.answers.get(slot)
                if given is None or effect is Effect.CONFLICT:
                    continue
                if effect is Effect.CHANGED and indexes[0] == index:
                    question = merged.codebook.by_id[slot[1]].name
                    changed.append((slot[0], held.verdict, given.verdict, question))
                elif given.is_given:
                    is_same = given.verdict == (stored or held).verdict
                    report.unchanged += is_same
                    report.older += not is_same
                else:
                    taken_back += effect is Effect.TAKEN_BACK
            texts = sentences_by_id(study, (id for id, *_ in changed))
            report.changes += [Change(name, texts[id].text, *how) for id, *how in changed]
            if name not in report.evaluators:
                report.evaluators.append(name)
                report.missing += count_missing(study, work.evaluator_id, part.sentence_ids)
            if taken_back:
                merged.notes.append(
                    f"{version.source}: {name} took back {counted(taken_back, 'label')} and gave "
                    f"no other. A blank never replaces a label, so {THE_STUDY} keeps its own."
                )
        merged.notes += _uncounted(name, merged.codebook, work, decisions)
        touched = {id for part in parts for id in part.sentence_ids}
        merged.missing += count_missing(study, work.evaluator_id, touched)


def _uncounted(
    name: str, codebook: Codebook, work: Work, decisions: Sequence[Decision]
) -> Iterator[str]:
    """Notes on the answers that were read, and count in nothing."""
    if unasked := _count_unasked(codebook, work):
        yield (
            f"{name} gave {counted(unasked, 'answer')} to questions that their earlier answers "
            "rule out. Those are kept, but count in nothing."
        )
    if late := [each.effect for each in decisions].count(Effect.AFTER_FEEDBACK):
        yield (
            f"{name} changed {counted(late, 'label')} that their feedback had already shown. "
            f"Such a change is not blind, so {THE_STUDY} keeps the earlier label."
        )


def _count_unasked(codebook: Codebook, work: Work) -> int:
    """How many of a sheet's answers are set aside. A packet's evaluator has seen that happen."""
    by_sentence: dict[int, dict[int, str]] = defaultdict(dict)
    for version in work.versions if any(each.asked_if for each in codebook) else ():
        for (id, question_id), answer in version.answers.items():
            if answer.label and version.timing is not Timing.SEQUENCE:
                by_sentence[id][question_id] = answer.label
    return sum(
        not codebook.is_asked(codebook.by_id[id], labels)
        for labels in by_sentence.values()
        for id in labels
    )


def _what_was_read(credited: Mapping[str, Sequence[tuple[Part, Version]]], merged: Merged) -> str:
    """As in `Read 3 people (Ann, Bob and Cy), 1 question and 80 sentences.`"""
    answers = [version.answers for each in credited.values() for _, version in each]
    slots = set().union(*answers)
    sentences, questions = ({slot[side] for slot in slots} for side in (0, 1))
    parts = [
        f"{counted(len(credited), 'person', 'people')} ({listed(credited, 12)})",
        counted(len(questions), "question"),
        counted(len(sentences), merged.codebook.noun),
    ]
    return f"Read {listed(parts)}." if sentences else ""


class StudyAnswers:
    """Some evaluators' judgments and merged work, from which any earlier state can be rebuilt."""

    def __init__(
        self, study: Study, stored: Iterable[StoredWork], evaluator_ids: Collection[int]
    ) -> None:
        self._study = study
        self._judgments = judgments_by(study, evaluator_ids)
        self._work = defaultdict(list)
        for each in stored:
            self._work[each.work.evaluator_id].append(each)

    def known(self, evaluator_id: int, before: float = float("inf")) -> Known:
        """What the study knew before the judgment with this id."""
        earlier = (each.work for each in self._work[evaluator_id] if each.first_judgment < before)
        known = Known(version for work in earlier for version in work.versions)
        for id, slot, answer, made_at in self._judgments[evaluator_id]:
            if id < before:
                known.hold(slot, answer, made_at or "")
        known.final = final_answers(self._study, evaluator_id)
        return known

    def weigh_again(self, stored: StoredWork) -> tuple[int, int]:
        """Add the judgments that the work would have made in the study as it now stands.

        Return how many those are, and how many of its answers would have been in conflict.
        """
        evaluator_id = stored.work.evaluator_id
        theirs = self._judgments[evaluator_id]
        present = {judgment.id for judgment in theirs}
        decisions = list(weigh(stored.work, self.known(evaluator_id, stored.first_judgment)))
        added = [
            StoredJudgment(*it) for it in judgments_of(stored, decisions) if it[0] not in present
        ]
        restored = add_judgments(self._study, stored, added)
        theirs[:] = sorted([*theirs, *added], key=lambda judgment: judgment.id)
        return len(added) + restored, sum(each.effect is Effect.CONFLICT for each in decisions)


def judgments_of(stored: StoredWork, decisions: Iterable[Decision]) -> Iterator[JudgmentValues]:
    versions = stored.work.versions
    for id, (slot, _, indexes, _, answer) in enumerate(decisions, stored.first_judgment):
        if answer is not None:
            steps = versions[indexes[0]].steps.get(slot)
            yield id, slot, answer, steps[-1].made_at if steps else None


def version_conflicts(
    study: Study, name: str, work: Work, decisions: Sequence[Decision], settings: MergeSettings
) -> Iterator[tuple[Conflict, dict[Slot, int]]]:
    """Each conflict, with the version that was chosen for each of its sentences, if one was.

    An older version is a conflict too, but one that is settled for the study unless told otherwise.
    """
    codebook, groups = load_codebook(study), defaultdict(list)
    in_doubt = Effect.CONFLICT, Effect.OLDER
    for decision in decisions:
        if decision.effect in in_doubt:
            groups[decision.effect, tuple(decision.versions)].append(decision)

    for (effect, indexes), group in groups.items():
        versions = [work.versions[index] for index in indexes]
        sides = {version.source: index for version, index in zip(versions, indexes, strict=True)}
        has_study = len(indexes) == 1 or any(decision.held.is_given for decision in group)
        if has_study:
            sides = {THE_STUDY: KEEP_THE_STUDYS} | sides
        texts = sentences_by_id(study, (decision.slot[0] for decision in group))
        differences = []
        for slot, _, _, held, _ in group:
            answers = [held] * has_study + [it.answers[slot] for it in versions]
            words = (
                codebook.answer_in_words(codebook.by_id[slot[1]], it.verdict) for it in answers
            )
            differences.append(Difference(texts[slot[0]].text, tuple(words)))
        sources = [version.source for version in versions]
        asks = _wording(effect, name, sources, counted(len(texts), codebook.noun))
        own = (it for it in sides if f"{asks} {it}" in settings.counting)
        chosen = next(filter(sides.__contains__, [*own, *settings.counting]), None)
        picks = {each.slot: sides[chosen] for each in group} if chosen in sides else {}
        if not picks:
            chosen = THE_STUDY if effect is Effect.OLDER else None
        yield Conflict(asks, tuple(sides), chosen, tuple(differences)), picks


def _wording(effect: Effect, name: str, sources: Sequence[str], extent: str) -> str:
    if len(sources) > 1:
        said = f"{listed(sources)} are versions of the work of {name} that conflict on {extent}"
    elif effect is Effect.OLDER:
        said = (
            f"{sources[0]} is an earlier version of the work of {name}, and differs from the "
            f"study on {extent}"
        )
    else:
        said = (
            f"{sources[0]} and the study have versions of the work of {name} that conflict on "
            f"{extent}, and neither was made from the other"
        )
    return f"{said}. Which counts?"
