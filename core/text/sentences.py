"""Where a text's paragraphs and sentences start and end.

The sentences are sentencex's, mended for political news.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import sentencex

from core.text.languages import ENGLISH
from core.text.scripts import CLOSERS, STOPS, is_unspaced

Span = tuple[int, int]

WIDEST_WRAPPING = 200
"""A text with a longer line is not wrapped, so each of its line ends is a break."""
LONGEST_PIECE = 20_000
"""What sentencex gets at once. Its time grows with the square of a paragraph's quotes."""

# sentencex takes these words for abbreviations, as in "No. 5" and "Peoria, Ill.", in any case.
_PLAIN_WORDS = "art con fed fig ill mar may May me miss no ok OK ore".split()  # noqa: SIM905
# It also keeps a quotation whole however many sentences it has, and any apostrophe may open one.
_AFTER_PLAIN_WORD = "|".join(rf"(?<= {word}\. )" for word in _PLAIN_WORDS)
_MAY_HIDE_BREAKS = re.compile(
    rf"""["“`‘'.](?:(?<![.'])|(?<=')(?<!\w')|(?<=\.) (?:{_AFTER_PLAIN_WORD}))"""
)
_STOP_INSIDE = re.compile(
    r"""[.?!] (?: (?<= [a-z]{2}. | 0s. | OK. ) | (?<= \.[A-Z]. ) (?= \ ["“`] ) )
        (?: (?<=\.) (?: '' | ["”’'] ) )? (?P<gap> [\ \xa0]+ )
        (?= (?P<quote> '' | ``? | ["“‘'] )? (?P<next> [A-Z]\w* ) )""",
    re.VERBOSE,
)
# Breaks that sentencex doesn't see, which knows a paragraph only by two line ends in a row.
_BLANK_LINE = re.compile(r"\n[^\S\n]+\n")
_LINE_END = re.compile(r"\n(?<!\n\n)(?!\n)")
_SENTENCE_END = re.compile(r"""[.?!]["”’')]*$""")
_UNFINISHED = re.compile(
    r"(?:[,;:&-]|\b(?:an?|and|as|at|by|for|from|in|is|of|on|or|said|that|the|to|was|with))$"
)
_OPENER = re.compile(r"""["“]?(?:The|An?|It|This|There|We|He|She|They|In|On|But|When) [a-z]""")

# Places where sentencex ends a sentence that goes on. It is matched at each of its breaks.
_FALSE_BREAK = re.compile(
    r"""
      (?<= \b M[sx]\. ) | (?<= \b Ft\. ) | (?<= \b (?: Fmr | Amb | Hon ) \. )
    | (?<= [A-Z]\. ) [A-Z]                                        # D-N.Y.
    | \s* [,;] | (?<= <! )
    | (?<= [?!]["”] ) (?: \ [A-Z][\w.]* ){1,3} \ (?: asked | asks | said | says | wrote ) [.,]
    | (?<= [ap]\.m\. ) \ (?: [ECMP][SD]?T | GMT | Eastern | Central | Pacific | \w{3,6}day ) \b
    """,
    re.VERBOSE,
)

# The same in other languages, where it is matched at the end of the sentence so far.
_UNFINISHED_ELSEWHERE = re.compile(
    r"""(?: (?<!\S) [A-Z]                                          # M. Macron
          | (?i: \b (?: [aiv]o?m | d(?:e[mnrs]|ie|as) | zu[mr] | beim | (?:s?ein|ihr)\w* ) )
            \ \d{1,3}                                              # im 19. Bundestag
        ) \.$""",
    re.VERBOSE,
)
# Thai and Lao have no full stop, and put a space after a sentence, but also around a name.
_THAI_SENTENCE = re.compile(r"(?s).{40,}?[ก-ๅ็-ໍ] +(?=[ก-ๅ็-ໍ]{12})|.+")

_LINE = re.compile(r"([^\S\n\u2029]*)(\S(?:[^\n\u2029]*\S)?)")
_STOP_AT_END = re.compile(rf"[{STOPS}:…][{CLOSERS}]*$")
_NARROWEST_WRAPPING = 30


def paragraph_spans(text: str) -> list[Span]:
    """The start and end of each paragraph.

    Each line is one, unless the next goes on with its sentence or the text is hard-wrapped.
    """
    lines = list(_LINE.finditer(text))
    width = _wrapping_width([line[2] for line in lines])
    spans = [line.span(2) for line in lines[:1]]
    for line, following in pairwise(lines):
        gap = text[line.end() : following.start()]
        has_stop = bool(_STOP_AT_END.search(line[2][-8:]))
        if gap.count("\n") != 1:
            goes_on = False
        elif not has_stop and following[2][0].islower():
            goes_on = True
        else:
            next_word = 1 if is_unspaced(following[2][0]) else len(following[2].split()[0])
            is_full = len(line[0]) + 1 + next_word > (0.9 if has_stop else 0.8) * width
            goes_on = bool(width) and is_full and len(following[1]) <= len(line[1])
        spans.append((spans.pop()[0] if goes_on else following.start(2), following.end()))
    return spans


