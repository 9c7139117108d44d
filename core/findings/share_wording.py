"""Findings in words. The model's raw share is always called uncorrected."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from core.base.wording import counted, listed
from core.corpus.documents import Unit as CodingUnit
from core.corpus.slices import Slice
from core.findings.shares import (
    FEWEST_DOCUMENTS,
    FEWEST_JUDGED,
    NO_MODEL,
    GroupShare,
    Lack,
    ModelFault,
    Shares,
)
from core.statistics.estimates import Estimate, Unit

_MOST_QUOTED = 4  # labels in one sentence
_LACKS = {
    Lack.UNREACHED: "partly unsampled",
    Lack.AWAITED: "awaiting judgments",
    Lack.EXHAUSTED: "too few {noun}s left to draw",
    Lack.UNANSWERED: "too many drawn {noun}s have no answer",
    Lack.VAGUE: "too many judged only by group",
}
_FAULTS = {
    ModelFault.MAY_HAVE_SEEN_LABELS: "may have been trained on these judgments",
    ModelFault.PROMPT_EDITED: "had its prompt edited after these judgments could be seen",
    ModelFault.OTHER_LABELS: "does not predict these labels",
    ModelFault.INCOMPLETE: "has not predicted all the {noun}s",
}


def label_name(shares: Shares, label: str) -> str:
    return f"{shares.question.name}: " * shares.has_other_questions + shares.name_of(label)


def figure_name(shares: Shares) -> str:
    """`Share of “Opinion”`, `Shares of the labels` or `Mean of “tone”`."""
    question = shares.question
    if shares.request.is_mean:
        return f"Mean of “{question.name}”"
    if shares.request.label:
        return f"Share of “{label_name(shares, shares.label)}”"
    return "Shares of the labels" + f" of “{question.name}”" * shares.has_other_questions


def shares_title(shares: Shares) -> str:
    request = shares.request
    by = f", by {request.by}" if request.by else ""
    where = f", where {shares.condition}" * bool(shares.condition)
    return f"{figure_name(shares)} in {measured(shares, request.slice)}{where}{by}"


def measured(shares: Shares, chosen: Slice) -> str:
    nouns = "matching " * chosen.only_matching + f"{shares.question.noun}s"
    if shares.request.is_merged:
        return f"the judged {nouns}" + f" of {chosen.describe()}" * chosen.is_narrowed
    is_part = chosen.only_matching and not _is_of_documents(shares)
    return f"the {nouns} of " * is_part + chosen.describe()


def _is_of_documents(shares: Shares) -> bool:
    return shares.question.unit is CodingUnit.DOCUMENT


def group_title(shares: Shares, row: GroupShare) -> str:
    if row.slice != shares.request.slice or row.group != shares.rows[0].group:
        return row.group
    return "All judged" if shares.request.is_merged else f"All {row.slice.plural}"


def lack_in_words(shares: Shares, row: GroupShare) -> str:
    """Why a group has no estimate. Empty if it has one."""
    noun = shares.question.noun
    if shares.request.is_merged and row.shortage:
        return "nothing was judged"
    if not row.documents:
        return "nothing matches"
    if row.lack is Lack.TOO_SMALL:
        different = "different " * (row.documents >= FEWEST_DOCUMENTS)
        return f"under {FEWEST_DOCUMENTS} {different}{row.slice.plural}"
    if row.lack is Lack.TOO_FEW:
        return f"too few {f'{noun}s' if row.judged < FEWEST_JUDGED else row.slice.plural} judged"
    if row.lack is Lack.EXHAUSTED and shares.condition:
        return f"asked of too few {noun}s"
    return _LACKS[row.lack].format(noun=noun) if row.lack else ""


def share_in_words(shares: Shares, row: GroupShare) -> str:
    """`69.0% (61.2 to 76.5)`, or why there is no estimate and what would help."""
    if row.lack is Lack.TOO_FEW and row.wanted:
        return f"needs {counted(row.wanted, f'more {shares.question.noun}')}"
    if row.lack:
        return lack_in_words(shares, row) + (f": draw {row.wanted:,} more" if row.wanted else "")
    return row.estimate.show(shares.unit) + " (exact)" * row.is_exact


def wants_narrowing(shares: Shares) -> bool:
    """Whether a row wants more although it has a figure, so that `share_in_words` won't say so."""
    return any(row.wanted and not row.lack for row in shares.rows)


