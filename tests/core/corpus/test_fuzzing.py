"""A damaged file is read or refused. It never crashes a reader, or puts an offset wrong."""

import os
import random
from contextlib import suppress

import pytest

from core.base.errors import Refusal
from core.corpus.store.documents import documents_by_key
from core.debates.store.debates import all_debates
from core.importing import import_files
from tests.core.corpus.corpora import CONVOTE_FILES, TREC, tar_bytes, write
from tests.core.tables.test_reading import SAVED
from tests.stored import all_sentences

ROUNDS = int(os.environ.get("AISLE_FUZZ_ROUNDS", "120"))
QUICK_ROUNDS = 30
SPLINTERS = [
    *(b"<DOC>", b"</DOC>", b"<TEXT>", b"</HL>", b"<P>", b"<", b"&#0;", b"&#xD800;", b"&#9999999;"),
    *(b"xz4000010", b" xz4000020 ", b"\nXZ4000030", b"( mr. ", b"& lt ; p & gt ;", b"``", b"\n\n"),
    *(b"\0", b"\xff", b"\xc4\xb0", b"\r", b'"', b",", b"{", b"\\ud800", "😀".encode()),
]


def damaged(content, chance):
    content = bytearray(content.encode() if isinstance(content, str) else content)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(content) + 1)
        end = start + chance.choice([0, 0, 1, 8, 200])
        elsewhere = content[chance.randrange(len(content) + 1) :][:40]
        splinter = chance.choice(SPLINTERS)
        content[start:end] = chance.choice(
            [b"", splinter, splinter, elsewhere, chance.randbytes(1)]
        )
    return bytes(content)


def trec(chance):
    file = chance.choice(sorted(TREC.glob("[!.R]*")))
    return file.name, damaged(file.read_bytes(), chance)


def convote(chance):
    files = {name: damaged(text, chance) for name, text in CONVOTE_FILES.items()}
    name = chance.choice(sorted(files))
    files[name.replace(chance.choice("DN017_/"), chance.choice("RY29/"))] = files.pop(name)
    return "convote.tar.gz", tar_bytes(files)


def archive(chance):
    return "convote.tar.gz", damaged(tar_bytes(CONVOTE_FILES), chance)


def table(chance):
    name = chance.choice(sorted(SAVED))
    return name, damaged(SAVED[name], chance)


@pytest.mark.parametrize("make", [trec, convote, archive, table])
@pytest.mark.parametrize(
    "seeds",
    [range(QUICK_ROUNDS), pytest.param(range(QUICK_ROUNDS, ROUNDS), marks=pytest.mark.slow)],
    ids=["first", "rest"],
)
def test_a_damaged_file_is_read_or_refused(tmp_path, study, make, seeds):
    for seed in seeds:
        name, content = make(random.Random(seed))
        with suppress(Refusal), study.transaction():
            import_files(study, [write(tmp_path / name, content)])
            check_offsets(study)
            raise Refusal("Leave the study empty for the next round.")


def check_offsets(study):
    sentences = all_sentences(study)
    documents = documents_by_key(study, {sentence.document_key for sentence in sentences})
    for sentence in sentences:
        assert documents[sentence.document_key].text[sentence.start : sentence.end] == sentence.text
    for recorded in all_debates(study):
        for speech in recorded.debate.speeches:
            for mention in speech.mentions:
                assert 0 <= mention.start <= mention.end <= len(speech.text)
                assert 0 <= mention.token <= len(speech.tokens)
