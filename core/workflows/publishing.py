"""Standards and judgments as tables, for the team or for the world."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.annotation.standards import JudgedSentence
from core.exchange.tables import write_table
from core.records.errors import Refusal
from core.records.judgments import Judgment, Standard
from core.records.labels import Level
from core.records.progress import Progress, silent, tracked
from core.records.wording import SAMPLE_NOTICE, counted
from core.study.evaluators import evaluator_names
from core.study.file import Study
from core.study.origins import Origin, origins
from core.study.rounds import all_rounds
from core.workflows.gold import judged_sentences, judgments_to_come, study_standards

Record = dict[str, object]


@dataclass(frozen=True)
class Publishing:
    pseudonyms: bool = False
    without_text: bool = False

    @property
    def keeps_free_text(self) -> bool:
        """A note, a title or a column of the user's own can hold a name or a quotation."""
        return not (self.pseudonyms or self.without_text)


AS_IT_IS = Publishing()


def pseudonyms_of(study: Study) -> dict[str, str]:
    """By name. Each is the same in every file from one study, also after a renaming."""
    return {
        name: f"E-{_sha256(f'{study.uid}:{id}')[:6]}" for id, name in evaluator_names(study).items()
    }


def gold_records(
    study: Study, standard: Standard, level: Level, publishing: Publishing = AS_IT_IS
) -> list[Record]:
    sentences = [each for each in judged_sentences(study) if each.gold(standard, level)]
    publisher = _Publisher(study, sentences, publishing)
    return [
        publisher.record(
            sentence,
            label=sentence.gold(standard, level),
            judgments=[publisher.judgment(judgment) for judgment in sentence.judgments],
            **(_ruling(sentence) if standard is Standard.ADJUDICATED else {}),
        )
        for sentence in sentences
    ]


def export_standard(
    study: Study,
    path: Path,
    standard: Standard,
    level: Level,
    publishing: Publishing = AS_IT_IS,
    *,
    progress: Progress = silent,
) -> str:
    """Write the file, and say what it holds."""
    records = gold_records(study, standard, level, publishing)
    if not records:
        raise Refusal(
            f"No sentence of {study.path} is in {standard.full_name} at the {level} level yet, "
            "so nothing was written. Label or merge judgments first."
        )
    columns, rows = _as_table(records)
    write_table(path, columns, tracked(rows, "Writing", progress))
    written = f"Wrote {counted(len(rows), 'sentence')} of {standard.full_name} to {path}."
    if standard is Standard.ADJUDICATED and (disputes := study_standards(study).unruled(level)):
        written += f" It leaves out {counted(disputes, 'disagreement')} not yet settled."
    if awaited := judgments_to_come(study):
        return f"{written} It may change: {counted(awaited, 'judgment')} still to come."
    return written


def judgment_rows(
    study: Study, publishing: Publishing = AS_IT_IS
) -> tuple[Sequence[str], Sequence[Sequence[object]]]:
    """The columns, and a row for each judgment that counts.

    They come evaluator by evaluator, so that merging them elsewhere keeps who is first.
    """
    sentences = judged_sentences(study)
    publisher = _Publisher(study, sentences, publishing)
    judged = [(sentence, judgment) for sentence in sentences for judgment in sentence.judgments]
    records = [
        publisher.record(sentence, **publisher.judgment(judgment), seconds=judgment.seconds)
        for sentence, judgment in sorted(judged, key=lambda pair: pair[1].rank)
    ]
    return _as_table(records) if records else (["id", "text", "evaluator", "label"], [])


class _Publisher:
    """Everything that leaves the study passes through here."""

    def __init__(
        self, study: Study, sentences: Sequence[JudgedSentence], publishing: Publishing
    ) -> None:
        self._publishing = publishing
        self._pseudonyms = pseudonyms_of(study) if publishing.pseudonyms else {}
        self._origins = origins(study, (sentence.id for sentence in sentences))
        self._drawn_across = {each.number for each in all_rounds(study) if each.protocol.across}
        self._notice = {"notice": SAMPLE_NOTICE} if study.is_sample else {}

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
            **({"sha256": _sha256(text)} if self._publishing.without_text else {"text": text}),
            **findings,
            "round": sentence.judgments[0].round,
            **_source(origin),
            **self._notice,
        }
        if self._publishing.keeps_free_text:
            record["title"] = origin.title
            record |= {f"document.{name}": value for name, value in origin.extra.items()}
        elif record["round"] in self._drawn_across:
            record["topic"] = ""  # it is the value of a column, which is not for publishing
        return record


def _source(origin: Origin) -> Record:
    return {
        "topic": origin.topic,
        "document": origin.sentence.document_key,
        "start": origin.sentence.start,
        "end": origin.sentence.end,
        "source": origin.source,
        "date": origin.date,
        "type": origin.type,
    }


def _ruling(sentence: JudgedSentence) -> Record:
    ruling = sentence.ruling
    return {
        "ruling": ruling and ruling.label,
        "needs_another_look": bool(ruling and ruling.needs_another_look),
    }


def _as_table(records: Sequence[Mapping[str, object]]) -> tuple[list[str], list[list[object]]]:
    columns = list(dict.fromkeys(name for record in records for name in record))
    return columns, [[record.get(name) for name in columns] for record in records]


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