def finding(shares: Shares) -> str:
    """The table's main result, as a sentence that can be quoted. Empty if there is none."""
    whole, unit = shares.rows[0], shares.unit
    among = f", where {shares.condition}" * bool(shares.condition)
    opening = f"In {measured(shares, shares.request.slice)}{among}, the"
    what = f"share of “{label_name(shares, shares.label)}”"
    what = f"mean of “{shares.question.name}”" if shares.request.is_mean else what
    gaps = {it: shares.differences[it] for it in shares.labels if it in shares.differences}
    if len(gaps) > (1 if shares.question.is_multiple else 2):  # or one mirrors the other
        return f"{opening} {_several_differences(shares, gaps)}{_exactness(shares)}"
    if gap := shares.differences.get(shares.label):
        each = (f"{it.estimate.show(unit).split()[0]} for {it.group}" for it in shares.compared)
        size = gap_in_words(shares, gap, "percentage points").replace("(", "(95% interval ")
        low, high = gap.shown_interval or (1, 1)
        chance = " This could be chance." * (low <= 0 <= high and not _is_exact(shares))
        caveats = chance + _exactness(shares)
        return f"{opening} {what} was {' and '.join(each)}, a difference of {size}.{caveats}"
    if shares.request.versus or whole.lack:
        return ""
    figures = {it: whole.estimates[it] for it in shares.labels if it in whole.estimates}
    if len(figures) == 1:
        return f"{opening} {what} was {_with_interval(whole.estimate, unit)}."
    most = sorted(figures, key=lambda label: -(figures[label].value or 0))[:_MOST_QUOTED]
    texts = [_with_interval(figures[most[0]], unit), *(figures[it].show(unit) for it in most[1:])]
    each = (f"{text} for “{shares.name_of(it)}”" for it, text in zip(most, texts, strict=True))
    largest = "largest " * (len(most) < len(figures))
    which = f" of “{shares.question.name}”" * shares.has_other_questions
    return f"{opening} {largest}shares{which} were {listed(each)}."


def _several_differences(shares: Shares, gaps: Mapping[str, Estimate]) -> str:
    """The largest first, since no one label may pass for the whole comparison."""
    most = sorted(gaps, key=lambda label: -abs(gaps[label].value or 0))[:_MOST_QUOTED]
    texts = [gaps[it].show(shares.unit).replace("%", "") for it in most]
    texts[0] = texts[0].replace("(", "(95% interval ")
    each = (f"{text} for “{shares.name_of(it)}”" for it, text in zip(most, texts, strict=True))
    largest = f"{len(most)} largest of {len(gaps)} " * (len(most) < len(gaps))
    which = f" in “{shares.question.name}”" * shares.has_other_questions
    one, other = shares.request.versus
    unadjusted = " The intervals don't allow for making several comparisons."
    return (
        f"{largest}differences{which}, {one} minus {other} in percentage points, were "
        f"{listed(each)}.{unadjusted * (not _is_exact(shares))}"
    )


def _is_exact(shares: Shares) -> bool:
    return all(it.is_exact for it in shares.compared)


def _exactness(shares: Shares) -> str:
    nouns = shares.request.slice.plural
    if _is_exact(shares):
        return f" That is exact for these {nouns}, and says nothing of any others."
    exact = (it.group for it in shares.compared if it.is_exact)
    return "".join(f" The figure for {it} is exact, but only for these {nouns}." for it in exact)


def gap_in_words(shares: Shares, gap: Estimate, points: str = "points") -> str:
    return gap.show(shares.unit).replace("%", f" {points}")


def _with_interval(figure: Estimate, unit: Unit) -> str:
    return figure.show(unit).replace("(", "(95% interval ")


def quantity(shares: Shares) -> str:
    request, chosen, question = shares.request, shares.request.slice, shares.question
    which = "matching " * chosen.only_matching + f"{question.noun}s"
    junk = ", leaving out fragments and boilerplate" * (question.unit is CodingUnit.SENTENCE)
    among = f", among those where {shares.condition}" * bool(shares.condition)
    if request.is_merged:
        texts, give, junk = f"the judged {which}", "gave", ""
    elif _is_of_documents(shares):
        texts, give = chosen.plural, "would give"
    else:
        texts, give = f"the average {chosen.noun}'s {which}", "would give"
    if request.is_mean:
        scale = "from {:g} to {:g}".format(*shares.span)
        return f"the mean “{question.name}”, {scale}, that evaluators {give} {texts}{among}{junk}"
    label = f"the label “{label_name(shares, shares.label)}”" if request.label else "each label"
    return f"the share of {texts} to which evaluators {give} {label}{among}{junk}"


