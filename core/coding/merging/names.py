"""What a name suggests. That can only lead to a question: it never drops or joins anything."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files

from core.base.wording import spelling
from core.coding.rounds.protocol import name_key

_MODEL = re.compile(
    r"pred(?:s|icted|ictions?)?|models?|classifier|auto(?:matic|mated)?|machine|llm|bot|clf|yhat"
    r"|system|baseline|bayes|svm|xgb(?:oost)?|logreg|lstm|vader|textblob|setfit|fasttext|encoder"
    r"|transformer|(?:fine)?tuned|shot|(?:zero|few)shot|instruct|(?:distil)?bert|(?:ro|de)berta|(?:chat)?gpt|openai"
    r"|claude|sonnet|opus|haiku|gemini|gemma|llama|mi[sx]tral|qwen|deepseek|grok|kimi|phi|flan"
)
_AGREED = re.compile(
    r"gold|majority|adjudicated|consensus|aggregated?|agg|mace|mv|truth|resolved|agree(?:ment|d)?"
    r"|expected|reference|true|correct|reconciled|resolution|mode|modal|plurality"
)
_DESCRIPTION = re.compile(
    r"index|row|unnamed|column|id|source|topic|title|date|type|split|url|round|batch|outlet|medium"
    r"|publisher|newspaper|author|speaker|party|country|year|month|genre|section|language"
)
_REMARK = re.compile(
    r"notes?|comments?|remarks?|reasons?|rationale|certainty|confidence|seconds|time(?:stamp)?"
    r"|duration"
)
_ROLE = re.compile(
    "coder|rater|annotator|evaluator|judge|worker|expert|human|student|researcher|labell?er"
    "|observer|reviewer|[ck]odierer|codeur|codificador"
)
_VERSION_MARK = re.compile(
    r"\(\d+\)|(?<![^\W_])(?:\d{4}[-_.]?\d\d[-_.]?\d\d|v\d+|version ?\d+|copy(?: of)?(?: \d+)?|kopie"
    r"|copie|draft|final|old|new|latest|corrected|revised|updated|fixed|edited|done|complete[d]?"
    r"|backup|(?:batch|part) ?\d+)(?![^\W_])"
    r"|^[^-]*\d[^-]*-(?=\D)"  # a dataset in Prodigy's `part1-ann`
)
_NOBODYS = re.compile(
    r"|admin|all|annotations?|answers|codes|coding|data|export|judge?ments|label(?:s|l?ed)?|output"
    r"|ratings|responses|results?|sentences|(?:sheet|book|untitled) ?\d*"
)
_WORD = re.compile(r"[^\W_]+")
_CAMEL_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_ADDRESS_OR_WORKER_ID = re.compile(r"\S+@\S+\.\w+|A[A-Z\d]{11,20}|[\da-f-]{24,}")


def suggests_a_model(name: str) -> bool:
    return _has_word(name, _MODEL) or bool(re.search(r"^o[1-9](?:$|-)|BERT|\bAI\b", name))


def suggests_agreed_labels(name: str) -> bool:
    return _has_word(name, _AGREED) or spelling(name).removesuffix("label") == "final"


def suggests_a_description(name: str) -> bool:
    """Whether a column seems to describe a text or a judgment, as `outlet` and `Ann note` do."""
    return _has_word(name, _DESCRIPTION) or suggests_a_remark(name)


def suggests_a_remark(name: str) -> bool:
    return _has_word(name, _REMARK)


def suggests_an_id(name: str) -> bool:
    return _has_word(name, re.compile("id|nr|case"))


def suggests_a_role(name: str) -> bool:
    return bool(_ROLE.search(spelling(name)))


def not_plainly_people(columns: Sequence[str]) -> list[str]:
    """Those that are not named as `Ann`, `Bob K.`, `coder 2`, `B` and an email address are.

    Any other word may be a question's, even a surname, as in a column for each candidate. A word
    that all the columns have says nothing, so `tone_Ann` and `tone_Bob` are people's.
    """

    def words(name: str) -> set[str]:
        bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
        return set(map(str.casefold, _CAMEL_WORD.findall(bare)))

    common = set.intersection(*map(words, columns)) if columns[1:] else set()

    def is_a_persons(name: str) -> bool:
        telling = {it for it in words(name) if _ROLE.fullmatch(it) or it in _given_names()}
        return bool(telling) and all(len(it) == 1 for it in words(name) - telling - common)

    unsure = (it for it in columns if not re.fullmatch("[A-Za-z]", it))
    return [it for it in unsure if not (_ADDRESS_OR_WORKER_ID.fullmatch(it) or is_a_persons(it))]


@cache
def _given_names() -> set[str]:
    """Common ones, but none that may head a question, as Joy, Hope, Max and Jordan may."""
    return set(files("resources").joinpath("given-names.txt").read_text("utf-8").split())


def _has_word(name: str, words: re.Pattern[str]) -> bool:
    found = () if _ADDRESS_OR_WORKER_ID.fullmatch(name) else _CAMEL_WORD.findall(name)
    return any(words.fullmatch(word.lower()) for word in found)


def beside_numbered(names: Iterable[str]) -> list[str]:
    """The few names that break a series such as `coder1`, `coder2`, and name no person's role."""
    stems = {name: re.sub(r"\d+", "#", spelling(name)) for name in names}
    numbered = Counter(stem for stem in stems.values() if "#" in stem)
    for series, length in numbered.most_common(1):
        if 2 * length > len(stems):
            return [n for n, stem in stems.items() if stem != series and not _ROLE.search(stem)]
    return []


def likeness(name: str) -> str:
    """What `Ann Lee`, `Lee_Ann`, `Ann Lee draft` and pandas's `Ann Lee.1` have in common."""
    return " ".join(sorted(_bare_words(name), key=lambda it: it * it.isalpha())) or name_key(name)


def _bare_words(name: str) -> list[str]:
    key = name_key(name)
    once = key if _ROLE.fullmatch(key[:-2]) else re.sub(r"(?<=\D)\.\d$|(?<=_\d)\.\d$", "", key)
    return _WORD.findall(_VERSION_MARK.sub(" ", once))


def is_nobodys(name: str) -> bool:
    """Whether anyone might have called their file this, as with `labels` or `export (1)`."""
    return bool(_NOBODYS.fullmatch(" ".join(_bare_words(name))))


def is_local(account: str) -> bool:
    """Whether every installation of a tool has such an account, as with user 1 or `admin`."""
    return account.isdigit() or account.casefold() == "admin"


def mentioned(text: str, names: Mapping[str, int]) -> set[int]:
    """Those whose name is among the words of a file's name, a session's or an email address."""
    words = _spaced(text.partition("@")[0] if "@" in text and text not in names else text)
    found = {_spaced(name): id for name, id in names.items() if _spaced(name) in words}
    return {
        id
        for name, id in found.items()
        if any(map(str.isalpha, name)) and not any(name in other != name for other in found)
    }


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(name_key(text)))} "
