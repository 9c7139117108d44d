"""An evaluation's tables and plots, the same on the command line, on Results and in the report."""

from core.records.evaluations import Evaluation
from core.records.models import Task
from core.reporting.evaluations import articles, sentences, stance, words
from core.reporting.tables import Plot, Table

_TABLES = {
    Task.DOCUMENTS: articles.tables,
    Task.SENTENCES: sentences.tables,
    Task.POLARITY: sentences.tables,
    Task.WORDS: words.tables,
    Task.STANCE: stance.tables,
}
_PLOTS = {Task.WORDS: words.plots, Task.STANCE: stance.plots}


def evaluation_tables(evaluation: Evaluation) -> list[Table]:
    """The evaluation's tables that have rows, with the main one first."""
    return [table for table in _TABLES[evaluation.task](evaluation) if table.rows]


def evaluation_plots(evaluation: Evaluation) -> list[Plot]:
    return _PLOTS[evaluation.task](evaluation) if evaluation.task in _PLOTS else []
