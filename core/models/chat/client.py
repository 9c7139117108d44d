"""Asking a server at `/chat/completions` about many items, several at a time.

The `openai` package is not used. It follows redirects, and sends what it finds in `OPENAI_…`
variables to whatever address it is given.

A request that fails is tried up to four times, and then left for the next run. A run stops when
every other request would fare the same: after eight failures in a row, a refused key, a redirect,
or a prompt that the server cuts short. A setting that the server refuses is left out.
"""

import asyncio
import json
import re
from collections import deque
from collections.abc import Callable, Container, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from threading import Event
from time import monotonic
from typing import Any

import httpx2
import msgspec

from core.base.errors import Refusal
from core.base.wording import counted
from core.models.chat.connection import Connection, is_agreed, key_of
from core.models.chat.prompt import Prompt, quoted_reply
from core.models.chat.replies import CUT_SHORT, Reply

FIRST_PAUSE = 0.5
"""The seconds before a second attempt. Each later pause is twice as long."""
_ATTEMPTS = 4
_MOST_FAILURES_IN_A_ROW = 8
_LONGEST_PAUSE = 20
_TICK = 0.1
_GRACE = 0.7
"""After a stop, the seconds to wait for replies that are on their way, and so are paid for."""

_PADDING = 200
"""Words, each of which is at least one token."""
_SHORTEST_SECRET = 8
"""A shorter key, such as `test`, is a placeholder, and could be part of a label."""
_TOO_LONG = re.compile(r"context.(?:size|length|window)|too long|too large", re.IGNORECASE)
_NAMES_OF = {"response_format": "response_format|json_schema"}

Keep = Callable[[Mapping[str, Reply]], None]
"""Takes the replies that have just come, if any, at least ten times a second. It may raise."""


@dataclass(frozen=True)
class _Message:
    content: str | None = None
    refusal: str | None = None


@dataclass(frozen=True)
class _Choice:
    message: _Message | None = None
    finish_reason: str | None = None


@dataclass(frozen=True)
class _Usage:
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


@dataclass(frozen=True)
class _Completion:
    choices: list[_Choice] | None
    model: str | None = None
    usage: _Usage | None = None


def ask(
    connection: Connection,
    prompt: Prompt,
    messages: Mapping[str, str],
    failed_before: Container[str],
    keep: Keep,
) -> None:
    """Send the messages, the longest of which must come first, and keep each reply by its key.

    The requests run in a thread of their own, so that none waits while `keep` waits for the disk.
    """
    if not is_agreed(connection):
        raise Refusal(f"You have not agreed to send text to {connection.url}.")
    key = key_of(connection)
    try:
        server = _Server(connection, prompt, key, failed_before)
    except (ImportError, OSError, ValueError):  # whose words may hold the proxy's password
        raise Refusal(
            "This computer's settings for a proxy or for certificates can't be used. Check "
            "variables such as HTTPS_PROXY and SSL_CERT_FILE. A SOCKS proxy won't do."
        ) from None

    def keep_arrived() -> None:
        server.has_news.clear()
        keep(dict(server.arrived.popleft() for _ in range(len(server.arrived))))

    with ThreadPoolExecutor(1) as thread:
        asking = thread.submit(asyncio.run, server.ask_all(iter(messages.items())))
        asking.add_done_callback(lambda _: server.has_news.set())
        try:
            while not asking.done():
                server.has_news.wait(_TICK)
                keep_arrived()
        finally:
            server.is_stopped = True
            wait([asking])
            keep_arrived()
    asking.result()


