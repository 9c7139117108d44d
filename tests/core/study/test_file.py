import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from core.base.errors import Cancelled, Refusal
from core.base.files import exporting
from core.models.runs import READ_BY_MODELS, Model, Task
from core.models.scoring.evaluations import Evaluation, Measurement, Remark, Subject
from core.models.store.evaluations import store_evaluation, stored_evaluations
from core.models.store.runs import current_run, new_runs
from core.models.store.staleness import current_marks
from core.statistics.estimates import Estimate
from core.studies import create_study, open_or_create
from core.study import database
from core.study.file import Study
from tests.judged import judge, judged_round


def newer(path):
    with create_study(path) as study:
        study.execute(f"PRAGMA user_version = {Study.format.version + 1}")


def foreign(path):
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE recipes (name)")


def truncated(path):
    create_study(path).close()
    path.write_bytes(path.read_bytes()[:6000])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer, "newer Aisle"),
        (foreign, "not an Aisle study"),
        (truncated, "damaged"),
        (lambda path: path.write_text("id,text\n" * 50), "not a file that Aisle made"),
        (lambda path: path.touch(), "not an Aisle study"),
    ],
)
def test_a_file_that_is_not_ours_to_read_is_refused_by_name_and_left_untouched(
    tmp_path, make, cause
):
    path = tmp_path / "odd.aisle"
    make(path)
    before = path.read_bytes()

    with pytest.raises(Refusal, match=f"odd.aisle.*{cause}"):
        Study(path)

    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_study_can_have_any_name(tmp_path):
    path = tmp_path / "100% #1 é & co.aisle"
    with create_study(path) as study:
        uid = study.uid

    with Study(path) as study:
        assert study.uid == uid
    assert list(tmp_path.iterdir()) == [path]


def test_creating_a_study_never_replaces_one(study):
    with pytest.raises(Refusal, match="already exists"):
        create_study(study.path)


def test_a_study_made_for_work_that_fails_is_not_left_behind(tmp_path):
    with pytest.raises(Refusal), open_or_create(tmp_path / "new.aisle"):
        raise Refusal("bad input")

    assert list(tmp_path.iterdir()) == []


def test_a_transaction_that_fails_writes_nothing(study):
    def write_and_fail():
        with study.transaction():
            study.set_setting("a", "1")
            with study.transaction():
                study.set_setting("b", "2")
            raise Cancelled

    with pytest.raises(Cancelled):
        write_and_fail()

    assert (study.setting("a"), study.setting("b")) == ("", "")


def test_a_second_writer_is_told_to_wait_and_can_still_read(study, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0)
    with Study(study.path) as second, study.transaction():
        study.set_setting("a", "1")

        assert second.setting("a") == ""
        with pytest.raises(Refusal, match="another window or command"):
            second.set_setting("a", "2")


def test_a_copy_of_an_open_study_has_its_newest_rows(study, tmp_path):
    study.set_setting("newest", "row")

    study.save_copy(tmp_path / "copy.aisle")

    with Study(tmp_path / "copy.aisle") as copy:
        assert copy.setting("newest") == "row"


@pytest.mark.parametrize("ending", ["", "-wal", "-shm"])
def test_an_export_onto_the_study_is_refused_and_later_work_is_kept(study, ending):
    with (
        pytest.raises(Refusal, match="would be lost"),
        exporting(study.path.with_suffix(f".aisle{ending}")),
    ):
        pass

    # Had the check dropped our locks, this visitor would remove the log that we write to.
    visit = (
        "import sqlite3, sys; study = sqlite3.connect(sys.argv[1]);"
        "print(*study.execute('SELECT * FROM settings')); study.close()"
    )
    subprocess.run([sys.executable, "-c", visit, study.path], check=True, capture_output=True)
    study.set_setting("later", "work")
    assert b"later" in subprocess.check_output([sys.executable, "-c", visit, study.path])


def test_an_export_that_fails_leaves_the_old_file(tmp_path):
    path = tmp_path / "gold.csv"
    path.write_text("old")

    def write_half():
        with exporting(path) as draft:
            draft.write_text("ne")
            raise OSError(28, "No space left on device")

    with pytest.raises(Refusal, match=r"gold\.csv.*No space"):
        write_half()

    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_run_is_seen_only_once_it_is_whole_and_is_stale_after_new_labels(study):
    (sentence,) = judged_round(study, {"Ann": "?", "Bo": "?"})
    with new_runs(study) as runs:
        runs.start(Model(Task.SENTENCES, "first"), {})
        assert current_run(study, Task.SENTENCES) is None
    with suppress(Cancelled), new_runs(study) as runs:
        runs.start(Model(Task.SENTENCES, "second"), {}, as_main=True)
        raise Cancelled

    run = current_run(study, Task.SENTENCES)
    assert (run.model.name, run.is_stale) == ("first", False)
    judge(study, "Ann", sentence, "1")
    assert current_run(study, Task.SENTENCES).is_stale


def test_an_evaluation_comes_back_as_it_was_stored(study):
    figures = {"f": Estimate(0.5, (0.4, 0.6)), "g": Estimate(3)}
    remarks = (Remark.WITHOUT_WORDNET,)
    full = Measurement(Subject.MODEL, "tuned", figures, {"standard": "a"}, remarks, "No.", "tuned")
    evaluation = Evaluation(Task.SENTENCES, (full, Measurement(Subject.CLASS, "bare")), {"seed": 1})

    store_evaluation(study, evaluation, current_marks(study, READ_BY_MODELS[Task.SENTENCES]))

    (stored,) = stored_evaluations(study)
    assert (stored.evaluation, stored.is_stale) == (evaluation, False)
