"""The evaluators' web pages, in a real Chromium or Firefox that opens them from files."""

import shutil

import pytest

from tests.browser.firefox import Firefox
from tests.browser.tab import Tab
from tests.conftest import give_up

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


also_in_firefox = pytest.mark.parametrize("computer", ["chromium", "firefox"], indirect=True)


def program_of(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or give_up(f"the web pages' tests need {names[0]} on PATH")


@pytest.fixture(scope="module")
def chromium():
    program = program_of("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser
        browser.close()


@pytest.fixture
def computer(chromium, request, tmp_path):
    """Makes a browser with its own storage: `tab = computer().open(path)`.

    Chromium fails the test if a page has an error, breaks its security policy or asks for a file.
    """
    computers = []
    is_firefox = getattr(request, "param", "") == "firefox"
    browser = program_of("firefox-esr", "firefox") if is_firefox else chromium

    def computer(**options):
        downloads = tmp_path / f"downloads-{len(computers)}"
        computers.append((Firefox if is_firefox else Computer)(browser, downloads, **options))
        return computers[-1]

    yield computer
    for each in computers:
        each.close()
    assert [fault for each in computers for fault in each.faults] == []


class Computer:
    def __init__(self, chromium, downloads, **options):
        self.context = chromium.new_context(**options)
        self.close = self.context.close
        self.faults = []
        self._downloads = downloads

    def open(self, path):
        page, address = self.context.new_page(), path.as_uri()
        page.on("pageerror", self.faults.append)
        page.on("console", lambda it: it.type == "error" and self.faults.append(it.text))
        page.on("request", lambda it: it.url == address or self.faults.append(it.url))
        page.goto(address)
        return Tab(page, self._downloads)
