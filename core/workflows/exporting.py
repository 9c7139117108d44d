"""Writing a part of a study to a file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from core.exchange.table_writer import Rows
from core.records.errors import Refusal
from core.records.models import Task
from core.records.progress import Progress, silent
from core.records.wording import counted
from core.reporting.figures import FIGURE_FORMATS, FigureSize
from core.study.corrections import remarked_sentences
from core.study.file import Study
from core.study.runs import count_predicted, current_run
from core.study.sentence_rows import count_withheld_rows
from core.workflows.annotation.publishing import AS_IT_IS, Publishing, about_withheld, judgment_rows
from core.workflows.opinion.lexicon import LEXICON_COLUMNS, lexicon_rows
from core.workflows.opinion.predicting import ARTICLE_COLUMNS, article_rows
from core.workflows.outputs import export_rows, with_sample_notice
from core.workflows.review.exporting import correction_rows, sentence_rows

ROWS_BETWEEN_REPORTS = 1000
LONGEST_CELL = 32_000  # a workbook holds a little more, but escapes take room


class Contents(StrEnum):
    SENTENCES = "sentences"
    ARTICLES = "articles"
    SPEECHES = "speeches"
    SPEAKERS = "speakers"
    JUDGMENTS = "judgments"
    CORRECTIONS = "corrections"
    LEXICON = "lexicon"
    GRAPH = "graph"


@dataclass(frozen=True)
class ExportOptions:
    debate: str | None = None
    scenario: str | None = None
    publishing: Publishing = AS_IT_IS
    model: str | None = None
    """Whose predictions to write. By default, the main model's."""
    size: FigureSize | None = None
    by_true_party: bool = False
    """These two are for the graph as a figure."""
    round: int | None = None
    """Which round's judgments to write. By default, those of all but the practice rounds."""


PLAIN = ExportOptions()


def export(
    study: Study,
    contents: Contents,
    path: Path,
    choices: ExportOptions = PLAIN,
    progress: Progress = silent,
) -> str:
    """Write the file, and say what it holds."""
    if contents is Contents.GRAPH and is_figure(path):
        from core.workflows.stance.figures import FigureRequest, export_debate_figure

        request = FigureRequest(
            choices.debate, choices.scenario, choices.model, choices.by_true_party
        )
        return export_debate_figure(study, request, path, choices.size or FigureSize())
    if contents is Contents.GRAPH:
        from core.workflows.stance.exporting import export_graph

        export_graph(study, path, choices.debate, choices.scenario, choices.model)
        return f"Wrote {path}."

    columns, rows = with_sample_notice(study, *_table(study, contents, path, choices))
    count = export_rows(study, path, columns, _reported(rows, progress))
    gaps = _unfinished(study, contents, choices) + _withheld(study, contents, choices)
    return f"Wrote {counted(count, 'row')} to {path}.{gaps}"


def is_figure(path: Path) -> bool:
    return path.suffix.lower().removeprefix(".") in FIGURE_FORMATS


def _unfinished(study: Study, contents: Contents, choices: ExportOptions) -> str:
    """A warning if a slow model has yet to predict some of the exported sentences."""
    run = current_run(study, Task.SENTENCES, choices.model)
    if contents is not Contents.SENTENCES or not run or run.model.is_imported or not run.is_partial:
        return ""
    done = counted(count_predicted(study, run), "sentence")
    return f" {run.model.name} has predicted only {done} so far, so the others have no prediction."


def _withheld(study: Study, contents: Contents, choices: ExportOptions) -> str:
    if contents is Contents.JUDGMENTS:
        return f" {about_withheld(study, choices.round)}".rstrip()
    if contents not in (Contents.SENTENCES, Contents.CORRECTIONS):
        return ""
    ids = remarked_sentences(study) if contents is Contents.CORRECTIONS else None
    if not (count := count_withheld_rows(study, ids)):
        return ""
    return (
        f" Predictions and remarks are withheld for {counted(count, 'sentence')} awaiting a "
        "judgment. Closing the round releases them."
    )


def _table(
    study: Study, contents: Contents, path: Path, choices: ExportOptions
) -> tuple[Sequence[str], Rows]:
    match contents:
        case Contents.SENTENCES:
            return sentence_rows(study, choices.model)
        case Contents.ARTICLES:
            return ARTICLE_COLUMNS, article_rows(study, choices.model)
        case Contents.JUDGMENTS:
            return judgment_rows(study, choices.publishing, choices.round)
        case Contents.CORRECTIONS:
            return correction_rows(study, choices.model)
        case Contents.LEXICON:
            if next(lexicon_rows(study), None) is None:
                raise Refusal(f"{study.path} has no lexicon. {_why_no_lexicon(study)}")
            return LEXICON_COLUMNS, lexicon_rows(study)
        case Contents.SPEAKERS:
            from core.workflows.stance.exporting import speaker_rows

            return speaker_rows(study, choices.scenario, choices.model)
        case _:
            from core.workflows.stance.exporting import speech_rows

            longest = LONGEST_CELL if path.suffix.lower() == ".xlsx" else None
            return speech_rows(study, choices.scenario, longest, choices.model)


def _why_no_lexicon(study: Study) -> str:
    if current_run(study, Task.WORDS) is None:
        return "Run the models first."
    return "Too few of its words stand beside a seed word. Import more text, and predict again."


def _reported(rows: Rows, progress: Progress) -> Iterator[Sequence[object]]:
    for done, row in enumerate(rows):
        if done % ROWS_BETWEEN_REPORTS == 0:
            progress("Exporting", done, 0)
        yield row
