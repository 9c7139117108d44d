"""Writing files from a study. Every export goes through here, so none destroys what was brought."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path

from core.base.errors import Refusal
from core.base.files import exporting, is_database
from core.base.progress import Progress, silent
from core.base.wording import SAMPLE_NOTICE, listed
from core.coding.codebook import label_table
from core.coding.packets.recognising import is_evaluators_work
from core.coding.store.codebook import about_each_question, load_codebook
from core.corpus.store.search import matching_sentences
from core.models.store.runs import current_runs
from core.study.file import Study
from core.study.store.history import history
from core.tables.columns import TEXT, InputColumn
from core.tables.figures import FIGURE_FORMATS, Drawing, FigureSize, draw_plot, figure_bytes
from core.tables.reading import open_table
from core.tables.results import Plot, Table, as_latex, as_numbers
from core.tables.writing import Rows, write_table
from core.text.queries import phrase_query

_TEXT = InputColumn("text", (*TEXT.aliases, "speech"))
_COLUMNS_OF_EXPORTS = (
    {"id", "predicted"},
    {"id", "document", "start", "end"},
    {"id", "gold", "first", "second"},
)
"""Each export that holds text has one of these sets of columns."""
_ROWS_LOOKED_AT = 20
_WORDS_LOOKED_FOR = 4


def export_rows(study: Study, path: Path, columns: Sequence[str], rows: Rows) -> int:
    """Write a CSV, xlsx or JSON Lines file, and return the number of its rows."""
    check_target(study, path)
    return write_table(path, columns, rows)


def with_sample_notice(
    study: Study, columns: Sequence[str], rows: Rows
) -> tuple[Sequence[str], Rows]:
    """The table, with a column that says so if it is of the sample."""
    if not study.is_sample or "notice" in columns:
        return columns, rows
    return [*columns, "notice"], ([*row, SAMPLE_NOTICE] for row in rows)


@contextmanager
def export_file(study: Study, path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` once it is whole."""
    check_target(study, path)
    with exporting(path) as draft:
        yield draft


def export_table(study: Study, table: Table, path: Path, *, progress: Progress = silent) -> str:
    """Write a table of figures as LaTeX, or as numbers in any format of `export_rows`."""
    if path.suffix.lower() == ".tex":
        note = f"{table.note} {SAMPLE_NOTICE}".strip() if study.is_sample else table.note
        with export_file(study, path) as draft:
            draft.write_text(as_latex(replace(table, note=note)), encoding="utf-8")
    else:
        export_rows(study, path, *with_sample_notice(study, *as_numbers(table)))
    return f"Wrote {path}."


def export_figure(study: Study, drawing: Drawing, path: Path, size: FigureSize) -> str:
    """Write a figure. The sample's gets a notice."""
    format = path.suffix.lower().removeprefix(".")
    if format not in FIGURE_FORMATS:
        endings = listed((f".{each}" for each in FIGURE_FORMATS), conjunction="or")
        raise Refusal(f"{path} names no format for a figure. End it with {endings}.")
    notice = SAMPLE_NOTICE if study.is_sample else ""
    with export_file(study, path) as draft:
        draft.write_bytes(figure_bytes(drawing, format, size, notice))
    return f"Wrote {path}."


def export_plot(
    study: Study, plot: Plot, path: Path, size: FigureSize, *, progress: Progress = silent
) -> str:
    return export_figure(study, partial(draw_plot, plot), path, size)


def check_target(study: Study, path: Path) -> None:
    """Refuse to overwrite an evaluator's work, or a file that was brought into the study."""
    if not path.is_file() or is_database(path):  # `exporting` guards databases
        return
    if is_evaluators_work(path):
        raise Refusal(f"{path} is an evaluator's packet, and would be lost. Choose another name.")
    if _was_brought(study, path) or _gave_the_codebook(study, path):
        raise Refusal(
            f"{path} was brought into this study, and would be lost. Choose another name."
        )
    if _holds_the_studys_text(study, path):
        raise Refusal(
            f"{path} holds text that is in this study and is none of its exports, so it may be "
            "your original. Choose another name."
        )


def _was_brought(study: Study, path: Path) -> bool:
    """Whether it was imported, merged or added as a model, by itself or in its folder."""
    runs = (run for its in about_each_question(study) for run in current_runs(its))
    models = ((run.settings.get("source", ""), run.started_at) for run in runs)
    entries = ((file, entry.made_at) for entry in history(study) for file in entry.files)
    written = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    for name, brought_at in (*models, *entries):
        source = Path(name)
        is_namesake = name == path.name  # format 1 kept only a merged file's name
        is_same = source.is_absolute() and source.is_file() and path.samefile(source)
        is_inside = source in path.resolve().parents
        if is_namesake or is_same or (is_inside and written <= datetime.fromisoformat(brought_at)):
            return True
    return False


def _gave_the_codebook(study: Study, path: Path) -> bool:
    """Whether it is a table of the study's labels that someone typed, and so no export."""
    try:
        with open_table(path, label_table.COLUMNS) as table:
            is_export = {"examples", "means", "short_name"} <= table.columns.keys()
            if is_export or (table.others and "definition" not in table.columns):
                return False
            labels = [row["label"] for row in islice(table.rows, _ROWS_LOOKED_AT)]
    except Refusal:
        return False
    codebook = load_codebook(study)
    return bool(labels) and all(
        any(it.parse(label) for it in codebook) for label in filter(None, labels)
    )


def _holds_the_studys_text(study: Study, path: Path) -> bool:
    """Whether it is a table of the study's texts, and none of its exports.

    The history can't tell: the file may have been moved, or imported before there was a history.
    """
    try:
        with open_table(path, [_TEXT]) as table:
            if any(columns <= set(table.header) for columns in _COLUMNS_OF_EXPORTS):
                return False
            texts = [row["text"] for row in islice(table.rows, _ROWS_LOOKED_AT) if row["text"]]
    except Refusal:
        return False
    openings = (" ".join(text.split()[:_WORDS_LOOKED_FOR]) for text in texts)
    known = sum(bool(matching_sentences(study, phrase_query(it), limit=1)) for it in openings)
    return 2 * known > len(texts)
