import pytest

from core.debates.whatif.editor import ScenarioEditor
from tests.core.debates.whatif.ferries import add_debates, run_model


@pytest.fixture
def editor(study):
    add_debates(study)
    run_model(study)
    editor = ScenarioEditor(study, "031")
    editor.mark_opened("031")
    return editor
