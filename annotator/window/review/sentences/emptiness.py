"""Why the list is empty, and what would fill it."""

from dataclasses import dataclass
from enum import StrEnum

from annotator.window.review.sentences.wording import gold_name
from core.records.views import Show, View
from core.workflows.review.listing import Listing
from core.workflows.review.models import Standing


class Remedy(StrEnum):
    """By the text of its button."""

    IMPORT = "Import text…"
    PREDICT = "Predict"
    JUDGE = "Collect judgments"
    COMPARE = "Ask the other classifiers"
    RETRAIN = "Retrain"
    WIDEN = "Clear search and filters"
    SHOW_ALL = "Show all sentences"
    SEARCH_ALL = "Search all sentences"


@dataclass(frozen=True)
class Emptiness:
    heading: str
    explanation: str
    remedies: tuple[Remedy, ...]


def emptiness(listing: Listing, standing: Standing) -> Emptiness | None:
    view = listing.view
    if not standing.has_text:
        return _say("No sentences yet", "Import articles or debates.", Remedy.IMPORT)
    if not standing.model and not view.classifier.name:
        why = "The model that comes with Aisle needs no labels."
        return _say("No predictions yet", why, Remedy.PREDICT)
    if listing.ids:
        return None
    if view.show.needs_gold and not listing.confusion:
        return _nothing_scored(listing)
    if view.search and view != View(search=view.search):
        why = "The search looks for whole words, among the sentences that pass the filters."
        return _say("No sentence matches", why, Remedy.SEARCH_ALL, Remedy.WIDEN)
    if view.is_narrowed:
        why = "A search looks for whole words." if view.search else "None passes every filter."
        return _say("No sentence matches", why, Remedy.WIDEN)
    if view.near_speech is not None:
        why = "No article shares a telling word with this speech."
        return _say("No news is close", why, Remedy.IMPORT)
    return _nothing_to_show(listing)


def _nothing_scored(listing: Listing) -> Emptiness:
    if listing.gold and listing.view.classifier.name:
        why = f"{listing.view.classifier.name} has not seen the sentences of {gold_name(listing)}."
        return _say("No verdicts yet", why, Remedy.COMPARE, Remedy.SHOW_ALL)
    why = (
        f"Errors are found against a gold standard, and {gold_name(listing)} has no predicted "
        "sentence. One that still awaits a judgment is hidden until its round is closed."
    )
    first = Remedy.RETRAIN if listing.gold and not listing.withheld else Remedy.JUDGE
    return _say("Nothing to compare with", why, first, Remedy.SHOW_ALL)


def _nothing_to_show(listing: Listing) -> Emptiness:
    match listing.view.show:
        case Show.ERRORS:
            apart = ", apart from any that are hidden until judged" if listing.withheld else ""
            why = f"Every prediction agrees with {gold_name(listing)}{apart}."
            return _say("No errors", why, Remedy.SHOW_ALL)
        case Show.DISPUTED:
            why = "The other classifiers answer on request, for the judged sentences and more."
            return _say("No disagreement so far", why, Remedy.COMPARE, Remedy.SHOW_ALL)
        case Show.CORRECTED:
            why = "Choose a sentence, and press a key from 1 to 7."
            return _say("No corrections yet", why, Remedy.SHOW_ALL)
        case Show.CHANGED:
            why = "After a retrain, the sentences that got another label are listed here."
            return _say("No prediction has changed", why, Remedy.RETRAIN, Remedy.SHOW_ALL)
    why = "A sentence that awaits a judgment is hidden until its round is closed."
    return _say("Nothing to review yet", why, Remedy.JUDGE)


def _say(heading: str, explanation: str, *remedies: Remedy) -> Emptiness:
    return Emptiness(heading, explanation, remedies)
