"""Reading judgments from any file that holds them, whatever its labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from core.corpus.columns import Wanted
from core.corpus.decoding import storable
from core.corpus.files import Member, files_under, members
from core.corpus.tables import TABLE_SUFFIXES, Row, Table, read_table
from core.exchange import tool_exports
from core.exchange.judgment_rows import COLUMNS, DASHES, JudgmentRow
from core.exchange.judgment_tables import table_rows
from core.records.answers import Answer, is_token, wording_key
from core.records.errors import Refusal
from core.records.files import is_database
from core.records.labels import parse_label
from core.records.rounds import name_key, tidy_name
from core.records.wording import counted, listed, tally
from core.study.packet import PACKET_SUFFIX, Packet

MOST_ROWS = 500_000
MOST_CHARACTERS = 200_000_000

_SUFFIXES = {*TABLE_SUFFIXES, PACKET_SUFFIX, ".zip", ".gz"}


@dataclass(frozen=True)
class JudgmentFile:
    path: Path
    rows: Sequence[JudgmentRow]
    """Earlier ones first. Sentences that were left unjudged have a row too."""
    notes: Sequence[str]

    @property
    def latest(self) -> list[JudgmentRow]:
        """Each evaluator's last label for each item."""
        last = {(row.item, row.evaluator): row for row in self.rows if row.is_given}
        return [row for row in last.values() if row.label]


def judgment_paths(paths: Iterable[Path]) -> list[Path]:
    """The files that are named, and the packets, tables and exports in the folders."""
    found = []
    for path in paths:
        files = [file for file in files_under(path) if file == path or _is_readable(file)]
        files += filter(Packet.recognises, path.rglob("*"))
        if not files:
            raise Refusal(f"{path} holds no packet, table or export.")
        found += sorted(files, key=lambda file: (file.parent, file.stem))  # Ann, then Ann (2)
    return found


def passed_over(paths: Iterable[Path]) -> list[Path]:
    """What else the folders hold, but for what was sent with the packets."""
    return [
        file
        for path in paths
        for file in files_under(path)
        if file != path and not _is_readable(file) and file.suffix not in (".md", ".xml")
    ]


def read_judgments(
    path: Path, evaluator: str | None = None, columns: Mapping[str, str] | None = None
) -> JudgmentFile:
    """`evaluator` names the one person whose file it is. Otherwise its content or name does."""
    if not path.is_file():
        raise Refusal(f"There is no file at {path}.")
    notes: list[str] = []
    if is_database(path) or path.suffix == PACKET_SUFFIX:
        rows = _packet_rows(path)
    else:
        rows = list(_archive_rows(path, Wanted(COLUMNS, columns or {}), notes))
    rows = _identified(_named(path, rows, evaluator))
    if all(row.made_at for row in rows if row.label):
        rows.sort(key=lambda row: row.made_at or "")
    return JudgmentFile(path, rows, [*notes, *_repeats(rows)])


def check_namesakes(files: Iterable[JudgmentFile]) -> None:
    """`ann/labels.csv` and `bob/labels.csv` would be one evaluator, each undoing the other."""
    first_met: dict[tuple[str, str], Path] = {}
    for file in files:
        for row in file.latest:
            if not row.is_named and not is_token(row.id):
                other = first_met.setdefault((name_key(row.evaluator), row.item), file.path)
                if other.resolve().with_suffix("") != file.path.resolve().with_suffix(""):
                    raise Refusal(
                        f"{other} and {file.path} judge the same sentences, and both would be the "
                        f"work of “{row.evaluator}”. Name each file after its evaluator, or if "
                        "they are one person's, give only the later one."
                    )


