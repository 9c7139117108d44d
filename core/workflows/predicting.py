"""Running every model that the study has text for, as one step."""

from dataclasses import dataclass

from core.opinion.settings import DEFAULTS, Settings
from core.records.errors import Refusal
from core.records.graph import StanceModel
from core.records.opinions import OpinionRun
from core.records.progress import Progress, silent
from core.study.file import Study
from core.study.inventory import inventory
from core.workflows.opinion.predicting import predict_opinion
from core.workflows.stance.predicting import FittedStance, StanceRun, fit_stance, store_stance


@dataclass(frozen=True)
class Predicted:
    opinion: OpinionRun
    stance: StanceRun | None
    notes: tuple[str, ...]


def predict(
    study: Study,
    stance_model: StanceModel = StanceModel.TUNED,
    sentence_model: str | None = None,
    true_party: bool = False,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
) -> Predicted:
    contents = inventory(study)
    if not contents.sentences:
        raise Refusal(f"{study.path} holds no text yet. Import articles or debates first.")

    stance: FittedStance | None = None
    notes = []

    def fit() -> None:
        nonlocal stance
        try:
            stance = fit_stance(study, stance_model, true_party, progress)
        except Refusal as lack:  # the sentences can be labelled without votes
            notes.append(f"No stance was predicted. {lack}")

    def keep() -> None:
        if stance:
            store_stance(study, stance)

    then = fit if contents.debates else None
    opinion = predict_opinion(
        study, sentence_model, settings, then=then, with_it=keep, progress=progress
    )
    return Predicted(opinion, stance.run if stance else None, (*notes, *opinion.notes))
