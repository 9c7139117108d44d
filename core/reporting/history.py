"""The history of imports and merges, in words."""

from datetime import datetime
from pathlib import PureWindowsPath

from core.records.history import EntryKind, HistoryEntry, Undone
from core.records.wording import counted, listed


def when(entry: HistoryEntry) -> str:
    return (
        f"{datetime.fromisoformat(entry.made_at).astimezone():%Y-%m-%d %H:%M}"
        if entry.made_at
        else ""
    )


def file_names(entry: HistoryEntry) -> str:
    # The study may come from another system, and this kind of path knows both separators.
    names = (PureWindowsPath(file).name.encode(errors="replace").decode() for file in entry.files)
    return listed(names, most=3) or "everything before the upgrade"


def what_it_did(entry: HistoryEntry) -> str:
    is_merge = entry.kind is EntryKind.MERGE
    counts = {
        "judgment": entry.judgments,
        "new sentence" if is_merge else "document": entry.documents,
        "update": entry.updates,
    }
    parts = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    return parts or ("nothing new" if entry.can_be_undone else "not recorded")


def title(entry: HistoryEntry) -> str:
    return f"{entry.kind} {entry.number} ({file_names(entry)})"


def effects(undone: Undone) -> list[str]:
    """What undoing does, in sentences that serve both before it and after."""
    is_merge = undone.entry.kind is EntryKind.MERGE
    return _merge_effects(undone) if is_merge else _import_effects(undone)


def _merge_effects(undone: Undone) -> list[str]:
    lines = [f"Judgments withdrawn: {undone.judgments:,}. Any that they replaced count again."]
    if undone.reinstated:
        lines.append(f"Judgments that later merges now supply: {undone.reinstated:,}.")
    if undone.evaluators:
        lines.append(f"Evaluators left with nothing, and removed: {listed(undone.evaluators)}.")
    if undone.models:
        lines.append(f"Models that came with it, removed: {listed(undone.models)}.")
    if undone.documents:
        lines.append(f"Sentences that only merges had added, removed: {undone.documents:,}.")
    if undone.rulings:
        lines.append(
            f"Rulings on sentences with no judgment left: {undone.rulings:,}. "
            "They return if those are judged again."
        )
    if undone.conflicts:
        lines.append(
            f"Answers of later merges that conflict without it: {undone.conflicts:,}. "
            "Each stays counted, or set aside, as it was."
        )
    return lines


def _import_effects(undone: Undone) -> list[str]:
    lines = [f"Documents removed, with their predictions: {undone.documents:,}."]
    if undone.debates:
        lines.append(f"Debates removed: {undone.debates:,}.")
    if undone.models:
        lines.append(f"Models left with no predictions, and removed: {listed(undone.models)}.")
    if undone.updates:
        lines.append(f"Updates to earlier documents and debates reverted: {undone.updates:,}.")
    return lines
