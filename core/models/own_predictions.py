"""A user's own model of sentences or articles: reading its table, matching its rows, storing it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from core.base.errors import Refusal
from core.base.progress import Progress
from core.base.wording import folded, listed, spelling, tally
from core.coding.codebook.labels import Coarse, Fate, FormerLabel, Label, Level
from core.coding.codebook.questions import NONE, UNNAMED, Question
from core.coding.judgments import wording_key
from core.coding.merging.evaluator_columns import holds_predictions, is_derived
from core.coding.merging.rows import LEAVE_OUT
from core.coding.store.codebook import load_question
from core.corpus.documents import ArticleType
from core.corpus.imports import ImportRemarks
from core.corpus.store import documents
from core.corpus.store.documents import article_ids, count_sentences
from core.corpus.units import Unit, unit_of
from core.models.predictions import Prediction, article_class
from core.models.registry import find_spec
from core.models.runs import Model, Task
from core.models.scoring.evaluations import CROSS_VALIDATED, MAJORITY
from core.models.store import predictions
from core.models.store.runs import current_run, new_runs
from core.models.store.sentence_rows import other_columns
from core.study.file import Study
from core.tables.columns import NO_COLUMN, TEXT, InputColumn, WantedColumns
from core.tables.input_files import FileOptions
from core.tables.reading import InputRow, open_table

MOST_ROWS = 10_000_000

_PREDICTED = (
    *("prediction", "predictions", "predicted", "predicted label", "predicted class", "pred"),
    *("preds", "pred label", "pred class", "label pred", "y pred", "y hat", "model label"),
    "output",
)
_TRUTHS = ("type", "vote", "actual", "target", "human")
_NUMBER_COLUMNS = (
    InputColumn("probability", ("prob", "p", "proba", "p support", "probability of support")),
    InputColumn("score", ("log odds", "logit")),
)
COLUMNS = (
    InputColumn("id", ("sentence id", "article id", "document id", "doc id", "key")),
    TEXT,
    InputColumn("label", (*_PREDICTED, "class", "answer", "stance")),
    InputColumn("confidence", ("conf", "certainty")),
    InputColumn("debate", ("debate id", "bill")),
    InputColumn("speaker", ("speaker id", "name", "member")),
    *_NUMBER_COLUMNS,
)
_BESIDE_AISLES_PREDICTIONS = ("corrected", "textpull")
_NUMBERS = {spelling(name) for each in _NUMBER_COLUMNS for name in (each.name, *each.aliases)}
_AROUND_A_LABEL = re.compile(
    r"^(?:p|pr|prob|proba|probs|probability|score)(?: of)?[ _.:(\[-]+|[)\]]$"
    r"|[ _.-](?:p|prob|proba|probability|score)$",
    re.IGNORECASE,
)

_FEWEST_TO_TELL = 2

ARTICLE_CLASSES = Question(
    (Label(Coarse.FACT, "Fact", "1"), Label(Coarse.OPINION, "Opinion", "2")),
    former=tuple(FormerLabel(kind, Fate.MERGED, article_class(kind)) for kind in ArticleType),
)
"""Articles are scored against their types, whatever the study's codebook."""

_BY_KEY = {
    Task.SENTENCES: documents.sentences_with_keys,
    Task.DOCUMENTS: documents.articles_with_keys,
}
_EVERY = {Task.SENTENCES: documents.every_sentence, Task.DOCUMENTS: documents.every_article}
_BETWEEN_REPORTS = 20_000

_STORED_AT_ONCE = 10_000


@dataclass(frozen=True)
class PredictionTable:
    name: str
    header: tuple[str, ...]
    columns: Mapping[str, str]
    """Our name to the header's, for each of `COLUMNS` that is read."""
    rows: Sequence[InputRow]
    notes: Sequence[str]

    @property
    def others(self) -> list[str]:
        return [name for name in self.header if name not in self.columns.values()]


