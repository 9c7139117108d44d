"""Where the sentences of a text start and end: sentencex, mended for political news."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

Span = tuple[int, int]

WIDEST_WRAPPING = 200
"""A text with a longer line is not wrapped, so each of its line ends is a break."""
LONGEST_PIECE = 20_000
"""What sentencex gets at once. Its time grows with the square of a paragraph's quotes."""

# sentencex takes these words for abbreviations, as in "No. 5" and "Peoria, Ill.", in any case.
_PLAIN_WORDS = ("art", "con", "fed", "fig", "ill", "mar", "may", "me", "miss", "no", "ok", "ore")
# It also keeps a quotation whole however many sentences it has, and any apostrophe may open one.
_AFTER_PLAIN_WORD = "|".join(rf"(?<= {word}\. )" for word in _PLAIN_WORDS)
_MAY_HIDE_BREAKS = re.compile(
    rf"""["“`‘'.](?:(?<![.'])|(?<=')(?<!\w')|(?<=\.) (?:{_AFTER_PLAIN_WORD}))"""
)
_STOP_INSIDE = re.compile(
    r"""[.?!](?<=[a-z]{2}.|0s.)(?:(?<=\.)(?:''|["”’']))?(?P<gap> +)(?=(?:''|["“‘'])?[A-Z])"""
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
    | \s* [,;]
    | (?<= [?!]["”] ) (?: \ [A-Z][\w.]* ){1,3} \ (?: asked | asks | said | says | wrote ) [.,]
    | (?<= [ap]\.m\. ) \ (?: [ECMP][SD]?T | GMT | Eastern | Central | Pacific | \w{3,6}day ) \b
    """,
    re.VERBOSE,
)


def sentence_spans(text: str) -> list[Span]:
    """The start and end of each sentence, in code points, without the space between them."""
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
    start = 0
    for end in [*sorted(ends), len(text)]:
        while end - start > LONGEST_PIECE:
            limit = start + LONGEST_PIECE
            stop = _STOP_INSIDE.search(text, limit - LONGEST_PIECE // 2, limit)
            cut = stop.end() if stop else text.rfind(" ", start, limit) + 1 or limit
            yield start, cut
            start = cut
        yield start, end
        start = end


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
            start = text.index(sentence, start)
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
    unquoted = f"{last_word}{stop[0][0]} Name"
    return last_word in _PLAIN_WORDS or len(sentencex.segment("en", unquoted)) > 1
