import pytest

from tests.core.models.review import made_up


@pytest.fixture
def study(study):
    made_up.add_text(study)
    made_up.add_judgments(study)
    made_up.predict(study)
    return study
