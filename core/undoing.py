"""Taking back an import or a merge."""

from core.base.errors import Refusal
from core.base.progress import Progress, silent
from core.base.wording import counted, listed
from core.coding.merging.merger import StudyAnswers
from core.coding.store.codebook import about_each_question
from core.coding.store.evaluators import evaluator_names, remove_idle_evaluators
from core.coding.store.judgments import current_rulings
from core.coding.store.merged_work import stored_work, withdraw_merge
from core.corpus.store import removal, traits
from core.corpus.store.search import index_headlines
from core.debates.editing import refresh_people
from core.debates.labelling import cut_again, standing_labels
from core.importing import remove_emptied_models
from core.models.store.runs import remove_models
from core.study.file import Study
from core.study.history import EntryKind, HistoryEntry, Undone
from core.study.store.changed_rows import debates_added, documents_changed, put_back
from core.study.store.history import (
    documents_added,
    documents_of_undone_merges,
    history,
    mark_undone,
)


def undo(study: Study, number: int | None = None, *, progress: Progress = silent) -> Undone:
    """Take back the entry with this number, or else the last one that stands."""
    with study.transaction():
        entry = _entry(study, number)
        progress("Undoing", 0, 0)
        mark_undone(study, entry.number)
        undone = (_undo_merge if entry.kind is EntryKind.MERGE else _undo_import)(study, entry)
        progress("Undoing", 1, 1)
    return undone


def preview_undo(study: Study, number: int | None = None, *, progress: Progress = silent) -> Undone:
    with study.rehearsal():
        return undo(study, number, progress=progress)


def _entry(study: Study, number: int | None) -> HistoryEntry:
    entries = history(study)
    if number is None:
        number = max((entry.number for entry in entries if not entry.is_undone), default=None)
        if number is None:
            raise Refusal(f"{study.path} has no import or merge to undo.")
    entry = next((entry for entry in entries if entry.number == number), None)
    if entry is None:
        length = counted(len(entries), "entry", "entries")
        raise Refusal(f"The history of {study.path} has no number {number}. It has {length}.")
    title = f"{entry.kind.capitalize()} {number}"
    if entry.is_undone:
        raise Refusal(f"{title} has already been undone. To have it back, {entry.kind} it again.")
    if not entry.can_be_undone:
        raise Refusal(
            f"{title} can't be undone. It was made by an earlier version of Aisle, which kept no "
            "record of what it added."
        )
    return entry


def _undo_merge(study: Study, entry: HistoryEntry) -> Undone:
    team, rulings = evaluator_names(study), _ruled(study)
    withdrawn = withdraw_merge(study, entry.number)

    stored = stored_work(study)
    later = [each for each in stored if each.number > entry.number]
    answers = StudyAnswers(study, stored, {each.work.evaluator_id for each in later})
    weighed = [answers.weigh_again(each) for each in later]

    models = remove_models(study, lambda run: run.settings.get("merge") == entry.number)
    loose = set(documents_of_undone_merges(study)) - removal.documents_in_use(study)
    removal.remove(study, loose)
    remove_idle_evaluators(study)
    return Undone(
        entry,
        documents=len(loose),
        judgments=withdrawn,
        reinstated=sum(added for added, _ in weighed),
        conflicts=sum(conflicts for _, conflicts in weighed),
        evaluators=tuple(team[id] for id in sorted(team.keys() - evaluator_names(study).keys())),
        models=models,
        rulings=len(rulings - _ruled(study)),
    )


def _undo_import(study: Study, entry: HistoryEntry) -> Undone:
    documents, debates = documents_added(study, entry.number), debates_added(study, entry.number)
    if entered := removal.entered_about(study, documents, debates):
        lasting = [noun for noun in entered if noun in removal.LASTING]
        things = listed(counted(entered[noun], noun) for noun in lasting or entered)
        advice = (
            "Such work can't be taken back. To do without these documents, start a new study."
            if lasting
            else "Take those back first: undo their merge, discard their round, or clear or "
            "withdraw them on Review, in every scenario."
        )
        raise Refusal(
            f"Import {entry.number} can't be undone, because work depends on its documents: "
            f"{things}. {advice}"
        )
    removal.remove(study, documents, debates)
    retitled = documents_changed(study, entry.number)
    labelled = {debate for debate, _ in standing_labels(study)}
    updates = put_back(study, entry.number)
    cut_again(study, labelled)
    index_headlines(study, retitled)
    traits.follow_chosen_language(study, only=set(retitled))
    refresh_people(study)
    return Undone(
        entry,
        documents=len(documents),
        debates=len(debates),
        updates=updates,
        models=remove_emptied_models(study),
    )


def _ruled(study: Study) -> set[tuple[int, int]]:
    return {(id, it.question_id) for it in about_each_question(study) for id in current_rulings(it)}
