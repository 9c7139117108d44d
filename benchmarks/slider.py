"""A slider's step on the largest debate, with every kind of link on: solved, and painted."""

import statistics
import time
from collections.abc import Iterator

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annotator.window import theme
from annotator.window.review.debates.sliders import Scale
from annotator.window.review.debates.view import DebateView
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.runner import Runner
from annotator.window.session import Session
from benchmarks.harness import Measure, real_study, seconds
from core.debates.finding import listed_debates
from core.debates.graph import LinkKind, Scenario
from core.debates.whatif.analysis import AnalysisRequest, examine, find_margins
from core.debates.whatif.parameters import Parameter
from core.study.file import Study

TARGETS_MS = {(760, 620): 10, (1150, 950): 16}
"""By the size of the debate's side: in a window of 1280 × 720, and in a large one."""
ALL_ON = Scenario({LinkKind.REFERENCE: 0.2, LinkKind.PARTY: 4.0, LinkKind.SIMILARITY: 0.05})


def run() -> list[Measure]:
    application = QApplication.instance() or QApplication(["aisle", "-platform", "offscreen"])
    runner = Runner(application)
    session = Session(Study(real_study()), runner)
    largest = max(listed_debates(session.study), key=lambda entry: entry.speakers)
    view = DebateView(DebateViewModel(session, largest.key, runner))
    theme.apply(view, dark=False)
    view.parameters.switch_all()
    view.show()
    try:
        return [*(_steps(view, size) for size in TARGETS_MS), _at_rest(view)]
    finally:
        view.close()
        session.close()


def _steps(view: DebateView, size: tuple[int, int]) -> Measure:
    view.resize(*size)
    times = []
    graph = view.view_model.outcome.inputs.graph
    for parameter in (each for each in Parameter if each.bears_on(graph)):
        view.view_model.edit("all links", ALL_ON)
        while view.view_model.session.is_busy:
            QTest.qWait(20)
        times += _drag(view.parameters.scales[parameter])
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    links = int((view.view_model.outcome.network.links > 0).sum()) // 2
    return Measure(
        f"slider step, {len(view.view_model.outcome.labels)} speakers, {links:,} links, "
        f"{size[0]} × {size[1]}",
        f"median {median:.1f} ms, 95th percentile {slow:.1f} ms, of {len(times)} steps",
        f"95th percentile at most {TARGETS_MS[size]} ms",
        slow <= TARGETS_MS[size],
    )


def _drag(scale: Scale) -> Iterator[float]:
    """From end to end with the mouse, timing each move until all that it changed is painted.

    The time is that of the window's thread, so that other work on the machine doesn't count.
    """
    track = scale.track
    points = [QPointF(track.left() + track.width() * n / 50, 10).toPoint() for n in range(51)]
    QTest.mousePress(scale, Qt.MouseButton.LeftButton, pos=points[0])
    for point in points[1:]:
        start = time.thread_time()
        QTest.mouseMove(scale, point)
        QApplication.processEvents()
        yield 1000 * (time.thread_time() - start)
    QTest.mouseRelease(scale, Qt.MouseButton.LeftButton, pos=points[-1])


def _at_rest(view: DebateView) -> Measure:
    study, editor = view.view_model.session.study, view.view_model.editor
    everywhere = [
        AnalysisRequest(it.key, ALL_ON, editor.outcome.inputs.corrections) for it in editor.debates
    ]
    here = AnalysisRequest(editor.debate, ALL_ON, editor.outcome.inputs.corrections)
    return Measure(
        "what follows a slider, in the background",
        f"margins {1000 * seconds(lambda: find_margins(study, here), 3):.0f} ms, "
        f"four curves {1000 * seconds(lambda: examine(study, [here]), 3):.0f} ms, "
        f"those of {len(everywhere)} debates {seconds(lambda: examine(study, everywhere)):.1f} s",
    )
