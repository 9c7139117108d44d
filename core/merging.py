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
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Codebook, Kind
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
    from core.coding.agreement import measures
    from core.models import own_predictions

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
    merged.notes += dict.fromkeys(_about_model(it, name) for name, it, _ in _models(study, merged))
    return merged


def _add_models(study: Study, merged: Merged) -> None:
    for name, about, labels in _models(study, merged):
        if not current_run(about, Task.SENTENCES, name):  # an undo could not bring it back
            said = {id: Prediction(label) for id, label in labels.items()}
            model = Model(Task.SENTENCES, name, SawLabels.UNKNOWN)
            own_predictions.store_imported(about, model, said, settings={"merge": merged.number})


def _models(study: Study, merged: Merged) -> Iterator[tuple[str, Study, dict[int, str]]]:
    """Each model in the files, for each question that it answers, with its labels by sentence."""
    for name, labels in merged.predictions.items():
        for question in merged.codebook:
            if its := {id: it for (id, asked), it in labels.items() if asked == question.id}:
                yield name, study.about(question.id), its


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
    """Of the first question, as are the standards."""
    alphas: Mapping[str, float | None]
    """Each α that is shown, by its name."""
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
    outline = table_outline(tables[0], replace(settings.reading, codebook=preview.codebook))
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
    codebook, alphas, standards = load_codebook(study), {}, []
    named: dict[str, float | None] = {}
    for question in codebook:
        sentences = judged_sentences(study.about(question.id))
        judgments = [each for sentence in sentences for each in sentence.judgments]
        standards.append(count_standards(sentences, question))
        for level in question.levels if len(codebook) == 1 else [Level.FINE]:
            figures = measures.measure_question(judgments, question, level, resamples=0)
            alphas[question.id, level] = figures.alpha.value
            whose = f", {level} level" * (len(question.levels) > 1)
            kind = "α" if figures.kind is Kind.SINGLE else figures.alpha_name
            name = f"{kind}, {question.name}" if len(codebook) > 1 else kind + whose
            named[name] = figures.alpha.value
    return StudyFigures(
        {level: alpha for (id, level), alpha in alphas.items() if id == codebook.first.id},
        named,
        {it: max(standards[0].size(it, level) for level in Level) for it in Standard},
        sum(each.unsettled[Level.FINE] for each in standards),
        sum(each.for_another_look for each in standards),
    )


def figure_rows(preview: MergePreview) -> list[tuple[str, str, str]]:
    """Each figure's name, what it is now, and what it would become."""

    codebook = preview.codebook
    noun, whose = codebook.noun.title(), f", {codebook.first.name}" * (len(codebook) > 1)

    def cells(figures: StudyFigures) -> dict[str, str]:
        alphas = {name: "–" if it is None else f"{it:z.3f}" for name, it in figures.alphas.items()}
        counts = {
            **{f"{noun}s in {it.full_name}{whose}": size for it, size in figures.standards.items()},
            "Disagreements to settle": figures.unsettled,
            "Rulings to look at again": figures.for_another_look,
        }
        return alphas | {name: f"{count:,}" for name, count in counts.items()}

    before, after = cells(preview.before), cells(preview.after)
    return [(name, before[name], after[name]) for name in before]
