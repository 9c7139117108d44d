"""Correcting, noting and tagging sentences, with undo. Each step is committed when it returns."""

from dataclasses import dataclass, replace

from core.records.errors import Refusal
from core.records.labels import Label
from core.records.review import ListedSentence, Remarks
from core.records.views import Classifier
from core.study import corrections
from core.study.file import Study
from core.study.sentence_rows import listed_sentences


@dataclass(frozen=True, slots=True)
class Edit:
    name: str
    sentence_id: int
    before: Remarks
    after: Remarks


class Reviewer:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._done: list[Edit] = []
        self._undone: list[Edit] = []

    def correct(self, sentence_id: int, label: Label | None) -> None:
        """None withdraws the correction. The predicted label confirms it, and trains as well."""
        before = self.sentence(sentence_id).remarks
        self._make(Edit("correction", sentence_id, before, replace(before, correction=label)))

    def set_note(self, sentence_id: int, note: str) -> None:
        before = self.sentence(sentence_id).remarks
        self._make(Edit("note", sentence_id, before, replace(before, note=note.strip())))

    def set_tags(self, sentence_id: int, typed: str) -> None:
        """Commas part the tags. `Quote` and `quote ` are one tag, spelt as it was first."""
        spellings = {tag.casefold(): tag for tag in tag_counts(self._study)}
        names = filter(None, (" ".join(name.split()) for name in typed.split(",")))
        tags = sorted({spellings.setdefault(name.casefold(), name) for name in names})
        before = self.sentence(sentence_id).remarks
        self._make(Edit("tags", sentence_id, before, replace(before, tags=tuple(tags))))

    def undo(self) -> Edit | None:
        if not self._done:
            return None
        edit = self._done[-1]
        self._write(edit.sentence_id, edit.after, edit.before)
        self._undone.append(self._done.pop())
        return edit

    def redo(self) -> Edit | None:
        if not self._undone:
            return None
        edit = self._undone[-1]
        self._write(edit.sentence_id, edit.before, edit.after)
        self._done.append(self._undone.pop())
        return edit

    def sentence(self, sentence_id: int) -> ListedSentence:
        found = listed_sentences(self._study, [sentence_id], Classifier())
        if not found:
            raise Refusal("That sentence awaits a judgment. Review it once its round is closed.")
        return found[sentence_id]

    def _make(self, edit: Edit) -> None:
        if edit.after != edit.before:
            self._write(edit.sentence_id, edit.before, edit.after)
            self._done.append(edit)
            self._undone.clear()

    def _write(self, sentence_id: int, old: Remarks, new: Remarks) -> None:
        """Only what differs: a correction makes the predictions stale, and a note must not."""
        if new.correction != old.correction:
            corrections.add_correction(self._study, sentence_id, new.correction)
        if new.note != old.note:
            corrections.set_note(self._study, sentence_id, new.note)
        if new.tags != old.tags:
            corrections.set_tags(self._study, sentence_id, new.tags)


def tag_counts(study: Study) -> dict[str, int]:
    return corrections.tag_counts(study)
