"""A row's label and probabilities, in the study's own words."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from core.corpus.input_tables import InputRow
from core.exchange.judgment_rows import LEAVE_OUT
from core.exchange.prediction_tables import PredictionTable, is_gap, label_in_heading, probability
from core.records.codebook import Codebook, Fate, FormerLabel, Label
from core.records.documents import ArticleType
from core.records.errors import Refusal
from core.records.labels import Coarse, Level
from core.records.opinions import Prediction
from core.records.wording import folded, listed, tally

_FEWEST_TO_TELL = 2

ARTICLE_CLASSES = Codebook(
    (Label(Coarse.FACT, "Fact", "1"), Label(Coarse.OPINION, "Opinion", "2")),
    former=tuple(FormerLabel(kind, Fate.MERGED, kind.coarse) for kind in ArticleType),
)
"""Articles are scored against their types, whatever the study's codebook."""


class LabelReader:
    def __init__(
        self, table: PredictionTable, codebook: Codebook, renamed: Mapping[str, str]
    ) -> None:
        self._table = table
        self._codebook = codebook
        self._renamed = {folded(theirs): self._target(ours) for theirs, ours in renamed.items()}
        self.typed = Counter(row["label"] for row in table.rows if row["label"])
        self.meanings = {
            typed: self._parse(typed) or (LEAVE_OUT if is_gap(typed) else None)
            for typed in self.typed
        }
        """None for a label that is unknown."""
        self.probability_columns = {
            heading: label
            for heading in table.others
            if (label := self._parse(label_in_heading(heading))) not in (None, LEAVE_OUT) and label
        }
        confidences = (table.columns.get(name) for name in ("confidence", "probability", "score"))
        self.confidence_column = next(filter(None, confidences), "")

    def check(self) -> None:
        table = self._table
        if "label" not in table.columns and not self.probability_columns:
            raise Refusal(
                f"{table.name} has no column called label, and no probability for each label. "
                f"It has {listed(table.header, most=12)}. Say which column holds the model's "
                "labels, or name each column of probabilities after its label.",
                hint="Add --column label=NAME, or for each probability --map COLUMN=LABEL.",
            )
        if any(typed.startswith(("{", "[")) and not it for typed, it in self.meanings.items()):
            raise Refusal(
                f"{table.name} has lists or objects in “{table.columns['label']}”. Save the "
                "model's label by itself, in a column or a key called label."
            )
        if unknown := Counter({it: n for it, n in self.typed.items() if not self.meanings[it]}):
            raise Refusal(
                f"{table.name} has unknown labels: {tally(unknown)}. The labels are "
                f"{self._known()}. Say what each means.",
                hint=f'Add --map "{next(iter(unknown))[:40]}=LABEL".',
            )

    def check_label_is_likeliest(self) -> None:
        """Refuse a row whose label is not its likeliest.

        Probabilities are often added to a test set, whose `label` is the truth.
        """
        for row in self._table.rows if self.probability_columns and self.typed else ():
            label, chances = self.meanings.get(row["label"]), self._probabilities(row)
            if label in chances and chances[label] < max(chances.values()):
                column = self._table.columns["label"]
                raise Refusal(
                    f"{row.place}, has {label} in “{column}”, but another label is likelier. If "
                    "that column is the truth, leave it out. If it is the model's, choose it as "
                    "the column of labels.",
                    hint=f"Add --column label=- or --column label={column}.",
                )

    def read(self, row: InputRow) -> tuple[Prediction, dict[str, float]] | None:
        """A row's prediction and probabilities, or None if it has no prediction."""
        chances = self._probabilities(row)
        label = self.meanings.get(row["label"]) or max(chances, key=chances.__getitem__, default="")
        if label in ("", LEAVE_OUT):
            return None
        confidence = probability(row, self.confidence_column) if self.confidence_column else None
        if confidence is not None and self._confidence_is_of_one_label:
            confidence = max(confidence, 1 - confidence)
        return Prediction(label, chances.get(label) if confidence is None else confidence), chances

    @cached_property
    def _confidence_is_of_one_label(self) -> bool:
        """Whether it is a two-way model's probability of one label, and so low for the other."""
        numbers = defaultdict(list)
        for row in self._table.rows:
            label = self.meanings.get(row["label"])
            number = probability(row, self.confidence_column)
            if label not in (None, LEAVE_OUT) and number is not None:
                numbers[label].append(number)
        if len(numbers) != 2:
            return False
        low, high = sorted(numbers.values(), key=min)
        return len(low) >= _FEWEST_TO_TELL and max(low) <= 0.5 <= min(high)

    def _probabilities(self, row: InputRow) -> dict[str, float]:
        chances: dict[str, float] = {}
        for heading, label in self.probability_columns.items():
            if (chance := probability(row, heading)) is not None:
                chances[label] = chances.get(label, 0) + chance
        if len(chances) == len(self.probability_columns) == 1:
            [(label, chance)] = chances.items()
            return self._with_its_opposite(label, chance, has_label=bool(row["label"]))
        total = max(sum(chances.values()), 1)  # one classifier for each label gives more than 1
        return {label: chance / total for label, chance in chances.items()}

    def _with_its_opposite(self, label: str, chance: float, has_label: bool) -> dict[str, float]:
        for level in Level:
            classes = self._codebook.classes(level)
            others = [
                each
                for each in classes
                if each != label and self._codebook.meaning(each) != Coarse.UNCERTAIN
            ]
            if label in classes and len(others) == 1:
                return {label: chance, others[0]: 1 - chance}
        if has_label:
            return {}
        raise Refusal(
            f"{self._table.name} has a probability for {label} alone, which does not say what "
            "the model predicts instead. Add a column called label, or one for each label."
        )

    def _parse(self, typed: str) -> str | None:
        """The label that is meant. A model's 1 numbers one of its classes, and is never a key."""
        plain = folded(typed).removesuffix(".0")
        if renamed := self._renamed.get(folded(typed)) or self._renamed.get(plain):
            return renamed
        label = self._codebook.parse(typed)
        is_key = any(plain == folded(each.key) != folded(each.label) for each in self._codebook)
        return None if is_key and folded(label or "") != plain else label

    def _target(self, ours: str) -> str:
        label = LEAVE_OUT if ours == LEAVE_OUT else self._codebook.parse(ours)
        if label is None:
            raise Refusal(f"“{ours}” is none of the labels, which are {self._known()}.")
        return label

    def _known(self) -> str:
        return listed([*self._codebook.classes(Level.FINE), *self._codebook.groups], most=30)
