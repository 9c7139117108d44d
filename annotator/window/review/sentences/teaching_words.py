"""The wording for teaching, retrains and the learning curve."""

from collections.abc import Iterator

from core.records.codebook import Codebook
from core.records.judgments import Standard
from core.records.opinions import ScoreChange
from core.records.wording import counted, listed
from core.review.teaching import LearningCurve, Retraining

HOW_TO_TEACH = (
    "Press a label's key for each sentence, also where the model is right. "
    "Retrain after about 25: that draws the learning curve, and chooses the next sentences."
)
GOLD_STAYS = "A correction never changes the gold label. Only a ruling on Agreement does."
NOTHING_NEW = "The model already learns this label from the judgments. Teach has new sentences."


def measure_name(standard: Standard | None) -> str:
    return "Macro-F1" if standard else "Accuracy"


def about_curve(curve: LearningCurve) -> str:
    if not curve.scores:
        return HOW_TO_TEACH
    if curve.standard:
        sentences = counted(curve.sentences, "sentence")
        return (
            f"On the {sentences} of {curve.standard.full_name}, each predicted without its label."
        )
    return (
        f"With no gold standard, this is on your {counted(curve.sentences, 'taught sentence')}, "
        "each predicted without its label. They are hard ones, so the score is low and unsteady."
    )


def score_lines(retraining: Retraining) -> Iterator[str]:
    for name, move in _scores(retraining):
        on = f"in {move.standard.full_name}" if move.standard else "that you taught"
        yield f"{name} {_figures(move)}, on {counted(move.sentences, 'sentence')} {on}"


def by_standard(retraining: Retraining) -> str:
    scored = (it for it in retraining.by_standard if it.after is not None)
    lines = (f"Macro-F1 on {it.standard.full_name}: {_figures(it)}" for it in scored if it.standard)
    return "\n".join(lines)


def outcome(retraining: Retraining) -> str:
    scores = (f"{name} {_figures(move)}" for name, move in _scores(retraining))
    return " · ".join([f"{retraining.changed:,} changed", *scores])


def announcement(retraining: Retraining, codebook: Codebook) -> str:
    """`Retrained tuned. 40 predictions changed: 31 from Fact to Negative and …`"""
    moves = [
        f"{count:,} from {codebook.short_name(old)} to {codebook.short_name(new)}"
        for (old, new), count in retraining.moves.items()
    ]
    if rest := sum(list(retraining.moves.values())[3:]):
        moves[3:] = [counted(rest, "other")]
    changed = f"{counted(retraining.changed, 'prediction')} changed"
    return f"Retrained {retraining.model}. {changed}{': ' * bool(moves)}{listed(moves)}."


def _scores(retraining: Retraining) -> list[tuple[str, ScoreChange]]:
    main = measure_name(retraining.score.standard if retraining.score else None)
    named = {main: retraining.score, "Polarity accuracy": retraining.polarity}
    return [(name, move) for name, move in named.items() if move]


def _figures(move: ScoreChange) -> str:
    return f"{move.after:.3f}" if move.before is None else f"{move.before:.3f} → {move.after:.3f}"
