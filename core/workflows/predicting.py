"""Running every model that the study has text for."""

from dataclasses import dataclass

from core.opinion.settings import Settings
from core.records.errors import Refusal
from core.records.graph import StanceModel
from core.records.opinions import OpinionRun
from core.records.progress import Progress, silent
from core.study.file import Study
from core.study.inventory import inventory
from core.workflows.opinion.predicting import predict_opinion
from core.workflows.stance.predicting import StanceRun, predict_stance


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
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Predicted:
    contents = inventory(study)
    if not contents.sentences:
        raise Refusal(f"{study.path} holds no text yet. Import articles or debates first.")
    opinion = predict_opinion(study, sentence_model, settings or Settings(), progress=progress)
    stance = None
    if contents.debates:
        stance = predict_stance(study, stance_model, true_party, progress=progress)
    return Predicted(opinion, stance, opinion.notes)
