"""Writing a part of a study to a file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from core.exchange.tables import Rows, write_table
from core.records.errors import Refusal
from core.records.progress import Progress, silent
from core.records.wording import SAMPLE_NOTICE, counted
from core.study.file import Study
from core.study.runs import RunKind, current_run
from core.workflows.opinion.lexicon import LEXICON_COLUMNS, lexicon_rows
from core.workflows.opinion.predicting import ARTICLE_COLUMNS, article_rows
from core.workflows.publishing import AS_IT_IS, Publishing, judgment_rows
from core.workflows.review.exporting import correction_rows, sentence_rows

ROWS_BETWEEN_REPORTS = 1000
LONGEST_CELL = 32_000  # a workbook holds a little more, but escapes take room


class Contents(StrEnum):
    SENTENCES = "sentences"
    ARTICLES = "articles"
    SPEECHES = "speeches"
    JUDGMENTS = "judgments"
    CORRECTIONS = "corrections"
    LEXICON = "lexicon"
    GRAPH = "graph"


@dataclass(frozen=True)
class Choices:
    debate: str | None = None
    scenario: str | None = None
    publishing: Publishing = AS_IT_IS


PLAIN = Choices()


def export(
    study: Study,
    contents: Contents,
    path: Path,
    choices: Choices = PLAIN,
    progress: Progress = silent,
) -> str:
    """Write the file, and say what it holds."""
    if contents is Contents.GRAPH:
        from core.workflows.stance.exporting import export_graph

        export_graph(study, path, choices.debate, choices.scenario)
        return f"Wrote {path}."

    columns, rows = _table(study, contents, path, choices)
    if study.is_sample and "notice" not in columns:
        columns, rows = [*columns, "notice"], ([*row, SAMPLE_NOTICE] for row in rows)
    count = write_table(path, columns, _reported(rows, progress))
    return f"Wrote {counted(count, 'row')} to {path}."


def _table(
    study: Study, contents: Contents, path: Path, choices: Choices
) -> tuple[Sequence[str], Rows]:
    match contents:
        case Contents.SENTENCES:
            return sentence_rows(study)
        case Contents.ARTICLES:
            return ARTICLE_COLUMNS, article_rows(study)
        case Contents.JUDGMENTS:
            return judgment_rows(study, choices.publishing)
        case Contents.CORRECTIONS:
            return correction_rows(study)
        case Contents.LEXICON:
            if next(lexicon_rows(study), None) is None:
                raise Refusal(f"{study.path} has no lexicon. {_why_no_lexicon(study)}")
            return LEXICON_COLUMNS, lexicon_rows(study)
        case _:
            from core.workflows.stance.exporting import speech_rows

            is_workbook = path.suffix.lower() == ".xlsx"
            return speech_rows(study, choices.scenario, LONGEST_CELL if is_workbook else None)


def _why_no_lexicon(study: Study) -> str:
    if current_run(study, RunKind.OPINION) is None:
        return "Run `aisle predict` first."
    return "Too few of its words stand beside a seed word. Import more text, and predict again."


def _reported(rows: Rows, progress: Progress) -> Iterator[Sequence[object]]:
    for done, row in enumerate(rows):
        if done % ROWS_BETWEEN_REPORTS == 0:
            progress("Exporting", done, 0)
        yield row
