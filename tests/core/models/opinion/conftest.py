import pytest


@pytest.fixture(autouse=True)
def _no_wordnet(monkeypatch):
    monkeypatch.delenv("NLTK_DATA", raising=False)
