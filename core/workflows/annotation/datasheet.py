"""Publishing a standard with its datasheet."""

from pathlib import Path

from core.records.errors import Refusal
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.progress import Progress, silent
from core.study.file import Study
from core.workflows.annotation.publishing import (
    Publishing,
    about_withheld,
    export_standard,
    gold_records,
)
from core.workflows.outputs import export_file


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
    from core.reporting.datasheet import datasheet  # these two are slow to import
    from core.workflows.report import labelling_report

    if sheet.suffix.lower() not in (".md", ".txt"):
        raise Refusal(f"The datasheet is Markdown, so {sheet} should end in .md.")
    report = labelling_report(study, publishing.pseudonyms, progress)
    records = gold_records(study, standard, level, publishing)
    text = datasheet(report, records, standard, level, publishing.splits, about_withheld(study))
    with export_file(study, sheet) as draft:  # it takes its place only if the table is written
        draft.write_text(text, "utf-8")
        said = write_table()
    return f"{said} Wrote the datasheet to {sheet}.".strip()
