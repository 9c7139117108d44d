"""Labelling speakers: whom to offer next, and storing, undoing and withdrawing their labels."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.wording import counted
from core.corpus.store.traits import debate_languages
from core.debates.debate import SpeakerKey, Stage, Stance, debate_name
from core.debates.store import graphs, labels
from core.debates.store.debates import corpus_of_each, load_details
from core.debates.store.labels import standing_labels as standing_labels
from core.debates.store.labels import voted_corpora as voted_corpora
from core.debates.store.labels import without_question as without_question
from core.study.file import Study
from core.text.languages import ENGLISH

with on_first_use():
    from core.debates.stance import cut, settling


@dataclass(frozen=True)
class SpeakerToLabel:
    """All that the researcher sees. It has no party, vote or prediction."""

    debate: str
    question: str
    name: str
    speeches: tuple[str, ...]
    language: str


def speaker_to_label(study: Study, key: SpeakerKey) -> SpeakerToLabel:
    debate, speaker = key
    details, transcript = load_details(study, debate), graphs.transcript(study, debate)
    turns = (it for it in transcript.turns if it.speaker == speaker)
    return SpeakerToLabel(
        debate_name(debate, details.title),
        details.motion,
        transcript.name(speaker),
        tuple(it.text for it in turns if it.stage is Stage.CLASSIFIED),
        debate_languages(study).get(debate, ENGLISH),
    )


def label_speaker(study: Study, key: SpeakerKey, stance: Stance, is_held_out: bool = False) -> int:
    """Store a label, fix its speaker in the cut unless it is held out, and return its id."""
    with study.transaction():
        if not is_held_out:
            check_can_teach(study, key)
        id = labels.add_label(study, key, stance, is_held_out=is_held_out)
        cut_again(study, [key[0]])
    return id


def check_can_teach(study: Study, key: SpeakerKey) -> None:
    debate, speaker = key
    if debate in without_question(study):
        raise Refusal("This business has no motion to take sides on. State its question first.")
    if speaker not in labels.words_spoken(study, debate):
        raise Refusal("The model reads no speech of this speaker's, so they can't be labelled.")
    if key in labels.ever_held_out(study):
        raise Refusal("This speaker is held out to check the accuracy, and so can't teach.")


def undo_label(study: Study, id: int, key: SpeakerKey) -> None:
    """Take back a label as if it had never been given, so that any earlier one counts again."""
    with study.transaction():
        labels.delete_label(study, id, key)
        cut_again(study, [key[0]])


def withdraw_labels(study: Study, debate: str, speaker: str | None = None) -> str:
    """Withdraw one speaker's label, or all in a debate, and say what was done.

    Checks stay, unless they answered an earlier wording of the question.
    """
    with study.transaction():
        chosen = {
            who: label.is_held_out
            for (its, who), label in standing_labels(study).items()
            if its == debate and speaker in (None, who)
        }
        checks = {who for who, is_held_out in chosen.items() if is_held_out}
        final = checks.difference(labels.under_earlier_wording(study, debate))
        if speaker in final:
            raise Refusal(
                "This label is a check, and is final. You may have seen the prediction since, so "
                "another would not be blind."
            )
        for who in sorted(chosen.keys() - final):
            labels.add_label(study, (debate, who), None, is_held_out=who in checks)
        cut_again(study, [debate])
    said = [f"Withdrew {counted(len(chosen) - len(final), 'label')}."]
    if final:
        said.append(f"Kept {counted(len(final), 'check')}, since checks are final.")
    if checks - final:
        said.append(
            f"That includes {counted(len(checks - final), 'check')}. The corpus's later checks "
            "count again once you have checked those speakers under the new question."
        )
    return " ".join(said)


def about_rewording(study: Study, debate: str, before: str) -> str:
    """A warning if the question is no longer `before`, and labels of another one still stand."""
    count = len(labels.under_earlier_wording(study, debate))
    if not count or load_details(study, debate).motion == before:
        return ""
    return (
        f"You gave {counted(count, 'label')} here under the earlier wording, which Aisle still "
        "uses. If support now means something else, withdraw them, checks included: choose "
        "Withdraw This Debate's Labels on Review, or run `aisle debate` with --withdraw-labels."
    )


def cut_again(study: Study, debates: Iterable[str]) -> None:
    """Bring every model's stored sides in these debates up to date with the labels."""
    for debate in debates:
        for model in graphs.models_of(study, debate):
            if graph := graphs.load_graph(study, debate, model, for_reading=False):
                graphs.set_sides(study, debate, model, cut.decided_sides(graph))


def debates_of_corpus(study: Study, corpus: str) -> list[str]:
    return [key for key, its in corpus_of_each(study).items() if its == corpus]


class LabellingOrder:
    """Offers the speaker whose label would settle most. It reads no vote and no held-out label."""

    def __init__(self, study: Study, model: str | None = None) -> None:
        self._study, self._model = study, model
        self._worked_out: dict[str, tuple[object, dict[str, float]]] = {}

    def next(self, debates: Collection[str]) -> SpeakerKey | None:
        study = self._study
        standing = standing_labels(study)
        taken = standing.keys() | labels.ever_held_out(study)
        tried = Counter(debate for (debate, _), it in standing.items() if not it.is_held_out)
        teaching, unasked = labels.teaching_labels(study), without_question(study)
        worth = {
            # Where sides have been hard to tell, the next label may well be unclear too.
            (debate, speaker): value * (1 + len(teaching.get(debate, ()))) / (1 + tried[debate])
            for debate in debates
            if debate not in unasked
            for speaker, value in self._worth(debate, teaching.get(debate)).items()
            if (debate, speaker) not in taken
        }
        return max(worth, key=worth.__getitem__, default=None)

    def _worth(self, debate: str, its_labels: object) -> dict[str, float]:
        if debate not in self._worked_out or self._worked_out[debate][0] != its_labels:
            graph = graphs.load_graph(self._study, debate, self._model, for_reading=False)
            words = labels.words_spoken(self._study, debate)
            worth = settling.worth_of_labels(graph, words) if graph and graph.nodes else {}
            self._worked_out[debate] = its_labels, worth
        return self._worked_out[debate][1]
