"""The tables and plots of the opinion models' evaluations, and the models' plain names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from core.base.wording import counted, listed
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Kind
from core.coding.judgments import Standard
from core.corpus import documents
from core.models.runs import ErrorsLink, Task
from core.models.scoring import published
from core.models.scoring.evaluations import (
    CROSS_VALIDATED,
    MAJORITY,
    Evaluation,
    Measurement,
    Remark,
    Subject,
)
from core.models.settings import WordClasses
from core.statistics.estimates import Estimate, Unit
from core.tables.results import PLAIN_NAME, Column, Plot, Row, Table

MACRO_F1 = Column("macro_f1", "macro-F1")
ACCURACY = Column("accuracy", "accuracy", Unit.PERCENT)

ABOUT_SETS = (
    "Each label is scored as yes or no, and macro-F1 is the mean of their F. Accuracy is how often "
    "the whole set is right."
)
_SENTENCE = documents.Unit.SENTENCE

_FEATURES = ("on words", "+ bigrams", "+ trigrams", "+ parts of speech", "+ polarity")
PAPER_VARIANTS: Mapping[Task, Mapping[str, str]] = {
    Task.SENTENCES: {
        "similarity-score": "Similarity by mean score",
        "similarity-frequency": "Similarity by close matches",
        **{
            f"{code}-{size}": f"{name} {features}"
            for code, name in (("bayes", "Naive Bayes"), ("multiple-bayes", "Multiple Bayes"))
            for size, features in enumerate(_FEATURES, 1)
        },
    },
    Task.POLARITY: {it: f"Orientation of {listed(it.split('+'))}" for it in WordClasses},
    Task.DOCUMENTS: {"bayes": "Naive Bayes on words"},
}
_NAMES = {
    MAJORITY: "Baseline (the commonest answer)",
    "starter": "Aisle's starter model",
    f"starter{CROSS_VALIDATED}": "Aisle's starter model, cross-validated",
    "tuned": "Aisle's tuned model",
    "words": "Aisle's words model",
    "encoder": "Aisle's encoder",
    "multilingual": "Aisle's multilingual encoder",
}
_NOT_OF_ARTICLES = _NAMES.keys() - {MAJORITY, "tuned"}
"""A user's own model of articles may have one of these names."""

_REMARKS = {
    Remark.NEEDS_BOTH_TYPES: "It needs several articles of each of these two types.",
    Remark.NEEDS_PARTIES: "Needs the speakers' parties.",
    Remark.WITHOUT_WORDNET: "Without WordNet, similarity compares words and phrases only. "
    "Downloading WordNet adds synsets.",
    Remark.KEEPS_JUDGED_ARTICLES: "Most typed articles hold a judged sentence, so they stay in "
    "training, and each sentence is predicted without its own article.",
    Remark.WITHOUT_FITTED_SENTENCES: "It is not scored on the {fitted} that it was fitted on.",
    Remark.WITHOUT_UNPREDICTED: "It is not scored on the {unpredicted} for which it has no such "
    "prediction.",
    Remark.TRAINED_ON_LABELS: "Imported, and trained on this study's labels, so its scores are "
    "too high.",
    Remark.NOT_TRAINED_ON_LABELS: "Imported, and said not to be trained on this study's labels.",
    Remark.MAYBE_TRAINED_ON_LABELS: "Imported. If it was trained on this study's labels, its "
    "scores are too high.",
    Remark.PROMPTED: "A language model, whose prompt was written before its errors could be seen.",
    Remark.PROMPT_EDITED: "Its prompt was edited after errors on the judged texts could be seen, "
    "so its scores on them may be too high.",
    Remark.WITHOUT_QUOTED: "It is not scored on the {fitted} that its prompt quotes.",
    Remark.NEEDS_POLARITY_LABELS: "The codebook has no labels that mean positive and negative.",
    Remark.FITTED_SENTENCES_HELD_OUT: "Each sentence that the model was fitted on is predicted "
    "by a fit without its fold.",
    Remark.MADE_FOR_SENTENCES: "It was made for single statements, and takes each sentence for "
    "one, so it can be far off on a long one. Check it against your own judgments.",
    Remark.BY_AVERAGE_SENTENCE: "It judges each sentence by its average statement, so it misses "
    "an opinion among many facts.",
}
_REMARKS_OF_TASK = {
    Task.SENTENCES: {
        Remark.NEEDS_JUDGMENTS: "It needs judged sentences. Label a block, or merge judgments.",
    },
    Task.POLARITY: {
        Remark.NEEDS_JUDGMENTS: "It needs opinions judged as positive, negative or neutral.",
        Remark.NEEDS_TEXT: "It needs more text, so that words meet both positive and negative "
        "seeds.",
    },
    Task.WORDS: {Remark.NEEDS_TEXT: "It needs more text: no word of the list meets these seeds."},
}
_WHY_UNDEFINED = {
    "macro_f1": "Every gold label is the same.",
    "balanced_accuracy": "Every gold label is the same.",
    "recall": "No gold label is of this class.",
    "f1": "No gold label is of this class.",
    "precision": "Precision is undefined for a class that is never predicted.",
}

