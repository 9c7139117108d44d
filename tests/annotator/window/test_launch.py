import os
import shutil
import subprocess
import sys
import time

import pytest
from PySide6.QtGui import QImage

from annotator.window import launch
from core.coding.packets.sending import write_packets
from core.coding.rounds.labelling import open_packet
from tests.annotator.cli.running import run
from tests.conftest import PROJECT, give_up
from tests.judged import first_answers, judged_round

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="displays are X11's concern")


@pytest.fixture
def no_display(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def virtual_screen(no_display, monkeypatch):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        give_up("the real window needs Xvfb and xdotool")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x720x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield
        server.terminate()


def test_without_a_display_open_says_so(no_display, study):
    assert "no display" in run("open", study.path, status=1).stderr


def test_without_a_display_the_demo_saves_a_picture_and_says_how_to_open_it(sample, no_display):
    result = run("demo", sample)
    picture = sample.with_name("sample.aisle.png")
    assert QImage(str(picture)).width() >= 1280
    assert str(picture) in result.stderr
    assert f'aisle open "{sample}"' in result.stderr


def test_a_missing_library_is_named_by_its_package(no_display, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(launch, "_loads", lambda library: library != "libxcb-cursor.so.0")

    assert launch.missing_display().endswith("sudo apt install libxcb-cursor0")


def test_ci_installs_every_library_that_the_window_asks_for():
    installed = (PROJECT / ".ci" / "system-packages").read_text().split()

    assert set((launch.QT_LIBRARIES | launch.X11_LIBRARIES).values()) <= set(installed)


def xdotool(*arguments):
    return subprocess.check_output(["xdotool", *arguments], text=True, timeout=120).strip()


def type_into_packet(packet, first_key, *keys):
    """Open it in the real window, press the keys and quit. Return its answers."""

    def answers():
        with open_packet(packet) as labelling:
            return first_answers(labelling)

    command = [sys.executable, "-m", "annotator", "open", os.fspath(packet)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as aisle:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "Ann")
            xdotool("windowfocus", "--sync", window)
            deadline = time.monotonic() + 60
            while not answers()[0].is_given and time.monotonic() < deadline:  # until it has focus
                xdotool("key", "Escape", "Left", first_key, "sleep", "0.3")
            xdotool("key", *keys, "ctrl+q")
            _, warnings = aisle.communicate(timeout=60)
        finally:
            aisle.kill()
    assert (aisle.returncode, warnings) == (0, "")
    return answers()


def test_the_real_window_takes_real_keys_and_quits_cleanly(virtual_screen, study, tmp_path):
    judged_round(study, {"Ann": "???", "Bo": "???"})

    answers = type_into_packet(write_packets(study, tmp_path).packets[0].path, "3")

    assert [answer.verdict for answer in answers] == ["negative", "", ""]


@pytest.mark.slow
def test_a_french_number_row_and_keypad_give_labels(virtual_screen, study, tmp_path):
    if not shutil.which("setxkbmap"):
        give_up("another keyboard layout needs setxkbmap")
    subprocess.run(["setxkbmap", "fr"], check=True)
    judged_round(study, {"Ann": "?????????"})
    number_row, keypad = ["eacute", "minus", "agrave", "shift+apostrophe"], ["KP_End", "KP_5"]
    note = ["n", "eacute", "Return"]
    held = ["keydown", "egrave", "sleep", "1.2", "keyup", "egrave", "key"]

    packet = write_packets(study, tmp_path).packets[0].path
    answers = type_into_packet(packet, "quotedbl", *number_row, *note, *keypad, *held)

    assert [answer.verdict for answer in answers] == [
        *("negative", "positive", "undetermined", "not a sentence", "neutral"),
        *("fact", "mixed", "uncertain", ""),
    ]
    assert answers[5].note == "é"
