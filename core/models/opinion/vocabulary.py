"""Closed classes of English words: those that tell opinion from report, and those that must not."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words(
    "not n't no never none nothing nobody nowhere neither nor cannot without hardly scarcely"
)
CONTRASTS = _words(
    "but yet however although though despite instead nevertheless nonetheless whereas rather still"
)

WORD_LISTS = {
    "obligation": _words("should must ought need needs deserve deserves let"),
    "hypothetical modals": _words("would could might may 'd can ca"),
    "the future": _words("will 'll wo shall"),
    "I and me": _words("i me my mine myself"),
    "we and us": _words("we our ours ourselves"),
    "you": _words("you your yours yourself yourselves"),
    "he and she": _words("he him his she her hers himself herself"),
    "it and they": _words("it its itself they them their theirs themselves"),
    "reporting verbs": _words(
        """said says told tells according reported reports announced added stated noted wrote
        asked explained confirmed testified declined replied responded described acknowledged
        estimated warned argued claimed denied saying spokesman spokeswoman spokesperson"""
    ),
    "negation": NEGATIONS,
    "contrast": CONTRASTS,
    "cause": _words("because therefore thus hence so consequently means why"),
    "condition": _words("if unless whether otherwise suppose imagine"),
    "hedges": _words(
        """perhaps maybe probably possibly likely unlikely seem seems seemed seemingly appear
        appears apparently arguably presumably supposedly somewhat somehow"""
    ),
    "stance adverbs": _words(
        """clearly obviously certainly surely indeed actually really simply frankly truly merely
        unfortunately fortunately sadly hopefully ironically rightly wrongly naturally plainly
        undoubtedly course essentially basically precisely exactly inevitably unsurprisingly"""
    ),
    "degree": _words(
        """very too quite extremely utterly totally completely entirely absolutely deeply highly
        far much enough even just only little such almost increasingly"""
    ),
    "universals": _words(
        "all every everyone everybody everything always ever any anyone anybody anything whatever"
    ),
    "is and are": _words("is are am be 're 'm"),
    "was and were": _words("was were had"),
    "demonstratives": _words("this these those that"),
    "question words": _words("what how why who where when"),
    "dates": _words(
        """monday tuesday wednesday thursday friday saturday sunday january february march april
        june july august september october november december yesterday week month
        last earlier ago a.m. p.m."""
    ),
    "amounts": _words("$ £ € % percent million billion trillion thousand hundred dozen"),
    "question marks": _words("?"),
    "exclamation marks": _words("!"),
    "dashes": _words("— – -- -"),
    "brackets": _words("( ["),
    "colons and semicolons": _words(": ;"),
    "commas": _words(","),
}

TAG_LISTS = {
    "adjectives": _words("JJ"),
    "adverbs": _words("RB"),
    "names": _words("NNP NNPS"),
    "numbers": _words("CD"),
    "past tense": _words("VBD"),
    "present tense": _words("VBZ VBP"),
    "base verbs": _words("VB"),
    "comparatives": _words("JJR JJS RBR RBS"),
    "participles": _words("VBN VBG"),
    "prepositions": _words("IN"),
}

ENDINGS = {
    "words in -ism, -ity or -ness": ("ism", "isms", "ist", "ists", "ity", "ness"),
    "words in -ful, -ous or -less": ("ful", "ous", "less", "able", "ible", "ish"),
    "words in -ly": ("ly",),
}

OPENING_CONJUNCTIONS = _words("and but or so yet nor")

_GROUPS = """
    woman women man men girl boy lady ladies gentleman gentlemen female male feminine masculine
    mother father wife wives husband widow feminist
    gay lesbian bisexual homosexual heterosexual straight queer transgender transsexual trans
    nonbinary cisgender lgbt lgbtq same-sex
    black white brown coloured colored negro caucasian asian african latino latina hispanic arab
    indian native indigenous aboriginal gypsy roma racial ethnic tribal minority minorities
    american british english scottish welsh irish french german spanish italian greek polish
    swedish danish turkish kurdish russian chinese japanese korean mexican israeli palestinian
    european western eastern african-american
    christian catholic protestant evangelical baptist methodist mormon jew jewish muslim islamic
    hindu sikh buddhist atheist agnostic religious secular orthodox
    immigrant migrant refugee foreign foreigner alien undocumented
    young younger old older elderly aged teenage teenager youth child children millennial
    disabled blind deaf autistic handicapped homeless unemployed working-class middle-class
    liberal conservative progressive democrat democratic republican socialist communist
    capitalist libertarian leftist left-wing right-wing
"""
GROUP_NAMES = frozenset(word + plural for word in _GROUPS.split() for plural in ("", "s"))
"""Words for people by sex, sexuality, race, nation, faith, origin, age, ability, class or party.

Naming a group is no opinion, though the sentiment lexicons score "gay", "black" and "young".
"""
