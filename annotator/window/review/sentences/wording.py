"""How the sentence side names labels, views and models, and words the effect of teaching."""

from collections.abc import Iterator, Mapping

from core.base.wording import counted, listed
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Standard
from core.corpus.documents import Unit
from core.models.predictions import ScoreChange
from core.models.registry import polarity_labels
from core.models.review.browsing import Listing, PredictionStatus
from core.models.review.teaching import Effect, LearningCurve, Retraining
from core.models.review.view import Cell, Order, SentenceGroup, Show, View
from core.models.runs import ModelChoice, Purpose, Task
from core.models.scoring.comparisons import comparison_in_words
from core.statistics.estimates import Estimate

_SHOWS = {
    Show.ERRORS: "Only the errors",
    Show.JUDGED: "Right and wrong",
    Show.ALL: "All sentences",
    Show.DISPUTED: "Models disagree",
    Show.CORRECTED: "Corrected",
    Show.CHANGED: "Changed by retrain",
}
ORDERS = {
    Order.NATURAL: "usual",
    Order.SUREST: "surest first",
    Order.LEAST_SURE: "least sure first",
}

GOLD_STAYS = (
    "A correction never changes the gold label. "
    "A ruling on Agreement does, in the adjudicated standard."
)
NOTHING_NEW = "The model already learns this label from the judgments. Teach has new sentences."


def show_names(view: View, status: PredictionStatus) -> dict[Show, str]:
    """The lists of the view's mode."""
    reword, needs_gold = status.question.unit.reword, view.show.needs_gold
    shows = {show: reword(name) for show, name in _SHOWS.items() if show.needs_gold == needs_gold}
    if view.second is None or not needs_gold:
        return shows
    first, second = (model.name or status.model for model in (view.model, view.second))
    alone = {Show.ONLY_FIRST_RIGHT: first, Show.ONLY_SECOND_RIGHT: second}
    return shows | {show: f"Only {name} right" for show, name in alone.items()}


def group_name(group: SentenceGroup) -> str:
    return f"{group.kind.title()}: {group.name}"


def paired_test(listing: Listing) -> str:
    if comparison := listing.comparison:
        return comparison_in_words(comparison)
    lack = f"No {listing.question.noun} with a gold label is predicted by both models."
    return lack * bool(listing.view.second)


def level_names(question: Question) -> dict[Level, str]:
    """The names of the two levels. Empty for a codebook without groups, which has only one."""
    if not question.groups:
        return {}
    if len(polarity_labels(question)) > 1 and question.has_meanings:
        return {Level.COARSE: "fact or opinion", Level.FINE: "with polarity"}
    return {Level.COARSE: "groups", Level.FINE: "labels"}


def cell_name(question: Question, cell: Cell) -> str:
    gold, predicted = map(question.short_name, cell)
    if not (gold and predicted):
        return f"{gold} missed" if gold else f"{predicted} added" if predicted else "None, rightly"
    if question.is_multiple:
        return f"{gold} found"
    return f"{gold} called {predicted.lower()}"


def model_name(model: ModelChoice, status: PredictionStatus) -> str:
    """A model's name in a list. "As evaluated" marks its run for Results, if it has two runs."""
    name = model.name or status.model or "none"
    if model.task is Task.POLARITY:
        return f"{name}, polarity"
    is_main = model.task is Task.SENTENCES and name == status.model
    has_two_runs = is_main or ModelChoice(name, model.task) in status.choices
    about = "on article types" if status.question.unit is Unit.DOCUMENT else "on articles"
    parts = [name, about if model.of_articles else ""]
    if model.purpose is Purpose.EVALUATION and has_two_runs:
        parts.append("as evaluated")
    return ", ".join(filter(None, parts))


def gold_name(listing: Listing) -> str:
    return "the articles' types" if listing.view.model.of_articles else listing.standard.full_name


def ignored_rulings(listing: Listing) -> str:
    if not (listing.ignored_rulings and listing.view.show.needs_gold):
        return ""
    name = listing.standard.full_name
    return f"{name[0].upper()}{name[1:]} differs from {counted(listing.ignored_rulings, 'ruling')}."


def summary(listing: Listing, origin: str) -> str:
    """What the list holds, with every filter. `origin` names any document that it follows."""
    view = listing.view
    if view.show.needs_gold and not listing.confusion:
        return f"No errors are known yet against {gold_name(listing)}"
    noun = "article" if view.model.of_articles else listing.question.noun
    if view.show is Show.ERRORS and not view.model.of_articles:
        noun = "error"
    count = ("" if listing.is_whole else "At least ") + counted(len(listing.ids), noun)
    parts = [" ".join([count, *_which(listing, origin)]), *_narrowings(view, listing.question)]
    if view.show.needs_gold and listing.unpredicted:
        parts.append(f"{listing.unpredicted:,} not predicted")
    if listing.withheld and not view.is_partial and not view.model.of_articles:
        parts.append(f"{listing.withheld:,} hidden until judged")
    return " · ".join(parts)


