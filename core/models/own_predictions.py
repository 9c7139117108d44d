"""A user's own model of sentences or articles: reading labels, matching rows, and storing it."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.progress import Progress
from core.base.wording import folded, listed, spelling
from core.coding.codebook.labels import Coarse, Fate, FormerLabel, Label, Level
from core.coding.codebook.questions import NONE, Question
from core.coding.judgments import wording_key
from core.coding.rounds.protocol import tidy_name
from core.coding.store.codebook import load_question
from core.corpus.documents import ArticleType
from core.corpus.store import documents
from core.corpus.store.documents import article_ids, count_sentences
from core.corpus.units import Unit, unit_of
from core.models.prediction_tables import (
    ANY_OTHER,
    PredictionTable,
    column_reading,
    label_in_heading,
    settle_label_column,
    unknown_labels,
)
from core.models.predictions import Prediction, article_class
from core.models.registry import find_spec
from core.models.runs import Model, Task
from core.models.scoring.evaluations import CROSS_VALIDATED, MAJORITY
from core.models.store import predictions
from core.models.store.runs import current_run, new_runs
from core.study.file import Study
from core.tables.grids import cell_text
from core.tables.json_files import json_within
from core.tables.mapping import LEAVE_OUT
from core.tables.reading import InputRow

LONGEST_NAME = 60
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


def is_gap(cell: str) -> bool:
    """Whether a cell is empty, or holds what R and Python write for a missing value."""
    return spelling(cell) in ("", "na", "nan", "null", "none")


def number(row: InputRow, heading: str) -> float | None:
    """A cell's number, or None for a gap. A decimal comma and a per cent sign are understood."""
    typed = row.cells.get(heading, "")
    if is_gap(typed):
        return None
    try:
        value = float(folded(typed).removesuffix("%").replace(",", ".").replace("−", "-"))
    except ValueError:
        raise Refusal(f"{row.place}, has “{typed[:40]}” as {heading}: that is no number.") from None
    return value / 100 if folded(typed).endswith("%") else value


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


