import pytest

from core.workflows.stance.scenario_editor import ScenarioEditor
from tests.core.workflows.debates.ferries import add_debates, run_model


@pytest.fixture
def editor(study):
    add_debates(study)
    run_model(study)
    return ScenarioEditor(study, "031")
