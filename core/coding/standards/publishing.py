"""Standards and judgments as tables, for the team or for the world."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from core.base.errors import Refusal
from core.base.wording import SAMPLE_NOTICE, counted, folded, listed
from core.coding.codebook.labels import Level
from core.coding.judgments import Judgment, Standard
from core.coding.standards.gold import JudgedSentence, Standards, about_omissions, count_standards
from core.coding.standards.pseudonyms import pseudonyms_of
from core.coding.standards.settling import judged_sentences, judgments_to_come, study_standards
from core.coding.standards.splits import Splits
from core.coding.store.blocks import awaited_here
from core.coding.store.codebook import load_codebook, load_question
from core.coding.store.judgments import (
    current_flags,
    current_judgments,
    item_notes,
    sentences_by_arrival,
)
from core.coding.store.merged_work import merged_cells
from core.coding.store.origins import Origin, origins
from core.coding.store.rounds import all_plans, load_plan, main_plans
from core.corpus.store.columns import imported_columns as imported_columns
from core.corpus.store.documents import sentences_by_id
from core.corpus.store.traits import story_keys
from core.corpus.units import unit_of
from core.study.file import Study

Record = dict[str, object]

EVALUATOR_PREFIX = "evaluator."
_DOCUMENT_PREFIX = "document."


@dataclass(frozen=True)
class Publishing:
    """What an export leaves out, and what it adds."""

    pseudonyms: bool = False
    without_text: bool = False
    kept_columns: tuple[str, ...] = ()
    """Imported columns that stay although the other free text is left out."""
    is_wide: bool = False
    """Whether a standard has a column for each evaluator."""
    splits: Splits | None = None

    @property
    def keeps_free_text(self) -> bool:
        """Whether notes, titles and imported columns stay. They can hold names and quotations."""
        return not (self.pseudonyms or self.without_text)


AS_IT_IS = Publishing()


def gold_records(
    study: Study, standard: Standard, level: Level, publishing: Publishing = AS_IT_IS
) -> list[Record]:
    judged = judged_sentences(study)
    publisher = _Publisher(study, [each for it in judged for each in it.judgments], publishing)
    splits = sentence_splits(study, publishing.splits) if publishing.splits else {}
    withheld = awaited_here(study)
    return [
        publisher.record(
            sentence.judgments[0],
            label=label,
            **({"split": splits[sentence.id]} if splits else {}),
            **(publisher.by_evaluator(sentence, level) if publishing.is_wide else {}),
            judgments=[publisher.judgment(judgment) for judgment in sentence.judgments],
            **(publisher.ruling(sentence) if standard is Standard.ADJUDICATED else {}),
        )
        for sentence in judged
        if sentence.id not in withheld and (label := sentence.gold(standard, level))
    ]


def withheld_sentences(study: Study, round: int | None = None) -> list[JudgedSentence]:
    """Whoever labels on the Label page may also read the exports, and must stay blind."""
    awaited = awaited_here(study)
    return (
        [each for each in judged_sentences(study, round) if each.id in awaited] if awaited else []
    )


def standards_to_export(study: Study) -> tuple[Standards, Standards]:
    """The standards, and the part of them that an export holds back."""
    return study_standards(study), count_standards(withheld_sentences(study), load_question(study))


def about_withheld(study: Study, round: int | None = None) -> str:
    return holding_back(len(withheld_sentences(study, round)), unit_of(study).noun)


def about_withheld_of(study: Study, standard: Standard, level: Level) -> str:
    count = sum(bool(each.gold(standard, level)) for each in withheld_sentences(study))
    return holding_back(count, unit_of(study).noun)


def holding_back(count: int, noun: str) -> str:
    """Say how many sentences an export holds back, if any."""
    if not count:
        return ""
    return (
        f"It holds back {counted(count, noun)} that someone who labels here has yet "
        "to judge, until they have or the round is closed."
    )


def standard_table(
    study: Study, standard: Standard, level: Level, publishing: Publishing, missing: str | None
) -> tuple[list[str], list[list[object]]]:
    """A standard's columns and rows. `missing` stands where an evaluator gave no label."""
    records = gold_records(study, standard, level, publishing)
    if not records:
        if withheld := about_withheld_of(study, standard, level):
            raise Refusal(f"The export would be empty, so nothing was written. {withheld}")
        raise Refusal(
            f"No {unit_of(study).noun} of {study.path} is in {standard.full_name} at the {level} "
            "level yet, so nothing was written. Label or merge judgments first."
        )
    columns, rows = _as_table(records)
    wide = [at for at, name in enumerate(columns) if name.startswith(EVALUATOR_PREFIX)]
    for row, at in product(rows, wide):
        row[at] = row[at] or missing
    return columns, rows


