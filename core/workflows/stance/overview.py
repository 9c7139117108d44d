"""A stance model's results over all the debates, from its stored labels. No cut is solved."""

from collections.abc import Iterator, Sequence

from core.records.debate_scores import DebateScore, Hits, SpeakerPrediction
from core.records.debates import Answers, Side
from core.records.transcripts import ListedDebate
from core.stance.answers import party_of, rebellion
from core.study.debates import load_answers
from core.study.file import Study
from core.study.graphs import node_labels
from core.study.transcripts import classified_speakers, listed_debates, names
from core.workflows.stance.finding import find_model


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
