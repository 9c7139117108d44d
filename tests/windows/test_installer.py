"""One life of the installer under Wine, in order: an upgrade, some use, and its removal."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

import build_installer
from core.coding.rounds.labelling import open_block
from core.sample import NEWCOMER
from core.study.file import Study
from tests.conftest import PROJECT, give_up
from tests.judged import first_answers
from tests.windows.wine import Wine

pytestmark = pytest.mark.installer

FOLDER = r"C:\Zoë & Co\Aisle"
PYTHON = rf"{FOLDER}\runtime\python.exe"
LONG_PATH = ";".join(rf"%SystemDrive%\tools\number {n}" for n in range(120))
STALE = rf"{FOLDER}\runtime\Lib\site-packages\core\stale.py"
OWN_STUDIES = [rf"{FOLDER}\mine.aisle", rf"{FOLDER}\runtime\Lib\site-packages\core\mine.aisle"]

RUN_THERE = [
    "tests/core/base",
    "tests/core/study/test_file.py",
    "tests/core/study/test_main_file.py",
    "tests/core/study/test_upgrade.py",
    "tests/core/models/encoder/test_network.py",
    "tests/annotator/cli/test_on_windows.py",
    "tests/annotator/window/test_shell.py::test_a_job_can_be_cancelled_and_leaves_nothing",
    "tests/annotator/window/test_shell.py::test_the_window_follows_what_another_program_writes",
    "tests/whole/test_nothing_is_lost.py",
]
"""The tests of files, locks and processes, and of the encoders' library on a tiny model."""

IMPORT_EVERYTHING = """
import importlib, json, pkgutil, sqlite3, keyring, annotator, core
for top in (annotator, core):
    for module in pkgutil.walk_packages(top.__path__, top.__name__ + "."):
        importlib.import_module(module.name)
import ctranslate2, huggingface_hub.file_download, pyreadstat, tokenizers
import matplotlib.backends.backend_pdf, matplotlib.backends.backend_svg
keyring.set_password("Aisle's tests", "address", "key")
print(json.dumps([sqlite3.sqlite_version_info, keyring.get_password("Aisle's tests", "address")]))
"""


@pytest.fixture(scope="module")
def installer(tmp_path_factory):
    if lacking := [it for it in ("makensis", "micromamba", "wine") if not shutil.which(it)]:
        give_up(f"the installer's tests need {lacking}")
    named = os.environ.get("AISLE_INSTALLER")
    return Path(named or build_installer.build(tmp_path_factory.mktemp("dist"), "zlib")).resolve()


@pytest.fixture(scope="module")
def wine(installer, tmp_path_factory):
    """Aisle is installed over an earlier one, in whose folder the user has saved studies."""
    folder = tmp_path_factory.mktemp("wine")
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp"]
    with subprocess.Popen([*screen, "-noreset"], stdout=subprocess.PIPE, text=True) as server:
        wine = Wine(folder, f":{server.stdout.readline().strip()}")
        try:
            wine.boot()
            path = ("/v", "Path", "/t", "REG_EXPAND_SZ", "/d", LONG_PATH)
            wine.run("reg", "add", r"HKCU\Environment", "/f", *path)
            # NSIS takes the rest of the line as the folder, and allows no quotation marks.
            wine.run(earlier_installer(folder), "/S", *f"/D={FOLDER}".split())
            assert wine.path(STALE).exists()
            for study in OWN_STUDIES:
                wine.path(study).write_text("mine")
            wine.run(installer, "/S", seconds=900)
            yield wine
        finally:
            wine.stop()
            server.terminate()
    shutil.rmtree(folder)


def earlier_installer(folder):
    stale = folder / "earlier" / STALE.removeprefix(f"{FOLDER}\\").replace("\\", "/")
    stale.parent.mkdir(parents=True)
    stale.touch()
    build_installer.write_icon(folder / "earlier" / "aisle.ico")
    build_installer.pack(folder / "earlier", "0.0", "zlib", folder / "earlier.exe")
    return folder / "earlier.exe"


def registry(wine):
    """The user's part of it, as text."""
    wine.run("reg", "export", "HKCU", r"C:\user.reg", "/y")
    return wine.path(r"C:\user.reg").read_text("utf-16")


def user_path(wine):
    """Its value, and whether `%NAME%` is still expanded in it."""
    entry = registry(wine).partition("\\Environment]")[2].partition('"Path"=hex(2):')[2]
    digits = entry.replace("\\\n", "").partition("\n")[0].replace(",", "")
    return bytes.fromhex(digits).decode("utf-16-le").rstrip("\0")


def shortcuts(wine):
    return list(wine.drive.glob("users/*/AppData/Roaming/**/Start Menu/Programs/Aisle.lnk"))


def until(is_so, seconds=180):
    deadline = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.5)


def opened(wine, file, title):
    """Open it as a double click does, and return the window."""
    wine.double_click(file)
    window = wine.xdotool("search", "--sync", "--onlyvisible", "--name", title)
    wine.xdotool("windowfocus", "--sync", window)
    return window


