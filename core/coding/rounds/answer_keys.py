"""The answer key of a practice round: the label that each sentence should get, and why."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from core.base.errors import Ambiguity, Refusal
from core.base.files import is_database
from core.base.wording import counted
from core.coding.codebook.questions import UNNAMED, Codebook, Question
from core.coding.judgments import AgreedLabel, wording_key
from core.coding.merging.rows import tidy_label
from core.coding.rounds.labelling import blind_contexts
from core.coding.rounds.protocol import RoundPlan
from core.coding.store import rounds
from core.coding.store.codebook import load_codebook, load_question
from core.coding.store.judgments import round_sentences, stated_labels, store_entry
from core.corpus.documents import Sentence
from core.corpus.store.documents import sentences_by_id
from core.corpus.units import unit_of
from core.study.file import Study
from core.tables.columns import TEXT, InputColumn, WantedColumns
from core.tables.mapping import TableMapping, meanings
from core.tables.reading import InputRow, open_table

COLUMNS = (
    InputColumn("id", ("sentence id",)),
    InputColumn("text", TEXT.aliases),
    InputColumn("label", ("answer", "correct label", "agreed label", "gold", "ruling")),
    InputColumn("reason", ("why", "explanation", "note", "comment")),
)


@dataclass(frozen=True, slots=True)
class KeyEntry:
    """A sentence of a practice round, with its place in the answer key."""

    sentence: Sentence
    agreed: AgreedLabel | None
    context: tuple[str, str]
    """The sentence before and the one after, if the evaluators are shown them."""


def practice_round(study: Study, number: int | None = None) -> RoundPlan:
    """The practice round with this number, or else the latest."""
    if number is None:
        practice = [each for each in rounds.all_plans(study) if each.protocol.is_practice]
        if not practice:
            raise Refusal(
                f"{study.path} has no practice round.", hint="Draw one with blocks --practice."
            )
        return practice[-1]
    round = rounds.load_plan(study, number)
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
    return [KeyEntry(sentences[id], stated.get(id), contexts.get(id, ("", ""))) for id in ids]


def agreed_in_key(study: Study, round: int) -> dict[tuple[int, int], AgreedLabel]:
    """Every answer of the key, by the sentence's id and the question's."""
    return {
        (id, question.id): agreed
        for question in load_codebook(study)
        for id, agreed in stated_labels(study.about(question.id), round).items()
    }


def set_entry(study: Study, round: int, sentence_id: int, entry: AgreedLabel | None) -> None:
    """Set a sentence's answer, or remove it with None. Any ruling on it then counts again."""
    with study.transaction():
        if sentence_id not in round_sentences(study, practice_round(study, round).number):
            raise Refusal(f"This {unit_of(study).noun} is no longer in round {round}.")
        if entry:
            entry = AgreedLabel(load_question(study).require(entry.label), entry.reason.strip())
        store_entry(study, sentence_id, entry)


def import_key(study: Study, round: int, path: Path, mapping: TableMapping | None = None) -> str:
    """Add a table's answers to the key, and say what that changed. An empty cell erases nothing."""
    with study.transaction():
        entries = answer_key(study, round)
        table = read_key(study, path, mapping or TableMapping(), entries)
        changed = 0
        for question_id, answers in table.items():
            its = study.about(question_id)
            stated = stated_labels(its, round)
            for id, entry in answers.items():
                before = stated.get(id)
                if before and before.label == entry.label:
                    if entry.reason in ("", before.reason):
                        continue
                    entry = replace(before, reason=entry.reason)
                store_entry(its, id, entry)
                changed += 1
    read = counted(sum(map(len, table.values())), "answer")
    return f"Read {read} from {path}, {changed:,} of them new or changed."


def import_about(
    study: Study, question_id: int, round: int, path: Path, mapping: TableMapping
) -> str:
    """As `import_key`, where a column `label` answers this question."""
    return import_key(study.about(question_id), round, path, mapping)


def key_rows(
    entries: Sequence[KeyEntry], heading: str = "label"
) -> tuple[list[str], list[list[str]]]:
    """The columns and the rows of a table to fill in, which `read_key` reads back."""
    rows = [
        [
            it.sentence.key,
            it.sentence.text,
            *((it.agreed.label, it.agreed.reason) if it.agreed else ("", "")),
        ]
        for it in entries
    ]
    return ["id", "text", heading, "reason"], rows


def is_earlier_copy(path: Path, names: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether a file is this key's table, with no answer typed into it that the key lacks."""
    known = {(id, *answer) for id, _, *given in rows for answer in (given, ("", ""))}
    if not path.is_file() or is_database(path):
        return False
    with suppress(Refusal), open_table(path, [*map(InputColumn, names)]) as table:
        answers = ((row["id"], row[names[2]], row["reason"]) for row in table.rows)
        return set(table.header) == set(names) and all(map(known.__contains__, answers))
    return False


def key_columns(codebook: Codebook) -> list[InputColumn]:
    return [*(InputColumn(each.name) for each in codebook if each.name != UNNAMED), *COLUMNS]


def read_key(
    study: Study, path: Path, mapping: TableMapping, entries: Sequence[KeyEntry]
) -> dict[int, dict[int, AgreedLabel]]:
    """By question and sentence. A row is known by its text, or else by its id.

    A column is named after its question, or is `label` for the study's own. A blank says nothing.
    """
    by_text = {wording_key(entry.sentence.text): entry.sentence.id for entry in entries}
    by_id = {entry.sentence.key: entry.sentence.id for entry in entries}
    codebook, key = load_codebook(study), defaultdict[int, dict[int, AgreedLabel]](dict)
    asked = {each.name: each for each in codebook} | {"label": load_question(study)}
    with open_table(path, wanted := key_columns(codebook), mapping) as table:
        WantedColumns(wanted, mapping.columns).find_all(table.name, table.header)
        columns = {name: it for name, it in asked.items() if name in table.columns}
        table.require(*["label"] * (not columns), "id" if "id" in table.columns else "text")
        for row in table.rows:
            id = by_text.get(wording_key(row["text"])) if row["text"] else by_id.get(row["id"])
            for column, question in columns.items():
                if not (label := _label(row, column, question, mapping)):
                    continue
                if id is None:
                    raise Refusal(
                        f"{row.place}, is no {question.noun} of this round. Remove the row, or "
                        "give it the text that the evaluators see."
                    )
                first = key[question.id].setdefault(id, AgreedLabel(label, row["reason"]))
                if first.label != label:
                    raise Refusal(
                        f"{row.place}, gives a second label to its {question.noun}. Keep one."
                    )
    if not key:
        raise Refusal(f"{path} has no label in any row. Fill in its label column.")
    return key


def _label(row: InputRow, column: str, question: Question, mapping: TableMapping) -> str | None:
    typed = mapping.values.get(row[column], row[column])
    label = question.parse(typed)
    if label is None and tidy_label(typed):
        raise Ambiguity(
            f"{row.place}, has the label “{typed[:40]}”. The labels are {question.in_words}.",
            meanings([typed], {it.label: it.name for it in question}),
        )
    return label
