"""Small pieces of English that messages share, and the bare spelling of what users type."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

SAMPLE_NOTICE = "Sample: made-up text, model-labelled. Its figures are not results."


def counted(count: int, singular: str, plural: str = "") -> str:
    """`1 speech`, `2,740 speeches`."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(items: Iterable[object], most: int = 8) -> str:
    """`a, b and c`, or `a, b and 40 more`."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def tally(values: Counter[str], most: int = 8) -> str:
    """`“Op-Ed” (12) and “Blog”`."""
    shown = (
        f"“{value[:60]}”" + (f" ({count:,})" if count > 1 else "")
        for value, count in values.most_common()
    )
    return listed(shown, most)


def spelling(typed: str) -> str:
    """What is left of a name or a value without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).casefold()))
