"""The imports and merges that made a study what it is, and what taking one back did, in words."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import PureWindowsPath

from core.base.wording import counted, listed


class EntryKind(StrEnum):
    IMPORT = "import"
    MERGE = "merge"


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    number: int
    kind: EntryKind
    files: tuple[str, ...]
    made_at: str
    """Empty for the imports of a format 1 study, which kept no record of them."""
    documents: int
    judgments: int
    updates: int
    """How many rows about earlier documents, debates and speakers an import wrote."""
    is_undone: bool
    can_be_undone: bool
    """False where a format 1 study does not show what the entry added."""


@dataclass(frozen=True, slots=True)
class Undone:
    """What taking back an entry did."""

    entry: HistoryEntry
    documents: int = 0
    debates: int = 0
    updates: int = 0
    judgments: int = 0
    reinstated: int = 0
    """Answers that later merges had also brought, and that now count as theirs."""
    evaluators: tuple[str, ...] = ()
    """Those who have left the study."""
    models: tuple[str, ...] = ()
    """Those that came in with the merge, and have gone with it."""
    rulings: int = 0
    """Those that lapsed, because their sentences have no judgment left."""
    conflicts: int = 0
    """Answers of later merges that conflict without this one. Each stays as it was decided."""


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
        "new text" if is_merge else "document": entry.documents,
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
        lines.append(f"Texts that only merges had added, removed: {undone.documents:,}.")
    if undone.rulings:
        lines.append(
            f"Rulings with no judgment left: {undone.rulings:,}. "
            "They return if their texts are judged again."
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
