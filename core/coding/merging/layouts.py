"""Which columns of a table hold answers, whose they are, and to which question.

Columns with the documented names, or those of the study's questions and evaluators, speak for
themselves. Others hold answers if they share labels, and are people's if they are named like
people. How well they agree is no evidence, since that is the figure in question.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.wording import quoted, spelling
from core.coding.codebook.checking import MOST_LABELS, MOST_QUESTIONS
from core.coding.codebook.labels import Coarse, as_number
from core.coding.codebook.questions import Question
from core.coding.judgments import is_token
from core.coding.merging import names
from core.coding.merging.rows import (
    EVERYONE,
    ReadingOptions,
    is_exported_judgment,
    is_key,
    tidy_label,
)
from core.coding.rounds.protocol import name_key
from core.tables.columns import JOIN, NO_COLUMN
from core.tables.mapping import MOST_READINGS, column_is
from core.tables.reading import InputRow, InputTable

_ITEM = re.compile(r"\d|(?:\s\S+){3}")
"""In the name of a column that may be a sentence: a number, or several words."""
_GAP = " _.:/-"
_HALVES = (rf"(.+?)[{_GAP}]+(.+)", rf"(.+)[{_GAP}]+(.+)", r"(\D+)(\d+)", "(.+?[a-z])([A-Z].+)")
_FEWEST_DISTINCT = 8
_TELLING_ROWS = 5000

Values = dict[str, Counter[str]]
"""How often each label stands in each column."""


class Answers(NamedTuple):
    """A column of answers. Whatever it leaves open, each row says."""

    column: str
    question: Question | None
    ours: str = ""
    """Our name for it, if it has one."""
    evaluator: str = ""
    item: str = ""
    """A text or an id."""


def named_answers(
    table: InputTable, rows: Sequence[InputRow], options: ReadingOptions
) -> list[Answers]:
    """The columns that are called `label`, or after a question."""
    columns = table.columns
    asked: dict[str, Question | None]
    asked = {it.name: it for it in options.named_questions if it.name in columns}
    if "label" in columns:
        if _rows_name_questions(table, rows, options):
            asked = {"label": None}
        elif not asked:
            asked = {"label": options.require_question(table.name)}
        elif (usual := options.usual_question) and usual.name not in asked:
            asked["label"] = usual
    return [Answers(columns[ours], question, ours) for ours, question in asked.items()]


def _rows_name_questions(
    table: InputTable, rows: Sequence[InputRow], options: ReadingOptions
) -> bool:
    typed = [*dict.fromkeys(row["question"] for row in rows if "question" in table.columns)]
    is_open = options.is_without_study and not options.named_questions
    if is_open and 1 < len(typed) <= min(MOST_QUESTIONS, len(rows) / 2):
        only = (Reading(f"Only “{it}”", (("question", it),)) for it in typed[:MOST_READINGS])
        raise Ambiguity(f"{table.name} answers several questions.", [_as_questions(typed), *only])
    return any(map(options.codebook.find, typed))


class Layout:
    """Finds the columns of answers in a table, or asks which they are."""

    def __init__(self, table: InputTable, rows: Sequence[InputRow], options: ReadingOptions):
        self._table, self._rows, self._options = table, rows, options
        self._question = options.likely_question
        self._sent = sent_with(table, rows)
        self._counted: dict[str, Counter[str]] = {}

    def answers(self) -> list[Answers]:
        table, options = self._table, self._options
        if options.evaluator_columns:
            return [self._of_evaluator(name) for name in said_columns(table, options)]
        named = named_answers(table, self._rows, options)
        self._check_has_one_header()
        self._check_documented_names(named)
        self._check_repeats([each.column for each in named])
        if named:
            if not (named[1:] or "evaluator" in table.columns or self._is_said(named[0].ours)):
                self._check_is_alone(named[0])
            return named
        if "evaluator" in table.columns:
            return self._beside_evaluators()
        return list(filter(None, map(self._compound, table.others))) or self._wide()

    def cells(self, column: str) -> Counter[str]:
        """How often each cell stands in a column, unless it has too many to hold labels."""
        if column not in self._counted:
            cells = Counter([row.cells.get(column, "") for row in self._rows])
            self._counted[column] = cells if len(cells) <= 2 * MOST_LABELS else Counter()
        return self._counted[column]

    def _is_said(self, ours: str) -> bool:
        is_a_question = ours != "label" and ours in {it.name for it in self._options.codebook}
        return is_a_question or spelling(ours) in map(spelling, self._options.columns)

    def _of_evaluator(self, name: str) -> Answers:
        require = self._options.require_question
        return self._compound(name) or Answers(name, require(self._table.name), evaluator=name)

    def _compound(self, name: str) -> Answers | None:
        """A column such as `tone_Ann`, which is named after a question and an evaluator."""
        for question in sorted(self._options.named_questions, key=lambda it: -len(it.name)):
            its = re.escape(question.name)
            gap = rf"(?:[{_GAP}]+|(?=\d)|(?-i:(?<=[a-z\d])(?=[A-Z])))"
            pattern = f"{its}{gap}(.+)|(.+?){gap}{its}"
            if found := re.fullmatch(pattern, name, re.IGNORECASE):
                return Answers(name, question, evaluator=found[1] or found[2])
        return None

    def _label(self, cell: str) -> str:
        """The codebook's label, or else the cell in a form that can be compared."""
        label, question = tidy_label(cell), self._question
        return (label and not is_key(label, question) and question.parse(label)) or label.casefold()

    def _values(self, columns: Iterable[str]) -> Values:
        """The labels in each of these columns, but for those that are empty or number the rows."""
        found, question = {}, self._question
        for name in (it for it in columns if spelling(it) not in self._sent):
            values: Counter[str] = Counter()
            for cell, count in self.cells(name).items():
                if label := self._label(cell):
                    values[label] += count
            fewest = 2 if names.suggests_a_description(name) else _FEWEST_DISTINCT
            are_ours = all(value in question for value in values)
            if values and (are_ours or not len(values) == values.total() >= fewest):
                found[name] = values
        return found

    def _check_has_one_header(self) -> None:
        """Refuse a table whose first row has words of its own wherever the others repeat theirs."""
        table, rows = self._table, self._rows
        if len(rows) < _FEWEST_DISTINCT:
            return
        repeating = [it for it in table.header if 0 < len(self.cells(it)) <= len(rows) / 2]
        first = [(it, cell) for it in repeating if (cell := rows[0].cells.get(it))]
        are_own = all(
            self.cells(name)[cell] == 1
            and as_number(cell) is None
            and not self._question.parse(cell)
            for name, cell in first
        )
        doubled = [
            it for it in table.header if re.sub(r" \(\d+\)$", "", it) in {*table.header} - {it}
        ]
        if doubled[1:] or (are_own and len({cell for _, cell in first}) > 1):
            raise Refusal(
                f"{table.name} seems to have two header rows. Give each column one name of its "
                "own, such as tone_Ann for a question and an evaluator. If the row below the "
                "names is a judgment, move it further down."
            )

    def _check_documented_names(self, named: Sequence[Answers]) -> None:
        """Ask about a column with one of Aisle's names, such as `judge`, that holds labels."""
        table, rows = self._table, self._rows[:_TELLING_ROWS]
        answers = [each.column for each in named]
        labels = self._values([*answers, *table.others])
        pool = {value for column in labels.values() for value in column}
        # Numbered evaluators look like numbered labels, but only where they share sentences.
        is_wide = len(labels) > len(named) and any(_are_distinct(rows, it) for it in ("id", "text"))
        for ours, name in table.columns.items():
            if name in answers or self._is_said(ours):
                continue
            for values in self._values([name]).values():
                are_words = not any(as_number(value) is not None for value in values)
                is_ours = all(value in self._question for value in values)
                repeats = len(values) < values.total()
                shared = {*pool, *values} if is_ours else pool
                if (are_words or is_wide) and (repeats or is_ours) and _is_most(values, shared):
                    alike = [it for it, its in labels.items() if its.keys() & values.keys()]
                    raise Ambiguity(
                        f"{table.name} has what look like labels in the column “{name}”.",
                        [
                            self._as_people([name, *alike]),
                            Reading(f"It holds the {ours}", (column_is(ours, name),)),
                        ],
                    )

    def _check_repeats(self, answers: Collection[str]) -> None:
        """Ask where many rows repeat a sentence, and another column tells them apart."""
        table, rows, columns = self._table, self._rows, self._table.columns
        free = filter(None, [columns.get("document"), *table.others])
        others = [name for name in free if name not in answers][: 2 * MOST_READINGS]
        known = columns.get("id") or columns.get("text")
        is_unnamed = not ("evaluator" in columns or self._is_said("evaluator"))
        may_say_who = is_unnamed and len(rows) > _FEWEST_DISTINCT and not rows[0].sheet
        may_say_what = known and not self._is_said("id")
        if self._options.repeats or not others or not (may_say_who or may_say_what):
            return
        readings = []
        for item in [known] if known else others:
            keys = [
                (it.sheet, it["id"] or it.cells.get(item), it["evaluator"], it["question"])
                for it in rows
            ]
            count = len(set(keys))
            for name in others if 4 * count <= 3 * len(rows) else ():
                cells = [row.cells.get(name, "") for row in rows]
                if not len(set(cells)) < len(set(zip(keys, cells, strict=True))) == len(rows):
                    continue
                if may_say_who and len(set(cells)) < count:
                    words = f"“{name}” says who judged" + f", and “{item}” what" * (not known)
                    said = column_is("evaluator", name), *[column_is("id", item)] * (not known)
                    readings.append(Reading(words, said))
                if may_say_what:
                    both = column_is("id", f"{name}{JOIN}{item}")
                    readings.append(Reading(f"With another “{name}”, it is another", (both,)))
        if readings:
            last = Reading("It is the same, and the last answer counts", (("repeats", "last"),))
            nobody = Reading("No column says who judged", (column_is("evaluator", NO_COLUMN),))
            raise Ambiguity(
                f"{table.name} seems to have several rows for one {self._question.noun}. "
                "What tells them apart?",
                [*readings, last if known else nobody],
            )

    def _check_is_alone(self, answers: Answers) -> None:
        """Ask about other columns of labels beside the one called `label`."""
        label, others = answers.column, self._values(self._table.others)
        labels = self._values([label]).get(label, Counter()) if others else Counter()
        alike = [
            name
            for name, values in others.items()
            if _is_most(values, labels) or all(it in self._question for it in values)
        ]
        if alike:
            only = Reading(f"Only “{label}” counts", (column_is(answers.ours, label),))
            raise Ambiguity(
                f"{self._table.name} has a column “{label}”, and labels in {quoted(alike)}.",
                [only, self._as_people([label, *alike]), *_as_answers(alike[:1], self._options)],
            )

    def _beside_evaluators(self) -> list[Answers]:
        """The answers in a table that names its evaluators, and has no column called `label`."""
        table, options = self._table, self._options
        turk = [name for name in table.others if name.startswith("Answer.")]
        values = self._values(turk or table.others)
        if "text" not in table.columns and _are_distinct(self._rows, "evaluator"):
            items = self._sharing(values, values)
            if items[1:]:
                question = options.require_question(table.name)
                odd = names.beside_numbered(items)  # such as a survey's question about age
                return [Answers(name, question, item=name) for name in items if name not in odd]
        disputed = [
            it for it in values if self._is_disputed(it) and not names.suggests_a_remark(it)
        ]
        plain = [it for it in values if it in disputed or not names.suggests_a_description(it)]
        likely = [name for name in plain if len(values[name]) > 1] or plain
        if len(likely) == 1 and not _is_suspect(likely[0]):
            is_open = _rows_name_questions(table, self._rows, options)
            return [Answers(likely[0], None if is_open else options.require_question(table.name))]
        first = _as_answers(disputed, options)[:1]
        raise self._which_are_labels(likely or list(values), first=first)

    def _is_disputed(self, column: str) -> bool:
        """Whether it differs between the rows about one sentence, as no description does."""
        pairs = {(row["id"] or row["text"], row.cells.get(column)) for row in self._rows}
        return len(dict(pairs)) < len(pairs)

    def _which_are_labels(
        self, columns: Sequence[str], *others: Reading, first: Sequence[Reading] = ()
    ) -> Refusal:
        table, usual = self._table, self._options.usual_question
        if not columns:
            table.require(usual.name if usual else "label")
        return Ambiguity(
            f"{table.name} has no column called {usual.name if usual else 'label'}. "
            "Which holds the labels?",
            dict.fromkeys([*first, *_as_answers(columns, self._options), *others]),
        )

    def _sharing(self, values: Values, among: Collection[str]) -> list[str]:
        """The columns that have a label of the codebook, or of another of these columns."""
        uses = Counter(value for name in among for value in values[name])
        return [
            name
            for name, its in values.items()
            if any(uses[it] > (name in among) or it in self._question for it in its)
        ]

    def _wide(self) -> list[Answers]:
        """A column for each evaluator."""
        table, team = self._table, self._options.team
        values = self._values(table.others)
        known = [name for name in table.others if name_key(name) in team]
        plain = [name for name in values if name in known or not names.suggests_a_description(name)]
        sharing = self._sharing(values, plain)
        people = [name for name in table.others if name in known or name in sharing]
        if not people and "aisleid" in map(spelling, table.others):  # a block as it was sent
            return [Answers("", self._options.codebook.first)]
        if not people:
            every = [name for name in values if not names.suggests_a_remark(name)]
            others = [*_as_answers(every, self._options)[:1], self._as_people(plain)]
            raise self._which_are_labels(plain, *others * bool(plain))
        if people != known or any(name not in known for name in plain):
            if (halves := _halves(list(values))).keys() & people:
                raise self._about_halves(halves)
            self._check_are_people(values, plain, people, known)
        return [self._of_evaluator(name) for name in people]

    def _check_are_people(
        self, values: Values, plain: Sequence[str], people: Sequence[str], known: Sequence[str]
    ) -> None:
        """Ask about each column that may or may not hold a person's labels.

        `plain` are named like no description, `people` share labels, and `known` are the team's.
        """
        options, columns = self._options, self._table.columns
        likely = _joined({name: values[name] for name in people if name in plain}, self._question)
        pool = {value for name in likely for value in values[name]}
        # Whose labels a suspect's are is asked later, and `fact` answers only Aisle's own question.
        strange = [it for it in names.not_plainly_people(likely) if not _is_suspect(it)]
        if likely[1:] and Coarse.FACT in pool:
            strange = [it for it in strange if not all(map(self._question.parse, values[it]))]

        def is_unsure(name: str, its: Counter[str]) -> bool:
            if name in likely:
                return name in strange and EVERYONE not in options.team
            return name in people or (name in plain and 1 < len(its) <= len(pool) < its.total())

        if not (unsure := [it for it in values if it not in known and is_unsure(it, values[it])]):
            return
        sure = [name for name in people if name not in unsure]
        readings = [self._as_people(it) for it in (sure, [*sure, *unsure]) if it]
        if columns.keys() & {"id", "text"}:  # or the rows of two people's files can't be matched
            answers = _as_answers(people, options)
            every = _as_answers([it for it in values if not names.suggests_a_remark(it)], options)
            readings = (
                [*readings, answers[0]] if sure else [answers[0], *every[:1], *readings, *answers]
            )
        doubt = "such as a question, or how many people chose each label."
        # As R's `kripp.alpha` and survey forms have them, the columns may be sentences.
        first, is_too_wide = self._table.header[0], len(people) > max(len(self._rows), 3)
        are_items = is_too_wide or all(map(_ITEM.search, people))
        if are_items and people[1:] and not (sure or "text" in columns or first in people):
            rows = Reading("Each row is one evaluator's", (column_is("evaluator", first),))
            readings.insert(0 if is_too_wide else len(readings), rows)
            doubt += " The table may also have a row for each evaluator."
        raise Ambiguity(
            f"{self._table.name} has {quoted(unsure)}, which may be something other than a "
            f"person's labels, {doubt}",
            dict.fromkeys(readings),
        )

    def _as_people(self, columns: Collection[str]) -> Reading:
        return _evaluators_are([name for name in self._table.header if name in columns])

    def _about_halves(self, halves: Mapping[str, tuple[str, str]]) -> Refusal:
        table, firsts = self._table.name, {spelling(first) for first, _ in halves.values()}
        if "label" in firsts and any(map(names.suggests_a_role, firsts)):
            return Refusal(
                f"{table} has names in some of {quoted(halves)}, and labels in others. "
                "Give each judgment a row of its own, with the columns evaluator and label."
            )
        return Ambiguity(
            f"{table} has the columns {quoted(halves)}, which may be several questions.",
            [*self._by_halves(halves, 0), *self._by_halves(halves, 1), self._as_people(halves)],
        )

    def _by_halves(self, halves: Mapping[str, tuple[str, str]], side: int) -> Iterator[Reading]:
        """The readings in which this half of each column's name is a question."""
        questions = list(dict.fromkeys(pair[side] for pair in halves.values()))
        if any(map(str.isdigit, questions)):
            return
        if self._options.is_without_study:
            yield _as_questions(questions)
            return
        for question in questions[: MOST_READINGS // 2]:
            its = {name: pair[1 - side] for name, pair in halves.items() if pair[side] == question}
            named = tuple(("name", f"{name}={person}") for name, person in its.items())
            yield Reading(
                f"Merge only the question “{question}”", _evaluators_are(its).said + named
            )


def _evaluators_are(columns: Collection[str]) -> Reading:
    said = tuple(("evaluator-column", name) for name in columns)
    return Reading(f"The evaluator{'s are' if said[1:] else ' is'} {quoted(columns)}", said)


def _as_answers(columns: Sequence[str], options: ReadingOptions) -> list[Reading]:
    """The readings in which these columns hold the answers of a file's or a row's evaluator."""
    ours = (options.usual_question or options.codebook.first).name
    readings = [
        Reading(f"The labels are in “{name}”", (column_is(ours, name),))
        for name in columns[:MOST_READINGS]
    ]
    if columns[1:] and options.is_without_study and not options.named_questions:
        readings.insert(0, _as_questions(columns))
    return readings


def _as_questions(names: Sequence[str]) -> Reading:
    return Reading(f"The questions are {quoted(names)}", tuple(("question", it) for it in names))


def sent_with(table: InputTable, rows: Sequence[InputRow]) -> set[str]:
    """The columns that Aisle wrote beside the texts, if the table is a block or an export."""
    if "aisleid" in map(spelling, table.header) or any(is_token(it["id"]) for it in rows[:20]):
        return {"aisleid", "before", "after", "headline"}
    return {"round", "start", "end"} if is_exported_judgment(rows) else set()


def _is_suspect(name: str) -> bool:
    return names.suggests_a_model(name) or names.suggests_agreed_labels(name)


def _is_most(values: Counter[str], among: Collection[str]) -> bool:
    return 2 * sum(count for value, count in values.items() if value in among) > values.total()


def _are_distinct(rows: Sequence[InputRow], ours: str) -> bool:
    return len({row[ours] for row in rows} - {""}) == len(rows)


def _joined(values: Values, question: Question) -> list[str]:
    """The columns that a chain of shared labels joins to the first. The codebook's are all one."""
    apart = {name: {it in question or it for it in its} for name, its in values.items()}
    shared = next(iter(apart.values()), set())
    while joined := [name for name, its in apart.items() if its & shared]:
        shared = shared.union(*map(apart.pop, joined))
    return [name for name in values if name not in apart]


def _halves(columns: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The columns whose names form a grid, as `tone_Ann`, `tone_Bob`, `blame_Ann`, `blame_Bob`."""
    for pattern in _HALVES:
        found = {name: (it[1], it[2]) for name in columns if (it := re.fullmatch(pattern, name))}
        firsts, seconds = (Counter(pair[side] for pair in found.values()) for side in (0, 1))
        grid = {n: (a, b) for n, (a, b) in found.items() if firsts[a] > 1 and seconds[b] > 1}
        if len(grid) > 3:
            return grid
    return {}


def said_columns(table: InputTable, options: ReadingOptions) -> list[str]:
    """The evaluators' columns that the user named, as the header spells them."""
    header = {spelling(name): name for name in table.header} | {it: it for it in table.header}
    for name in options.evaluator_columns:
        if name not in header and spelling(name) not in header:
            raise Refusal(f"{table.name} has no column “{name}”, only {quoted(table.header)}.")
    said = (header.get(name) or header[spelling(name)] for name in options.evaluator_columns)
    return list(dict.fromkeys(said))
