"""Servers that refuse, hang, throttle and cut the prompt, and what may be sent to them."""

import json
import logging
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections import Counter

import keyring
import pytest
from keyring.backends import fail

from core.base.errors import Cancelled, Refusal
from core.base.files import home
from core.exporting import write_report
from core.models.chat.coding import code, language_models
from core.models.chat.connection import KEYCHAIN, Connection, keep_key
from core.models.chat.pilot import accounts, pilot
from core.models.listing import remove_model
from core.models.predicting import explain_sentence
from tests.annotator.cli.running import as_typed, run, run_json
from tests.conftest import PROJECT, give_up
from tests.core.models.chat.servers import (
    StandIn,
    completion,
    error,
    llama_server,
    write_small_model,
)
from tests.core.models.chat.test_coding import counts, labels_of, number_of

FACT = {"label": "fact"}
KEY = "sk-made/up-0123456789"


@pytest.mark.parametrize(
    ("reply", "words", "requests"),
    [
        (error(401, "Wrong key"), "needs a key", 1),
        (error(404, "No such model"), "“No such model”. Check the model's name", 1),
        ((429, {"error": {"code": "insufficient_quota"}}), "out of credit", 1),
        (error(429, "Daily limit", Retry_After=4000), "no more requests for now: “Daily limit”", 1),
        (error(500, "Oops"), "One request after another has failed.*500: “Oops”", 8 * 4),
        ((200, "<html>Sign in"), "no chat completion: “<html>Sign in”", 8),
    ],
)
def test_a_fault_that_every_item_would_meet_stops_the_run(
    study, judged, server, connect, reply, words, requests
):
    server.answer = lambda text: reply
    connect()
    with pytest.raises(Refusal, match=words):
        code(study, "mine")
    assert len(server.bodies) == requests

    server.answer = lambda text: FACT
    assert counts(code(study, "mine")) == (12, 0, 0)


