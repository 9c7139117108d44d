"""Packets and tables of judgments, in the table dialog. All the files are merged as one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from annotator.window.importing.kind import MOST_VALUES, Kind, Outcome, Rehearsal
from annotator.window.importing.predictions import Predictions
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, Part, column, holder, label, scrolling
from annotator.window.widgets.drop_downs import DropDown, one_of
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.errors import Reading
from core.base.files import is_web_packet
from core.base.wording import counted, listed, quoted
from core.coding.codebook.editing import load_codebook
from core.coding.merging.merges import (
    LONGEST_QUOTE,
    Change,
    Merged,
    MergedFile,
    MergeSettings,
)
from core.coding.merging.rows import EVERYONE, ReadingOptions
from core.merging import MergePreview, figure_rows, merge_files, preview_merge
from core.tables.columns import WantedColumns
from core.tables.mapping import LEAVE_OUT
from core.tables.outline import TableOutline

MOST_ROWS_IN_VIEW = 14
_ABOUT_ROWS, _ABOUT_ANSWERS = ("text", "id", "evaluator"), ("note", "seconds", "document")
_DIGITS = [("labels of their own", ""), ("the codebook's keys", "keys")]
_TEXT: Field[Any] = Field(
    "Text", lambda it: " ".join(it.text[:LONGEST_QUOTE].split()), stretch=True
)
_FIGURES: list[Field[tuple[str, str, str]]] = [
    Field("The study", lambda it: it[0], stretch=True),
    Field("Now", lambda it: it[1], numeric=True),
    Field("After the merge", lambda it: "no change" if it[1] == it[2] else it[2], numeric=True),
]


class Judgments(Kind):
    name, title, verb = "judgments", "Merge", "Merge"

    def __init__(self, session: Session, paths: Sequence[Path]) -> None:
        super().__init__(session, paths)
        self.footer = label("A merge can be undone from History, on the Study page.", "small")
        self._codebook = load_codebook(session.study)
        self._preview: MergePreview | None = None

    @property
    def _settings(self) -> MergeSettings:
        return MergeSettings().told(self.said)

    def wanted(self) -> WantedColumns | None:
        is_table = self.paths[0].is_file() and not is_web_packet(self.paths[0])
        return ReadingOptions(codebook=self._codebook).wanted if is_table else None

    def rehearsal(self) -> Rehearsal:
        return preview_merge, self.paths, self._settings

    def take(self, preview: MergePreview) -> Outcome:
        self._preview, merged, obstacle = preview, preview.merged, preview.obstacle
        self.set_table(preview.table or TableOutline())
        details: dict[str, Callable[[], QWidget]] = {}
        if merged and merged.conflicts:
            details[f"Conflicts ({len(merged.conflicts):,})"] = partial(self._conflicts, merged)
        if merged and not obstacle:  # figures that rest on an open question would be a guess
            details = {"Summary": partial(self._summary, preview, merged)} | details
            if merged.changed:
                details[f"Changes ({merged.changed:,})"] = partial(self._changes, merged)
            added = counted(merged.added_sentences, self._codebook.noun)
            read = merged.read + f" The study gains {added}." * bool(merged.added_sentences)
            outcome = Outcome(f"The merge brings {_brought(merged)}", remark=read, details=details)
            if merged.predictions and preview.may_be_one_persons and self.paths[0].is_file():
                remark = "It is all one model's, and a merge would leave out any probabilities."
                return replace(outcome, remark=remark, offer=Predictions.name)
            return outcome
        assert obstacle
        problem = obstacle.message
        readings = obstacle.readings
        if merged and not merged.questions:
            strange = [it.typed for it in merged.unknown_labels if not it.key_of]
            if strange[1:]:  # no few readings could cover these
                problem, readings = (
                    f"The codebook lacks {quoted(strange)}. Say what each means.",
                    (),
                )
            elif not merged.unknown_labels:  # a tab has the differences
                first, *rest = merged.open_conflicts
                problem = f"Settle {counted(len(rest) + 1, 'conflict')}." if rest else first.asks
        subject = "These files" if self.paths[1:] else self.paths[0].name
        return Outcome(f"{subject} can't be merged yet", problem, readings, details=details)

    def roles(self) -> list[DropDown]:
        preview, said = self._preview, self._settings.reading.evaluator_columns
        if preview and preview.has_fixed_columns:
            return []
        questions = [it.name for it in self._codebook]
        general = ["label", "question"] if questions[1:] else ["label"] * ("label" in self.columns)
        ours = list(dict.fromkeys([*_ABOUT_ROWS, *questions, *general, *_ABOUT_ANSWERS]))
        people = said or (preview.evaluator_columns if preview else ())
        is_settled = bool(said or (preview and preview.merged and not preview.merged.questions))

        def role(name: str) -> DropDown:
            others = tuple(("evaluator-column", it) for it in people if it != name)
            own = Reading("Someone's labels", (*others, ("evaluator-column", name)))
            if is_settled or not people:
                always = others if said or name in people else ()
                return self.role(name, ours, [own], own if name in people else None, always)
            # Naming the other columns would confirm each as a person's, which is still open.
            if name not in people:
                return self.role(name, ours)
            own = own._replace(said=())
            asked = self.role(name, ours, [own], own)
            unread = asked.readings[0]._replace(said=_same_as(name, LEAVE_OUT).said)
            return replace(asked, readings=[unread, *asked.readings[1:]])

        return list(map(role, self.table.header))

    def choices(self) -> Iterator[DropDown]:
        preview = self._preview
        assert preview
        reading = preview.settings.reading
        if merged := preview.merged:
            yield from self._labels(merged, preview.settings)
            for number, conflict in enumerate(merged.conflicts, 1):
                title, asks = f"Conflict {number}", conflict.asks
                sides = [(self.short(it), f"{asks} {it}") for it in conflict.options]
                section, versions = "The version that counts", [("Choose…", ""), *sides]
                drop_down = one_of(
                    section, title, title, "counts", versions, f"{asks} {conflict.chosen}"
                )
                yield replace(drop_down, resets=())
        yield from self._names(preview)
        if reading.evaluator or preview.may_be_one_persons:
            names = dict.fromkeys(filter(None, [*preview.team, reading.evaluator]))
            team = [("As the file says", ""), *((it, it) for it in names)]
            title = "Whose work"
            whose = one_of("The whole file", title, title, "evaluator", team, reading.evaluator)
            yield replace(whose, other="Someone else…")

    def _names(self, preview: MergePreview) -> Iterator[DropDown]:
        merged, settings = preview.merged, preview.settings
        new = [*merged.new_evaluators, *merged.predictions] if merged else []
        renamed = settings.reading.names
        readings = (it for each in (merged.questions if merged else ()) for it in each.readings)
        unsure = {value for it in readings for option, value in it.said if option == "person"}
        names = {*new, *renamed} - {settings.reading.evaluator or ""}
        for name in sorted(sorted(names, key=lambda it: (it not in unsure, it))[:MOST_VALUES]):
            same = renamed.get(name, name)
            known = dict.fromkeys([LEAVE_OUT, *preview.team, *new[:MOST_VALUES], same])
            is_open = unsure & {name, EVERYONE} and name not in settings.people + settings.models
            model = Reading("a model", (("model", name),))
            others = {it: _same_as(name, it) for it in known if it != name}
            options = [Reading("a new person", (("person", name),)), model, *others.values()]
            options = [Reading("Choose…", ())] * bool(is_open) + options
            current = others.get(same) or (model if name in settings.models else options[0])
            title = self.short(name)
            yield DropDown("New names", title, f"Who {title} is", options, options.index(current))

    def _labels(self, merged: Merged, settings: MergeSettings) -> Iterator[DropDown]:
        section = "Labels that the codebook lacks"
        if settings.digits_are_keys or any(it.key_of for it in merged.foreign_labels):
            answer = "keys" * settings.digits_are_keys
            yield one_of(section, "Digits are", "What the digits are", "keys", _DIGITS, answer)
        for each in sorted(merged.foreign_labels, key=lambda it: (-it.count, it.typed))[
            :MOST_VALUES
        ]:
            question, key = each.question, each.map_key(self._codebook)
            known = [*(it.label for it in question), *question.groups]
            ours = ((question.name_of(it), it) for it in known)
            labels = [("Choose…", ""), *ours, ("Leave out", LEAVE_OUT)]
            title, meant = f"{key} ({each.count:,})", settings.reading.values.get(key)
            yield one_of(section, title, f"Meaning of {key}", "map", labels, meant, about=key)

    def start(self, window: QWidget) -> None:
        notify = self.session.notify

        def announce(merged: Merged) -> None:
            notify(f"Merged: {_brought(merged)}")

        self.session.run("Merging", merge_files, self.paths, self._settings, on_done=announce)

    def _summary(self, preview: MergePreview, merged: Merged) -> QWidget:
        fields: list[Field[MergedFile]] = [
            Field("File", lambda it: self.short(str(it.path))[-48:], tip=lambda it: str(it.path)),
            Field("Whose work", lambda it: listed(it.evaluators, 4), stretch=True),
            Field("New", lambda it: f"{it.new:,}", numeric=True),
            Field("Changed", lambda it: f"{len(it.changes):,}", numeric=True),
            Field("Same", lambda it: f"{it.unchanged:,}", numeric=True),
            Field("Set aside", lambda it: f"{it.older:,}", numeric=True),
        ]
        notes = [label(self.short("\n".join(merged.notes)), wrap=True)] if merged.notes else []
        files = _table("Files", fields, merged.files)
        return _page("Summary", *notes, files, _table("Figures", _FIGURES, figure_rows(preview)))

    def _changes(self, merged: Merged) -> QWidget:
        def in_words(change: Change, answer: str) -> str:
            return self._codebook.answer_in_words(self._codebook.require(change.question), answer)

        fields: list[Field[Change]] = [
            Field("Evaluator", lambda it: it.evaluator),
            Field("From", lambda it: in_words(it, it.before)),
            Field("To", lambda it: in_words(it, it.after)),
        ]
        table = RecordTable("Changes", [*fields, _TEXT])
        table.show_records([change for file in merged.files for change in file.changes])
        return table

    def _conflicts(self, merged: Merged) -> QWidget:
        def side(place: int, source: str) -> Field[Any]:
            return Field(self.short(source)[-30:], lambda it: it.verdicts[place])

        parts: list[Part] = []
        for number, conflict in enumerate(merged.conflicts, 1):
            parts.append(label(f"Conflict {number}. {self.short(conflict.asks)}", wrap=True))
            sides = [side(*each) for each in enumerate(conflict.options)]
            if conflict.differences:
                parts.append(_table("Differences", [*sides, _TEXT], conflict.differences))
        return _page("Conflicts", *parts)


def _same_as(name: str, other: str) -> Reading:
    words = "left out" if other == LEAVE_OUT else f"same as {other}"
    return Reading(words, (("name", f"{name}={other}"),))


def _brought(merged: Merged) -> str:
    models = f" Predictions from {listed(merged.predictions)}." if merged.predictions else ""
    return merged.heading + models


def _page(name: str, *parts: Part) -> QWidget:
    return scrolling(holder(column(*parts, STRETCH, margin=8)), name)


def _table(name: str, fields: Sequence[Field[Any]], records: Sequence[Any]) -> QWidget:
    table = RecordTable(name, fields)
    table.show_records(records)
    rows = min(len(records), MOST_ROWS_IN_VIEW) * table.verticalHeader().defaultSectionSize()
    table.setFixedHeight(table.horizontalHeader().sizeHint().height() + rows + 4)
    return table
