import pytest

from core.workflows.debates.workbench import Workbench
from tests.core.workflows.debates.ferries import add_debates, run_model


@pytest.fixture
def bench(study):
    add_debates(study)
    run_model(study)
    return Workbench(study, "031")
