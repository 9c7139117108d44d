"""Downloads, from a server that each test starts on loopback."""

import socket
import ssl
import threading
import zlib
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import huggingface_hub
import pytest
import trustme

from annotator.cli import fetch
from core import downloading
from core.base.errors import Cancelled
from core.base.files import home
from core.downloading import fetch_and_import_convote, fetch_and_import_legislators, fetch_convote
from core.models.encoder.base import FILES, MULTILINGUAL, contents_digest
from core.models.opinion.word_lists import find_wordnet
from tests.annotator.cli.running import run
from tests.core.corpus.corpora import CONVOTE_FILES, tar_bytes, write
from tests.core.models.encoder.stand_in import tiny_model

ARCHIVE = tar_bytes(CONVOTE_FILES)


class Handler(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_error(407)

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        self.server.requests += 1
        status, body, missing_bytes = self.server.replies.get(self.path, self.server.reply)
        if status:
            self.send_response(status)
            self.send_header("Content-Length", str(len(body) + missing_bytes))
            self.send_header("X-Repo-Commit", MULTILINGUAL.revision)
            self.send_header("ETag", str(zlib.crc32(body)))
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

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


@pytest.fixture
def hub(server, monkeypatch, tmp_path):
    """A mirror on which a tiny model stands in for `multilingual`."""
    server.folder = tiny_model(MULTILINGUAL, ["tram"], tmp_path / "tiny")
    server.model = model = replace(MULTILINGUAL, digest=contents_digest(server.folder))
    monkeypatch.setitem(fetch.FETCHES, model.name, partial(downloading.fetch_encoder, model))
    at = f"/file/{model.repository}/resolve/{model.revision}"
    server.replies = {f"{at}/{it}": (200, (server.folder / it).read_bytes(), 0) for it in FILES}
    return server


def test_an_encoder_is_downloaded_once_and_fetching_again_mends_its_conversion(hub):
    folder = Path(run("fetch", "multilingual", "--from", hub.url).stdout.strip())
    [converted] = folder.glob("*/model.bin")
    sound, requests = converted.read_bytes(), hub.requests
    converted.write_text("damaged")

    run("fetch", "multilingual", "--from", hub.url)

    assert (converted.read_bytes(), hub.requests) == (sound, requests)


def test_a_folder_serves_in_place_of_the_hub_if_it_holds_the_right_model(hub, tmp_path):
    other = tiny_model(MULTILINGUAL, ["ferry"], tmp_path / "other")

    assert "lacks config" in run("fetch", "multilingual", "--from", tmp_path, status=1).stderr
    assert "No other model" in run("fetch", "multilingual", "--from", other, status=1).stderr
    assert files_at_home() == []
    run("fetch", "multilingual", "--from", hub.folder)
    assert MULTILINGUAL.is_fetched


def test_a_cancelled_fetch_of_an_encoder_leaves_nothing(hub):
    def cancel(stage, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        downloading.fetch_encoder(hub.model, source=hub.url, progress=cancel)
    assert files_at_home() == []


@pytest.mark.parametrize("name", ["convote", "multilingual"])
@pytest.mark.parametrize("fault", ["no server", "certificate", "no proxy", "password"])
def test_a_failed_connection_is_called_what_it_is(server, monkeypatch, name, fault):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        if fault == "certificate":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
            accept = server.get_request
            server.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), None)
            port = server.server_port
        elif fault != "no server":
            proxy = server.server_port if fault == "password" else port
            monkeypatch.setenv("https_proxy", f"http://ann:secret@127.0.0.1:{proxy}")
            monkeypatch.setenv("no_proxy", "")
            monkeypatch.delenv("NO_PROXY", raising=False)
        huggingface_hub.close_session()  # which has read the proxies
        said = run("fetch", name, "--from", f"https://127.0.0.1:{port}", status=1).stderr
        huggingface_hub.close_session()

    causes = {"no server": "the server can't be reached", "certificate": "certificate is not"}
    assert causes.get(fault, "the proxy can't be reached, or refused") in " ".join(said.split())
    assert "secret" not in said
