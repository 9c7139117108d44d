"""Every prediction and verdict of a format 1 study is there after its upgrade."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from core.models.store.runs import current_runs
from core.study.file import Study

EVALUATED = "JOIN current_runs r ON r.id = run_id AND purpose = 'evaluation'"
BEFORE_AND_AFTER = [
    ("SELECT *, 'label' FROM predictions", "SELECT * FROM predictions"),
    *((f"SELECT * FROM {view}",) * 2 for view in ("article_predictions", "lexicon")),
    (
        "SELECT * FROM verdicts",
        f"""SELECT sentence_id, iif(task = 'polarity', 'polarity-', '') || model, label, confidence
            FROM sentence_predictions {EVALUATED}""",
    ),
    (
        "SELECT * FROM document_verdicts",
        f"SELECT document_id, model, label, confidence FROM document_predictions {EVALUATED}",
    ),
    (
        "SELECT label, cue, weight FROM cue_weights",
        """SELECT kept.key, cue.key, cue.value FROM learned_values kept, json_each(kept.value) cue
           WHERE kept.key != 'edition'""",
    ),
]


def test_nothing_that_the_models_said_is_lost(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("format-1") / "study.aisle", tmp_path))
    with closing(sqlite3.connect(path)) as old:
        before = [set(old.execute(sql)) for sql, _ in BEFORE_AND_AFTER]

    with Study(path) as study:
        after = [set(map(tuple, study.rows(sql))) for _, sql in BEFORE_AND_AFTER]
        main = {run.model.task for run in current_runs(study) if run.is_main}

    assert all(before)
    assert after == before
    assert main == {"sentences", "documents", "words", "stance"}
