"""How an adjudicator settled a sentence."""

from dataclasses import dataclass

from core.records.labels import Label


@dataclass(frozen=True, slots=True)
class Ruling:
    label: Label
    needs_another_look: bool = False
    """A judgment has arrived or changed since. The ruling stands until it is made again."""
