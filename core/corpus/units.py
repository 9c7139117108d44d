"""A study's unit and its language. Both are quick to look up."""

from core.corpus.documents import Unit as Unit
from core.study.file import Study
from core.text.languages import ENGLISH

UNIT = "unit"
CHOSEN_LANGUAGE = "language"
DETECTED_LANGUAGE = "detected_language"
"""That of the study's first documents, which stands until the user chooses one."""


def unit_of(study: Study) -> Unit:
    return Unit(study.setting(UNIT, Unit.SENTENCE))


def study_language(study: Study) -> str:
    """The code of the language of each document that has no `language` column."""
    return study.setting(CHOSEN_LANGUAGE) or study.setting(DETECTED_LANGUAGE, ENGLISH)
