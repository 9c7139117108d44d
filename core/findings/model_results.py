"""An evaluation's tables and plots, the same on the command line, on Results and in the report."""

from core.debates.evaluation_tables import stance_plots, stance_tables
from core.models.runs import Task
from core.models.scoring.evaluation_tables import (
    article_tables,
    sentence_tables,
    word_plots,
    word_tables,
)
from core.models.scoring.evaluations import Evaluation
from core.tables.results import Plot, Table

_TABLES = {
    Task.DOCUMENTS: article_tables,
    Task.SENTENCES: sentence_tables,
    Task.POLARITY: sentence_tables,
    Task.WORDS: word_tables,
    Task.STANCE: stance_tables,
}
_PLOTS = {Task.WORDS: word_plots, Task.STANCE: stance_plots}


def evaluation_tables(evaluation: Evaluation) -> list[Table]:
    """The evaluation's tables that have rows, with the main one first."""
    return [table for table in _TABLES[evaluation.task](evaluation) if table.rows]


def evaluation_plots(evaluation: Evaluation) -> list[Plot]:
    return _PLOTS[evaluation.task](evaluation) if evaluation.task in _PLOTS else []
