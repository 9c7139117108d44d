"""The methods paragraph. It claims only what the study's own records show."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain

from core.base.wording import all_quoted, counted, listed, spelled_out
from core.coding.agreement.figures import RESAMPLES, Agreement
from core.coding.agreement.wording import about_epsilon, about_recoding, level_names
from core.coding.codebook.labels import Fate, Level
from core.coding.codebook.questions import DEFAULT_QUESTION, Codebook, Kind
from core.coding.judgments import Standard
from core.coding.rounds.protocol import Round
from core.corpus.documents import DocumentKind
from core.corpus.documents import Unit as CodingUnit
from core.findings.report.contents import QuestionReport, Report, RoundAsRun
from core.statistics.estimates import Unit
from core.text.languages import ENGLISH, language_name

_MOST_NAMED = 24
_ANSWERED = {
    Kind.SINGLE: "with one label",
    Kind.ORDINAL: "on an ordinal scale",
    Kind.INTERVAL: "on an interval scale",
    Kind.MULTIPLE: "with any number of labels, or none",
}
_DEFAULT_LABELS = (
    "The labels were those of Yu and Hatzivassiloglou (2003): fact; positive, negative or neutral "
    "opinion; both positive and negative opinions; opinion of unclear orientation; and uncertain."
)


def methods_paragraphs(report: Report) -> list[str]:
    """One paragraph or, with several questions, one on the study and one on each question."""
    if not report.judgments:
        return []
    if len(report.parts) == 1:
        [part] = report.parts
        whole = [_protocol(report), _question(part, report.codebook), _exclusions(report)]
        whole += [_agreement(part), _intervals(report), _with_excluded(part), _standards(part)]
        return [" ".join(chain(*whole, _taught(report), _models(part)))]
    paragraphs = [[_protocol(report), _exclusions(report), _intervals(report), _taught(report)]]
    for part in report.parts:
        figures = [each(part) for each in (_agreement, _with_excluded, _standards, _models)]
        said = figures if part.judged else [iter(["It has no answers."])]
        paragraphs.append([_question(part, report.codebook), *said])
    return [" ".join(chain(*each)) for each in paragraphs]


def _protocol(report: Report) -> Iterator[str]:
    codebook, noun = report.codebook, report.codebook.noun
    if report.is_sample:
        yield "This is a sample: its text is made up, and its judgments are model-labelled."
    unit = codebook.first.unit
    if len(codebook) > 1 or unit is not CodingUnit.SENTENCE or {*report.languages} - {ENGLISH}:
        languages = listed(map(language_name, report.languages))
        yield (
            f"The unit of coding was the {'whole ' * (unit is CodingUnit.DOCUMENT)}{noun}"
            + f", and the texts were in {languages}" * bool(languages)
            + "."
        )
    if len(codebook) > 1:
        yield f"The codebook has {spelled_out(len(codebook), 'question')}."
    real = [run for run in report.rounds if not run.round.protocol.is_practice]
    for run in real:
        opening = f"In round {run.round.number}, we" if len(real) > 1 else "We"
        yield f"{opening} {_draw(run, unit)}"
        active = report.parts[0].by_round[run.round.number].values()
        yield _blocks(run.round, max(len(each.evaluators) for each in active), unit)
        for recoding, sentences in run.round.second_codings:
            chosen = about_recoding(recoding, sentences, codebook)
            yield f"For a blind second coding, we gave out {chosen}."
        yield from _shortfalls(run.round, codebook)
    if practice := len(report.rounds) - len(real):
        yield f"We left {counted(practice, 'practice round')} out of these figures."
    if merged := report.merged_sentences:
        yield f"Judgments of {counted(merged, noun)} were collected elsewhere and imported."


def _draw(run: RoundAsRun, unit: CodingUnit) -> str:
    protocol = run.round.protocol
    spread = ""
    if protocol.topics:
        phrases = listed((f"“{topic}”" for topic in protocol.topics), most=len(protocol.topics))
        which = "one of the phrases" if len(protocol.topics) > 1 else "the phrase"
        spread = f" that matched {which} {phrases}"
    elif protocol.across and protocol.quotas:
        spread = f", stratified by “{protocol.across}” in the numbers that each value lacked"
    elif protocol.across:
        spread = f", evenly across the {counted(len(run.topics), 'value')} of “{protocol.across}”"
    if protocol.pool.is_narrowed or protocol.pool.noun == DocumentKind.SPEECH:
        spread += f", among the {protocol.pool.describe()}"
    drawn = counted(run.round.sentences, "matching " * protocol.pool.only_matching + unit.noun)
    most = max(protocol.sentences, run.most_from_a_document)
    each = f", at most {most} from each of {counted(run.documents, 'document')}"
    junk = "fragments, boilerplate and " * (unit is CodingUnit.SENTENCE)
    return (
        f"sampled {drawn} at random (seed {protocol.seed})"
        f"{each * (unit is not CodingUnit.DOCUMENT)}{spread}, leaving out {junk}duplicates."
    )


def _blocks(round: Round, active: int, unit: CodingUnit) -> str:
    if round.seats == 1 and len(round.blocks) == 1:
        layout = "One evaluator was given all of them"
    elif round.protocol.overlap is None:
        layout = f"Each of {counted(round.seats, 'evaluator')} was given all of them"
    else:
        # Others may have done the work, and they are counted beside α.
        is_as_dealt = len(round.blocks) == active
        team = f" for {counted(len(round.blocks), 'evaluator')}" * is_as_dealt
        layout = (
            f"They were interleaved and cut into {counted(round.seats, 'block')}{team}, "
            f"with {counted(round.shared, unit.noun)} in more than one block"
            + " after second coding" * bool(round.second_codings)
            + f" and {round.protocol.common:,} in every block" * bool(round.protocol.common)
        )
    return (
        f"{layout}. Evaluators saw each {unit.noun} {round.protocol.context_in_words(unit)}, "
        "without its source, anyone else's label or any prediction."
    )


def _shortfalls(round: Round, codebook: Codebook) -> Iterator[str]:
    if left := sum(block.has_left for block in round.blocks):
        yield f"We reassigned the unfinished work of {counted(left, 'evaluator')}."
    if flags := sum(block.flagged for block in round.blocks if not block.is_excluded):
        times = "once" if flags == 1 else counted(flags, "time")
        yield f"The answer “{codebook.flag_name.lower()}”, which is no label, was given {times}."
    if round.dropped:
        noun = "item" if codebook.first.unit is CodingUnit.SENTENCE else codebook.noun
        yield f"We dropped {counted(round.dropped, f'further {noun}')} after drawing."
    if round.remaining:
        state = "When the round was closed, it lacked" if round.is_closed else "The round lacks"
        yield f"{state} {counted(round.remaining, 'judgment')}."


def _question(part: QuestionReport, codebook: Codebook) -> Iterator[str]:
    question = part.question
    if not codebook.is_only_labels:
        number = list(codebook.by_id).index(question.id) + 1
        which = f"Question {number} ({question.name})" if len(codebook) > 1 else "The question"
        condition = codebook.asked_if_in_words(question)
        yield (
            which
            + f", “{question.wording}”," * bool(question.wording)
            + f" was answered {_ANSWERED[question.kind]}"
            + f", and applies only if {condition}" * bool(condition)
            + "."
        )
    yield from _labels(part)


def _labels(part: QuestionReport) -> Iterator[str]:
    question = part.question
    if question.labels == DEFAULT_QUESTION.labels:
        yield _DEFAULT_LABELS
    elif len(question) > _MOST_NAMED:
        yield f"There were {len(question):,} labels, which the codebook lists."
    else:
        yield f"The labels were {all_quoted(label.name for label in question)}."
        for group in question.groups:
            members = all_quoted(each.name for each in question.members(group))
            yield f"The class “{group}” holds {members}."
    if question.kind is Kind.INTERVAL:
        values = [f"{value:g}" for value in question.scale.values()]
        yield f"The points of the scale count as {listed(values, _MOST_NAMED)}."
    if question.off_scale:
        off = all_quoted(label.name for label in question if label.is_off_scale)
        yield (
            f"Answers of {off} ({part.off_scale:,} in all) are off the scale, so we treated them "
            "as missing for agreement."
        )
    merged = defaultdict(list)
    for former in question.former:
        name = question.name_of(question.current(former.label))
        if former.fate is Fate.MERGED:
            merged[name].append(former.label)
        else:
            yield f"The label “{name}” was earlier called “{former.label}”."
    for name, labels in merged.items():
        yield f"Judgments given as {all_quoted(labels)} were later merged into “{name}”."
    if grouped := part.findings.coarsest.judgments - part.findings.at(Level.FINE).judgments:
        yield (
            f"Only a class was given in {counted(grouped, 'judgment')}, "
            "which we treated as missing where labels are compared."
        )


def _exclusions(report: Report) -> Iterator[str]:
    for each in report.findings.excluded:
        if not each.judgments:
            continue
        reason = f", for this reason: “{each.reason.removesuffix('.')}”" if each.reason else ""
        judgments = counted(each.judgments, "judgment")
        yield f"We excluded one evaluator's {judgments} from all figures and standards{reason}."


def _with_excluded(part: QuestionReport) -> Iterator[str]:
    alphas = part.alpha_with_excluded
    if figures := {at: f"{alphas[at]:z.2f} {over}" for at, over in _levels(part) if at in alphas}:
        yield f"With the excluded judgments, {_alphas(part, 'would have been', figures)}."


def _levels(part: QuestionReport) -> Iterator[tuple[Level, str]]:
    """Each level of the codebook, with the words that follow a figure of it."""
    question, names = part.question, level_names(part.question)
    points = f"{spelled_out(len(question.scale), 'point')} of the scale"
    yield Level.FINE, f"over the {points if question.scale else names[Level.FINE].lower()}"
    if question.labels == DEFAULT_QUESTION.labels:
        yield Level.COARSE, "with the five kinds of opinion as one class"
    elif question.groups:
        yield Level.COARSE, f"over the {names[Level.COARSE].lower()}"


def _alphas(part: QuestionReport, verb: str, figures: Mapping[Level, str]) -> str:
    """`nominal α was X, and Y`. A scale's classes have another kind of α than its labels."""
    by_kind = defaultdict(list)
    for level, figure in figures.items():
        found = part.findings.at(level)
        by_kind["pooled " * (found.kind is Kind.MULTIPLE) + found.alpha_kind].append(figure)
    return ", and ".join(f"{kind} α {verb} {', and '.join(it)}" for kind, it in by_kind.items())


