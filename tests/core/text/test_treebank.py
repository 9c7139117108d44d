"""The head verbs and subjects that chunks give, against those of a dependency treebank."""

import zipfile
from statistics import mean

import pytest

from core.text.chunks import AUXILIARIES, main_clause
from core.text.tagging import CLOSING_QUOTE, OPENING_QUOTE, tag_tokens

QUOTES = {"``": OPENING_QUOTE, "''": CLOSING_QUOTE}


def trees(path):
    """Of every other file: the rules were written with the rest in view."""
    with zipfile.ZipFile(path) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".dp"))[1::2]:
            for block in archive.read(name).decode().strip().split("\n\n"):
                words, tags, heads = zip(*map(str.split, block.strip().splitlines()), strict=True)
                yield words, tags, [int(head) - 1 for head in heads]


def true_verb_and_subject(words, tags, heads):
    """The lexical verb under the root's auxiliaries, and the root's nearest noun to its left."""
    root = verb = heads.index(-1)
    while tags[verb] == "MD" or words[verb].lower() in {*AUXILIARIES, "'s"}:
        below = [at for at in range(verb, len(words)) if heads[at] == verb and tags[at][:2] == "VB"]
        if not below:
            break
        verb = below[0]
    nominal = ("NN", "PRP", "EX", "DT", "CD")
    nouns = [at for at, head in enumerate(heads) if head == root and tags[at].startswith(nominal)]
    return verb, max((at for at in nouns if at < root), default=next(iter(nouns), None))


@pytest.mark.slow
def test_most_head_verbs_and_subjects_are_found(real_data):
    verbs, subjects = [], []
    for words, tags, heads in trees(real_data / "nltk_data/corpora/dependency_treebank.zip"):
        if not tags[heads.index(-1)].startswith(("VB", "MD")):
            continue
        verb, subject = true_verb_and_subject(words, tags, heads)
        clause = main_clause(tag_tokens("", [QUOTES.get(word, word) for word in words]))
        verbs.append(bool(clause.verb) and clause.verb.head == verb)
        if subject is not None:
            subjects.append(bool(clause.subject) and clause.subject.head == subject)

    print(
        f"verbs {mean(verbs):.3f} of {len(verbs)}, subjects {mean(subjects):.3f} of {len(subjects)}"
    )
    assert mean(verbs) >= 0.78
    assert mean(subjects) >= 0.69
