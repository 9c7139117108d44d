"""The Debate menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from annotator.window.commands import FILE, VIEW, Command
from annotator.window.review.debates.graph.view import MOST_ZOOM, ZOOM_STEP
from annotator.window.review.debates.workspace import VIEWS, Workspace
from core.records.debates import Side
from core.records.graph import StanceModel
from core.records.scenarios import Reading
from core.workflows.debates.evidence import Citation

DEBATE = "&Debate"


def debate_commands(space: Workspace) -> list[Command]:
    edits, choosers, zoom = space.edits, space.choosers, space.graph.zoom_by

    def correct(run: Callable[[Citation], None]) -> None:
        if citation := space.evidence.citations.current():
            run(citation)
            space.desk.evidence_wanted.emit()
        else:
            space.desk.session.notify("Choose a link with a reference behind it first.")

    def read_as(reading: Reading) -> None:
        correct(partial(edits.read_as, reading=reading))

    def view(name: str) -> None:
        space.views.setCurrentIndex(VIEWS.index(name))

    def switch_tabs() -> None:
        space.tabs.setCurrentIndex(1 - space.tabs.currentIndex())

    def switch_extent() -> None:
        space.tabs.setCurrentWidget(space.transcript)
        space.whole_debate.toggle()

    def run_other_model() -> None:
        choosers.run_model(next(it for it in StanceModel if it is not space.desk.bench.model))

    groups = [
        [
            Command(DEBATE, "Next Debate", partial(choosers.step, 1), "Ctrl+]"),
            Command(DEBATE, "Previous Debate", partial(choosers.step, -1), "Ctrl+["),
            Command(DEBATE, "Sort Debates by Errors", choosers.by_errors.click),
            Command(DEBATE, "Next to Check", space.check_next, "Ctrl+J"),
            Command(DEBATE, "Next Wrong Speaker", space.go_to_next_error, "Ctrl+Shift+J"),
        ],
        [
            Command(DEBATE, "Pin to Support", partial(edits.pin, Side.SUPPORT), "Ctrl+Right"),
            Command(DEBATE, "Pin to Oppose", partial(edits.pin, Side.OPPOSE), "Ctrl+Left"),
            Command(DEBATE, "Unpin", partial(edits.pin, None), "Ctrl+U"),
            Command(DEBATE, "Add a Link…", edits.add_link, "Ctrl+L"),
            Command(DEBATE, "Switch the Link Off or Back", edits.switch_link, "Ctrl+K"),
            Command(DEBATE, "Reset", edits.reset),
        ],
        [
            Command(DEBATE, "This Reference Agrees", partial(read_as, Reading.AGREES)),
            Command(DEBATE, "This Reference Disagrees", partial(read_as, Reading.DISAGREES)),
            Command(DEBATE, "This Is No Reference", partial(read_as, Reading.NO_REFERENCE)),
            Command(DEBATE, "This Reference Means Someone Else…", partial(correct, edits.redirect)),
            Command(DEBATE, "Correct the Party…", edits.correct_party),
            Command(DEBATE, "Withdraw This Debate's Corrections", edits.withdraw_corrections),
        ],
        [
            Command(DEBATE, "New Scenario…", edits.new_scenario),
            Command(DEBATE, "Name the Scenario…", edits.rename_scenario, "Ctrl+S"),
            Command(DEBATE, "Delete the Scenario", edits.delete_scenario),
            Command(DEBATE, "Run the Other Model", run_other_model),
        ],
        [
            Command(VIEW, "Speakers in Lanes", partial(view, "Lanes"), "F5"),
            Command(VIEW, "Speakers on Springs", partial(view, "Springs"), "F6"),
            Command(VIEW, "Speakers in a Table", partial(view, "Table"), "F7"),
            Command(VIEW, "Evidence or Transcript", switch_tabs, "F8"),
            Command(VIEW, "Whole Debate or One Speaker", switch_extent, "Shift+F8"),
            Command(VIEW, "Zoom In", partial(zoom, ZOOM_STEP), "Ctrl+=", repeats=True),
            Command(VIEW, "Zoom Out", partial(zoom, 1 / ZOOM_STEP), "Ctrl+-", repeats=True),
            Command(VIEW, "Whole Graph", partial(zoom, 1 / MOST_ZOOM), "Ctrl+0"),
        ],
        [
            Command(FILE, "Export the Speakers…", space.export_table),
            Command(FILE, "Export the Graph…", space.export_graph, "Ctrl+Shift+E"),
        ],
    ]
    return [
        replace(command, starts_group=not index)
        for group in groups
        for index, command in enumerate(group)
    ]
