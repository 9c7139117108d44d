"""Making ConVote's lower-cased tokens read as prose again."""

import re
from collections.abc import Collection, Iterable
from importlib.resources import files

_MARKUP = re.compile(r"& lt ; /?(\w+) & gt ;")
_PARAGRAPH_TAGS = ("p", "center", "br")
_SPACING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"& amp ; nbsp ;", ""),
        (r"& amp ;", "&"),
        (r"  +", " "),
        (r"`` ?", "“"),
        (r" ?''", "”"),
        (r" (?=[,.;:?!%)\]](?!\d)|n't\b|'(?:s|re|ve|ll|d|m)\b)", ""),
        (r"s ' ", "s' "),
        (r"([$(\[`]) ", r"\1"),
        (r"\bcan not\b", "cannot"),
        (r" ?-- ?", "—"),
    ]
]
_TITLED = re.compile(r"(?:Mr|Mrs|Ms|Dr)\. (?!xz\d)[a-z][-'a-z]*?(?='s\b|[^-'a-z])")
_CHAIR_OF = re.compile(r"\b(?:chairman|ranking member)(?= [A-Z])")
_INITIALS = re.compile(r"(?<![\w.'])(?!e\.g|i\.e|[ap]\.m|v\.)(?:[a-z]\.)+(?:[a-z]\b)?")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.?!]” )|(?<=[:,] “))[“(\[]?(?!xz\d)[a-z]", re.MULTILINE)
_CUT_ABBREVIATION = re.compile(r"(\b[A-Z]\.[A-Z.]+|\b[ap]\.m\.) ?\n(?!\n)")


class Restorer:
    def __init__(self, surnames: Collection[str]) -> None:
        """`surnames` are capitalised wherever they stand, so none should be a common word."""
        listed = files("resources").joinpath("proper-names.txt").read_text("utf-8").splitlines()
        self._names = {name.lower(): name for name in [*map(capitalised, surnames), *listed]}
        self._name = re.compile(rf"\b{_alternatives(self._names)}(?![a-z])")

    def restore(self, tokenised: str) -> str:
        """Turn tokenised text, with a sentence on each line, into prose."""
        text = _MARKUP.sub(lambda tag: "\n\n" if tag[1] in _PARAGRAPH_TAGS else "", tokenised)
        for pattern, replacement in _SPACING:
            text = pattern.sub(replacement, text)
        text = "\n".join(line.strip() for line in text.split("\n"))
        text = self._name.sub(lambda found: self._names[found[0]], text)
        text = _CHAIR_OF.sub(lambda found: found[0].title(), text)
        text = _INITIALS.sub(lambda found: found[0].upper(), text)
        text = _CUT_ABBREVIATION.sub(r"\1 ", text)
        text = _SENTENCE_START.sub(lambda found: found[0].upper(), text)
        paragraphs = (" ".join(paragraph.split()) for paragraph in text.split("\n\n"))
        return _TITLED.sub(
            lambda found: capitalised(found[0]), "\n\n".join(filter(None, paragraphs))
        )


def capitalised(name: str) -> str:
    return re.sub(r"\bMc[a-z]", lambda found: "Mc" + found[0][-1].upper(), name.title())


def _alternatives(phrases: Iterable[str]) -> str:
    """A pattern for any of the phrases, grouped by first letter since `re` tries each in turn."""
    groups: dict[str, list[str]] = {}
    for phrase in sorted(phrases, key=len, reverse=True):
        groups.setdefault(phrase[0], []).append(re.escape(phrase[1:]))
    return "(?:" + "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in groups.items()) + ")"
