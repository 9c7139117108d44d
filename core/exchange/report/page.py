"""Filling in the template."""

from datetime import date
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from core.annotation import summaries
from core.exchange.report.contents import Report
from core.exchange.report.methods import methods_paragraph
from core.exchange.report.plots import draw
from core.records.labels import Level
from core.records.results import Unit
from core.records.wording import counted


def render(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("resources", "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "markdown": _markdown,
        "round_name": summaries.round_name,
    }
    environment.globals |= {"summaries": summaries, "draw": draw, "Level": Level, "Unit": Unit}
    rounds = [
        (f"{summaries.round_name(run.round)}, {summaries.LEVEL_NAMES[level].lower()}", agreement)
        for run in report.rounds
        for level, agreement in run.findings.levels.items()
    ]
    return environment.get_template("report.html").render(
        report=report,
        methods=methods_paragraph(report),
        headline=summaries.levels_table(report.findings),
        by_round=summaries.headline_table(rounds),
        today=date.today().isoformat(),
        version=version("aisle-annotator"),
    )


def _markdown(text: str) -> Markup:
    """Markup in the guidelines stays text, and no picture is fetched from elsewhere."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return Markup(parser.render(text))
