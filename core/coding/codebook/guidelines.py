"""The guidelines that evaluators are given, with a table of the study's own labels in them."""

import re
from importlib.resources import files
from pathlib import Path

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.coding.codebook.labels import DEFAULT_CODEBOOK, Codebook, Label
from core.coding.store import rounds
from core.coding.store.codebook import codebook_revision, load_codebook
from core.study.file import Study

with on_first_use():
    from core.tables import decoding, input_files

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


def guidelines_source(study: Study) -> str:
    """The Markdown to edit, in which a mark may stand for the table of labels."""
    return study.setting("guidelines") or stock_guidelines(load_codebook(study))


def guidelines(study: Study) -> str:
    """The Markdown that the next round will be judged under."""
    return as_shown(study, guidelines_source(study))


def as_shown(study: Study, text: str) -> str:
    """Guidelines with today's table of labels.

    While the codebook has never been changed, a table that the user wrote stays as it is.
    """
    if TABLE_MARK not in text and not codebook_revision(study):
        return text
    return _under(text, load_codebook(study))


def guidelines_under(study: Study, codebook: Codebook) -> str:
    """What the guidelines would be with another codebook."""
    if codebook == load_codebook(study):
        return guidelines(study)
    return _under(guidelines_source(study), codebook)


def _under(text: str, codebook: Codebook) -> str:
    return with_table(stock_guidelines(codebook) if is_stock(text) else text, codebook)


def set_guidelines(study: Study, text: str) -> list[int]:
    """Store the guidelines, and return the open rounds that keep their old ones.

    Those are the rounds that have been sent out or begun.
    """
    if not text.strip():
        raise Refusal("The guidelines can't be empty.")
    with study.transaction():
        study.set_setting("guidelines", text)
        return update_open_rounds(study)


def load_guidelines(study: Study, path: Path) -> list[int]:
    """Set the guidelines from a file."""

    with input_files.open_file(path) as member:
        return set_guidelines(study, "".join(decoding.text_lines(member)))


def update_open_rounds(study: Study) -> list[int]:
    """Give today's guidelines to the rounds that have not begun, and return those that have."""
    text = guidelines(study)
    kept = []
    for each in rounds.all_rounds(study):
        if each.is_closed or each.guidelines == text:
            continue
        if each.is_sent or rounds.has_answers(study, each.number):
            kept.append(each.number)
        else:
            rounds.set_round_guidelines(study, each.number, text)
    return kept
