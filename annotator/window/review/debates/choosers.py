"""Which debate, under which scenario and which model."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QMenu, QWidget

from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.desk import Desk
from annotator.window.widgets.basics import button, choice, row, toggle, tooltip, wide
from annotator.window.widgets.eliding import NOTE_MARK, Chooser
from core.records.graph import StanceModel
from core.records.scenarios import AS_TRAINED_NAME
from core.records.transcripts import ListedDebate
from core.records.wording import counted
from core.workflows.debates.cautions import MODEL_NAMES
from core.workflows.stance.predicting import StanceRun, predict_stance


class Choosers(QWidget):
    def __init__(self, desk: Desk, actions: Actions) -> None:
        super().__init__()
        self._desk = desk
        self._shown: object = None
        self.debate, self.scenario = Chooser("Debate", 14), Chooser("Scenario", 12)
        self.debate.activated.connect(lambda: desk.open(self.debate.currentData()))
        self.scenario.activated.connect(self._use_scenario)
        self.by_errors = toggle(
            "By errors",
            self._follow,
            tip="List the debates in which the trained model has most errors first.",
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

        models = ("Tuned model", StanceModel.TUNED), ("Paper's model", StanceModel.PAPER)
        self._model = choice("Stance model", models)
        self._model.setToolTip(tooltip("Choosing the other model runs it. Your edits are kept."))
        self._model.activated.connect(
            lambda: self.run_model(StanceModel(self._model.currentData()))
        )

        layout = row(wide(self.debate), self.by_errors, self.scenario, more, self._model, spacing=5)
        layout.insertSpacing(2, 8)
        self.setLayout(layout)
        desk.changed.connect(self._follow)

    def sort_by_errors(self, is_sorted: bool) -> None:
        self.by_errors.setChecked(is_sorted)
        self._follow()

    def listed(self) -> list[str]:
        """The debates that can be opened, as the search and the sorting leave them."""
        return [entry.key for entry in self._entries() if entry.speakers]

    def step(self, by: int) -> None:
        keys = self.listed()
        self._desk.open(keys[(keys.index(self._desk.bench.debate) + by) % len(keys)])

    def run_model(self, model: StanceModel, then: Callable[[], None] = lambda: None) -> None:
        bench, session = self._desk.bench, self._desk.session

        def finish(run: StanceRun) -> None:
            session.notify(run.summary)
            then()

        if model is not bench.model or bench.is_stale:
            title = f"Running {MODEL_NAMES[model]}"
            session.run(title, predict_stance, model, bench.knows_parties, on_done=finish)
        self._follow()  # it goes on naming the model on view until the other is there

    def _use_scenario(self) -> None:
        with self._desk.using() as bench:
            bench.use_scenario(self.scenario.currentData())

    def _entries(self) -> list[ListedDebate]:
        desk, entries = self._desk, self._desk.bench.debates
        if desk.matches is not None:
            kept = {desk.bench.debate, *desk.matches.values()}
            typed = desk.search_text.casefold()
            entries = [it for it in entries if it.key in kept or typed in it.name.casefold()]
        return sorted(entries, key=lambda it: -it.wrong) if self.by_errors.isChecked() else entries

    def _follow(self) -> None:
        bench, entries = self._desk.bench, self._entries()
        names = sorted(bench.work.scenarios, key=str.casefold)
        if (shown := (entries, self._desk.matches, names)) != self._shown:
            self._shown = shown
            self._list_debates(entries)
            self.scenario.clear()
            for name in None, *names:
                self.scenario.addItem(name or AS_TRAINED_NAME, name)
        self.debate.setCurrentIndex([entry.key for entry in entries].index(bench.debate))
        self.scenario.setCurrentIndex([None, *names].index(bench.work.current))
        self._model.setCurrentIndex(self._model.findData(bench.model.value))
        self.by_errors.setVisible(any(entry.scored for entry in bench.debates))
        for action in self._needs_scenario:
            action.setEnabled(bench.work.current is not None)

    def _list_debates(self, entries: list[ListedDebate]) -> None:
        matches = Counter((self._desk.matches or {}).values())
        items = self.debate.model()
        assert isinstance(items, QStandardItemModel)
        self.debate.clear()
        for index, entry in enumerate(entries):
            if not entry.speakers:
                note = "not predicted"
            elif self._desk.matches is not None:
                note = counted(matches[entry.key], "speech matches", "speeches match")
            elif entry.scored:
                note = f"{entry.wrong} of {entry.scored} wrong"
            else:
                note = counted(entry.speakers, "speaker")
            self.debate.addItem(f"{entry.name}{NOTE_MARK}({note})", entry.key)
            items.item(index).setEnabled(entry.speakers > 0)
