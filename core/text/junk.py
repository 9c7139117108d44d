"""Telling the sentences worth judging from fragments, captions and a page's furniture."""

import re
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import Protocol, TypeVar

from core.text.languages import ENGLISH
from core.text.scripts import CLOSERS, MARKS, STOPS, UNSPACED

FEWEST_WORDS = 4
MOST_WORDS = 100
LONGEST_CAPTION = 5  # sentences

_WORD = re.compile(r"[^\W\d_]+(?:['’.-][^\W\d_]+)*")
_CLOSED = re.compile(r"""(?<!\.\.)(?<!\. \.)[.?!][\s"'”’)\]]*$""")
_CUT_SHORT = re.compile(r"\b(?:Mrs?|Ms|Dr|Sens?|Reps?|Gov|Gen|Lt|Col|Sgt|Rev|vs?|[DR]-[NSW])\.$")
_REST_OF_A_TIME = re.compile(r"[ECMP][SD]?T\b|GMT\b")
_OPENS_WELL = re.compile(r"""[\s"'“‘`(\[$]*\w""")
_OPENS_IN_LOWER_CASE = re.compile(r"""[\s"'“‘`(\[]*[a-z]+\b""")

# The same for other languages. Two characters of a script without spaces count as a word, or in
# Thai and its neighbours, four.
_ANY_WORD = re.compile(
    rf"[\u0e01-\u17d3](?<=[{UNSPACED}])[{UNSPACED}]{{0,3}}|[{UNSPACED}]{{1,2}}"
    rf"|(?:[^\W\d_{UNSPACED}]|[{MARKS}]|(?<=\w)['’.\u200c-](?=\w))+"
)
_ANY_CLOSED = re.compile(rf"(?<!\.\.)[{STOPS}][\s{CLOSERS}]*$")
_ANY_OPENING = re.compile(rf"[\s{CLOSERS}„‚`(\[$€£¿¡「『（《【—–-]*(\w+)")
_WITHOUT_STOPS = ("th", "lo")
_FEWEST_IN_OTHER_LANGUAGES = 3
"""Many say in three words what English says in five."""

_CAPTION = re.compile(r"hide caption|\b(?:image|photo|slide) \d+ of \d+|\bphotos: ")

# Boilerplate that only its capitals tell from prose, so it is matched in its own case.
_LAYOUT = re.compile(
    r"""
      ^.{0,40}\((?:AP|AFP|CNN\w*|UPI|Reuters|Bloomberg)\)     # a dateline gives the source away
    | ^[A-Z][A-Z. ]{3,}(?:,\ [\w. ]{2,20})?\ ?(?:—|–|--|-\ )
    | (?:\b[A-Z][A-Z'’-]+\b[ ,:]+){5}                         # a link to another story
    | ^(?:Related|Read|Watch|Opinion|Video|Photos?|Also|More|See)(?:\ \w+)?\ ?:
    | ^(?:RELATED|READ|WATCH|OPINION|VIDEO|PHOTOS?|ALSO|MORE|SEE|UPDATE)\b
    | ^By\ [A-Z]\w+\ [A-Z]\w+(?:\.$|,\ [A-Z]|\ and\ [A-Z])
    | ^Advertisement\ [A-Z] | ^Story\ [Hh]ighlights
    | \bJUST\ WATCHED | \bMUST\ WATCH | \ MORE\b
    | \((?:[\w .'-]+/[\w .'/-]*(?:AP|Getty|Reuters|Post|Times|Images)|AP\ Photo[^)]*)\)
    """,
    re.VERBOSE,
)

