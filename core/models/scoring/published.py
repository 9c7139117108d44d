"""Published figures beside ours, and those of Yu and Hatzivassiloglou (2003)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from core.models.settings import WordClasses
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Column, Row, Table

YU = "Yu and Hatzivassiloglou 2003"
PUBLISHED = Column("published", "published", is_quoted=True)
PUBLISHED_PERCENT = replace(PUBLISHED, unit=Unit.PERCENT)
SOURCE = Column("source", "source", Unit.TEXT)


@dataclass(frozen=True)
class Published:
    source: str
    """Who published it, and what exactly it measures."""
    figures: Mapping[str, float] = field(default_factory=dict)
    """By the keys of their columns."""


def beside(
    table: Table, find: Callable[[Row], Published | None], why: str, *columns: Column
) -> Table:
    """The table with these columns of published figures, if any row has one.

    `why` says why ours differ from them.
    """

    def filled(row: Row) -> Row:
        if not (found := find(row)):
            return row
        figures = {key: Estimate(value) for key, value in found.figures.items()}
        return replace(row, cells={**row.cells, **figures, SOURCE.key: found.source})

    if not any(map(find, table.rows)):
        return table
    rows = tuple(map(filled, table.rows))
    return replace(table, columns=(*table.columns, *columns, SOURCE), rows=rows, caution=why)


_ITS_CORPUS = "Ours differ because Yu and Hatzivassiloglou used the Wall Street Journal"
_ARTICLES = {"two_types": 0.96, "documents": 0.97}
_BEST_BAYES = "multiple-bayes-5"
"""The fullest variant, beside which the figures of the paper's best naive Bayes stand."""
_SENTENCES = {
    # By model and standard: the recall and the precision of facts, and then of opinions.
    ("similarity-score", "a"): ((0.61, 0.34), (0.30, 0.49)),
    ("similarity-frequency", "a"): ((0.82, 0.32), (0.17, 0.55)),
    (_BEST_BAYES, "a"): ((0.13, 0.42), (0.92, 0.70)),
    (_BEST_BAYES, "b"): ((0.44, 0.53), (0.91, 0.86)),
}
_WHY_SENTENCES = (
    f"{_ITS_CORPUS} and their own labels, and had SimFinder and a parser, "
    "for which Aisle has stand-ins."
)
_POLARITY = {"a": 0.68, "b": 0.90}

WHY_WORDS = (
    f"In the paper, accuracy rises with the number of seeds. {_ITS_CORPUS}, and seeds that are "
    "not public."
)


def of_articles(table: Table) -> Table:
    found = Published(f"{YU}: F-measure", {PUBLISHED.key: _ARTICLES[table.key]})
    why = f"{_ITS_CORPUS}, with 2,000 articles of each type."
    return beside(table, lambda row: found if row.name == "bayes" else None, why, PUBLISHED)


def of_sentences(table: Table) -> Table:
    """The paper gives no macro-F1, so it is worked out from the recall and the precision."""

    def find(row: Row) -> Published | None:
        if not (classes := _of_sentence_row(row)):
            return None
        macro_f1 = sum(recall * precision / (recall + precision) for recall, precision in classes)
        what = " of its best Bayes" * (row.name == _BEST_BAYES)
        source = f"{YU}: from the recall and precision{what}"
        return Published(source, {PUBLISHED.key: round(macro_f1, 2)})

    return beside(table, find, _WHY_SENTENCES, replace(PUBLISHED, title="published macro-F1"))


def of_sentence_classes(table: Table) -> Table:
    """The first class must be the study's word for fact, and the second its word for opinion."""
    classes = list(dict.fromkeys(row.cells["class"] for row in table.rows))
    columns = [
        replace(PUBLISHED, key=f"published_{it}", title=f"paper's {it}")
        for it in ("recall", "precision")
    ]

    def find(row: Row) -> Published | None:
        if not (both := _of_sentence_row(row)):
            return None
        figures = zip(columns, both[classes.index(row.cells["class"])], strict=True)
        source = "the paper" + "'s best Bayes" * (row.name == _BEST_BAYES)
        return Published(source, {column.key: figure for column, figure in figures})

    return beside(table, find, _WHY_SENTENCES, *columns)


def _of_sentence_row(row: Row) -> tuple[tuple[float, float], ...]:
    return _SENTENCES.get((row.name, str(row.cells.get("standard"))), ())


def of_polarity(table: Table) -> Table:
    def find(row: Row) -> Published | None:
        figure = _POLARITY.get(str(row.cells.get("standard")))
        if not figure or row.name != WordClasses.ADJECTIVES_ADVERBS_VERBS:
            return None
        return Published(f"{YU}: accuracy", {PUBLISHED.key: figure})

    why = f"{_ITS_CORPUS}, their own labels and other seeds. Their baseline was 48%."
    return beside(table, find, why, PUBLISHED_PERCENT)
