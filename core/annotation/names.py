"""What the name of a file or of an account says about whose work it is."""

import re
from collections.abc import Iterable, Mapping

from core.records.rounds import name_key
from core.records.versions import Version

_WORD = re.compile(r"[^\W_]+")
_SURNAME_FIRST = re.compile(r"^([^,\d]+?) ?, ?([^,\d]+)$")
_VERSION_MARK = re.compile(
    r"\(\d+\)|\d{4}[-_.]?\d\d[-_.]?\d\d|(?<![^\W_])(?:v\d+|version ?\d+|copy(?: of)?(?: \d+)?|kopie"
    r"|copie|draft|final|old|new|latest|corrected|revised|updated|fixed|edited|done|complete[d]?"
    r"|backup)(?![^\W_])"
)
_NOBODYS = re.compile(
    r"|admin|all|annotations?|answers|codes|coding|data|export|judge?ments|label(?:s|l?ed)?|output"
    r"|ratings|responses|results?|sentences|(?:sheet|book|untitled) ?\d*"
)


def person_key(name: str) -> str:
    """What `Ann Lee` and `Lee, Ann` have in common."""
    return _SURNAME_FIRST.sub(r"\2 \1", name_key(name))


def without_version(stem: str) -> str:
    """What `Ann`, `Ann draft` and `Copy of Ann (2)` have in common."""
    key = name_key(stem)
    return " ".join(_WORD.findall(person_key(_VERSION_MARK.sub(" ", key)))) or key


def is_named_after(stem: str, name: str) -> bool:
    """Whether a file has this evaluator's name, which may have lost its comma, as in `Lee_Ann`."""
    return without_version(stem) in (without_version(name), without_version(name.replace(",", " ")))


def is_nobodys(stem: str) -> bool:
    """Whether anyone might have called their file this, as with `labels` or `export (1)`."""
    return bool(_NOBODYS.fullmatch(without_version(stem)))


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


def holder_of_account(version: Version, earlier: Iterable[Version]) -> tuple[int | None, set[int]]:
    """Of those who had the same local account: whose answers these continue, and who it is not.

    Two people who each installed the tool are both user 1. They are told apart by having begun
    their answers to the same sentences at different moments.
    """
    others = set()
    for other in earlier:
        if other.account == version.account:
            shared = version.steps.keys() & other.steps.keys()
            if any(version.steps[id][0].made_at == other.steps[id][0].made_at for id in shared):
                return other.evaluator_id, set()
            if shared:
                others.add(other.evaluator_id)
    return None, others


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(name_key(text)))} "
