import json

import pytest

from core import importing
from core.base.errors import Cancelled, Refusal
from core.coding.store.origins import origins
from core.corpus.documents import Article
from core.corpus.imports import Doubt, ImportSettings, TableKind
from core.corpus.readers.article_tables import short_hash
from core.corpus.store.documents import add_articles, documents_by_key, sentence_by_key
from core.corpus.store.search import matching_articles
from core.debates.debate import Debate, GroundTruth, RecordedDebate, Speech
from core.debates.store.debates import add_debate, all_debates, load_debate
from core.importing import import_files, preview_file
from core.tables.input_files import Omission
from core.text.queries import phrase_query
from tests.core.corpus.corpora import CASES, CONVOTE_FILES, TREC, read, tar_bytes, write

DEBATE = "id,debate,speaker,text,vote\n1,Levy,Lee,Ms Cho is wrong.,{}\n2,Levy,Cho,{},\n"


def contents(study):
    tables = "documents", "sentences", "debates", "speakers", "speeches", "mentions"
    return [[tuple(row) for row in study.rows(f"SELECT * FROM {table}")] for table in tables]


@pytest.fixture
def paths(tmp_path):
    return [
        TREC,
        write(tmp_path / "convote.tar.gz", tar_bytes(CONVOTE_FILES)),
        write(tmp_path / "articles.csv", "id,text\n1,One. Two.\n1,Other.\n,No id.\n"),
        write(tmp_path / "debates.csv", DEBATE.format("yes", "No.")),
    ]


def test_an_archive_of_debates_is_not_previewed_as_articles(study, paths):
    preview = preview_file(study, paths[1], ImportSettings())

    assert (preview.kind, preview.found) == (TableKind.DEBATES, 1)


def test_importing_twice_changes_nothing(study, paths):
    first = import_files(study, paths)
    before = contents(study)
    second = import_files(study, paths[::-1])

    assert (first.articles, first.debates, first.speeches) == (13, 2, 5)
    assert first.sentences == len(before[1])
    assert second.heading == "Nothing new was imported. Already in the study: 15. Left out: 1."
    assert contents(study) == before


@pytest.mark.parametrize("place", [1, 3])
def test_a_debate_comes_back_as_it_was_read(study, paths, place):
    import_files(study, [paths[place]])
    assert all_debates(study) == read(paths[place])[0]


def test_a_refusal_in_the_last_file_leaves_the_study_as_it_was(study, paths, tmp_path):
    with pytest.raises(Refusal, match="row 2"):
        import_files(study, [*paths, write(tmp_path / "bad.csv", "id,text\n9,One, two\n")])
    assert not any(contents(study))
    assert matching_articles(study, phrase_query("ferry")) == []


def test_an_import_stores_as_it_reads_and_a_cancelled_one_leaves_nothing(study, monkeypatch):
    def cancel_once_stored(*_):
        if any(contents(study)):
            raise Cancelled

    monkeypatch.setattr(importing, "BATCH_CHARACTERS", 100)
    with pytest.raises(Cancelled):
        import_files(study, [TREC], progress=cancel_once_stored)
    assert not any(contents(study))


def test_another_text_under_a_known_id_is_kept_and_reported(study, tmp_path):
    import_files(study, [write(tmp_path / "a.csv", "id,text\n1,First.\n")])
    imported = import_files(study, [write(tmp_path / "b.csv", "id,text\n1,Second.\n1,Second.\n")])

    assert study.column("SELECT text FROM documents") == ["First.", "Second."]
    assert sentence_by_key(study, "1:1").text == "First."
    assert "1" in imported.remarks.doubts[Doubt.ID]
    assert imported.remarks.left_out == {Omission.REPEAT: [f"{tmp_path / 'b.csv'}, row 3"]}


def test_a_type_can_be_named_later_and_is_then_kept(study, tmp_path):
    path = write(tmp_path / "a.csv", "id,type,text\n1,Op-Ed,It is bad.\n")
    import_files(study, [path])

    assert import_files(study, [path], ImportSettings(values={"Op-Ed": "editorial"})).updated == 1
    assert import_files(study, [path]).unchanged == 1
    assert documents_by_key(study, ["1"])["1"].type == "editorial"


