"""The study file."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from copy import copy
from pathlib import Path
from typing import Self

from core.study.database import Database, Format
from core.study.wal_keeper import wal_kept

STUDY_SUFFIX = ".aisle"


class Study(Database):
    format = Format(
        "study", int.from_bytes(b"AiSt"), version=3, journal_mode="WAL", page_size=16_384
    )

    _chosen_question = 0

    def about(self, question_id: int) -> Self:
        """The same open file, for reading and writing what belongs to one of its questions."""
        study = copy(self)
        study._chosen_question = question_id
        return study

    @property
    def question_id(self) -> int:
        """The question whose judgments, standards and models are meant: by default the first."""
        sql = "SELECT id FROM questions ORDER BY id != ?, position LIMIT 1"
        return int(self.value(sql, [self._chosen_question]))

    @staticmethod
    def schema() -> str:
        """Each subject keeps the SQL of its own tables in its store."""
        parts = sorted(Path(__file__).parents[1].glob("*/store/*.sql"))
        return "".join(part.read_text(encoding="utf-8") for part in parts)

    def wal_kept(self) -> AbstractContextManager[Callable[[], object]]:
        """For a process that shows file dialogs while the study is open."""
        return wal_kept(self.path)

    @property
    def uid(self) -> str:
        """Shared by a study's copies and packets, and by nothing else."""
        return self.setting("uid")

    @property
    def is_sample(self) -> bool:
        """Whatever comes out of the sample is marked as made up."""
        return bool(self.setting("sample"))

    def mark_as_sample(self) -> None:
        self.set_setting("sample", "yes")

    def last_id(self, table: str) -> int:
        """The highest id that a table has ever given, even if that row has since been removed."""
        highest = self.value(f"SELECT coalesce(max(id), 0) FROM {table}")
        return max(int(highest), int(self.setting(f"last_id_of_{table}", "0")))

    def setting(self, name: str, default: str = "") -> str:
        value = self.value("SELECT value FROM settings WHERE name = ?", [name])
        return default if value is None else str(value)

    def set_setting(self, name: str, value: str) -> None:
        self.execute("INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)", [name, value])
