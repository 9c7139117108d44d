"""Working out which sentences or articles the rows of a table of predictions are about."""

from collections import defaultdict
from collections.abc import Sequence

from core.corpus.input_tables import InputRow
from core.records.answers import wording_key
from core.records.models import Task
from core.records.progress import Progress
from core.study import lookup
from core.study.file import Study

_BY_KEY = {Task.SENTENCES: lookup.sentences_with_keys, Task.DOCUMENTS: lookup.articles_with_keys}
_EVERY = {Task.SENTENCES: lookup.every_sentence, Task.DOCUMENTS: lookup.every_article}
_BETWEEN_REPORTS = 20_000


def match_rows(
    study: Study, task: Task, rows: Sequence[InputRow], progress: Progress
) -> list[tuple[int, ...]]:
    """The ids that each row is about. A text that occurs several times is about each of them.

    An id counts only if the row's text, where it has one, is that id's: a table's own numbers
    could be taken for the study's.
    """
    by_key = _BY_KEY[task](study, (row["id"] for row in rows))
    found: list[tuple[int, ...]] = []
    by_wording = defaultdict(list)
    for place, row in enumerate(rows):
        id, text = by_key.get(row["id"], (None, ""))
        if id and (row["text"] in ("", text) or wording_key(row["text"]) == wording_key(text)):
            found.append((id,))
            continue
        found.append(())
        if row["text"]:
            by_wording[wording_key(row["text"])].append(place)

    for done, (id, text) in enumerate(_EVERY[task](study) if by_wording else ()):
        if done % _BETWEEN_REPORTS == 0:
            progress("Matching texts", done, 0)
        for place in by_wording.get(wording_key(text), ()):
            found[place] += (id,)
    return found
