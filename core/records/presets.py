"""The codebooks that come with Aisle."""

from core.records.codebook import Codebook, Label
from core.records.labels import Coarse, Meaning

_FACT = Label(
    "fact",
    "Fact",
    "1",
    "says something that could be checked, true or not",
    ("The council voted 7 to 2 on Monday.",),
    means=Meaning.FACT,
)

DEFAULT_CODEBOOK = Codebook(
    (
        _FACT,
        Label(
            "positive",
            "Positive opinion",
            "2",
            "praises, welcomes or recommends",
            ("The new clinic is a bargain for taxpayers.",),
            group="opinion",
            means=Meaning.POSITIVE,
            short_name="Positive",
        ),
        Label(
            "negative",
            "Negative opinion",
            "3",
            "blames, warns or objects",
            ("The plan would be a costly mistake.",),
            group="opinion",
            means=Meaning.NEGATIVE,
            short_name="Negative",
        ),
        Label(
            "neutral",
            "Neutral opinion",
            "4",
            "interprets or speculates, neither for nor against",
            ("The vote probably says more about age than party.",),
            group="opinion",
            means=Meaning.NEUTRAL,
            short_name="Neutral",
        ),
        Label(
            "mixed",
            "Both positive and negative opinions",
            "5",
            "praises and blames",
            ("It is a bold idea, badly carried out.",),
            group="opinion",
            means=Meaning.MIXED,
            short_name="Both",
        ),
        Label(
            "undetermined",
            "Opinion, orientation unclear",
            "6",
            "takes a side, but you can't tell which",
            ("Well, that is one way to run a city.",),
            group="opinion",
            means=Meaning.UNDETERMINED,
            short_name="Unclear",
        ),
        Label(
            "uncertain",
            "Uncertain",
            "7",
            "leaves you unable to tell fact from opinion",
            ("That changed everything at the port.",),
            means=Meaning.UNCERTAIN,
        ),
    )
)
"""The seven labels of Yu and Hatzivassiloglou (2003)."""

FACT_OR_OPINION = Codebook(
    (
        _FACT,
        Label(
            "opinion",
            "Opinion",
            "2",
            "praises, blames, recommends, interprets or speculates",
            ("The plan would be a costly mistake.",),
            means=Coarse.OPINION,
        ),
    )
)

PRESETS = {"default": DEFAULT_CODEBOOK, "fact-opinion": FACT_OR_OPINION}