_STANDARD = Column("standard", "standard", Unit.TEXT)
_TITLES = {Task.SENTENCES: "Fact or opinion", Task.POLARITY: "Polarity"}
_WHY_LEFT_OUT = {Task.SENTENCES: "as uncertain", Task.POLARITY: "with other labels"}
_INTERVALS = "Whatever learns from labels is scored out-of-fold. Intervals are 95%, over documents."

# By the types that were scored: the table's key, and the types in words.
_TYPES = {
    "all": ("documents", "news and business against editorial and letter"),
    "two": ("two_types", "news against editorial"),
}

_LINES = {"overall": "the rest guessed", "balanced_accuracy": "scored only"}
_GUESSED = (
    "“With the rest guessed” is the balanced accuracy if a coin decides each word that has no "
    "score."
)


def remark_in_words(remark: Remark, unit: documents.Unit = _SENTENCE) -> str:
    return unit.reword(_REMARKS[remark])


def row(
    task: Task,
    measurement: Measurement,
    columns: Iterable[Column],
    texts: Mapping[str, str] | None = None,
    name: str = "",
    unit: documents.Unit = _SENTENCE,
) -> Row:
    """A measurement as a row. Text columns are filled from `texts`, or else from its scope."""
    note = _note(task, measurement, unit)
    plain = {PLAIN_NAME.key: _plain_name(task, measurement.name)}
    text_cells = {**measurement.scope, **plain, **(texts or {})}
    cells: dict[str, Estimate | str] = {}
    for column in columns:
        if column.unit is not Unit.TEXT:
            reason = _WHY_UNDEFINED.get(column.key, "") if measurement.count() else note
            cells[column.key] = measurement.figures.get(column.key, Estimate(None, reason=reason))
        elif column.key in text_cells:
            cells[column.key] = text_cells[column.key]
    return Row(name or measurement.name, cells, note, _errors(task, measurement))


def _plain_name(task: Task, name: str) -> str:
    """A user's own model goes by the name that they gave it."""
    is_own = task is Task.DOCUMENTS and name in _NOT_OF_ARTICLES
    return name if is_own else {**_NAMES, **PAPER_VARIANTS.get(task, {})}.get(name, name)


def count_column(items: str) -> Column:
    return Column("count", items, Unit.COUNT)


def _class_columns(*first: Column) -> tuple[Column, ...]:
    return (
        *first,
        Column("class", "class", Unit.TEXT),
        count_column("in gold"),
        Column("recall", "recall"),
        Column("precision", "precision"),
        Column("f1", "F"),
    )


def _table(
    task: Task,
    key: str,
    title: str,
    columns: Sequence[Column],
    measurements: Iterable[Measurement],
    note: str = "",
    unit: documents.Unit = _SENTENCE,
) -> Table:
    rows = tuple(row(task, measurement, columns, unit=unit) for measurement in measurements)
    return Table(key, title, tuple(columns), rows, note)


