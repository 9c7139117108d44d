"""Noun phrases, and a sentence's head verb and subject, found from chunks without a parser."""

from dataclasses import dataclass

from textblob.en import parser

from core.text.tagging import Tagged, quoted

_LONGEST_PARSED = 200
"""In tokens. The chunker's patterns are quadratic, and a longer run is a list, not a sentence."""

_INVERTED_SUBJECT_REACH = 8
_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
AUXILIARIES = frozenset(
    "be is are am was were been being 're 'm has have had 've do does did".split()  # noqa: SIM905
)
_RELATIVES = frozenset({"who", "which", "whose", "whom", "that", "where"})
_SUBORDINATORS = frozenset(
    {"if", "when", "while", "although", "though", "because", "unless", "whether", "whereas"}
)


@dataclass(frozen=True, slots=True)
class HeadedPhrase:
    """A phrase's head and modifiers, as positions among the sentence's tokens."""

    head: int
    modifiers: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Clause:
    verb: HeadedPhrase | None = None
    subject: HeadedPhrase | None = None


def noun_phrases(sentence: Tagged) -> list[tuple[str, ...]]:
    """The noun phrases without determiners, so that "the tax cut" matches "a tax cut"."""
    return [
        tuple(sentence.words[at] for at in chunk if sentence.tags[at] != "DT")
        for chunk in _noun_chunks(sentence)
    ]


def main_clause(sentence: Tagged) -> Clause:
    finite = _main_finite_verb(sentence)
    if finite is None:
        return Clause()
    head = _under_auxiliaries(sentence, finite)
    nearby = range(max(finite - 1, 0), min(head + 2, len(sentence.tags)))
    verb = HeadedPhrase(head, tuple(at for at in nearby if sentence.tags[at].startswith("RB")))
    chunk = _subject_chunk(sentence, finite)
    return Clause(verb, HeadedPhrase(chunk[-1], tuple(chunk[:-1])) if chunk else None)


def _noun_chunks(sentence: Tagged, end: int = _LONGEST_PARSED) -> list[list[int]]:
    tokens = list(map(list, zip(sentence.words[:end], sentence.tags, strict=False)))
    chunks: list[list[int]] = []
    for at, (_, tag, chunk, *_) in enumerate(parser.find_chunks(tokens)):
        if chunk == "I-NP" and chunks and chunks[-1][-1] == at - 1:
            chunks[-1].append(at)
        elif chunk.endswith("NP") or tag == "EX":
            chunks.append([at])
    return chunks


def _is_finite(sentence: Tagged, at: int) -> bool:
    """Whether a token is a finite verb.

    The tagger ignores context, so this checks the word before.
    """
    tag = sentence.tags[at]
    before = next((t for t in reversed(sentence.tags[max(at - 3, 0) : at]) if t != "RB"), "")
    if before in ("DT", "TO", "IN", "PRP$", "POS", "JJ", "MD"):
        return sentence.words[at] in AUXILIARIES and before not in ("TO", "MD")
    if tag == "VBN":
        is_passive = sentence.tags[at + 1 : at + 2] == ("IN",) and before != "PRP"
        return before.startswith(("NN", "PRP")) and not is_passive
    if tag == "POS":
        return before in ("PRP", "EX")
    return tag in _FINITE or (tag == "VB" and before in ("NNS", "PRP"))


def _main_finite_verb(sentence: Tagged) -> int | None:
    """The verb of a closing "he said", or else the first outside subordinate clauses."""
    words, tags = sentence.words[:_LONGEST_PARSED], sentence.tags
    finite = [at for at in range(len(words)) if _is_finite(sentence, at)]
    inside = quoted(sentence)
    finite = [at for at in finite if not inside[at]] or finite
    for at in finite:
        if words[at] in ("said", "says", "say") and "," in words[max(at - 5, 0) : at]:
            return at

    pending = 0  # clauses that were opened and have yet to get their verb
    for at, word in enumerate(words):
        is_demonstrative = word == "that" and not (at and tags[at - 1].startswith("NN"))
        if (word in _RELATIVES and not is_demonstrative) or word in _SUBORDINATORS:
            pending += 1
        elif at in finite and not (at and tags[at - 1].startswith("VB")):
            if not pending:
                return at
            pending -= 1
    verbs = (at for at in range(len(words)) if tags[at].startswith("VB"))
    return finite[0] if finite else next(verbs, None)


def _under_auxiliaries(sentence: Tagged, verb: int) -> int:
    for at in range(verb + 1, len(sentence.tags)):
        is_modal = sentence.tags[verb] == "MD"
        if not is_modal and sentence.words[verb] not in AUXILIARIES:
            break
        if sentence.tags[at].startswith("VB") or (is_modal and sentence.tags[at] == "NN"):
            verb = at
        elif sentence.tags[at] != "RB":
            break
    return verb


def _subject_chunk(sentence: Tagged, verb: int) -> list[int] | None:
    """The noun phrase before the verb that is no object, possessor or aside; or the one after."""
    words, tags = sentence.words, sentence.tags
    chunks = _noun_chunks(sentence, end=verb + _INVERTED_SUBJECT_REACH)
    before = [chunk for chunk in chunks if chunk[-1] < verb]
    after = [chunk for chunk in chunks if chunk[0] > verb]
    if words[verb] in ("said", "says") and words[verb - 1] in (",", "”"):
        is_aside = words[verb - 1] == "," and after and tags[after[0][-1]] != "NNP"
        if after and not is_aside:
            return after[0]

    free = []
    is_object = False
    for chunk in before:
        opener = tags[chunk[0] - 1] if chunk[0] else ""
        if opener not in ("POS", "CC", "CD", "$") or not chunk[0] > 1:
            is_object = opener in ("IN", "TO") or opener.startswith("VB")
        if not is_object and tags[chunk[-1] + 1] != "POS":
            free.append(chunk)
    # Between the subject and its verb, commas come in pairs.
    outside_asides = [c for c in free if words[c[-1] : verb].count(",") == 0]
    paired = [c for c in free if words[c[-1] : verb].count(",") % 2 == 0]
    return next(iter(outside_asides or paired[::-1] or free or before), None)
