"""The study file."""

import uuid
from contextlib import AbstractContextManager
from importlib.resources import files
from pathlib import Path
from typing import Self

from core.records.errors import Refusal
from core.study.anchor import anchored
from core.study.database import Database, Format

STUDY_SUFFIX = ".aisle"


class Study(Database):
    format = Format("study", int.from_bytes(b"AiSt"), version=1, journal_mode="WAL")

    @classmethod
    def create(cls, path: Path) -> Self:
        if path.exists():
            raise Refusal(f"{path} already exists. Open it, or choose another name.")
        parts = sorted(files("core.study").joinpath("schema").iterdir(), key=str)
        schema = "".join(part.read_text(encoding="utf-8") for part in parts)
        identity = f"INSERT INTO settings VALUES ('uid', '{uuid.uuid4().hex}')"
        return cls._create(path, schema + identity)

    def anchored(self) -> AbstractContextManager[None]:
        """For a process that shows file dialogs while the study is open."""
        return anchored(self.path)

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

    def setting(self, name: str, default: str = "") -> str:
        value = self.value("SELECT value FROM settings WHERE name = ?", [name])
        return default if value is None else str(value)

    def set_setting(self, name: str, value: str) -> None:
        self.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, value])
