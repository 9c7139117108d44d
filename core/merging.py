"""Taking returned work into a study, all of it or none, and showing first what that would do."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from core.base.errors import Refusal, Said
from core.base.files import is_database, is_web_packet
from core.base.garbage import without_garbage_collection
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.base.wording import listed
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Kind
from core.coding.judgments import Standard
from core.coding.merging.judgment_files import JudgmentFile, judgment_paths, passed_over
from core.coding.merging.merger import check_is_settled, merge_what_is_clear, read_files
from core.coding.merging.merges import Merged, MergeSettings
from core.coding.merging.rows import ReadingOptions
from core.coding.rounds.protocol import name_key
from core.coding.standards.gold import count_standards
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import load_codebook
from core.coding.store.evaluators import evaluator_names
from core.coding.store.merged_work import store_mapping, stored_mappings
from core.models.predictions import Prediction
from core.models.runs import Model, SawLabels, Task
from core.models.store.runs import current_run
from core.study.file import Study
from core.tables.outline import TableOutline, table_outline

with on_first_use():
    from core.coding.agreement import measures
    from core.models import own_predictions

_NO_SETTINGS = MergeSettings()


@without_garbage_collection()
def merge_files(
    study: Study,
    paths: Sequence[Path],
    settings: MergeSettings = _NO_SETTINGS,
    *,
    progress: Progress = silent,
) -> Merged:
    found = judgment_paths(paths)
    header, settings, notes = _as_before(study, found, settings)
    files = list(read_files(study, found, settings, progress))
    with study.transaction():
        merged = merge_read_files(study, files, settings, progress)
        if header and settings.mapping:
            store_mapping(study, merged.number, header, settings.mapping)
    merged.notes += [*notes, *passed_over(paths)]
    return merged


def merge_read_files(
    study: Study,
    files: Sequence[JudgmentFile],
    settings: MergeSettings,
    progress: Progress = silent,
) -> Merged:
    with study.transaction():
        merged = _merge(study, files, settings, progress)
        check_is_settled(merged)
    return merged


def _as_before(
    study: Study, paths: Sequence[Path], settings: MergeSettings
) -> tuple[tuple[str, ...], MergeSettings, list[str]]:
    """The columns that the tables all have, if any, and the settings with what was said of those.

    Whatever the user says now about a column, a name or a label comes first.
    """
    stored, now = stored_mappings(study), settings.mapping
    if not (stored or now):
        return (), settings, []
    plain = ReadingOptions()
    headers = {tuple(sorted(table_outline(it, plain.wanted, plain.file).header)) for it in paths}
    header = headers.pop() if len(headers) == 1 else ()
    number, before = stored.get(header, (0, []))

    def subject(said: Said) -> str:
        option, value = said
        is_layout = option in ("column", "evaluator-column", "blank")
        return "layout" if is_layout else name_key(value.rpartition("=")[0] or value or option)

    spoken = {*map(subject, now), *map(name_key, settings.people)}
    if not (kept := [each for each in before if subject(each) not in spoken]):
        return header, settings, []
    said = listed((value or "digits are keys" for _, value in kept), 12)
    return header, settings.told(kept), [f"Read as in merge {number}, with its columns: {said}."]


def _merge(
    study: Study, files: Sequence[JudgmentFile], settings: MergeSettings, progress: Progress
) -> Merged:
    merged = merge_what_is_clear(study, files, settings, progress)
    for (name, labels), question in product(merged.predictions.items(), merged.codebook):
        if its := {
            id: Prediction(it) for (id, asked), it in labels.items() if asked == question.id
        }:
            note = _add_model(study.about(question.id), name, its, merged.number)
            merged.notes += [note] * (note not in merged.notes)
    return merged


def _add_model(study: Study, name: str, said: Mapping[int, Prediction], merge: int) -> str:
    if current_run(study, Task.SENTENCES, name):  # an undo could not bring it back
        return (
            f"The labels of “{name}” were left out: the study already has a model of that name. "
            "To replace it, add a table of all its predictions as a model."
        )
    model = Model(Task.SENTENCES, name, SawLabels.UNKNOWN)
    own_predictions.store_imported(study, model, said, settings={"merge": merge})
    return f"“{name}” is a model, so its labels are predictions, and nobody's judgments."


@dataclass(frozen=True)
class StudyFigures:
    """The figures that a merge can move."""

    alpha: Mapping[Level, float | None]
    """Of the first question, as are the standards."""
    standards: Mapping[Standard, int]
    """How many sentences each holds, at the level where it holds most."""
    shown: Mapping[str, str]
    """Every figure in words, by its name."""


@dataclass(frozen=True)
class MergePreview:
    team: Sequence[str]
    before: StudyFigures
    after: StudyFigures
    merged: Merged | None = None
    """None if the files can't be read or matched."""
    obstacle: Refusal | None = None
    """Why the merge would be refused, if it would."""
    table: TableOutline | None = None
    """Of the file that could not be read, or else of the first table."""
    has_fixed_columns: bool = False
    """As another tool's export has."""
    evaluator_columns: tuple[str, ...] = ()
    settings: MergeSettings = _NO_SETTINGS
    """With what an earlier merge said of such a table."""
    may_be_one_persons: bool = False
    """Whether there is one table, and nothing in it says that it is several people's work."""


