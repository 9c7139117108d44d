"""Taking returned work into a study, all of it or none, and showing first what that would do."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from core.base.errors import Refusal
from core.base.files import is_database, is_web_packet
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.coding.codebook.labels import Codebook, Level
from core.coding.judgments import Standard
from core.coding.merging.judgment_files import JudgmentFile, judgment_paths, passed_over
from core.coding.merging.merger import check_is_settled, merge_what_is_clear, read_files
from core.coding.merging.merges import Merged, MergeSettings
from core.coding.merging.rows import TableOutline, table_outline
from core.coding.standards.gold import count_standards
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import load_codebook
from core.coding.store.evaluators import evaluator_names
from core.models.predictions import Prediction
from core.models.runs import Model, SawLabels, Task
from core.models.store.runs import current_run
from core.study.file import Study

with on_first_use():
    from core.coding.agreement import coefficients
    from core.models import own_predictions
    from core.statistics import bootstrap

_NO_SETTINGS = MergeSettings()


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Pause the garbage collector, which would rescan a growing table and free nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@without_garbage_collection()
def merge_files(
    study: Study,
    paths: Sequence[Path],
    settings: MergeSettings = _NO_SETTINGS,
    *,
    progress: Progress = silent,
) -> Merged:
    files = list(read_files(study, judgment_paths(paths), settings, progress))
    with study.transaction():
        merged = _merge(study, files, settings, progress)
        check_is_settled(study, merged)
        _add_models(study, merged)
    merged.notes += passed_over(paths)
    return merged


def _merge(
    study: Study, files: Sequence[JudgmentFile], settings: MergeSettings, progress: Progress
) -> Merged:
    merged = merge_what_is_clear(study, files, settings, progress)
    merged.notes += [_about_model(study, name) for name in merged.predictions]
    return merged


def _add_models(study: Study, merged: Merged) -> None:
    for name, labels in merged.predictions.items():
        if current_run(study, Task.SENTENCES, name):  # an undo could not bring it back
            continue

        said = {id: Prediction(label) for id, label in labels.items()}
        model = Model(Task.SENTENCES, name, SawLabels.UNKNOWN)
        own_predictions.store_imported(study, model, said, settings={"merge": merged.number})


def _about_model(study: Study, name: str) -> str:
    if current_run(study, Task.SENTENCES, name):
        return (
            f"The labels of “{name}” were left out: the study already has a model of that name. "
            "To replace it, add a table of all its predictions as a model."
        )
    return f"“{name}” is taken for a model, so its labels are predictions, and nobody's judgments."


@dataclass(frozen=True)
class StudyFigures:
    """The figures that a merge can move."""

    alpha: Mapping[Level, float | None]
    standards: Mapping[Standard, int]
    """How many sentences each holds, at the level where it holds most."""
    unsettled: int
    for_another_look: int


@dataclass(frozen=True)
class MergePreview:
    codebook: Codebook
    team: Sequence[str]
    before: StudyFigures
    after: StudyFigures
    merged: Merged | None = None
    """None if the files can't be read or matched."""
    obstacle: Refusal | None = None
    """Why the merge would be refused, if it would."""
    table: TableOutline | None = None
    """Of the file that could not be read, or else of the first table."""
    evaluator_columns: tuple[str, ...] = ()
    may_be_one_persons: bool = False
    """Whether there is one table, and nothing in it says that it is several people's work."""


@without_garbage_collection()
def preview_merge(
    study: Study, paths: Sequence[Path], settings: MergeSettings, *, progress: Progress = silent
) -> MergePreview:
    figures, team = study_figures(study), list(evaluator_names(study).values())
    preview = MergePreview(load_codebook(study), team, figures, figures)
    files: list[JudgmentFile] = []
    found: list[Path] = []
    try:
        found = judgment_paths(paths)
        files.extend(read_files(study, found, settings, progress))
        with study.rehearsal():
            merged = _merge(study, files, settings, progress)
            preview = replace(preview, merged=merged, after=study_figures(study))
        merged.notes += passed_over(paths)
        check_is_settled(study, merged)
    except Refusal as refusal:
        preview = replace(preview, obstacle=Refusal(refusal.message, refusal.hint))
    return _with_table(preview, found, files, settings)


def _with_table(
    preview: MergePreview,
    paths: Sequence[Path],
    files: Sequence[JudgmentFile],
    settings: MergeSettings,
) -> MergePreview:
    """`files` are those of `paths` that were read before any was refused."""
    candidates = [*paths[len(files) :], *paths]
    tables = [path for path in candidates if not (is_database(path) or is_web_packet(path))]
    if not tables:
        return preview
    outline = table_outline(tables[0], settings.reading)
    rows = next((file.rows for file in files if file.path == tables[0]), [])
    if rows and rows[0].source.is_from_tool:  # its columns are fixed
        outline = TableOutline(outline.encoding)
    columns = tuple(dict.fromkeys(row.column for row in rows if row.column))
    names = {row.evaluator for row in rows if row.is_given}
    is_unnamed = len(names) < 2 and not columns and "evaluator" not in outline.columns
    return replace(
        preview,
        table=outline,
        evaluator_columns=columns,
        may_be_one_persons=len(paths) == 1 and is_unnamed,
    )


def study_figures(study: Study) -> StudyFigures:
    codebook, sentences = load_codebook(study), judged_sentences(study)

    def alpha(level: Level) -> float | None:
        number = {label: place for place, label in enumerate(codebook.classes(level))}
        items = (sorted(map(number.__getitem__, it.labels(level).values())) for it in sentences)
        shared = [(tuple(item),) for item in items if len(item) > 1]
        if not shared:
            return None
        return coefficients.team_coefficients(
            shared, len(number), bootstrap.Bootstrap(0, 0)
        ).alpha.value

    standards = count_standards(sentences, codebook)
    return StudyFigures(
        {level: alpha(level) for level in codebook.levels},
        {
            standard: max(standards.size(standard, level) for level in Level)
            for standard in Standard
        },
        standards.unsettled[Level.FINE],
        standards.for_another_look,
    )


def figure_rows(preview: MergePreview) -> list[tuple[str, str, str]]:
    """Each figure's name, what it is now, and what it would become."""

    def cells(figures: StudyFigures) -> dict[str, str]:
        has_levels = len(figures.alpha) > 1
        alphas = {
            f"α, {level} level" if has_levels else "α": "–" if value is None else f"{value:z.3f}"
            for level, value in figures.alpha.items()
        }
        counts = {
            **{f"Sentences in {it.full_name}": size for it, size in figures.standards.items()},
            "Disagreements to settle": figures.unsettled,
            "Rulings to look at again": figures.for_another_look,
        }
        return alphas | {name: f"{count:,}" for name, count in counts.items()}

    before, after = cells(preview.before), cells(preview.after)
    return [(name, before[name], after[name]) for name in before]
