"""The answer key of a practice round: the label that each sentence should get, and why."""

from dataclasses import replace
from pathlib import Path

from core.exchange.answer_key_table import key_rows, read_key
from core.records.errors import Refusal
from core.records.feedback import AgreedLabel, KeyEntry
from core.records.rounds import Round
from core.records.wording import counted
from core.study import rounds
from core.study.answer_keys import round_sentences, stated_labels, store_entry
from core.study.codebook import load_codebook
from core.study.documents import sentences_by_id
from core.study.file import Study
from core.workflows.annotation.labelling import blind_contexts
from core.workflows.outputs import export_rows


def practice_round(study: Study, number: int | None = None) -> Round:
    """The practice round with this number, or else the latest."""
    if number is None:
        practice = [each for each in rounds.all_rounds(study) if each.protocol.is_practice]
        if not practice:
            raise Refusal(
                f"{study.path} has no practice round.", hint="Draw one with blocks --practice."
            )
        return practice[-1]
    round = rounds.load_round(study, number)
    if not round.protocol.is_practice:
        raise Refusal(
            f"Round {number} is not a practice round, so it has no answer key. "
            "Its feedback comes from its rulings."
        )
    return round


def answer_key(study: Study, round: int) -> list[KeyEntry]:
    """Every sentence of the round, whether it has an answer or not."""
    ids = round_sentences(study, practice_round(study, round).number)
    sentences, stated = sentences_by_id(study, ids), stated_labels(study, round)
    contexts = blind_contexts(study, ids)
    return [
        KeyEntry(
            id, sentences[id].key, sentences[id].text, stated.get(id), contexts.get(id, ("", ""))
        )
        for id in ids
    ]


def set_entry(study: Study, round: int, sentence_id: int, entry: AgreedLabel | None) -> None:
    """Set a sentence's answer, or remove it with None. Any ruling on it then counts again."""
    with study.transaction():
        if sentence_id not in round_sentences(study, practice_round(study, round).number):
            raise Refusal(f"This sentence is no longer in round {round}.")
        if entry:
            entry = AgreedLabel(load_codebook(study).require(entry.label), entry.reason.strip())
        store_entry(study, sentence_id, entry)


def import_key(study: Study, round: int, path: Path) -> str:
    """Add a table's answers to the key, and say what that changed. An empty cell erases nothing."""
    with study.transaction():
        table = read_key(path, answer_key(study, round), load_codebook(study))
        stated = stated_labels(study, round)
        changed = 0
        for id, entry in table.items():
            before = stated.get(id)
            if before and before.label == entry.label:
                if entry.reason in ("", before.reason):
                    continue
                entry = replace(before, reason=entry.reason)
            store_entry(study, id, entry)
            changed += 1
    return f"Read {counted(len(table), 'answer')} from {path}, {changed:,} of them new or changed."


def export_key(study: Study, round: int, path: Path) -> str:
    count = export_rows(study, path, *key_rows(answer_key(study, round)))
    return f"Wrote {counted(count, 'sentence')} to {path}."