def _which(listing: Listing, origin: str) -> Iterator[str]:
    view, pair = listing.view, listing.comparison
    if view.show.needs_second and pair:
        alone = pair.first if view.show is Show.ONLY_FIRST_RIGHT else pair.second
        yield f"where only {alone.name} is right"
    elif view.model.of_articles:
        yield f"{'wrongly ' * (view.show is Show.ERRORS)}classed by {view.model.name}"
    elif view.model.name:
        yield f"by {view.model.name}"
    if view.show.needs_gold and not view.model.of_articles:
        level = level_names(listing.question).get(view.level)
        yield f"against {gold_name(listing)}" + (f" ({level})" if level else "")
    if view.show is Show.TEACH:
        yield "that nobody has labelled" + ", the most useful first" * (view.order is Order.NATURAL)
    if view.show is Show.CHANGED:
        yield "whose label the last run changed"
    if view.document is not None:
        yield f"of {origin}"
    if view.spoken:
        yield f"said {'by' if view.spoken.speaker else 'in'} {view.spoken.name}"
    if view.near:
        yield f"from the news, closest to {view.near.name}"


def _narrowings(view: View, question: Question) -> list[str]:
    lowest, highest = view.confidence
    parts = [
        cell_name(question, view.cell).lower() if view.cell else "",
        group_name(view.group) if view.group else "",
        f"was {question.short_name(view.previous).lower()}" if view.previous else "",
        f"predicted {question.short_name(view.predicted).lower()}" if view.predicted else "",
        f"{lowest:.2f} to {highest:.2f} sure" if view.confidence != View().confidence else "",
        view.topic and f"topic “{view.topic}”",
        *(f"from {source}" for source in view.slice.values_of("source")),
        view.tag and f"tagged “{view.tag}”",
        "" if view.order is Order.NATURAL else ORDERS[view.order],
    ]
    return list(filter(None, parts))


def tag_summary(counts: Mapping[str, int]) -> str:
    tags = [f"{tag} ({count:,})" for tag, count in counts.items()]
    return f"Tags: {listed(tags)}" if tags else ""


def measure_name(standard: Standard | None) -> str:
    return "Macro-F1" if standard else "Accuracy"


def how_to_teach(question: Question) -> str:
    how = "Choose a label" if question.is_chosen_by_typing else "Press a label's key"
    how = "Tick the labels and press Return" if question.is_multiple else how
    return question.unit.reword(
        f"{how} for each sentence, also where the model is right. "
        + "Skip any of which this question is not asked. " * bool(question.asked_if)
        + "Retrain after about 25."
    )


def about_curve(curve: LearningCurve, question: Question) -> str:
    if not curve.scores:
        return "Retraining draws the learning curve here."
    if curve.standard:
        scored = counted(curve.sentences, question.noun)
        held_out = (
            f"On the {scored} of {curve.standard.full_name}, each predicted without its label."
        )
        return held_out + (
            f" {_in_words('from no taught label to all,', curve.whole)}." if curve.whole else ""
        )
    taught = counted(curve.sentences, f"taught {question.noun}")
    return (
        f"With no gold standard, this is on your {taught}, "
        "each predicted without its label. They are hard ones, so the score is low and unsteady."
    )


def score_lines(retraining: Retraining, noun: str) -> Iterator[str]:
    for name, effect in _scores(retraining):
        move = effect.change
        on = f"in {move.standard.full_name}" if move.standard else "that you taught"
        yield f"{_in_words(name, effect)}, on {counted(move.sentences, noun)} {on}."
    if retraining.score and not retraining.score.change.standard:
        yield f"Taught {noun}s were picked for being hard. For a fair test, judge a random block."


def by_standard(retraining: Retraining) -> str:
    scored = (it for it in retraining.by_standard if it.after is not None)
    lines = (f"Macro-F1 on {it.standard.full_name}: {_figures(it)}" for it in scored if it.standard)
    return "\n".join(lines)


def outcome(retraining: Retraining) -> str:
    scores = (f"{_in_words(name, effect)}." for name, effect in _scores(retraining)[:1])
    return " ".join([*scores, f"{counted(retraining.changed, 'prediction')} changed."])


def announcement(retraining: Retraining, question: Question) -> str:
    """`Retrained tuned. 40 predictions changed: 31 from Fact to Negative and …`"""
    moves = [
        f"{count:,} from {question.short_name(old)} to {question.short_name(new)}"
        for (old, new), count in retraining.moves.items()
    ]
    if rest := sum(list(retraining.moves.values())[3:]):
        moves[3:] = [counted(rest, "other")]
    changed = f"{counted(retraining.changed, 'prediction')} changed"
    return f"Retrained {retraining.model}. {changed}{': ' * bool(moves)}{listed(moves)}."


def _scores(retraining: Retraining) -> list[tuple[str, Effect]]:
    main = measure_name(retraining.score.change.standard if retraining.score else None)
    named = {main: retraining.score, "Polarity accuracy": retraining.polarity}
    return [(name, it) for name, it in named.items() if it and it.change.after is not None]


def _in_words(name: str, effect: Effect) -> str:
    """`Could be chance: Macro-F1 0.712 → 0.731, a change of 0.019 (-0.011 to 0.050)`"""
    verdict = f"{effect.verdict.capitalize()}: " if effect.verdict else ""
    return f"{verdict}{name} {_figures(effect.change)}"


def _figures(move: ScoreChange) -> str:
    if move.before is None or move.after is None:
        return Estimate(move.after).show()
    change = Estimate(move.after - move.before, move.interval).show()
    return f"{move.before:.3f} → {move.after:.3f}" + f", a change of {change}" * bool(move.moved)
