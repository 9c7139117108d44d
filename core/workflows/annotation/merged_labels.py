"""Putting the labels of returned files into the codebook's words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.exchange.judgment_rows import LEAVE_OUT, Naming, is_key, label_key
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.records.merges import ForeignLabel
from core.records.wording import counted, listed
from core.study.blocks import block_owners
from core.study.file import Study
from core.workflows.annotation.matching import MatchedPart
from core.workflows.annotation.merge_settings import MergeSettings


class MergedLabelReader:
    """Maps typed labels to the codebook's, and counts those that it does not know."""

    def __init__(self, study: Study, codebook: Codebook, settings: MergeSettings) -> None:
        self._study = study
        self._codebook = codebook
        self._digits_are_keys = settings.digits_are_keys
        self._is_one_persons = settings.reading.evaluator is not None
        self._mapped = {
            label_key(theirs): self._target(ours) for theirs, ours in settings.labels.items()
        }
        self._foreign: dict[str, ForeignLabel] = {}
        self._left_out: Counter[str] = Counter()

    @property
    def foreign(self) -> list[ForeignLabel]:
        return list(self._foreign.values())

    @property
    def notes(self) -> list[str]:
        return [
            f"{source}: left out {counted(count, 'label')}, as asked."
            for source, count in self._left_out.items()
        ]

    def labels_of(self, matched: MatchedPart) -> dict[str, str]:
        """For each label as it was typed, the codebook's. Unknown ones are missing."""
        labels = {}
        for typed, count in Counter([row.label for row in matched.rows if row.label]).items():
            key, ours = label_key(typed), self._codebook.parse(typed)
            is_foreign = ours is None or (
                is_key(typed, self._codebook) and not self._has_keys(matched)
            )
            if is_foreign:
                if key not in self._foreign:
                    place = next(row.place for row in matched.rows if row.label == typed)
                    self._foreign[key] = ForeignLabel(typed, 0, place, ours, key in self._mapped)
                known = self._foreign[key]
                self._foreign[key] = replace(known, count=known.count + count)
            label = self._mapped.get(key, None if is_foreign else ours)
            if label:
                labels[typed] = label
            elif label == "":
                self._left_out[matched.part.source.name] += count
        return labels

    def _has_keys(self, matched: MatchedPart) -> bool:
        """Whether a part's digits are the labels' keys, as in a block, and not ratings.

        A block's sheet that has lost its ids is known by its sentences.
        """
        if self._digits_are_keys or matched.owners:
            return True
        part = matched.part
        may_be_a_sheet = part.naming is Naming.FILE or self._is_one_persons
        return may_be_a_sheet and bool(block_owners(self._study, matched.sentence_ids))

    def _target(self, name: str) -> str:
        label = "" if name == LEAVE_OUT else self._codebook.parse(name)
        if label is None:
            known = self._codebook.in_words
            raise Refusal(f"“{name}” is not one of the study's labels, which are {known}.")
        return label


def refuse_labels(unknown: Sequence[ForeignLabel], codebook: Codebook) -> Refusal:
    """The refusal for unknown labels. It names first those that are not even keys."""
    first, *rest = sorted(unknown, key=lambda label: label.key_of is not None)
    others = listed(f"“{label.typed[:40]}”" for label in rest)
    are_keys = any(label.key_of for label in unknown)
    return Refusal(
        f"{first.place}, has the unknown label “{first.typed[:40]}”"
        + (f", and other rows have {others}. " if others else ". ")
        + f"The labels are {codebook.in_words}. Nothing was merged.",
        hint=f'Correct it, or say what it means, as in --map "{first.typed[:40]}=LABEL".'
        + (" If the digits are the labels' keys, add --keys." if are_keys else ""),
    )