def about_lacks(held: Standards, withheld: Standards, standard: Standard, level: Level) -> str:
    """Say what an export of a standard leaves out, ignores or holds back."""
    held_back = holding_back(withheld.size(standard, level), held.question.noun)
    return f"{about_omissions(held, standard, level)} {held_back}".strip()


def about_gaps(study: Study, standard: Standard, level: Level) -> str:
    """Say what a published standard lacks, and whether it may still change."""
    said = [about_lacks(*standards_to_export(study), standard, level)]
    if awaited := judgments_to_come(study):
        said.append(f"It may change: {counted(awaited, 'judgment')} still to come.")
    return " ".join(filter(None, said))


def judgment_rows(
    study: Study, publishing: Publishing = AS_IT_IS, round: int | None = None
) -> tuple[Sequence[str], Sequence[Sequence[object]]]:
    """The columns, and a row for each judgment that counts, or for those of one round.

    They come evaluator by evaluator, so that merging them elsewhere keeps who is first. Any flags
    follow, without a label.
    """
    judged = current_judgments(study, None if round is None else load_plan(study, round).number)
    rounds = {None, *(it.number for it in main_plans(study))}
    flags = [
        it for it in current_flags(study) if it.round in (rounds if round is None else [round])
    ]
    publisher, withheld = _Publisher(study, [*judged, *flags], publishing), awaited_here(study)
    cells = merged_cells(study) if publishing.keeps_free_text else {}
    records = [
        publisher.record(it, **publisher.judgment(it), seconds=it.seconds)
        | ({"flagged": not it.label} if flags else {})
        | {
            f"merged.{name}": cell
            for name, cell in cells.get((it.evaluator, it.sentence_id), {}).items()
        }
        for it in [*sorted(judged, key=lambda it: it.rank), *flags]
        if it.sentence_id not in withheld
    ]
    return _as_table(records) if records else (["id", "text", "evaluator", "label"], [])


def coded_rows(
    study: Study, publishing: Publishing = AS_IT_IS
) -> tuple[list[str], list[list[object]]]:
    """A row for each judged sentence, with each final answer and its document's columns."""
    codebook, coded = load_codebook(study), _coded(study)
    if not coded:
        raise Refusal(
            f"No {codebook.noun} of {study.path} can be exported yet, so nothing was written. "
            + (about_withheld(study) or "Label or merge judgments first.")
        )
    publisher = _Publisher(study, [each.judgment for each in coded], publishing)
    descriptions = [publisher.description(each.judgment) for each in coded]
    filled = {name for each in descriptions for name, it in each.items() if it not in (None, "")}
    names = dict.fromkeys(name for each in descriptions for name in each if name in filled)
    taken = {"id", "text", *(folded(each.name) for each in codebook)}
    headings = {}
    for name in names:  # a document's column keeps its own name, unless that is taken
        heading = name.removeprefix(_DOCUMENT_PREFIX)
        while folded(heading) in taken:
            heading = _DOCUMENT_PREFIX + heading
        taken.add(folded(heading))
        headings[name] = heading
    return _as_table(
        [
            publisher.identity(each.judgment)
            | {question.name: each.answers.get(question.id) for question in codebook}
            | {heading: description.get(name) for name, heading in headings.items()}
            for each, description in zip(coded, descriptions, strict=True)
        ]
    )


def about_coded_gaps(study: Study) -> str:
    """Say which cells of the coded table are empty only because people disagree."""
    undecided = sum(len(each.undecided) for each in _coded(study))
    gaps = (
        f"It leaves {counted(undecided, 'answer')} empty where evaluators differ, with no ruling "
        "and no majority. Settle those to fill them."
    )
    return f"{gaps if undecided else ''} {about_withheld(study)}".strip()


@dataclass
class _Coded:
    judgment: Judgment
    """Any of the sentence's."""
    answers: dict[int, str] = field(default_factory=dict)
    undecided: set[int] = field(default_factory=set)
    """Both are by the question's id."""


def _coded(study: Study) -> list[_Coded]:
    """Each answer is the ruling, or else the majority's, if the earlier answers lead to it."""
    codebook, withheld = load_codebook(study), awaited_here(study)
    coded: dict[int, _Coded] = {}
    for question in codebook:
        earlier = {each.id for each, _ in codebook.conditions(question)}
        for sentence in judged_sentences(study.about(question.id)):
            row = coded.setdefault(sentence.id, _Coded(sentence.judgments[0]))
            is_in_doubt = row.undecided & earlier and Standard.MAJORITY in sentence.unasked_in
            if codebook.is_asked(question, row.answers) and not is_in_doubt:
                if answer := sentence.final_answer:
                    row.answers[question.id] = answer
                else:
                    row.undecided.add(question.id)
    return [coded[id] for id in sorted(coded.keys() - withheld)]


