"""Why the list is empty, and what would fill it."""

from dataclasses import dataclass
from enum import StrEnum

from annotator.window.review.sentences.wording import gold_name
from core.records.wording import counted
from core.review.filters import SentenceFilter, Show
from core.workflows.review.listing import Listing
from core.workflows.review.models import PredictionStatus


class Remedy(StrEnum):
    """What would fill an empty list. Each value is the text of its button."""

    IMPORT = "Import text…"
    PREDICT = "Predict"
    PREDICT_GOLD = "Predict them"
    TEACH = "Teach"
    JUDGE = "Collect judgments"
    COMPARE = "Ask the other models"
    RETRAIN = "Retrain"
    WIDEN = "Clear search and filters"
    SHOW_ALL = "Show all sentences"
    SEARCH_ALL = "Search all sentences"


@dataclass(frozen=True)
class Emptiness:
    heading: str
    explanation: str
    remedies: tuple[Remedy, ...]


def emptiness(listing: Listing, status: PredictionStatus) -> Emptiness | None:
    view = listing.view
    if not status.has_text:
        return _say("No sentences yet", "Import articles or debates.", Remedy.IMPORT)
    if view.show is Show.TEACH and listing.ids:  # it can begin before there is any model
        return None
    if not status.model and not view.model.name:
        return _no_predictions(status)
    if listing.ids:
        return None
    if view.show.needs_gold and not listing.confusion:
        return _nothing_scored(listing)
    if view.search and view != SentenceFilter(model=view.model.for_browsing(), search=view.search):
        why = "The search looks for whole words, among the sentences that pass the filters."
        return _say("No sentence matches", why, Remedy.SEARCH_ALL, Remedy.WIDEN)
    if view.is_narrowed:
        why = "A search looks for whole words." if view.search else "None passes every filter."
        return _say("No sentence matches", why, Remedy.WIDEN)
    if view.near_speech is not None:
        why = "No article shares a distinctive word with this speech."
        return _say("No news is close", why, Remedy.IMPORT)
    return _nothing_to_show(listing)


def _no_predictions(status: PredictionStatus) -> Emptiness:
    if not status.needs_labels:
        why = "The model that comes with Aisle needs no labels."
    elif status.has_gold or status.corrections:
        why = "A model of words can learn this codebook from the study's labels."
    else:
        why = "A model learns this codebook from the study's labels, and there are none so far."
        return _say("No predictions yet", why, Remedy.JUDGE, Remedy.TEACH)
    return _say("No predictions yet", why, Remedy.PREDICT)


def _nothing_scored(listing: Listing) -> Emptiness:
    if listing.gold and listing.view.model.name:
        why = f"{listing.view.model.name} has predicted nothing in {gold_name(listing)}."
        if listing.withheld:
            why += " A sentence that awaits a judgment is hidden until its round is closed."
        return _say("Nothing to compare with", why, Remedy.SHOW_ALL)
    if listing.unpredicted:
        why = (
            f"The model has not predicted the {counted(listing.unpredicted, 'sentence')} "
            f"of {gold_name(listing)}, so its errors are not known yet."
        )
        return _say("The standard is not predicted yet", why, Remedy.PREDICT_GOLD, Remedy.SHOW_ALL)
    why = (
        f"Errors are found against a gold standard, and {gold_name(listing)} has no predicted "
        "sentence. One that still awaits a judgment is hidden until its round is closed."
    )
    return _say("Nothing to compare with", why, Remedy.JUDGE, Remedy.SHOW_ALL)


def _nothing_to_show(listing: Listing) -> Emptiness:
    match listing.view.show:
        case Show.ERRORS:
            apart = ", apart from any that are hidden until judged" if listing.withheld else ""
            why = f"Every prediction agrees with {gold_name(listing)}{apart}."
            return _say("No errors", why, Remedy.SHOW_ALL)
        case Show.ONLY_FIRST_RIGHT | Show.ONLY_SECOND_RIGHT:
            why = "The other model is right wherever this one is."
            return _say("No such sentence", why, Remedy.SHOW_ALL)
        case Show.TEACH:
            why = "Every predicted sentence has a label, or awaits a judgment."
            return _say("Nothing left to teach", why, Remedy.IMPORT, Remedy.SHOW_ALL)
        case Show.DISPUTED:
            why = "Run the other built-in models to see where they disagree."
            return _say("No disagreement so far", why, Remedy.COMPARE, Remedy.SHOW_ALL)
        case Show.CORRECTED:
            why = "Choose a sentence, and press the key of a label."
            return _say("No corrections yet", why, Remedy.SHOW_ALL)
        case Show.CHANGED:
            why = "After a retrain, the sentences that got another label are listed here."
            return _say("No prediction has changed", why, Remedy.RETRAIN, Remedy.SHOW_ALL)
    why = "A sentence that awaits a judgment is hidden until its round is closed."
    return _say("Nothing to review yet", why, Remedy.JUDGE)


def _say(heading: str, explanation: str, *remedies: Remedy) -> Emptiness:
    return Emptiness(heading, explanation, remedies)
