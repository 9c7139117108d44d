"""Debates that a study holds more than once, under different names."""

from collections import Counter, defaultdict
from collections.abc import Collection

from core.records.debates import Debate
from core.text.fingerprints import fingerprint

_FEWEST_TOKENS = 15
"""Shorter speeches are procedure, which recurs word for word."""


def find_copies(debates: Collection[Debate]) -> dict[str, set[str]]:
    """For each debate, those with which it shares most of the text of the shorter of the two."""
    speeches = {debate.key: _sizes_by_fingerprint(debate) for debate in debates}
    lengths = {key: sum(sizes.values()) for key, sizes in speeches.items()}
    holders = defaultdict(list)
    for key, sizes in speeches.items():
        for speech in sizes:
            holders[speech].append(key)

    copies = {}
    for key, sizes in speeches.items():
        shared: Counter[str] = Counter()
        for speech, size in sizes.items():
            shared.update({other: size for other in holders[speech] if other != key})
        copies[key] = {it for it in shared if 2 * shared[it] > min(lengths[key], lengths[it])}
    return copies


def _sizes_by_fingerprint(debate: Debate) -> dict[str, int]:
    long = (speech for speech in debate.speeches if len(speech.tokens) >= _FEWEST_TOKENS)
    return {fingerprint(speech.text): len(speech.tokens) for speech in long}
