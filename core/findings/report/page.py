"""The report as one HTML file, and the datasheet to publish beside a gold standard."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from importlib.metadata import version
from itertools import chain

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from core.base.wording import SAMPLE_NOTICE, counted
from core.coding.agreement import wording
from core.coding.agreement.figures import AgreementResults
from core.coding.agreement.wording import level_names, round_name
from core.coding.codebook.guidelines import label_table, markdown_escaped
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import DEFAULT_CODEBOOK, NONE, SEPARATOR, Question
from core.coding.judgments import Standard
from core.coding.packets.web_page import markdown_html
from core.coding.standards import gold
from core.coding.standards.gold import about_omissions, definition
from core.coding.standards.splits import Splits
from core.corpus.documents import Unit as CodingUnit
from core.findings.model_results import evaluation_plots, evaluation_tables
from core.findings.report.contents import QuestionReport, Report
from core.findings.report.methods import methods_paragraphs
from core.findings.share_figure import draw_shares, fitting_size, omissions
from core.findings.share_table import shares_table
from core.findings.share_wording import finding, methods_sentence
from core.statistics.estimates import Unit
from core.tables.figures import draw_plot, inline_svg
from core.tables.results import Column, Table

_PAGE_WIDTH = 90
"""In characters of a table, on A4 in a wide font."""
_LONGEST_HEADING = 20
_PADDING = 2

_NOT_FOR_AGREEMENT = (
    "The α below is that of all judged {noun}s. This file lacks some of them, so its α will differ."
)
_COLUMNS = {
    "id": "The document's id, and the {noun}'s number in it.",
    "text": "The {noun}.",
    "sha256": "The hash of the {noun}'s UTF-8 bytes, which stands in for its text.",
    "label": "Its label in this standard.",
    "split": "Whether it is for training, development or test.",
    "evaluator.NAME": "That evaluator's label. It is NA or empty where they gave none.",
    "judgments": "Every judgment as JSON, starting with that of the first evaluator.",
    "ruling": "The adjudicator's label, if there is one.",
    "needs_another_look": "Whether the judgments that count have changed since the ruling.",
    "reason": "The reason for the ruling.",
    "round": "The round in which it was drawn. It is empty for an imported {noun}.",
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
        "in_pieces": _in_pieces,
        "plotted": lambda plot: Markup(inline_svg(partial(draw_plot, plot))),
        "round_name": round_name,
        "share_figure": lambda it: Markup(inline_svg(partial(draw_shares, it), fitting_size(it))),
        "share_finding": finding,
        "share_methods": methods_sentence,
        "share_omissions": omissions,
        "share_table": shares_table,
        "with_kind": _with_kind,
    }
    environment.globals |= {
        "agreement_wording": wording,
        "confusion_table": wording.confusion_table,
        "level_names": level_names,
        "rounds_table": partial(_rounds_table, report),
        "standard_tables": gold,
        "evaluation_plots": evaluation_plots,
        "evaluation_tables": evaluation_tables,
        "unit": report.inventory.unit,
        "Level": Level,
        "Unit": Unit,
    }
    return environment.get_template("report.html").render(
        report=report,
        label_table=label_table(report.codebook),
        is_default=report.codebook == DEFAULT_CODEBOOK,
        methods=methods_paragraphs(report),
        today=date.today().isoformat(),
        version=version("aisle-annotator"),
    )


def _rounds_table(report: Report, part: QuestionReport) -> Table:
    names = level_names(part.question)
    return wording.headline_table(
        (f"{round_name(run.round)}, {names[level].lower()}", agreement)
        for run in report.rounds
        for level, agreement in part.by_round[run.round.number].items()
    )


def _with_kind(table: Table, findings: AgreementResults) -> Table:
    """The table, with α under the name of its kind even if that is nominal."""
    name = findings.at(Level.FINE).alpha_name
    columns = (replace(it, title=name) if it.key == "alpha" else it for it in table.columns)
    return replace(table, columns=tuple(columns))


def _in_pieces(table: Table) -> list[Table]:
    """A table of counts, cut between its columns so that each piece fits a printed page."""
    if any(column.unit is not Unit.COUNT for column in table.columns):
        return [table]

    def width(texts: Iterable[str]) -> int:
        longest = max((len(word) for text in texts for word in text.split()), default=0)
        return min(longest, _LONGEST_HEADING) + _PADDING

    room = _PAGE_WIDTH - width(row.heading for row in table.rows)
    pieces: list[list[Column]] = [[]]
    used = 0
    for column in table.columns:
        needed = width([column.title, *(row.show(column) for row in table.rows)])
        if used + needed > room:
            pieces.append([])
            used = 0
        pieces[-1].append(column)
        used += needed
    return [replace(table, columns=tuple(each)) for each in pieces]


def datasheet(
    report: Report,
    records: Sequence[Mapping[str, object]],
    standard: Standard,
    level: Level,
    splits: Splits | None,
    about_withheld: str,
) -> str:
    """The datasheet of the export whose rows are `records`."""
    [part] = report.parts
    question, noun = part.question, part.question.noun
    asked = [question, *(earlier for earlier, _ in report.codebook.conditions(question))]
    documents = len({record["document"] for record in records})
    size = partial(part.standards.size, Standard.A)
    lacks_some = len(records) < size(level) or size(Level.COARSE) < part.judged
    contents = (
        counted(len(records), noun)
        + f" from {counted(documents, 'document')}" * (question.unit is not CodingUnit.DOCUMENT)
        + ".",
        definition(standard, question),
        about_omissions(part.standards, standard, level),
        about_withheld,
        _NOT_FOR_AGREEMENT.format(noun=noun) * lacks_some,
    )
    paragraphs = [
        f"# {markdown_escaped(report.title)}: {standard.full_name}"
        + f" for “{markdown_escaped(question.name)}”" * (len(report.codebook) > 1),
        SAMPLE_NOTICE * report.is_sample,
        "## Contents",
        " ".join(filter(None, contents)),
        _label_counts(question, records, level, splits),
        f"The splits aim at {splits} per cent, with seed {splits.seed}. A document, its reprints "
        f"and any document that shares a judged {noun} with it are in one split."
        if splits
        else "",
        "## How it was labelled",
        *map(markdown_escaped, methods_paragraphs(report)),
        "## Codebook",
        label_table(report.codebook, only=asked),
        "## Columns",
        _columns(records, question),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _label_counts(
    question: Question, records: Sequence[Mapping[str, object]], level: Level, splits: Splits | None
) -> str:
    answers = {
        name: [str(record["label"]) for record in records if record["split"] == name]
        for name in (splits.names if splits else ())
    }
    answers["all"] = [str(record["label"]) for record in records]
    uses = [Counter(chain.from_iterable(map(question.labels_in, it))) for it in answers.values()]
    rows = [
        [question.name_of(label), label, *(f"{counts[label]:,}" for counts in uses)]
        for label in question.classes(level)
    ]
    if question.is_multiple:
        rows.append(["No label", NONE, *(f"{it.count(NONE):,}" for it in answers.values())])
    total = f"All {question.noun}s" if question.is_multiple else "All labels"
    rows.append([total, "", *(f"{len(it):,}" for it in answers.values())])
    return _table(["Label", "In the file", *answers], rows)


def _columns(records: Sequence[Mapping[str, object]], question: Question) -> str:
    holds = {name: text.format(noun=question.noun) for name, text in _COLUMNS.items()}
    if question.is_multiple:
        holds["label"] = f"Its labels in this standard, joined by “{SEPARATOR}”, or “{NONE}”."
    names = (name.partition(".") for record in records for name in record)
    kinds = dict.fromkeys(stem + ".NAME" * bool(dot) for stem, dot, _ in names)
    rows = ([name, holds.get(name, f"The document's {name}.")] for name in kinds)
    return _table(["Column", "Holds"], rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *rest = (f"| {' | '.join(map(markdown_escaped, row))} |" for row in (header, *rows))
    return "\n".join([first, "|---" * len(header) + "|", *rest])
