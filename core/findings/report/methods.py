"""The methods paragraph. It claims only what the study's own records show."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from core.base.wording import counted, listed
from core.coding.agreement.figures import RESAMPLES, Agreement
from core.coding.agreement.wording import about_epsilon, about_recoding, level_names
from core.coding.codebook.labels import Fate, Level
from core.coding.codebook.questions import DEFAULT_QUESTION, Codebook
from core.coding.judgments import Standard
from core.corpus.documents import DocumentKind
from core.findings.report.contents import Report, RoundAsRun
from core.statistics.estimates import Unit

_DEFAULT_LABELS = (
    "The labels were those of Yu and Hatzivassiloglou (2003): fact; positive, negative or neutral "
    "opinion; both positive and negative opinions; opinion of unclear orientation; and uncertain."
)


def methods_paragraph(report: Report) -> str:
    if not report.findings.coarsest.judgments:
        return ""
    return " ".join(
        [
            *_protocol(report),
            *_labels(report),
            *_exclusions(report),
            *_agreement(report),
            *_with_excluded(report),
            *_standards(report),
            *_models(report),
        ]
    )


def _protocol(report: Report) -> Iterator[str]:
    if report.is_sample:
        yield "This is a sample: its text is made up, and its judgments are model-labelled."
    real = [run for run in report.rounds if not run.round.protocol.is_practice]
    for run in real:
        opening = f"In round {run.round.number}, we" if len(real) > 1 else "We"
        yield f"{opening} {_draw(run)}"
        yield _blocks(run)
        for recoding, sentences in run.round.second_codings:
            chosen = about_recoding(recoding, sentences, Codebook((report.question,)))
            yield f"For a blind second coding, we gave out {chosen}."
        yield from _shortfalls(run)
    if practice := len(report.rounds) - len(real):
        yield f"We left {counted(practice, 'practice round')} out of these figures."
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
    if protocol.pool.is_narrowed or protocol.pool.noun == DocumentKind.SPEECH:
        spread += f", among the {protocol.pool.describe()}"
    noun = "matching sentence" if protocol.pool.only_matching else "sentence"
    return (
        f"sampled {counted(run.round.sentences, noun)} at random (seed {protocol.seed}), "
        f"at most {protocol.sentences} from each of {counted(run.documents, 'document')}{spread}, "
        "leaving out fragments, boilerplate and duplicates."
    )


def _blocks(run: RoundAsRun) -> str:
    round = run.round
    if round.seats == 1 and len(round.blocks) == 1:
        layout = "One evaluator was given all of them"
    elif round.protocol.overlap is None:
        layout = f"Each of {counted(round.seats, 'evaluator')} was given all of them"
    else:
        # Others may have done the work, and they are counted beside α.
        is_as_dealt = len(round.blocks) == len(run.findings.coarsest.evaluators)
        team = f" for {counted(len(round.blocks), 'evaluator')}" * is_as_dealt
        layout = (
            f"They were interleaved and cut into {counted(round.seats, 'block')}{team}, "
            f"with {counted(round.shared, 'sentence')} in more than one block"
            + " after second coding" * bool(round.second_codings)
            + f" and {round.protocol.common:,} in every block" * bool(round.protocol.common)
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
        times = "once" if flags == 1 else counted(flags, "time")
        yield f"The answer “not a sentence”, which is no label, was given {times}."
    if round.dropped:
        yield f"We dropped {counted(round.dropped, 'further item')} after drawing."
    if round.remaining:
        state = "When the round was closed, it lacked" if round.is_closed else "The round lacks"
        yield f"{state} {counted(round.remaining, 'judgment')}."


def _labels(report: Report) -> Iterator[str]:
    question = report.question
    if question.labels == DEFAULT_QUESTION.labels:
        yield _DEFAULT_LABELS
    else:
        yield f"The labels were {_quoted(label.name for label in question)}."
        for group in question.groups:
            yield f"The class “{group}” holds {_quoted(m.name for m in question.members(group))}."
    merged = defaultdict(list)
    for former in question.former:
        name = question.name_of(question.current(former.label))
        if former.fate is Fate.MERGED:
            merged[name].append(former.label)
        else:
            yield f"The label “{name}” was earlier called “{former.label}”."
    for name, labels in merged.items():
        yield f"Judgments given as {_quoted(labels)} were later merged into “{name}”."
    if grouped := report.findings.coarsest.judgments - report.findings.at(Level.FINE).judgments:
        yield (
            f"Only a class was given in {counted(grouped, 'judgment')}, "
            "which we treated as missing where labels are compared."
        )


def _quoted(names: Iterable[str]) -> str:
    quoted = [f"“{name}”" for name in names]
    return listed(quoted, most=len(quoted))


def _exclusions(report: Report) -> Iterator[str]:
    for each in report.findings.excluded:
        if not each.judgments:
            continue
        reason = f", for this reason: “{each.reason.removesuffix('.')}”" if each.reason else ""
        judgments = counted(each.judgments, "judgment")
        yield f"We excluded one evaluator's {judgments} from all figures and standards{reason}."


def _with_excluded(report: Report) -> Iterator[str]:
    alphas = report.alpha_with_excluded
    if figures := [f"{alphas[at]:z.2f} {over}" for at, over in _levels(report) if at in alphas]:
        yield f"With the excluded judgments, α would have been {', and '.join(figures)}."


def _levels(report: Report) -> Iterator[tuple[Level, str]]:
    """Each level of the codebook, with the words that follow a figure of it."""
    names = level_names(report.question)
    yield Level.FINE, f"over the {names[Level.FINE].lower()}"
    if report.question.labels == DEFAULT_QUESTION.labels:
        yield Level.COARSE, "with the five kinds of opinion as one class"
    elif report.question.groups:
        yield Level.COARSE, f"over the {names[Level.COARSE].lower()}"


def _agreement(report: Report) -> Iterator[str]:
    fine, coarse = map(report.findings.at, (Level.FINE, Level.COARSE))
    if not coarse.items:
        yield "No sentence was judged twice, so agreement could not be measured."
        return
    figures = [
        f"{_figures(found)} {over}"
        + f" ({counted(found.items, 'sentence')})" * (found.items < coarse.items)
        for level, over in _levels(report)
        if (found := report.findings.at(level)).items
    ]
    yield (
        f"On the {counted(coarse.items, 'sentence')} with two or more judgments, Krippendorff's "
        f"nominal α was {', and '.join(figures)}."
    )
    people, fewer_people = (
        sum(bool(it.shared) for it in each.evaluators) for each in (coarse, fine)
    )
    yield (
        f"Those judgments were made by {counted(people, 'evaluator')}"
        + f", {fewer_people} of whom gave labels and not only classes" * (0 < fewer_people < people)
        + "."
    )
    if once := report.standards.size(Standard.A, Level.COARSE) - coarse.items:
        yield f"For {counted(once, 'further sentence')}, we have one judgment that counts."
    if fine.alpha.shown_interval or coarse.alpha.shown_interval:
        units = "documents" if coarse.documents < coarse.items else "sentences"
        yield f"Intervals are percentiles of {RESAMPLES:,} bootstrap resamples of {units}."


def _figures(agreement: Agreement) -> str:
    alpha = agreement.alpha
    observed = f"observed agreement {Unit.PERCENT.show(agreement.observed.value or 0)}"
    if alpha.value is None:
        return f"undefined (only one label was used; {observed})"
    ends = alpha.shown_interval
    interval = "95% interval {:.2f} to {:.2f}; ".format(*ends) if ends else ""
    return f"{alpha.value:.2f} ({interval}{observed})"


def _standards(report: Report) -> Iterator[str]:
    standards = report.standards
    names = {level: name.lower() for level, name in level_names(report.question).items()}

    def sizes(standard: Standard) -> str:
        if len(names) == 1:
            return counted(standards.size(standard, Level.FINE), "sentence")
        return listed(f"{standards.size(standard, level):,} with {names[level]}" for level in names)

    judged = counted(standards.size(Standard.A, Level.COARSE), "judged sentence")
    yield f"Standard A holds the {judged}, each with the label of its first evaluator."
    if not report.findings.coarsest.items:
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
        if unruled := standards.unruled[Level.FINE]:
            yield (
                f"With {names[Level.FINE]} it leaves out {counted(unruled, 'disputed sentence')} "
                "that nobody settled."
            )
        if by_group := standards.ruled_by_group:
            yield f"It has only a class for {counted(by_group, 'settled sentence')}."


def _models(report: Report) -> Iterator[str]:
    if report.evaluations and (taught := report.inventory.corrections):
        yield (
            f"We also gave {counted(taught, 'label')} with a prediction in view. Models can learn "
            "from such labels, but they are in no standard."
        )
    tested = [each for each in report.findings.models if each.contests]
    if not tested:
        return
    results = (
        f"{each.model} {'passed' if each.passed else 'did not pass'} (winning rate "
        f"{each.winning_rate:.2f}, advantage probability {each.advantage_probability:.2f})"
        for each in tested
    )
    yield (
        "In the alternative annotator test of Calderon, Reichart and Dror (2025), with "
        f"{about_epsilon(tested[0].epsilon)}, {listed(results, most=len(tested))}."
    )
