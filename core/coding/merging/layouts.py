"""Which columns of a table hold answers, whose they are, and to which question.

Columns with the documented names, or those of the study's questions and evaluators, speak for
themselves. Others are judged by their cells, and where two readings make sense, the user is asked.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.wording import quoted, spelling
from core.coding.codebook.checking import MOST_LABELS, MOST_QUESTIONS
from core.coding.codebook.labels import as_number
from core.coding.codebook.questions import Question
from core.coding.judgments import is_token
from core.coding.merging import names
from core.coding.merging.rows import (
    ReadingOptions,
    is_exported_judgment,
    is_key,
    tidy_label,
)
from core.coding.rounds.protocol import name_key
from core.tables.columns import NO_COLUMN
from core.tables.reading import InputRow, InputTable

_ITEM = re.compile(r"(?:q|s|item|unit|sentence|question|subject|case)\d+")
_GAP = " _.:/-"
_HALVES = (rf"(.+?)[{_GAP}]+(.+)", rf"(.+)[{_GAP}]+(.+)", r"(\D+)(\d+)", "(.+?[a-z])([A-Z].+)")
_FEWEST_DISTINCT = 8
_FEWEST_ROWS_OF_COUNTS = 6
MOST_READINGS = 8
_TELLING_ROWS = 5000
_YES_OR_NO = {"yes", "no", "true", "false"}
_MOST_COMPARED, _FEWEST_COMPARED = 12, 20  # columns, and rows
_BY_CHANCE, _AGREEING = 0.1, 0.5  # κ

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

    def answers(self) -> list[Answers]:
        table, options = self._table, self._options
        if options.evaluator_columns:
            return [self._of_evaluator(name) for name in said_columns(table, options)]
        named = named_answers(table, self._rows, options)
        self._check_documented_names(named)
        if "evaluator" not in table.columns and not self._is_said("evaluator"):
            self._check_for_evaluators([each.column for each in named])
        if named:
            if not (named[1:] or "evaluator" in table.columns or self._is_said(named[0].ours)):
                self._check_is_alone(named[0])
            return named
        if "evaluator" in table.columns:
            return self._beside_evaluators()
        if compound := list(filter(None, map(self._compound, table.others))):
            return compound
        return self._wide()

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

    def _values(self, columns: Iterable[str], rows: Sequence[InputRow] = ()) -> Values:
        """The labels in each of these columns, but for those that are empty or number the rows."""
        found, question = {}, self._question
        for name in (it for it in columns if spelling(it) not in self._sent):
            cells = Counter([row.cells.get(name, "") for row in rows or self._rows])
            values: Counter[str] = Counter()
            for cell, count in cells.items() if len(cells) <= 2 * MOST_LABELS else ():
                if label := tidy_label(cell):
                    known = None if is_key(label, question) else question.parse(label)
                    values[known or label.casefold()] += count
            fewest = 2 if names.suggests_a_description(name) else _FEWEST_DISTINCT
            are_ours = all(value in question for value in values)
            if values and (are_ours or not len(values) == values.total() >= fewest):
                found[name] = values
        return found

    def _check_documented_names(self, named: Sequence[Answers]) -> None:
        """Ask about a column with one of Aisle's names, such as `judge`, that holds labels."""
        table, rows = self._table, self._rows[:_TELLING_ROWS]
        answers = [each.column for each in named]
        labels = self._values([*answers, *table.others], rows)
        pool = {value for column in labels.values() for value in column}
        # Numbered evaluators look like numbered labels, but only where they share sentences.
        is_wide = len(labels) > len(named) and any(_are_distinct(rows, it) for it in ("id", "text"))
        for ours, name in table.columns.items():
            if name in answers or self._is_said(ours):
                continue
            for values in self._values([name], rows).values():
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
                            Reading(f"It holds the {ours}", (("column", f"{ours}={name}"),)),
                        ],
                    )

    def _check_for_evaluators(self, answers: Collection[str]) -> None:
        """Ask where the sentences recur, each time with another value of one column."""
        table, rows = self._table, self._rows[:_TELLING_ROWS]
        known = table.columns.get("id") or table.columns.get("text")
        free = filter(None, [table.columns.get("document"), *table.others])
        others = [name for name in free if name not in answers][:MOST_READINGS]
        cells = {it: [row.cells.get(it, "") for row in rows] for it in (known or "", *others)}
        sizes = {name: len(set(its)) for name, its in cells.items()}
        readings = [
            Reading(
                f"“{name}” says who judged" + f", and “{item}” what" * (not known),
                (("column", f"evaluator={name}"), *[("column", f"id={item}")] * (not known)),
            )
            for item in ([known] if known else others)
            for name in others
            if 1 < sizes[name] < sizes[item] <= len(rows) * 2 / 3
            and len(set(zip(cells[item], cells[name], strict=True))) == len(rows) > _FEWEST_DISTINCT
        ]
        if readings and len({row.sheet for row in rows}) == 1:
            nobody = Reading("No column says who judged", (("column", f"evaluator={NO_COLUMN}"),))
            raise Ambiguity(f"{table.name} may have a row for each judgment.", [*readings, nobody])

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
            only = Reading(f"Only “{label}” counts", (("column", f"{answers.ours}={label}"),))
            raise Ambiguity(
                f"{self._table.name} has a column “{label}”, and labels in {quoted(alike)}.",
                [only, self._as_people([label, *alike]), *map(self._as_labels, alike[:1])],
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
        first = as_answers(disputed, options)[:1]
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
            dict.fromkeys([*first, *as_answers(columns, self._options), *others]),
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
            others = [*as_answers(every, self._options)[:1], self._as_people(plain)]
            raise self._which_are_labels(plain, *others * bool(plain))
        if people != known or any(name not in known for name in plain):
            for doubt, readings in self._doubts(values, plain, people, known):
                raise Ambiguity(f"{table.name} {doubt}", dict.fromkeys(readings))
        return [self._of_evaluator(name) for name in people]

    def _doubts(
        self, values: Values, plain: Sequence[str], people: Sequence[str], known: Sequence[str]
    ) -> Iterator[tuple[str, list[Reading]]]:
        table, everyone = self._table, self._as_people(people)
        if not known and self._lies_on_its_side(people):
            first = table.header[0]
            rows = Reading("Each row is one evaluator's", (("column", f"evaluator={first}"),))
            yield "may have a row for each evaluator, or a column for each.", [rows, everyone]
        if not known and self._are_counts(list(values)):
            yield (
                "seems to count how many people chose each label, which does not say who chose "
                "it. If so, give a column of labels for each evaluator.",
                [everyone],
            )
        if (halves := _halves(list(values))).keys() & people:
            if {"label"} < {spelling(a) for a, _ in halves.values()} and any(
                names.is_role(a) for a, _ in halves.values()
            ):
                raise Refusal(
                    f"{table.name} has names in some of {quoted(halves)}, and labels in others. "
                    "Give each judgment a row of its own, with the columns evaluator and label."
                )
            readings = [it for side in (0, 1) for it in self._by_halves(halves, side)]
            yield (
                f"has the columns {quoted(halves)}, which may be several questions.",
                [*readings, self._as_people(list(halves))],
            )
        likely = _joined({name: values[name] for name in people if name in plain}, self._question)
        pool = Counter(value for name in likely for value in values[name])
        strays = self._strays({name: values[name] for name in likely})

        def is_unsure(name: str, its: Counter[str]) -> bool:
            if name in likely:  # but many of its values may be nobody else's, as a length's are
                shared = {it for it in its if pool[it] > 1 or it in self._question}
                return name in strays or (len(its) > _FEWEST_DISTINCT and not _is_most(its, shared))
            return name in people or (name in plain and 1 < len(its) <= len(pool) < its.total())

        if unsure := [
            name for name in values if name not in known and is_unsure(name, values[name])
        ]:
            sure = [name for name in people if name in (*likely, *known) and name not in unsure]
            others = [self._as_people(sure)] * bool(sure)
            asked = as_answers(people, self._options) if strays or not sure else []
            others = asked + others if all(map(str.islower, people)) else others + asked
            yield (
                f"has {quoted(unsure)}, which may be something other than a person's labels.",
                [*others, self._as_people([*sure, *unsure])],
            )

    def _strays(self, values: Values) -> list[str]:
        """Numbers, and yes and no, can be anything. These columns of them seem to be no person's.

        Such a column agrees with nobody while others agree, or is named unlike a person's.
        """
        labels = {label for its in values.values() for label in its} - _YES_OR_NO
        if None in map(as_number, labels) or not 1 < len(values) <= _MOST_COMPARED:
            return []
        rows = self._rows[:_TELLING_ROWS]
        cells = {
            it: [tidy_label(row.cells.get(it, "")).casefold() for row in rows] for it in values
        }
        best = {
            name: max(_beyond_chance(its, cells[other]) for other in cells if other != name)
            for name, its in cells.items()
        }
        words = [it for it in values if re.fullmatch("[a-z_ ]{3,}", it) and "coder" not in it]
        others_agree = max(best.values()) > _AGREEING and len(rows) >= _FEWEST_COMPARED
        return [
            name
            for name in values
            if (name in words and len(values) - len(words) > 1)
            or (best[name] < _BY_CHANCE and (others_agree or name in words))
        ]

    def _lies_on_its_side(self, columns: Sequence[str]) -> bool:
        """Whether the columns are sentences, as R's `kripp.alpha` and survey forms have them."""
        if "text" in self._table.columns:
            return False
        like_items = sum(
            len(it.split()) > 3 or bool(_ITEM.fullmatch(spelling(it))) for it in columns
        )
        is_numbered = all(re.fullmatch(r"[vx]?\d+", spelling(name)) for name in columns)
        is_too_wide = len(columns) > max(len(self._rows), 3)
        has_ids = "id" in self._table.columns and not is_numbered
        return (is_too_wide and not has_ids) or 2 * like_items > len(columns)

    def _are_counts(self, columns: Sequence[str]) -> bool:
        """Whether each column is a label, with its number of votes, as Fleiss lays it out."""
        rows, sums = self._rows, set()
        for row in rows:
            cells = [tidy_label(row.cells.get(name, "")) or "0" for name in columns]
            if not all(cell.isdecimal() and len(cell) < 6 for cell in cells):
                return False
            sums.add(sum(map(int, cells)))
        labels = [it for it in columns if len(spelling(it)) > 2 and self._question.parse(it)]
        is_varied = len({row.cells.get(columns[0]) for row in rows}) > 1
        is_fixed = len(sums) == 1 and is_varied and len(rows) >= _FEWEST_ROWS_OF_COUNTS
        return len(labels) > 1 or is_fixed

    def _as_people(self, columns: Collection[str]) -> Reading:
        return as_people([name for name in self._table.header if name in columns])

    def _as_labels(self, column: str) -> Reading:
        return as_answers([column], self._options)[0]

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
            yield Reading(f"Merge only the question “{question}”", as_people(its).said + named)


def as_people(columns: Collection[str]) -> Reading:
    said = tuple(("evaluator-column", name) for name in columns)
    return Reading(f"The evaluator{'s are' if said[1:] else ' is'} {quoted(columns)}", said)


def as_answers(columns: Sequence[str], options: ReadingOptions) -> list[Reading]:
    """The readings in which these columns hold the answers of a file's or a row's evaluator."""
    ours = (options.usual_question or options.codebook.first).name
    readings = [
        Reading(f"The labels are in “{name}”", (("column", f"{ours}={name}"),))
        for name in columns[:MOST_READINGS]
    ]
    if columns[1:] and options.is_without_study and not options.named_questions:
        readings.insert(0, _as_questions(columns))
    return readings


def _as_questions(names: Sequence[str]) -> Reading:
    return Reading(f"The questions are {quoted(names)}", tuple(("question", it) for it in names))


def _beyond_chance(one: Sequence[str], other: Sequence[str]) -> float:
    """Cohen's κ of two columns. It is 0 if they have no row in common."""
    pairs = [pair for pair in zip(one, other, strict=True) if all(pair)]
    firsts, seconds = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    chance = sum(count * seconds[label] for label, count in firsts.items()) / max(len(pairs), 1)
    alike = sum(first == second for first, second in pairs)
    return (alike - chance) / (len(pairs) - chance) if chance < len(pairs) else float(bool(pairs))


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
