"""Agreement in files of judgments with any labels, which are merged into a temporary study."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.garbage import without_garbage_collection
from core.base.wording import listed, quoted
from core.coding.agreement.figures import DEFAULT_EPSILON, AgreementResults
from core.coding.agreement.in_study import study_agreement
from core.coding.agreement.measures import question_from
from core.coding.codebook.labels import Level, as_number
from core.coding.codebook.questions import (
    DEFAULT_CODEBOOK,
    NONE,
    SEPARATOR,
    Codebook,
    Kind,
    Question,
)
from core.coding.merging.judgment_files import judgment_paths, passed_over, read_judgments
from core.coding.merging.merges import MergeSettings
from core.coding.merging.rows import JudgmentRow, Naming, is_key, label_key
from core.coding.rounds.protocol import name_key
from core.coding.store.codebook import store_codebook
from core.merging import merge_read_files
from core.models.scoring.replacement import replacement_tests
from core.studies import temporary_study
from core.tables.mapping import LEAVE_OUT, mapped

_MAY_BE_MISSING = re.compile(
    r"<.*>|#.+!|\.[a-z]|\?+|(?:sys)?missing|skip(?:ped)?|n\.? ?a"
    r"|no (?:answer|annotation|label|response)"
    r"|un(?:labell?ed|coded|annotated|answered)|not (?:coded|annotated|labell?ed|asked)"
)
_MISSING_CODES = {8, 9, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9997, 9998, 9999, 99999}
_YES_AND_NO = {"y": "yes", "true": "yes", "n": "no", "false": "no"}
_SEPARATORS = "|#,+/"


@without_garbage_collection()
def file_agreement(
    paths: Sequence[Path],
    settings: MergeSettings | None = None,
    *,
    questions: Sequence[str] = (),
    scale: Kind | None = None,
    separator: str = "",
    has_own_ids: bool = False,
    seed: int = 0,
    every_interval: bool = False,
    epsilon: float = DEFAULT_EPSILON,
    level: Level = Level.FINE,
) -> AgreementResults:
    """`questions` are the columns that hold answers, and the first is measured in full.

    Without a codebook in `settings`, the labels are those that the files have, and `separator`
    stands between several in a cell. Models take the replacement test at `level`.
    """
    settings = settings or MergeSettings()
    has_codebook = settings.reading.codebook != DEFAULT_CODEBOOK
    codebook = _asking(settings.reading.codebook, () if has_codebook else questions, scale)
    only = questions[0] if len(questions) == 1 else ""
    reading = replace(settings.reading_for(codebook), question=only, is_without_study=True)
    files = [read_judgments(path, reading) for path in judgment_paths(paths)]
    rows = [row for file in files for row in file.rows]
    has_bare_ids = _detach(rows, has_own_ids)
    asked = [codebook.require(name).id for name in questions] or list(codebook.by_id)
    for id in asked if questions else ():
        if not any(row.label and row.question.id == id for row in rows):
            name = codebook.by_id[id].name
            raise Refusal(f"The files have no answers in a column called “{name}”.")

    notes: list[str] = []
    stock = codebook
    if not has_codebook:
        labels = (_Labels(it, stock, settings, notes) for it in stock)
        codebook = Codebook(tuple(it.question(rows, separator) for it in labels))
        settings, reading = replace(settings, digits_are_keys=True), replace(reading, values={})
    with temporary_study() as study:
        store_codebook(study, codebook)
        try:
            merged = merge_read_files(study, files, replace(settings, reading=reading))
        except Ambiguity as question:
            if has_bare_ids and any("counts" in dict(it.said) for it in question.readings):
                own = Reading("Each file numbers other sentences", (("own-ids", ""),))
                question.readings = (own, *question.readings)
            raise
        models = list(settings.models)
        if unknown := set(map(name_key, models)) - set(map(name_key, merged.predictions)):
            names = listed([*merged.new_evaluators, *merged.predictions], 20) or "no judgments"
            raise Refusal(f"No evaluator in the files is called “{min(unknown)}”, only {names}.")
        chosen = study.about(asked[0])
        results = study_agreement(chosen, seed=seed, every_interval=every_interval)
        tests = replacement_tests(chosen, models, epsilon, level)
    is_as_typed = codebook.by_id[asked[0]].labels != stock.by_id[asked[0]].labels
    figures = dict(zip(codebook.by_id, results.questions, strict=True))
    return replace(
        results,
        flags=len({(row.item, name_key(row.evaluator)) for row in rows if row.is_flagged}),
        notes=tuple(filter(None, [merged.read, *merged.notes, *passed_over(paths), *notes])),
        question=None if is_as_typed else results.question,
        models=tests,
        questions=tuple(figures[id] for id in dict.fromkeys(asked)),
    )


def _asking(codebook: Codebook, names: Sequence[str], scale: Kind | None) -> Codebook:
    """The codebook as it will be stored or, with `names`, its labels under each of them."""
    questions = [replace(codebook.first, name=name) for name in dict.fromkeys(names)] or codebook
    return Codebook(
        tuple(replace(it, id=id, kind=scale or it.kind) for id, it in enumerate(questions, 1))
    )


def _detach(rows: Sequence[JudgmentRow], has_own_ids: bool) -> bool:
    """Give each row a text, and no id from another study. Return whether any had only an id."""
    texts: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for row in rows if not all(row.text for row in rows) else ():
        texts[row.id] |= {(row.text, row.item)} if row.id and row.text else set()
    holders: dict[str, str] = {}
    tokens: dict[object, str] = {}
    has_bare_ids = False
    for row in rows:
        if not row.text and len(texts[row.id]) == 1 and not has_own_ids:
            [(row.text, row.item)] = texts[row.id]
        elif not row.text:
            has_bare_ids = True
            row.item = f"{row.source.name * has_own_ids}{row.item}"
            row.text = f"{row.id or row.origin.place}{f' in {row.source.name}' * has_own_ids}"
        if row.has_token:
            if row.naming is Naming.FILE:  # two copies of one block are one person's
                row.evaluator = holders.setdefault(row.id, row.evaluator)
            # A sentence has another id in each block, so two under one name may be two people's.
            if (
                row.label
                and tokens.setdefault((row.source, row.evaluator, row.item), row.id) != row.id
            ):
                raise Refusal(
                    f"{row.place}, is from a second block that “{row.evaluator}” labelled. "
                    "Merge the files into their study, which knows whose each block is."
                )
            row.id, row.has_token = "", False
    return has_bare_ids


class _Labels:
    """Makes a question of the labels that files have, and gives each row its spelling."""

    def __init__(
        self, stock: Question, codebook: Codebook, settings: MergeSettings, notes: list[str]
    ) -> None:
        self._stock, self._notes, self._digits_are_keys = stock, notes, settings.digits_are_keys
        self._prefix = f"{stock.name}:" * (len(codebook) > 1)
        """Before a label that is asked about: 0 may be a gap here, and “no” in the next column."""
        said, own = settings.reading.values.items(), f"{stock.name}:"
        self._renamed = {label_key(theirs.removeprefix(own)): ours for theirs, ours in said}

    def question(self, every: Sequence[JudgmentRow], separator: str) -> Question:
        """Aisle's own if it has all of them, and otherwise one of the labels as they were typed."""
        stock = self._stock
        rows = [row for row in every if row.label and row.question.id == stock.id]
        cells = Counter(row.label for row in rows)
        separator = _separator_in(cells, separator) if stock.kind is Kind.SINGLE else ""
        typed = {cell: _pieces(cell, separator) for cell in cells}
        every_label = {each for pieces in typed.values() for each in pieces}
        self._check_none_is_missing(every_label)
        self._check_yes_and_no(every_label)
        meant = {
            cell: [it for each in pieces if (it := self._meaning(each))]
            for cell, pieces in typed.items()
        }
        uses: Counter[str] = Counter()
        for cell, labels in meant.items():
            uses.update(dict.fromkeys(labels, cells[cell]))

        key = label_key if stock.kind is Kind.SINGLE else _number_key
        usual = {key(it): it for it, _ in sorted(uses.items(), key=lambda it: it[::-1])}
        for row in rows:
            labels = [usual[key(each)] for each in meant[row.label]]
            row.label = SEPARATOR.join(labels) or NONE * (not typed[row.label])
        if not separator and stock.kind is Kind.SINGLE and self._are_ours(uses, stock):
            return stock
        kind = Kind.MULTIPLE if separator else stock.kind
        if kind is Kind.SINGLE and len(usual) > 2 and None not in map(as_number, usual):
            self._notes.append(
                "The numbers are taken as names, so α is nominal. If they are on a scale, add "
                "--scale ordinal or --scale interval."
            )
        return replace(question_from(usual.values(), stock.name, kind), id=stock.id)

    def _meaning(self, typed: str) -> str:
        ours = self._renamed.get(label_key(typed))
        return typed if ours is None else "" if ours == LEAVE_OUT and typed != ours else ours

    def _are_ours(self, uses: Counter[str], stock: Question) -> bool:
        """A group counts only beside one of its labels: fact and opinion alone have one level."""
        parsed = {typed: label for typed in uses if (label := stock.parse(typed))}
        used = set(parsed.values())
        ours = {
            t for t, label in parsed.items() if used & {it.label for it in stock.members(label)}
        }
        # Many schemes number their labels, and most of those are not ours.
        are_digits = bool(uses) and all(is_key(typed, stock) for typed in uses)
        if len(ours) == len(uses) and are_digits and not self._digits_are_keys:
            self._notes.append("If the digits are the keys of Aisle's seven labels, add --keys.")
            return False
        others = [typed for typed in uses if typed not in ours]
        words = sum(uses[typed] for typed in ours if not is_key(typed, stock))
        if others and 2 * words > uses.total() and not all(map(stock.parse, others)):
            self._notes.append(
                f"The labels are compared as typed, because the codebook's labels don't include "
                f"{quoted(others)}. For both levels, rename them with --map THEIRS=OURS."
            )
        return not others

    def _check_yes_and_no(self, typed: Collection[str]) -> None:
        keys = {*map(label_key, typed)} - {*self._renamed}
        alike = {it: to for it, to in _YES_AND_NO.items() if {it, to} <= keys}
        if alike:
            raise Ambiguity(
                f"The files have {quoted(alike)} beside {quoted(dict.fromkeys(alike.values()))}.",
                [
                    Reading("They mean the same", mapped(alike)),
                    Reading("They are other labels", mapped({it: it for it in alike})),
                ],
            )

    def _check_none_is_missing(self, typed: Collection[str]) -> None:
        """Ask about words and codes first, and then about 0, since the answers may differ."""
        kept = [it for it in typed if self._meaning(it)]
        numbers = {it: number for it in kept if (number := as_number(it)) is not None}
        are_meant = self._digits_are_keys or "+" in kept or kept == ["0"]  # as in +, 0 and -
        codes = set() if are_meant else _apart_from_the_scale({*numbers.values()})
        unsure = sorted(
            it
            for it in kept
            if label_key(it) not in self._renamed
            if numbers.get(it) in codes or _MAY_BE_MISSING.fullmatch(label_key(it))
        )
        if unsure := [it for it in unsure if numbers.get(it) != 0] or unsure:
            gaps = mapped({self._prefix + it: LEAVE_OUT for it in unsure})
            labels = mapped({self._prefix + it: it for it in unsure})
            whose = f" to “{self._stock.name}”" * bool(self._prefix)
            raise Ambiguity(
                f"Does {quoted(unsure, 'or')} mean that no answer was given{whose}?",
                [Reading("Yes, it is no label", gaps), Reading("No, it is a label", labels)],
            )


