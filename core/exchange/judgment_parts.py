"""A file's rows, grouped by source and evaluator, and turned into versions of their work."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from core.exchange.judgment_columns import holds_predictions, is_exported_judgment, is_summary
from core.exchange.judgment_files import JudgmentFile
from core.exchange.judgment_rows import JudgmentRow, Naming, ReadingOptions, Source
from core.records.answers import Answer
from core.records.errors import Refusal
from core.records.versions import TimedAnswer, Timing, Version
from core.records.wording import spelling


@dataclass(frozen=True, eq=False)
class Part:
    """The rows of one source that bear one name."""

    file: JudgmentFile
    source: Source
    name: str
    naming: Naming
    rows: list[JudgmentRow]

    @property
    def account(self) -> str:
        return self.name if self.naming is Naming.ACCOUNT else ""

    @property
    def holds_agreed_labels(self) -> bool:
        """Whether it is a standard: one that Aisle exported, or a file with a name like `gold`."""
        first = self.rows[0]
        is_so_named = self.naming is Naming.FILE and is_summary(self.name) and not first.has_token
        return first.is_gold or (is_so_named and spelling(self.name) != "final")

    def seems_a_model(self, options: ReadingOptions) -> bool:
        """The user's word counts first, then the file's, and only then the look of the name."""
        first = self.rows[0]
        named = map(spelling, (options.evaluator or "", *options.evaluator_columns))
        if spelling(self.name) in named or is_exported_judgment(first.origin):
            return False
        if first.is_model is not None:
            return first.is_model
        return self.naming is not Naming.ACCOUNT and holds_predictions(self.name)


def parts_of(file: JudgmentFile) -> list[Part]:
    """A file's parts, in the order of its rows, which decides the order of the evaluators."""
    grouped = defaultdict(list)
    for row in file.rows:
        grouped[row.source, row.evaluator].append(row)
    return [
        Part(file, source, name, rows[0].naming, rows) for (source, name), rows in grouped.items()
    ]


def check_are_independent(parts: Sequence[Part]) -> None:
    """Refuse a standard beside a team's judgments. One evaluator may be compared with it."""
    for standard in (it for it in parts if it.holds_agreed_labels and it.naming is Naming.FILE):
        items = {row.item for row in standard.rows}
        others = (it for it in parts if not it.holds_agreed_labels)
        team = [it for it in others if any(row.label and row.item in items for row in it.rows)]
        if len(team) > 1:
            raise not_independent(standard)


def not_independent(standard: Part) -> Refusal:
    return Refusal(
        f"{standard.source.name} seems to be a gold standard, and its sentences have evaluators "
        "too, so it would inflate their agreement. Leave the file out, or if it should count as "
        "one more evaluator, merge it alone under a name.",
        hint="Use --evaluator NAME.",
    )


def version_of(
    part: Part,
    evaluator_id: int,
    rows: Iterable[tuple[int, JudgmentRow]],
    labels: Mapping[str, str],
) -> Version:
    """One evaluator's answers, from rows paired with their sentences' ids.

    A row whose label is not in `labels` is left out.
    """
    answer_of = cache(Answer)  # most rows are alike
    answers: dict[int, Answer] = {}
    steps: dict[int, list[TimedAnswer]] = {}
    begun: dict[int, str] = {}
    blanks = set()
    is_timed = part.source.timing is not Timing.NONE
    for id, row in rows:
        label = labels.get(row.label)
        if label is None and row.label:
            continue
        answer = answer_of(label, row.is_flagged, row.note, row.seconds)
        if is_timed and row.made_at:
            steps.setdefault(id, []).append(TimedAnswer(answer, row.made_at))
            if row.begun_at is not None:
                begun[id] = min(row.begun_at, begun.get(id, row.begun_at))
            answers[id] = answer
        elif not is_timed and (label or row.is_flagged or (row.note and id not in answers)):
            answers[id] = answer  # an empty cell says nothing
        if not (is_timed or row.is_given):
            blanks.add(id)
    for id, time in begun.items():
        steps[id].insert(0, TimedAnswer(Answer(), time))
    source, unanswered = part.source, frozenset(blanks)
    return Version(
        evaluator_id, source.name, source.timing, answers, steps, part.account, unanswered
    )
