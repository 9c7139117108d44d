"""A row's log-odds that its speaker supports the bill."""

import math
from collections.abc import Mapping

from core.corpus.input_tables import InputRow
from core.exchange.judgment_rows import LEAVE_OUT
from core.exchange.prediction_tables import PredictionTable, is_gap, log_odds, number, probability
from core.records.debates import Side
from core.records.errors import Refusal
from core.records.wording import folded

_FEWEST_TO_TELL = 5


def check_speaker_columns(table: PredictionTable) -> None:
    columns = table.columns
    if not {"probability", "score", "label"} & columns.keys():
        raise Refusal(
            f"{table.name} needs a column called probability, of support, or score, in log-odds. "
            "Rename one, or say which it is.",
            hint="Add --column probability=NAME.",
        )
    if "score" in columns and "probability" not in columns:
        scores = [it for row in table.rows if (it := number(row, columns["score"])) is not None]
        if len(scores) >= _FEWEST_TO_TELL and all(0 <= score <= 1 for score in scores):
            raise Refusal(
                f"Every {columns['score']} in {table.name} is from 0 to 1. As log-odds, that would "
                "make every speaker a supporter. If these are probabilities of support, say so.",
                hint=f"Add --column probability={columns['score']}.",
            )


def speaker_score(row: InputRow, renamed: Mapping[str, str]) -> float | None:
    """A row's log-odds of support, or None if it has none. A side with no number is certain."""
    typed = folded(row["label"])
    named = next((ours for theirs, ours in renamed.items() if folded(theirs) == typed), typed)
    side = next((side for side in Side if side == folded(named)), None)
    if "probability" in row.columns:
        chance = probability(row, row.columns["probability"])
        score = None if chance is None else log_odds(chance)
    elif "score" in row.columns:
        score = number(row, row.columns["score"])
    elif side:
        sureness = probability(row, row.columns.get("confidence", ""))
        score = math.inf if sureness is None else max(log_odds(sureness), math.ulp(1))
        return score if side is Side.SUPPORT else -score
    elif not is_gap(typed) and named != LEAVE_OUT:
        raise Refusal(
            f"{row.place}, has the label “{row['label'][:40]}”, which is neither support nor "
            "oppose.",
            hint=f'Say which it means, as in --map "{row["label"][:40]}=support".',
        )
    else:
        return None
    if side and score and (score > 0) != (side is Side.SUPPORT):
        raise Refusal(
            f"{row.place}, says {side}, and its number says {side.other}. The number must be that "
            "of support. If it is how sure the model is, call its column confidence."
        )
    return score
