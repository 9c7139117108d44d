"""The drop-down lists that choose the debate, the scenario and the model."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QMenu, QWidget

from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import button, row, toggle, tooltip, wide
from annotator.window.widgets.eliding import NOTE_MARK, Chooser
from core.base.wording import counted
from core.debates.debate import ListedDebate
from core.debates.predicting import StanceRun, predict_again, predict_stance
from core.debates.stance.registry import LINKED, STANCE_MODELS, model_title
from core.debates.whatif.scenarios import AS_TRAINED_NAME


class Choosers(QWidget):
    def __init__(self, view_model: DebateViewModel, actions: Actions) -> None:
        super().__init__()
        self._view_model = view_model
        self._shown: object = None
        self.debate, self.scenario = Chooser("Debate", 14), Chooser("Scenario", 7)
        self.debate.activated.connect(lambda: view_model.go_to(self.debate.currentData()))
        self.scenario.activated.connect(self._use_scenario)
        self.all_debates = toggle(
            "All debates", lambda: None, tip="List every debate with its accuracy, the worst first."
        )

        menu = QMenu(self)
        menu.addAction("New Scenario…", actions.new_scenario)
        self._needs_scenario = [
            menu.addAction("Rename…", actions.rename_scenario),
            menu.addAction("Delete", actions.delete_scenario),
        ]
        more = button(
            "⋯",
            lambda: menu.popup(more.mapToGlobal(more.rect().bottomLeft())),
            tip="Make, rename or delete a scenario.",
        )
        more.setAccessibleName("Scenario actions")

        self._model = Chooser("Stance model", 8)
        self._model.setToolTip(tooltip("The model whose graphs are on view. Your edits are kept."))
        self._model.activated.connect(lambda: self.use_model(self._model.currentData()))

        layout = row(
            wide(self.debate, 3),
            self.all_debates,
            wide(self.scenario),
            more,
            wide(self._model),
            spacing=5,
        )
        layout.insertSpacing(2, 8)
        self.setLayout(layout)
        view_model.changed.connect(self._follow)

    def listed(self) -> list[str]:
        """The debates that can be opened, as the search leaves them."""
        return [entry.key for entry in self._view_model.found.debates() if entry.speakers]

    def step(self, by: int) -> None:
        keys = self.listed()
        self._view_model.open(keys[(keys.index(self._view_model.editor.debate) + by) % len(keys)])

    def has_run(self, model: str) -> bool:
        return any(run.model.name == model for run in self._view_model.editor.runs)

    def use_model(self, model: str, then: Callable[[], None] = lambda: None) -> None:
        """Show the model's graphs, after running it if it has none."""
        if self.has_run(model):
            with self._view_model.using() as editor:
                editor.use_model(model)
            then()
        else:
            self.run_model(model, then)

    def next_model(self) -> None:
        names = self._models()
        self.use_model(names[(names.index(self._view_model.editor.model) + 1) % len(names)])

    def run_model(self, model: str, then: Callable[[], None] = lambda: None) -> None:
        editor, session = self._view_model.editor, self._view_model.session

        def finish(run: StanceRun) -> None:
            session.notify(run.summary)
            then()

        title = f"Running {model_title(model)}"
        if self.has_run(model):
            session.run(title, predict_again, model, on_done=finish)
        else:
            true_party = bool(editor.run.settings.get("true_party"))
            session.run(title, predict_stance, model, true_party, on_done=finish)
        self._follow()  # the list names the model on view until the other has run

    def _models(self) -> list[str]:
        """The built-in models, and then the imported ones."""
        names = (run.model.name for run in self._view_model.editor.runs)
        return list(dict.fromkeys([*STANCE_MODELS, *sorted(names, key=str.casefold)]))

    def _use_scenario(self) -> None:
        with self._view_model.using() as editor:
            editor.use_scenario(self.scenario.currentData())

    def _follow(self) -> None:
        editor, entries = self._view_model.editor, self._view_model.found.debates()
        names = sorted(editor.work.scenarios, key=str.casefold)
        if (shown := (entries, self._view_model.found.matches, names, editor.runs)) != self._shown:
            self._shown = shown
            self._list_debates(entries)
            self._list_models()
            self.scenario.clear()
            for name in None, *names:
                self.scenario.addItem(name or AS_TRAINED_NAME, name)
        self.debate.setCurrentIndex([entry.key for entry in entries].index(editor.debate))
        self.scenario.setCurrentIndex([None, *names].index(editor.work.current))
        self._model.setCurrentIndex(self._model.findData(editor.model))
        for action in self._needs_scenario:
            action.setEnabled(editor.work.current is not None)

    def _list_models(self) -> None:
        self._model.clear()
        for name in self._models():
            if name not in STANCE_MODELS:
                text = f"{name}{LINKED}{NOTE_MARK}(imported)"
            else:
                text = model_title(name).removeprefix("the ").capitalize()
                text += "" if self.has_run(name) else f"{NOTE_MARK}(choose to run it)"
            self._model.addItem(text, name)

    def _list_debates(self, entries: list[ListedDebate]) -> None:
        matches = Counter(
            found.speeches.values() if (found := self._view_model.found.matches) else ()
        )
        items = self.debate.model()
        assert isinstance(items, QStandardItemModel)
        self.debate.clear()
        for index, entry in enumerate(entries):
            if not entry.speakers:
                note = "not predicted"
            elif found and entry.key in found.speakers:
                note = "speaks here"
            elif found:
                note = counted(matches[entry.key], "speech matches", "speeches match")
            elif entry.scored:
                note = f"{entry.wrong} of {entry.scored} wrong"
            else:
                note = counted(entry.speakers, "speaker")
            self.debate.addItem(f"{entry.name}{NOTE_MARK}({note})", entry.key)
            items.item(index).setEnabled(entry.speakers > 0)