def unpredicted(shares: Shares) -> list[GroupShare]:
    """The groups for which the model has no raw share, although it predicts the labels."""
    if shares.request.model == NO_MODEL or shares.rows[0].model_fault is ModelFault.OTHER_LABELS:
        return []
    return [row for row in shares.rows if row.documents and not row.counts]


def _named(shares: Shares, rows: Iterable[GroupShare]) -> str:
    return listed((group_title(shares, row) for row in rows), 3)


def warnings(shares: Shares) -> Iterator[str]:
    """What limits these figures, and what to do about it."""
    noun = shares.question.noun
    if shares.request.is_merged:
        yield (
            f"These judgments were merged from outside, and not drawn at random here. The figures "
            f"describe only the judged {noun}s, and have no intervals."
        )
    if shares.unrecovered:
        yield (
            f"Round {listed(shares.unrecovered)} is left out, as it would bias the figures: an "
            f"earlier Aisle passed over too many {noun}s in drawing it, or kept no record. A new "
            "round takes its answers wherever it hits them."
        )
    if any(row.lack is Lack.UNANSWERED and not row.wanted for row in shares.rows):
        yield (
            f"The draws rely on {noun}s of round {listed(shares.abandoned)} that have no judgment. "
            "Reopen it and have them judged, or give them a second coding."
            if shares.abandoned
            else f"Practice took most of the {noun}s of a group, and they can't be asked again."
        )
    if shares.is_beyond_the_rounds:
        drawn_from = (measured(shares, it) for it in shares.reached)
        yield f"A round measures only what it was drawn from: {listed(drawn_from, 3)}."
    if shares.unjudged:
        yield f"{counted(shares.unjudged, f'drawn {noun}')} had not been judged."
        if shares.wanted and shares.is_awaiting:
            yield "What a group still needs comes on top of those that are awaited."
    if short := [row for row in shares.rows if row.is_running_out]:
        yield (
            f"Too few {noun}s are left for that width in {_named(shares, short)}. Judging them all "
            "makes a figure exact, unless practice or an unfinished round has taken some."
        )
    if lacking := [row for row in shares.compared if row.lack]:
        has = "has" if len(lacking) == 1 else "have"
        yield f"There is no difference to give, as {_named(shares, lacking)} {has} no estimate."


def remarks(shares: Shares) -> Iterator[str]:
    """What else a reader should know about this table in particular."""
    noun = shares.question.noun
    yield from _about_question(shares)
    yield from _about_model(shares)
    if exact := [row for row in shares.rows if row.is_exact and not row.lack]:
        yield f"Every {noun} was judged for {_named(shares, exact)}, so there is no sampling error."
    if shares.rows[0].ruled or shares.rows[0].unsettled:
        yield "Where evaluators differ, your ruling counts, or else each of their answers equally."
    is_short = any(it.lack in (Lack.TOO_FEW, Lack.TOO_SMALL, Lack.EXHAUSTED) for it in shares.rows)
    if is_short and not shares.request.is_merged:
        spread = f" from {FEWEST_DOCUMENTS} different {shares.request.slice.plural}"
        yield (
            f"An estimate needs at least {FEWEST_JUDGED} judged {noun}s"
            f"{spread * (not _is_of_documents(shares))}, and more if their chances were unequal."
        )
    if shares.rows[0].has_repeats:
        yield f"Each {noun} is judged once, and its copies in any group take its answer."
    if (left := shares.left_out).unusable:
        chosen = shares.request.slice
        whole = f" That is all of {counted(left.empty, chosen.noun, chosen.plural)}."
        yield (
            f"In the {counted(len(left.documents), chosen.noun, chosen.plural)} that came up, "
            f"{left.unusable:,} of {counted(left.sentences, noun)} were left out as fragments or "
            f"boilerplate.{whole * bool(left.empty)}"
        )
    if left.flagged:
        yield f"{counted(left.flagged, f'flagged {noun}')} could not be labelled."


def cautions(shares: Shares) -> list[str]:
    return [*warnings(shares), *remarks(shares)]


