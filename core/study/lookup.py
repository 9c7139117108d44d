"""Finding many sentences or articles at once, by the ids that exports show or by their text."""

import json
from collections.abc import Iterable, Iterator

from core.study.file import Study


def sentences_with_keys(study: Study, keys: Iterable[str]) -> dict[str, tuple[int, str]]:
    """The id and the text of each that is there."""
    parts = [key.rpartition(":") for key in keys]
    rows = study.rows(
        """SELECT d.key || ':' || s.position, s.id, s.text FROM json_each(?) wanted
           CROSS JOIN documents d ON d.key = json_extract(wanted.value, '$[0]')
           CROSS JOIN sentences s
                ON s.document_id = d.id AND s.position = json_extract(wanted.value, '$[2]')""",
        [json.dumps([part for part in parts if part[1]])],
    )
    return {key: (id, text) for key, id, text in rows}


def articles_with_keys(study: Study, keys: Iterable[str]) -> dict[str, tuple[int, str]]:
    rows = study.rows(
        """SELECT key, id, text FROM documents
           WHERE key IN (SELECT value FROM json_each(?)) AND +kind = 'article'""",
        [json.dumps(list(keys))],
    )
    return {key: (id, text) for key, id, text in rows}


def every_sentence(study: Study) -> Iterator[tuple[int, str]]:
    return study.stream("SELECT id, text FROM sentences")


def every_article(study: Study) -> Iterator[tuple[int, str]]:
    return study.stream("SELECT id, text FROM documents WHERE +kind = 'article'")