def test_votes_can_be_added_later_but_speeches_cannot_change(study, tmp_path):
    def import_debate(vote, text):
        return import_files(study, [write(tmp_path / "d.csv", DEBATE.format(vote, text))])

    import_debate("", "No.")
    assert import_debate("yes", "No.").updated == 1
    assert load_debate(study, "Levy").ground_truth.votes == {"Lee": "support"}
    with pytest.raises(Refusal, match="debate called “Levy” with other speeches"):
        import_debate("yes", "Yes.")


def test_the_same_speeches_take_new_votes_though_their_speakers_were_read_otherwise(
    study, tmp_path
):
    said = {"Lee (Mr)": "No.", "Several hon. Members": "Shame!", "Ms Kay": "Yes, Mr Lee."}
    speeches = tuple(Speech(who, who, text, ()) for who, text in said.items())
    add_debate(study, RecordedDebate(Debate("Levy", "d", speeches), GroundTruth({}, {})))
    table = "debate,speaker,vote,text\nLevy,Lee,no,No.\nLevy,Several hon. Members,,Shame!\n"
    table += 'Levy,Ms Kay,yes,"Yes, Mr Lee."\n'

    assert import_files(study, [write(tmp_path / "d.csv", table)]).updated == 1
    stored = load_debate(study, "Levy")
    assert stored.ground_truth.votes == {"Lee (Mr)": "oppose", "Ms Kay": "support"}
    assert stored.debate.speeches == speeches


def test_the_folder_that_holds_the_study_can_be_imported(study, tmp_path):
    write(tmp_path / "a.txt", "One.")
    assert import_files(study, [tmp_path]).heading == "Imported 1 article, with 1 sentence."


@pytest.mark.slow
def test_the_real_corpora_come_in_whole_and_topics_find_their_articles(study, real_data):
    paths = real_data / "debates" / "convote_v1.1.tar.gz", real_data / "news" / "articles.jsonl.gz"
    imported = import_files(study, paths)

    assert (imported.debates, imported.speeches, imported.articles) == (53, 8121, 2800)
    assert imported.remarks.left_out_count == 0
    assert dict(
        study.rows("SELECT type, count(*) FROM documents WHERE type NOTNULL GROUP BY 1")
    ) == {
        "editorial": 1400,
        "news": 1367,
        "business": 33,
    }
    assert load_debate(study, "204").debate.title.startswith("H.R. 810: stem")
    # Counted apart, by looking for the letters of each phrase in the lower-cased articles.
    counts = {"immigration": 381, "climate change": 124, "social security": 98, "illegal alien": 12}
    assert {topic: len(matching_articles(study, phrase_query(topic))) for topic in counts} == counts


TYPED = "  The council met.\r\n\r\nIt is a foolish\r\nplan.\r\n\r\nIt passed."


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", json.dumps({"text": TYPED})), ("a.csv", f'text\r\n"{TYPED}"'), ("a.txt", TYPED)],
)
def test_exported_offsets_fit_the_users_own_document(study, tmp_path, name, content):
    import_files(study, [write(tmp_path / name, content)])
    spans = [origin.span for origin in origins(study, [1, 2, 3]).values()]

    assert [TYPED[span.start : span.end] for span in spans] == TYPED.strip().split("\r\n\r\n")


@pytest.mark.parametrize("id", ["", "h1"])
def test_a_text_that_was_stored_with_its_markup_does_not_come_in_again(study, tmp_path, id):
    markup = "<p>It is a foolish plan.</p>"
    add_articles(study, [Article(id or f"article-{short_hash(markup)}", markup)])
    path = write(tmp_path / "a.csv", f"id,text\n{id},{markup}\n")

    assert import_files(study, [path]).unchanged == 1
    assert study.column("SELECT text FROM documents") == [markup]


def test_documents_in_other_languages_are_counted(study):
    assert import_files(study, [CASES / "german.csv"]).languages == {"de": 1, "es": 1, "zh": 1}
