"""Every command in the manual runs, and every link in it leads somewhere."""

import re
import shlex
import shutil
from importlib.resources import files

import pytest

from annotator.cli.reference import reference
from annotator.window import launch
from annotator.window.pages import PAGES as WINDOW_PAGES
from core.models.encoder.base import PRETRAINED
from tests.annotator.cli.running import run
from tests.conftest import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
REAL_DATA = "$AISLE_TEST_DATA"


def shell_lines(page):
    blocks = re.findall(r"^ *```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.S | re.M)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def aisle_commands(page):
    return [words[1:] for words in shell_lines(page) if words[0] == "aisle"]


def needs_real_data(page):
    return any(
        REAL_DATA in word or word == "real.aisle" for it in aisle_commands(page) for word in it
    )


@pytest.fixture
def readers_folder(sample, monkeypatch):
    """The folder in which the manual expects its reader to stand."""
    for name in ("articles.jsonl", "debates.csv"):
        shutil.copy(files("resources") / "sample" / name, sample.parent)
    monkeypatch.chdir(sample.parent)
    monkeypatch.setattr(launch, "missing_display", lambda: None)
    monkeypatch.setattr(launch, "run", lambda path: path is None or path.stat())
    return sample.parent


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(aisle_commands, PAGES)), ids=lambda page: page.name)
@pytest.mark.usefixtures("readers_folder")
def test_every_command_on_the_page_runs(page, request):
    data = request.getfixturevalue("real_data") if needs_real_data(page) else ""
    commands = aisle_commands(page)
    if any("real.aisle" in command for command in commands):
        run("import", "real.aisle", data / "debates" / "convote_v1.1.tar.gz")

    if any(name in command for command in commands for name in PRETRAINED):
        request.getfixturevalue("encoders")

    for command in commands:
        run(*(word.replace(REAL_DATA, str(data)) for word in command))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_make_targets_and_links_exist(page):
    targets = re.findall(r"^([\w-]+):", (PROJECT / "Makefile").read_text(), re.M)
    assert {words[1] for words in shell_lines(page) if words[0] == "make"} <= set(targets)

    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            anchors = [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings]
            assert anchor in anchors, link


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    paths = [page.relative_to(PROJECT).as_posix() for page in PAGES[1:]]

    assert [path for path in paths if f"({path})" not in readme] == []


def test_a_guide_shows_each_page_of_the_window():
    guides = "".join(page.read_text(encoding="utf-8") for page in PAGES[1:])

    assert [name for name in WINDOW_PAGES if f"(pictures/{name}.png)" not in guides] == []


def test_the_command_reference_is_current():
    written = (PROJECT / "docs" / "commands.md").read_text(encoding="utf-8")

    assert written == reference(), "run `make docs`"


def test_the_reference_describes_a_shared_option_once_and_names_it_under_each_command():
    sections = {part.partition("\n")[0]: part for part in reference().split("\n## ")}

    assert reference().count("Print one JSON object.") == 1
    assert "Print one JSON object." in sections["Shared options"]
    assert "`--json`" in sections["`aisle team rounds STUDY`"]
    assert "--json" not in sections["`aisle copy STUDY COPY`"]


def test_the_reference_gives_the_defaults_that_help_gives():
    assert "[default: 25; x>=1]" in " ".join(run("blocks", "--help").stdout.split())
    assert "[default: 25; x>=1]" in " ".join(reference().split())