def read_predictions(
    path: Path, chosen: Mapping[str, str], options: FileOptions, study: Study
) -> PredictionTable:
    with open_table(path, COLUMNS, chosen, options=options) as table:
        own = _own_columns(table.header)
        chosen = own | _column_of_question(study, table.header, own) | dict(chosen)
    with open_table(path, COLUMNS, chosen, options=options) as table:
        if absent := WantedColumns(COLUMNS, chosen).absent(table.columns):
            header = listed(table.header, most=12)
            raise Refusal(f"{table.name} has no column “{absent[0]}”, only {header}.")
        rows = []
        for row in table.rows:
            rows.append(row)
            if len(rows) > MOST_ROWS:
                raise Refusal(f"{table.name} has more than {MOST_ROWS:,} rows, which is the limit.")
        remarks = ImportRemarks()
        remarks.leave_out_parts(table.left_out)
    return PredictionTable(table.name, table.header, table.columns, rows, remarks.lines())


def _column_of_question(
    study: Study, header: Sequence[str], own: Mapping[str, str]
) -> dict[str, str]:
    """The column that is named after the question, if no other holds a model's labels.

    In one of Aisle's exports, a column that came with the articles is no model's.
    """
    names, name = {spelling(each): each for each in header}, spelling(load_question(study).name)
    is_export = _is_export(names)
    if name not in names or own or (is_export and name in map(spelling, other_columns(study))):
        return {}
    if is_export:
        return {"label": names[name], "confidence": NO_COLUMN}
    return (
        {"label": names[name]}
        if names.keys().isdisjoint(map(spelling, ("label", *_PREDICTED)))
        else {}
    )


def _is_export(spellings: Collection[str]) -> bool:
    return "predicted" in spellings and any(it in spellings for it in _BESIDE_AISLES_PREDICTIONS)


def check_one_label_column(
    table: PredictionTable, chosen: Mapping[str, str], questions: Collection[str]
) -> None:
    """Refuse a table in which two columns could be the model's labels.

    Beside `prediction`, a column `label` is often the truth, which would score perfectly.
    """
    column = table.columns.get("label")
    if not column or "label" in map(spelling, chosen) or _own_columns(table.header):
        return
    if spelling(column) in set(map(spelling, questions)) - {UNNAMED}:
        return
    labels = {spelling(typed) for typed in {row["label"] for row in table.rows}} - {""}

    def is_rival(name: str) -> bool:
        if spelling(name) in map(spelling, _PREDICTED):
            return True
        is_truth = is_derived(name) or spelling(name) in _TRUTHS or holds_predictions(column)
        if label_in_heading(name) != name or (is_truth and not holds_predictions(name)):
            return False
        cells = {spelling(cell) for cell in {row.cells.get(name, "") for row in table.rows}} - {""}
        return 2 * len(cells & labels) >= len(cells) > 0

    for rival in filter(is_rival, table.others):
        raise Refusal(
            f"{table.name} has both “{column}” and “{rival}”. Say which holds the model's labels.",
            hint=f"For example, add --column label={rival}.",
        )


def label_in_heading(heading: str) -> str:
    """`opinion`, from `p_opinion`, `P(opinion)` or `opinion_prob`."""
    return _AROUND_A_LABEL.sub("", heading)


def is_gap(cell: str) -> bool:
    """Whether a cell is empty, or holds what R and Python write for a missing value."""
    return spelling(cell) in ("", "na", "nan", "null", "none")


def number(row: InputRow, heading: str) -> float | None:
    """A cell's number, or None for a gap. A decimal comma and a per cent sign are understood."""
    typed = row.cells.get(heading, "")
    if is_gap(typed):
        return None
    try:
        value = float(typed.removesuffix("%").replace(",", ".").replace("−", "-"))
    except ValueError:
        raise Refusal(f"{row.place}, has “{typed[:40]}” as {heading}: that is no number.") from None
    return value / 100 if typed.endswith("%") else value


