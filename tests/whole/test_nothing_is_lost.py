import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import pytest

from core.base.errors import Refusal
from core.coding.rounds.labelling import open_block
from core.study.file import Study
from tests.core.study.test_upgrade import FORMAT_1, dump
from tests.whole import steps

needs_posix = pytest.mark.skipif(
    sys.platform == "win32", reason="Windows has no limit on a file's size, and no read-only folder"
)

KILLS = int(os.environ.get("AISLE_KILLS", 15))
"""Of each step."""
BULK_STEPS = [steps.importing, steps.merging, steps.predicting, *steps.BEFORE]


@pytest.fixture
def fresh(built_sample, tmp_path):
    """Makes a new copy of the sample, beside the files that the steps read."""
    steps.write_inputs(tmp_path)
    names = (tmp_path / f"{number}.aisle" for number in range(1000))

    @cache
    def ready_for(step):
        path = Path(shutil.copy(built_sample, next(names)))
        with Study(path) as study:
            for earlier in steps.BEFORE.get(step, ()):
                earlier(study, None)
        return path

    return lambda step=None: Path(shutil.copy(ready_for(step), next(names)))


def duration(step, path):
    process, pipe = steps.start(step, path)
    began = time.monotonic()
    assert not any(isinstance(it, Refusal) for it in steps.reports(process, pipe))
    assert process.exitcode == 0
    return time.monotonic() - began


def killed(step, path, after):
    process, pipe = steps.start(step, path)
    time.sleep(after)
    process.kill()
    return steps.reports(process, pipe)


def labels_in(path):
    with Study(path) as study:
        return open_block(study, "You").done


@pytest.mark.slow
@pytest.mark.parametrize("step", BULK_STEPS)
def test_a_killed_step_leaves_all_of_itself_or_none(fresh, step):
    finished, chance = fresh(step), random.Random(7)
    seconds = duration(step, finished)
    none, everything = steps.as_a_user_sees(fresh(step)), steps.as_a_user_sees(finished)
    assert none != everything

    for _ in range(KILLS):
        path = fresh(step)
        killed(step, path, after=chance.uniform(0, seconds))
        assert steps.as_a_user_sees(path) in (none, everything)

    duration(step, path)
    assert steps.as_a_user_sees(path) == everything


def with_an_old_study(path, version=1):
    old = FORMAT_1.with_name(f"format-{version}") / "study.aisle"
    return path, Path(shutil.copy(old, steps.older_beside(path)))


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_a_killed_upgrade_leaves_the_old_study_or_the_new_one_with_its_backup(fresh, version):
    path, finished = with_an_old_study(fresh(), version)
    as_it_was = dump(finished)
    seconds, chance = duration(steps.upgrading, path), random.Random(7)
    everything = steps.as_a_user_sees(finished)

    for _ in range(KILLS):
        path, old = with_an_old_study(fresh(), version)
        killed(steps.upgrading, path, after=chance.uniform(0, seconds))

        assert dump(old) == as_it_was or dump(f"{old}.format-{version}.bak") == as_it_was
        assert steps.as_a_user_sees(old) == everything


@pytest.mark.slow
@needs_posix
def test_an_upgrade_that_runs_out_of_disk_says_so_and_leaves_the_old_study(fresh):
    path, old = with_an_old_study(fresh())
    as_it_was = dump(old)

    (refusal,) = steps.reports(*steps.start(steps.upgrading, path, most_bytes=60_000))

    assert "full" in str(refusal)
    assert dump(old) == as_it_was


@pytest.mark.slow
def test_killed_labelling_keeps_every_label_that_it_showed_as_saved(fresh):
    seconds, chance = duration(steps.labelling, fresh()), random.Random(7)

    for _ in range(KILLS):
        path = fresh()
        shown = len(killed(steps.labelling, path, after=chance.uniform(0, seconds)))
        assert labels_in(path) in (shown, shown + 1)


@pytest.mark.slow
@pytest.mark.parametrize("step", BULK_STEPS)
@needs_posix
def test_a_step_that_runs_out_of_disk_says_so_and_leaves_none_of_itself(fresh, step):
    path = fresh(step)

    (refusal,) = steps.reports(*steps.start(step, path, most_bytes=60_000))

    assert "full" in str(refusal)
    assert steps.as_a_user_sees(path) == steps.as_a_user_sees(fresh(step))


@pytest.mark.slow
@needs_posix
def test_labelling_that_runs_out_of_disk_keeps_what_it_showed_as_saved(fresh):
    path = fresh()

    *shown, refusal = steps.reports(*steps.start(steps.labelling, path, most_bytes=60_000))

    assert "full" in str(refusal)
    assert labels_in(path) == len(shown) > 0


@needs_posix
def test_a_study_in_a_read_only_folder_can_be_read_and_a_write_is_refused(built_sample):
    as_an_ordinary_user = """
import os, sys
from pathlib import Path
from core.base.errors import Refusal
from core.study.file import Study
from core.status import status

if os.geteuid() == 0:  # whom no permission stops
    os.setuid(65534)
with Study(Path(sys.argv[1])) as study:
    print(status(study).contents.debates, "debates")
    try:
        study.set_setting("a", "b")
    except Refusal as refusal:
        print(refusal)
"""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(built_sample, folder))
        path.chmod(0o666)
        path.parent.chmod(0o555)
        said = subprocess.check_output([sys.executable, "-c", as_an_ordinary_user, path], text=True)

        assert "8 debates" in said
        assert "Copy it to a folder that you can write to" in said
        assert list(path.parent.iterdir()) == [path]
