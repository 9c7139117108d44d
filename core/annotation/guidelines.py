"""The guidelines' table of labels, which is made from the codebook."""

import re
from importlib.resources import files

from core.records.codebook import Codebook, Label
from core.records.presets import DEFAULT_CODEBOOK

TABLE_MARK = "{{labels}}"

_WITH_HARD_CASES, _GENERAL = "guidelines.md", "general-guidelines.md"
_TABLE = re.compile(
    rf"{re.escape(TABLE_MARK)}|^\| *Key *\| *Label *\|.*(?:\n\|.*)*", re.MULTILINE | re.IGNORECASE
)
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~]")


def stock_guidelines(codebook: Codebook) -> str:
    """Aisle's own guidelines. Only the default labels get the hard cases, which name them."""

    def named(codebook: Codebook) -> list[tuple[str, str]]:
        return [(label.name, label.key) for label in codebook]

    is_default = named(codebook) == named(DEFAULT_CODEBOOK)
    return _resource(_WITH_HARD_CASES if is_default else _GENERAL)


def is_stock(text: str) -> bool:
    """Whether a text is Aisle's own guidelines, apart from its table of labels."""
    return _TABLE.sub(TABLE_MARK, text) in map(_resource, (_WITH_HARD_CASES, _GENERAL))


def with_table(text: str, codebook: Codebook) -> str:
    """Put the table at the mark, or in place of an earlier table, or else at the end."""
    if not _TABLE.search(text):
        text = f"{text.rstrip()}\n\n{TABLE_MARK}\n"
    return _TABLE.sub(lambda _: label_table(codebook), text)


def label_table(codebook: Codebook) -> str:
    """The table of labels in Markdown, without the columns that no label fills."""
    columns = {
        "Key": [f"**{label.key.upper()}**" for label in codebook],
        "Label": [f"**{markdown_escaped(label.name)}**" for label in codebook],
        "Choose it when the sentence…": [markdown_escaped(label.definition) for label in codebook],
        "Example": [_examples(label) for label in codebook],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    header, *rows = (
        f"| {' | '.join(cells)} |" for cells in (filled, *zip(*filled.values(), strict=True))
    )
    return "\n".join([header, "|---" * len(filled) + "|", *rows])


def _resource(name: str) -> str:
    return files("resources").joinpath(name).read_text(encoding="utf-8")


def _examples(label: Label) -> str:
    return " · ".join(f"*{markdown_escaped(example)}*" for example in label.examples)


def markdown_escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))
