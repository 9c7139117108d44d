"""The imports and merges that made a study what it is."""

from dataclasses import dataclass
from enum import StrEnum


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