def _wrapping_width(lines: list[str]) -> int:
    """The width at which a text is wrapped, as its long lines show by ending in mid-sentence."""
    width = max(map(len, lines), default=0)
    full = [line for line in lines[:-1] if len(line) > 0.7 * width]
    unfinished = sum(not _STOP_AT_END.search(line[-8:]) for line in full)
    is_wrapped = unfinished > 1 and 2 * unfinished > len(full)
    has_sentences = any(_STOP_AT_END.search(line[-8:]) for line in lines)  # unlike a list
    fits = _NARROWEST_WRAPPING <= width <= WIDEST_WRAPPING
    return width if is_wrapped and has_sentences and fits else 0


def sentence_spans(text: str, language: str = ENGLISH) -> list[Span]:
    """The start and end of each sentence, in code points, without the space between them."""
    if language == ENGLISH:
        return _english_spans(text)
    has_capitals = text != text.lower()
    spans: list[Span] = []
    for start, end in _short_pieces(text, paragraph_spans(text)):
        earlier = ""
        segments = sentencex.segment(language, text[start:end])
        if language in ("th", "lo"):
            segments = [part for each in segments for part in _THAI_SENTENCE.findall(each)]
        for sentence in filter(None, map(str.strip, segments)):
            start = text.index(sentence, start)
            goes_on = (
                earlier
                and (
                    (has_capitals and sentence[0].islower())
                    or (earlier[-1] in "」』" and sentence[0] in "とっ")  # Japanese for ", he said"
                    or _UNFINISHED_ELSEWHERE.search(earlier[-20:])
                )
            )
            spans.append((spans.pop()[0] if goes_on else start, start + len(sentence)))
            earlier, start = sentence, start + len(sentence)
    return spans


def _english_spans(text: str) -> list[Span]:
    spans: list[Span] = []
    for piece_start, piece_end in _pieces(text):
        earlier = break_at = -1
        for start, end in _segments(text, piece_start, piece_end):
            if break_at >= 0 and text[break_at : break_at + 2] != "\n\n":
                if _FALSE_BREAK.match(text, break_at) or break_at - earlier == 1:
                    start = spans.pop()[0]
                elif break_at == start and text[start - 2 : start] in (' "', " “"):
                    start -= 1  # an opening quote that was left with the sentence before
                    spans[-1] = earlier, earlier + len(text[earlier:start].rstrip())
            spans.append((start, end))
            earlier, break_at = start, end
    return spans


def _pieces(text: str) -> Iterator[Span]:
    """Stretches that no sentence crosses."""
    is_wrapped = max(map(len, text.split("\n"))) <= WIDEST_WRAPPING
    ends = {found.end() for found in (_BLANK_LINE if is_wrapped else _LINE_END).finditer(text)}
    if is_wrapped:
        ends.update(_heading_ends(text))
    return _short_pieces(text, pairwise([0, *sorted(ends), len(text)]))


def _short_pieces(text: str, pieces: Iterable[Span]) -> Iterator[Span]:
    for start, end in pieces:
        while end - start > LONGEST_PIECE:
            limit = start + LONGEST_PIECE
            stop = _STOP_INSIDE.search(text, limit - LONGEST_PIECE // 2, limit)
            cut = stop.end() if stop else text.rfind(" ", start, limit) + 1 or limit
            yield start, cut
            start = cut
        yield start, end


def _heading_ends(text: str) -> Iterator[int]:
    """In wrapped text, a heading is a line without a stop that was not ended for lack of room."""
    lines = text.split("\n")
    width = max(map(len, lines))
    end, starts_sentence = 0, True
    for line, following in pairwise(lines):
        end += len(line) + 1
        line, following = line.strip(), following.strip()
        has_room = len(line) + 1 + len(following.partition(" ")[0]) <= 0.85 * width
        is_heading = bool(
            starts_sentence
            and following.lstrip('"“‘')[:1].isupper()
            and (has_room or _OPENER.match(following))
            and not (line.endswith(".") or _UNFINISHED.search(line) or _STOP_INSIDE.search(line))
        )
        if is_heading:
            yield end
        starts_sentence = is_heading or not line or bool(_SENTENCE_END.search(line))


def _segments(text: str, start: int, end: int) -> Iterator[Span]:
    for segment in sentencex.segment("en", text[start:end]):
        if sentence := segment.strip():
            start = text.index(sentence[:8], start)  # a long string is slow to look for
            end = start + len(sentence)
            has_stops = sentence.count(".") > 1 or "?" in sentence or "!" in sentence
            if has_stops and _MAY_HIDE_BREAKS.search(sentence):
                for stop in _STOP_INSIDE.finditer(text, start, end):
                    if _is_break_when_unquoted(text, stop):
                        yield start, stop.start("gap")
                        start = stop.end()
            yield start, end
            start = end


def _is_break_when_unquoted(text: str, stop: re.Match[str]) -> bool:
    last_word = re.split(r"[^\w.]", text[max(stop.start() - 20, 0) : stop.start()])[-1]
    # sentencex ends a sentence at an abbreviation only before a likely opening, and "I" is none.
    opening = "We" if stop["quote"] and stop["next"] == "I" else stop["next"]
    unquoted = f"{last_word}{stop[0][0]} {opening} it"
    return last_word in _PLAIN_WORDS or len(sentencex.segment("en", unquoted)) > 1
