"""The report as one HTML file, and the datasheet to publish beside a gold standard."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from core.base.wording import SAMPLE_NOTICE, counted
from core.coding.agreement import wording
from core.coding.agreement.wording import level_names, round_name
from core.coding.codebook.guidelines import label_table, markdown_escaped
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import DEFAULT_QUESTION, Codebook
from core.coding.judgments import Standard
from core.coding.packets.web_page import markdown_html
from core.coding.standards import gold
from core.coding.standards.gold import about_omissions, definition
from core.coding.standards.splits import Splits
from core.findings.model_results import evaluation_plots, evaluation_tables
from core.findings.report.contents import Report
from core.findings.report.methods import methods_paragraph
from core.findings.share_figure import draw_shares, fitting_size
from core.findings.share_wording import methods_sentence, shares_table
from core.statistics.estimates import Unit
from core.tables.figures import draw_plot, inline_svg

_NOT_FOR_AGREEMENT = (
    "The α below is that of all judged sentences. This file lacks some, so it gives another."
)
_COLUMNS = {
    "id": "The document's id, and the sentence's number in it.",
    "text": "The sentence.",
    "sha256": "The hash of the sentence's UTF-8 bytes, which stands in for its text.",
    "label": "Its label in this standard.",
    "split": "Whether it is for training, development or test.",
    "evaluator.NAME": "That evaluator's label. It is NA or empty where they gave none.",
    "judgments": "Every judgment as JSON, starting with that of the first evaluator.",
    "ruling": "The adjudicator's label, if there is one.",
    "needs_another_look": "Whether a judgment came in or changed after the ruling.",
    "reason": "The reason for the ruling.",
    "round": "The round in which it was drawn. It is empty for an imported sentence.",
    "topic": "The topic for which it was drawn.",
    "document": "The document's id.",
    "start": "Where it starts in the document, in Unicode code points.",
    "end": "Where it ends.",
    "document.NAME": "A column that was imported with the documents.",
    "notice": "A warning that the study is the made-up sample.",
}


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
        "agreement_wording": wording,
        "standard_tables": gold,
        "evaluation_plots": evaluation_plots,
        "evaluation_tables": evaluation_tables,
        "Level": Level,
        "Unit": Unit,
    }
    levels = level_names(report.question)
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
        label_table=label_table(Codebook((report.question,))),
        is_default=report.question == DEFAULT_QUESTION,
        methods=methods_paragraph(report),
        headline=wording.levels_table(report.findings),
        by_round=wording.headline_table(rounds),
        today=date.today().isoformat(),
        version=version("aisle-annotator"),
    )


def datasheet(
    report: Report,
    records: Sequence[Mapping[str, object]],
    standard: Standard,
    level: Level,
    splits: Splits | None,
    about_withheld: str,
) -> str:
    """The datasheet of the export whose rows are `records`."""
    documents = len({record["document"] for record in records})
    contents = (
        f"{counted(len(records), 'sentence')} from {counted(documents, 'document')}.",
        definition(standard, report.question),
        about_omissions(report.standards, standard, level),
        about_withheld,
        _NOT_FOR_AGREEMENT * (len(records) < report.standards.size(Standard.A, level)),
    )
    paragraphs = [
        f"# {markdown_escaped(report.title)}: {standard.full_name}",
        SAMPLE_NOTICE * report.is_sample,
        "## Contents",
        " ".join(filter(None, contents)),
        _label_counts(report, records, level, splits),
        f"The splits aim at {splits} per cent, with seed {splits.seed}. A document, its reprints "
        "and any document that shares a judged sentence with it are in one split."
        if splits
        else "",
        "## How it was labelled",
        markdown_escaped(methods_paragraph(report)),
        "## Codebook",
        label_table(Codebook((report.question,))),
        "## Columns",
        _columns(records),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _label_counts(
    report: Report, records: Sequence[Mapping[str, object]], level: Level, splits: Splits | None
) -> str:
    parts = {
        name: Counter(record["label"] for record in records if record["split"] == name)
        for name in (splits.names if splits else ())
    }
    parts["all"] = Counter(record["label"] for record in records)
    rows = [
        [
            report.question.name_of(label),
            label,
            *(f"{counts[label]:,}" for counts in parts.values()),
        ]
        for label in report.question.classes(level)
    ]
    totals = ["All labels", "", *(f"{counts.total():,}" for counts in parts.values())]
    return _table(["Label", "In the file", *parts], [*rows, totals])


def _columns(records: Sequence[Mapping[str, object]]) -> str:
    names = (name.partition(".") for record in records for name in record)
    kinds = dict.fromkeys(stem + ".NAME" * bool(dot) for stem, dot, _ in names)
    rows = ([name, _COLUMNS.get(name, f"The document's {name}.")] for name in kinds)
    return _table(["Column", "Holds"], rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *rest = (f"| {' | '.join(map(markdown_escaped, row))} |" for row in (header, *rows))
    return "\n".join([first, "|---" * len(header) + "|", *rest])
