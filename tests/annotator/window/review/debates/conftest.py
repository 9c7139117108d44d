import pytest

from tests.core.debates.whatif.ferries import add_debates, run_model


@pytest.fixture
def ferries(study):
    add_debates(study)
    run_model(study)
    return study.path


@pytest.fixture
def shell(review, ferries):
    return review(ferries)