def kill(wine, window):
    """Only the window's own process. Its helpers must then end by themselves."""
    os.kill(int(wine.xdotool("getwindowpid", window)), signal.SIGKILL)
    until(lambda: "pythonw" not in wine.run("wmic", "process", "get", "name").replace("\0", ""))


def test_it_is_under_250_mb_and_leaves_nothing_of_the_earlier_install(installer, wine):
    assert installer.stat().st_size < 250e6
    assert not wine.path(STALE).exists()
    assert user_path(wine) == rf"{LONG_PATH};{FOLDER}\bin"


def test_the_command_is_found_in_the_folder_that_was_added_to_the_path(wine):
    added = user_path(wine).rpartition(";")[2]  # Wine itself passes over so long a PATH

    assert wine.run("cmd", "/c", "aisle --version", WINEPATH=added).startswith("Aisle, version")


def test_every_module_is_compiled_and_imports_and_sqlite_is_mended(wine):
    sources = list(wine.path(rf"{FOLDER}\runtime\Lib").rglob("*.py"))
    assert len(sources) > 3000
    assert [it for it in sources if not any(it.parent.glob(f"__pycache__/{it.stem}.*.pyc"))] == []

    printed = wine.run(PYTHON, "-I", "-c", IMPORT_EVERYTHING)

    sqlite, key = json.loads(printed.splitlines()[-1])
    assert (sqlite >= [3, 51, 3], key) == (True, "key")


def test_every_bundled_package_has_its_licence(wine):
    licences = wine.path(rf"{FOLDER}\Licences.txt").read_text("utf-8")
    listed = set(re.findall(r"^={80}\n(\S+) ", re.sub("[-.]", "_", licences.lower()), re.MULTILINE))
    packages = wine.path(rf"{FOLDER}\runtime\Lib\site-packages").glob("*.dist-info")

    assert {it.name.partition("-")[0].lower().replace(".", "_") for it in packages} | {
        "python",
        "openssl",
    } <= listed
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in licences


def test_a_label_in_the_sample_survives_killing_the_window(installer, wine):
    aisle, sample = rf"{FOLDER}\bin\aisle.exe", wine.drive / "R&D é.aisle"
    assert "model-labelled" in wine.run(aisle, "demo", sample.name, "--no-window")

    def judgments():  # asked there, since SQLite on Linux can't share a study with Wine's
        return json.loads(wine.run(aisle, "status", sample.name, "--json"))["judgments"]

    def is_labelled():  # keys are lost until the page has the focus
        wine.xdotool("key", "--delay", "300", "ctrl+3", "Return", "Escape", "Left", "3")
        return judgments() > at_first

    at_first = judgments()
    window = opened(wine, sample, "aisle .+ Aisle")
    until(is_labelled)
    wine.run(installer, "/S", status=2)  # not while Aisle is running
    kill(wine, window)

    assert judgments() > at_first
    with Study(sample) as study:
        answers = first_answers(open_block(study, NEWCOMER))
    assert [it.verdict for it in answers if it.is_given] == ["negative"]


def test_the_shortcut_opens_the_window(wine):
    [shortcut] = shortcuts(wine)

    kill(wine, opened(wine, shortcut, "^Aisle$"))


def test_a_packet_opens_by_its_type_and_a_damaged_one_opens_the_window_too(wine):
    damaged = wine.drive / "Ann.aisle-packet"
    damaged.write_text("not a packet " * 20)

    kill(wine, opened(wine, damaged, "^Aisle$"))


def test_files_locks_and_processes_behave(wine):
    folder = wine.drive / "checks"
    shutil.copytree(PROJECT / "tests", folder / "tests", ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(PROJECT / "pyproject.toml", folder)
    build_installer.install_wheels(folder / "tools", "hypothesis", "pytest", "pytest-qt")

    pytest_there = PYTHON, "-m", "pytest", "-m", "not installer", "--tb=short"
    printed = wine.run(
        *pytest_there,
        r"--basetemp=C:\Zoë's 中",
        *RUN_THERE,
        cwd=folder,
        seconds=1500,
        PYTHONPATH=r"C:\checks\tools",
        PYTHONDONTWRITEBYTECODE="1",  # pytest would leave its own in the install
        AISLE_KILLS="2",
    )

    assert re.search(r"test_nothing_is_lost.py \.{5}", printed), printed


def test_uninstalling_leaves_the_users_studies_and_nothing_else(wine):
    assert "Aisle.Study" in registry(wine)

    wine.run(rf"{FOLDER}\Uninstall.exe", "/S")
    until(lambda: r"Uninstall\Aisle" not in registry(wine))  # it goes on in a copy of itself

    left = {it for it in wine.path(FOLDER).rglob("*") if it.is_file()}
    assert left == set(map(wine.path, OWN_STUDIES))
    assert (user_path(wine), shortcuts(wine)) == (LONG_PATH, [])
    assert not any(
        it in registry(wine) for it in ("Aisle.Study", "Aisle.Packet", r"Classes\.aisle")
    )
