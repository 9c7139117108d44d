"""Adding a user's own model from a table of its predictions."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.progress import Progress, silent
from core.base.wording import counted, headed_list, listed, spelling
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import NONE, Question
from core.coding.rounds.protocol import tidy_name
from core.coding.store.codebook import load_question
from core.corpus.store.documents import article_types, sentences_with_keys
from core.debates.own_scores import (
    SpeakerIndex,
    add_speaker_model,
    check_speaker_columns,
    speaker_score,
)
from core.models.listing import nouns
from core.models.own_predictions import (
    ARTICLE_CLASSES,
    LabelReader,
    match_rows,
    own_name,
    store_imported,
)
from core.models.prediction_tables import COLUMNS, PredictionTable, read_predictions
from core.models.runs import Model, SawLabels, Task
from core.models.store.runs import current_run
from core.study.file import Study
from core.tables.columns import WantedColumns
from core.tables.mapping import TableMapping, option
from core.tables.outline import TableOutline, table_outline
from core.tables.reading import InputRow

UNITS = {Task.SENTENCES: "sentences", Task.DOCUMENTS: "article-types", Task.STANCE: "speakers"}
_TASKS = {unit: task for task, unit in UNITS.items()}
_UNNAMED = "this model"
_ROWS_THAT_TELL_THE_UNIT = 200


@dataclass(frozen=True)
class TableSettings(TableMapping):
    """What a user says about a table of predictions."""

    task: Task | None = option("unit", None, lambda unit: _TASKS.get(unit, Task.SENTENCES))
    """By default, whichever of sentences, articles and speakers its rows match."""


@dataclass
class MatchedTable:
    """What a table of predictions would add, or has added."""

    nouns: Mapping[Task, str]
    task: Task = Task.SENTENCES
    table: TableOutline = field(default_factory=TableOutline)
    labels: Counter[str] = field(default_factory=Counter)
    """As they were typed."""
    meanings: Mapping[str, str | None] = field(default_factory=dict)
    probability_columns: Mapping[str, str] = field(default_factory=dict)
    known_labels: list[str] = field(default_factory=list)
    predicted: int = 0
    unmatched: list[str] = field(default_factory=list)
    empty: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    refusal: str = ""
    readings: Sequence[Reading] = ()
    """The likely answers, if the refusal is a question."""

    @property
    def unit(self) -> str:
        return f"{self.nouns[self.task]}s"

    @property
    def summary(self) -> str:
        parts = [f"Predictions for {counted(self.predicted, self.nouns[self.task])}."]
        if self.unmatched:
            parts.append(f"{counted(len(self.unmatched), 'row')} matched nothing in the study.")
        if self.empty:
            parts.append(f"{counted(len(self.empty), 'row')} had no prediction.")
        return " ".join(parts)

    def lines(self, most: int) -> list[str]:
        lines = list(self.notes)
        for title, rows in (("Matched nothing", self.unmatched), ("No prediction", self.empty)):
            if rows:
                lines += headed_list(f"{title}:", rows, most)
        return lines


def preview_model(study: Study, path: Path, settings: TableSettings) -> MatchedTable:
    """Add a table and roll that back: what it would add, with any refusal that stopped it."""
    outline = table_outline(path, WantedColumns(COLUMNS, {}), settings.file)
    matched = MatchedTable(nouns(study), table=outline)
    try:
        with study.rehearsal():
            _add(study, path, _UNNAMED, SawLabels.UNKNOWN, settings, matched, silent)
    except Refusal as refusal:
        matched.refusal = refusal.message
        matched.readings = refusal.readings
    return matched


def has_own_model(study: Study, task: Task, name: str) -> bool:
    """Whether a model was added under this name before. Adding another would take its place."""
    run = current_run(study, task, tidy_name(name))
    return bool(run and run.model.is_imported)


def add_model(
    study: Study,
    path: Path,
    name: str,
    saw_labels: SawLabels = SawLabels.UNKNOWN,
    settings: TableSettings | None = None,
    *,
    progress: Progress = silent,
) -> MatchedTable:
    """Add a table's predictions as a model. It replaces an imported one of that name and unit."""
    name = own_name(name)
    matched = MatchedTable(nouns(study))
    _add(study, path, name, saw_labels, settings or TableSettings(), matched, progress)
    return matched


def _add(
    study: Study,
    path: Path,
    name: str,
    saw_labels: SawLabels,
    settings: TableSettings,
    matched: MatchedTable,
    progress: Progress,
) -> None:
    said = _read(study, path, settings, matched, progress)
    if has_own_model(study, matched.task, name):
        matched.notes.append(f"These replace the earlier predictions of {name}.")

    source = str(path.resolve())
    if matched.task is Task.STANCE:
        add_speaker_model(study, name, said, saw_labels, source, progress)
    else:
        predictions = {id: prediction for id, (prediction, _) in said.items()}
        probabilities = {id: chances for id, (_, chances) in said.items() if chances}
        model = Model(matched.task, name, saw_labels)
        store_imported(study, model, predictions, probabilities, {"source": source})


def _read(
    study: Study, path: Path, settings: TableSettings, matched: MatchedTable, progress: Progress
) -> dict[Any, Any]:
    """What the model said, by sentence id, article id or speaker."""
    progress("Reading the predictions", 0, 0)
    table = read_predictions(path, settings, study)
    matched.table = replace(
        matched.table.with_rows(table.header, table.rows), columns=table.columns
    )
    matched.notes = table.notes
    matched.task = settings.task or _task_of(study, table, settings, progress)
    read = _read_speakers if matched.task is Task.STANCE else _read_labels
    said = read(study, table, settings, matched, progress)
    matched.predicted = len(said)
    if not said:
        first = f" The first is {matched.unmatched[0]}." if matched.unmatched else ""
        raise Refusal(
            f"No row of {table.name} has a prediction for any of the {matched.unit} in "
            f"{study.path}.{first} Use the ids or the texts that Aisle exports."
        )
    return said


