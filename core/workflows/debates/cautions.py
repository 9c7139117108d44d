"""What a reader must know before quoting a figure from a what-if."""

from dataclasses import dataclass

from core.records.graph import StanceModel
from core.records.scenarios import SavedScenario
from core.records.wording import counted
from core.stance.whatif.outcome import Case

MODEL_NAMES = {StanceModel.TUNED: "the tuned model", StanceModel.PAPER: "the paper's model"}


@dataclass(frozen=True, slots=True)
class Caution:
    brief: str
    text: str


def cautions(scenario: SavedScenario, case: Case) -> list[Caution]:
    model, found = case.graph.model, []
    if scenario.tuning(model).saw_votes:
        text = "Strengths were chosen with the votes in view, so this accuracy is no evaluation."
        found.append(Caution("Optimistic: votes were in view", text))
    for other in scenario.tunings.keys() - {model}:
        text = f"The strengths set under {MODEL_NAMES[other]} are kept, and apply only to it."
        found.append(Caution("Set for the other model", text))
    if case.corrections:
        brief = counted(len(case.corrections), "correction")
        found.append(Caution(brief, f"This graph includes {brief} of references or parties."))
    if not case.graph.validated:
        text = "Not validated: this corpus has no votes to measure the model on."
        found.append(Caution("Not validated", text))
    return found
