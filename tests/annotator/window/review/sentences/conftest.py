import shutil

import pytest

from annotator.window.memory import settings
from core.models.predicting import predict_opinion
from core.studies import create_study
from core.study.file import Study
from tests.core.models.review import made_up


@pytest.fixture(scope="session")
def made_up_study(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "made-up.aisle"
    with create_study(path) as study:
        made_up.add_text(study)
        made_up.add_judgments(study)
        predict_opinion(study)  # a real run gives cues, and then its labels are set by hand
        study.execute_many(
            "UPDATE sentence_predictions SET label = ?, confidence = ? WHERE sentence_id = ?",
            [(label, sure, id) for id, (_, label, sure, _) in made_up.SENTENCES.items()],
        )
    return path


@pytest.fixture
def study(made_up_study, tmp_path):
    with Study(shutil.copyfile(made_up_study, tmp_path / "review.aisle")) as copy:
        yield copy


@pytest.fixture
def review(review):
    """With the details open, as they are wherever there is room."""
    settings().setValue("review/drawer", "DETAILS")
    return review


@pytest.fixture
def shell(review, study):
    return review(study.path)
