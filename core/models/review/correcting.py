"""Correcting, noting and tagging sentences, with undo. Each step is committed when it returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from core.base.errors import Refusal
from core.base.undo_stack import UndoStack
from core.base.wording import counted
from core.coding.standards.gold import JudgedSentence
from core.coding.standards.settling import judged_sentence
from core.coding.store.codebook import load_question
from core.corpus.units import unit_of
from core.models.review.view import ListedSentence, Remarks
from core.models.runs import MAIN_MODEL
from core.models.store import corrections
from core.models.store.corrections import tag_counts as tag_counts
from core.models.store.predictions import chosen_run, predicted_labels
from core.models.store.sentence_rows import listed_sentences
from core.study.file import Study

MOST_TAGGED_AT_ONCE = 10_000


@dataclass(frozen=True, slots=True)
class RemarksEdit:
    name: str
    before: Mapping[int, Remarks]
    after: Mapping[int, Remarks]
    """By sentence, for those that it changed."""

    @property
    def sentence_id(self) -> int:
        return next(iter(self.after))


class Reviewer:
    def __init__(self, study: Study) -> None:
        self._study = study
        self.model = MAIN_MODEL
        """Whose predictions are in view."""
        self._edits = UndoStack[RemarksEdit](
            lambda edit: self._write(edit.before, edit.after),
            lambda edit: self._write(edit.after, edit.before),
        )

    def correct(self, sentence_id: int, label: str | None) -> bool:
        """Correct a sentence, or withdraw its correction with None.

        A confirmed prediction trains too.

        Return whether the label is news to the models, which already learn from the judgments.
        """
        if label is not None:
            label = load_question(self._study).require(label)
        self._edit("correction", [sentence_id], lambda it: replace(it, correction=label))
        return _lesson(judged_sentence(self._study, sentence_id), label) is not None

    def set_note(self, sentence_id: int, note: str) -> None:
        self._edit("note", [sentence_id], lambda it: replace(it, note=note.strip()))

    def shared_tags(self, ids: Sequence[int]) -> tuple[str, ...]:
        """The tags that every one of these sentences has."""
        first, *others = (set(remarks.tags) for remarks in self._remarks(ids).values())
        return tuple(sorted(first.intersection(*others)))

    def set_shared_tags(self, ids: Sequence[int], typed: str) -> None:
        """Replace the tags that these sentences share. Each keeps its other ones.

        Commas separate the tags. `Quote` and `quote ` are one tag, spelt as it was first.
        """
        spellings = {tag.casefold(): tag for tag in tag_counts(self._study)}
        names = filter(None, (" ".join(name.split()) for name in typed.split(",")))
        new = {spellings.setdefault(name.casefold(), name) for name in names}
        old = set(self.shared_tags(ids))
        name = "tags" if len(ids) == 1 else f"tags of {counted(len(ids), self._noun)}"
        self._edit(name, ids, lambda it: replace(it, tags=tuple(sorted(set(it.tags) - old | new))))

    def undo(self) -> RemarksEdit | None:
        return self._edits.undo() if self._edits.done else None

    def redo(self) -> RemarksEdit | None:
        return self._edits.redo() if self._edits.undone else None

    def sentence(self, sentence_id: int) -> ListedSentence:
        return self._sentences([sentence_id])[sentence_id]

    @property
    def _noun(self) -> str:
        return unit_of(self._study).noun

    def _sentences(self, ids: Sequence[int]) -> dict[int, ListedSentence]:
        if len(ids) > MOST_TAGGED_AT_ONCE:
            raise Refusal(f"At most {MOST_TAGGED_AT_ONCE:,} {self._noun}s can be tagged at once.")
        found = listed_sentences(self._study, ids, chosen_run(self._study, MAIN_MODEL))
        if not found:
            raise Refusal(
                f"That {self._noun} awaits a judgment. Review it once its round is closed."
            )
        return found

    def _remarks(self, ids: Sequence[int]) -> dict[int, Remarks]:
        return {id: sentence.remarks for id, sentence in self._sentences(ids).items()}

    def _edit(self, name: str, ids: Sequence[int], change: Callable[[Remarks], Remarks]) -> None:
        before = {id: old for id, old in self._remarks(ids).items() if change(old) != old}
        if before:
            after = {id: change(old) for id, old in before.items()}
            self._edits.push(RemarksEdit(name, before, after))

    def _write(self, before: Mapping[int, Remarks], after: Mapping[int, Remarks]) -> None:
        """Write only what differs, since a correction makes runs stale and a note must not."""
        with self._study.transaction():
            for id, new in after.items():
                old = before[id]
                if new.correction != old.correction:
                    self._write_correction(id, old.correction, new.correction)
                if new.note != old.note:
                    corrections.set_note(self._study, id, new.note)
                if new.tags != old.tags:
                    corrections.set_tags(self._study, id, new.tags)

    def _write_correction(self, id: int, old: str | None, new: str | None) -> None:
        run, judged = chosen_run(self._study, self.model), judged_sentence(self._study, id)
        predicted = predicted_labels(self._study, run, [id]) if run else {}
        teaches = _lesson(judged, old) != _lesson(judged, new)
        corrections.add_correction(self._study, id, new, predicted.get(id), teaches)


def _lesson(judged: JudgedSentence | None, correction: str | None) -> str | None:
    """What a correction adds to the judgments."""
    return None if judged and judged.has_label(correction) else correction
