"""The chosen sentence as rich text.

Text is cut by code points and escaped piece by piece, so neither an emoji nor a `<b>` in it
can shift or change a mark.
"""

from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtGui import QColor

from annotator.window import theme
from annotator.window.label_styles import label_colour, label_symbol
from annotator.window.widgets.label_names import labelled, tallied
from annotator.window.widgets.markup import (
    bold,
    coloured,
    large,
    link,
    muted,
    paragraph,
    plain,
    tinted,
)
from core.records.codebook import Codebook
from core.records.labels import Level, Meaning
from core.records.opinions import Explanation, OrientedWord, Prediction
from core.records.wording import shortened
from core.review.sentences import ListedSentence, MarkedSentence

WITHHELD = "[a sentence that awaits a judgment]"
CHOSEN = "chosen"
"""The anchor of the chosen sentence in its document."""

_MOST_CUES = 3
_LONGEST_BAR = 12
_GLIMPSE = 70
_LONGEST_NAME = 16


def oriented(text: str, words: Iterable[OrientedWord]) -> str:
    pieces, reached = [], 0
    for word in sorted(words, key=lambda word: word.start):
        label = Meaning.POSITIVE if word.score > 0 else Meaning.NEGATIVE
        sign = coloured(bold(theme.SYMBOLS[label]), theme.colour_of(label))
        signed = f"{plain(text[word.start : word.end])}<sup>{sign}</sup>"
        pieces += [plain(text[reached : word.start]), tinted(signed, theme.colour_of(label, 0.2))]
        reached = word.end
    return "".join([*pieces, plain(text[reached:])])


def between_neighbours(chosen: int, html: str, context: Sequence[MarkedSentence]) -> str:
    """The sentence, with the end of the one before it and the start of the one after."""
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


def in_document(
    codebook: Codebook, chosen: int, html: str, context: Sequence[MarkedSentence]
) -> str:
    """A line for each sentence, behind the symbol of its label."""
    lines = []
    for sentence in context:
        text, style = muted(WITHHELD) if sentence.is_awaited else plain(sentence.text), ""
        if sentence.id == chosen:
            text = f"<a name='{CHOSEN}'>{html}</a>"
            style = f"background: {theme.colours().selection}"
        symbol = _symbol(codebook, sentence.label) if sentence.label else ""
        lines.append(f"<tr style='{style}'><td align='center'>{symbol}</td><td>{text}</td></tr>")
    return f"<table cellspacing='0' cellpadding='2' width='100%'>{''.join(lines)}</table>"


def judgments(codebook: Codebook, given: Sequence[tuple[str, str]]) -> str:
    counts = tallied(codebook, (label for label, _ in given))
    labels = [labelled(codebook, *each) for each in counts.items()]
    notes = [muted(f"“{note}”") for _, note in given if note]
    return paragraph(" ".join([muted("Judged"), ", ".join(labels), *notes])) if given else ""


def cues(codebook: Codebook, explanation: Explanation) -> str:
    """A line for each cue, with a bar for its weight."""
    sides = {label: each[:_MOST_CUES] for label, each in explanation.cues.items()}
    heaviest = max((cue.weight for each in sides.values() for cue in each), default=1)
    lines = [
        (
            "" if index else labelled(codebook, label, _in_favour(codebook, label)),
            _bar(label_colour(codebook, label, 0.45), cue.weight / heaviest),
            muted(f"{cue.weight:.2f}"),
            plain(cue.name) + (f": <i>{plain(', '.join(cue.words[:3]))}</i>" * bool(cue.words)),
        )
        for label, each in sides.items()
        for index, cue in enumerate(each)
    ]
    return _table(lines) + (paragraph(muted(explanation.note)) if explanation.note else "")


def _in_favour(codebook: Codebook, label: str) -> str:
    """The heading of one label's cues, shortened to leave room for them."""
    return f"For {shortened(codebook.short_name(label).lower(), _LONGEST_NAME)}"


def _symbol(codebook: Codebook, label: str) -> str:
    return labelled(codebook, label, label_symbol(codebook, label))


def _bar(colour: QColor, share: float) -> str:
    spaces = " " * max(1, round(share * _LONGEST_BAR))
    return tinted(f"<small>{spaces}</small>", colour)


def predictions(codebook: Codebook, given: Mapping[str, Prediction]) -> str:
    """The models under the group or label that they chose, two of those to a row."""
    sides: dict[str, list[tuple[str, str, str]]] = {it: [] for it in codebook.classes(Level.COARSE)}
    for model, predicted in given.items():
        side = codebook.class_of(predicted.label, Level.COARSE) or predicted.label
        sure = "" if predicted.confidence is None else muted(f"{predicted.confidence:.2f}")
        finer = "" if side == predicted.label else _symbol(codebook, predicted.label)
        sides.setdefault(side, []).append((sure, finer, plain(model)))
    cells = [
        f"<td width='50%'>{labelled(codebook, side)} "
        f"{muted(f'{len(lines)} of {len(given)}')}{_table(lines)}</td>"
        for side, lines in sides.items()
        if lines
    ]
    rows = "".join(f"<tr>{''.join(cells[at : at + 2])}</tr>" for at in range(0, len(cells), 2))
    return f"<table width='100%' style='margin-top: 7px'>{rows}</table>"


def speeches(found: Iterable[ListedSentence]) -> str:
    return "".join(paragraph(f"{speech_link(speech)}<br>{plain(speech.text)}") for speech in found)


def speech_link(speech: ListedSentence) -> str:
    return link(f"speech:{speech.document_id}", speech.origin)


def _table(lines: Iterable[Sequence[str]]) -> str:
    """An HTML table in which only the last column wraps."""
    rows = ""
    for *heads, body in lines:
        cells = [f"<td style='white-space: pre; padding-right: 6px'>{head}</td>" for head in heads]
        rows += f"<tr>{''.join(cells)}<td>{body}</td></tr>"
    return f"<table cellspacing='1' style='margin: 7px 0'>{rows}</table>" if rows else ""
