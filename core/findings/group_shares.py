"""Estimating the share of each group of a slice, or working out why it has no estimate."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace
from math import isnan, nan
from statistics import fmean

import numpy as np

from core.base.errors import Refusal
from core.base.wording import listed
from core.coding.codebook.questions import Question
from core.coding.rounds.drawing import reached_slices
from core.coding.rounds.protocol import Protocol
from core.coding.store.codebook import load_codebook
from core.corpus.documents import DocumentKind, Unit
from core.corpus.slices import KIND, NO_VALUE, Slice
from core.corpus.store.columns import count_sentences_of, kinds_held
from core.corpus.store.slices import Corpus, sought_in, with_usual_kind
from core.findings.estimator import (
    ShareSample,
    estimate_share,
    evenness,
    model_helps,
    sentences_wanted,
)
from core.findings.judged_sample import BlindSample, ModelShares, blind_sample, places_of, run_named
from core.findings.shares import (
    EVERYTHING,
    FEWEST_DOCUMENTS,
    FEWEST_JUDGED,
    NO_MODEL,
    GroupShare,
    Lack,
    ModelFault,
    ShareRequest,
    Shares,
    usual_label,
)
from core.findings.weights import Design, WeightedDraw
from core.statistics.bootstrap import Floats, Integers
from core.statistics.estimates import Estimate
from core.study.file import Study

MOST_GROUPS = 1_000

MOST_UNREACHED = 0.02
"""The largest part of a group that may have had no chance of a draw. The interval allows for it."""
MOST_UNKNOWN = 0.10
"""The same limit, for sentences that outside sets had taken or that were judged only by group."""

_USABLE = 0.75  # of a document's sentences, to be on the safe side in planning a round
_LOOKED_AT = 200


def estimate_shares(study: Study, request: ShareRequest) -> Shares:
    codebook = load_codebook(study)
    question = codebook.by_id[study.question_id]
    label = _label(question, request.label)
    chosen = request.slice
    if kinds_held(study) == [DocumentKind.SPEECH] and not chosen.values_of(KIND):
        chosen = chosen.where(KIND, [DocumentKind.SPEECH])
    chosen = with_usual_kind(study, chosen, request.by)
    sought = sought_in(chosen) if chosen.only_matching else ""
    if chosen.only_matching and not sought:
        raise Refusal(f"To measure only matching {question.noun}s, search for a word.")

    corpus = Corpus(study)
    documents = corpus.documents(chosen)
    matches = corpus.matches(sought) if sought else None
    if matches is not None:
        documents.intersection_update(matches)
    groups = corpus.grouped(documents, request.by) if request.by else {}
    if len(groups) > MOST_GROUPS:
        raise Refusal(
            f"“{request.by}” has {len(groups):,} values here, and a table can have "
            f"{MOST_GROUPS:,}. Choose another column, or narrow the search."
        )

    sample = blind_sample(study, question, label, sought)
    size = max(documents, default=0) + 1
    run = run_named(study, request.model)
    model = None
    if run and (places := places_of(run, question, label)):
        model = ModelShares(study, run, places, sought, matches, sample.design.measured, size)
    estimator = GroupEstimator(study, question, sample, model, size, matches)
    rows = [estimator.share(EVERYTHING, chosen, documents)] + [
        estimator.share(value, chosen.where(request.by, [value]), groups[value])
        for value in sorted(groups, key=lambda value: (value == NO_VALUE, value.casefold()))
    ]
    if run and not model:
        rows = [replace(row, model_fault=ModelFault.OTHER_LABELS) for row in rows]

    used = rows[0].judgments
    draws = [(each.number, draw) for each in sample.rounds for draw in each.draws]
    return Shares(
        request=ShareRequest(chosen, label, request.by, run.model.name if run else NO_MODEL),
        question=question,
        label_name=f"{question.name}: " * (len(codebook) > 1) + question.name_of(label),
        condition=codebook.asked_if_in_words(question),
        rows=tuple(rows),
        rounds=tuple(sorted({number for number, draw in draws if draw.sentence_id in used})),
        unrecovered=tuple(sample.unrecovered),
        unjudged=sum(
            it.document_id in documents and it.sentence_id not in sample.finished for _, it in draws
        ),
        reached=tuple(reached_slices(study)),
        is_model_stale=bool(model and run and run.is_stale),
    )


def _label(question: Question, typed: str) -> str:
    label = question.parse(typed) if typed else usual_label(question)
    if label and len(question.labels_in(label)) < 2:
        return label
    choices = listed([*question.groups, *(each.label for each in question)], 30, "or")
    raise Refusal(f"“{typed}” is no label or group. Choose {choices}.")


class _Draws:
    """A design's weighted draws, to be looked up group by group."""

    def __init__(self, design: Design, size: int) -> None:
        self.chances = design.document_chances(size)
        self._by_document = defaultdict(list)
        for draw in design.weighted_draws():
            self._by_document[draw.document].append(draw)

    def within(self, documents: Set[int]) -> list[WeightedDraw]:
        """The draws from these documents, except those reached only by a search for other words."""
        found = sorted(id for id in self._by_document.keys() & documents if self.chances[id])
        return [draw for id in found for draw in self._by_document[id]]


