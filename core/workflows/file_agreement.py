"""Agreement straight on files of judgments, with any labels and no study."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from core.annotation.agreement import measure_agreement, measure_levels
from core.exchange.judgment_files import (
    JudgmentFile,
    check_namesakes,
    judgment_paths,
    read_judgments,
)
from core.exchange.judgment_rows import LEAVE_OUT, JudgmentRow, label_key
from core.records.agreement import Findings, Rating
from core.records.answers import is_token
from core.records.errors import Refusal
from core.records.labels import Level, parse_label
from core.records.rounds import name_key
from core.records.wording import counted, listed


def file_agreement(
    paths: Sequence[Path],
    labels: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    *,
    digits_are_keys: bool = False,
    seed: int = 0,
) -> Findings:
    """`labels` renames the files' labels. If they are then all of the seven, both levels follow."""
    files = [read_judgments(path, columns=columns) for path in judgment_paths(paths)]
    check_namesakes(files)
    _check_one_block_each(files)
    notes = [note for file in files for note in file.notes]
    flags = len({(r.item, name_key(r.evaluator)) for f in files for r in f.rows if r.is_flagged})
    rows = (row for file in files for row in file.latest)
    ratings = _latest(list(_ratings(rows, labels or {})), notes)

    uses = Counter(rating.label for rating in ratings)
    ours = {spelling: label for spelling in uses if (label := parse_label(spelling))}
    # Many schemes number their labels, and most of those are not ours.
    are_digits = bool(uses) and all(label_key(spelling).isdigit() for spelling in uses)
    if len(ours) == len(uses) and (digits_are_keys or not are_digits):
        ratings = [replace(rating, label=ours[rating.label]) for rating in ratings]
        return Findings(measure_levels(ratings, seed=seed), flags, tuple(notes))

    if len(ours) == len(uses):
        notes.append("The digits are taken as names. If they are Aisle's keys, add --keys.")
    elif not are_digits and 2 * sum(uses[spelling] for spelling in ours) > uses.total():
        others = listed(f"“{spelling}”" for spelling in uses if spelling not in ours)
        notes.append(
            f"The labels are compared as typed, because Aisle's seven don't include {others}. "
            "For both levels, rename them with --map THEIRS=OURS."
        )
    usual = _usual_spellings(uses.elements(), label_key)
    ratings = [replace(rating, label=usual[rating.label]) for rating in ratings]
    return Findings({Level.FINE: measure_agreement(ratings, seed=seed)}, flags, tuple(notes))


def _check_one_block_each(files: Iterable[JudgmentFile]) -> None:
    """A sentence has another id in each block, so two ids under one name are two people."""
    tokens: dict[tuple[str, str], str] = {}
    for row in (row for file in files for row in file.rows if row.label and is_token(row.id)):
        if tokens.setdefault((name_key(row.evaluator), row.item), row.id) != row.id:
            raise Refusal(
                f"{row.place}, is from a second block that “{row.evaluator}” labelled. "
                "Merge the files into their study, which knows whose each block is."
            )


def _ratings(rows: Iterable[JudgmentRow], labels: Mapping[str, str]) -> Iterator[Rating]:
    renamed = {label_key(theirs): ours for theirs, ours in labels.items()}
    for row in rows:
        ours = renamed.get(label_key(row.label))
        if ours != LEAVE_OUT:
            document = row.document or row.item
            yield Rating(row.item, document, row.evaluator, ours or row.label, row.seconds)


def _latest(ratings: Sequence[Rating], notes: list[str]) -> list[Rating]:
    """One judgment for each evaluator and item, over all the files."""
    names = _usual_spellings((rating.evaluator for rating in ratings), name_key)
    latest: dict[object, Rating] = {}
    changes = 0
    for rating in ratings:
        name = names[rating.evaluator]
        earlier = latest.get((rating.item, name))
        changes += earlier is not None and label_key(earlier.label) != label_key(rating.label)
        latest[rating.item, name] = replace(rating, evaluator=name)
    if changes:
        notes.append(f"A later file changed {counted(changes, 'judgment')}, and it counts.")
    return list(latest.values())


def _usual_spellings(words: Iterable[str], key: Callable[[str], str]) -> dict[str, str]:
    """For each spelling, the commonest of those that mean the same."""
    uses = Counter(words)
    usual = {key(word): word for word, _ in reversed(uses.most_common())}
    return {word: usual[key(word)] for word in uses}
