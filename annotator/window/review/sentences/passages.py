"""The chosen sentence as rich text.

Text is cut by code points and escaped piece by piece, so neither an emoji nor a `<b>` in it
can shift or change a mark.
"""

from collections.abc import Iterable, Mapping, Sequence

from annotator.window import theme
from annotator.window.widgets.label_names import labelled, name_of, tallied
from annotator.window.widgets.markup import (
    large,
    link,
    muted,
    paragraph,
    plain,
    tinted,
)
from core.records.labels import Coarse, Label
from core.records.opinions import POLARITIES, Cue, Explanation, OrientedWord, Verdict
from core.records.review import AnyLabel, ListedSentence, MarkedSentence

WITHHELD = "[a sentence that awaits a judgment]"
CHOSEN = "chosen"
"""The anchor of the chosen sentence in its document."""

_MOST_CUES = 3
_LONGEST_BAR = 12
_GLIMPSE = 70


def oriented(text: str, words: Iterable[OrientedWord]) -> str:
    pieces, reached = [], 0
    for word in sorted(words, key=lambda word: word.start):
        label = Label.POSITIVE if word.score > 0 else Label.NEGATIVE
        signed = f"{plain(text[word.start : word.end])}<sup>{_symbol(label)}</sup>"
        pieces += [plain(text[reached : word.start]), tinted(signed, theme.colour_of(label, 0.2))]
        reached = word.end
    return "".join([*pieces, plain(text[reached:])])


def between_neighbours(chosen: int, html: str, context: Sequence[MarkedSentence]) -> str:
    """With the end of the sentence before it, and the start of the one after."""
    pieces = []
    for sentence in context:
        text = WITHHELD if sentence.is_awaited else sentence.text
        if sentence.id == chosen:
            pieces.append(large(html))
        elif len(text) <= _GLIMPSE:
            pieces.append(muted(text))
        elif sentence.id < chosen:
            pieces.append(muted("…" + text[-_GLIMPSE:].split(" ", 1)[-1]))
        else:
            pieces.append(muted(text[:_GLIMPSE].rsplit(" ", 1)[0] + "…"))
    return paragraph(" ".join(pieces))


def in_document(chosen: int, html: str, context: Sequence[MarkedSentence]) -> str:
    """A line for each sentence, behind the symbol of its label."""
    lines = []
    for sentence in context:
        text, style = muted(WITHHELD) if sentence.is_awaited else plain(sentence.text), ""
        if sentence.id == chosen:
            text = f"<a name='{CHOSEN}'>{html}</a>"
            style = f"background: {theme.colours().selection}"
        symbol = _symbol(sentence.label) if sentence.label else ""
        lines.append(f"<tr style='{style}'><td align='center'>{symbol}</td><td>{text}</td></tr>")
    return f"<table cellspacing='0' cellpadding='2' width='100%'>{''.join(lines)}</table>"


def judgments(given: Sequence[tuple[Label, str]]) -> str:
    labels = [labelled(*each) for each in tallied(label for label, _ in given).items()]
    notes = [muted(f"“{note}”") for _, note in given if note]
    return paragraph(" ".join([muted("Judged"), ", ".join(labels), *notes])) if given else ""


def cues(explanation: Explanation, predicted: AnyLabel | None) -> str:
    """A line for each, with a bar for its weight. The side that won comes first."""
    sides: list[tuple[AnyLabel, Sequence[Cue]]] = [
        (Coarse.OPINION, explanation.for_opinion[:_MOST_CUES]),
        (Label.FACT, explanation.for_fact[:_MOST_CUES]),
    ]
    if predicted == Label.FACT:
        sides.reverse()
    elif predicted and predicted in POLARITIES:
        sides.append((predicted, explanation.for_polarity[:1]))
    heaviest = max((cue.weight for _, each in sides for cue in each), default=1)
    lines = [
        (
            "" if index else labelled(label, f"For {name_of(label).lower()}"),
            _bar(label, cue.weight / heaviest),
            muted(f"{cue.weight:.2f}"),
            plain(cue.name) + (f": <i>{plain(', '.join(cue.words[:3]))}</i>" * bool(cue.words)),
        )
        for label, each in sides
        for index, cue in enumerate(each)
    ]
    return _table(lines) + (paragraph(muted(explanation.note)) if explanation.note else "")


def _symbol(label: AnyLabel) -> str:
    return labelled(label, theme.SYMBOLS[label])


def _bar(label: AnyLabel, share: float) -> str:
    spaces = " " * max(1, round(share * _LONGEST_BAR))
    return tinted(f"<small>{spaces}</small>", theme.colour_of(label, 0.45))


def verdicts(given: Mapping[str, Verdict]) -> str:
    """Those for fact and those for opinion, side by side."""
    sides: dict[AnyLabel, list[tuple[str, str, str]]] = {Label.FACT: [], Coarse.OPINION: []}
    for model, verdict in given.items():
        sure = "" if verdict.confidence is None else muted(f"{verdict.confidence:.2f}")
        polarity = _symbol(verdict.label) if verdict.label in POLARITIES else ""
        side = Label.FACT if verdict.label == Label.FACT else Coarse.OPINION
        sides[side].append((sure, polarity, plain(model)))
    columns = "".join(
        f"<td width='50%'>{labelled(label)} {muted(f'{len(lines)} of {len(given)}')}"
        f"{_table(lines)}</td>"
        for label, lines in sides.items()
    )
    return f"<table width='100%' style='margin-top: 7px'><tr>{columns}</tr></table>"


def speeches(found: Iterable[ListedSentence]) -> str:
    return "".join(paragraph(f"{speech_link(speech)}<br>{plain(speech.text)}") for speech in found)


def speech_link(speech: ListedSentence) -> str:
    return link(f"speech:{speech.document_id}", speech.origin)


def _table(lines: Iterable[Sequence[str]]) -> str:
    """Only the last column wraps."""
    rows = ""
    for *heads, body in lines:
        cells = [f"<td style='white-space: pre; padding-right: 6px'>{head}</td>" for head in heads]
        rows += f"<tr>{''.join(cells)}<td>{body}</td></tr>"
    return f"<table cellspacing='1' style='margin: 7px 0'>{rows}</table>" if rows else ""
