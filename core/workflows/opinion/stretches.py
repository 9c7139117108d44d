"""A study's sentences in the forms that the classifiers read: texts, cues, tags or vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.opinion.cues import Measures, measure
from core.opinion.scan import unpacked
from core.opinion.starter import wording
from core.opinion.training_data import TaggedSentence
from core.opinion.vectors import Embedder, Vectors
from core.records.errors import Refusal
from core.records.progress import Progress
from core.study import learned, training
from core.study.file import Study
from core.study.vectors import add_vectors, load_vectors
from core.text.tagging import tag

EMBEDDED_AT_ONCE = 512
"""A few seconds' work, which is the most that stopping can lose."""


@dataclass(frozen=True)
class StudyStretch:
    study: Study
    ids: Sequence[int]
    """In ascending order."""
    progress: Progress

    def texts(self) -> Sequence[str]:
        return list(training.texts_by_id(self.study, self.ids).values())

    def cues(self) -> Measures:
        return measure([sentence.tagged for sentence in self.sentences()], wording())

    def sentences(self) -> Sequence[TaggedSentence]:
        return load_tagged(self.study, self.ids)

    def vectors(self, embedder: Embedder) -> Vectors:
        return stored_vectors(self.study, embedder, self.ids, self.progress)


@dataclass(frozen=True)
class MeasuredStretch(StudyStretch):
    """One whose cues were measured when the corpus was read."""

    cues_run: int
    first: int

    def cues(self) -> Measures:
        cues = learned.load_cues(self.study, self.cues_run, self.first)
        if cues is None:
            raise Refusal("Another run of the models has just ended. Try again.")
        return unpacked(cues)


def stored_vectors(
    study: Study, embedder: Embedder, ids: Sequence[int], progress: Progress
) -> Vectors:
    """The sentences' vectors. Any that the study lacks are computed and stored."""
    found = load_vectors(study, embedder.edition, ids)
    lacking = [id for id in ids if id not in found]
    for start in range(0, len(lacking), EMBEDDED_AT_ONCE):

        def report(stage: str, done: int, _: int, start: int = start) -> None:
            progress(stage, start + done, len(lacking))

        texts = training.texts_by_id(study, lacking[start : start + EMBEDDED_AT_ONCE])
        vectors = embedder.embed(list(texts.values()), report)
        new = {id: vector.tobytes() for id, vector in zip(texts, vectors, strict=True)}
        add_vectors(study, embedder.edition, new)
        found |= new
    return np.frombuffer(b"".join(found[id] for id in ids), np.int8).reshape(-1, embedder.width)


def load_tagged(study: Study, ids: Iterable[int]) -> list[TaggedSentence]:
    return [
        TaggedSentence(id, document_id, tag(text), topic)
        for id, document_id, text, topic in training.sentences_with_topics(study, ids)
    ]
