"""A model's predictions, in the table dialog."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from annotator.window.importing.kind import MOST_VALUES, Kind, Outcome, Rehearsal
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, choice, column, holder, label, row
from annotator.window.widgets.drop_downs import DropDown, one_of
from core.base.errors import Reading, pairs
from core.models.listing import nouns
from core.models.own_predictions import LONGEST_NAME
from core.models.prediction_tables import COLUMNS, label_in_heading
from core.models.runs import SawLabels, Task
from core.own_models import (
    UNITS,
    MatchedTable,
    TableSettings,
    add_model,
    has_own_model,
    preview_model,
)
from core.status import question_names
from core.tables.columns import WantedColumns
from core.tables.mapping import LEAVE_OUT, mapped

LISTED_ROWS = 1000
_REPLACES = "You have a model of this name. To keep both, choose another."
_WHY_ASKED = "A model narrows the intervals of shares only if it was not trained on them."
_SAW_LABELS = [("I don't know", SawLabels.UNKNOWN), ("No", SawLabels.NO), ("Yes", SawLabels.YES)]
_OF_LABELS = ("id", "text", "label", "confidence", "rationale")
_OF_SPEAKERS = ("debate", "speaker", "probability", "score", "label", "confidence")


class Predictions(Kind):
    name = "a model's predictions"

    def __init__(self, session: Session, paths: Sequence[Path]) -> None:
        super().__init__(session, paths)
        self.title = titled("Add a model", session)
        self._matched = MatchedTable(nouns(session.study))
        self._name = QLineEdit(paths[0].name.partition(".")[0][:LONGEST_NAME])
        self._name.setMaxLength(LONGEST_NAME)
        self._name.setAccessibleName("Name")
        self._name.textChanged.connect(self._follow_name)
        self._name.textChanged.connect(self.changed)
        self._saw_labels = choice("Was it trained on this study's labels or votes?", _SAW_LABELS)
        self._replaces = label(_REPLACES, "warning")
        saw_labels = label(self._saw_labels.accessibleName()), self._saw_labels
        asked = row(label("Name"), self._name, *saw_labels, STRETCH)
        parts = row(self._replaces, STRETCH), asked, label(_WHY_ASKED, "small")
        self.footer = holder(column(*parts, spacing=4))
        self._follow_name()

    @property
    def is_ready(self) -> bool:
        return super().is_ready and bool(self._name.text().strip())

    @property
    def _settings(self) -> TableSettings:
        return TableSettings().told(self.said)

    def wanted(self) -> WantedColumns:
        return WantedColumns(COLUMNS, {})

    def rehearsal(self) -> Rehearsal:
        return preview_model, self.paths[0], self._settings

    def take(self, matched: MatchedTable) -> Outcome:
        self._matched = matched
        self.set_table(matched.table)
        self._follow_name()
        heading = f"{self.paths[0].name} can't be added yet" if matched.refusal else matched.summary
        notes = self.notes(matched.lines(LISTED_ROWS))
        return Outcome(heading, matched.refusal, matched.readings, details=notes)

    def roles(self) -> list[DropDown]:
        return list(map(self._role, self.table.header))

    def _role(self, name: str) -> DropDown:
        matched, heading = self._matched, label_in_heading(name)
        if matched.task is Task.STANCE:
            return self.role(name, _OF_SPEAKERS)
        chances = {
            it: Reading(f"Probability of {it}", mapped({heading: it}))
            for it in matched.known_labels
        }
        own = pairs(self.said, "map").get(heading) or matched.probability_columns.get(name, "")
        role = self.role(name, _OF_LABELS, list(chances.values()), chances.get(own))
        if not own:
            return role
        unread, *others = role.readings
        unread = Reading(unread.words, (*unread.said, ("map", f"{heading}={LEAVE_OUT}")))
        return replace(role, readings=[unread, *others])

    def file_choices(self) -> Iterator[DropDown]:
        matched = self._matched
        units = [(f"{noun}s", UNITS[task]) for task, noun in matched.nouns.items()]
        task = self._settings.task or matched.task
        unit = one_of("", "Predicts", "Predicts", "unit", units, UNITS[task])
        yield replace(unit, resets=("unit", "map"))
        yield from super().file_choices()

    def choices(self) -> Iterator[DropDown]:
        matched, said = self._matched, self._settings.values
        known = ((name, name) for name in matched.known_labels)
        labels = [("Choose…", ""), *known, ("Leave out", LEAVE_OUT)]
        doubtful = {it for it, meant in matched.meanings.items() if not meant or it in said}
        for typed in sorted(matched.labels, key=lambda it: (it not in doubtful, it))[:MOST_VALUES]:
            title, name = f"{typed} ({matched.labels[typed]:,})", f"Meaning of {typed}"
            section, meant = "What the model's labels mean", matched.meanings[typed]
            yield one_of(section, title, name, "map", labels, meant, about=typed)

    def start(self, window: QWidget) -> None:
        session, name = self.session, self._name.text()

        def announce(added: MatchedTable) -> None:
            session.task_to_show[session.study.question_id] = added.task
            session.model_added.emit()
            session.notify(f"Added {name}. {added.summary} Evaluate on Results to score it.")

        arguments = self.paths[0], name, SawLabels(self._saw_labels.currentData()), self._settings
        session.run("Adding the model", add_model, *arguments, on_done=announce)

    def _follow_name(self) -> None:
        replaces = has_own_model(self.session.study, self._matched.task, self._name.text())
        self._replaces.setVisible(replaces)
        self.verb = "Replace the model" if replaces else "Add the model"


def titled(title: str, session: Session) -> str:
    names = question_names(session.study)
    return f"{title} for “{names[session.study.question_id]}”" if len(names) > 1 else title
