"""What an import says about its new debates, once the people in them are known."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from core.corpus.debates.seats import BEFORE_A_SEAT, seats_named
from core.records.import_results import Doubt, ImportRemarks
from core.study import debates, people
from core.study.file import Study


def remark_on_debates(study: Study, keys: Collection[str], remarks: ImportRemarks) -> None:
    """Say which division each is scored against, and what became of the mentions by seat."""
    by_seat: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for key in filter(keys.__contains__, debates.debate_keys(study)):
        scored = debates.load_answers(study, key).division
        for division in debates.load_divisions(study, key):
            if division.name == scored:
                remarks.divisions[key] = division.description

        has_seats = any(speaker.seat for speaker in people.shown_appearances(study, key))
        mentions = debates.load_mentions(study, key)
        for document_id, _, text in people.speeches_with(study, key, BEFORE_A_SEAT):
            for mention in mentions.get(document_id, ()):
                if mention.is_by_seat:
                    by_seat[key, mention.speaker].append(text[mention.start : mention.end])
            if not has_seats:
                longest = {start: end for _, start, end in reversed([*seats_named(text)])}
                for start, end in longest.items():
                    if not text.startswith(" (", end):
                        remarks.doubt(Doubt.SEAT, text[start:end])
    remarks.matches = [
        replace(it, mentions=(*it.mentions, *by_seat[it.debate, it.speaker]))
        for it in remarks.matches
    ]
