"""The study file."""

import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib.resources import files
from pathlib import Path
from typing import Self

from core.records.errors import Refusal
from core.records.presets import DEFAULT_CODEBOOK
from core.study.codebook import store_codebook
from core.study.database import Database, Format
from core.study.wal_keeper import wal_kept
from core.system.files import replacing

STUDY_SUFFIX = ".aisle"


class Study(Database):
    format = Format(
        "study", int.from_bytes(b"AiSt"), version=2, journal_mode="WAL", page_size=16_384
    )

    @staticmethod
    def schema() -> str:
        parts = sorted(files("core.study").joinpath("schema").iterdir(), key=str)
        return "".join(part.read_text(encoding="utf-8") for part in parts)

    @classmethod
    def create(cls, path: Path) -> Self:
        if path.exists():
            raise Refusal(f"{path} already exists. Open it, or choose another name.")
        with replacing(path) as draft, cls._create(draft) as study, study.transaction():
            study.set_setting("uid", uuid.uuid4().hex)
            store_codebook(study, DEFAULT_CODEBOOK)
        return cls(path)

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

    def setting(self, name: str, default: str = "") -> str:
        value = self.value("SELECT value FROM settings WHERE name = ?", [name])
        return default if value is None else str(value)

    def set_setting(self, name: str, value: str) -> None:
        self.execute("INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)", [name, value])
