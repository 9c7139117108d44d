"""The debates that a built-in model can read. It knows only the words that it learns from."""

from collections import Counter
from collections.abc import Sequence

from core.records.debates import RecordedDebate
from core.records.documents import ENGLISH
from core.study.file import Study
from core.study.traits import debate_languages


def in_main_language(study: Study, recorded: Sequence[RecordedDebate]) -> list[RecordedDebate]:
    """Those in the language of most debates with votes, which in a tie is English."""
    languages = debate_languages(study)
    taught = Counter(languages.get(it.debate.key, ENGLISH) for it in recorded if it.answers.votes)
    main = max([ENGLISH, *taught], key=taught.__getitem__)
    return [it for it in recorded if languages.get(it.debate.key, ENGLISH) == main]
