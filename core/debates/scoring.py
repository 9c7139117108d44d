"""How a stance model did, speaker by speaker and debate by debate, from its stored labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from core.base.progress import Progress
from core.coding.codebook.labels import Label, Level
from core.coding.codebook.questions import Question
from core.debates.debate import (
    GroundTruth,
    ListedDebate,
    Side,
    SpeakerKey,
    SpeakerLabel,
    party_of,
    rebellion,
)
from core.debates.finding import find_model, scored_where_labelled
from core.debates.predicting import refit_stance
from core.debates.stance.registry import LINKED
from core.debates.store.debates import load_ground_truth
from core.debates.store.graphs import borrowed, classified_speakers, listed_debates, node_labels
from core.debates.store.graphs import speaker_names as speaker_names
from core.debates.store.labels import standing_labels
from core.debates.whatif.analysis import swapped_sides
from core.debates.whatif.outcome import Collapse, collapse, scored_sides
from core.models.runs import Model, Run, Task
from core.models.scoring.comparisons import (
    ModelLabels,
    compare,
    comparison_in_words,
)
from core.models.scoring.scorer import Gold
from core.models.store.runs import current_run
from core.statistics.estimates import Hits
from core.study.file import Study

_SIDES = Question(tuple(Label(side, side.title(), side[0]) for side in Side))


@dataclass(frozen=True, slots=True)
class SpeakerPrediction:
    """A classified speaker in one debate, with the answers beside the model's own labels."""

    debate: str
    speaker: str
    name: str
    party: str | None
    vote: Side | None
    is_rebel: bool | None
    """None unless both the party and the vote are known."""
    predicted: Side | None = None
    """None, like all that follows, if the model does not cover them."""
    text_pull: float | None = None
    predicted_party: str | None = None
    """None too if the model was given the true parties."""
    is_validated: bool | None = None
    labelled: SpeakerLabel | None = None
    learned_from: str | None = None
    scored_as: Side | None = None
    """What is compared with their vote. It is `predicted`, unless their debate has labels."""

    @property
    def is_predicted(self) -> bool:
        """Whether the model gave them a side, and no label did."""
        return bool(self.predicted) and not (self.labelled and self.labelled.teaches)

    @property
    def by_text(self) -> Side:
        return Side.SUPPORT if (self.text_pull or 0) > 0 else Side.OPPOSE


@dataclass(frozen=True, slots=True)
class DebateScore:
    """One debate under a model as it was trained. Each speaker counts once."""

    key: str
    title: str
    corpus: str
    division: str
    """The name of the division that the votes come from, if any."""
    speakers: int
    labels: Hits
    text: Hits
    """The labels that the text alone would give."""
    parties: Hits
    """The predicted parties, without independents."""
    rebels: Hits
    supporters: int
    """How many of the scored speakers voted for."""
    helped: tuple[str, ...]
    """The speakers who are right, though their text alone is wrong."""
    hurt: tuple[str, ...]
    collapse: Collapse | None = None
    is_swapped: bool = False
    """Whether the user has swapped its sides, which changes none of these figures."""
    learned_from: str = ""
    labelled: int = 0
    """How many speakers the user's labels fix."""


def speaker_predictions(study: Study, model: str | None = None) -> list[SpeakerPrediction]:
    """Every classified speaker of every debate, predicted or not."""
    return [speaker for _, _, speakers in _debates(study, model) for speaker in speakers]


def debate_scores(study: Study, model: str | None = None) -> list[DebateScore]:
    """The model's score in every debate, in the order of import."""
    swapped = swapped_sides(study, find_model(study, model))
    scores = (_score(*debate) for debate in _debates(study, model))
    return [replace(score, is_swapped=score.key in swapped) for score in scores]


def _debates(
    study: Study, model: str | None
) -> Iterator[tuple[ListedDebate, GroundTruth, list[SpeakerPrediction]]]:
    model = find_model(study, model)
    classified, labels = classified_speakers(study), node_labels(study, model)
    own, lenders = standing_labels(study), borrowed(study, model)
    rescored = scored_where_labelled(study, model)
    for debate in listed_debates(study, model):
        ground_truth, speakers = load_ground_truth(study, debate.key), []
        is_rebel = rebellion(ground_truth)
        for speaker, name in classified.get(debate.key, {}).items():
            party, vote = ground_truth.parties.get(speaker), ground_truth.votes.get(speaker)
            key = debate.key, speaker
            label = labels.get(key, (None, None, None, None))
            it = SpeakerPrediction(*key, name, party, vote, is_rebel.get(speaker), *label)
            side = rescored.get(debate.key, {speaker: it.predicted}).get(speaker)
            lender = lenders.get(debate.key)
            speakers.append(replace(it, labelled=own.get(key), learned_from=lender, scored_as=side))
        yield debate, ground_truth, speakers


