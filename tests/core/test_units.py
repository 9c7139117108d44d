import csv
import gzip
import sqlite3
from contextlib import closing

import pytest

from core.base.errors import Refusal
from core.coding.rounds.drawing import discard_round, draw_blocks
from core.coding.rounds.protocol import Protocol
from core.corpus.documents import Article
from core.corpus.searching import search_corpus
from core.corpus.slices import Slice
from core.corpus.store.documents import (
    add_articles,
    add_loose_sentences,
    count_sentences,
    document_by_key,
    every_sentence,
)
from core.corpus.store.traits import originals
from core.corpus.units import Unit, unit_of
from core.importing import import_files, set_unit_and_language
from core.predicting import predict
from core.status import status
from core.studies import create_study
from core.undoing import undo
from tests.annotator.cli.running import run, run_json
from tests.conftest import PROJECT

PARAGRAPHS = ["The ferry is late. Nobody knows why.", "Fares up", "The mayor spoke at noon."]
TEXT = "\n\n".join(PARAGRAPHS)


def texts(study):
    return [text for _, text in every_sentence(study)]


def table(path, header, *rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def assert_sound(study):
    assert not study.rows("PRAGMA foreign_key_check")
    assert count_sentences(study) == len(texts(study))
    with closing(sqlite3.connect(study.path)) as plain:
        plain.execute(
            "INSERT INTO sentence_search (sentence_search, rank) VALUES ('integrity-check', 1)"
        )


def test_the_text_is_split_again_and_later_imports_follow(study, tmp_path):
    first = import_files(study, [table(tmp_path / "a.csv", ["text"], [TEXT])])
    add_loose_sentences(study, [Article("loose", "Left. Whole.\n\nAlways.")])
    assert first.heading == "Imported 1 article, with 4 sentences."

    more = table(tmp_path / "b.csv", ["text"], ["A ferry. A pier.\nA gull."])
    second = import_files(study, [more], unit=Unit.PARAGRAPH)
    assert second.heading == "Imported 1 article, with 2 paragraphs."
    assert texts(study) == ["Left. Whole.\n\nAlways.", *PARAGRAPHS, "A ferry. A pier.", "A gull."]
    assert search_corpus(study, Slice("ferry")).matches == {1: 1, 3: 1}

    set_unit_and_language(study, Unit.DOCUMENT, None)
    undo(study, 1)
    assert texts(study)[1:] == ["A ferry. A pier.\nA gull."]
    assert search_corpus(study, Slice("ferry")).matches == {3: 1}
    assert_sound(study)


def test_a_refused_import_leaves_the_unit(study, tmp_path):
    add_articles(study, [Article("a", TEXT)])
    with pytest.raises(Refusal):
        import_files(study, [tmp_path / "absent.csv"], unit=Unit.DOCUMENT)
    assert (unit_of(study), len(texts(study))) == (Unit.SENTENCE, 4)


def test_short_and_long_documents_are_drawn_and_then_fix_the_unit(study):
    set_unit_and_language(study, Unit.DOCUMENT, None)
    add_articles(study, [Article("short", "Fares up again"), Article("long", "It rose. " * 2500)])
    drawn = draw_blocks(study, Protocol(documents=2, sentences=1, overlap=None), ["Ann"])
    assert drawn.round.blocks[0].size == 2

    with pytest.raises(Refusal, match="stays the article, because draws rest on it"):
        set_unit_and_language(study, Unit.SENTENCE, None)
    assert set_unit_and_language(study, Unit.DOCUMENT, None) == []
    discard_round(study, 1)
    set_unit_and_language(study, Unit.SENTENCE, None)
    assert count_sentences(study) == 2501


def test_reprints_stance_and_models_under_another_unit(study, tmp_path):
    files = [
        PROJECT / "resources/sample/debates.csv",
        table(tmp_path / "a.csv", ["text"], [TEXT * 3], [TEXT * 3 + " AP"]),
    ]
    import_files(study, files)
    by_sentences = predict(study)
    set_unit_and_language(study, Unit.DOCUMENT, None)
    found = status(study)
    assert found.opinion_run.is_stale
    assert not found.stance_run.is_stale
    assert not study.value("SELECT count(*) FROM prediction_tallies")
    asked = predict(study)
    assert asked.opinion.sentences == found.contents.speeches + 2
    assert "each article by its average" in asked.notes[0]
    assert_sound(study)

    with create_study(tmp_path / "whole.aisle") as whole:
        import_files(whole, files, unit=Unit.DOCUMENT)
        assert predict(whole).stance == by_sentences.stance
        assert originals(whole) == originals(study) != {}


def test_headlines_alone_are_the_text(study, tmp_path):
    header, row = ["id", "headline", "tone"], ["7", "Fares rise again", "-1"]
    imported = import_files(study, [table(tmp_path / "a.csv", header, row)])
    assert document_by_key(study, "7") == Article("7", "Fares rise again", extra={"tone": "-1"})
    assert "whose headlines were taken for it: “a.csv”" in imported.details

    with pytest.raises(Refusal, match="no column called text"):
        import_files(study, [table(tmp_path / "b.csv", [*header, "story"], [*row, TEXT])])


def test_the_commands_name_the_unit(tmp_path):
    path, file = tmp_path / "s.aisle", table(tmp_path / "a.csv", ["text"], [TEXT])
    assert "with 3 paragraphs" in run("import", path, file, "--unit", "Paragraph").stdout
    more = table(tmp_path / "b.csv", ["text"], [TEXT + " More."])
    assert "with 3 paragraphs" in run("import", path, more, "--dry-run").stdout
    assert "3 paragraphs\n" in run("status", path).stdout
    assert "1 matching paragraph" in run("search", path, "ferry").stdout
    found = run_json("status", path)
    assert (found["unit"], found["language"], found["sentences"]) == ("paragraph", "en", 3)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "language"), [("ecosent_headlines", "nl"), ("popbert", "de")])
def test_published_designs_are_imported(study, real_data, name, language):
    path = real_data / "designs" / f"{name}.csv.gz"
    imported = import_files(study, [path], unit=Unit.DOCUMENT)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        assert imported.sentences == len({row["id"] for row in csv.DictReader(file)})
    assert (imported.language, imported.languages) == (language, {language: imported.sentences})


def test_a_long_text_is_no_more_of_an_opinion_for_saying_the_same_again(study, tmp_path):
    fact, view = (
        "The council met on Monday in the town hall. ",
        "This is a shameful, foolish plan. ",
    )
    texts = [fact], [fact * 30], [view], [view * 30]
    import_files(study, [table(tmp_path / "a.csv", ["text"], *texts)], unit=Unit.DOCUMENT)

    predict(study)

    said = [
        tuple(it)
        for it in study.rows("SELECT label, confidence FROM predictions ORDER BY sentence_id")
    ]
    assert said[::2] == said[1::2]
    assert [label for label, _ in said[::2]] == ["fact", "negative"]