class GroupEstimator:
    """Estimates one label's share in any set of documents whose ids are all below `size`."""

    def __init__(
        self,
        study: Study,
        question: Question,
        sample: BlindSample,
        model: ModelShares | None,
        size: int,
        matches: dict[int, int] | None,
    ) -> None:
        self._study, self._sample, self._model, self._matches = study, sample, model, matches
        self._question = question
        self._per_document = Protocol().for_unit(question.unit).sentences
        self._usually_asked = fmean([*sample.asked.values(), 1])
        self._story = sample.design.story
        self._answered = _Draws(sample.design, size)
        self._planned = _Draws(sample.planned, size) if sample.pending else self._answered

    def share(self, group: str, chosen: Slice, documents: Set[int]) -> GroupShare:
        ids = np.fromiter(documents, np.int64, len(documents))
        draws = self._answered.within(documents)
        judged = {it.sentence: self._judged(it) for it in draws if it.sentence}
        can_count = not self._question.asked_if
        row = GroupShare(
            group,
            chosen,
            len(documents),
            {id: part for id, part in judged.items() if not isnan(part)},
            counted=self._model.counted(ids) if self._model and can_count else None,
            estimate=Estimate(None),
        )
        chances = self._answered.chances[ids]
        if not self._suffices(draws, documents, chances):
            return self._lacking(row, documents, ids)

        barred = self._sample.design.barred_part(documents)
        weights = [it.weight * self._asked(it) for it in draws]
        vague = np.average([it.sentence in self._sample.vague for it in draws], weights=weights)
        # The question may be asked of all that had no chance, and of only this part of the rest.
        unreached, asked = (chances == 0).mean(), sum(weights) / sum(it.weight for it in draws)
        unreached /= unreached + (1 - unreached) * asked
        if barred + vague > MOST_UNKNOWN:
            return replace(row, lack=Lack.BARRED if barred > vague else Lack.VAGUE)
        reached = ids[chances > 0]
        fault = self._model.fault(reached, draws) if self._model else None
        model = None if fault else self._model
        sample = self._as_sample(draws, model)
        estimate = estimate_share(
            sample,
            predicted_mean=model.mean(reached) if model else 0,
            unreached=float(unreached + barred + vague),
        )
        is_useless = model is not None and not model_helps(sample)
        return replace(row, estimate=estimate, model_fault=fault, is_model_useless=is_useless)

    def _suffices(
        self, draws: Sequence[WeightedDraw], documents: Set[int], chances: Floats
    ) -> bool:
        """Whether the draws give an estimate. A judgment counts once, whatever its reprints."""
        once = self._as_sample(list({it.sentence or -it.document: it for it in draws}.values()))
        if once.counts.sum() < FEWEST_JUDGED or (chances == 0).mean() > MOST_UNREACHED:
            return False
        stories = len(np.unique(once.documents[once.is_judged]))
        if once.is_enough and round(stories * evenness(chances[chances > 0])) >= FEWEST_DOCUMENTS:
            return True
        # Uneven chances can hide no part of a group whose every story was judged.
        return FEWEST_DOCUMENTS <= stories == len(self._one_of_each_story(documents))

    def _lacking(self, row: GroupShare, documents: Set[int], ids: Integers) -> GroupShare:
        different = self._one_of_each_story(documents)
        if len(different) < FEWEST_DOCUMENTS:
            return replace(row, lack=Lack.TOO_SMALL)
        draws, chances = self._planned.within(documents), self._planned.chances
        if self._suffices(draws, documents, chances[ids]):
            return replace(row, lack=Lack.AWAITED)
        drawn = list({it.sentence: it for it in draws if it.sentence}.values())
        judged = self._as_sample(drawn).counts.sum()
        taken = Counter(self._story(it.judged_in) for it in drawn)
        yields = self._yield(different, taken)
        stories = len({self._story(it.judged_in) for it in drawn if self._asked(it)})
        asked = fmean([*map(self._asked, drawn), *[self._usually_asked] * FEWEST_DOCUMENTS])
        wanted = sentences_wanted(
            chances[different], stories, judged, yields, self._per_document, asked
        )
        if not wanted:
            return replace(row, lack=Lack.EXHAUSTED)
        is_unreached = judged and (chances[ids] == 0).mean() > MOST_UNREACHED
        lack = Lack.UNREACHED if is_unreached else Lack.TOO_FEW
        return replace(row, lack=lack, wanted=wanted, available=int(yields * len(different)))

    def _one_of_each_story(self, documents: Set[int]) -> list[int]:
        return list({self._story(id): id for id in documents}.values())

    def _yield(self, documents: Sequence[int], taken: Counter[int]) -> float:
        """About how many sentences the average document has left to give to a round."""
        measured = self._sample.planned.measured

        def left(id: int) -> float:
            if id in measured:
                usable: float = len(measured[id])
            else:
                count = (
                    self._matches[id] if self._matches else count_sentences_of(self._study, [id])
                )
                usable = count * (_USABLE if self._question.unit is Unit.SENTENCE else 1)
            return max(usable - taken[self._story(id)], 0)

        some = documents[:_LOOKED_AT]
        return sum(min(left(id), self._per_document) for id in some) / len(some)

    def _judged(self, draw: WeightedDraw) -> float:
        """A draw's judgment. One that is still awaited counts as 0, so that plans can count it."""
        return self._sample.judged.get(draw.sentence, 0) if draw.sentence else nan

    def _asked(self, draw: WeightedDraw) -> float:
        """How far the question was asked of a draw or, if that is not known, usually is."""
        return self._sample.asked.get(draw.sentence or 0, self._usually_asked)

    def _as_sample(
        self, draws: Sequence[WeightedDraw], model: ModelShares | None = None
    ) -> ShareSample:
        return ShareSample(
            documents=np.array([self._story(it.judged_in) for it in draws], np.int64),
            weights=np.array([it.weight for it in draws], float),
            judged=np.array([self._judged(it) for it in draws], float),
            predicted=np.array([model.predicted(it) if model else 0 for it in draws], float),
            asked=np.array([self._asked(it) for it in draws], float),
        )
