"""A document with its predictions marked, and a sentence among its neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.coding.codebook.questions import Question
from core.coding.store.codebook import load_question
from core.corpus.slices import ListedDocument, Slice
from core.corpus.store import columns, search
from core.corpus.store.documents import documents_by_key
from core.corpus.store.slices import sought_in
from core.corpus.store.traits import stories
from core.models.review.view import ListedSentence
from core.models.runs import MAIN_MODEL, ModelChoice, Task
from core.models.store import sentence_rows
from core.models.store.predictions import chosen_run
from core.models.store.runs import current_run
from core.study.file import Study


@dataclass(frozen=True, slots=True)
class OpenDocument:
    description: ListedDocument
    other_columns: Mapping[str, str]
    text: str
    sentences: Sequence[ListedSentence]
    question: Question
    model: str
    """Whose predictions the sentences have. Empty before any model has run."""
    original: ListedDocument | None
    """The article that it is a reprint of."""
    matches: Mapping[int, Sequence[tuple[int, int]]]
    """Where the matching words lie in each matching sentence, by its id."""


def open_document(study: Study, id: int, chosen: Slice) -> OpenDocument | None:
    """A document with its sentences and matches, or None if it has since been removed."""
    for description in columns.listed_documents(study, [id]):
        article = documents_by_key(study, [description.key])[description.key]
        sought = sought_in(chosen)
        matches = search.matched_spans(study, sought, id) if sought else {}
        run = current_run(study, Task.SENTENCES)
        original = columns.listed_documents(study, list({stories(study, [id])[id]} - {id}))
        return OpenDocument(
            description,
            article.extra,
            article.text,
            sentence_rows.document_sentences(study, id, run),
            load_question(study),
            run.model.name if run else "",
            next(iter(original), None),
            matches,
        )
    return None


def document_sentences(study: Study, document_id: int) -> list[ListedSentence]:
    """A document's sentences in order, with their predicted and corrected labels."""
    return sentence_rows.document_sentences(study, document_id, chosen_run(study, MAIN_MODEL))


def context(
    study: Study, sentence_id: int, reach: int, model: ModelChoice = MAIN_MODEL
) -> list[ListedSentence]:
    run = chosen_run(study, MAIN_MODEL if model.of_articles else model)
    return sentence_rows.sentences_around(study, sentence_id, reach, run)