def _agreement(part: QuestionReport) -> Iterator[str]:
    question, noun = part.question, part.question.noun
    fine, coarse = map(part.findings.at, (Level.FINE, Level.COARSE))
    on_scale = " on the scale" * bool(part.off_scale)
    if not coarse.items:
        yield f"No {noun} was judged twice{on_scale}, so agreement could not be measured."
        return
    figures = {
        level: f"{_figures(found)} {over}"
        + f" ({counted(found.items, noun)})" * (found.items < coarse.items)
        for level, over in _levels(part)
        if (found := part.findings.at(level)).is_worth_showing
    }
    yield (
        f"On the {counted(coarse.items, noun)} with two or more judgments{on_scale}, "
        f"Krippendorff's {_alphas(part, 'was', figures)}."
    )
    if question.is_multiple:
        yield (
            "This α takes the number of labels in which two answers differ as their distance, "
            "while observed agreement needs the whole set to be the same."
        )
    if question.scale and fine.nominal_alpha.value is not None:
        yield f"Nominal α over the same points was {fine.nominal_alpha.value:z.2f}."
    people, fewer_people = (
        sum(bool(it.shared) for it in each.evaluators) for each in (coarse, fine)
    )
    yield (
        f"Those judgments were made by {counted(people, 'evaluator')}"
        + f", {fewer_people} of whom gave labels and not only classes" * (0 < fewer_people < people)
        + "."
    )
    if once := part.judged_once:
        yield f"For {counted(once, f'further {noun}')}, we have one judgment that counts."


