"""What the researcher can say about files before they are merged."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from annotator.window.widgets import dialogs
from annotator.window.widgets.drop_downs import DropDown, DropDownForm
from core.corpus.decoding import ENCODINGS
from core.exchange.judgment_outline import TableOutline
from core.exchange.judgment_rows import LEAVE_OUT
from core.records.imports import NO_COLUMN
from core.workflows.annotation.merge_preview import MergePreview
from core.workflows.annotation.merge_settings import MergeSettings

MOST_VALUES = 40

_COLUMNS = ("text", "id", "evaluator", "label")
_KINDS = [("a person", "person"), ("a model", "model")]
_DIGITS = [("labels of their own", ""), ("the codebook's keys", "keys")]
_COLUMN_USES = [("read", "yes"), ("not read", "no")]

_ANOTHER_NAME = ("Someone else…", "\n")  # no name has a line end

Question = DropDown[MergeSettings]


class MergeChoices(DropDownForm[MergeSettings]):
    def __init__(self) -> None:
        super().__init__()
        self.settings = MergeSettings()

    def show_preview(self, preview: MergePreview) -> bool:
        """Show the questions that a preview raises, and return whether there are any."""
        questions = [*self._names(preview), *self._labels(preview)]
        if table := preview.table:
            questions += [*self._columns(preview, table), *self._file(table)]
        self.show_questions(questions)
        return bool(questions)

    def _names(self, preview: MergePreview) -> Iterator[Question]:
        merged, reading = preview.merged, self.settings.reading
        if reading.evaluator or preview.may_be_one_persons:
            names = dict.fromkeys(filter(None, [*preview.team, reading.evaluator]))
            options = [("As the file says", ""), *((it, it) for it in names), _ANOTHER_NAME]
            yield DropDown(
                "",
                "Whose work",
                "Whose work",
                options,
                reading.evaluator or "",
                self._choose_evaluator,
            )
        for name in sorted([*merged.new_evaluators, *merged.predictions] if merged else [])[
            :MOST_VALUES
        ]:
            kind = "model" if merged and name in merged.predictions else "person"
            yield DropDown(
                "New names", name, f"What {name} is", _KINDS, kind, partial(self._choose_kind, name)
            )

    def _labels(self, preview: MergePreview) -> Iterator[Question]:
        codebook = preview.codebook
        known = [*(label.label for label in codebook), *codebook.groups]
        options = [
            ("Choose…", ""),
            *((codebook.name(it), it) for it in known),
            ("Leave out", LEAVE_OUT),
        ]
        foreign = preview.merged.foreign_labels if preview.merged else []
        if self.settings.digits_are_keys or any(each.key_of for each in foreign):
            answer = "keys" if self.settings.digits_are_keys else ""
            yield DropDown(
                "", "Digits are", "What the digits are", _DIGITS, answer, self._choose_digits
            )
        for each in sorted(foreign, key=lambda it: (-it.count, it.typed))[:MOST_VALUES]:
            yield DropDown(
                "Labels that the codebook lacks",
                f"{each.typed} ({each.count:,})",
                f"Meaning of {each.typed}",
                options,
                self.settings.labels.get(each.typed, ""),
                partial(self._choose_label, each.typed),
            )

    def _columns(self, preview: MergePreview, table: TableOutline) -> Iterator[Question]:
        if not table.header:
            return
        options = [("—", NO_COLUMN), *((name, name) for name in table.header)]
        for ours in _COLUMNS:
            theirs, choose = table.columns.get(ours, NO_COLUMN), partial(self._choose_column, ours)
            yield DropDown(
                "Columns", ours.capitalize(), f"Column for {ours}", options, theirs, choose
            )
        described = {theirs for ours, theirs in table.columns.items() if ours != "label"}
        candidates = [name for name in table.header if name not in described]
        if "evaluator" not in table.columns and len(candidates) > 1:
            read = self.settings.reading.evaluator_columns or preview.evaluator_columns
            for name in candidates[:MOST_VALUES]:
                choose = partial(self._choose_evaluator_column, candidates, read, name)
                use = "yes" if name in read else "no"
                yield DropDown(
                    "Columns that each hold someone's labels",
                    name,
                    f"Use of {name}",
                    _COLUMN_USES,
                    use,
                    choose,
                )

    def _file(self, table: TableOutline) -> Iterator[Question]:
        file = self.settings.reading.file
        if len(table.sheets) > 1 or file.sheet:
            options = [("All that have judgments", ""), *((name, name) for name in table.sheets)]
            choose = partial(self._choose_file_option, "sheet")
            yield DropDown("File", "Sheet", "Sheet", options, file.sheet, choose)
        if table.encoding:
            detected = ENCODINGS.get(table.encoding, table.encoding)
            first = ("Detect it" if file.encoding else f"Detected: {detected}", "")
            options = [first, *((name, codec) for codec, name in ENCODINGS.items())]
            choose = partial(self._choose_file_option, "encoding")
            yield DropDown("File", "Encoding", "Encoding", options, file.encoding, choose)

    def _choose_file_option(self, option: str, answer: str) -> MergeSettings:
        changes: dict[str, Any] = {option: answer}
        return self._with_reading(file=replace(self.settings.reading.file, **changes))

    def _with_reading(self, **changes: Any) -> MergeSettings:
        return replace(self.settings, reading=replace(self.settings.reading, **changes))

    def _choose_evaluator(self, name: str) -> MergeSettings:
        if name == _ANOTHER_NAME[1]:
            name = dialogs.text(self, "Whose work", "The evaluator's name") or ""
        return self._with_reading(evaluator=name or None)

    def _choose_kind(self, name: str, kind: str) -> MergeSettings:
        return replace(self.settings, is_model={**self.settings.is_model, name: kind == "model"})

    def _choose_digits(self, answer: str) -> MergeSettings:
        return replace(self.settings, digits_are_keys=bool(answer))

    def _choose_label(self, typed: str, label: str) -> MergeSettings:
        labels = {**self.settings.labels, typed: label}
        return replace(
            self.settings, labels={theirs: ours for theirs, ours in labels.items() if ours}
        )

    def _choose_column(self, ours: str, theirs: str) -> MergeSettings:
        kept = {
            key: it
            for key, it in self.settings.reading.columns.items()
            if it != theirs or it == NO_COLUMN
        }
        return self._with_reading(columns=kept | {ours: theirs})

    def _choose_evaluator_column(
        self, candidates: Sequence[str], read: Sequence[str], name: str, use: str
    ) -> MergeSettings:
        wanted = {*read, name} if use == "yes" else set(read) - {name}
        return self._with_reading(evaluator_columns=tuple(it for it in candidates if it in wanted))
