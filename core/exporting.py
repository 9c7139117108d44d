"""Every export of a study: its tables, standards, figures and report."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, dataclass, fields, replace
from enum import StrEnum
from functools import partial
from pathlib import Path

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.progress import Progress, silent, tracked
from core.base.wording import SAMPLE_NOTICE, counted, listed
from core.coding.agreement.figures import DEFAULT_EPSILON
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Codebook
from core.coding.judgments import Standard
from core.coding.standards.publishing import (
    AS_IT_IS,
    Publishing,
    about_coded_gaps,
    about_gaps,
    about_withheld,
    about_withheld_of,
    coded_rows,
    gold_records,
    judgment_rows,
    standard_table,
)
from core.coding.store.codebook import about_each_question, load_question, question_names
from core.corpus.copies import CopyList, ListedCopy
from core.corpus.units import unit_of
from core.debates.checking import about_all_sides
from core.findings.share_table import shares_table
from core.findings.shares import Shares
from core.models.lexicon import LEXICON_COLUMNS, lexicon_rows
from core.models.listing import about_staleness, cautions
from core.models.predicting import ARTICLE_COLUMNS, article_rows
from core.models.review.view import View
from core.models.runs import Task
from core.models.scoring.evaluations import StoredEvaluation
from core.models.store.corrections import remarked_sentences
from core.models.store.runs import count_predicted, current_run, question_of
from core.models.store.sentence_rows import count_withheld_rows
from core.outputs import (
    check_target,
    export_figure,
    export_file,
    export_rows,
    export_table,
    with_sample_notice,
)
from core.study.file import Study
from core.tables.figures import FIGURE_FORMATS, FigureSize
from core.tables.writing import Rows, write_table

with on_first_use():
    from core import evaluating
    from core.coding.codebook import label_table
    from core.coding.rounds import answer_keys
    from core.debates import exports as debate_rows
    from core.debates.picture import figure as debate_figure
    from core.debates.whatif import analysis, cutting
    from core.findings import estimating, share_figure
    from core.findings.report import contents as report_contents
    from core.findings.report import page as report_page
    from core.models.chat import pilot
    from core.models.review import sentence_tables
    from core.models.scoring import replacement

ROWS_BETWEEN_REPORTS = 1000
LONGEST_CELL = 32_000  # a workbook holds a little more, but escapes take room
MISSING_IN_CSV = "NA"
"""Written where an evaluator gave no label, since R would read an empty cell as a label."""


class Contents(StrEnum):
    SENTENCES = "sentences"
    ARTICLES = "articles"
    SPEECHES = "speeches"
    SPEAKERS = "speakers"
    JUDGMENTS = "judgments"
    CODED = "coded"
    CORRECTIONS = "corrections"
    LEXICON = "lexicon"
    GRAPH = "graph"


_PREDICTED = {
    Contents.SENTENCES: Task.SENTENCES,
    Contents.ARTICLES: Task.DOCUMENTS,
    Contents.LEXICON: Task.WORDS,
    **dict.fromkeys([Contents.SPEECHES, Contents.SPEAKERS, Contents.GRAPH], Task.STANCE),
}
"""Whose predictions each export is made of."""
_OF_ONE_QUESTION = (Contents.SENTENCES, Contents.JUDGMENTS, Contents.CORRECTIONS)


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
    written = _write(study, contents, path, choices, progress)
    is_by_sentence = contents in (Contents.SENTENCES, Contents.CORRECTIONS)
    if is_by_sentence and (run := current_run(study, Task.SENTENCES, choices.model)):
        written = " ".join([written, *cautions(study, run.model)])
    if _PREDICTED.get(contents) is Task.STANCE:
        written = " ".join([written, *about_all_sides(study, choices.model)])
    if task := _PREDICTED.get(contents):
        return f"{written} {about_staleness(study, task, choices.model)}".strip()
    return written


def _write(
    study: Study, contents: Contents, path: Path, choices: ExportOptions, progress: Progress
) -> str:
    if contents is Contents.GRAPH and is_figure(path):
        request = cutting.FigureRequest(
            choices.debate, choices.scenario, choices.model, choices.by_true_party
        )
        return export_debate_figure(study, request, path, choices.size or FigureSize())
    if contents is Contents.GRAPH:
        export_graph(study, path, choices.debate, choices.scenario, choices.model)
        return f"Wrote {path}."

    columns, rows = with_sample_notice(study, *_table(study, contents, path, choices))
    count = export_rows(study, path, columns, _reported(rows, progress))
    gaps = _unfinished(study, contents, choices) + _withheld(study, contents, choices)
    whose = _whose(study) if contents in _OF_ONE_QUESTION else ""
    return f"Wrote {counted(count, 'row')}{whose} to {path}.{gaps}"


def _whose(study: Study) -> str:
    """Which question a table is about, if there are several."""
    return f" for the question “{load_question(study).name}”" * (len(question_names(study)) > 1)


def is_figure(path: Path) -> bool:
    return path.suffix.lower().removeprefix(".") in FIGURE_FORMATS


def _unfinished(study: Study, contents: Contents, choices: ExportOptions) -> str:
    """A warning if a slow model has yet to predict some of the exported sentences."""
    run = current_run(study, Task.SENTENCES, choices.model)
    grows = run and run.is_partial and (run.model.is_chat or not run.model.is_imported)
    if contents is not Contents.SENTENCES or not (run and grows):
        return ""
    done = counted(count_predicted(study, run), unit_of(study).noun)
    return f" {run.model.name} has predicted only {done} so far, so the others have no prediction."


def _withheld(study: Study, contents: Contents, choices: ExportOptions) -> str:
    if contents is Contents.JUDGMENTS:
        return f" {about_withheld(study, choices.round)}".rstrip()
    if contents is Contents.CODED:
        return f" {about_coded_gaps(study)}".rstrip()
    if contents not in (Contents.SENTENCES, Contents.CORRECTIONS):
        return ""
    ids = remarked_sentences(study) if contents is Contents.CORRECTIONS else None
    if not (count := count_withheld_rows(study, ids)):
        return ""
    return (
        f" Predictions and remarks are withheld for {counted(count, unit_of(study).noun)} awaiting "
        "a judgment. Closing the round releases them."
    )


def _table(
    study: Study, contents: Contents, path: Path, choices: ExportOptions
) -> tuple[Sequence[str], Rows]:
    match contents:
        case Contents.SENTENCES:
            return sentence_tables.sentence_rows(study, choices.model)
        case Contents.ARTICLES:
            return ARTICLE_COLUMNS, article_rows(study, choices.model)
        case Contents.JUDGMENTS:
            return judgment_rows(study, choices.publishing, choices.round)
        case Contents.CODED:
            return coded_rows(study, choices.publishing)
        case Contents.CORRECTIONS:
            return sentence_tables.correction_rows(study, choices.model)
        case Contents.LEXICON:
            if next(lexicon_rows(study), None) is None:
                raise Refusal(f"{study.path} has no lexicon. {_why_no_lexicon(study)}")
            return LEXICON_COLUMNS, lexicon_rows(study)
        case Contents.SPEAKERS:
            return debate_rows.speaker_rows(study, choices.scenario, choices.model)
        case _:
            longest = LONGEST_CELL if path.suffix.lower() == ".xlsx" else None
            return debate_rows.speech_rows(study, choices.scenario, longest, choices.model)


def _why_no_lexicon(study: Study) -> str:
    if current_run(study, Task.WORDS) is None:
        return "Run the models first."
    return "Too few of its words stand beside a seed word. Import more text, and predict again."


def _reported(rows: Rows, progress: Progress) -> Iterator[Sequence[object]]:
    for done, row in enumerate(rows):
        if done % ROWS_BETWEEN_REPORTS == 0:
            progress("Exporting", done, 0)
        yield row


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
    missing = MISSING_IN_CSV if path.suffix.lower() == ".csv" else None
    columns, rows = standard_table(study, standard, level, publishing, missing)
    export_rows(study, path, columns, tracked(rows, "Writing", progress))
    held = f"{counted(len(rows), unit_of(study).noun)} of {standard.full_name}{_whose(study)}"
    said = [f"Wrote {held} to {path}."]
    if splits := publishing.splits:
        sizes = Counter(row[columns.index("split")] for row in rows)
        said.append(f"The splits hold {listed(f'{sizes[it]:,} ({it})' for it in splits.names)}.")
    return " ".join([*said, about_gaps(study, standard, level)]).strip()


def publish_standard(
    study: Study,
    table: Path | None,
    sheet: Path | None,
    standard: Standard,
    level: Level,
    publishing: Publishing,
    *,
    progress: Progress = silent,
) -> str:
    """Write the standard to `table`, its datasheet to `sheet`, or both, and say what was done."""

    def write_table() -> str:
        if table is None:
            return ""
        return export_standard(study, table, standard, level, publishing, progress=progress)

    if sheet is None:
        return write_table()

    if sheet.suffix.lower() not in (".md", ".txt"):
        raise Refusal(f"The datasheet is Markdown, so {sheet} should end in .md.")
    report = report_contents.labelling_report([study], publishing.pseudonyms, progress)
    records = gold_records(study, standard, level, publishing)
    text = report_page.datasheet(
        report,
        records,
        standard,
        level,
        publishing.splits,
        about_withheld_of(study, standard, level),
    )
    with export_file(study, sheet) as draft:  # it takes its place only if the table is written
        draft.write_text(text, "utf-8")
        said = write_table()
    return f"{said} Wrote the datasheet to {sheet}.".strip()


def export_codebook(study: Study, codebook: Codebook, path: Path) -> None:
    export_rows(study, path, *label_table.codebook_rows(codebook))


def export_key(study: Study, round: int, path: Path) -> str:
    """Write the key to be filled in. It replaces a copy whose answers the study has."""
    question = load_question(study)
    columns, rows = answer_keys.key_rows(answer_keys.answer_key(study, round), question.name)
    write = (
        write_table
        if answer_keys.is_earlier_copy(path, columns, rows)
        else partial(export_rows, study)
    )
    return f"Wrote {counted(write(path, columns, rows), question.noun)} to {path}."


def export_copies(
    study: Study, copies: CopyList, path: Path, *, progress: Progress = silent
) -> str:
    columns = [field.name for field in fields(ListedCopy)]
    count = export_rows(study, path, columns, map(astuple, copies.rows))
    return f"Wrote {counted(count, 'copy', 'copies')} to {path}."


def export_graph(
    study: Study,
    path: Path,
    debate: str | None = None,
    scenario: str | None = None,
    model: str | None = None,
) -> None:
    """Write GraphML for one debate, or for all that have been predicted."""
    solved = debate_rows.solved_debates(study, debate, scenario, model)
    check_target(study, path)
    debate_rows.write_graphml(path, solved, scenario, SAMPLE_NOTICE if study.is_sample else None)


def export_debate_figure(
    study: Study,
    request: "cutting.FigureRequest",
    path: Path,
    size: FigureSize,
    *,
    progress: Progress = silent,
) -> str:
    """Write the figure, and say so. Its caption follows on a line of its own."""
    picture = cutting.debate_picture(study, request)
    drawing = partial(debate_figure.draw_debate, picture)
    return f"{export_figure(study, drawing, path, size)}\nCaption: {picture.caption}"


def export_view(study: Study, view: View, path: Path, progress: Progress = silent) -> int:
    """Write all that Review lists, and return how many rows that is."""
    table = sentence_tables.view_rows(study, view, progress)
    return export_rows(study, path, *with_sample_notice(study, *table))


def export_speakers(
    study: Study,
    request: "analysis.AnalysisRequest",
    speakers: Collection[str],
    path: Path,
    scenario: str,
) -> int:
    """Write these speakers in this order, and return how many they are."""
    table = cutting.chosen_speaker_rows(study, request, speakers, scenario)
    return export_rows(study, path, *with_sample_notice(study, *table))


def export_shares(
    study: Study,
    shares: Shares,
    path: Path,
    size: FigureSize | None = None,
    *,
    progress: Progress = silent,
) -> str:
    """Write the figure or the table, whichever the file's ending calls for."""
    ending = path.suffix.lower().removeprefix(".")
    if ending not in ("csv", "xlsx", "jsonl", "tex", *FIGURE_FORMATS):
        raise Refusal(
            f"{path} names no format for findings. End it with .csv, .xlsx, .jsonl or .tex for "
            "the table, or with .pdf, .svg or .png for the figure."
        )
    if ending in FIGURE_FORMATS:
        drawing = partial(share_figure.draw_shares, shares)
        return export_figure(study, drawing, path, size or share_figure.fitting_size(shares))
    return export_table(study, shares_table(shares, as_numbers=ending != "tex"), path)


def write_report(
    study: Study,
    path: Path,
    pseudonyms: bool = False,
    epsilon: float = DEFAULT_EPSILON,
    *,
    progress: Progress = silent,
) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise Refusal(f"The report is a web page, so {path} should end in .html.")
    studies = about_each_question(study)
    report = report_contents.labelling_report(studies, pseudonyms, progress)

    def is_of_a_question(stored: StoredEvaluation) -> bool:
        return len(studies) == 1 or bool(question_of(study, stored.evaluation.task))

    parts = [
        replace(
            part,
            findings=replace(
                part.findings, models=replacement.replacement_tests(each, epsilon=epsilon)
            ),
            evaluations=list(filter(is_of_a_question, evaluating.stored_evaluations(each))),
            shares=list(estimating.shares_for_report(each, pseudonyms)),
        )
        for each, part in zip(studies, report.parts, strict=True)
    ]
    others = [it for it in evaluating.stored_evaluations(study) if not is_of_a_question(it)]
    language_models = list(pilot.accounts(study, pseudonyms))
    report = replace(report, parts=parts, evaluations=others, language_models=language_models)
    with export_file(study, path) as draft:
        draft.write_text(report_page.render(report), encoding="utf-8")
