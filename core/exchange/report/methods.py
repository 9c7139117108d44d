"""The methods paragraph. It claims only what the study's own records show."""

from collections.abc import Iterator

from core.exchange.report.contents import Report, RoundAsRun
from core.records.agreement import RESAMPLES, Agreement
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.results import Unit
from core.records.wording import counted, listed

_LABELS = (
    "The labels were those of Yu and Hatzivassiloglou (2003): fact; positive, negative or neutral "
    "opinion; both positive and negative opinions; opinion of unclear orientation; and uncertain."
)


def methods_paragraph(report: Report) -> str:
    if not report.findings.levels[Level.FINE].judgments:
        return ""
    return " ".join([*_protocol(report), _LABELS, *_agreement(report), *_standards(report)])


def _protocol(report: Report) -> Iterator[str]:
    if report.is_sample:
        yield "This is a sample: its text is made up, and its judgments are model-labelled."
    real = [run for run in report.rounds if not run.round.protocol.is_practice]
    for run in real:
        opening = f"In round {run.round.number}, we" if len(real) > 1 else "We"
        yield f"{opening} {_draw(run)}"
        yield _blocks(run)
        yield from _shortfalls(run)
    if practice := len(report.rounds) - len(real):
        yield f"We left {counted(practice, 'practice round')} out of all figures."
    if merged := report.merged_sentences:
        yield f"Judgments of {counted(merged, 'sentence')} were collected elsewhere and imported."


def _draw(run: RoundAsRun) -> str:
    protocol = run.round.protocol
    spread = ""
    if protocol.topics:
        phrases = listed((f"“{topic}”" for topic in protocol.topics), most=len(protocol.topics))
        which = "one of the phrases" if len(protocol.topics) > 1 else "the phrase"
        spread = f" that matched {which} {phrases}"
    elif protocol.across:
        spread = f", evenly across the {counted(len(run.topics), 'value')} of “{protocol.across}”"
    return (
        f"sampled {counted(run.round.sentences, 'sentence')} at random (seed {protocol.seed}), "
        f"at most {protocol.sentences} from each of {counted(run.documents, 'document')}{spread}, "
        "leaving out fragments, boilerplate and duplicates."
    )


def _blocks(run: RoundAsRun) -> str:
    round = run.round
    team = counted(len(round.blocks), "evaluator")
    if round.protocol.overlap is None:
        layout = f"Each of {team} was given all of them"
    else:
        layout = (
            f"They were interleaved and cut into {round.seats} blocks for {team}, "
            f"with {counted(round.shared, 'sentence')} in more than one block"
        )
    seen = "with the sentences on either side" if round.protocol.shows_context else "on its own"
    return (
        f"{layout}. Evaluators saw each sentence {seen}, "
        "without its source, anyone else's label or any prediction."
    )


def _shortfalls(run: RoundAsRun) -> Iterator[str]:
    round = run.round
    if left := sum(block.has_left for block in round.blocks):
        yield f"We reassigned the unfinished work of {counted(left, 'evaluator')}."
    if flags := run.findings.flags:
        yield f"The answer “not a sentence”, which is no label, was given {counted(flags, 'time')}."
    if round.dropped:
        yield f"We dropped {counted(round.dropped, 'further item')} after drawing."
    if round.remaining:
        state = "When the round was closed, it lacked" if round.is_closed else "The round lacks"
        yield f"{state} {counted(round.remaining, 'judgment')}."


def _agreement(report: Report) -> Iterator[str]:
    fine, coarse = (report.findings.levels[level] for level in (Level.FINE, Level.COARSE))
    if not fine.items:
        yield "No sentence was judged twice, so agreement could not be measured."
        return
    yield (
        f"On the {counted(fine.items, 'sentence')} with two or more judgments, Krippendorff's "
        f"nominal α was {_figures(fine)} over the seven labels, and {_figures(coarse)} with the "
        "five kinds of opinion as one class."
    )
    if fine.observed.interval:
        units = "documents" if fine.documents < fine.items else "sentences"
        yield f"Intervals are percentiles of {RESAMPLES:,} bootstrap resamples of {units}."


def _figures(agreement: Agreement) -> str:
    alpha = agreement.alpha
    observed = f"observed agreement {Unit.PERCENT.show(agreement.observed.value or 0)}"
    if alpha.value is None:
        return f"undefined (only one label was used; {observed})"
    interval = "95% interval {:.2f} to {:.2f}; ".format(*alpha.interval) if alpha.interval else ""
    return f"{alpha.value:.2f} ({interval}{observed})"


def _standards(report: Report) -> Iterator[str]:
    standards = report.standards

    def sizes(standard: Standard) -> str:
        fine, coarse = (standards.size(standard, level) for level in (Level.FINE, Level.COARSE))
        return f"{fine:,} with seven labels and {coarse:,} with three classes"

    judged = counted(standards.size(Standard.A, Level.FINE), "judged sentence")
    yield f"Standard A holds the {judged}, each with the label of its first evaluator."
    if not report.findings.levels[Level.FINE].items:
        return
    yield f"Standard B holds those judged more than once and always alike: {sizes(Standard.B)}."
    if standards.default is Standard.MAJORITY:
        yield f"The majority standard holds {sizes(Standard.MAJORITY)}."
    if standards.rulings:
        yield (
            f"An adjudicator, who was shown the judgments and notes but no names or predictions, "
            f"settled {counted(standards.rulings, 'sentence')}; with those that were not in "
            f"dispute, the adjudicated standard holds {sizes(Standard.ADJUDICATED)}."
        )
        if unruled := standards.unruled(Level.FINE):
            yield (
                f"With seven labels it leaves out {counted(unruled, 'disputed sentence')} "
                "that nobody settled."
            )
