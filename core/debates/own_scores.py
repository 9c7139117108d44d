"""A user's own model of speakers: reading each row's log-odds, and adding links on top of them."""

import math
from collections import Counter
from collections.abc import Mapping

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.progress import Progress, silent
from core.base.wording import folded
from core.debates.debate import Side, SpeakerKey
from core.debates.finding import Spellings
from core.debates.predicting import StanceRun, add_stance, link_stance
from core.debates.stance.registry import LINKED, STANCE_MODELS, System
from core.debates.store.graphs import classified_speakers
from core.models.own_predictions import is_gap, log_odds, number, probability
from core.models.prediction_tables import (
    ANY_OTHER,
    PredictionTable,
    settle_label_column,
    unknown_labels,
)
from core.models.runs import Model, SawLabels, Task
from core.models.store.runs import new_runs
from core.study.file import Study
from core.tables.mapping import LEAVE_OUT
from core.tables.reading import InputRow

_FEWEST_TO_TELL = 5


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


def check_speaker_columns(table: PredictionTable, renamed: Mapping[str, str]) -> None:
    columns = table.columns
    has_numbers = bool({"probability", "score"} & columns.keys())
    if "label" in columns or not has_numbers:
        settle_label_column(table, lambda typed: _side(typed, renamed) in list(Side))
    if not {"probability", "score", "label"} & columns.keys():
        raise Refusal(
            f"{table.name} needs a column called probability, of support, or score, in log-odds. "
            "Rename one, or say which it is.",
            hint="Add --column probability=NAME.",
        )
    if "score" in columns and "probability" not in columns and "score" not in table.said:
        column = columns["score"]
        scores = [it for row in table.rows if (it := number(row, column)) is not None]
        if len(scores) >= _FEWEST_TO_TELL and all(0 <= score <= 1 for score in scores):
            raise Ambiguity(
                f"Every {column} in {table.name} is from 0 to 1. As log-odds, that would make "
                "every speaker a supporter. Say what they are.",
                [
                    Reading("Probabilities of support", (("column", f"probability={column}"),)),
                    Reading("Log-odds of support", (("column", f"score={column}"),)),
                ],
            )
    typed = Counter(row["label"] for row in table.rows if not has_numbers)
    if unknown := Counter({it: count for it, count in typed.items() if not _side(it, renamed)}):
        has_known = any(_side(it, renamed) in list(Side) for it in typed)
        raise unknown_labels(table, unknown, list(Side), list(Side), has_known)


def _side(typed: str, renamed: Mapping[str, str]) -> str | None:
    """The side that a label means, or that it is left out. None if it is unknown."""
    meant = {folded(theirs): folded(ours) for theirs, ours in renamed.items()}
    named = meant.get(folded(typed), LEAVE_OUT if is_gap(typed) else folded(typed))
    return next((it for it in (named, meant.get(ANY_OTHER)) if it in (*Side, LEAVE_OUT)), None)


def speaker_score(row: InputRow, renamed: Mapping[str, str]) -> float | None:
    """A row's log-odds of support, or None if it has none. A side with no number is certain."""
    side = next((side for side in Side if side == _side(row["label"], renamed)), None)
    if "probability" in row.columns:
        chance = probability(row, row.columns["probability"])
        score = None if chance is None else log_odds(chance)
    elif "score" in row.columns:
        score = number(row, row.columns["score"])
    elif side:
        sureness = probability(row, row.columns.get("confidence", ""))
        score = math.inf if sureness is None else max(log_odds(sureness), math.ulp(1))
        return score if side is Side.SUPPORT else -score
    else:
        return None
    if side and score and (score > 0) != (side is Side.SUPPORT):
        raise Refusal(
            f"{row.place}, says {side}, and its number says {side.other}. The number must be that "
            "of support. If it is how sure the model is, call its column confidence."
        )
    return score
