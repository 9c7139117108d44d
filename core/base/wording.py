"""Small pieces of English that messages share, and the bare spelling of what users type."""

import re
import shlex
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

SAMPLE_NOTICE = "Sample: made-up text, model-labelled. Its figures are not results."


def counted(count: int, singular: str, plural: str = "") -> str:
    """A number with its noun: `1 speech`, `2,740 speeches`."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def spelled_out(count: int, singular: str, plural: str = "") -> str:
    """A number with its noun, in words up to ten: `seven labels`, but `12 labels`."""
    words = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    number, noun = counted(count, singular, plural).split(" ", 1)
    return f"{words[count] if count < len(words) else number} {noun}"


def listed(items: Iterable[object], most: int = 8, conjunction: str = "and") -> str:
    """Items as a phrase: `a, b and c`, or `a, b and 40 more`."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def shortened(name: str, longest: int) -> str:
    return name if len(name) <= longest else f"{name[: longest - 1]}…"


def headed_list(heading: str, items: list[str], most: int) -> list[str]:
    """The lines of a heading and its indented items, with a count of those past `most`."""
    rest = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return [heading, *(f"    {item}" for item in items[:most] + rest)]


def quoted(names: Iterable[str], conjunction: str = "and") -> str:
    """Names from a user's file, as in `“Ann” and “Bob”`."""
    return listed((f"“{name[:40]}”" for name in names), 12, conjunction=conjunction)


def all_quoted(names: Iterable[str]) -> str:
    """A codebook's own names, of which none is cut short or left out."""
    quotes = [f"“{name}”" for name in names]
    return listed(quotes, most=len(quotes))


def tally(values: Counter[str], most: int = 8) -> str:
    """The commonest values with their counts: `“Op-Ed” (12) and “Blog”`."""
    shown = (
        f"“{value[:60]}”" + (f" ({count:,})" if count > 1 else "")
        for value, count in values.most_common()
    )
    return listed(shown, most)


def command_line(*arguments: object) -> str:
    """An `aisle` command that can be pasted into a shell: on Windows, into cmd or PowerShell.

    Where no spelling serves both, a second line has PowerShell's.
    """
    words = [str(it) for it in arguments]
    line = " ".join(["aisle", *map(shell_word, words)])
    if sys.platform != "win32" or not re.search("[$`“”„]", line):
        return line
    literals = (re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) for word in words)
    return f"{line}\nOr, in PowerShell:\n  aisle " + " ".join(f"'{it}'" for it in literals)


def shell_word(word: str) -> str:
    """One argument, in quotation marks if a shell would split or change it."""
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"-[\w-]*|[\w./\\][\w./\\:=-]*", word):
        return word
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'


@lru_cache(maxsize=4096)  # the same names are looked for in row after row
def spelling(typed: str) -> str:
    """A name or a value without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).casefold()))


def folded(typed: str) -> str:
    """A name or a value in lower case and with single spaces, for comparing."""
    return " ".join(unicodedata.normalize("NFKC", typed).casefold().split())
