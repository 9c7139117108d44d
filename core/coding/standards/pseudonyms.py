"""Taking evaluators' names out of what is published."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace

from core.coding.agreement.figures import Agreement
from core.coding.store.evaluators import evaluator_names, names_ever_had
from core.study.file import Study

_ROLES = {"annotator", "assistant", "coder", "evaluator", "judge", "rater", "student", "worker"}
"""Words that may be part of a name, as in `Coder 2`, and identify nobody."""
_LETTER = r"[^\W\d_]"
_SOMEONE = "someone"


def without_names(text: str, pseudonyms: Mapping[str, str]) -> str:
    """Replace each name in a text, and each word of a name, in any letter case.

    Names such as `A` or `2` stay, since they identify nobody and usually mean something else.
    """
    codes: dict[str, str] = {}
    for name, code in pseudonyms.items():
        for word in set(re.findall(f"{_LETTER}{{3,}}", name.casefold())) - _ROLES:
            codes[word] = code if codes.get(word, code) == code else _SOMEONE
    telling = [name for name in pseudonyms if re.search(f"{_LETTER}{{2}}", name)]
    codes |= {name.casefold(): pseudonyms[name] for name in telling}
    if not codes:
        return text
    # Case-folding respells some letters, such as ß, so the names are also sought as written.
    written = {part for name in telling for part in (name, *name.split())}
    sought = {*codes, *(part for part in written if part.casefold() in codes)}
    any_name = "|".join(map(re.escape, sorted(sought, key=len, reverse=True)))
    return re.sub(
        f"(?<!{_LETTER})(?:{any_name})(?!{_LETTER})",
        lambda found: codes.get(found[0].casefold(), _SOMEONE),
        text,
        flags=re.IGNORECASE,
    )


def under_pseudonyms(agreement: Agreement, pseudonyms: Mapping[str, str]) -> Agreement:
    """The same figures, sorted by pseudonym, since the old order would tell who is who."""
    evaluators = (replace(it, evaluator=pseudonyms[it.evaluator]) for it in agreement.evaluators)
    pairs = []
    for pair in agreement.pairs:
        one, other = sorted(pseudonyms[name] for name in pair.evaluators)
        pairs.append(replace(pair, evaluators=(one, other)))
    return replace(
        agreement,
        evaluators=tuple(sorted(evaluators, key=lambda it: it.evaluator)),
        pairs=tuple(sorted(pairs, key=lambda it: it.evaluators)),
    )


def pseudonyms_of(study: Study) -> dict[str, str]:
    """Each evaluator's pseudonym, by their present and former names. It never changes."""
    ids = names_ever_had(study) | {name: id for id, name in evaluator_names(study).items()}
    digests = {name: hashlib.sha256(f"{study.uid}:{id}".encode()) for name, id in ids.items()}
    return {name: f"E-{digest.hexdigest()[:6]}" for name, digest in digests.items()}
