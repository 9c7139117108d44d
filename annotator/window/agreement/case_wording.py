"""What the adjudicator reads about a sentence and its list."""

from collections.abc import Sequence

from annotator.window.widgets.label_names import labelled
from annotator.window.widgets.markup import large, muted, paragraph, plain
from core.records.codebook import Codebook
from core.records.wording import counted
from core.workflows.annotation.adjudication import SentenceToRule

GROUP_KEY = "G"


def list_size(cases: Sequence[SentenceToRule], withheld: int) -> str:
    text = counted(len(cases), "sentence")
    if any(case.ruling and not case.why_no_ruling for case in cases):
        text = f"{sum(case.is_open for case in cases):,} of {text} left to settle"
    if withheld:
        text += f", and {withheld:,} more not listed until everyone has judged them"
    return text


def case_hint(case: SentenceToRule | None, codebook: Codebook) -> str:
    if case is None:
        return "No sentence is listed. Choose a figure to see the sentences behind it."
    if case.why_no_ruling:
        return case.why_no_ruling
    if case.ruling and case.ruling.needs_another_look:
        return "A judgment has arrived or changed since this ruling. Its key confirms it."
    if case.ruling:
        return "Settled. Another key changes the ruling."
    if case.is_disputed:
        groups = codebook.groups
        group = codebook.name(groups[0]) if len(groups) == 1 else "a group"
        or_group = f", or as just {group} with {GROUP_KEY}" if groups else ""
        return f"Settle it with the keys {codebook.keys_in_words}{or_group}."
    return f"It is not in dispute, but the keys {codebook.keys_in_words} can overrule it."


def case_html(case: SentenceToRule, codebook: Codebook) -> str:
    """The labels, the passage and the notes. In this order, a long passage hides no label."""
    labels = " &nbsp; ".join(labelled(codebook, given) for given, _ in case.judgments)
    before, after = case.context
    passage = f"{muted(before)} {large(plain(case.text))} {muted(after)}"
    notes = "".join(
        f"<tr><td style='white-space: pre'>{labelled(codebook, given)}</td>"
        f"<td style='padding-left: 12px; white-space: pre-wrap'>{plain(note)}</td></tr>"
        for given, note in case.judgments
        if note
    )
    return paragraph(labels, 4) + paragraph(passage, 4) + (notes and f"<table>{notes}</table>")
