"""Adding a user's own model of speakers, from its scores."""

import math
from collections.abc import Mapping

from core.records.errors import Refusal
from core.records.models import Model, SawLabels, Task
from core.records.progress import Progress, silent
from core.stance.registry import LINKED, STANCE_MODELS
from core.stance.systems import System
from core.study.file import Study
from core.study.runs import new_runs
from core.study.transcripts import classified_speakers
from core.workflows.stance.finding import Spellings
from core.workflows.stance.predicting import StanceRun, add_stance, link_stance

SpeakerKey = tuple[str, str]
"""A debate's key and a speaker's id."""


class SpeakerIndex:
    """Finds the speakers that a table names. Only those with a classified speech can be scored."""

    def __init__(self, study: Study) -> None:
        speakers = classified_speakers(study)
        self._debates = Spellings(speakers.keys())
        self._speakers = {debate: Spellings(names) for debate, names in speakers.items()}

    def find(self, debate: str, speaker: str) -> SpeakerKey | None:
        """The speaker whom a row names. None if it matches nobody, or several people."""
        debates = self._debates.matching(debate)
        speakers = self._speakers[debates[0]].matching(speaker) if len(debates) == 1 else []
        return (debates[0], speakers[0]) if len(speakers) == 1 else None


def add_speaker_model(
    study: Study,
    name: str,
    scores: Mapping[SpeakerKey, float],
    saw_labels: SawLabels = SawLabels.UNKNOWN,
    source: str = "",
    progress: Progress = silent,
) -> StanceRun:
    """Store log-odds of support as a model, with links tuned on top. They may be infinite."""
    if name.casefold() in {*STANCE_MODELS, *System} or name.casefold().endswith(LINKED):
        raise Refusal(f"Aisle's results have a row called “{name}”. Import under another name.")
    if not scores:
        raise Refusal(f"No score is for a speaker in {study.path}.")
    speakers = classified_speakers(study)
    by_debate: dict[str, dict[str, float]] = {}
    for (debate, speaker), score in scores.items():
        if speaker not in speakers.get(debate, ()):
            raise Refusal(f"Debate “{debate}” has no classified speaker “{speaker}”.")
        if math.isnan(score):
            raise Refusal(f"The score of “{speaker}” in debate “{debate}” is not a number.")
        by_debate.setdefault(debate, {})[speaker] = score
    model = Model(Task.STANCE, name, saw_labels)
    with new_runs(study) as runs:
        fitted = link_stance(study, model, by_debate, {"source": source}, progress)
        add_stance(study, runs, fitted)
    return fitted.run
