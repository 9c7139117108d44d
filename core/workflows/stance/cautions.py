"""What a reader must know before quoting a figure from a what-if."""

from dataclasses import dataclass

from core.records.scenarios import SavedScenario
from core.records.wording import counted
from core.stance.registry import model_title
from core.stance.whatif.outcome import DebateInputs


@dataclass(frozen=True, slots=True)
class Caution:
    brief: str
    text: str


def cautions(scenario: SavedScenario, inputs: DebateInputs) -> list[Caution]:
    model, found = inputs.graph.model, []
    if scenario.tuning(model).saw_votes:
        text = "Don't report this accuracy: you chose the strengths while looking at the votes."
        found.append(Caution("Optimistic: votes were in view", text))
    for other in sorted(scenario.tunings.keys() - {model}):
        text = f"The strengths set under {model_title(other)} are kept, and apply only to it."
        found.append(Caution("Set for another model", text))
    if inputs.corrections:
        brief = counted(len(inputs.corrections), "correction")
        found.append(Caution(brief, f"This graph includes {brief} of references or parties."))
    if not inputs.graph.validated:
        text = "Not validated: this corpus has no votes to measure the model on."
        found.append(Caution("Not validated", text))
    return found
