"""Asking where to save a table of figures or a figure for a paper, and at what size."""

import re
from pathlib import Path

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from annotator.window.memory import settings
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import label, row
from core.reporting.figures import LARGEST_CM, SMALLEST_CM, FigureSize
from core.reporting.tables import Plot, Table

RESULT_TABLE_FILES = "CSV (*.csv);;LaTeX (*.tex);;Excel workbook (*.xlsx)"
FIGURE_FILES = "PDF (*.pdf);;SVG (*.svg);;PNG (*.png)"


def save_table(session: Session, parent: QWidget, table: Table) -> None:
    from core.workflows.outputs import export_table  # the writers are slow to load

    name = _file_name(table.title)
    if path := dialogs.file_to_save(parent, "Export the table", name, RESULT_TABLE_FILES):
        session.run("Exporting", export_table, table, path, on_done=session.notify)


def save_plot(session: Session, parent: QWidget, plot: Plot) -> None:
    from core.workflows.outputs import export_plot

    if target := figure_target(parent, plot.title):
        session.run("Exporting", export_plot, plot, *target, on_done=session.notify)


def figure_target(parent: QWidget, title: str) -> tuple[Path, FigureSize] | None:
    """Ask for a figure's file and size. The size is remembered for the paper's next figure."""
    sides = {"Width": FigureSize().width, "Height": FigureSize().height}
    boxes = {name: _side(name, default) for name, default in sides.items()}
    fields = row(*(part for name, box in boxes.items() for part in (label(name), box)))
    about = label("Its text is set at 7 to 9 points at this size.", "small")
    if not dialogs.form(parent, "Export the figure", "Choose a file…", fields, about):
        return None
    size = FigureSize(*(box.value() for box in boxes.values()))
    for name, box in boxes.items():
        settings().setValue(f"figure/{name}", box.value())
    path = dialogs.file_to_save(parent, "Export the figure", _file_name(title), FIGURE_FILES)
    return (path, size) if path else None


def _side(name: str, default: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox(suffix=" cm", decimals=1, minimum=SMALLEST_CM, maximum=LARGEST_CM)
    box.setValue(float(str(settings().value(f"figure/{name}", default))))
    box.setAccessibleName(name)
    return box


def _file_name(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60]
