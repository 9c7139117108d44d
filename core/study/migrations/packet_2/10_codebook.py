"""A packet gets the same codebook as a study."""

from importlib.resources import files

import sqlite_utils


def upgrade(database: sqlite_utils.Database) -> None:
    step = files("core.study.migrations.study_2").joinpath("10_codebook.sql")
    database.executescript(step.read_text(encoding="utf-8"))