def test_a_server_that_has_stopped_is_called_that(study, judged, connect):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        connect(url=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1", timeout=5)

        with pytest.raises(Refusal, match=r"can't be reached|no reply"):  # macOS waits
            code(study, "mine")


def test_a_passing_error_is_tried_again_after_the_wait_that_was_asked_for(
    study, judged, server, connect
):
    errors, times = [error(503, "Loading"), error(429, "Slow down", Retry_After=0.2)], []
    server.refuse = lambda body: times.append(time.monotonic()) or (errors and errors.pop())
    connect()

    assert counts(code(study, "mine")) == (12, 0, 0)
    assert times[1] - times[0] >= 0.2


@pytest.mark.slow
def test_items_that_fail_hold_up_no_others_and_are_asked_again(study, judged, server, connect):
    def answer(text):
        if number_of(text) == 5:
            server.released.wait(20)
        return error(400, "Exceeds the context size") if number_of(text) == 7 else FACT

    server.answer = answer
    connect(timeout=1)
    assert counts(code(study, "mine")) == (12, 0, 2)
    assert "no reply within 1 second" in explain_sentence(study, judged[5]).note

    server.released.set()
    assert counts(code(study, "mine")) == (2, 10, 1)
    assert labels_of(study, judged).count("fact") == 11


def test_a_server_that_hangs_from_the_start_is_given_up(study, judged, server, connect):
    server.answer = lambda text: server.released.wait(20)
    connect(timeout=1)

    with pytest.raises(Refusal, match="no reply within 1 second"):
        code(study, "mine")
    assert len(server.bodies) == 1


def test_a_server_that_cuts_the_prompt_gives_no_answer_that_counts(study, judged, server, connect):
    server.context = 300
    connect()
    with pytest.raises(Refusal, match="cuts long prompts short: it read 300 tokens"):
        code(study, "mine")
    assert labels_of(study, judged) == [None] * 12

    server.context = 4000
    assert counts(code(study, "mine")) == (12, 0, 0)


def test_settings_that_a_model_refuses_are_left_out_and_the_report_knows(
    study, judged, server, connect
):
    def refuse(body):
        if "max_tokens" in body:
            return error(400, "Unsupported: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return "temperature" in body and error(400, "'temperature' does not support 0")

    server.refuse = refuse
    server.answer = lambda text: completion(FACT)
    connect()

    assert counts(code(study, "mine")) == (12, 0, 0)
    [account] = accounts(study)
    assert (
        "were seed 0, response_format json_schema and max_completion_tokens 1000."
        in account.methods
    )
    assert "counts no tokens" in pilot(study, "mine").notes[0]


def test_requests_run_side_by_side_and_no_more_than_were_allowed(study, judged, server, connect):
    together, lock, state = threading.Barrier(4, timeout=20), threading.Lock(), Counter()

    def answer(text):
        with lock:
            state.update(seen=1, now=1)
            state["most"], place = max(state["most"], state["now"]), state["seen"]
        if 2 < place <= 10:  # the first two are the check for a cut prompt
            together.wait()
        with lock:
            state["now"] -= 1
        return FACT

    server.answer = answer
    connect(at_once=4)

    assert (counts(code(study, "mine")), state["most"]) == ((12, 0, 0), 4)


def hang_after(server, replies):
    def answer(text):
        if len(server.texts) > replies:
            server.released.wait(60)
        return FACT

    server.answer = answer


def test_a_stop_waits_for_no_request_and_keeps_every_reply(study, judged, server, connect):
    def progress(stage, done, total):
        if len(server.texts) > 5:
            raise Cancelled

    hang_after(server, 5)
    connect(at_once=1)
    with pytest.raises(Cancelled):
        code(study, "mine", progress=progress)
    assert labels_of(study, judged).count("fact") == 5

    server.released.set()
    assert counts(code(study, "mine")) == (7, 5, 0)


@pytest.mark.slow
def test_a_killed_run_goes_on_where_it_was(study, judged, server, connect):
    hang_after(server, 5)
    connect(at_once=1)
    command = [sys.executable, "-m", "annotator", "models", "run", study.path, "mine"]
    with subprocess.Popen(command, cwd=PROJECT) as process:
        while (len(server.texts), study.value("SELECT count(*) FROM replies")) != (6, 5):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()

    server.released.set()
    assert counts(code(study, "mine")) == (7, 5, 0)
    assert labels_of(study, judged) == ["fact"] * 12
    assert len(server.texts) == 13


def test_a_model_that_is_removed_while_it_runs_says_so(study, judged, server, connect):
    def progress(stage, done, total):
        if done and language_models(study):
            remove_model(study, "mine")

    connect()
    with pytest.raises(Refusal, match="changed or removed"):
        code(study, "mine", progress=progress)


def test_someone_elses_study_sends_nothing_until_this_user_agrees(
    study, judged, server, connect, monkeypatch, tmp_path
):
    monkeypatch.setenv("MY_SECRET", KEY)
    connect(key_from="MY_SECRET", instructions="Their prompt.")
    monkeypatch.setenv("AISLE_HOME", str(tmp_path / "another user"))
    asked = ("models", "run", study.path, "mine")

    assert "variable MY_SECRET" in run(*asked, status=1).output
    assert "Their prompt." in run(*asked, "--dry-run").stdout
    assert run("models", "prompt", study.path, "mine").stdout == "Their prompt.\n"
    connect("other")  # the same address, without the variable
    refusal = run(*asked, status=1).output
    assert server.bodies == []

    run(*as_typed(refusal.rpartition("\n  aisle ")[2]))
    assert run_json(*asked).items() >= {"asked": 12, "reused": 0, "unanswered": 0}.items()
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert server.bodies[0]["messages"][0]["content"].startswith("Their prompt.")


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(study, judged, server, connect, status):
    with StandIn() as elsewhere:
        server.answer = lambda text: (status, "", {"Location": f"{elsewhere.url}/chat/completions"})
        connect()
        with pytest.raises(Refusal, match="redirects"):
            code(study, "mine")

    assert elsewhere.bodies == []


def test_a_local_model_gets_no_key_that_was_not_named_and_no_proxy(
    study, judged, server, connect, monkeypatch
):
    with StandIn() as proxy:
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        connect()
        code(study, "mine")

    assert (proxy.bodies, len(server.texts)) == ([], 12)
    assert KEY not in json.dumps(server.headers)


def test_a_key_that_the_server_repeats_is_kept_nowhere(
    study, judged, server, connect, monkeypatch, caplog, tmp_path
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("MY_SECRET", f"{KEY}\n")
    connect(key_from="MY_SECRET")
    said = []
    for status in (401, 404, 400):
        server.answer = lambda text, status=status: error(status, f"Bad key {KEY}")
        with pytest.raises(Refusal) as refusal:
            code(study, "mine")
        said.append(str(refusal.value))
    escaped = json.dumps({"reason": KEY, "label": "fact"}).replace("/", r"\/")
    server.answer = lambda text: escaped if number_of(text) else error(400, KEY)
    code(study, "mine")
    write_report(study, tmp_path / "report.html")

    assert explain_sentence(study, judged[1]).rationale == "[key]"
    files = [it.read_bytes() for it in (*tmp_path.iterdir(), *home().iterdir()) if it.is_file()]
    assert b"0123456789" not in b"".join([*files, " ".join([*said, caplog.text]).encode()]).replace(
        b"0123456789abcdef", b""
    )


def test_a_bad_setting_is_refused_without_being_repeated(study, connect):
    hosts = ("me:0123456789@127.0.0.1", "127.0.0.1:90123456789", "127.0.0.999", "a..b", "[:::]")
    urls = ("", "file:///0123456789", "http://127.0.0.1/v1?key=0123456789")
    for settings in (
        *({"key_from": it} for it in (KEY, "gsk_madeup0123456789")),
        *({"url": it} for it in (*urls, *(f"http://{host}/v1" for host in hosts))),
        {"model": " "},
        {"at_once": 0},
    ):
        with pytest.raises(Refusal) as refusal:
            connect(**settings)
        assert "0123456789" not in str(refusal.value)

    assert (language_models(study), list(home().iterdir())) == ({}, [])


def test_a_proxy_that_cannot_be_used_is_called_that(study, judged, server, connect, monkeypatch):
    monkeypatch.setattr(Connection, "is_local", False)
    monkeypatch.setenv("http_proxy", server.url.replace("http", "gopher"))
    monkeypatch.setenv("no_proxy", "")
    connect()

    with pytest.raises(Refusal, match="settings for a proxy"):
        code(study, "mine")


@pytest.mark.parametrize(("value", "words"), [("", "holds no key"), ("a\nb", "characters")])
def test_a_variable_without_a_key_sends_nothing(
    study, judged, server, connect, monkeypatch, value, words
):
    monkeypatch.setenv("MY_SECRET", value)
    connect(key_from="MY_SECRET")

    with pytest.raises(Refusal, match=words):
        code(study, "mine")
    assert server.bodies == []


def test_the_keychain_gives_a_key_only_to_its_own_address(
    study, judged, server, connect, monkeypatch
):
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    with pytest.raises(Refusal, match="keychain is locked, or there is none"):
        keep_key(Connection(server.url), KEY)
    held = {}
    monkeypatch.setattr(keyring, "set_password", lambda *it: held.update({it[:2]: it[2]}))
    monkeypatch.setattr(keyring, "get_password", lambda *it: held.get(it))
    keep_key(Connection(server.url), KEY)
    connect(key_from=KEYCHAIN)
    connect("other", key_from=KEYCHAIN, url=f"{server.url}/other")

    with pytest.raises(Refusal, match="holds no key"):
        code(study, "other")
    code(study, "mine")
    assert {it["Authorization"] for it in server.headers} == {f"Bearer {KEY}"}


def test_the_terms_say_whether_text_leaves_the_computer():
    def terms(url):
        return Connection(url, "m").checked().terms("article")

    assert all("on this computer" in terms(f"http://{it}:1/v1") for it in ("localhost", "[::1]"))
    assert terms("https://127.0.0.1.example/v1/").endswith("127.0.0.1.example can read it.")
    assert terms("http://lab.example/v1").endswith("not encrypted on its way.")


@pytest.mark.slow
def test_a_real_server_codes_and_refuses_as_the_stand_in_does(study, judged, tmp_path, monkeypatch):
    program = os.environ.get("AISLE_LLAMA_SERVER") or shutil.which("llama-server")
    if not program:
        give_up("llama-server is not installed; put it on the PATH, or set AISLE_LLAMA_SERVER")
    weights, prompt = write_small_model(tmp_path / "small.gguf"), tmp_path / "prompt.txt"

    with llama_server(program, weights, KEY, context=1024) as url:
        connect = ("models", "connect", study.path, "real", "--url", url, "--model", "small")
        connect += ("--prompt", prompt, "--key-from", "MY_SECRET", "--max-tokens", 200)
        ask = ("models", "run", study.path, "real")
        prompt.write_text("Is it a fact or an opinion?", "utf-8")
        run(*connect)
        monkeypatch.setenv("MY_SECRET", "wrong")
        assert "does not accept the key" in run(*ask, status=1).output

        monkeypatch.setenv("MY_SECRET", KEY)
        coded = run_json(*ask, "--limit", 3)
        answered = list(filter(None, labels_of(study, judged, "real")))
        assert coded["asked"] == 3 == len(answered) + coded["unanswered"]
        assert answered
        assert coded["estimate"]["completion_tokens"] > 0

        prompt.write_text("Think hard. " * 1000, "utf-8")
        run(*connect)
        assert "context size" in run(*ask, status=1).output
