"""Standards and judgments as tables, for the team or for the world."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from core.base.errors import Refusal
from core.base.wording import SAMPLE_NOTICE, counted, folded, listed
from core.coding.codebook.labels import Level
from core.coding.judgments import Judgment, Standard
from core.coding.standards.gold import JudgedSentence, about_omissions
from core.coding.standards.pseudonyms import pseudonyms_of
from core.coding.standards.settling import judged_sentences, judgments_to_come, study_standards
from core.coding.standards.splits import Splits
from core.coding.store.blocks import awaited_here
from core.coding.store.judgments import sentences_by_arrival
from core.coding.store.origins import Origin, origins
from core.coding.store.rounds import all_rounds, load_round
from core.corpus.store.columns import imported_columns as imported_columns
from core.corpus.store.documents import sentences_by_id
from core.corpus.store.traits import story_keys
from core.study.file import Study

Record = dict[str, object]

EVALUATOR_PREFIX = "evaluator."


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
    publisher = _Publisher(study, judged, publishing)
    splits = sentence_splits(study, publishing.splits) if publishing.splits else {}
    withheld = awaited_here(study)
    return [
        publisher.record(
            sentence,
            label=label,
            **({"split": splits[sentence.id]} if splits else {}),
            **(publisher.by_evaluator(sentence, level) if publishing.is_wide else {}),
            judgments=[publisher.judgment(judgment) for judgment in sentence.judgments],
            **(publisher.ruling(sentence) if standard is Standard.ADJUDICATED else {}),
        )
        for sentence in judged
        if sentence.id not in withheld and (label := sentence.gold(standard, level))
    ]


def about_withheld(study: Study, round: int | None = None) -> str:
    """Say how many sentences an export holds back, if any.

    Whoever labels on the Label page may also read the exports, and must stay blind.
    """
    awaited = awaited_here(study)
    count = awaited and sum(each.id in awaited for each in judged_sentences(study, round))
    if not count:
        return ""
    return (
        f"It holds back {counted(count, 'sentence')} that someone who labels here has yet to "
        "judge, until they have or the round is closed."
    )


def standard_table(
    study: Study, standard: Standard, level: Level, publishing: Publishing, missing: str | None
) -> tuple[list[str], list[list[object]]]:
    """A standard's columns and rows. `missing` stands where an evaluator gave no label."""
    records = gold_records(study, standard, level, publishing)
    if not records:
        if withheld := about_withheld(study):
            raise Refusal(f"The export would be empty, so nothing was written. {withheld}")
        raise Refusal(
            f"No sentence of {study.path} is in {standard.full_name} at the {level} level yet, "
            "so nothing was written. Label or merge judgments first."
        )
    columns, rows = _as_table(records)
    wide = [at for at, name in enumerate(columns) if name.startswith(EVALUATOR_PREFIX)]
    for row, at in product(rows, wide):
        row[at] = row[at] or missing
    return columns, rows


def about_gaps(study: Study, standard: Standard, level: Level) -> str:
    """Say what a published standard lacks, and whether it may still change."""
    said = [about_omissions(study_standards(study), standard, level), about_withheld(study)]
    if awaited := judgments_to_come(study):
        said.append(f"It may change: {counted(awaited, 'judgment')} still to come.")
    return " ".join(filter(None, said))


def judgment_rows(
    study: Study, publishing: Publishing = AS_IT_IS, round: int | None = None
) -> tuple[Sequence[str], Sequence[Sequence[object]]]:
    """The columns, and a row for each judgment that counts, or for those of one round.

    They come evaluator by evaluator, so that merging them elsewhere keeps who is first.
    """
    sentences = judged_sentences(study, None if round is None else load_round(study, round).number)
    publisher = _Publisher(study, sentences, publishing)
    withheld = awaited_here(study)
    judged = [
        (it, judgment) for it in sentences if it.id not in withheld for judgment in it.judgments
    ]
    records = [
        publisher.record(sentence, **publisher.judgment(judgment), seconds=judgment.seconds)
        for sentence, judgment in sorted(judged, key=lambda pair: pair[1].rank)
    ]
    return _as_table(records) if records else (["id", "text", "evaluator", "label"], [])


class _Publisher:
    """Builds the rows of an export, and leaves out what must not be published."""

    def __init__(
        self, study: Study, sentences: Sequence[JudgedSentence], publishing: Publishing
    ) -> None:
        self._publishing = publishing
        self._kept = _kept_columns(study, publishing.kept_columns)
        self._pseudonyms = pseudonyms_of(study) if publishing.pseudonyms else {}
        self._origins = origins(study, (sentence.id for sentence in sentences))
        self._drawn_across = {each.number for each in all_rounds(study) if each.protocol.across}
        self._notice = {"notice": SAMPLE_NOTICE} if study.is_sample else {}
        team = {judgment.evaluator for sentence in sentences for judgment in sentence.judgments}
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
        record: Record = {"evaluator": name, "label": judgment.label}
        if self._publishing.keeps_free_text:
            record["note"] = judgment.note
        return record

    def record(self, sentence: JudgedSentence, **findings: object) -> Record:
        origin = self._origins[sentence.id]
        text = origin.sentence.text
        record: Record = {
            "id": origin.sentence.key,
            **(
                {"sha256": hashlib.sha256(origin.span.text.encode()).hexdigest()}
                if self._publishing.without_text
                else {"text": text}
            ),
            **findings,
            "round": sentence.judgments[0].round,
            **_source(origin),
            **self._notice,
        }
        if self._publishing.keeps_free_text:
            record["title"] = origin.title
        elif record["round"] in self._drawn_across:
            record["topic"] = ""  # it is the value of a column, which is not for publishing
        for name, value in origin.extra.items():
            if self._publishing.keeps_free_text or folded(name) in self._kept:
                record[f"document.{name}"] = value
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
