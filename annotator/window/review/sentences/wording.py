"""How the sentence side names labels, views and models."""

from collections.abc import Iterator, Mapping

from core.opinion.models.registry import polarity_labels
from core.records.codebook import Codebook
from core.records.labels import Level
from core.records.models import Purpose, Task
from core.records.wording import counted, listed
from core.reporting.comparisons import comparison_in_words
from core.review.filters import Cell, ModelChoice, Order, SentenceFilter, Show
from core.review.groups import SentenceGroup
from core.workflows.review.listing import Listing
from core.workflows.review.models import PredictionStatus

_SHOWS = {
    Show.ERRORS: "Errors",
    Show.JUDGED: "Judged",
    Show.TEACH: "To teach",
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


def show_names(view: SentenceFilter, status: PredictionStatus) -> dict[Show, str]:
    if view.second is None:
        return _SHOWS
    first, second = (model.name or status.model for model in (view.model, view.second))
    alone = {Show.ONLY_FIRST_RIGHT: first, Show.ONLY_SECOND_RIGHT: second}
    return {**{show: f"Only {name} right" for show, name in alone.items()}, **_SHOWS}


def group_name(group: SentenceGroup) -> str:
    return f"{group.kind.title()}: {group.name}"


def paired_test(listing: Listing) -> str:
    if comparison := listing.comparison:
        return comparison_in_words(comparison)
    return "No sentence with a gold label is predicted by both models." * bool(listing.view.second)


def level_names(codebook: Codebook) -> dict[Level, str]:
    """The names of the two levels. Empty for a codebook without groups, which has only one."""
    if not codebook.groups:
        return {}
    if len(polarity_labels(codebook)) > 1 and codebook.has_meanings:
        return {Level.COARSE: "fact or opinion", Level.FINE: "with polarity"}
    return {Level.COARSE: "groups", Level.FINE: "labels"}


def cell_name(codebook: Codebook, cell: Cell) -> str:
    gold, predicted = map(codebook.short_name, cell)
    return f"{gold} called {predicted.lower()}"


def model_name(model: ModelChoice, status: PredictionStatus) -> str:
    """A model's name in a list. "As evaluated" marks its run for Results, if it has two runs."""
    name = model.name or status.model or "none"
    if model.task is Task.POLARITY:
        return f"{name}, polarity"
    is_main = model.task is Task.SENTENCES and name == status.model
    has_two_runs = is_main or ModelChoice(name, model.task) in status.choices
    parts = [name, "on articles" if model.of_articles else ""]
    if model.purpose is Purpose.EVALUATION and has_two_runs:
        parts.append("as evaluated")
    return ", ".join(filter(None, parts))


def gold_name(listing: Listing) -> str:
    return "the articles' types" if listing.view.model.of_articles else listing.standard.full_name


def summary(listing: Listing, origin: str) -> str:
    """What the list holds, with every filter. `origin` names the document that it follows."""
    view = listing.view
    if view.show.needs_gold and not listing.confusion:
        return f"No errors are known yet against {gold_name(listing)}"
    noun = "article" if view.model.of_articles else "sentence"
    if view.show is Show.ERRORS and not view.model.of_articles:
        noun = "error"
    count = ("" if listing.is_whole else "At least ") + counted(len(listing.ids), noun)
    parts = [" ".join([count, *_which(listing, origin)]), *_narrowings(view, listing.codebook)]
    if view.show.needs_gold and listing.unpredicted:
        parts.append(f"{listing.unpredicted:,} not predicted")
    if listing.withheld and not view.is_detour and not view.model.of_articles:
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
        level = level_names(listing.codebook).get(view.level)
        yield f"against {gold_name(listing)}" + (f" ({level})" if level else "")
    if view.show is Show.TEACH:
        is_ranked = listing.run_id is not None and view.order is Order.NATURAL
        yield "that nobody has labelled" + ", those that the model doubts first" * is_ranked
    if view.show is Show.CHANGED:
        yield "whose label the last run changed"
    if view.is_detour:
        yield f"of {origin}" if view.near_speech is None else f"closest to {origin}"


def _narrowings(view: SentenceFilter, codebook: Codebook) -> list[str]:
    lowest, highest = view.confidence
    parts = [
        cell_name(codebook, view.cell).lower() if view.cell else "",
        group_name(view.group) if view.group else "",
        f"was {codebook.short_name(view.previous).lower()}" if view.previous else "",
        f"predicted {codebook.short_name(view.predicted).lower()}" if view.predicted else "",
        f"{lowest:.2f} to {highest:.2f} sure"
        if view.confidence != SentenceFilter().confidence
        else "",
        view.topic and f"topic “{view.topic}”",
        view.source and f"from {view.source}",
        view.tag and f"tagged “{view.tag}”",
        "" if view.order is Order.NATURAL else ORDERS[view.order],
    ]
    return list(filter(None, parts))


def tag_summary(counts: Mapping[str, int]) -> str:
    tags = [f"{tag} ({count:,})" for tag, count in counts.items()]
    return f"Tags: {listed(tags)}" if tags else ""
