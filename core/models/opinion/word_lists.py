"""Lists of positive and negative words (Hu and Liu, MPQA, ANEW or one's own), and WordNet."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isfinite
from pathlib import Path, PurePath

from core.base.errors import Refusal
from core.base.files import home
from core.models.predictions import WordList
from core.tables.columns import InputColumn, WantedColumns
from core.tables.decoding import text_lines
from core.tables.input_files import Member, files_under, members
from core.tables.reading import InputRow, InputTable, read_table

Signed = tuple[str, int]
"""A word with 1 if it is positive, −1 if negative, and otherwise 0."""

ANEW_POSITIVE = 6.8
ANEW_NEGATIVE = 3.35

_COLUMNS = (
    InputColumn("word", ("words", "term", "adjective", "description", "token", "lemma")),
    InputColumn("polarity", ("label", "orientation", "sentiment", "score", "class", "value")),
    InputColumn("valence", ("valence mean", "valmn", "v.mean.sum")),
    InputColumn("positive", ("positive words",)),
    InputColumn("negative", ("negative words",)),
)
_COMMENTS = (";;", "; ", "#")
_SIGNS = {
    **dict.fromkeys(["positive", "pos", "+", "strongpos", "weakpos"], 1),
    **dict.fromkeys(["negative", "neg", "-", "strongneg", "weakneg"], -1),
    **dict.fromkeys(["neutral", "neu", "both", "mixed", "", "na", "n/a"], 0),
}
_SIDE_IN_NAME = re.compile(r"(?<![a-z])(?:(pos)|neg)(?:itive|ative)?(?![a-z])", re.IGNORECASE)
_MPQA_CLUE = re.compile(r"\bword1=(\S+).*\bpriorpolarity=(\w+)")


def read_word_list(path: Path) -> WordList:
    """Read a word list from a file, an archive or a folder.

    A word that is listed as both positive and negative is left out.
    """
    signed = [
        entry
        for file in _files(path)
        for member in members(file)
        if not re.search("readme|licen[cs]e", member.path.name, re.IGNORECASE)
        for entry in _read(member)
    ]
    positive, negative = (
        {w.lower() for w, sign in signed if w and sign == side} for side in (1, -1)
    )
    words = WordList(frozenset(positive - negative), frozenset(negative - positive))
    if not words.pairs:
        raise Refusal(
            f"{path} has no {'negative' if words.positive else 'positive'} words. Give a table "
            "with the columns word and polarity, or a folder with positive-words.txt and "
            "negative-words.txt."
        )
    return words


def _files(path: Path) -> list[Path]:
    """The files to read. For a file of one side's words, they include the other side's too."""
    files = list(files_under(path))
    if path.is_file() and _side_named(path):
        pattern = _SIDE_IN_NAME.sub("", path.name)
        twins = (file for file in path.parent.iterdir() if _side_named(file) == -_side_named(path))
        files += [file for file in twins if _SIDE_IN_NAME.sub("", file.name) == pattern]
    return files


def _side_named(path: PurePath) -> int:
    """1 if the file's name says positive, −1 if negative, and 0 if neither or both."""
    sides = {1 if found[1] else -1 for found in _SIDE_IN_NAME.finditer(path.name)}
    return sum(sides)


def _read(member: Member) -> Iterator[Signed]:
    if b"priorpolarity=" in member.head.replace(b"\0", b""):
        clues = filter(None, map(_MPQA_CLUE.search, text_lines(member)))
        return ((clue[1], _SIGNS.get(clue[2], 0)) for clue in clues)
    side = _side_named(member.path)
    if side and member.path.suffix.lower() in (".txt", ""):
        return ((line.strip(), side) for line in text_lines(member) if line[:1] not in ";#")
    return _read_table(read_table(member, WantedColumns(_COLUMNS, {}), True, _COMMENTS), side)


def _read_table(table: InputTable, side: int) -> Iterator[Signed]:
    rows = list(table.rows)
    if "word" not in table.columns and {"positive", "negative"} <= table.columns.keys():
        return ((row[name], _SIGNS[name]) for row in rows for name in ("positive", "negative"))
    word = table.columns.get("word", table.header[0])
    if word != table.columns.get("word") and word in table.columns.values():
        raise Refusal(f"{table.name} has no column of words. Add one, and call it word.")
    if side and len(table.header) == 1:
        return ((row.cells[word], side) for row in rows)

    others = [name for name in table.header if name != word]
    known = table.columns.get("polarity") or table.columns.get("valence")
    if not known and (not others or (table.columns and len(others) > 1)):
        raise Refusal(
            f"{table.name} does not say which words are positive and which negative. "
            "Add a column called polarity."
        )
    column = known or others[0]
    rows = [row for row in rows if row.cells.get(word)]
    signs = _signs(rows, column, is_valence=column == table.columns.get("valence"))
    return zip((row.cells[word] for row in rows), signs, strict=True)


def _signs(rows: Sequence[InputRow], column: str, is_valence: bool) -> list[int]:
    """Each row's polarity: 1, −1 or 0.

    Numbers count by their sign, unless they are 0 and 1, or ANEW's valence from 1 to 9.
    """
    values = [_value(row, column) for row in rows]
    numbers = {value for value in values if isinstance(value, float)}
    if is_valence and numbers and min(numbers) >= 1:
        positive, negative = ANEW_POSITIVE, ANEW_NEGATIVE
    elif numbers == {0, 1}:
        positive, negative = 1, 0
    else:
        positive, negative = 1e-9, -1e-9
    return [
        _SIGNS[value] if isinstance(value, str) else (value >= positive) - (value <= negative)
        for value in values
    ]


def _value(row: InputRow, column: str) -> str | float:
    typed = row.cells.get(column, "")
    cell = typed.lower().replace("−", "-")
    if (name := cell.removesuffix(".")) in _SIGNS:
        return name
    with suppress(ValueError):
        if isfinite(number := float(cell.replace(",", "."))):
            return number
    raise Refusal(
        f"{row.place}: “{typed[:40]}” is no polarity. Write positive, negative or a number."
    )


def find_wordnet() -> Path | None:
    """Aisle's own download, or else an archive or a folder that NLTK_DATA leads to."""
    named = filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))
    for folder in (home() / "nltk_data", *map(Path, named)):
        for path in (folder / "corpora" / "wordnet.zip", folder / "corpora" / "wordnet"):
            if path.exists():
                return path
    return None