def probability(row: InputRow, heading: str) -> float | None:
    value = number(row, heading)
    if value is not None and not 0 <= value <= 1:
        raise Refusal(
            f"{row.place}, has {row.cells[heading]} as {heading}, which should be from 0 to 1. "
            "Write a percentage with its sign, as in 85%."
        )
    return value


def log_odds(chance: float) -> float:
    if chance in (0, 1):
        return math.inf if chance else -math.inf
    return math.log(chance / (1 - chance))


def _own_columns(header: Sequence[str]) -> dict[str, str]:
    """The columns to read in one of Aisle's exports to which a user added a model's answers."""
    names = {spelling(name): name for name in header}
    added = [names[name] for name in map(spelling, ("label", *_PREDICTED)) if name in names]
    if {"judgments", "label"} <= names.keys() and len(added) == 2:
        return {"label": added[1]}
    if not _is_export(names):
        return {}
    added.remove(names["predicted"])
    has_numbers = not names.keys().isdisjoint(_NUMBERS) or any(map(_AROUND_A_LABEL.search, header))
    if len(added) == 1 or (has_numbers and not added):
        return {"label": added[0] if added else NO_COLUMN, "confidence": NO_COLUMN}
    return {}


class LabelReader:
    def __init__(
        self, table: PredictionTable, question: Question, renamed: Mapping[str, str]
    ) -> None:
        self._table = table
        self._question = question
        self._renamed = {folded(theirs): self._target(ours) for theirs, ours in renamed.items()}
        self.typed = Counter(part for row in table.rows for part in self._parts(row))
        self.meanings = {
            typed: self._parse(typed) or (LEAVE_OUT if is_gap(typed) else None)
            for typed in self.typed
        }
        """None for a label that is unknown."""
        self.probability_columns = {
            heading: label
            for heading in table.others
            if (label := self._parse(label_in_heading(heading))) not in (None, LEAVE_OUT) and label
            if question.labels_in(label)
        }
        confidences = (table.columns.get(name) for name in ("confidence", "probability", "score"))
        self.confidence_column = next(filter(None, confidences), "")

    def check(self) -> None:
        table = self._table
        if "label" not in table.columns and not self.probability_columns:
            raise Refusal(
                f"{table.name} has no column called label, and no probability for each label. "
                f"It has {listed(table.header, most=12)}. Say which column holds the model's "
                "labels, or name each column of probabilities after its label.",
                hint="Add --column label=NAME, or for each probability --map COLUMN=LABEL.",
            )
        if any(typed.startswith(("{", "[")) and not it for typed, it in self.meanings.items()):
            raise Refusal(
                f"{table.name} has lists or objects in “{table.columns['label']}”. Save the "
                "model's label by itself, in a column or a key called label."
            )
        if unknown := Counter({it: n for it, n in self.typed.items() if not self.meanings[it]}):
            raise Refusal(
                f"{table.name} has unknown labels: {tally(unknown)}. The labels are "
                f"{self._known()}. Say what each means.",
                hint=f'Add --map "{next(iter(unknown))[:40]}=LABEL".',
            )

    def check_label_is_likeliest(self) -> None:
        """Refuse a row whose label is not its likeliest.

        Probabilities are often added to a test set, whose `label` is the truth.
        """
        for row in self._table.rows if self.probability_columns and self.typed else ():
            label, chances = self._label(row), self._probabilities(row)
            if self._question.is_multiple:
                said = chances.keys() & self._question.labels_in(label or NONE)
                is_at_odds = label not in (None, LEAVE_OUT) and said != _likely(chances)
            else:
                is_at_odds = label in chances and chances[label] < max(chances.values())
            if is_at_odds:
                column = self._table.columns["label"]
                raise Refusal(
                    f"{row.place}, has {label} in “{column}”, but another label is likelier. If "
                    "that column is the truth, leave it out. If it is the model's, choose it as "
                    "the column of labels.",
                    hint=f"Add --column label=- or --column label={column}.",
                )

    def read(self, row: InputRow) -> tuple[Prediction, dict[str, float]] | None:
        """A row's prediction and probabilities, or None if it has no prediction."""
        chances = self._probabilities(row)
        label = self._label(row) or self._likeliest(chances)
        if label in ("", LEAVE_OUT):
            return None
        confidence = probability(row, self.confidence_column) if self.confidence_column else None
        if self._question.is_multiple:
            sure = min((max(each, 1 - each) for each in chances.values()), default=None)
            chances = dict.fromkeys(self._question.labels_in(label), 1.0) | chances
            return Prediction(label, sure if confidence is None else confidence), chances
        if confidence is not None and self._confidence_is_of_one_label:
            confidence = max(confidence, 1 - confidence)
        return Prediction(label, chances.get(label) if confidence is None else confidence), chances

    def _parts(self, row: InputRow) -> list[str]:
        """The labels in a row's cell, as they were typed."""
        return (self._question.typed_labels(cell) or [cell]) if (cell := row["label"]) else []

    def _label(self, row: InputRow) -> str | None:
        meant = [self.meanings[part] or "" for part in self._parts(row)]
        kept = [each for each in meant if each != LEAVE_OUT]
        if kept and self._question.is_multiple:
            return self._question.joined(set(kept) - {NONE})
        return next(iter(meant), None)

    def _likeliest(self, chances: Mapping[str, float]) -> str:
        if chances and self._question.is_multiple:
            return self._question.joined(_likely(chances))
        return max(chances, key=chances.__getitem__, default="")

    @cached_property
    def _confidence_is_of_one_label(self) -> bool:
        """Whether it is a two-way model's probability of one label, and so low for the other."""
        numbers = defaultdict(list)
        for row in self._table.rows:
            label = self.meanings.get(row["label"])
            number = probability(row, self.confidence_column)
            if label not in (None, LEAVE_OUT) and number is not None:
                numbers[label].append(number)
        if len(numbers) != 2:
            return False
        low, high = sorted(numbers.values(), key=min)
        return len(low) >= _FEWEST_TO_TELL and max(low) <= 0.5 <= min(high)

    def _probabilities(self, row: InputRow) -> dict[str, float]:
        chances: dict[str, float] = {}
        for heading, label in self.probability_columns.items():
            if (chance := probability(row, heading)) is not None:
                chances[label] = chances.get(label, 0) + chance
        if self._question.is_multiple:
            return {label: min(chance, 1) for label, chance in chances.items()}
        if len(chances) == len(self.probability_columns) == 1:
            [(label, chance)] = chances.items()
            return self._with_its_opposite(label, chance, has_label=bool(row["label"]))
        total = max(sum(chances.values()), 1)  # one classifier for each label gives more than 1
        return {label: chance / total for label, chance in chances.items()}

    def _with_its_opposite(self, label: str, chance: float, has_label: bool) -> dict[str, float]:
        for level in Level:
            classes = self._question.classes(level)
            others = [
                each
                for each in classes
                if each != label and self._question.meaning(each) != Coarse.UNCERTAIN
            ]
            if label in classes and len(others) == 1:
                return {label: chance, others[0]: 1 - chance}
        if has_label:
            return {}
        raise Refusal(
            f"{self._table.name} has a probability for {label} alone, which does not say what "
            "the model predicts instead. Add a column called label, or one for each label."
        )

    def _parse(self, typed: str) -> str | None:
        """The label that is meant. A model's 1 numbers one of its classes, and is never a key."""
        plain = folded(typed).removesuffix(".0")
        if renamed := self._renamed.get(folded(typed)) or self._renamed.get(plain):
            return renamed
        label = self._question.parse(typed)
        is_key = any(plain == folded(each.key) != folded(each.label) for each in self._question)
        return None if is_key and folded(label or "") != plain else label

    def _target(self, ours: str) -> str:
        label = LEAVE_OUT if ours == LEAVE_OUT else self._question.parse(ours)
        if label is None:
            raise Refusal(f"“{ours}” is none of the labels, which are {self._known()}.")
        return label

    def _known(self) -> str:
        return listed([*self._question.classes(Level.FINE), *self._question.groups], most=30)


