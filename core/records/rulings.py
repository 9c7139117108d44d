"""How an adjudicator settled a sentence."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Ruling:
    label: str
    needs_another_look: bool = False
    """A judgment has arrived or changed since. The ruling stands until it is made again."""
    reason: str = ""
