"""Standards and judgments as tables, for the team or for the world."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from core.annotation.splits import Splits
from core.annotation.standards import JudgedSentence
from core.records.errors import Refusal
from core.records.judgments import Judgment, Standard
from core.records.labels import Level
from core.records.progress import Progress, silent, tracked
from core.records.wording import SAMPLE_NOTICE, counted, folded, listed
from core.reporting.standard_tables import about_omissions
from core.study.blocks import awaited_here
from core.study.columns import imported_columns
from core.study.evaluators import evaluator_names, names_ever_had
from core.study.file import Study
from core.study.origins import Origin, origins
from core.study.rounds import all_rounds, load_round
from core.workflows.annotation.gold import judged_sentences, judgments_to_come, study_standards
from core.workflows.annotation.splitting import sentence_splits
from core.workflows.outputs import export_rows

Record = dict[str, object]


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

EVALUATOR_PREFIX = "evaluator."
MISSING_IN_CSV = "NA"
"""Written where an evaluator gave no label, since R would read an empty cell as a label."""


def pseudonyms_of(study: Study) -> dict[str, str]:
    """Each evaluator's pseudonym, by their present and former names. It never changes."""
    ids = names_ever_had(study) | {name: id for id, name in evaluator_names(study).items()}
    return {name: f"E-{_sha256(f'{study.uid}:{id}')[:6]}" for name, id in ids.items()}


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


def own_columns(study: Study) -> list[str]:
    """The imported columns, which can be kept in an export for publishing."""
    return imported_columns(study)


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
        if withheld := about_withheld(study):
            raise Refusal(f"The export would be empty, so nothing was written. {withheld}")
        raise Refusal(
            f"No sentence of {study.path} is in {standard.full_name} at the {level} level yet, "
            "so nothing was written. Label or merge judgments first."
        )
    columns, rows = _as_table(records)
    if path.suffix.lower() == ".csv":
        wide = [at for at, name in enumerate(columns) if name.startswith(EVALUATOR_PREFIX)]
        for row, at in product(rows, wide):
            row[at] = row[at] or MISSING_IN_CSV
    export_rows(study, path, columns, tracked(rows, "Writing", progress))

    said = [f"Wrote {counted(len(rows), 'sentence')} of {standard.full_name} to {path}."]
    if publishing.splits:
        sizes = Counter(record["split"] for record in records)
        said.append(
            f"The splits hold {listed(f'{sizes[it]:,} ({it})' for it in publishing.splits.names)}."
        )
    said += about_omissions(study_standards(study), standard, level), about_withheld(study)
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
                {"sha256": _sha256(origin.span.text)}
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


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