def _likely(chances: Mapping[str, float]) -> set[str]:
    return {label for label, chance in chances.items() if chance > 0.5}


def match_rows(
    study: Study, task: Task, rows: Sequence[InputRow], progress: Progress
) -> list[tuple[int, ...]]:
    """The ids that each row is about. A text that occurs several times is about each of them.

    An id counts only if the row's text, where it has one, is that id's: a table's own numbers
    could be taken for the study's.
    """
    by_key = _BY_KEY[task](study, (row["id"] for row in rows))
    if task is Task.SENTENCES and unit_of(study) is Unit.DOCUMENT:  # the article's own id will do
        whole = documents.sentences_with_keys(study, (f"{row['id']}:1" for row in rows))
        by_key |= {key.removesuffix(":1"): found for key, found in whole.items()}
    found: list[tuple[int, ...]] = []
    by_wording = defaultdict(list)
    for place, row in enumerate(rows):
        id, text = by_key.get(row["id"], (None, ""))
        if id and (row["text"] in ("", text) or wording_key(row["text"]) == wording_key(text)):
            found.append((id,))
            continue
        found.append(())
        if row["text"]:
            by_wording[wording_key(row["text"])].append(place)

    for done, (id, text) in enumerate(_EVERY[task](study) if by_wording else ()):
        if done % _BETWEEN_REPORTS == 0:
            progress("Matching texts", done, 0)
        for place in by_wording.get(wording_key(text), ()):
            found[place] += (id,)
    return found


