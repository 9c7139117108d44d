"""The web page and its answers as files. `tests/browser` has them in a browser."""

import json
import shutil
import zipfile
from dataclasses import replace

import pytest

from core.base.errors import Refusal
from core.coding.merging.merges import MergeSettings
from core.coding.packets.recognising import is_evaluators_work
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.labelling import open_block
from core.merging import merge_files, preview_merge
from core.outputs import export_file
from tests.core.coding.town import PROTOCOL, TEAM, labels_of


@pytest.fixture
def answers(drawn, tmp_path):
    """Ann's, in version 1 of the format, which every later release must read."""
    item = open_block(drawn, "Ann").items[0]
    change = {"id": "a", "is_flagged": False, "note": "", "seconds": 2.5}
    changes = [
        change | {"label": "fact", "made_at": "2031-01-01T10:00:00.000Z"},
        change | {"label": "mixed", "made_at": "2031-01-01T10:00:05.000Z"},
    ]
    items = [{"id": item.token, "text": item.text, "changes": changes}]
    path = tmp_path / "out" / "Ann-answers.json"
    path.parent.mkdir(exist_ok=True)
    file = {"format": "aisle-answers", "version": 1, "evaluator": "Ann", "items": items}
    path.write_text(json.dumps(file))
    return path


def test_the_preview_of_answers_asks_about_no_columns(drawn, answers):
    assert preview_merge(drawn, [answers], MergeSettings()).table is None


def test_answers_merge_under_any_name_and_from_a_zip(drawn, answers, tmp_path):
    with zipfile.ZipFile(tmp_path / "mail.zip", "w") as archive:
        archive.write(answers, "attachment.bin")
    renamed = answers.rename(answers.with_name("download.txt"))

    assert is_evaluators_work(renamed)
    assert merge_files(drawn, [renamed.parent]).new == 1
    assert merge_files(drawn, [tmp_path / "mail.zip"]).files[0].unchanged == 1
    assert labels_of(drawn, "Ann") == ["mixed"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("]}]}", "", "cut short or edited"),
        ("2.5", "NaN", "cut short or edited"),
        ('"mixed"', "[]", "cut short or edited"),
        ("2031-01-01T", "soon", "cut short or edited"),
        ('"version": 1', '"version": 3', "newer version"),
        ("Ward", "Word", "text that was changed"),
    ],
)
def test_damaged_answers_are_refused(drawn, answers, old, new, cause):
    answers.write_text(answers.read_text().replace(old, new))

    with pytest.raises(Refusal, match=cause):
        merge_files(drawn, [answers])


@pytest.mark.parametrize("format", ["html", "zip"])
def test_a_page_that_comes_back_says_what_to_ask_for(drawn, send, answers, format):
    page = send(format, "pages")["Bob"]
    assert is_evaluators_work(page)
    for path in (page, page.parent):
        with pytest.raises(Refusal, match="choose “Save my answers”"):
            merge_files(drawn, [path])

    shutil.copy(page, answers.parent)
    merged = merge_files(drawn, [answers.parent])

    [note] = merged.notes
    assert (merged.new, f"{page.name} is the page that was sent out" in note) == (1, True)


@pytest.mark.parametrize("format", ["html", "zip"])
def test_a_page_is_left_as_it_is_until_there_are_other_sentences(drawn, send, format):
    first = send(format)["Ann"]
    assert send(format)["Ann"] == first

    draw_blocks(drawn, replace(PROTOCOL, seed=1), TEAM)

    assert send(format)["Ann"].name == f"Ann (2).{format}"


def test_no_export_overwrites_a_page_or_its_answers(drawn, send, answers):
    for path in (send("html")["Ann"], send("zip")["Ann"], answers):
        with pytest.raises(Refusal, match="would be lost"), export_file(drawn, path):
            pass
