"""Joining files of judgments with no study to say whose they are: one label a person and item."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.annotation.names import (
    holder_of_account,
    is_local,
    is_nobodys,
    person_key,
    without_version,
)
from core.annotation.versions import Effect, Known, weigh
from core.exchange.judgment_files import JudgmentFile
from core.exchange.judgment_parts import Part, check_are_independent, parts_of, version_of
from core.exchange.judgment_rows import LEAVE_OUT, JudgmentRow, Naming, label_key
from core.records.agreement import Rating
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.records.versions import Timing, Version, Work
from core.records.wording import counted, listed


@dataclass(frozen=True)
class _Read:
    part: Part
    version: Version
    rows: Mapping[int, JudgmentRow]
    """The last that says something, for each item."""


def file_ratings(
    files: Sequence[JudgmentFile],
    labels: Mapping[str, str],
    codebook: Codebook,
    in_order: Collection[Path],
) -> tuple[list[Rating], list[str]]:
    """The ratings, and notes on them. `in_order` are the files whose order the user chose."""
    renamed = {label_key(theirs): ours for theirs, ours in labels.items()}
    typed = {row.label for file in files for row in file.rows if row.label}
    spelt = {label: renamed.get(label_key(label), label) for label in typed}
    meant = {
        label: codebook.parse(ours) or label_key(ours)
        for label, ours in spelt.items()
        if renamed.get(label_key(label)) != LEAVE_OUT
    }
    items: dict[str, int] = defaultdict(lambda: len(items))
    team = _Team()
    parts = [part for file in files for part in parts_of(file)]
    check_are_independent(parts)
    for part in parts:
        rows = [(items[row.item], row) for row in part.rows]
        given = {id: row for id, row in rows if row.label in meant}
        team.add(_Read(part, version_of(part, 0, rows, meant), given))

    notes: list[str] = []
    ratings = [
        Rating(row.item, row.document or row.item, name, spelt[row.label], row.seconds)
        for name, reads in zip(team.names, team.reads, strict=True)
        for row in _counted_rows(name, reads, in_order, notes)
    ]
    return ratings, notes


class _Team:
    """The people whose work the files seem to be."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.reads: list[list[_Read]] = []
        self._by_name: dict[str, int] = {}
        self._by_token: dict[str, int] = {}
        self._tokens: dict[tuple[int, str], str] = {}

    def add(self, read: _Read) -> None:
        if not read.version.answers:
            return
        part = read.part
        answered = [row for row in part.rows if row.has_token and row.label]
        if part.naming is Naming.FILE or (part.account and is_nobodys(part.name)):
            person = self._by_file(read, answered)
        elif part.account and is_local(part.name):
            person = self._by_local_account(read)
        else:
            person = self._called(person_key(part.name), part.name)
        self.reads[person].append(replace(read, version=replace(read.version, evaluator_id=person)))
        for row in answered:
            # A sentence has another id in each block, so two ids under one name are two people.
            if self._tokens.setdefault((person, row.item), row.id) != row.id:
                raise Refusal(
                    f"{row.place}, is from a second block that “{part.name}” labelled. "
                    "Merge the files into their study, which knows whose each block is."
                )

    def _by_file(self, read: _Read, answered: Sequence[JudgmentRow]) -> int:
        """Two copies of one block are one person's, whatever they are called."""
        name = read.part.name
        copies = [self._by_token[row.id] for row in answered if row.id in self._by_token]
        person = copies[0] if copies else self._called(without_version(name), name)
        self._by_token.update((row.id, person) for row in answered)
        for other in self.reads[person] if is_nobodys(name) and not answered else ():
            if other.rows.keys() & read.rows.keys():
                raise Refusal(
                    f"{other.version.source} and {read.version.source} judge the same sentences, "
                    "and their names don't say whose they are. Name each file after its "
                    "evaluator, or if they are one person's, give only the later one."
                )
        return person

    def _by_local_account(self, read: _Read) -> int:
        name, source = read.part.name, read.part.source
        earlier = (each.version for reads in self.reads for each in reads)
        holder, others = holder_of_account(read.version, earlier)
        if holder is not None:
            return holder
        if others:
            return self._called(f"{name} ({source.name})", f"{name} ({source.stem})")
        return self._called(name, name)

    def _called(self, key: str, name: str) -> int:
        if key not in self._by_name:
            self._by_name[key] = len(self.names)
            self.names.append(key if name in self.names else name)
            self.reads.append([])
        return self._by_name[key]


def _counted_rows(
    name: str, reads: Sequence[_Read], in_order: Collection[Path], notes: list[str]
) -> Iterator[JudgmentRow]:
    # Of `Ann.csv` and `Ann draft.csv`, it is a shell's wildcard that puts one last.
    paths = (read.part.file.path for read in reads)
    tables = {(path.parent, without_version(path.stem)) for path in paths}
    is_ordered = len(tables) == len(reads) and all(
        read.part.naming is Naming.STATED
        and read.part.file.path in in_order
        and read.version.timing is Timing.NONE
        for read in reads
    )
    counting: dict[int, _Read] = {}
    if is_ordered or len(reads) == 1:
        for read in reads:
            changes = 0
            for id, answer in read.version.answers.items():
                if answer.is_given:
                    changes += counting.get(id, read).version.answers[id].verdict != answer.verdict
                    counting[id] = read
            if changes:
                notes.append(
                    f"A later file changed {counted(changes, 'judgment')} of {name}, and it "
                    f"counts: {read.version.source}."
                )
    else:
        decisions = list(weigh(Work(0, [read.version for read in reads]), Known()))
        if open := [each for each in decisions if each.effect is Effect.CONFLICT]:
            sources = listed(reads[index].version.source for index in open[0].versions)
            raise Refusal(
                f"{sources} would be the work of one evaluator, “{name}”, and they conflict on "
                f"{counted(len(open), 'sentence')}. Give only the one that counts. If they are "
                "different people's, name each file after its evaluator."
            )
        counting = {each.sentence_id: reads[each.versions[0]] for each in decisions}
    return (read.rows[id] for id, read in counting.items() if read.version.answers[id].label)
