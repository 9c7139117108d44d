"""How the sentence side names labels, views and retrains."""

from collections.abc import Mapping

from annotator.window.widgets.label_names import name_of
from core.annotation.summaries import STANDARD_NAMES
from core.records.labels import Level
from core.records.opinions import Moved, OpinionRun
from core.records.views import Cell, Classifier, Order, Show, View
from core.records.wording import counted, listed
from core.workflows.review.listing import Listing

SHOWS = {
    Show.ALL: "All sentences",
    Show.ERRORS: "Errors",
    Show.JUDGED: "Judged",
    Show.DISPUTED: "Classifiers disagree",
    Show.CORRECTED: "Corrected",
    Show.CHANGED: "Changed by retrain",
}
LEVELS = {Level.COARSE: "fact or opinion", Level.FINE: "with polarity"}
ORDERS = {
    Order.NATURAL: "usual",
    Order.SUREST: "surest first",
    Order.LEAST_SURE: "least sure first",
}


def cell_name(cell: Cell) -> str:
    gold, predicted = cell
    return f"{name_of(gold)} called {name_of(predicted).lower()}"


def classifier_name(classifier: Classifier) -> str:
    if classifier.of_articles:
        return f"{classifier.name}, on articles"
    return classifier.name or "last run"


def gold_name(listing: Listing) -> str:
    return (
        "the articles' types" if listing.view.classifier.of_articles else listing.standard.full_name
    )


def summary(listing: Listing, origin: str) -> str:
    """What the list holds, with every filter. `origin` names the document that it follows."""
    view = listing.view
    noun = "article" if view.classifier.of_articles else "sentence"
    if view.show is Show.ERRORS and not view.classifier.of_articles:
        noun = "error"
    head = ("" if listing.is_whole else "At least ") + counted(len(listing.ids), noun)
    if view.classifier.of_articles:
        head += f" {'wrongly ' * (view.show is Show.ERRORS)}classed by {view.classifier.name}"
    elif view.classifier.name:
        head += f" by {view.classifier.name}"
    if view.show.needs_gold and not view.classifier.of_articles:
        head += f" against {gold_name(listing)} ({LEVELS[view.level]})"
    if view.show is Show.CHANGED:
        head += " whose label the last run changed"
    if view.is_detour:
        head += f" of {origin}" if view.near_speech is None else f" closest to {origin}"
    parts = [head, *_narrowings(view)]
    if listing.withheld and not view.is_detour and not view.classifier.of_articles:
        parts.append(f"{listing.withheld:,} hidden until judged")
    return " · ".join(parts)


def _narrowings(view: View) -> list[str]:
    lowest, highest = view.confidence
    parts = [
        cell_name(view.cell).lower() if view.cell else "",
        f"predicted {name_of(view.predicted).lower()}" if view.predicted else "",
        f"{lowest:.2f} to {highest:.2f} sure" if view.confidence != View().confidence else "",
        view.topic and f"topic “{view.topic}”",
        view.source and f"from {view.source}",
        view.tag and f"tagged “{view.tag}”",
        "" if view.order is Order.NATURAL else ORDERS[view.order],
    ]
    return list(filter(None, parts))


def tag_summary(counts: Mapping[str, int]) -> str:
    tags = [f"{tag} ({count:,})" for tag, count in counts.items()]
    return f"Tags: {listed(tags)}" if tags else ""


def retrain_summary(run: OpinionRun) -> str:
    outcome = (
        "Macro-F1 for fact or opinion:" if run.scores else "There is no gold standard to score on."
    )
    return f"{counted(run.changed, 'prediction')} changed. {outcome}"


def score_move(moved: Moved) -> str:
    name = STANDARD_NAMES[moved.standard]
    return f"{name} ({moved.sentences:,})\n{_score(moved.before)} → {_score(moved.after)}"


def _score(value: float | None) -> str:
    return "none" if value is None else f"{value:.3f}"
