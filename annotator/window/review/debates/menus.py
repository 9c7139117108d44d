"""What can be done with a debate and with its chosen speaker. Each command says when it applies."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from string import capwords

from annotator.window.commands import EXPORT, Command
from annotator.window.review.debates.graph.view import MOST_ZOOM, ZOOM_STEP
from annotator.window.review.debates.view import DebateView, Layout
from annotator.window.widgets.basics import caption
from core.debates.debate import Side
from core.debates.graph import Scenario, Teacher
from core.debates.labelling import standing_labels, voted_corpora
from core.debates.stance.registry import LINKED, STANCE_MODELS, model_title
from core.debates.whatif.parameters import strengths_set
from core.debates.whatif.scenarios import AS_TRAINED_NAME

_debate = partial(Command, "Debate")
_speaker = partial(Command, "Speaker")


class Menus:
    def __init__(self, view: DebateView) -> None:
        self._view, self._model = view, view.view_model
        self._editor, self._edits = view.view_model.editor, view.edits

    def debate(self) -> list[Command]:
        groups = self._looks(), self._models(), self._scenarios(), self._sides()
        return _grouped(*map(list, groups))

    def speaker(self) -> list[Command]:
        model, edits, labelling = self._model, self._edits, self._view.labelling

        def is_drawn() -> bool:
            return model.selection.speaker in model.outcome.labels

        def pin() -> Side | None:
            return model.scenario.pins.get(model.selection.speaker)

        def pin_to(side: Side, key: str) -> Command:
            return _speaker(
                f"Pin to {side.title()}",
                partial(edits.pin, side),
                key,
                applies=lambda: is_drawn() and pin() is not side,
            )

        return _grouped(
            [
                pin_to(Side.SUPPORT, "Ctrl+Right"),
                pin_to(Side.OPPOSE, "Ctrl+Left"),
                _speaker("Unpin", partial(edits.pin, None), "Ctrl+U", applies=pin),
                _speaker("Add a Link…", edits.add_link, "Ctrl+L", applies=is_drawn),
            ],
            [
                _speaker(
                    "Label This Speaker",
                    labelling.label_selected,
                    applies=lambda: is_drawn() and self._has_question(),
                ),
                _speaker(
                    "Withdraw This Speaker's Label",
                    lambda: labelling.withdraw(model.selection.speaker),
                    applies=lambda: model.selection.speaker in self._labelled(),
                ),
                _speaker(
                    "Correct the Party…",
                    edits.correct_party,
                    applies=lambda: is_drawn() and edits.other_parties(),
                ),
                _speaker("Edit the Speaker…", self._view.card.drawer.edit_speaker),
            ],
        )

    def every(self) -> list[Command]:
        """Those of the menus, and those with a control on the page. Keys need it in view."""
        view, card, zoom = self._view, self._view.card, self._view.graph.zoom_by
        on_the_page = [
            _debate("All Debates", view.chooser.showPopup, "Ctrl+Shift+A"),
            _debate("Next Debate", partial(view.step, 1), "Ctrl+]"),
            _debate("Previous Debate", partial(view.step, -1), "Ctrl+["),
            _debate("Next Model", self._next_model, "F9"),
            _debate("Evidence or Transcript", card.switch_tabs, "F8"),
            _debate("Whole Debate or One Speaker", card.switch_extent, "Shift+F8"),
            _debate("Details and Edits", partial(card.bring_up, card.drawer)),
            _debate("Zoom In", partial(zoom, ZOOM_STEP), "Ctrl+=", repeats=True),
            _debate("Zoom Out", partial(zoom, 1 / ZOOM_STEP), "Ctrl+-", repeats=True),
        ]
        return [
            *(
                replace(it, applies=partial(self._applies_in_view, it))
                for it in (*on_the_page, *self.speaker(), *self.debate())
            ),
            Command(EXPORT, "This debate's graph, as a figure", self._edits.save_graph),
            Command(EXPORT, "This debate's speakers", view.export_speakers),
            Command(
                EXPORT, "The speakers of all debates, in this scenario", self._edits.save_everyone
            ),
            Command(
                EXPORT,
                "The table of debates",
                view.all_debates.export,
                applies=view.all_debates.isVisible,
            ),
        ]

    def _applies_in_view(self, command: Command) -> object:
        return self._view.chooser.isVisible() and command.applies()

    def _looks(self) -> Iterator[Command]:
        view, model = self._view, self._model
        yield _debate(
            "Next to Check", view.check_next, "Ctrl+J", applies=lambda: model.outcome.sides
        )
        yield _debate(
            "Next Wrong Speaker",
            view.go_to_next_error,
            "Ctrl+Shift+J",
            applies=lambda: any(it.is_wrong for it in model.outcome.results.values()),
        )
        for layout, key in zip(Layout, ("F5", "F6", "F7"), strict=True):
            yield _debate(
                layout.value,
                partial(view.use_layout, layout),
                key,
                starts_group=layout is Layout.LANES,
                is_chosen=_is(lambda: view.speakers_layout, layout),
            )
        yield _debate(
            "Lanes by True Party",
            model.switch_parties,
            "Shift+F5",
            applies=lambda: model.can_show_true_parties and view.speakers_layout is Layout.LANES,
            is_chosen=lambda: model.by_true_party,
        )
        yield _debate(
            "Whole Graph",
            partial(view.graph.zoom_by, 1 / MOST_ZOOM),
            "Ctrl+0",
            applies=lambda: view.graph.scene.viewport.zoom > 1,
        )
        sliders = view.parameters
        yield _debate("All Sliders", sliders.switch_all, is_chosen=lambda: sliders.shows_all)

    def _models(self) -> Iterator[Command]:
        for name in self._model_names():
            if name in STANCE_MODELS:
                verb = "Show" if self._edits.has_run(name) else "Run"
                text = f"{verb} the {capwords(model_title(name).removeprefix('the '))}"
            else:
                text = f"Show {name}{LINKED}"
            run = partial(self._edits.use_model, name)
            yield _debate(caption(text), run, is_chosen=_is(lambda: self._editor.model, name))

    def _scenarios(self) -> Iterator[Command]:
        editor, edits, model = self._editor, self._edits, self._model
        for name in None, *sorted(editor.work.scenarios, key=str.casefold):
            yield _debate(
                caption(name or AS_TRAINED_NAME),
                partial(edits.use_scenario, name),
                applies=lambda: editor.work.scenarios,
                is_chosen=_is(lambda: editor.work.current, name),
            )
        yield _debate("New Scenario…", edits.new_scenario)
        for text, run, key in (
            ("Name the Scenario…", edits.rename_scenario, "Ctrl+S"),
            ("Delete the Scenario", edits.delete_scenario, ""),
        ):
            yield _debate(text, run, key, applies=lambda: editor.work.current)
        yield _debate("Reset", edits.reset, applies=lambda: model.scenario != Scenario())
        yield _debate(
            "Check on Other Debates",
            edits.check_strengths,
            applies=lambda: editor.unopened and strengths_set(model.scenario),
        )
        yield _debate("Tune on All Debates…", edits.tune_on_all, applies=lambda: editor.unopened)

    def _sides(self) -> Iterator[Command]:
        model, editor, labelling = self._model, self._editor, self._view.labelling

        def can_borrow() -> bool:
            others = {*voted_corpora(model.session.study)} - {editor.entry.corpus}
            return bool(others) and editor.model in STANCE_MODELS

        yield _debate(
            "Label Speakers", labelling.label_speakers, "Ctrl+Shift+L", applies=self._has_question
        )
        yield _debate(
            "Check the Accuracy",
            labelling.check,
            applies=lambda: (
                model.outcome.sides and any(it.scored < it.speakers for it in editor.debates)
            ),
        )
        yield _debate("Withdraw This Debate's Labels…", labelling.withdraw, applies=self._labelled)
        yield _debate(
            "State the Question…",
            labelling.state_question,
            applies=lambda: not model.outcome.inputs.has_votes,
        )
        yield _debate("Learn From Another Corpus…", labelling.borrow, applies=can_borrow)
        yield _debate(
            "Swap the Sides",
            self._edits.swap_sides,
            applies=lambda: model.outcome.sides,
            is_chosen=lambda: model.outcome.inputs.is_swapped,
        )
        yield _debate(
            "Withdraw This Debate's Corrections",
            self._edits.withdraw_corrections,
            applies=lambda: model.outcome.inputs.corrections,
        )
        yield _debate("Edit the Debate…", self._view.card.drawer.edit_debate)

    def _has_question(self) -> bool:
        return self._model.outcome.inputs.trained.teacher is not Teacher.NOBODY

    def _labelled(self) -> set[str]:
        labels = standing_labels(self._model.session.study)
        return {speaker for debate, speaker in labels if debate == self._editor.debate}

    def _model_names(self) -> list[str]:
        """The built-in models, and then the imported ones."""
        names = (run.model.name for run in self._editor.runs)
        return list(dict.fromkeys([*STANCE_MODELS, *sorted(names, key=str.casefold)]))

    def _next_model(self) -> None:
        names = self._model_names()
        self._edits.use_model(names[(names.index(self._editor.model) + 1) % len(names)])


def _is(current: Callable[[], object], choice: object) -> Callable[[], bool]:
    return lambda: current() == choice


def _grouped(*groups: list[Command]) -> list[Command]:
    return [
        replace(command, starts_group=command.starts_group or not index)
        for group in groups
        for index, command in enumerate(group)
    ]
