"""A packet's codebook changes as a study's does."""

from importlib.resources import files

import sqlite_utils


def upgrade(database: sqlite_utils.Database) -> None:
    step = files("core.study.migrations.study_3").joinpath("70_codebook.sql")
    database.executescript(step.read_text(encoding="utf-8"))