_FURNITURE = re.compile(
    "|".join(
        [
            r"https?:|\bwww\.|pic\.twitter|\w@\w+\.\w|©|\ball rights reserved| \| ",
            r"\b(?:click|tap) (?:here|the|on the)\b|continue reading|story continues",
            r"^\W*(?:you can )?(?:follow|join|like|find|read) .{0,60}"
            r"(?:twitter|facebook|instagram|flipboard|@)",
            r"^\W*(?:sign up|subscribe|read more|view all)\b|\bsign(?:ing)? up.{0,40}newsletter",
            r"\b(?:your inbox|our (?:\w+ ){0,2}newsletters?|for subscribing|subscribe to\.)",
            r"\byou (?:agree to|will) receive|you may opt.out|\bour privacy policy|not a robot",
            r"invalid email|please (?:re-enter|try again)|your browser|an error has occurred",
            r"\bcontributed (?:to this|reporting|research)|\bis compiled by\b",
            r"^\W*(?:editor['’]s? note|correction)\W*:",
            r"\b(?:this|the following) (?:article|story|column|op-ed|post|piece|essay) "
            r"(?:has been|was|first|originally|appeared|is part|is adapted|misstated)",
            r"\b(?:earlier|previous|a) version of this|(?:views|opinions) expressed",
            r"\bletters to the editor\b|\bany of our articles|\bgetty images|\bmore videos",
            # The procedure of a debate, and ConVote's codes for its speakers.
            r"\bi (?:now )?(?:yield|reserve)\b|\bask unanimous consent|\bxz\d{6}",
            r"\byield (?:\S+ ){1,4}(?:minutes?|seconds) to\b|\byield (?:back|such time)\b",
            r"\bdemand (?:a recorded vote|the yeas)|\bi thank the gentle\w+(?:\W*$|.*yielding)",
            r"\bwill the gentle\w+.{0,30} yield|\bstrike the last word|\bi offer an amendment\W*$",
        ]
    )
)

_IN_POSTS = re.compile(r"(?:https?:|\bwww\.|pic\.twitter)\S*|\|")

_AGENCIES = (
    "AP|AFP|afp|Reuters|rtr|Bloomberg|dpa|dapd|epd|KNA|APA|sda|SDA|ANP|Belga|ANSA|EFE|Lusa|PAP|TT|NTB"
    "|Ritzau|STT|ČTK|MTI|AA|ТАСС|РИА Новости|Интерфакс|رويترز|أ ف ب|연합뉴스|共同|時事"
)
_CREDIT = re.compile(
    rf"""[(（\[【][^()]{{0,20}}(?<![^\W\d])(?:{_AGENCIES})(?!\w)[^()]{{0,20}}[)）\]】]"""
    r"|^[^()]{0,40}\([^()]{2,20}\) ?[—–-]+ |^[A-ZÀ-Þ]{4}[A-ZÀ-Þ. ]* [—–-]+ "  # datelines
    r"|^.{0,30}(?:[日社][电電]|[报報网網][讯訊])"
    r"|^(?:Fotos?|Bild|Beeld|Photos?|Quelle|Bron|Source) ?:"
)
_LONGEST_BYLINE = 8  # words

_BIOGRAPHY = re.compile(
    r"^(?!It |Th[aeio]\w* )(?:[A-Z][\w.'’-]* ){1,4}(?:\(@\w+\) )?(?:is|writes|serves as) "
    r".{0,80}\b(?:columnist|contributor|editor|correspondent|reporter|writer|author|fellow"
    r"|professor|president|director|analyst|host)\b"
    r"|^(?:His|Her) (?:latest|most recent|new|forthcoming) book\b"
)


class _HasText(Protocol):
    @property
    def text(self) -> str: ...


Sentence = TypeVar("Sentence", bound=_HasText)


