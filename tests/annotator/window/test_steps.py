import pytest

from annotator.window.runner import Runner
from annotator.window.steps import Steps
from core.base.errors import Refusal


@pytest.fixture
def runner(qapp):
    return Runner()


def counting(done, *names):
    for name in names:
        done.append(name)
        yield


def test_steps_begin_at_once_pause_at_each_yield_and_keep_their_order(qtbot, runner):
    steps, done = Steps(runner, runner), []

    steps.take(counting(done, "a", "b"))
    steps.then(lambda: done.append("c"))
    assert (done, steps.is_busy) == (["a"], True)

    qtbot.waitUntil(lambda: not steps.is_busy)
    assert done == ["a", "b", "c"]


def test_a_refused_step_is_reported_and_the_next_work_goes_on(qtbot, runner):
    def refused():
        yield
        raise Refusal("No.")

    steps, done = Steps(runner, runner), []
    runner.refused.connect(done.append)
    steps.take(refused())
    steps.take(counting(done, "a"))

    qtbot.waitUntil(lambda: not steps.is_busy)
    assert done == ["No.", "a"]


def test_no_step_follows_the_closing_of_the_study(qtbot, runner):
    steps, done = Steps(runner, runner), []
    steps.take(counting(done, "a", "b"))

    steps.close()
    qtbot.wait(30)

    assert done == ["a"]