def _note(task: Task, measurement: Measurement, unit: documents.Unit) -> str:
    wording = _REMARKS | _REMARKS_OF_TASK.get(task, {})
    item = "article" if task is Task.DOCUMENTS else unit.noun
    counts = {key: counted(measurement.count(key), item) for key in ("fitted", "unpredicted")}
    remarks = (unit.reword(wording[remark]).format(**counts) for remark in measurement.remarks)
    return " ".join(filter(None, [measurement.failure, *remarks]))


def _errors(task: Task, measurement: Measurement) -> ErrorsLink | None:
    if not measurement.predictions_of:
        return None
    standard, level = measurement.scope.get("standard"), measurement.scope.get("level")
    return ErrorsLink(
        task,
        measurement.predictions_of,
        Standard(standard) if standard else None,
        Level(level) if level else None,
    )


_HEADLINES = {Task.SENTENCES: (MACRO_F1, ACCURACY), Task.POLARITY: (ACCURACY, MACRO_F1)}


def sentence_tables(evaluation: Evaluation) -> Iterator[Table]:
    task = evaluation.task
    settings = evaluation.settings
    title = f"{evaluation.unit.noun.title()}s" if "own_labels" in settings else _TITLES[task]
    of = f" ({settings['question']})" if "question" in settings else ""
    main, by_class = _of_level(evaluation, None, (task, "classes"), title + of)
    if task is Task.POLARITY:
        main = published.of_polarity(main)
    elif "own_labels" not in settings:
        main, by_class = published.of_sentences(main), published.of_sentence_classes(by_class)
    yield from (main, by_class)
    within = f"Labels within groups{of}"
    yield from _of_level(evaluation, Level.FINE, ("fine", "fine_classes"), within)
    yield _pruning(evaluation.of(Subject.PRUNING))


def _of_level(
    evaluation: Evaluation, level: Level | None, keys: tuple[str, str], title: str
) -> Iterator[Table]:
    """The headline figures, and those of each class. The task's own level is not named."""
    task, unit = evaluation.task, evaluation.unit
    kind = Kind(str(evaluation.settings.get("kind", Kind.SINGLE)))
    standards, models, by_class = (
        [each for each in evaluation.of(subject) if each.scope.get("level") == level]
        for subject in (Subject.STANDARD, Subject.MODEL, Subject.CLASS)
    )
    columns = (PLAIN_NAME, _STANDARD, count_column(f"{unit.noun}s"), *_HEADLINES[task])
    why = "as off the scale" if kind.is_scale else _WHY_LEFT_OUT[task]
    about = "; ".join(filter(None, (_about(each, unit.noun, why) for each in standards)))
    note = f"{_INTERVALS} Here, {about}." if about else _INTERVALS
    note += f" {ABOUT_SETS}" * (kind == Kind.MULTIPLE)
    yield _table(task, keys[0], title, columns, models, note, unit)
    columns_by_class = _class_columns(PLAIN_NAME, _STANDARD)
    yield _table(task, keys[1], f"{title}, by class", columns_by_class, by_class)


def _about(standard: Measurement, noun: str, why_left_out: str) -> str:
    name = Standard(standard.name).full_name
    if Remark.NOTHING_TO_SCORE in standard.remarks:
        return f"{name} has none to score"
    if same := standard.scope.get("same_as"):
        return f"{name} is the same as {Standard(same).full_name}"
    if left_out := standard.count("left_out"):
        return f"{name} leaves out {counted(left_out, noun)} {why_left_out}"
    return ""


def _pruning(rounds: list[Measurement]) -> Table:
    sets = sorted({key for each in rounds for key in each.figures if key.startswith("set_")})
    columns = (
        PLAIN_NAME,
        Column("round", "round", Unit.COUNT),
        *(Column(key, f"by set {key.removeprefix('set_')}", Unit.COUNT) for key in sets),
        Column("left", "left", Unit.COUNT),
    )
    early = "It stopped before a class fell below half its size."
    rows = tuple(
        Row(
            each.name,
            {**each.figures, PLAIN_NAME.key: _plain_name(Task.SENTENCES, each.name)},
            early * bool(each.count("stopped_early")),
        )
        for each in rounds
    )
    title = "Training sentences that multiple naive Bayes dropped"
    return Table("dropped", title, columns, rows, is_diagnostic=True)