def worth_judging(sentences: Sequence[Sentence], language: str = ENGLISH) -> list[Sentence]:
    """The sentences of one document that an evaluator can make sense of alone."""
    texts = [sentence.text for sentence in sentences]
    has_capitals = any(text != text.lower() for text in texts)
    if language != ENGLISH:
        whole = _whole_sentences(texts, language, has_capitals)
        return [it for it in compress(sentences, whole) if not is_furniture(it.text)]
    has_stops = any(_CLOSED.search(text) for text in texts)
    in_gallery = _gallery(texts)
    return [
        sentence
        for index, sentence in enumerate(sentences)
        if index not in in_gallery
        and not (index and _CUT_SHORT.search(texts[index - 1]))
        and not _is_fragment(sentence.text, has_capitals, has_stops)
        and not is_furniture(sentence.text)
        and not (_is_in_margin(index, len(texts)) and _BIOGRAPHY.search(sentence.text))
    ]


def worth_judging_alone(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Of a document without one whole sentence: those of a headline or a post."""
    texts = [_IN_POSTS.sub(" ", sentence.text.lower()) for sentence in sentences]
    if any(_FURNITURE.search(text) or _CAPTION.search(text) for text in texts):
        return []
    return list(compress(sentences, (any(map(str.isalnum, text)) for text in texts)))


def is_furniture(text: str) -> bool:
    """Whether it belongs to the page and not to the article, as a byline or a caption does."""
    return bool(_FURNITURE.search(text.lower()) or _LAYOUT.search(text))


def names_the_source(sentence: str, language: str) -> bool:
    """Whether it may tell where a text is from.

    Other languages have no list of phrases, so a byline is known by being short and having no stop.
    """
    if language == ENGLISH:
        return is_furniture(sentence)
    is_short = len(_ANY_WORD.findall(sentence)) <= _LONGEST_BYLINE
    is_byline = is_short and not _ANY_CLOSED.search(sentence.replace(";", "?"))
    return is_byline or bool(_FURNITURE.search(sentence.lower()) or _CREDIT.search(sentence))


def _is_fragment(text: str, has_capitals: bool, has_stops: bool) -> bool:
    """Whether a text is not a whole sentence.

    A transcript may lack capitals or full stops throughout, and their absence then means nothing.
    """
    return bool(
        not FEWEST_WORDS <= len(_WORD.findall(text)) <= MOST_WORDS
        or not _OPENS_WELL.match(text)
        or (has_capitals and _OPENS_IN_LOWER_CASE.match(text))
        or (has_stops and not _CLOSED.search(text))
        or _CUT_SHORT.search(text)
        or _REST_OF_A_TIME.match(text)
        or text.count("(") != text.count(")")
    )


def _whole_sentences(texts: Sequence[str], language: str, has_capitals: bool) -> list[bool]:
    """Whether each is whole, by those rules that hold in any language."""
    closed = [_ANY_CLOSED.search(it.replace(";", "?") if language == "el" else it) for it in texts]
    has_stops = any(closed) and language not in _WITHOUT_STOPS

    def opens_well(text: str) -> bool:
        found = _ANY_OPENING.match(text)
        # Dutch opens with 's, Georgian has no capitals, and Chinese may open with "app".
        is_lower = (
            found and found[1] not in ("s", "t") and all(c.islower() and c < "ა" for c in found[1])
        )
        return bool(found) and not (has_capitals and is_lower)

    return [
        _FEWEST_IN_OTHER_LANGUAGES <= len(_ANY_WORD.findall(text)) <= MOST_WORDS
        and opens_well(text)
        and (bool(is_closed) or not has_stops)
        and text.count("(") == text.count(")")
        for text, is_closed in zip(texts, closed, strict=True)
    ]


def _gallery(texts: Sequence[str]) -> set[int]:
    """The indexes of a photo gallery's sentences.

    A caption's later sentences read as prose, and are known by lying between two captions.
    """
    captions = [index for index, text in enumerate(texts) if _CAPTION.search(text.lower())]
    runs = (range(a, b) for a, b in pairwise(captions) if b - a <= LONGEST_CAPTION)
    return set(captions).union(*runs)


def _is_in_margin(index: int, count: int) -> bool:
    """Whether a sentence is at the start or end of a long article, where bylines stand."""
    return count > 12 and (index < 2 or index >= count - 4)
