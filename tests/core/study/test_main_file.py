"""People copy a study without the log beside it, so what they enter must reach the main file."""

import subprocess
import sys
import time

from core.study.file import Study


def setting_in_main_file(study, name):
    """Copied by another process, since closing a handle here would drop SQLite's locks."""
    copy = study.path.with_name("copy.aisle")
    code = "import shutil, sys; shutil.copy(*sys.argv[1:])"
    subprocess.run([sys.executable, "-S", "-c", code, study.path, copy], check=True)
    with Study(copy) as opened:
        return opened.setting(name)


def test_a_write_reaches_the_main_file_at_once(study):
    study.set_setting("newest", "label")

    assert setting_in_main_file(study, "newest") == "label"


def test_a_write_that_a_reader_held_back_reaches_it_while_the_window_is_idle(study):
    with study.wal_kept() as wait_for_keeper, Study(study.path) as reader:
        wait_for_keeper()
        reader.execute("BEGIN")
        reader.setting("uid")
        study.set_setting("newest", "label")
        assert setting_in_main_file(study, "newest") == ""
        reader.execute("COMMIT")

        give_up = time.monotonic() + 30
        while not setting_in_main_file(study, "newest") and time.monotonic() < give_up:
            time.sleep(0.2)

        assert setting_in_main_file(study, "newest") == "label"