@without_garbage_collection()
def preview_merge(
    study: Study, paths: Sequence[Path], settings: MergeSettings, *, progress: Progress = silent
) -> MergePreview:
    figures, team = study_figures(study), list(evaluator_names(study).values())
    preview = MergePreview(team, figures, figures)
    files: list[JudgmentFile] = []
    found: list[Path] = []
    try:
        found = judgment_paths(paths)
        _, settings, notes = _as_before(study, found, settings)
        files.extend(read_files(study, found, settings, progress))
        with study.rehearsal():
            merged = _merge(study, files, settings, progress)
            preview = replace(preview, merged=merged, after=study_figures(study))
        merged.notes += [*notes, *passed_over(paths)]
        check_is_settled(merged)
    except Refusal as refusal:
        preview = replace(preview, obstacle=refusal.with_traceback(None))
    return _with_table(study, replace(preview, settings=settings), found, files)


def _with_table(
    study: Study, preview: MergePreview, paths: Sequence[Path], files: Sequence[JudgmentFile]
) -> MergePreview:
    """`files` are those of `paths` that were read before any was refused."""
    candidates = [*paths[len(files) :], *paths]
    tables = [path for path in candidates if not (is_database(path) or is_web_packet(path))]
    if not tables:
        return preview
    reading = preview.settings.reading_for(load_codebook(study))
    outline = TableOutline()
    with suppress(Refusal):  # the preview has it already
        outline = table_outline(tables[0], reading.wanted, reading.file)
    rows = next((file.rows for file in files if file.path == tables[0]), [])
    is_from_tool = bool(rows) and rows[0].source.is_from_tool
    columns = tuple(dict.fromkeys(row.column for row in rows if row.column))
    if rows and not is_from_tool:
        outline = replace(outline, columns=rows[0].source.columns)
    names = {row.evaluator for row in rows if row.is_given}
    is_unnamed = len(names) < 2 and not columns and "evaluator" not in outline.columns
    return replace(
        preview,
        table=outline,
        has_fixed_columns=is_from_tool,
        evaluator_columns=columns,
        may_be_one_persons=len(paths) == 1 and is_unnamed,
    )


def study_figures(study: Study) -> StudyFigures:
    codebook, alphas, counts, shown = load_codebook(study), {}, [], {}
    for question in codebook:
        sentences = judged_sentences(study.about(question.id))
        judgments = [each for sentence in sentences for each in sentence.judgments]
        counts.append(count_standards(sentences, question))
        for level in question.levels if len(codebook) == 1 else [Level.FINE]:
            figures = measures.measure_question(judgments, question, level, resamples=0)
            alphas[question.id, level] = alpha = figures.alpha.value
            whose = f", {level} level" * (len(question.levels) > 1)
            kind = "α" if figures.kind is Kind.SINGLE else figures.alpha_name
            name = f"{kind}, {question.name}" if len(codebook) > 1 else kind + whose
            shown[name] = "–" if alpha is None else f"{alpha:z.3f}"
    first = codebook.first
    for standard, level in product(Standard, first.levels):
        whose = f", {first.name}" * (len(codebook) > 1) + f", {level} level" * bool(
            first.levels[1:]
        )
        name = f"{codebook.noun.title()}s in {standard.full_name}{whose}"
        shown[name] = f"{counts[0].size(standard, level):,}"
    shown["Disagreements to settle"] = f"{sum(it.unsettled[Level.FINE] for it in counts):,}"
    shown["Rulings to look at again"] = f"{sum(it.for_another_look for it in counts):,}"
    return StudyFigures(
        {level: alpha for (id, level), alpha in alphas.items() if id == first.id},
        {it: max(counts[0].size(it, level) for level in Level) for it in Standard},
        shown,
    )


def figure_rows(preview: MergePreview) -> list[tuple[str, str, str]]:
    """Each figure's name, what it is now, and what it would become."""
    return [(name, now, preview.after.shown[name]) for name, now in preview.before.shown.items()]