def _is_readable(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def _packet_rows(path: Path) -> list[JudgmentRow]:
    with Packet(path) as packet:
        block = packet.block()
        latest = packet.latest_answers()
    rows = []
    for number, item in enumerate(block.items, 1):
        answer, made_at = latest.get(item.token, (Answer(), None))
        rows.append(
            JudgmentRow(
                place=f"{path}, sentence {number}",
                id=item.token,
                text=item.text,
                evaluator=block.evaluator,
                label=answer.label or "",
                is_flagged=answer.is_flagged,
                note=answer.note,
                seconds=answer.seconds,
                made_at=made_at,
                is_named=False,
            )
        )
    return rows


def _archive_rows(path: Path, wanted: Wanted, notes: list[str]) -> Iterator[JudgmentRow]:
    with closing(members(path)) as found:
        for member in found:
            if member.path.suffix == PACKET_SUFFIX:
                raise Refusal(f"{path} is an archive of packets. Unpack it, and give the folder.")
            if member.name == str(path) or member.path.suffix.lower() in TABLE_SUFFIXES:
                stem = storable(member.path.stem)
                for row in _member_rows(member, wanted, notes):
                    yield row if row.evaluator else replace(row, evaluator=stem, is_named=False)
            else:
                notes.append(f"{member.name} was passed over: it is not a table.")


def _member_rows(member: Member, wanted: Wanted, notes: list[str]) -> list[JudgmentRow]:
    table = read_table(member, wanted, headerless=True)
    rows = list(_within_limits(table))
    if tool_exports.is_label_studio(rows):
        return [each for row in rows for each in tool_exports.label_studio_rows(row, wanted)]
    if tool_exports.is_prodigy(table):
        return [tool_exports.prodigy_row(row) for row in rows]
    if absent := wanted.absent(table.columns):
        raise Refusal(f"{table.name} has no column “{absent[0]}”, only {listed(table.header, 12)}.")
    judged = _with_minus_signs(table_rows(table, rows, notes))
    if marks := Counter(row.absence for row in judged if row.absence):
        notes.append(f"{table.name}: taken as no judgment: {tally(marks)}.")
    return judged


def _with_minus_signs(rows: list[JudgmentRow]) -> list[JudgmentRow]:
    """Where `+` is a label, a dash is one too."""
    if all(row.label != "+" for row in rows):
        return rows
    return [replace(row, label="-", absence="") if row.absence in DASHES else row for row in rows]


def _within_limits(table: Table) -> Iterator[Row]:
    characters = 0
    for count, row in enumerate(table.rows, 1):
        characters += sum(map(len, row.cells.values()))
        if count > MOST_ROWS or characters > MOST_CHARACTERS:
            raise Refusal(
                f"{table.name} has more than {MOST_ROWS:,} rows or {MOST_CHARACTERS:,} characters, "
                "which is the limit for judgments. Split it."
            )
        yield row


def _named(path: Path, rows: list[JudgmentRow], evaluator: str | None) -> list[JudgmentRow]:
    """Give each person one spelling."""
    names: dict[str, str] = {}
    for row in rows:
        names.setdefault(name_key(row.evaluator), tidy_name(row.evaluator))
    if evaluator is None:
        return [replace(row, evaluator=names[name_key(row.evaluator)]) for row in rows]
    several = dict.fromkeys(names[name_key(row.evaluator)] for row in rows if row.label)
    if len(several) > 1:
        raise Refusal(f"{path} holds the work of {listed(several)}. Leave out --evaluator.")
    return [replace(row, evaluator=tidy_name(evaluator), is_named=True) for row in rows]


def _identified(rows: list[JudgmentRow]) -> list[JudgmentRow]:
    """The wording says which item a row is about, since files number their rows in their own ways.

    Where one evaluator met a wording twice, the exact text tells the items apart, and then the id.
    """
    text_of = {row.id: row.text for row in rows if row.id and row.text}
    rows = [row if row.text else replace(row, text=text_of.get(row.id, "")) for row in rows]
    keys = {text: wording_key(text) for text in {row.text for row in rows}}
    with_twins = _ambiguous((keys[row.text], row.evaluator, row.text) for row in rows)
    with_copies = _ambiguous(
        (row.text, row.evaluator, row.id) for row in rows if row.id and not is_token(row.id)
    )

    def item(row: JudgmentRow) -> str:
        if not row.text or row.text in with_copies:
            return f"{row.text}#{row.id}"
        return f"{row.text}#" if keys[row.text] in with_twins else keys[row.text]

    identified = []
    for row in rows:
        if row.item or row.text or row.id:
            identified.append(replace(row, item=row.item or item(row)))
        elif row.label:
            raise Refusal(f"{row.place}, has a label but neither a text nor an id.")
    return identified


def _ambiguous(sightings: Iterable[tuple[str, str, str]]) -> set[str]:
    """Of (name, evaluator, thing), the names that stand for two things to one evaluator."""
    counts = Counter((name, evaluator) for name, evaluator, _ in set(sightings))
    return {name for (name, _), count in counts.items() if count > 1}


def _repeats(rows: Sequence[JudgmentRow]) -> Iterator[str]:
    labels: dict[tuple[str, str], str] = {}
    places = defaultdict(list)
    for row in rows:
        if row.label:
            label = parse_label(row.label) or row.label.casefold()
            if earlier := labels.get((row.item, row.evaluator)):
                places[earlier == label].append(row.place)
            labels[row.item, row.evaluator] = label
    for is_same, found in places.items():
        times = counted(len(found), "time")
        yield (
            f"A judgment was repeated {times}, and counts once"
            if is_same
            else f"An evaluator gave a sentence a different label {times}; the later one counts"
        ) + f": {'; '.join(found[:3])}{'; and others' if found[3:] else ''}."
