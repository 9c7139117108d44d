"""Downloads, from a server that each test starts on loopback."""

import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from core import downloading
from core.base.errors import Cancelled
from core.base.files import home
from core.downloading import fetch_and_import_convote, fetch_and_import_legislators, fetch_convote
from core.models.opinion.word_lists import find_wordnet
from tests.annotator.cli.running import run
from tests.core.corpus.corpora import CONVOTE_FILES, tar_bytes, write

ARCHIVE = tar_bytes(CONVOTE_FILES)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        status, body, missing_bytes = self.server.replies.get(self.path, self.server.reply)
        if status:
            self.send_response(status)
            self.send_header("Content-Length", str(len(body) + missing_bytes))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}/file", 0
        server.reply, server.replies = (200, ARCHIVE, 0), {}
        for name in ("CONVOTE", "WORDNET", "LEGISLATORS"):
            monkeypatch.setattr(
                downloading, name, replace(getattr(downloading, name), url=server.url)
            )
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def made_up(server, monkeypatch, tmp_path):
    """The made-up archive stands in for ConVote."""
    digest = downloading.contents_digest(write(tmp_path / "a", ARCHIVE), downloading.CONVOTE.files)
    monkeypatch.setattr(downloading, "CONVOTE", replace(downloading.CONVOTE, digest=digest))
    return server


def files_at_home():
    return [path for path in home().rglob("*") if path.is_file()]


def test_it_downloads_once_and_prints_where(made_up):
    first, second = run("fetch", "convote"), run("fetch", "convote")

    assert Path(first.stdout.strip()).read_bytes() == ARCHIVE
    assert second.stdout == first.stdout
    assert made_up.requests == 1


def test_a_mirror_may_pack_the_same_files_its_own_way(made_up):
    made_up.reply = 200, tar_bytes({f"v1/{n}": t for n, t in reversed(CONVOTE_FILES.items())}), 0
    printed = run("fetch", "convote", "--from", f"{made_up.url}?mirror").stdout
    assert Path(printed.strip()).read_bytes() == made_up.reply[1]


def test_a_damaged_copy_is_replaced_and_imported(made_up, study):
    write(home() / downloading.CONVOTE.place, ARCHIVE[:100])
    assert fetch_and_import_convote(study).debates == 1


ALTERED = tar_bytes({name: text.replace("sound", "bad") for name, text in CONVOTE_FILES.items()})
BROKEN = {
    "missing": ((404, b"", 0), "the server answered 404"),
    "silent": ((None, b"", 0), "the server can't be reached"),
    "cut short": ((200, bytes(70_000), 500_000), "the connection broke off"),
    "a login page": ((200, b"<html>Sign in</html>", 0), "damaged or another file"),
    "altered": ((200, ALTERED, 0), "damaged or another file"),
    "endless": ((200, bytes(300_000), 0), "far too large"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_download_says_what_to_do_and_leaves_nothing(made_up, monkeypatch, fault):
    monkeypatch.setattr(downloading, "LARGEST_BYTES", 200_000)
    made_up.reply, cause = BROKEN[fault]
    result = run("fetch", "convote", status=1)

    assert cause in result.stderr
    assert f"save it as {home() / downloading.CONVOTE.place}" in result.stderr
    assert files_at_home() == []


def test_a_cancelled_download_leaves_nothing(made_up):
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        fetch_convote(progress=cancel)
    assert files_at_home() == []


def test_the_real_wordnet_passes_the_check_and_is_then_found(server, real_data):
    server.reply = 200, (real_data / "nltk_data" / "corpora" / "wordnet.zip").read_bytes(), 0
    assert Path(run("fetch", "wordnet").stdout.strip()) == find_wordnet()


@pytest.mark.slow
def test_the_real_convote_passes_the_check(server, real_data):
    server.reply = 200, (real_data / "debates" / "convote_v1.1.tar.gz").read_bytes(), 0
    assert Path(run("fetch", "convote").stdout.strip()).read_bytes() == server.reply[1]


def test_the_past_and_present_legislators_become_one_roster(server, study):
    header = "last_name,first_name,state,party,bioguide_id,govtrack_id\n"
    server.replies = {
        "/file/legislators-historical.csv": (200, f"{header}Núñez,Al,VT,Whig,N1,1".encode(), 0),
        "/file/legislators-current.csv": (200, b"<html>Sign in</html>", 0),
    }
    assert "damaged or another file" in run("fetch", "legislators", status=1).stderr
    assert files_at_home() == []

    server.replies["/file/legislators-current.csv"] = 200, f"{header}Lee,Jo,OH,,L1,2".encode(), 0
    path = Path(run("fetch", "legislators", "--from", server.url).stdout.strip())
    assert path.read_text("utf-8") == f"{header}Núñez,Al,VT,Whig,N1,1\nLee,Jo,OH,,L1,2\n"
    assert (fetch_and_import_legislators(study).people, server.requests) == (2, 4)