class _Server:
    def __init__(
        self, connection: Connection, prompt: Prompt, key: str, failed_before: Container[str]
    ) -> None:
        self.arrived: deque[tuple[str, Reply]] = deque()
        self.has_news, self.is_stopped = Event(), False
        self._connection, self._prompt, self._key = connection, prompt, key
        self._failed_before = failed_before
        self._http = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            follow_redirects=False,
            trust_env=not connection.is_local,  # a proxy would take the text off the computer
            timeout=None,
            limits=httpx2.Limits(max_keepalive_connections=connection.at_once),
        )
        schema = {"name": "answers", "strict": True, "schema": prompt.schema}
        self._settings: dict[str, Any] = {
            "temperature": 0,
            "seed": connection.seed,
            "max_tokens": connection.max_tokens,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        self._is_checked = False
        """Whether it is known not to cut prompts. Until then it is asked one item at a time."""
        self._has_replied = False
        self._failures_in_a_row = 0
        self._throttled_until = self._last_arrival = 0.0

    async def ask_all(self, messages: Iterator[tuple[str, str]]) -> None:
        waiting: set[asyncio.Task[None]] = set()
        async with self._http:
            try:
                while not self.is_stopped:
                    room = (self._connection.at_once if self._is_checked else 1) - len(waiting)
                    waiting |= {
                        asyncio.create_task(self._ask(*it)) for it in islice(messages, room)
                    }
                    if not waiting:
                        return
                    await asyncio.wait(waiting, timeout=_TICK, return_when=asyncio.FIRST_COMPLETED)
                    for done in [each for each in waiting if each.done()]:
                        waiting.remove(done)
                        done.result()
            finally:
                for late in (await asyncio.wait(waiting, timeout=_GRACE))[1] if waiting else ():
                    late.cancel()
                await asyncio.gather(*waiting, return_exceptions=True)

    async def _ask(self, request: str, message: str) -> None:
        reply = await self._reply(message)
        before, self._last_arrival = self._last_arrival, monotonic()
        self.arrived.append((request, replace(reply, seconds=before and monotonic() - before)))
        self.has_news.set()
        if reply.is_received:
            self._failures_in_a_row = 0
        elif request not in self._failed_before:
            self._failures_in_a_row += 1
            if self._failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
                raise Refusal(f"One request after another has failed. {reply.failure}")

    async def _reply(self, message: str) -> Reply:
        reply = await self._complete(message)
        if not self._is_checked:
            if reply.prompt_tokens:
                await self._check_prompt_is_whole(message, reply.prompt_tokens)
            self._is_checked = reply.is_received or bool(_TOO_LONG.search(reply.failure))
        return reply

    async def _check_prompt_is_whole(self, message: str, tokens: int) -> None:
        """Ollama drops the middle of a long prompt, which is the codebook, and says nothing."""
        padded = await self._complete(message + " and" * _PADDING)
        if padded.prompt_tokens and padded.prompt_tokens < tokens + _PADDING / 2:
            raise Refusal(
                f"{self._connection.url} cuts long prompts short: it read {tokens:,} tokens of "
                f"the longest, and {padded.prompt_tokens:,} when {_PADDING} words were added. The "
                "model would miss part of the codebook. Give it a longer context on the server, "
                "or shorten the prompt."
            )

    async def _complete(self, message: str) -> Reply:
        """A reply, or a failure that may be this item's alone. Any other is a `Refusal`."""
        connection, failures, began = self._connection, 0, monotonic()
        for attempt in count():
            pause = min(FIRST_PAUSE * 2 ** min(attempt, 10), _LONGEST_PAUSE)
            settings = dict(self._settings)
            try:
                response = await self._post(message, settings)
            except TimeoutError:  # not tried again in this run, since it may have been paid for
                return self._timed_out()
            except httpx2.HTTPError as error:
                failures += 1
                self._check_reachable(error, is_last=failures == _ATTEMPTS)
                failure = "The connection broke before it replied."
            else:
                status = response.status_code
                if status == 200:
                    self._has_replied = True
                    return self._read(response, settings)
                self._check_can_go_on(response)
                if status == 429:
                    self._throttle(response, pause, began)
                    continue
                if status in (400, 422) and self._do_without(settings, response.text):
                    continue
                failure = f"The server answered {status}: {self._said(response)}."
                may_pass = status in (408, 409) or status >= 500
                failures += 1 if may_pass and not _TOO_LONG.search(failure) else _ATTEMPTS
                pause = min(_retry_after(response) or pause, connection.timeout)
            if failures >= _ATTEMPTS:
                break
            await asyncio.sleep(pause)
        return Reply(failure=failure, is_received=False)

    async def _post(self, message: str, settings: Mapping[str, object]) -> httpx2.Response:
        connection = self._connection
        while (pause := self._throttled_until - monotonic()) > 0:
            await asyncio.sleep(pause)
        messages = [
            {"role": "system", "content": self._prompt.text},
            {"role": "user", "content": message},
        ]
        async with asyncio.timeout(connection.timeout):
            return await self._http.post(
                f"{connection.url}/chat/completions",
                json={"model": connection.model, "messages": messages, **settings},
            )

    def _timed_out(self) -> Reply:
        said = f"gave no reply within {counted(self._connection.timeout, 'second')}"
        if not self._is_checked:
            raise Refusal(
                f"{self._connection.url} {said}. Check the server, or let it take longer."
            )
        advice = "Let it take longer, or send fewer at once."
        return Reply(failure=f"The server {said}. {advice}", is_received=False)

    def _check_reachable(self, error: httpx2.HTTPError, is_last: bool) -> None:
        is_unreached = isinstance(error, httpx2.ConnectError | httpx2.ProxyError)
        if is_unreached and (is_last or not self._is_checked):
            way = " through the proxy" * isinstance(error, httpx2.ProxyError)
            raise Refusal(
                f"{self._connection.url} can't be reached{way}: {self._without_key(str(error))}. "
                "Check the address, and that the server is running."
            ) from None

    def _check_can_go_on(self, response: httpx2.Response) -> None:
        """Refuse if every other item would fare the same."""
        url, status = self._connection.url, response.status_code
        if 300 <= status < 400:
            raise Refusal(
                f"{url} redirects to another address, and Aisle sends nothing to one that you "
                "have not agreed to. Give the server's own address."
            )
        if status in (401, 403):  # its own words may quote a part of the key
            fault = "does not accept the key" if self._key else "needs a key"
            raise Refusal(f"{url} {fault} ({status}).")
        if status == 402 or "insufficient_quota" in response.text:
            raise Refusal(f"The account at {url} has run out of credit.")
        if status in (404, 405):
            raise Refusal(
                f"{url} answered {status}: {self._said(response)}. Check the model's name, and "
                "the address, which usually ends in /v1."
            )

    def _throttle(self, response: httpx2.Response, pause: float, began: float) -> None:
        """Hold back every request, since the limit is on them all."""
        until = monotonic() + (_retry_after(response) or pause)
        if until - began > self._connection.timeout:
            raise Refusal(
                f"{self._connection.url} takes no more requests for now: {self._said(response)}. "
                "Go on later, or send fewer at once."
            )
        self._throttled_until = max(self._throttled_until, until)

    def _do_without(self, sent: Mapping[str, object], error: str) -> bool:
        """Leave out a setting that the server's error names. Each reply records those it had."""
        if "max_tokens" in sent and "max_completion_tokens" in error:
            if limit := self._settings.pop("max_tokens", None):
                self._settings["max_completion_tokens"] = limit
            return True
        for name in () if self._has_replied else ("seed", "temperature", "response_format"):
            if name in sent and re.search(rf"\b(?:{_NAMES_OF.get(name, name)})\b", error):
                self._settings.pop(name, None)
                return True
        return False

    def _read(self, response: httpx2.Response, settings: Mapping[str, object]) -> Reply:
        try:
            completion = msgspec.json.decode(response.content, type=_Completion)
        except (ValueError, RecursionError):
            failure = f"The server's answer is no chat completion: {self._said(response)}."
            return Reply(failure=failure, is_received=False)
        choice = next(iter(completion.choices or ()), _Choice())
        message, usage = choice.message or _Message(), completion.usage or _Usage()
        if choice.finish_reason == "length":
            failure = CUT_SHORT
        elif message.refusal or choice.finish_reason == "content_filter":
            failure = "The model declined to answer."
        else:
            failure = "" if (message.content or "").strip() else "The reply was empty."
        content, model = message.content or message.refusal or "", completion.model or ""
        if len(self._key) >= _SHORTEST_SECRET:
            content, model = self._without_key(content), self._without_key(model)
        brief = {name: "json_schema" if name in _NAMES_OF else it for name, it in settings.items()}
        tokens = usage.prompt_tokens or 0, usage.completion_tokens or 0
        return Reply(content, failure, model, json.dumps(brief), *tokens)

    def _said(self, response: httpx2.Response) -> str:
        """The server's own words for an error."""
        said: Any = response.text
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            said = msgspec.json.decode(response.content)["error"]
            said = said["message"]
        printable = (it if it.isprintable() else " " for it in self._without_key(str(said)))
        return quoted_reply("".join(printable))

    def _without_key(self, text: str) -> str:
        escaped = json.dumps(self._key)[1:-1]
        for spelling in filter(None, (self._key, escaped, escaped.replace("/", r"\/"))):
            text = text.replace(spelling, "[key]")
        return text


def _retry_after(response: httpx2.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return float(seconds) if re.fullmatch(r"\d+(?:\.\d+)?", seconds) else 0
