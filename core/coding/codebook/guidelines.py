"""The guidelines that evaluators are given, with a table of the study's own labels in them."""

import re
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from itertools import product, starmap
from pathlib import Path

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.coding.codebook.labels import Label
from core.coding.codebook.questions import (
    DEFAULT_CODEBOOK,
    FLAG_KEYS,
    FLAG_NAMES,
    Codebook,
    Question,
)
from core.coding.store import rounds
from core.coding.store.codebook import codebook_revision, load_codebook
from core.corpus.documents import Unit
from core.study.file import Study

with on_first_use():
    from core.tables import decoding, input_files

TABLE_MARK = "{{labels}}"

_WITH_HARD_CASES, _GENERAL = "guidelines.md", "general-guidelines.md"
_ROWS = r"\| *Label *\|.*(?:\n\|.*)*"
_OF_A_QUESTION = rf"^\*\*Question \d+: .*\n\n(?:\| Key )?{_ROWS}"
_TABLE = re.compile(
    rf"{re.escape(TABLE_MARK)}|{_OF_A_QUESTION}(?:\n\n{_OF_A_QUESTION})*|^\| *Key *{_ROWS}",
    re.MULTILINE | re.IGNORECASE,
)
_JUNK = {
    True: "A caption, a byline or a broken piece of text is",
    False: "A text that is broken, or in a language that you can't read,",
}
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~]")


def stock_guidelines(codebook: Codebook) -> str:
    """Aisle's own guidelines. Only the default labels get the hard cases, which name them."""

    def named(codebook: Codebook) -> list[tuple[Unit, str, str]]:
        return [(question.unit, it.name, it.key) for question in codebook for it in question]

    if named(codebook) == named(DEFAULT_CODEBOOK):
        return _resource(_WITH_HARD_CASES)
    return _general(codebook.first.unit, codebook.flag_key, len(codebook) > 1)


@cache
def _general(unit: Unit, flag_key: str, has_several: bool) -> str:
    return _resource(_GENERAL).format(
        noun=unit.noun,
        task="Answer each question about it."
        if has_several
        else "Choose the label that fits it best.",
        labels=TABLE_MARK,
        junk=_JUNK[unit is Unit.SENTENCE],
        flag=FLAG_NAMES[unit].lower(),
        flag_key=flag_key.upper(),
    )


def is_stock(text: str) -> bool:
    """Whether a text is Aisle's own guidelines, apart from its table of labels."""
    return _TABLE.sub(TABLE_MARK, text) in (
        _resource(_WITH_HARD_CASES),
        *starmap(_general, product(Unit, FLAG_KEYS, (False, True))),
    )


def with_table(text: str, codebook: Codebook) -> str:
    """Put the table at the mark, or in place of an earlier table, or else at the end."""
    if not _TABLE.search(text):
        text = f"{text.rstrip()}\n\n{TABLE_MARK}\n"
    return _TABLE.sub(lambda _: label_table(codebook), text)


def label_table(codebook: Codebook, only: Collection[Question] = ()) -> str:
    """Each question, or `only` some, with the table of its labels, in Markdown."""
    if codebook.is_only_labels and not codebook.first.is_chosen_by_typing:
        return _labels_of(codebook.first)
    parts = []
    for number, question in enumerate(codebook, 1):
        if only and question not in only:
            continue
        condition = markdown_escaped(codebook.asked_if_in_words(question))
        hints = [f"**Question {number}: {markdown_escaped(question.title)}**"]
        hints += [f"Only if {condition}."] * bool(condition)
        hints += ["Choose all that apply, or none."] * question.is_multiple
        parts += [" ".join(hints), _labels_of(question)]
    return "\n\n".join(parts)


def _labels_of(question: Question) -> str:
    """A table without the columns that no label fills."""
    columns = {
        "Key": [] if question.is_chosen_by_typing else [f"**{it.key.upper()}**" for it in question],
        "Label": [f"**{markdown_escaped(label.name)}**" for label in question],
        "Group": [markdown_escaped(it.group) for it in question if question.is_chosen_by_typing],
        f"Choose it when the {question.noun}…": [
            markdown_escaped(label.definition) for label in question
        ],
        "Example": [_examples(label) for label in question],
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
    for each in rounds.all_plans(study):
        if each.is_closed or each.guidelines == text:
            continue
        if each.is_sent or rounds.has_answers(study, each.number):
            kept.append(each.number)
        else:
            rounds.set_round_guidelines(study, each.number, text)
    return kept