class LabelReader:
    def __init__(
        self, table: PredictionTable, question: Question, renamed: Mapping[str, str]
    ) -> None:
        self._table = table
        self._question = question
        self._renamed = {folded(theirs): self._target(ours) for theirs, ours in renamed.items()}
        self.probability_columns = {
            heading: label
            for heading in table.others
            if (label := self._parse(label_in_heading(heading))) not in (None, LEAVE_OUT) and label
            if question.labels_in(label)
        }

    @cached_property
    def confidence_column(self) -> str:
        named = map(self._table.columns.get, ("confidence", "probability", "score"))
        return next(filter(None, named), "")

    @cached_property
    def typed(self) -> Counter[str]:
        return Counter(part for row in self._table.rows for part in self._parts(row))

    @cached_property
    def meanings(self) -> dict[str, str | None]:
        """None for a label that is unknown."""
        other = self._renamed.get(ANY_OTHER)
        return {it: self._parse(it) or (LEAVE_OUT if is_gap(it) else other) for it in self.typed}

    def settle_label_column(self) -> None:
        if "label" in self._table.columns or not self.probability_columns:
            settle_label_column(self._table, self._parse, self._question.name)

    def check(self) -> None:
        table, question = self._table, self._question
        if "label" not in table.columns and not self.probability_columns:
            raise Refusal(
                f"{table.name} has no column called label, and no probability for each label. "
                f"It has {listed(table.header, most=12)}. Say which column holds the model's "
                "labels, or name each column of probabilities after its label.",
                hint="Add --column label=NAME, or for each probability --map COLUMN=LABEL.",
            )
        if any(typed.startswith(("{", "[")) and not it for typed, it in self.meanings.items()):
            column = table.columns["label"]
            if not any(self.meanings.values()):
                raise Refusal(
                    f"{table.name} has lists or objects in “{column}”. Say where the label is.",
                    hint=f"A path leads into them, as in --column label={column}.0.label.",
                )
        if unknown := Counter({it: n for it, n in self.typed.items() if not self.meanings[it]}):
            has_known = not {*self.meanings.values()} <= {None, LEAVE_OUT}
            labels = [*question.classes(Level.FINE), *question.groups]
            raise unknown_labels(table, unknown, labels, self._sure(Level.COARSE), has_known)
        if self.confidence_column and self._confidence_is_of_one_label:
            table.notes.append(f"“{self.confidence_column}” was read as that of one of two labels.")

    def check_label_is_likeliest(self) -> None:
        """Ask about a row whose label is not its likeliest.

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
                truth = Reading("That column is the truth", (("column", f"label={LEAVE_OUT}"),))
                raise Ambiguity(
                    f"{row.place}, has {label} in “{column}”, but another label is likelier. "
                    "Is that column the truth, or the model's?",
                    [truth, column_reading(column)],
                )

    def read(self, row: InputRow) -> tuple[Prediction, dict[str, float]] | None:
        """A row's prediction and probabilities, or None if it has no prediction."""
        chances = self._probabilities(row)
        label = self._label(row) or self._likeliest(chances)
        if label in ("", LEAVE_OUT):
            return None
        confidence = probability(row, self.confidence_column) if self.confidence_column else None
        predicted = partial(Prediction, label, rationale=row["rationale"])
        if self._question.is_multiple:
            sure = min((max(each, 1 - each) for each in chances.values()), default=None)
            chances = dict.fromkeys(self._question.labels_in(label), 1.0) | chances
            return predicted(sure if confidence is None else confidence), chances
        if confidence is not None and self._confidence_is_of_one_label:
            confidence = max(confidence, 1 - confidence)
        return predicted(chances.get(label) if confidence is None else confidence), chances

    def _parts(self, row: InputRow) -> list[str]:
        """The labels in a row's cell, as they were typed."""
        cell = row["label"]
        if cell.startswith(("[", '"', "```")):
            match json_within(cell):
                case str(one) | [str(one)]:
                    cell = one
                case list(several) if self._question.is_multiple:
                    return [*map(cell_text, several)] or [NONE]
        return (self._question.typed_labels(cell) or [cell]) if cell else []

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
        for row in () if "confidence" in self._table.columns else self._table.rows:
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
            others = [each for each in self._sure(level) if each != label]
            if label in self._question.classes(level) and len(others) == 1:
                return {label: chance, others[0]: 1 - chance}
        if has_label:
            return {}
        raise Refusal(
            f"{self._table.name} has a probability for {label} alone, which does not say what "
            "the model predicts instead. Add a column called label, or one for each label."
        )

    def _sure(self, level: Level) -> list[str]:
        question = self._question
        return [it for it in question.classes(level) if question.meaning(it) != Coarse.UNCERTAIN]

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
            known = listed([*self._question.classes(Level.FINE), *self._question.groups], most=30)
            raise Refusal(f"“{ours}” is none of the labels, which are {known}.")
        return label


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


def own_name(typed: str) -> str:
    """A name for a model of the user's own, tidied."""
    name = tidy_name(typed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"Give the model a name of 1 to {LONGEST_NAME} characters.")
    return name


def check_not_built_in(task: Task, name: str) -> None:
    plain = name.casefold()
    if find_spec(task, plain) or plain == MAJORITY or plain.endswith(CROSS_VALIDATED):
        raise Refusal(f"{name} is the name of a built-in model. Choose another name.")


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
    check_not_built_in(model.task, model.name)
    before = current_run(study, model.task, model.name)
    if before and before.model.is_chat:
        raise Refusal(f"{model.name} is the name of a language model. Import under another name.")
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
        is_partial = len(predicted) < count_sentences(study)
        run_id = runs.start(model, settings or {}, reads=(), classes=classes, is_partial=is_partial)
        ids = sorted(predicted)
        for start in range(0, len(ids), _STORED_AT_ONCE):
            stretch = {id: predicted[id] for id in ids[start : start + _STORED_AT_ONCE]}
            for id in filter(chances.get, list(stretch)):
                row = tuple(chances[id].get(each, 0) for each in classes)
                stretch[id] = replace(predicted[id], probabilities=row)
            predictions.add_predictions(study, run_id, stretch, before)
