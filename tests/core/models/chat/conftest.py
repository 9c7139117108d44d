import pytest

from core.models.chat import client, coding
from core.models.chat.connection import Connection
from tests.judged import judged_round


@pytest.fixture(autouse=True)
def _brief_pauses(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(client, "_GRACE", 0.05)


@pytest.fixture
def judged(study):
    """Twelve judged sentences. Each article opens with the same unjudged one."""
    return judged_round(study, {"Ann": "111111333333", "Bob": "111113333331"})


@pytest.fixture
def connect(study, server):
    def connect(name="mine", **settings):
        return coding.connect(
            study, name, Connection(**{"url": server.url, "model": "m", **settings})
        )

    return connect
