"""The sentences that go with the tables of agreement."""

from core.records.agreement import (
    MARKS,
    RESAMPLES,
    Agreement,
    AgreementResults,
    MarkSide,
)
from core.records.codebook import Codebook
from core.records.rounds import Exclusion, Recoding
from core.records.wording import counted
from core.reporting.agreement_tables import show_seconds


def about_marks(agreement: Agreement) -> str:
    """Where α stands against the usual marks, going by its whole interval."""
    if not agreement.marks:
        return ""
    low, high = agreement.marks
    tentative, reliable = (
        f"{mark:.3f}, the usual mark for {use}"
        for mark, use in zip(MARKS, ("tentative conclusions", "reliable labels"), strict=True)
    )
    if low.side is MarkSide.BELOW:
        return f"α is below {tentative}. More double coding is unlikely to change that."
    if high.side is MarkSide.ABOVE:
        return f"α is above {reliable}."
    sentences = []
    for reading, mark in ((low, tentative), (high, reliable)):
        if reading.side is not MarkSide.UNDECIDED:
            sentences.append(f"α is {reading.side} {mark}.")
        elif reading.more_items:
            is_above = (agreement.alpha.value or 0) > reading.mark
            sentences.append(
                f"α may be on either side of {mark}: at this value, about {reading.more_items:,} "
                f"more sentences coded twice would put it {'above' if is_above else 'below'}."
            )
        else:
            sentences.append(f"α is so close to {mark}, that more coding is unlikely to decide it.")
    return " ".join(sentences)


def about_exclusion(exclusion: Exclusion) -> str:
    reason = (
        f"Reason: {exclusion.reason.removesuffix('.')}."
        if exclusion.reason
        else "No reason was given."
    )
    judgments = counted(exclusion.judgments, "judgment")
    return f"{exclusion.evaluator} is excluded, with {judgments}. {reason}"


def about_recoding(recoding: Recoding, sentences: int, codebook: Codebook) -> str:
    """A second coding, without names: `12 sentences that had been labelled “Fact”`."""
    which = " of one evaluator" * bool(recoding.evaluator)
    if recoding.label:
        which += f" that had been labelled “{codebook.name(codebook.current(recoding.label))}”"
    how = f", chosen at random (seed {recoding.seed})" if recoding.share < 1 else ""
    return f"{counted(sentences, 'sentence')}{which}{how}"


def about_intervals(agreement: Agreement) -> str:
    unit = "document" if agreement.documents < agreement.items else "sentence"
    return (
        f"Intervals are 95%, from {RESAMPLES:,} bootstrap resamples of "
        f"{counted(agreement.documents, unit)}. A figure has none if every resample gave the same."
    )


def about_work(findings: AgreementResults) -> str:
    seconds = findings.coarsest.median_seconds
    pace = f"The median time for a sentence was {show_seconds(seconds)}. " if seconds.value else ""
    return f"{pace}Flags of “not a sentence”: {findings.flags:,}."