def _intervals(report: Report) -> Iterator[str]:
    found = [each for part in report.parts for each in part.findings.levels.values()]
    if any(each.alpha.shown_interval for each in found):
        units = "document" if any(it.documents < it.items for it in found) else report.codebook.noun
        yield f"Intervals are percentiles of {RESAMPLES:,} bootstrap resamples of {units}s."


def _figures(agreement: Agreement) -> str:
    alpha = agreement.alpha
    observed = f"observed agreement {Unit.PERCENT.show(agreement.observed.value or 0)}"
    if alpha.value is None:
        return f"undefined (only one label was used; {observed})"
    ends = alpha.shown_interval
    interval = "95% interval {:.2f} to {:.2f}; ".format(*ends) if ends else ""
    return f"{alpha.value:.2f} ({interval}{observed})"


def _standards(part: QuestionReport) -> Iterator[str]:
    standards, noun = part.standards, part.question.noun
    names = {level: name.lower() for level, name in level_names(part.question).items()}

    def sizes(standard: Standard) -> str:
        if len(names) == 1:
            return counted(standards.size(standard, Level.FINE), noun)
        return listed(f"{standards.size(standard, level):,} with {names[level]}" for level in names)

    size = standards.size(Standard.A, Level.COARSE)
    judged = f"{size:,} of the " * (size < part.judged) or "the "
    yield (
        f"Standard A holds {judged}{counted(part.judged, f'judged {noun}')}, each with the label "
        "of its first evaluator."
    )
    if part.question.asked_if:
        yield "Each standard leaves out those that its own earlier answer rules out or leaves open."
    if not part.findings.coarsest.items:
        return
    yield f"Standard B holds those judged more than once and always alike: {sizes(Standard.B)}."
    if standards.default is Standard.MAJORITY:
        yield f"The majority standard holds {sizes(Standard.MAJORITY)}."
    if standards.rulings:
        yield (
            f"An adjudicator, who was shown the judgments and notes but no names or predictions, "
            f"settled {counted(standards.rulings, noun)}; with those that were not in "
            f"dispute, the adjudicated standard holds {sizes(Standard.ADJUDICATED)}."
        )
        if unruled := standards.unruled[Level.FINE]:
            yield (
                f"With {names[Level.FINE]} it leaves out {counted(unruled, f'disputed {noun}')} "
                "that nobody settled."
            )
        if by_group := standards.ruled_by_group:
            yield f"It has only a class for {counted(by_group, f'settled {noun}')}."


def _taught(report: Report) -> Iterator[str]:
    is_evaluated = report.evaluations or any(part.evaluations for part in report.parts)
    if is_evaluated and (taught := report.inventory.corrections):
        yield (
            f"We also gave {counted(taught, 'label')} with a prediction in view. Models can learn "
            "from such labels, but they are in no standard."
        )


def _models(part: QuestionReport) -> Iterator[str]:
    tested = [each for each in part.findings.models if each.contests]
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
