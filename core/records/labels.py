"""The built-in models' vocabulary, and the two levels at which labels are compared."""

from enum import StrEnum


class Coarse(StrEnum):
    FACT = "fact"
    OPINION = "opinion"
    UNCERTAIN = "uncertain"


class Meaning(StrEnum):
    """What a built-in model can say of a sentence. A codebook's `means` refers to these."""

    FACT = "fact"
    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"
    MIXED = "mixed"
    UNDETERMINED = "undetermined"
    UNCERTAIN = "uncertain"

    @property
    def coarse(self) -> Coarse:
        if self is Meaning.FACT:
            return Coarse.FACT
        return Coarse.UNCERTAIN if self is Meaning.UNCERTAIN else Coarse.OPINION


def parse_meaning(value: str) -> Meaning | Coarse:
    """Read a label's `means`, which is a `Meaning` or the coarse class `opinion`."""
    return Coarse.OPINION if value == Coarse.OPINION else Meaning(value)


class Level(StrEnum):
    FINE = "fine"
    COARSE = "coarse"
