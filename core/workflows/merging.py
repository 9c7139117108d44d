"""Taking returned work into a study: all of it or none, and safely more than once."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.corpus.decoding import storable
from core.exchange.judgment_files import (
    JudgmentFile,
    check_namesakes,
    judgment_paths,
    passed_over,
    read_judgments,
)
from core.exchange.judgment_rows import LEAVE_OUT, JudgmentRow, label_key
from core.records.answers import Answer
from core.records.errors import Refusal
from core.records.labels import Label, parse_label
from core.records.progress import Progress, silent, tracked
from core.records.wording import counted, listed
from core.study.blocks import count_missing
from core.study.evaluators import evaluator_names
from core.study.file import Study
from core.study.judgments import add_answer, latest_answer, record_merge
from core.workflows.matching import Match, Matcher


@dataclass(frozen=True, slots=True)
class Change:
    evaluator: str
    text: str
    before: str
    after: str


@dataclass
class MergedFile:
    path: Path
    evaluators: list[str] = field(default_factory=list)
    new: int = 0
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    older: int = 0
    """Answers that were passed over, because the study has a later one."""
    missing: int = 0
    """Sentences of these evaluators' blocks that still have no answer."""

    @property
    def summary(self) -> str:
        counts = {
            "changed": len(self.changes),
            "already in the study": self.unchanged,
            "older than the study's": self.older,
            "not yet judged": self.missing,
        }
        others = (f"{count:,} {kind}" for kind, count in counts.items() if count)
        return ", ".join([f"{self.new:,} new", *others])


@dataclass(frozen=True)
class Merged:
    files: Sequence[MergedFile]
    added_sentences: int
    missing: int
    """Of all the files' blocks, once all were merged."""
    notes: Sequence[str]

    @property
    def new(self) -> int:
        return sum(file.new for file in self.files)

    @property
    def changed(self) -> int:
        return sum(len(file.changes) for file in self.files)

    @property
    def heading(self) -> str:
        return (
            f"{counted(self.new, 'new judgment')}, {self.changed:,} changed, "
            f"{self.missing:,} not yet judged."
        )

    @property
    def lines(self) -> list[str]:
        """What each file brought, with each change."""
        lines = []
        for file in self.files:
            who = listed(file.evaluators) or "no judgments"
            lines.append(f"{file.path} ({who}): {file.summary}.")
            lines += [f"  {c.evaluator}, {c.before} to {c.after}: {c.text}" for c in file.changes]
        if self.added_sentences:
            lines.append(
                f"Added {counted(self.added_sentences, 'sentence')} that the study lacked."
            )
        return lines


def merge_files(
    study: Study,
    paths: Sequence[Path],
    evaluator: str | None = None,
    labels: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    *,
    progress: Progress = silent,
) -> Merged:
    """`labels` maps a file's labels to ours, and `columns` our column names to the file's."""
    renamed = {label_key(theirs): _target(ours) for theirs, ours in (labels or {}).items()}
    files = [
        _in_our_labels(read_judgments(path, evaluator, columns), renamed)
        for path in tracked(judgment_paths(paths), "Reading", progress)
    ]
    check_namesakes(files)
    notes = [note for file in files for note in file.notes]
    notes += [f"{path} was passed over: it is no packet or table." for path in passed_over(paths)]
    reports = []
    touched = defaultdict(set)
    with study.transaction():
        matcher = Matcher(study, evaluator)
        for file in tracked(files, "Merging", progress):
            report = MergedFile(file.path)
            work = defaultdict(list)
            for match in matcher.match(file.rows):
                work[match.evaluator_id].append(match)
                touched[match.evaluator_id].add(match.sentence_id)
            for evaluator_id, matches in work.items():
                _merge_work(study, evaluator_id, matches, report)
                notes += _copies(matches)
            reports.append(report)
        missing = sum(count_missing(study, *each) for each in touched.items())
    return Merged(reports, matcher.added_sentences, missing, notes)


def _target(name: str) -> str:
    label = "" if name == LEAVE_OUT else parse_label(name)
    if label is None:
        raise Refusal(f"“{name}” is not one of Aisle's labels, which are {listed(Label)}.")
    return label


def _in_our_labels(file: JudgmentFile, renamed: Mapping[str, str]) -> JudgmentFile:
    typed = dict.fromkeys(row.label for row in file.rows if row.label)
    ours = {label: renamed.get(label_key(label), parse_label(label)) for label in typed}
    if unknown := [label for label in typed if ours[label] is None]:
        first = next(row for row in file.rows if row.label == unknown[0])
        others = listed(f"“{label[:40]}”" for label in unknown[1:])
        raise Refusal(
            f"{first.place}, has the unknown label “{first.label[:40]}”"
            + (f", and other rows have {others}. " if others else ". ")
            + f"The labels are {listed(Label)}, or 1 to 7. Correct it, or say what it means, "
            f'as in --map "{first.label[:40]}=LABEL". Nothing was merged.'
        )
    left_out = sum(ours.get(row.label) == "" for row in file.rows)
    notes = [f"{file.path}: left out {counted(left_out, 'label')}, as asked."] if left_out else []
    rows = [
        replace(row, label=ours.get(row.label) or "")
        for row in file.rows
        if ours.get(row.label) != ""
    ]
    return JudgmentFile(file.path, rows, [*file.notes, *notes])


def _merge_work(study: Study, evaluator_id: int, matches: list[Match], report: MergedFile) -> None:
    """Merge one evaluator's part of one file."""
    name = evaluator_names(study)[evaluator_id]
    # An empty cell says nothing, whereas an undo in a packet has a time.
    last = {m.sentence_id: m.row for m in matches if m.row.is_given or m.row.made_at}
    is_repeat = not record_merge(study, _digest(evaluator_id, last), storable(report.path.name))
    for sentence_id, row in last.items():
        held, held_at = latest_answer(study, evaluator_id, sentence_id)
        given = _answer(row)
        if not row.made_at:
            given = replace(
                given, note=given.note or held.note, seconds=row.seconds or held.seconds
            )
        is_stale = is_repeat or bool(row.made_at and held_at and row.made_at < held_at)

        # A later time is kept even with the same label, or a copy from in between would win.
        if not is_stale and (given != held or row.made_at not in (None, held_at)):
            add_answer(study, evaluator_id, sentence_id, given, row.made_at)

        if given.verdict == held.verdict:
            report.unchanged += given.is_given
        elif is_stale:
            report.older += 1
        elif held.is_given:
            after = given.verdict or "no label"
            report.changes.append(Change(name, row.text or row.id, held.verdict, after))
        else:
            report.new += 1
    report.evaluators.append(name)
    report.missing += count_missing(study, evaluator_id, (match.sentence_id for match in matches))


def _copies(matches: Sequence[Match]) -> list[str]:
    """A study holds a sentence once, although a table may list it under several ids."""
    items: dict[int, str] = {}
    return [
        f"{match.row.place}, repeats an earlier row's sentence; the later label counts."
        for match in matches
        if items.setdefault(match.sentence_id, match.row.item) != match.row.item
    ]


def _answer(row: JudgmentRow) -> Answer:
    return Answer(Label(row.label) if row.label else None, row.is_flagged, row.note, row.seconds)


def _digest(evaluator_id: int, rows: Mapping[int, JudgmentRow]) -> str:
    """The same for a sheet that was re-sorted, or saved in another format."""
    content = [(id, r.label, r.is_flagged, r.note, r.made_at) for id, r in sorted(rows.items())]
    return hashlib.sha256(json.dumps([evaluator_id, content]).encode()).hexdigest()
