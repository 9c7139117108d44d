"""The language of a document, which is English unless there is good evidence of another."""

import re
from functools import cache
from typing import Any

ENGLISH = "en"

SAMPLE_CHARACTERS = 200
"""How much is sampled from each of a document's start, middle and end."""
FEWEST_BYTES = 14
"""The least lower-case text to judge alone: three or four words, or five Chinese characters."""
LEAST_ODDS = 100
"""How many times likelier than English another language must be."""
LEAST_ODDS_WITHOUT_NAMES = 10
"""The same, for the lower-case words of a text that is foreign as a whole."""
SHARE_OF_ENGLISH_WORDS = 0.1

# Common in English, and rare in other languages.
_ENGLISH_WORDS = frozenset(
    """the and of that with this it from have has had not are were be been they their he she his
    you which who would should said at by or but its our what there about than i'm it's""".split()  # noqa: SIM905
)
_ENGLISH_NAMES = re.compile(r"en([-_]\w+)?|eng|english", re.IGNORECASE)
_WORD = re.compile(r"\w*[^\W\d_][\w'’]*")
_ADDRESS = re.compile(r"\S*(?:[/@#_]|\.\w)\S*", re.ASCII)
_NO_LANGUAGE = "zxx"
_ENGLISH_KIN = (ENGLISH, "pcm", _NO_LANGUAGE)


def language_of(text: str, declared: str = "") -> str:
    """A code such as `en` or `de`. A document that is `declared` to be English is English."""
    sample = _sample(text)
    # This settles nearly every English article without loading the model, which takes a second.
    if _has_english_words(sample) or _has_english_words(text) or _ENGLISH_NAMES.fullmatch(declared):
        return ENGLISH
    words = _WORD.findall(_ADDRESS.sub(" ", sample))
    # Names and web addresses look foreign in any language.
    lower_case = [word for word in words if not word[0].isupper()]
    without_names = " ".join(lower_case)
    if len(without_names.encode()) >= FEWEST_BYTES and (found := _foreign(without_names)):
        return found
    # A short text has too few such words, so its first word and any German nouns must count too.
    is_mostly_names = not lower_case or 2 * len(lower_case) < len(words)
    if is_mostly_names or not _foreign(without_names, LEAST_ODDS_WITHOUT_NAMES):
        return ENGLISH
    return _foreign(" ".join(dict.fromkeys(map(str.lower, words)))) or ENGLISH


def _foreign(text: str, least_odds: float = LEAST_ODDS) -> str | None:
    """The text's likeliest language, if that is this many times likelier than English."""
    ranking = _identifier().rank(text)
    language, chance = ranking[0]
    english = sum(chance for code, chance in ranking if code in _ENGLISH_KIN)
    return str(language) if chance > least_odds * english else None


def _has_english_words(text: str) -> bool:
    words = text.lower().split()
    return sum(map(_ENGLISH_WORDS.__contains__, words)) >= SHARE_OF_ENGLISH_WORDS * len(words)


def _sample(text: str) -> str:
    if len(text) <= 3 * SAMPLE_CHARACTERS:
        return text
    starts = (0, (len(text) - SAMPLE_CHARACTERS) // 2, len(text) - SAMPLE_CHARACTERS)
    return " ".join(text[start : start + SAMPLE_CHARACTERS] for start in starts)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
