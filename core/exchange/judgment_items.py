"""Which of a file's rows are about the same sentence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from core.exchange.judgment_rows import JudgmentRow
from core.records.answers import wording_key
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.records.rounds import name_key
from core.records.versions import Timing
from core.records.wording import counted

_MOST_QUESTIONS = 50


def identify(rows: Sequence[JudgmentRow]) -> list[JudgmentRow]:
    """Fill in each row's item, and leave out the rows that are about nothing.

    The wording says which item it is, since files number their rows in their own ways. Where one
    evaluator met a wording twice, the exact text tells the items apart, and then the id.
    """
    if untold := [row for row in rows if not row.text]:
        text_of = {row.id: row.text for row in rows if row.id and row.text}
        for row in untold:
            row.text = text_of.get(row.id, "")
            if row.label and not (row.item or row.text or row.id):
                raise Refusal(f"{row.place}, has a label but neither a text nor an id.")

    keys = {text: wording_key(text) for text in {row.text for row in rows}}
    shared = {key for key, count in Counter(keys.values()).items() if count > 1}
    with_twins = _ambiguous(
        (keys[row.text], row, row.text) for row in rows if shared and keys[row.text] in shared
    )
    numbered = [row for row in rows if row.id and row.text and not row.has_token]
    ids = Counter(text for text, _ in {(row.text, row.id) for row in numbered})
    with_copies = _ambiguous((row.text, row, row.id) for row in numbered if ids[row.text] > 1)

    items = {
        text: f"{text}#" if key in with_twins else key
        for text, key in keys.items()
        if text and text not in with_copies
    }
    identified = [row for row in rows if row.text or row.id or row.item]
    for row in identified:
        row.item = row.item or items.get(row.text) or f"{row.text}#{row.id}"
    return identified


def _ambiguous(sightings: Iterable[tuple[str, JudgmentRow, str]]) -> set[str]:
    """Of (name, row, thing), the names that stand for two things to one evaluator."""
    distinct = {(name, row.source, row.evaluator, thing) for name, row, thing in sightings}
    counts = Counter(
        (name, source, evaluator and name_key(evaluator)) for name, source, evaluator, _ in distinct
    )
    return {name for (name, *_), count in counts.items() if count > 1}


def repeats(rows: Sequence[JudgmentRow], codebook: Codebook) -> Iterator[str]:
    """Notes on the sentences that one table has twice from one evaluator."""
    judged = [row for row in rows if row.label and row.source.timing is not Timing.SEQUENCE]
    meant = {
        typed: codebook.parse(typed) or typed.casefold() for typed in {r.label for r in judged}
    }
    latest: dict[object, dict[str, JudgmentRow]] = defaultdict(dict)
    pairs = defaultdict(list)
    for row in judged:
        theirs = latest[row.source, row.evaluator]
        if earlier := theirs.get(row.item):
            pairs[meant[earlier.label] == meant[row.label]].append((earlier, row))
        theirs[row.item] = row
    if False in pairs and 3 * sum(map(len, pairs.values())) >= len(judged):
        _check_is_one_question([pair for some in pairs.values() for pair in some])
    for is_same, found in pairs.items():
        times, places = counted(len(found), "time"), [row.place for _, row in found[:3]]
        yield (
            f"A judgment was repeated {times}, and counts once"
            if is_same
            else f"An evaluator gave a sentence a different label {times}; the later one counts"
        ) + f": {'; '.join(places)}{'; and others' if found[3:] else ''}."


def _check_is_one_question(pairs: Sequence[tuple[JudgmentRow, JudgmentRow]]) -> None:
    """Refuse a table whose repeats are told apart by a column, such as `question` or `round`."""
    first, again = pairs[0]
    for column in first.origin.others if first.source.timing is Timing.NONE else ():
        cells = [[row.origin.cells.get(column, "") for row in pair] for pair in pairs]
        values = {cell for pair in cells for cell in pair}
        if len(values) <= min(len(pairs), _MOST_QUESTIONS) and all(a != b for a, b in cells):
            raise Refusal(
                f"{again.place}, is one of many that judge a sentence again, with another "
                f"“{column[:40]}”. Aisle takes one label for each sentence from each evaluator, "
                f"so keep the rows of only one “{column[:40]}”."
            )