def _score(
    debate: ListedDebate, ground_truth: GroundTruth, speakers: Sequence[SpeakerPrediction]
) -> DebateScore:
    scored = [each for each in speakers if each.scored_as and each.vote]
    moved = [each for each in scored if each.is_predicted and each.scored_as is not each.by_text]
    partisans = (it for it in speakers if it.predicted_party and party_of(ground_truth, it.speaker))
    return DebateScore(
        debate.key,
        debate.title,
        debate.corpus,
        ground_truth.division,
        speakers=len(speakers),
        labels=Hits.of(each.scored_as is each.vote for each in scored),
        text=Hits.of(each.by_text is each.vote for each in scored),
        parties=Hits.of(each.predicted_party == each.party for each in partisans),
        rebels=Hits.of(each.scored_as is each.vote for each in scored if each.is_rebel),
        supporters=sum(each.vote is Side.SUPPORT for each in scored),
        helped=tuple(each.speaker for each in moved if each.scored_as is each.vote),
        hurt=tuple(each.speaker for each in moved if each.scored_as is not each.vote),
        collapse=collapse(each.predicted for each in speakers if each.predicted),
        learned_from=next((each.learned_from for each in speakers if each.learned_from), ""),
        labelled=sum(bool(each.predicted) and not each.is_predicted for each in speakers),
    )


def speaker_gold(study: Study) -> Gold[SpeakerKey]:
    """The votes of the classified speakers."""
    votes = {(it.debate, it.speaker): it.vote for it in speaker_predictions(study) if it.vote}
    return Gold(_SIDES, Level.FINE, list(Side), votes, {key: key[0] for key in votes})


def without_links(name: str) -> str:
    return name[: -len(LINKED)] if name.casefold().endswith(LINKED) else name


def speaker_labels(study: Study, typed: str, progress: Progress) -> ModelLabels[SpeakerKey]:
    """As in the evaluation, an imported `NAME` is its scores as given, and `NAME+links` their cut.

    A model whose run is missing or stale is fitted now. Nothing is stored.
    """
    name = without_links(typed)
    run = current_run(study, Task.STANCE, name)
    if run and run.model.is_imported and name == typed:
        speakers = (it for it in speaker_predictions(study, name) if it.predicted)
        return ModelLabels(run.model, {(it.debate, it.speaker): it.by_text for it in speakers})
    if run and not run.is_stale:
        return _stored_labels(study, run)
    fitted = refit_stance(study, name.casefold(), progress)
    sides = {
        (graph.debate, who): side
        for graph, cut in fitted.graphs
        for who, side in (
            scored_sides(graph, load_ground_truth(study, graph.debate).votes)
            if graph.labels
            else cut
        ).items()
    }
    return ModelLabels(_named_as_cut(fitted.model, fitted.settings), sides)


def _stored_labels(study: Study, run: Run) -> ModelLabels[SpeakerKey]:
    speakers = speaker_predictions(study, run.model.name)
    return ModelLabels(
        _named_as_cut(run.model, run.settings),
        {(it.debate, it.speaker): it.scored_as for it in speakers if it.scored_as},
    )


def _named_as_cut(model: Model, settings: Mapping[str, object]) -> Model:
    ending = LINKED if model.is_imported else "+true-party" if settings.get("true_party") else ""
    ending += f"+from-{settings['learn_from']}" if "learn_from" in settings else ""
    return replace(model, name=model.name + ending)


def compare_graphs(study: Study, first: Run, second: Run) -> str:
    """The paired test of two models' stored cuts in words, or why there is none."""
    one, other = _stored_labels(study, first), _stored_labels(study, second)
    if comparison := compare(speaker_gold(study), one, other):
        return f"All debates, as trained. {comparison_in_words(comparison)}"
    return f"No speaker with a vote is predicted by both {one.model.name} and {other.model.name}."
