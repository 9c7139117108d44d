"""Taking returned work into a study: all of it or none, and safely more than once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from core.annotation.versions import Decision, Effect, Known, weigh
from core.exchange.judgment_files import JudgmentFile, judgment_paths, passed_over, read_judgments
from core.exchange.judgment_parts import check_are_independent, parts_of
from core.records.errors import Refusal
from core.records.merges import THE_STUDY, Change, Merged, MergedFile
from core.records.models import Model, SawLabels, Task
from core.records.opinions import Prediction
from core.records.progress import Progress, silent, tracked
from core.records.versions import Version, Work
from core.records.wording import counted
from core.study.blocks import count_missing
from core.study.codebook import load_codebook
from core.study.documents import sentences_by_id
from core.study.evaluators import evaluator_names
from core.study.file import Study
from core.study.history import recording_merge
from core.study.merged_work import add_judgments, store_work, stored_work
from core.study.runs import current_run
from core.system.memory import without_garbage_collection
from core.workflows.annotation.attribution.crediting import Attribution
from core.workflows.annotation.attribution.people import People
from core.workflows.annotation.conflicts import version_conflicts
from core.workflows.annotation.matching import MatchedPart, match_sentences
from core.workflows.annotation.merge_settings import MergeSettings
from core.workflows.annotation.merged_labels import MergedLabelReader, refuse_labels
from core.workflows.annotation.weighing import StudyAnswers, judgments_of

_NO_SETTINGS = MergeSettings()


@without_garbage_collection()
def merge_files(
    study: Study,
    paths: Sequence[Path],
    settings: MergeSettings = _NO_SETTINGS,
    *,
    progress: Progress = silent,
) -> Merged:
    files = list(read_files(study, judgment_paths(paths), settings, progress))
    with study.transaction():
        merged = merge_what_is_clear(study, files, settings, progress)
        check_is_settled(study, merged)
        _add_models(study, merged)
    merged.notes += passed_over(paths)
    return merged


def read_files(
    study: Study, paths: Sequence[Path], settings: MergeSettings, progress: Progress
) -> Iterator[JudgmentFile]:
    options = replace(settings.reading, codebook=load_codebook(study))
    return (read_judgments(path, options) for path in tracked(paths, "Reading", progress))


def check_is_settled(study: Study, merged: Merged) -> None:
    if merged.unknown_labels:
        raise refuse_labels(merged.unknown_labels, load_codebook(study))
    if merged.open_conflicts:
        lines = [
            line for conflict in merged.open_conflicts for line in conflict.lines(merged.codebook)
        ]
        advice = dict.fromkeys(conflict.advice for conflict in merged.open_conflicts)
        raise Refusal("\n".join([*lines, "Nothing was merged."]), hint=" ".join(advice))


def _add_models(study: Study, merged: Merged) -> None:
    for name, labels in merged.predictions.items():
        if current_run(study, Task.SENTENCES, name):  # an undo could not bring it back
            continue
        # Slow to load, and seldom needed.
        from core.workflows.opinion.imported import store_imported

        said = {id: Prediction(label) for id, label in labels.items()}
        model = Model(Task.SENTENCES, name, SawLabels.UNKNOWN)
        store_imported(study, model, said, settings={"merge": merged.number})


def _about_model(study: Study, name: str) -> str:
    if current_run(study, Task.SENTENCES, name):
        return (
            f"The labels of “{name}” were left out: the study already has a model of that name. "
            "To replace it, add a table of all its predictions as a model."
        )
    return f"“{name}” is taken for a model, so its labels are predictions, and nobody's judgments."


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
        self._settings = settings
        self._report_of = {file.path: MergedFile(file.path) for file in files}
        notes = [note for file in files for note in file.notes]
        self._merged = Merged(
            number, list(self._report_of.values()), load_codebook(study), notes=notes
        )
        self._earlier = stored_work(study)

    def run(self, progress: Progress) -> Merged:
        study, merged = self._study, self._merged
        team = evaluator_names(study)
        credited = self._credited()
        names = evaluator_names(study)
        merged.new_evaluators = [name for id, name in names.items() if id not in team]
        merged.notes += [_about_model(study, name) for name in merged.predictions]

        answers = StudyAnswers(study, self._earlier, credited)
        for id in tracked(list(credited), "Merging", progress):
            parts, versions = zip(*credited[id], strict=True)
            work = Work(id, versions, replaces=self._settings.replaces)
            work, decisions = self._settled(names[id], work, answers.known(id))
            stored = store_work(study, merged.number, work)
            add_judgments(study, stored, judgments_of(stored, decisions))
            self._report(names[id], parts, work, decisions)
        return merged

    def _credited(self) -> dict[int, list[tuple[MatchedPart, Version]]]:
        """By evaluator, each version of their work with the part that it came from."""
        study, settings, merged = self._study, self._settings, self._merged
        labels = MergedLabelReader(study, load_codebook(study), settings)
        parts = [part for file in self._files for part in parts_of(file)]
        check_are_independent(parts)
        matched, merged.added_sentences = match_sentences(study, parts)
        earlier = (version for each in self._earlier for version in each.work.versions)
        people = People(study, settings, matched, earlier)
        attribution = Attribution(people, merged.number)
        credited = defaultdict(list)
        for part in matched:
            for version in attribution.versions(part, labels.labels_of(part)):
                credited[version.evaluator_id].append((part, version))
            merged.notes += _copies(part)
        merged.conflicts += people.conflicts
        merged.predictions = attribution.predictions
        merged.foreign_labels = labels.foreign
        merged.notes += labels.notes
        return credited

    def _settled(self, name: str, work: Work, known: Known) -> tuple[Work, list[Decision]]:
        """The work with the researcher's choices, and what follows from it."""
        decisions = list(weigh(work, known))
        choices: dict[int, int] = {}
        for conflict, picks in version_conflicts(
            self._study, name, work, decisions, self._settings.choices
        ):
            self._merged.conflicts.append(conflict)
            choices |= picks
        if not choices:
            return work, decisions
        work = replace(work, choices=choices)
        return work, list(weigh(work, known))

    def _report(
        self, name: str, parts: Sequence[MatchedPart], work: Work, decisions: Sequence[Decision]
    ) -> None:
        study, merged = self._study, self._merged
        for index, (part, version) in enumerate(zip(parts, work.versions, strict=True)):
            report = self._report_of[part.part.file.path]
            changed, taken_back = [], 0
            for id, effect, indexes, held, stored in decisions:
                given = version.answers.get(id)
                if given is None or effect is Effect.CONFLICT:
                    continue
                if effect is Effect.NEW and indexes[0] == index:
                    report.new += 1
                elif effect is Effect.CHANGED and indexes[0] == index:
                    changed.append((id, held.verdict, given.verdict))
                elif given.is_given:
                    is_same = given.verdict == (stored or held).verdict
                    report.unchanged += is_same
                    report.older += not is_same
                else:
                    taken_back += effect is Effect.TAKEN_BACK
            texts = sentences_by_id(study, (id for id, _, _ in changed))
            report.changes += [Change(name, texts[id].text, *both) for id, *both in changed]
            if name not in report.evaluators:
                report.evaluators.append(name)
                report.missing += count_missing(study, work.evaluator_id, part.sentence_ids)
            if taken_back:
                merged.notes.append(
                    f"{version.source}: {name} took back {counted(taken_back, 'label')} and gave "
                    f"no other. A blank never replaces a label, so {THE_STUDY} keeps its own."
                )
        if late := sum(each.effect is Effect.AFTER_FEEDBACK for each in decisions):
            merged.notes.append(
                f"{name} changed {counted(late, 'label')} that their feedback had already shown. "
                f"Such a change is not blind, so {THE_STUDY} keeps the earlier label."
            )
        touched = {id for part in parts for id in part.sentence_ids}
        merged.missing += count_missing(study, work.evaluator_id, touched)


def _copies(matched: MatchedPart) -> Iterator[str]:
    """Notes on the sentences that a table lists under several ids, and the study holds once."""
    if len(set(matched.sentence_ids)) < len(matched.rows):
        items: dict[int, str] = {}
        for id, row in zip(matched.sentence_ids, matched.rows, strict=True):
            if items.setdefault(id, row.item) != row.item:
                yield f"{row.place}, repeats an earlier row's sentence; the later label counts."
