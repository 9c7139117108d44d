"""Languages: their codes and names, and which one some texts seem to be in."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, TypeVar

from core.base.errors import Refusal

T = TypeVar("T")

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
MOST_SAMPLED = 300
"""In texts."""

_RIGHT_TO_LEFT = frozenset("ar ary arz ckb dv fa hbo he ks lrc mzn ps sd sdh syr ug ur yi".split())  # noqa: SIM905
_CODE = re.compile(r"([a-z]{2,3})(?:[-_](?:[a-z]{2}|[a-z]{4}|\d{3}))*")
_NOT_LANGUAGES = ("und", "mul", "zxx", "na")  # R writes NA in an empty cell
_NAMED_IN = ("de", "es", "fr", "it", "nl", "pt")
"""News databases name a language in that of the user's account."""
_VARIETIES = {"ary": "ar", "arz": "ar", "wuu": "zh", "yue": "zh", "hbo": "he", "grc": "el"}
"""The detector often takes the standard language for one of these."""

# Common in English, and rare in other languages.
_ENGLISH_WORDS = frozenset(
    """the and of that with this it from have has had not are were be been they their he she his
    you which who would should said at by or but its our what there about than i'm it's""".split()  # noqa: SIM905
)
_WORD = re.compile(r"\w*[^\W\d_][\w'’]*")
_ADDRESS = re.compile(r"\S*(?:[/@#_]|\.\w)\S*", re.ASCII)
_NO_LANGUAGE = "zxx"
_ENGLISH_KIN = (ENGLISH, "pcm", _NO_LANGUAGE)


def is_right_to_left(language: str) -> bool:
    return language in _RIGHT_TO_LEFT


@lru_cache(maxsize=1_000)
def language_code(typed: str) -> str | None:
    """`nl` for `NL`, `nl-BE`, `nld`, `Dutch` or `Nederlands`. None if it names no language."""
    name = typed.partition(";")[0].strip().casefold()  # Nexis writes "GERMAN; DEUTSCH"
    if name in ("", ENGLISH, "english"):  # most studies need not load the names
        return ENGLISH if name else None
    from babel.core import get_global

    code = ""
    if found := _CODE.fullmatch(name):
        code = get_global("language_aliases").get(found[1], found[1]).partition("_")[0]
    if code not in _names():
        code = _codes_by_name(ENGLISH).get(name) or _codes_by_other_names().get(name, "")
    return code if code and code not in _NOT_LANGUAGES else None


def language_in(columns: Mapping[str, str]) -> str | None:
    """The code of the language that a document's own column names."""
    cells = (cell for name, cell in columns.items() if name.lower() in ("language", "lang"))
    return next(filter(None, map(language_code, cells)), None)


def chosen_language(typed: str) -> str:
    if code := language_code(typed):
        return code
    raise Refusal(
        f"“{typed}” is not a language that Aisle knows. Give a name or a code, such as Dutch or nl."
    )


def language_name(code: str) -> str:
    return "English" if code == ENGLISH else _names().get(code, f"“{code}”")


def common_languages() -> dict[str, str]:
    """The name of each language that has a code of two letters, in the order of the names."""
    codes = (code for code in _names() if len(code) == 2 and language_code(code) == code)
    return {code: language_name(code) for code in sorted(codes, key=language_name)}


@cache
def _names(written_in: str = ENGLISH) -> Any:
    from babel import Locale

    return Locale(written_in).languages


@cache
def _codes_by_name(written_in: str) -> dict[str, str]:
    names = _names(written_in).items()
    return {name.casefold(): code.partition("_")[0] for code, name in names}


@cache
def _codes_by_other_names() -> dict[str, str]:
    from babel.localedata import exists

    own = {_names(it).get(it, it).casefold(): it for it in common_languages() if exists(it)}
    return {name: code for it in _NAMED_IN for name, code in _codes_by_name(it).items()} | own


def evenly_sampled(items: Sequence[T]) -> Sequence[T]:
    """As many as it takes to tell their language."""
    return items[:: len(items) // MOST_SAMPLED + 1]


def detected_languages(texts: Sequence[str]) -> Counter[str]:
    """How many of a sample of the texts seem to be in each language.

    Short texts are judged several at a time, since one headline says too little.
    """
    found: Counter[str] = Counter()
    waiting: list[str] = []
    sample = evenly_sampled(texts)
    for number, text in enumerate(sample, 1):
        waiting.append(text)
        if sum(map(len, waiting)) >= 2 * SAMPLE_CHARACTERS or (number == len(sample) and not found):
            language = language_of(" ".join(waiting))
            found[_VARIETIES.get(language, language)] += len(waiting)
            waiting = []
    return found


def language_of(text: str) -> str:
    """A code such as `en` or `de`. It is English unless there is good evidence of another."""
    sample = _sample(text)
    # This settles nearly every English article without loading the model, which takes a second.
    if _has_english_words(sample) or _has_english_words(text):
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
