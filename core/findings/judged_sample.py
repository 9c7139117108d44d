"""What a finding rests on: blind judgments of sentences drawn at random, or else merged ones."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from core.coding.codebook.questions import Question
from core.coding.rounds.protocol import DrawKey
from core.coding.store import rounds
from core.coding.store.codebook import load_codebook, load_question
from core.coding.store.judgments import awaited_sentences, current_rulings
from core.corpus.store.search import matching_among
from core.findings.weights import Design, Response
from core.study.file import Study

Labels = Mapping[int, tuple[str, ...]]
"""What each sentence's evaluators said, by its id."""


@dataclass(frozen=True)
class Answers:
    labels: Labels
    """With a ruling in place of the labels between which it settles."""
    given: Labels
    """As they were before any ruling."""
    asked: Mapping[int, float]
    """The part of a sentence's evaluators whose earlier answers lead to the question, if known."""
    response: Response
    ruled: Set[int]
    """The sentences with a ruling that counts, on this question or one that leads to it."""


@dataclass(frozen=True)
class BlindSample:
    answers: Answers
    design: Design
    planned: Design
    """The design as it will be once the open rounds are finished."""
    unrecovered: list[int]
    """The main rounds whose chances are not known."""


def blind_sample(study: Study, sought: str, size: int) -> BlindSample:
    """The hits of all rounds, and their answers. All documents of interest have ids below `size`.

    Corrections, taught labels and outside sets were dealt to nobody, so they can't enter it.
    """
    main = [it.number for it in rounds.main_plans(study)]
    frames, by_topic = rounds.load_frames(study), rounds.draws_by_topic(study)
    keys = [*by_topic, *((number, frame.topic) for number, frame in frames)]
    drawn = {key: by_topic[key] for key in keys if key[0] in main}
    labelled, rejected = rounds.labelled_sentences(study), rounds.rejected_sentences(study)
    answers = _answers(study, rounds.assigned_labels, drawn, labelled, rejected)

    visited = [id for _, it in frames for visit in it.visits.values() for id in visit.usable]
    queries = filter(None, {sought, *(frame.sought for _, frame in frames)})
    matching = {query: matching_among(study, query, visited) for query in queries}
    design = planned = Design(frames, answers.response, sought, matching, size)
    answered, frame_of = answers.response.answered.keys(), answers.response.frame_of
    if pending := awaited_sentences(study) & frame_of.keys() - answered:
        coming = pending | answered
        rates = {key: _part(ids, coming) for key, ids in drawn.items()}
        response = Response(rates, frame_of, {id: rates[frame_of[id]] for id in coming})
        planned = Design(frames, response, sought, matching, size)
    return BlindSample(answers, design, planned, sorted({*main} - {it for it, _ in frames}))


def merged_answers(study: Study) -> Answers:
    own = rounds.merged_labels(study)

    def labels_in(about: Study) -> dict[int, list[str]]:
        return own if about.question_id == study.question_id else rounds.merged_labels(about)

    return _answers(study, labels_in, {(0, ""): own.keys()}, own.keys(), set())


def _answers(
    study: Study,
    labels_in: Callable[[Study], dict[int, list[str]]],
    drawn: Mapping[DrawKey, Set[int]],
    labelled: Set[int],
    rejected: Set[int],
) -> Answers:
    """Follow the sentences through the questions that lead to this one.

    A flag or an earlier answer finishes a sentence at once, while others may be left half done,
    or were judged before the question was added. So each has the response rate of its own stage.
    """
    frame_of = {id: key for key, ids in drawn.items() for id in ids}
    going_on = dict.fromkeys(labelled & frame_of.keys(), 1.0)
    begun = labelled | rejected
    rates = {key: _part(ids, begun) for key, ids in drawn.items()}
    answered = {id: rates[frame_of[id]] for id in rejected & frame_of.keys() - labelled}
    asked: dict[int, float] = {}
    ruled: set[int] = set()

    def answers_to(question: Question) -> tuple[Labels, Labels]:
        about = study.about(question.id)
        shared = cache(lambda *labels: labels)  # so that the window receives them quickly
        given = {id: shared(*labels) for id, labels in labels_in(about).items() if id in going_on}
        for key, ids in drawn.items():
            rates[key] *= _part(ids & going_on.keys(), given.keys())
        # Any other ruling is on a sentence that the researcher picked, and not by chance.
        rulings = current_rulings(about).items()
        settled = {id: (it.label,) for id, it in rulings if len(set(given.get(id, ()))) > 1}
        ruled.update(settled)
        return given, given | settled

    question = load_question(study)
    for earlier, condition in reversed(list(load_codebook(study).conditions(question))):
        _, labels = answers_to(earlier)
        parts = {id: going_on[id] * fmean(map(condition.allows, it)) for id, it in labels.items()}
        going_on = {id: part for id, part in parts.items() if part}
        for id in parts.keys() - going_on.keys():
            asked[id], answered[id] = 0.0, rates[frame_of[id]]
    given, labels = answers_to(question)
    answered |= {id: rates[frame_of[id]] for id in labels}
    return Answers(labels, given, asked | going_on, Response(rates, frame_of, answered), ruled)


def _part(ids: Set[int], among: Set[int]) -> float:
    return len(ids & among) / len(ids) if ids else 1