class _Publisher:
    """Builds the rows of an export, and leaves out what must not be published."""

    def __init__(self, study: Study, judgments: Sequence[Judgment], publishing: Publishing) -> None:
        self._publishing = publishing
        self._kept = _kept_columns(study, publishing.kept_columns)
        self._pseudonyms = pseudonyms_of(study) if publishing.pseudonyms else {}
        self._origins = origins(study, {each.sentence_id for each in judgments})
        self._drawn_across = {each.number for each in all_plans(study) if each.protocol.across}
        self._notes = item_notes(study)
        self._question = (
            {"question": load_question(study).name} if len(load_codebook(study)) > 1 else {}
        )
        self._notice = {"notice": SAMPLE_NOTICE} if study.is_sample else {}
        team = {each.evaluator for each in judgments}
        self._columns = sorted((EVALUATOR_PREFIX + self._pseudonyms.get(it, it), it) for it in team)

    def by_evaluator(self, sentence: JudgedSentence, level: Level) -> Record:
        labels = sentence.labels(level)
        return {column: labels.get(name) for column, name in self._columns}

    def ruling(self, sentence: JudgedSentence) -> Record:
        ruling = sentence.ruling
        record: Record = {
            "ruling": ruling and ruling.label,
            "needs_another_look": bool(ruling and ruling.needs_another_look),
        }
        if self._publishing.keeps_free_text:
            record["reason"] = ruling and ruling.reason
        return record

    def judgment(self, judgment: Judgment) -> Record:
        name = self._pseudonyms.get(judgment.evaluator, judgment.evaluator)
        record: Record = {"evaluator": name, "label": judgment.label or None}
        if self._publishing.keeps_free_text:
            record["note"] = judgment.note or self._notes.get(
                (judgment.sentence_id, judgment.evaluator), ""
            )
        return record

    def record(self, judgment: Judgment, **findings: object) -> Record:
        """A row about the judgment's sentence."""
        return self.identity(judgment) | self._question | findings | self.description(judgment)

    def identity(self, judgment: Judgment) -> Record:
        origin = self._origins[judgment.sentence_id]
        if self._publishing.without_text:
            return {
                "id": origin.sentence.key,
                "sha256": hashlib.sha256(origin.span.text.encode()).hexdigest(),
            }
        return {"id": origin.sentence.key, "text": origin.sentence.text}

    def description(self, judgment: Judgment) -> Record:
        origin = self._origins[judgment.sentence_id]
        record: Record = {"round": judgment.round, **_source(origin), **self._notice}
        if self._publishing.keeps_free_text:
            record["title"] = origin.title
        elif record["round"] in self._drawn_across:
            record["topic"] = ""  # it is the value of a column, which is not for publishing
        for name, value in origin.extra.items():
            if self._publishing.keeps_free_text or folded(name) in self._kept:
                record[_DOCUMENT_PREFIX + name] = value
        return record


def _source(origin: Origin) -> Record:
    return {
        "topic": origin.topic,
        "document": origin.sentence.document_key,
        "start": origin.span.start,
        "end": origin.span.end,
        "source": origin.source,
        "date": origin.date,
        "type": origin.type,
        **origin.speech,
    }


def _kept_columns(study: Study, names: Sequence[str]) -> set[str]:
    known = {folded(name): name for name in imported_columns(study)} if names else {}
    if unknown := [name for name in names if folded(name) not in known]:
        others = f"They have {listed(known.values(), most=20)}." if known else "They have none."
        raise Refusal(f"The documents have no imported column “{unknown[0]}”. {others}")
    return set(map(folded, names))


def _as_table(records: Sequence[Mapping[str, object]]) -> tuple[list[str], list[list[object]]]:
    columns = list(dict.fromkeys(name for record in records for name in record))
    return columns, [[record.get(name) for name in columns] for record in records]


def sentence_splits(study: Study, splits: Splits) -> dict[int, str]:
    """The split of every sentence that was drawn or merged, by its id.

    It doesn't depend on the judgments, so a sentence has the same split in every standard, and
    keeps it when more are judged, someone is excluded or another round is drawn.
    """
    batches = sentences_by_arrival(study)
    ids = [id for batch in batches for id in batch]
    sentences, stories = sentences_by_id(study, ids), story_keys(study)

    def story_and_text(id: int) -> tuple[str, str]:
        sentence = sentences[id]
        return stories.get(sentence.document_id, sentence.document_key), sentence.text

    dealt = splits.deal(*([story_and_text(id) for id in batch] for batch in batches))
    return dict(zip(ids, dealt, strict=True))
