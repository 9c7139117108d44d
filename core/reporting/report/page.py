"""Filling in the template."""

from datetime import date
from functools import partial
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from core.annotation.guidelines import label_table
from core.exchange.web_page import markdown_html
from core.records.estimates import Unit
from core.records.labels import Level
from core.records.presets import DEFAULT_CODEBOOK
from core.records.wording import counted
from core.reporting import agreement_tables, agreement_wording, replacement, standard_tables
from core.reporting.agreement_tables import level_names, round_name
from core.reporting.evaluations import evaluation_plots, evaluation_tables
from core.reporting.figures import draw_plot, inline_svg
from core.reporting.report.contents import Report
from core.reporting.report.methods import methods_paragraph
from core.reporting.share_figure import draw_shares, fitting_size
from core.reporting.shares import methods_sentence, shares_table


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
        "markdown": markdown_html,
        "plotted": lambda plot: Markup(inline_svg(partial(draw_plot, plot))),
        "round_name": round_name,
        "share_figure": lambda it: Markup(inline_svg(partial(draw_shares, it), fitting_size(it))),
        "share_methods": methods_sentence,
        "share_table": shares_table,
    }
    environment.globals |= {
        "agreement_tables": agreement_tables,
        "agreement_wording": agreement_wording,
        "replacement": replacement,
        "standard_tables": standard_tables,
        "evaluation_plots": evaluation_plots,
        "evaluation_tables": evaluation_tables,
        "Level": Level,
        "Unit": Unit,
    }
    levels = level_names(report.codebook)
    rounds = [
        (
            f"{round_name(run.round)}, {levels[level].lower()}",
            agreement,
        )
        for run in report.rounds
        for level, agreement in run.findings.levels.items()
    ]
    return environment.get_template("report.html").render(
        report=report,
        level_names=levels,
        label_table=label_table(report.codebook),
        is_default=report.codebook == DEFAULT_CODEBOOK,
        methods=methods_paragraph(report),
        headline=agreement_tables.levels_table(report.findings),
        by_round=agreement_tables.headline_table(rounds),
        today=date.today().isoformat(),
        version=version("aisle-annotator"),
    )
