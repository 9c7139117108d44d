"""How a stance model did, speaker by speaker and debate by debate, from its stored labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from core.base.errors import Refusal
from core.base.progress import Progress, silent
from core.debates.debate import Answers, ListedDebate, Side, party_of, rebellion
from core.debates.finding import find_model
from core.debates.own_scores import SpeakerKey
from core.debates.predicting import fit_stance
from core.debates.stance.registry import LINKED, STANCE_MODELS
from core.debates.store.debates import load_answers
from core.debates.store.graphs import classified_speakers, listed_debates, names, node_labels
from core.models.runs import Model, Run, Task
from core.models.scoring.comparisons import ModelComparison, comparison_in_words
from core.models.store.runs import current_run
from core.statistics.estimates import Hits
from core.statistics.scores import PairedItem, paired_test
from core.study.file import Study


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


def speaker_predictions(study: Study, model: str | None = None) -> list[SpeakerPrediction]:
    """Every classified speaker of every debate, predicted or not."""
    return [speaker for _, _, speakers in _debates(study, model) for speaker in speakers]


def debate_scores(study: Study, model: str | None = None) -> list[DebateScore]:
    """The model's score in every debate, in the order of import."""
    return [_score(*debate) for debate in _debates(study, model)]


def speaker_names(study: Study, debate: str) -> dict[str, str]:
    return names(study, debate)


def _debates(
    study: Study, model: str | None
) -> Iterator[tuple[ListedDebate, Answers, list[SpeakerPrediction]]]:
    model = find_model(study, model)
    classified, labels = classified_speakers(study), node_labels(study, model)
    for debate in listed_debates(study, model):
        answers, speakers = load_answers(study, debate.key), []
        is_rebel = rebellion(answers)
        for speaker, name in classified.get(debate.key, {}).items():
            party, vote = answers.parties.get(speaker), answers.votes.get(speaker)
            label = labels.get((debate.key, speaker), (None, None, None, None))
            speakers.append(
                SpeakerPrediction(
                    debate.key, speaker, name, party, vote, is_rebel.get(speaker), *label
                )
            )
        yield debate, answers, speakers


def _score(
    debate: ListedDebate, answers: Answers, speakers: Sequence[SpeakerPrediction]
) -> DebateScore:
    scored = [each for each in speakers if each.predicted and each.vote]
    moved = [each for each in scored if each.predicted is not each.by_text]
    partisans = (it for it in speakers if it.predicted_party and party_of(answers, it.speaker))
    return DebateScore(
        debate.key,
        debate.title,
        debate.corpus,
        answers.division,
        speakers=len(speakers),
        labels=Hits.of(each.predicted is each.vote for each in scored),
        text=Hits.of(each.by_text is each.vote for each in scored),
        parties=Hits.of(each.predicted_party == each.party for each in partisans),
        rebels=Hits.of(each.predicted is each.vote for each in scored if each.is_rebel),
        supporters=sum(each.vote is Side.SUPPORT for each in scored),
        helped=tuple(each.speaker for each in moved if each.predicted is each.vote),
        hurt=tuple(each.speaker for each in moved if each.predicted is not each.vote),
    )


def compare_speakers(
    study: Study, first: str, second: str, seed: int = 0, *, progress: Progress = silent
) -> ModelComparison:
    """As in the evaluation, an imported `NAME` is its scores as given, and `NAME+links` their cut.

    A built-in model that has not run is fitted for the occasion. Nothing is stored.
    """
    (one, ones), (other, others) = (_sides(study, name, progress) for name in (first, second))
    items = [
        PairedItem(it.speaker, it.debate, it.vote, ones[key], others[key], it.name)
        for it in speaker_predictions(study)
        if it.vote and (key := (it.debate, it.speaker)) in ones and key in others
    ]
    if not items:
        raise Refusal(f"No speaker with a vote is predicted by both {one.name} and {other.name}.")
    return ModelComparison(one, other, paired_test(items, seed))


def without_links(name: str) -> str:
    return name[: -len(LINKED)] if name.casefold().endswith(LINKED) else name


def _sides(study: Study, typed: str, progress: Progress) -> tuple[Model, Mapping[SpeakerKey, Side]]:
    name = without_links(typed)
    run = current_run(study, Task.STANCE, name)
    if run is None and name.casefold() in STANCE_MODELS:
        fitted = fit_stance(study, name.casefold(), progress=progress)
        cuts = ((graph.debate, labels) for graph, labels in fitted.graphs)
        sides = {(debate, who): side for debate, cut in cuts for who, side in cut.items()}
        return fitted.model, sides

    speakers = speaker_predictions(study, find_model(study, name))
    assert run is not None  # or the name has been refused
    model, is_as_given = run.model, run.model.is_imported and name == typed
    if model.is_imported and not is_as_given:
        model = replace(model, name=model.name + LINKED)
    elif run.settings.get("true_party") and not is_as_given:
        model = replace(model, name=f"{model.name}+true-party")
    return model, {
        (it.debate, it.speaker): it.by_text if is_as_given else it.predicted
        for it in speakers
        if it.predicted
    }


def compare_graphs(study: Study, first: Run, second: Run) -> str:
    """The paired test in words, or why there is none. An imported model has its links."""

    one, other = (run.model.name + LINKED * run.model.is_imported for run in (first, second))
    try:
        comparison = compare_speakers(study, one, other)
    except Refusal as refusal:
        return refusal.message
    return f"All debates, as trained. {comparison_in_words(comparison)}"
