"""The evaluators' web pages, in a real Chromium that opens them from files."""

import shutil

import pytest

from tests.browser.tab import Tab
from tests.conftest import give_up

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="module")
def chromium():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    program = next(found, None)
    if program is None:
        give_up("the web pages' tests need Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser
        browser.close()


@pytest.fixture
def computer(chromium, tmp_path):
    """Makes a browser with its own storage: `tab = computer().open(path)`.

    The test fails if a page has an error, breaks its security policy or asks for another file.
    """
    computers = []

    def computer(**options):
        downloads = tmp_path / f"downloads-{len(computers)}"
        computers.append(Computer(chromium.new_context(**options), downloads))
        return computers[-1]

    yield computer
    for each in computers:
        each.context.close()
    assert [fault for each in computers for fault in each.faults] == []


class Computer:
    def __init__(self, context, downloads):
        self.context = context
        self.faults = []
        self._downloads = downloads

    def open(self, path):
        page, address = self.context.new_page(), path.as_uri()
        page.on("pageerror", self.faults.append)
        page.on("console", lambda it: it.type == "error" and self.faults.append(it.text))
        page.on("request", lambda it: it.url == address or self.faults.append(it.url))
        page.goto(address)
        return Tab(page, self._downloads)
