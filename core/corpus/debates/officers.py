"""Names in a transcript that stand for no member: officers of the House, and groups."""

import re

from core.corpus.debates.words import folded_words, without_brackets
from core.records.import_results import Omission

_OFFICER = re.compile(
    r"((the|an|mr|madame?|acting|deputy|vice|temporary|first|second|third|assistant|guest|lord"
    r"|reading|legislative|bill|senior|house|senate) )*"
    r"(speaker|chair(man|woman|person)?|president|presiding officer|clerk|moderator|chaplain"
    r"|chief justice|recorder|ser[gj]eant ?at ?arms|parliamentarian|doorkeeper|black rod|convener"
    r"|llywydd|(leas ?)?(ch?eann comhairle|ch?athaoirleach))"
    r"( pro tem(pore)?| of (committees|ways and means|the (house|senate))| in the chair)?"
)
_GROUP = re.compile(
    r"(.* )?(members|senators|deputies|councillors|delegates|voices|noble lords|mps)( rose)?"
    r"|(an?|another|unidentified|unknown) ((right|hon|honourable|government|opposition) )*"
    r"(member|senator|deputy|councillor|delegate|voice|noble lord|noble baroness|speaker)"
    r"|(the )?audience|all|several|multiple speakers|unidentified|unknown"
)


def why_no_speaker(typed: str) -> Omission | None:
    words = " ".join(folded_words(without_brackets(typed)))
    if _OFFICER.fullmatch(words):
        return Omission.CHAIR
    return Omission.GROUP if _GROUP.fullmatch(words) else None
