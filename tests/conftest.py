import os
import shutil
import threading
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

from annotator.window import launch
from core import downloading
from core.base.errors import Refusal
from core.models.encoder.base import PRETRAINED
from core.sample import build_sample
from core.studies import create_study
from tests.core.models.chat.servers import StandIn

os.environ["QT_QPA_PLATFORM"] = "offscreen"
launch.show_fonts_to_offscreen_qt()

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

PROJECT = Path(__file__).parent.parent

# Without its system libraries Qt can't even be imported, but all else can still be tested.
QT_IS_LACKING = None if os.environ.get("AISLE_SKIP_NOTHING") else launch.missing_display()
collect_ignore = ["annotator/window"] if QT_IS_LACKING else []


def pytest_addoption(pluginmanager):
    if QT_IS_LACKING:
        pluginmanager.set_blocked("pytest-qt")


def pytest_terminal_summary(terminalreporter):
    if QT_IS_LACKING:
        terminalreporter.write_line(f"The window's tests were left out. {QT_IS_LACKING}")


def give_up(reason):
    (pytest.fail if os.environ.get("AISLE_SKIP_NOTHING") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora, which are not ours to ship."""
    folder = Path(os.environ.get("AISLE_TEST_DATA", PROJECT.parent / "shared" / "data"))
    if not folder.is_dir():
        give_up(f"the real corpora are not in {folder}; set AISLE_TEST_DATA")
    return folder.resolve()


@pytest.fixture(scope="session")
def fetched_encoders(tmp_path_factory):
    """A home with both real encoders, from the hub. For slow tests only."""
    folder = tmp_path_factory.mktemp("fetched")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AISLE_HOME", str(folder))
        try:
            for model in PRETRAINED.values():
                downloading.fetch_encoder(model)
        except Refusal as refusal:
            give_up(refusal.message)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def encoders(fetched_encoders, _own_home):
    """Both are ready in the test's own home."""
    for name, model in PRETRAINED.items():
        model.folder.symlink_to(fetched_encoders / name)


@pytest.fixture
def pytorch():
    if not all(map(find_spec, ("torch", "transformers", "peft"))):
        give_up("PyTorch is not installed; run `make torch`")


@pytest.fixture
def server():
    """A stand-in for a language model, on 127.0.0.1."""
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def study(tmp_path):
    with create_study(tmp_path / "test.aisle") as empty:
        yield empty


@pytest.fixture(scope="session")
def built_sample(tmp_path_factory):
    """Shared, so never written to."""
    path = tmp_path_factory.mktemp("sample") / "sample.aisle"
    build_sample(path)
    return path


@pytest.fixture
def sample(built_sample, tmp_path):
    """The path of a sample study of the test's own."""
    return Path(shutil.copy(built_sample, tmp_path))


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    """Keep downloads, logs and the window's memory out of the developer's folders."""
    monkeypatch.setenv("AISLE_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(autouse=True)
def _no_leaked_threads():
    before = set(threading.enumerate())
    yield
    started = set(threading.enumerate()) - before
    for thread in started:
        thread.join(timeout=2)
    assert [thread.name for thread in started if thread.is_alive()] == []
