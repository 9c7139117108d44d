"""The Debate menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from annotator.window.commands import FILE, VIEW, Command
from annotator.window.review.debates.exports import save_all_speakers
from annotator.window.review.debates.graph.view import MOST_ZOOM, ZOOM_STEP
from annotator.window.review.debates.view import VIEWS, DebateView
from core.records.debates import Side
from core.records.scenarios import Reading
from core.workflows.stance.evidence import Citation

DEBATE = "&Debate"


def debate_commands(view: DebateView) -> list[Command]:
    card = view.card
    edits, choosers, zoom = view.edits, view.choosers, view.graph.zoom_by

    def correct(run: Callable[[Citation], None]) -> None:
        if citation := card.evidence.citations.current():
            run(citation)
            view.view_model.evidence_wanted.emit()
        else:
            view.view_model.session.notify("Choose a link with a reference behind it first.")

    def read_as(reading: Reading) -> None:
        correct(partial(edits.read_as, reading=reading))

    def show_view(name: str) -> None:
        view.views.setCurrentIndex(VIEWS.index(name))
        view.view_model.graph_wanted.emit()

    def switch_tabs() -> None:
        is_reading = card.transcript.isVisible()
        card.bring_up(card.evidence if is_reading else card.transcript)

    def switch_extent() -> None:
        card.bring_up(card.transcript)
        card.whole_debate.toggle()

    groups = [
        [
            Command(DEBATE, "Next Debate", partial(choosers.step, 1), "Ctrl+]"),
            Command(DEBATE, "Previous Debate", partial(choosers.step, -1), "Ctrl+["),
            Command(DEBATE, "All Debates", choosers.all_debates.click, "Ctrl+Shift+A"),
            Command(DEBATE, "Next to Check", view.check_next, "Ctrl+J"),
            Command(DEBATE, "Next Wrong Speaker", view.go_to_next_error, "Ctrl+Shift+J"),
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
            Command(DEBATE, "Edit the Speaker…", card.person.edit),
            Command(DEBATE, "Edit the Debate's Details…", card.details.edit),
        ],
        [
            Command(DEBATE, "New Scenario…", edits.new_scenario),
            Command(DEBATE, "Name the Scenario…", edits.rename_scenario, "Ctrl+S"),
            Command(DEBATE, "Delete the Scenario", edits.delete_scenario),
            Command(DEBATE, "Next Model", choosers.next_model, "F9"),
        ],
        [
            Command(VIEW, "Speakers in Lanes", partial(show_view, "Lanes"), "F5"),
            Command(VIEW, "Speakers on Springs", partial(show_view, "Springs"), "F6"),
            Command(VIEW, "Speakers in a Table", partial(show_view, "Table"), "F7"),
            Command(VIEW, "True or Predicted Parties", view.graph.true_parties.click, "Shift+F5"),
            Command(VIEW, "Evidence or Transcript", switch_tabs, "F8"),
            Command(VIEW, "Whole Debate or One Speaker", switch_extent, "Shift+F8"),
            Command(VIEW, "The Speaker's Card", partial(card.bring_up, card.person)),
            Command(VIEW, "The Debate's Details", partial(card.bring_up, card.details)),
            Command(VIEW, "The Scenario's Edits", partial(card.bring_up, card.scenario_edits)),
            Command(VIEW, "Zoom In", partial(zoom, ZOOM_STEP), "Ctrl+=", repeats=True),
            Command(VIEW, "Zoom Out", partial(zoom, 1 / ZOOM_STEP), "Ctrl+-", repeats=True),
            Command(VIEW, "Whole Graph", partial(zoom, 1 / MOST_ZOOM), "Ctrl+0"),
        ],
        [
            Command(FILE, "Export the Speakers…", view.export_speakers),
            Command(
                FILE,
                "Export the Speakers of All Debates…",
                partial(save_all_speakers, view.view_model, view),
            ),
            Command(FILE, "Export the Graph…", view.export_graph, "Ctrl+Shift+E"),
        ],
    ]
    return [
        replace(command, starts_group=not index)
        for group in groups
        for index, command in enumerate(group)
    ]