def _about_model(shares: Shares) -> Iterator[str]:
    model, noun = f"“{shares.request.model}”", shares.question.noun
    if shares.is_model_stale:
        yield (
            f"The study has changed since the model {model} was run. That biases "
            "no estimate, but running it again will move these figures."
        )
    for fault in dict.fromkeys(row.model_fault for row in shares.rows if row.model_fault):
        groups = _named(shares, (row for row in shares.rows if row.model_fault is fault))
        whose = f" for {groups}" if fault is ModelFault.INCOMPLETE else ""
        why = _FAULTS[fault].format(noun=noun)
        yield f"The model {model} {why}, so only the judgments are used{whose}."
        if fault is ModelFault.MAY_HAVE_SEEN_LABELS:
            yield "If it was not, import it again and say so."
    if partly := unpredicted(shares):
        where = f" for {_named(shares, partly)}" if shares.has_counts else ""
        why = f"does not know which {noun}s the question applies to"
        why = why if shares.condition else f"left {noun}s unpredicted"
        yield f"No uncorrected figure is shown{where}, as {model} {why}."
    if unchanged := [row for row in shares.rows if row.is_model_useless]:
        yield (
            f"The model {model} predicts the judgments no better than chance for "
            f"{_named(shares, unchanged)}, so the figure there is the same as with no model."
        )


def _about_question(shares: Shares) -> Iterator[str]:
    question = shares.question
    if shares.condition:
        yield f"Only the {question.noun}s of which the question was asked count as judged."
    if question.is_multiple:
        yield "An answer can have several labels or none, so their shares need not add up to 100%."
    if off := [f"“{label.name}”" for label in question if label.is_off_scale]:
        fate = "stay in the total, with a share of their own"
        fate = "are left out of the mean" if shares.request.is_mean else fate
        yield f"Answers off the scale ({listed(off)}) {fate}."


def helped_by_the_model(shares: Shares) -> list[GroupShare]:
    """The groups whose estimates rest on the model's predictions, as well as on the judgments."""
    if shares.request.model == NO_MODEL or shares.request.is_merged:
        return []
    estimated = (row for row in shares.rows if not (row.shortage or row.is_exact))
    return [row for row in estimated if not (row.model_fault or row.is_model_useless)]


def methods_sentence(shares: Shares) -> str:
    """A description of the method, for a paper. It is empty if there is no figure."""
    rows = [row for row in shares.rows if not row.shortage]
    return _estimation(shares, rows) + _disagreements(shares, rows) if rows else ""


def _disagreements(shares: Shares, rows: Sequence[GroupShare]) -> str:
    ruled = {id for row in rows for id in row.ruled}
    unsettled = {id for row in rows for id in row.unsettled}
    fates = {
        "an adjudicator ruled after seeing their answers": ruled,
        "each answer counted equally": unsettled,
    }
    noun = shares.question.noun
    said = [f"{fate} ({counted(len(ids), noun)})" for fate, ids in fates.items() if ids]
    return f" Where evaluators differed, {', or else '.join(said)}." * bool(said)


def _estimation(shares: Shares, rows: Sequence[GroupShare]) -> str:
    request, noun = shares.request, shares.question.noun
    judged = counted(len({id for row in rows for id in row.judgments}), noun)
    subject = f"For {measured(shares, request.slice)}" + f", by {request.by}" * bool(request.by)
    if request.is_merged:
        return (
            f"{subject}, we report {quantity(shares)}. The figures describe only these {judged}, "
            "which were coded elsewhere, and are not estimates for a wider corpus."
        )
    sampled = [row for row in rows if not row.is_exact]
    if not sampled:
        return f"{subject}, we report {quantity(shares)}, from blind judgments of all {judged}."
    corrected = helped_by_the_model(shares)
    estimator = (
        f"with a regression estimator (prediction-powered inference) on the predictions of "
        f"the model “{request.model}”"
        + ("" if len(corrected) == len(sampled) else " where they helped")
        if corrected
        else "from the judgments alone"
    )
    is_part = bool(shares.condition) or (request.is_mean and bool(shares.question.off_scale))
    drawn = "that were drawn at random and had such an answer" if is_part else "drawn at random"
    return (
        f"{subject}, we estimated {quantity(shares)}. We used blind judgments of {judged} {drawn}, "
        f"weighted by their chances of inclusion, and computed each figure {estimator}. "
        "The 95% intervals are Korn and Graubard's, from a jackknife over documents."
        + " For a difference, the two groups' intervals are combined by Zou and Donner's method."
        * bool(shares.differences)
    )