def store_imported(
    study: Study,
    model: Model,
    predicted: Mapping[int, Prediction],
    probabilities: Mapping[int, Mapping[str, float]] | None = None,
    settings: Mapping[str, object] | None = None,
) -> None:
    """Replace any model of the same name. The keys are the ids of sentences, or of articles.

    A sentence's labels are the codebook's labels or groups, and an article's are fact or opinion.
    """
    name = model.name.casefold()
    if find_spec(model.task, name) or name == MAJORITY or name.endswith(CROSS_VALIDATED):
        raise Refusal(f"{model.name} is the name of a built-in model. Import under another name.")
    with new_runs(study) as runs:
        if model.task is Task.DOCUMENTS:
            is_partial = len(predicted) < len(article_ids(study))
            run_id = runs.start(model, settings or {}, reads=(), is_partial=is_partial)
            predictions.add_article_predictions(study, run_id, predicted)
            return
        chances = probabilities or {}
        named = [label for row in chances.values() for label in row]
        classes = list(dict.fromkeys([*named, *(each.label for each in predicted.values())]))
        if (question := load_question(study)).is_multiple:
            classes = list(question.classes(Level.FINE))
            chances = {id: chances.get(id) or {NONE: 1} for id in predicted}
        before = current_run(study, model.task, model.name)
        is_partial = len(predicted) < count_sentences(study)
        run_id = runs.start(model, settings or {}, reads=(), classes=classes, is_partial=is_partial)
        ids = sorted(predicted)
        for start in range(0, len(ids), _STORED_AT_ONCE):
            stretch = {id: predicted[id] for id in ids[start : start + _STORED_AT_ONCE]}
            for id in filter(chances.get, list(stretch)):
                row = tuple(chances[id].get(each, 0) for each in classes)
                stretch[id] = replace(predicted[id], probabilities=row)
            predictions.add_predictions(study, run_id, stretch, before)
