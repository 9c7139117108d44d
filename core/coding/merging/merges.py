"""All that the researcher can say about a merge, and what it did or needs them to choose."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.base.errors import Ambiguity, Said
from core.base.wording import counted, listed, shortened
from core.coding.codebook.questions import Codebook, Question
from core.coding.merging.names import is_local, is_nobodys
from core.coding.merging.rows import ReadingOptions
from core.coding.merging.versions import Slot
from core.coding.rounds.protocol import name_key
from core.tables.mapping import Settings, option

THE_STUDY = "the study"
"""Among a conflict's options: keep what the study has."""

LONGEST_QUOTE = 600
"""Of an item's text in a message."""

_SHOWN_DIFFERENCES = 10


@dataclass(frozen=True)
class MergeSettings(Settings):
    reading: ReadingOptions = field(default_factory=ReadingOptions)
    digits_are_keys: bool = option("keys", False)
    """In Aisle's own packets and sheets they always are."""
    replaces: bool = option("replace", False)
    """Whether these files count wherever they conflict with the study."""
    has_shared_account: bool = option("shared-account", False)
    """Whether the evaluators of several blocks worked under one account of another tool."""
    people: tuple[str, ...] = option("person", ())
    """New names that are confirmed as people's."""
    models: tuple[str, ...] = option("model", ())
    """New names whose labels are predictions."""
    counting: tuple[str, ...] = option("counts", ())
    """The files, or `THE_STUDY`, that count in a conflict. The first comes first.

    After a conflict's question and a space, one of them counts in that conflict alone.
    """

    def reading_for(self, codebook: Codebook, team: Iterable[str] = ()) -> ReadingOptions:
        spoken_of = map(name_key, (*self.people, *self.models, *self.reading.names))
        return replace(self.reading, codebook=codebook, team={*team, *spoken_of})

    @property
    def mapping(self) -> list[Said]:
        """What was said about columns, names and labels, and so holds for like files."""
        reading = self.reading
        lasting = {
            theirs: ours
            for theirs, ours in reading.names.items()
            if not (" in " in theirs or is_local(theirs) or is_nobodys(theirs))
        }
        paired = {"column": reading.columns, "name": lasting, "map": reading.values}
        return [
            *((option, f"{a}={b}") for option, said in paired.items() for a, b in said.items()),
            *(("evaluator-column", name) for name in reading.evaluator_columns),
            *(("model", name) for name in self.models),
            *[("blank", reading.blank)] * bool(reading.blank),
            *[("keys", "")] * self.digits_are_keys,
        ]


@dataclass(frozen=True, slots=True)
class Difference:
    """A sentence on which the sides of a conflict differ."""

    text: str
    verdicts: tuple[str, ...]
    """What each of the conflict's options says, in words. It is empty where a side says nothing."""


@dataclass(frozen=True)
class Conflict:
    """Versions of someone's work that differ, of which the files can't say which counts."""

    asks: str
    """Also the key under which a choice is given, so the same files always give the same text."""
    options: tuple[str, ...]
    chosen: str | None
    """None until the researcher chooses. The merge is refused until then."""
    differences: tuple[Difference, ...]

    def lines(self) -> list[str]:
        """The question, and the first sentences on which the sides differ."""
        lines = [self.asks]
        for difference in self.differences[:_SHOWN_DIFFERENCES]:
            said = zip(difference.verdicts, self.options, strict=True)
            verdicts = ", ".join(f"{it} in {side}" for it, side in said if it)
            lines.append(f"  {verdicts}: {shortened(difference.text, LONGEST_QUOTE)}")
        if more := len(self.differences[_SHOWN_DIFFERENCES:]):
            lines.append(f"  And {more:,} more.")
        return lines


@dataclass(frozen=True, slots=True)
class ForeignLabel:
    """A label in the files that the codebook does not know, or knows only as a key."""

    question: Question
    typed: str
    count: int
    place: str
    """Where it first stands."""
    key_of: str | None
    """The label that it is the key for, if any."""
    is_mapped: bool

    def map_key(self, codebook: Codebook) -> str:
        """What stands for it in `TableMapping.values`."""
        return f"{self.question.name}:{self.typed}" if len(codebook) > 1 else self.typed


@dataclass(frozen=True, slots=True)
class Change:
    """A stored label that a merge replaces."""

    evaluator: str
    text: str
    before: str
    after: str
    question: str


@dataclass
class MergedFile:
    path: Path
    evaluators: list[str] = field(default_factory=list)
    new: int = 0
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    older: int = 0
    """Answers that were passed over, because another version counts."""
    missing: int = 0
    """Sentences of these evaluators' blocks that still have no answer."""

    @property
    def summary(self) -> str:
        counts = {
            "changed": len(self.changes),
            "already in the study": self.unchanged,
            "set aside": self.older,
            "not yet judged": self.missing,
        }
        others = (f"{count:,} {kind}" for kind, count in counts.items() if count)
        return ", ".join([f"{self.new:,} new", *others])


@dataclass
class Merged:
    number: int
    """In the study's history."""
    files: Sequence[MergedFile]
    codebook: Codebook
    read: str = ""
    """Whose answers the files were taken to hold, to what, which the user is told first."""
    added_sentences: int = 0
    missing: int = 0
    """Of all the files' blocks, once all were merged."""
    notes: list[str] = field(default_factory=list)
    new_evaluators: list[str] = field(default_factory=list)
    predictions: dict[str, dict[Slot, str]] = field(default_factory=dict)
    """The labels of each model that the files hold."""
    conflicts: list[Conflict] = field(default_factory=list)
    """All conflicts, open or settled."""
    foreign_labels: list[ForeignLabel] = field(default_factory=list)
    questions: list[Ambiguity] = field(default_factory=list)
    """Whose work some part is. The merge is refused while there are any."""

    @property
    def new(self) -> int:
        return sum(file.new for file in self.files)

    @property
    def changed(self) -> int:
        return sum(len(file.changes) for file in self.files)

    @property
    def open_conflicts(self) -> list[Conflict]:
        return [conflict for conflict in self.conflicts if conflict.chosen is None]

    @property
    def unknown_labels(self) -> list[ForeignLabel]:
        return [label for label in self.foreign_labels if not label.is_mapped]

    @property
    def heading(self) -> str:
        return (
            f"{counted(self.new, 'new judgment')}, {self.changed:,} changed, "
            f"{self.missing:,} not yet judged."
        )

    @property
    def lines(self) -> list[str]:
        """What each file brought, with each change."""
        lines = []
        for file in self.files:
            who = listed(file.evaluators) or "no judgments"
            lines.append(f"{file.path} ({who}): {file.summary}.")
            for change in file.changes:
                question = self.codebook.require(change.question)
                before = self.codebook.answer_in_words(question, change.before)
                after, text = (
                    question.short_name(change.after),
                    shortened(change.text, LONGEST_QUOTE),
                )
                lines.append(f"  {change.evaluator}, {before} to {after}: {text}")
        if self.new_evaluators:
            lines.append(f"New to the study: {listed(self.new_evaluators)}.")
        if self.added_sentences:
            lines.append(
                f"Added {counted(self.added_sentences, self.codebook.noun)} that the study lacked."
            )
        return lines
