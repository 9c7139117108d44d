"""Each file is given to the real command, in a process with little memory and little time."""

import bz2
import gzip
import io
import subprocess
import sys
import zipfile

import ncompress
import pytest

from core.base.errors import Refusal
from core.tables import limits
from tests.core.corpus.corpora import read, tar_bytes, write
from tests.core.tables.test_reading import workbook

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (400_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10,) * 2)
from annotator.cli.main import main
main()
"""
MEGABYTE = 1_000_000
LONG_TEXT = "word " * (limits.DOCUMENT_CHARACTERS // 5 + 1)


def gigabytes(compress, start, filler):
    """Streams that follow each other unpack as one, so this takes no time to make."""
    return compress(start) + compress(filler * (MEGABYTE // len(filler))) * 5_000


def zip_bomb(name, beside=b""):
    with zipfile.ZipFile(content := io.BytesIO(beside), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, b" " * 40 * MEGABYTE)
    return content.getvalue()


def many_speakers():
    rows = (f"Levy,Member {number},Yes." for number in range(limits.SPEAKERS + 1))
    return "\n".join(["debate,speaker,text", *rows])


def packed_again_and_again():
    content = b"text\nA.\n"
    for _ in range(50):
        content = gzip.compress(content)
    return content


RATIO = "unpacks to more than 200 times its size"
PAST_A_LIMIT = {
    "line.jsonl.gz": (lambda: gigabytes(gzip.compress, b'{"text": "', b"a"), RATIO),
    "blank.csv.bz2": (lambda: gigabytes(bz2.compress, b"text\n", b" " * 50 + b"\n"), RATIO),
    "blank.0z": (lambda: ncompress.compress(b" " * 40 * MEGABYTE), RATIO),
    "bomb.zip": (lambda: zip_bomb("a.csv"), RATIO),
    "bomb.tar.gz": (lambda: tar_bytes({"a.png": bytes(40 * MEGABYTE)}), RATIO),
    "bomb.xlsx": (lambda: zip_bomb("xl/more.xml", workbook([["text"], ["A."]])), RATIO),
    "again.gz": (packed_again_and_again, "packed more than 4 times"),
    "long.csv": (lambda: f"id,text\n1,{LONG_TEXT}", "row 2 holds a document of more than"),
    "long.txt": (lambda: LONG_TEXT, "holds a document of more than 5,000,000 characters"),
    "long.sgml": (lambda: f"<DOC><TEXT>{LONG_TEXT}", "line 1 holds a document of more than"),
    "001_400001_0001001_DON.txt": (lambda: LONG_TEXT, "holds a document of more than"),
    "wide.csv": (lambda: "text" + ",a" * 2 * MEGABYTE, "more than 16,384 columns"),
    "deep.json": (lambda: "[" * MEGABYTE, "nested more than 64 deep"),
    "deep.jsonl": (lambda: '{"text": "A.", "x": ' + "[" * 64 + "]" * 64 + "}", "nested more"),
    "crowd.csv": (many_speakers, "row 2,002: debate “Levy” has more than 2,000 speakers"),
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_within_the_caps(tmp_path, name):
    make, message = PAST_A_LIMIT[name]
    study, path = tmp_path / "new.aisle", write(tmp_path / name, make())
    command = [sys.executable, "-c", CAPPED, "import", study, path]

    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    assert result.returncode == 1
    assert name in result.stderr
    assert message in result.stderr
    assert not study.exists()


@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "IN_MEMORY_BYTES"])
def test_size_is_limited_even_where_the_packing_is_ordinary(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1_000)
    with pytest.raises(Refusal, match="which is the limit"):
        read(write(tmp_path / "a.xlsx", workbook([["text"], ["A."]])))