def article_tables(evaluation: Evaluation) -> Iterator[Table]:
    task = evaluation.task
    columns = (PLAIN_NAME, count_column("articles"), MACRO_F1, ACCURACY)
    for types, (key, title) in _TYPES.items():
        scored = evaluation.of(Subject.MODEL, types=types)
        ours = _table(task, key, f"Articles: {title}", columns, scored, _method(evaluation))
        yield published.of_articles(ours)

    by_class = _class_columns(PLAIN_NAME, Column("types", "types", Unit.TEXT))
    rows = tuple(
        row(task, each, by_class, {"types": _TYPES[each.scope["types"]][1]})
        for each in evaluation.of(Subject.CLASS)
    )
    yield Table("classes", "Articles, by class", by_class, rows)


def _method(evaluation: Evaluation) -> str:
    settings = evaluation.settings
    if "articles_per_type" not in settings:  # nothing could be trained
        return ""
    how = f"In {settings['folds']} folds" if "folds" in settings else "On the articles' fixed split"
    return (
        f"{how}, with up to {settings['articles_per_type']:,} of each type. "
        "Intervals are 95%, from a bootstrap over articles."
    )


_COLUMNS = (
    PLAIN_NAME,
    Column("coverage", "coverage", Unit.PERCENT),
    count_column("answers"),
    Column("balanced_accuracy", "balanced accuracy", Unit.PERCENT),
    ACCURACY,
    Column("overall", "with the rest guessed", Unit.PERCENT),
)


def word_tables(evaluation: Evaluation) -> Iterator[Table]:
    source = evaluation.settings.get("word_list", "TextBlob's and VADER's adjectives")
    note = (
        f"Against {source}, without the seeds. The answers of {evaluation.settings['draws']} "
        f"draws of seeds are pooled. {_GUESSED} Intervals are 95%, over words."
    )
    for words in _kinds_of_word(evaluation):
        rows = _rows(evaluation.of(Subject.MODEL, words=words), _COLUMNS)
        key, title = words.replace(" ", "_"), f"Orientation of {words}"
        yield Table(key, title, _COLUMNS, rows, note, caution=published.WHY_WORDS)

    columns = _class_columns(PLAIN_NAME, Column("words", "words", Unit.TEXT))
    rows = _rows(evaluation.of(Subject.CLASS), columns)
    yield Table("classes", "Orientation, by class", columns, rows)


def word_plots(evaluation: Evaluation) -> list[Plot]:
    by_seeds = {
        words: [each for each in evaluation.of(Subject.MODEL, words=words) if each.name != MAJORITY]
        for words in _kinds_of_word(evaluation)
    }
    lines = {
        f"{words}, {name}": tuple(each.value(key) for each in measurements)
        for words, measurements in by_seeds.items()
        for key, name in _LINES.items()
    }
    pairs = tuple(each.scope["pairs"] for each in by_seeds["adjectives"])
    title = "Word orientation by the number of seeds"
    return [Plot(title, "pairs of seeds", "balanced accuracy", pairs, lines, _GUESSED)]


def _kinds_of_word(evaluation: Evaluation) -> list[str]:
    return list(dict.fromkeys(each.scope["words"] for each in evaluation.of(Subject.MODEL)))


def _rows(measurements: Sequence[Measurement], columns: Sequence[Column]) -> tuple[Row, ...]:
    def of_seeds(each: Measurement) -> Row:
        if "pairs" not in each.scope:
            return row(Task.WORDS, each, columns)
        pairs = counted(int(each.scope["pairs"]), "pair")
        return row(Task.WORDS, each, columns, {PLAIN_NAME.key: f"{pairs} of seeds"}, pairs)

    return tuple(map(of_seeds, measurements))
