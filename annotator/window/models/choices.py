"""What the researcher can say about a table of predictions before it is added."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from annotator.window.widgets.drop_downs import DropDown, DropDownForm
from core.exchange.judgment_rows import LEAVE_OUT
from core.exchange.prediction_tables import label_in_heading
from core.records.imports import NO_COLUMN
from core.records.models import Task
from core.workflows.models.adding import MatchedTable, TableSettings
from core.workflows.models.listing import UNITS

MOST_VALUES = 30

_LABEL_COLUMNS = ("id", "text", "label", "confidence")
_SPEAKER_COLUMNS = ("debate", "speaker", "probability", "score", "label", "confidence")


class ModelChoices(DropDownForm[TableSettings]):
    def __init__(self) -> None:
        super().__init__()
        self.settings = TableSettings()

    def show_table(self, matched: MatchedTable) -> None:
        units = [(name, task.value) for task, name in UNITS.items()]
        unit = DropDown("", "Predicts", "Predicts", units, matched.task.value, self._choose_unit)
        self.show_questions(
            [unit, *self._columns(matched), *self._labels(matched), *self._probabilities(matched)]
        )

    def _columns(self, matched: MatchedTable) -> Iterator[DropDown[TableSettings]]:
        options = [("—", NO_COLUMN), *((name, name) for name in matched.header)]
        for ours in _SPEAKER_COLUMNS if matched.task is Task.STANCE else _LABEL_COLUMNS:
            theirs = matched.columns.get(ours, NO_COLUMN)
            choose = partial(self._choose_column, matched, ours)
            yield DropDown(
                "Columns", ours.capitalize(), f"Column for {ours}", options, theirs, choose
            )

    def _labels(self, matched: MatchedTable) -> Iterator[DropDown[TableSettings]]:
        known = ((name, name) for name in matched.known_labels)
        options = [("Choose…", ""), *known, ("Leave out", LEAVE_OUT)]
        unknown_first = sorted(matched.labels, key=lambda typed: bool(matched.meanings[typed]))
        for typed in sorted(unknown_first[:MOST_VALUES]):
            yield DropDown(
                "What the model's labels mean",
                f"{typed} ({matched.labels[typed]:,})",
                f"Meaning of {typed}",
                options,
                matched.meanings[typed] or "",
                partial(self._choose_label, typed),
            )

    def _probabilities(self, matched: MatchedTable) -> Iterator[DropDown[TableSettings]]:
        options = [("Not read", LEAVE_OUT), *((name, name) for name in matched.known_labels)]
        others = [name for name in matched.header if name not in matched.columns.values()]
        if matched.known_labels and "label" not in matched.columns:
            for name in others[:MOST_VALUES]:
                yield DropDown(
                    "Columns that hold a label's probability",
                    name,
                    f"Label whose probability is in {name}",
                    options,
                    matched.probability_columns.get(name, LEAVE_OUT),
                    partial(self._choose_label, label_in_heading(name)),
                )

    def _choose_unit(self, task: str) -> TableSettings:
        return replace(self.settings, task=Task(task), labels={})

    def _choose_column(self, matched: MatchedTable, ours: str, theirs: str) -> TableSettings:
        chosen = self.settings.columns.items()
        columns = {key: it for key, it in chosen if it != theirs or it == NO_COLUMN}
        if ours == "confidence" and matched.task is not Task.STANCE:  # these stand in for it
            columns |= dict.fromkeys(("probability", "score"), NO_COLUMN)
        return replace(self.settings, columns=columns | {ours: theirs})

    def _choose_label(self, typed: str, label: str) -> TableSettings:
        labels = {**self.settings.labels, typed: label}
        return replace(self.settings, labels={key: it for key, it in labels.items() if it})
