"""Key evaluators' names without invisible characters, and `7.0` as `7`."""

import re

import sqlite_utils


def upgrade(database: sqlite_utils.Database) -> None:
    for (key,) in database.execute("SELECT key FROM evaluator_names").fetchall():
        visible = re.sub("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]", "", key)
        plain = re.sub(r"^(\d+)\.0$", r"\1", " ".join(visible.split()).rstrip(".")) or key
        # Two evaluators whose names now have one key stay two, since each has judgments.
        database.execute("UPDATE OR IGNORE evaluator_names SET key = ? WHERE key = ?", [plain, key])