def _task_of(
    study: Study, table: PredictionTable, settings: TableSettings, progress: Progress
) -> Task:
    """What the rows match. Where an article is one sentence, the labels or the user must say."""
    rows = table.rows[:: len(table.rows) // _ROWS_THAT_TELL_THE_UNIT + 1]
    hits = {
        task: sum(map(bool, match_rows(study, task, rows, progress)))
        for task in (Task.SENTENCES, Task.DOCUMENTS)
    }
    # A few speeches are one sentence long, so a table of speakers can match some sentences.
    if {"debate", "speaker"} <= table.columns.keys() and 2 * max(hits.values()) <= len(rows):
        return Task.STANCE
    if hits[Task.SENTENCES] != hits[Task.DOCUMENTS]:
        return max(hits, key=hits.__getitem__)
    if not hits[Task.SENTENCES] or sentences_with_keys(study, (row["id"] for row in rows)):
        return Task.SENTENCES
    if not article_types(study) or not _has_labels_of(ARTICLE_CLASSES, table, settings):
        return Task.SENTENCES
    if not _has_labels_of(load_question(study), table, settings):
        return Task.DOCUMENTS
    noun = nouns(study)[Task.SENTENCES]
    raise Ambiguity(
        f"{table.name} could be scored against the judgments of each {noun}, or against the "
        "articles' types. Say which the model predicts.",
        [
            Reading(f"The judgments of each {noun}", (("unit", f"{noun}s"),)),
            Reading("The articles' types", (("unit", "article-types"),)),
        ],
    )


def _has_labels_of(question: Question, table: PredictionTable, settings: TableSettings) -> bool:
    try:
        return all(LabelReader(table, question, settings.values).meanings.values())
    except Refusal:  # a label was mapped to one that this question lacks
        return False


def _read_labels(
    study: Study,
    table: PredictionTable,
    settings: TableSettings,
    matched: MatchedTable,
    progress: Progress,
) -> dict[Any, Any]:
    if not {"id", "text"} & table.columns.keys():
        raise Refusal(
            f"{table.name} has no column called id or text, nor debate and speaker. It has "
            f"{listed(table.header)}. Say which is which.",
            hint="For example, add --column text=NAME.",
        )
    question = load_question(study) if matched.task is Task.SENTENCES else ARTICLE_CLASSES
    matched.known_labels = [*question.classes(Level.FINE), *question.groups]
    matched.known_labels += [NONE] * question.is_multiple
    reader = LabelReader(table, question, settings.values)
    reader.settle_label_column()
    matched.labels, matched.meanings = reader.typed, reader.meanings
    matched.probability_columns = reader.probability_columns
    if reader.confidence_column:
        columns = {**table.columns, "confidence": reader.confidence_column}
        matched.table = replace(matched.table, columns=columns)
    reader.check()
    if "label" not in map(spelling, settings.columns):
        reader.check_label_is_likeliest()
    if unread := [name for name in table.others if name not in reader.probability_columns]:
        matched.notes.append(f"Columns that were not read: {listed(unread, most=20)}.")
    targets = match_rows(study, matched.task, table.rows, progress)
    return _collect(table.rows, targets, reader.read, lambda said: said[0].label, matched)


def _read_speakers(
    study: Study,
    table: PredictionTable,
    settings: TableSettings,
    matched: MatchedTable,
    progress: Progress,
) -> dict[Any, Any]:
    if missing := [name for name in ("debate", "speaker") if name not in table.columns]:
        raise Refusal(f"{table.name} has no column called {listed(missing)}.")
    check_speaker_columns(table, settings.values)
    index = SpeakerIndex(study)
    speakers = (index.find(row["debate"], row["speaker"]) for row in table.rows)
    targets = ([speaker] if speaker else [] for speaker in speakers)
    return _collect(
        table.rows, targets, lambda it: speaker_score(it, settings.values), float, matched
    )


def _collect(
    rows: Sequence[InputRow],
    targets: Iterable[Sequence[Hashable]],
    read: Callable[[InputRow], Any],
    gist: Callable[[Any], object],
    matched: MatchedTable,
) -> dict[Any, Any]:
    """What the rows say about each target. Two rows about one must have the same `gist`."""
    said: dict[Hashable, tuple[Any, InputRow]] = {}
    for row, about in zip(rows, targets, strict=True):
        value = read(row)
        if not about or value is None:
            (matched.empty if about else matched.unmatched).append(_described(row))
            continue
        for target in about:
            earlier, first = said.setdefault(target, (value, row))
            if gist(earlier) != gist(value):
                remedy = "Keep one row for each" if len(about) == 1 else "Keep each copy's id"
                raise Refusal(
                    f"{row.place}, and row {first.number:,} give different predictions for one "
                    f"of the {matched.unit}. {remedy}, and one model to a file."
                )
    return {target: value for target, (value, _) in said.items()}


def _described(row: InputRow) -> str:
    cells = (row[name] for name in ("id", "debate", "speaker", "text"))
    return f"row {row.number:,}: {' · '.join(filter(None, cells))[:120]}"
