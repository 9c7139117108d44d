"""The guidelines that evaluators are given, with the study's own labels in them."""

from pathlib import Path

from core.annotation.guidelines import TABLE_MARK, is_stock, stock_guidelines, with_table
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.study import rounds
from core.study.codebook import codebook_revision, load_codebook
from core.study.file import Study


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
    from core.corpus.decoding import text_lines  # slow to load, and the first page needs no file
    from core.corpus.files import open_file

    with open_file(path) as member:
        return set_guidelines(study, "".join(text_lines(member)))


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
