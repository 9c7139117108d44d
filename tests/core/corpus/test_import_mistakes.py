"""Importing the wrong table, or one paper under several names."""

import shutil

import pytest

from core.base.errors import Refusal
from core.corpus.imports import ImportSettings
from core.importing import import_files
from core.study.file import Study
from core.undoing import undo
from tests.annotator.cli.running import run
from tests.core.corpus.corpora import write


@pytest.mark.parametrize("part", ["sentences", "judgments"])
def test_an_export_of_the_studys_sentences_is_not_imported_as_articles(sample, tmp_path, part):
    run("export", sample, part, "-o", tmp_path / "out.csv")

    with Study(shutil.copy(sample, tmp_path / "copy.aisle")) as study:
        settings = ImportSettings(columns={"debate": "-", "speaker": "-"})
        for each in (None, settings):
            with pytest.raises(Refusal, match="this study's own sentence"):
                import_files(study, [tmp_path / "out.csv"], each)


def test_ids_that_only_look_like_those_of_sentences_are_imported(study, tmp_path):
    path = write(tmp_path / "a.csv", "id,text\n1,Fares rose. Few minded.\n1:2,Tolls fell.\n")

    assert import_files(study, [path]).articles == 2
    assert import_files(study, [path]).unchanged == 2


def test_a_second_import_joins_sources_and_undo_parts_them(study, tmp_path):
    path = write(tmp_path / "a.csv", "source,text\nEcho.com,Fares rose.\nEcho,Fares fell.\n")
    import_files(study, [path])

    joined = import_files(
        study, [path], ImportSettings(sources={"echo.com": "Echo", "Eko": "Echo"})
    )

    assert study.column("SELECT source FROM documents ORDER BY id") == ["Echo", "Echo"]
    assert joined.notes() == ["Sources that you renamed and no article has: “Eko”"]
    undo(study)
    assert study.column("SELECT source FROM documents ORDER BY id") == ["Echo.com", "Echo"]
