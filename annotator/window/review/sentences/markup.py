"""The chosen sentence as rich text.

Text is cut by code points and escaped piece by piece, so neither an emoji nor a `<b>` in it
can shift or change a mark.
"""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from PySide6.QtGui import QColor

from annotator.window import theme
from annotator.window.review.sentences.wording import marked, name_of
from core.records.labels import Coarse, Label
from core.records.opinions import POLARITIES, Cue, Explanation, OrientedWord, Verdict
from core.records.review import AnyLabel, ListedSentence, MarkedSentence

WITHHELD = "[a sentence that awaits a judgment]"
CHOSEN = "chosen"
"""The anchor of the chosen sentence in its document."""

_MOST_CUES = 3
_LONGEST_BAR = 12
_GLIMPSE = 70


def paragraph(html: str) -> str:
    return f"<p style='margin: 0 0 6px 0'>{html}</p>"


def emphasised(html: str) -> str:
    return f"<span style='font-size: large'>{html}</span>"


def muted(text: str) -> str:
    return f"<span style='color: {theme.colours().muted}'>{escape(text)}</span>"


def link(target: str, text: str) -> str:
    return f"<a href='{target}' style='text-decoration: none'>{escape(text)}</a>"


def labelled(label: AnyLabel, text: str = "") -> str:
    colour = theme.colour_of(label).name()
    return f"<span style='color: {colour}; font-weight: 600'>{escape(text or marked(label))}</span>"


def oriented(text: str, words: Iterable[OrientedWord]) -> str:
    pieces, reached = [], 0
    for word in sorted(words, key=lambda word: word.start):
        label = Label.POSITIVE if word.score > 0 else Label.NEGATIVE
        tint = theme.colour_of(label, 0.2).name(QColor.NameFormat.HexArgb)
        pieces += [
            escape(text[reached : word.start]),
            f"<span style='background: {tint}'>{escape(text[word.start : word.end])}",
            f"<sup>{_symbol(label)}</sup></span>",
        ]
        reached = word.end
    return "".join([*pieces, escape(text[reached:])])


def between_neighbours(chosen: int, html: str, context: Sequence[MarkedSentence]) -> str:
    """With the end of the sentence before it, and the start of the one after."""
    pieces = []
    for sentence in context:
        text = WITHHELD if sentence.is_awaited else sentence.text
        if sentence.id == chosen:
            pieces.append(emphasised(html))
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
        text, style = muted(WITHHELD) if sentence.is_awaited else escape(sentence.text), ""
        if sentence.id == chosen:
            text = f"<a name='{CHOSEN}'>{html}</a>"
            style = f"background: {theme.colours().selection}"
        symbol = _symbol(sentence.label) if sentence.label else ""
        lines.append(f"<tr style='{style}'><td align='center'>{symbol}</td><td>{text}</td></tr>")
    return f"<table cellspacing='0' cellpadding='2' width='100%'>{''.join(lines)}</table>"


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
            escape(cue.name) + (f": <i>{escape(', '.join(cue.words[:3]))}</i>" * bool(cue.words)),
        )
        for label, each in sides
        for index, cue in enumerate(each)
    ]
    return _table(lines) + (paragraph(muted(explanation.note)) if explanation.note else "")


def _symbol(label: AnyLabel) -> str:
    return labelled(label, theme.SYMBOLS[label])


def _bar(label: AnyLabel, share: float) -> str:
    colour = theme.colour_of(label, 0.45).name(QColor.NameFormat.HexArgb)
    spaces = " " * max(1, round(share * _LONGEST_BAR))
    return f"<span style='background: {colour}; font-size: small'>{spaces}</span>"


def verdicts(given: Mapping[str, Verdict]) -> str:
    """Those for fact and those for opinion, side by side."""
    sides: dict[AnyLabel, list[tuple[str, str, str]]] = {Label.FACT: [], Coarse.OPINION: []}
    for model, verdict in given.items():
        sure = "" if verdict.confidence is None else muted(f"{verdict.confidence:.2f}")
        polarity = _symbol(verdict.label) if verdict.label in POLARITIES else ""
        side = Label.FACT if verdict.label == Label.FACT else Coarse.OPINION
        sides[side].append((sure, polarity, escape(model)))
    columns = "".join(
        f"<td width='50%'>{labelled(label)} {muted(f'{len(lines)} of {len(given)}')}"
        f"{_table(lines)}</td>"
        for label, lines in sides.items()
    )
    return f"<table width='100%' style='margin-top: 7px'><tr>{columns}</tr></table>"


def speeches(found: Iterable[ListedSentence]) -> str:
    return "".join(paragraph(f"{speech_link(speech)}<br>{escape(speech.text)}") for speech in found)


def speech_link(speech: ListedSentence) -> str:
    return link(f"speech:{speech.document_id}", speech.origin)


def _table(lines: Iterable[Sequence[str]]) -> str:
    """Only the last column wraps."""
    rows = ""
    for *heads, body in lines:
        cells = [f"<td style='white-space: pre; padding-right: 6px'>{head}</td>" for head in heads]
        rows += f"<tr>{''.join(cells)}<td>{body}</td></tr>"
    return f"<table cellspacing='1' style='margin: 7px 0'>{rows}</table>" if rows else ""
