"""The row of choices that says which finding is wanted."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QWidget

from annotator.window.session import OnResults
from annotator.window.widgets.basics import STRETCH, holder, label, row
from annotator.window.widgets.eliding import Chooser
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import NONE, Question
from core.corpus.documents import Unit
from core.corpus.slices import Slice
from core.findings.shares import MEAN, NO_MODEL, ShareRequest

WIDEST_LIST = 600
LABEL = "label "
"""Sets a label apart from the other things that can be shown, whatever it is called."""
DRAWN, MERGED = "drawn", "merged"


class FindingControls(QWidget):
    changed = Signal()

    def __init__(self, place: OnResults) -> None:
        super().__init__()
        self._place = place
        self._shown, self._by = Chooser("Label", 11), Chooser("Group by", 8)
        self._judgments = Chooser("Judgments", 12)
        self.models: Sequence[str] = ()
        self.model = ""
        """The one that the user chose to narrow the intervals, if not the main one."""
        self._one, self._other = Chooser("Compare", 17), Chooser("Compare with", 17)
        self._matching = QCheckBox()
        self._is_of_parts = False
        self._by.activated.connect(self._regroup)
        for box in (self._one, self._other):
            box.activated.connect(self._keep_versus)
        for box in (self._shown, self._by, self._judgments, self._one, self._other):
            box.activated.connect(self.changed)
        self._matching.clicked.connect(self.changed)
        self._with_other = holder(row(label("with"), self._other, spacing=6))
        self._comparing = holder(row(label("Compare"), self._one, self._with_other, spacing=6))
        words = label("Show"), self._shown, label("by"), self._by
        parts = *words, self._judgments, self._matching, STRETCH, self._comparing
        self.setLayout(row(*parts, spacing=6))
        self.setFocusProxy(self._shown)
        self.offer_groups(())

    def offer(
        self,
        question: Question,
        columns: Sequence[str],
        models: Sequence[str],
        has_rounds: bool,
        has_merged: bool,
    ) -> None:
        """Fill the drop-downs, and keep each choice that is still on offer."""
        has_groups = question.classes(Level.COARSE) != question.classes(Level.FINE)
        labels = [*question.groups, *(it.label for it in question), *[NONE] * question.is_multiple]
        shown = [
            ("all groups" if has_groups else "all labels", Level.COARSE.value),
            *[("all labels", Level.FINE.value)] * has_groups,
            *[("the mean", MEAN)] * (len(question.scale) > 1),
            *((question.name_of(it), LABEL + it) for it in labels),
        ]
        _fill(self._shown, shown, self._shown.currentData())
        _let_type(self._shown, question.is_chosen_by_typing)
        self._is_of_parts = question.unit is not Unit.DOCUMENT
        self._matching.setText(f"Matching {question.noun}s only")
        usual_column = next((it for it in ("party", "source") if it in columns), "")
        groupings = [("nothing", ""), *((it, it) for it in columns if it != "date")]
        _fill(self._by, groupings, self._place.by, usual_column)
        self.models = models
        self.model = self.model if self.model in (*models, NO_MODEL) else ""
        sources = [("from the rounds", DRAWN), *[("as merged", MERGED)] * has_merged]
        chosen = self._judgments.currentData() if self._judgments.count() > 1 else None
        _fill(self._judgments, sources, chosen, DRAWN if has_rounds else MERGED)
        self._judgments.setVisible(has_merged)

    def offer_groups(self, groups: Sequence[str]) -> None:
        """List the groups that can be compared."""
        options = [(it, it) for it in groups]
        one, other = self._place.versus or ("", "")
        _fill(self._one, [("no groups", ""), *options], one)
        _fill(self._other, [("choose one", ""), *options], other)
        self._comparing.setVisible(len(groups) > 1)
        self._with_other.setVisible(bool(self._one.currentData()))

    def request(self, chosen: Slice) -> ShareRequest:
        shown, is_merged = self._shown.currentData(), self._judgments.currentData() == MERGED
        can_match = bool(chosen.query) and (self._is_of_parts or self._matching.isChecked())
        self._matching.setVisible(can_match)
        self._with_other.setVisible(bool(self._one.currentData()))
        if self._one.currentData() == self._other.currentData():  # nothing is compared with itself
            self._other.setCurrentIndex(0)
        versus = self._one.currentData(), self._other.currentData()
        return ShareRequest(
            replace(chosen, only_matching=can_match and self._matching.isChecked()),
            shown.removeprefix(LABEL) if shown.startswith(LABEL) else "",
            self._by.currentData(),
            self.model,
            Level.FINE if shown == Level.FINE else Level.COARSE,
            shown == MEAN,
            versus if all(versus) else (),
            is_merged,
        )

    def set_only_matching(self, only_matching: bool) -> None:
        self._matching.setChecked(only_matching)

    def _regroup(self) -> None:
        self._place.by, self._place.versus = self._by.currentData(), ()
        self.offer_groups(())

    def _keep_versus(self) -> None:
        self._place.versus = self._one.currentData(), self._other.currentData()


def _fill(box: QComboBox, options: Iterable[tuple[str, str]], *wanted: str | None) -> None:
    """List the options, and choose the first of those `wanted` that is among them."""
    box.clear()
    for text, value in options:
        box.addItem(text, value)
    box.setCurrentIndex(next((it for it in map(box.findData, wanted) if it >= 0), 0))


def _let_type(box: QComboBox, can_type: bool) -> None:
    """Let any part of a name be typed. What is typed and not chosen gives way to the choice."""
    if can_type == box.isEditable():
        return
    box.setEditable(can_type)
    if (field := box.lineEdit()) and (completer := box.completer()):
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.setMinimumContentsLength(20)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        if popup := completer.popup():
            popup.setMinimumWidth(min(box.view().sizeHintForColumn(0) + 30, WIDEST_LIST))
        field.editingFinished.connect(lambda: box.setEditText(box.itemText(box.currentIndex())))