def _apart_from_the_scale(numbers: set[float]) -> set[float]:
    """The numbers that may be codes for a missing answer.

    They are a usual code that the scale does not reach, a -1 below a scale that is not -1 to 1,
    and a 0 beside words, or below whole numbers that may be a scale from 1 to 3 or more.
    """
    plain = [it for it in numbers if abs(it) not in _MISSING_CODES]
    low, high = min(plain, default=0), max(plain, default=0)
    while low - 1 in numbers or high + 1 in numbers:
        low, high = low - (low - 1 in numbers), high + (high + 1 in numbers)
    codes = {it for it in numbers if not low <= it <= high}
    scale = numbers - codes
    top = max(scale, default=0)
    if min(scale, default=0) < -1 or any(it % 1 for it in scale):
        return codes
    below = [-1] * (top != 1) + [0] * (top not in (1, 2))
    return codes | scale.intersection(below)


def _separator_in(cells: Collection[str], said: str) -> str:
    """What stands between several labels, which is a semicolon unless the user says."""
    if said:
        return "" if said == LEAVE_OUT else said
    for mark in SEPARATOR + _SEPARATORS:
        pieces = Counter(label_key(each) for it in cells for each in set(_pieces(it, mark)))
        joined = [it for it in cells if mark in it and as_number(it) is None]
        if example := next(
            (it for it in joined if any(pieces[label_key(p)] > 1 for p in _pieces(it, mark))),
            "",
        ):
            if mark == SEPARATOR:
                return mark
            raise Ambiguity(
                f"Is “{example[:60]}” one label, or several?",
                [
                    Reading(f"Several, with {mark} between them", (("sets", mark),)),
                    Reading("One", (("sets", LEAVE_OUT),)),
                ],
            )
    return ""


def _pieces(cell: str, separator: str) -> list[str]:
    pieces: Iterable[str] = map(str.strip, cell.split(separator)) if separator else [cell]
    return [] if separator and label_key(cell) == NONE else list(filter(None, pieces))


def _number_key(typed: str) -> str:
    return typed if (number := as_number(typed)) is None else str(number)
