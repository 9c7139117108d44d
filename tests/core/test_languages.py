import shutil
import sqlite3
from contextlib import closing

import pytest

from core.base.errors import MissingData, Refusal
from core.coding.rounds.drawing import draw_blocks, preview_ring
from core.coding.rounds.protocol import Protocol
from core.corpus.documents import Article
from core.corpus.searching import search_corpus
from core.corpus.slices import Slice
from core.corpus.store.documents import add_articles, every_sentence, sentences_of, worth_drawing
from core.corpus.store.traits import debate_languages, document_language
from core.corpus.units import study_language
from core.importing import import_files, set_unit_and_language
from core.models.review.reading import open_document
from core.models.runs import Task
from core.models.store.corrections import add_correction
from core.models.store.predictions import predicted_labels
from core.models.store.runs import current_run
from core.predicting import predict
from core.study.file import Study
from core.text.copies import fingerprint, sentence_groups
from core.text.languages import language_code
from core.undoing import undo
from tests.conftest import PROJECT
from tests.core.corpus.corpora import CASES, write
from tests.core.test_units import table

LANGUAGES = CASES / "languages"
DUTCH = "Het kabinet wil o.a. de huren verlagen. De oppositie vindt dat niet genoeg."
ENGLISH = "The cabinet said that it would lower the rents. They have not been lowered."


def languages(study):
    return study.column("SELECT language FROM document_traits ORDER BY document_id")


@pytest.mark.parametrize(
    "typed", ["NL", "nl-NL", "nl_BE", " Dutch", "nld", "dut", "Nederlands", "Niederländisch"]
)
def test_a_language_is_known_however_it_is_typed(typed):
    assert language_code(typed) == "nl"


@pytest.mark.parametrize("typed", ["", "xx", "Dutsch", "und", "NA", "nl-nonsense", "42"])
def test_nonsense_is_no_language(study, typed):
    with pytest.raises(Refusal, match="not a language"):
        set_unit_and_language(study, None, typed)


def test_the_first_import_proposes_the_language_and_no_later_one_changes_it(study, tmp_path):
    dutch, english = write(tmp_path / "nl.txt", DUTCH), write(tmp_path / "en.txt", ENGLISH)
    first = import_files(study, [dutch])
    assert "seems to be in Dutch, which is now the study's language" in first.details
    assert first.sentences == 2
    assert "seems to be in English, but counts as Dutch" in import_files(study, [english]).details
    assert languages(study) == ["nl", "nl"]

    undo(study)
    undo(study)
    assert import_files(study, [english]).notes() == []
    assert "seems to be in Dutch, but counts as English" in import_files(study, [dutch]).details


def test_the_setting_is_for_documents_without_a_column_also_after_an_undo(study, tmp_path):
    header = ["id", "text", "Language"]
    rows = ["a", ENGLISH, "en-GB"], ["b", DUTCH, ""], ["c", f"Ja. {DUTCH}", "NA"]
    import_files(study, [table(tmp_path / "a.csv", header, *rows)], language="fy")
    import_files(study, [table(tmp_path / "b.csv", header, ["b", DUTCH, "af"])])
    set_unit_and_language(study, None, "Dutch")
    assert languages(study) == ["en", "af", "nl"]
    undo(study)
    assert languages(study) == ["en", "nl", "nl"]


def test_a_speech_has_its_own_language_too(study, tmp_path):
    rows = ["A", "Ann", ENGLISH, ""], ["B", "Bob", DUTCH, "nl"]
    import_files(
        study, [table(tmp_path / "d.csv", ["debate", "speaker", "text", "language"], *rows)]
    )
    assert sorted(debate_languages(study).values()) == ["en", "nl"]


def test_a_new_language_splits_again_until_work_rests_on_the_sentences(study, tmp_path):
    text = "Sie sprach im 19. Deutschen Bundestag. Das kostet 5 Mrd. Euro im Jahr."
    import_files(study, [write(tmp_path / "a.txt", text)], language="en")
    assert len(sentences_of(study, 1)) > 2
    predict(study)

    changes = set_unit_and_language(study, None, "de")
    assert changes[1] == "The text was split again, into 2 sentences."
    assert current_run(study, Task.SENTENCES) is current_run(study, Task.DOCUMENTS) is None
    with pytest.raises(MissingData, match="tuned is for English"):
        predict(study, sentence_model="tuned")

    draw_blocks(study, Protocol(documents=1, sentences=1, overlap=None), ["Ann"])
    before = list(every_sentence(study))
    assert "stay as they were" in set_unit_and_language(study, None, "en")[1]
    assert (list(every_sentence(study)), document_language(study, 1)) == (before, "en")


def test_words_is_the_default_and_learns_a_language_without_spaces(study):
    places = "北京 上海 天津 重庆 广州 深圳 南京 武汉 成都 西安 杭州 苏州".split()  # noqa: SIM905
    endings = {"fact": "的议会昨天开会了。", "negative": "的做法实在太可耻。"}
    texts = [(place + ending, label) for place in places for label, ending in endings.items()]
    add_articles(study, [Article(text, text) for text, _ in texts])
    for id, (_, label) in enumerate(texts[:-4], 1):
        add_correction(study, id, label, None)

    run = predict(study).opinion
    said = predicted_labels(study, current_run(study, Task.SENTENCES), range(21, 25))
    assert (run.model, run.words) == ("words", 0)
    assert list(said.values()) == [label for _, label in texts[-4:]]


@pytest.mark.parametrize(
    ("name", "documents", "each"), [("chinese", 10, 6), ("arabic_question", 1, 2)]
)
def test_every_sentence_is_drawn_and_a_preview_promises_no_more(study, name, documents, each):
    import_files(study, [LANGUAGES / f"{name}.jsonl"])
    too_many = Protocol(documents=documents, sentences=each + 1, overlap=None)
    assert preview_ring(study, too_many, 1).sentences == documents * each
    drawn = draw_blocks(study, Protocol(documents=documents, sentences=each, overlap=None), ["A"])
    assert drawn.round.blocks[0].size == documents * each


@pytest.mark.parametrize(
    ("language", "whole", "junk"),
    [
        ("hi", "सरकार ने नई नीति की घोषणा की।", "नई नीति।"),
        ("el", "Τι έγινε χθες στη Βουλή;", "Τι έγινε χθες στη Βουλή"),
        ("es", "¿Qué pasa con el gobierno?", "y luego se fue a casa."),
        ("de", "„Das geht so nicht weiter.“", "Mehr dazu auf www.example.org im Netz."),
        ("nl", "'s Avonds ging hij naar huis.", "Hij ging (naar huis."),
        ("ka", "მთავრობამ ახალი გეგმა წარადგინა.", "დიახ."),
        ("ja", "「政府の計画には反対だ。」", "はい。"),
        ("th", "รัฐบาลประกาศนโยบายใหม่เมื่อวานนี้" * 8, "ข่าวด่วน"),
    ],
)
def test_junk_is_told_in_any_language(study, language, whole, junk):
    add_articles(study, [Article("a", f"{whole}\n\n{junk}", extra={"language": language})])
    assert [it.text for it in worth_drawing(study, sentences_of(study, 1))] == [whole]


def test_copies_are_told_in_any_language():
    chinese, dutch = (
        "政府今天宣布了一项支持可再生能源的新计划",
        "Het plan van dit kabinet is volgens de oppositie {}goed.",
    )
    sentences = [f"{chinese}。", f"新华社：{chinese}！", chinese.replace("支持", "不支持")]
    assert sentence_groups(sentences) == [0, 0, 2]
    assert sentence_groups(dutch.format(it) for it in ("", "erg ", "niet ")) == [0, 0, 2]
    assert fingerprint("नीति") != fingerprint("नाता")


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("移民", {"zh": "移民", "ja": "移民"}),
        ("移民政策 -野党", {"zh": "移民政策"}),
        ("民移", {}),
        ("정책", {"ko": "정책"}),
        ('"이민 정책"', {"ko": "이민 정책"}),
        ("민정", {}),
        ("नीति", {"hi": "नीति"}),
        ("नीत*", {"hi": "नीति"}),
        ("नाता", {"hi2": "नाता"}),
        ("ΚΥΒΕΡΝΗΣΗ", {"el": "κυβέρνηση"}),
        ("еще", {"ru": "ещё"}),
        ("الحكومة", {"ar": "الحُكُومَة"}),
        ("اعلنت", {"ar": "أعلنت"}),
        ("שלום", {"he": "שָׁלוֹם"}),
        ("นโยบาย", {"th": "นโยบาย"}),
        ("IŞIK", {"tr": "ışık"}),
        ("cafe", {"he": "Café"}),
        ("headline:นโยบาย", {"th": ""}),
    ],
)
def test_any_script_is_searched_and_its_matches_are_marked(study, query, marked):
    import_files(study, [LANGUAGES / "search.jsonl"], language="ru")
    thai = "รัฐบาลประกาศนโยบายใหม่"
    more = Article("he", "❤️Café שָׁלוֹם!"), Article("th", thai, thai), Article("tr", "Bir ışık.")
    add_articles(study, more)

    found = {}
    for id in search_corpus(study, Slice(query)).documents:
        opened = open_document(study, id, Slice(query))
        spans = (
            (it.text, span) for it in opened.sentences for span in opened.matches.get(it.id, ())
        )
        found[opened.description.key] = "|".join(text[slice(*span)] for text, span in spans)
    assert found == marked


def test_an_undo_empties_the_index_which_plain_sqlite_reads(study):
    import_files(study, [LANGUAGES / "search.jsonl"], language="zh")
    with closing(sqlite3.connect(study.path)) as plain:
        found = plain.execute("""SELECT text FROM sentence_search('"反 对 党"')""").fetchall()
        assert found == [("反对党表示强烈不满。",)]
        undo(study)
        plain.execute("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, sentence_search, row)")
        assert plain.execute("SELECT term FROM words").fetchall() == []


def test_an_upgrade_keeps_the_languages_and_indexes_the_text_again(tmp_path):
    old = shutil.copy(
        next((PROJECT / "tests/whole/format-2").glob("*.aisle")), tmp_path / "s.aisle"
    )
    with closing(sqlite3.connect(old)) as plain, plain:
        plain.execute("UPDATE sentences SET text = '新的移民政策。' WHERE id = 1")
        plain.execute("UPDATE document_traits SET language = 'zh' WHERE document_id = 1")
    with Study(old) as study:
        assert (study_language(study), languages(study)[:2]) == ("en", ["zh", "en"])
        assert search_corpus(study, Slice("移民")).documents == [1]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1254", "Hükümet yeni göç politikasını açıkladı. Muhalefet değişiklik istedi."),
        ("cp1253", "Η κυβέρνηση ανακοίνωσε νέα πολιτική."),
        ("cp949", "정부는 새로운 이민 정책을 발표했다."),
        ("cp1255", "הממשלה הודיעה על מדיניות חדשה."),
        ("cp1256", "أعلنت الحكومة سياسة جديدة للهجرة."),
    ],
)
def test_older_encodings_are_read(study, tmp_path, encoding, text):
    rows = "".join(f"\n{number},{text}" for number in range(5))
    import_files(study, [write(tmp_path / "a.csv", f"id,text{rows}".encode(encoding))])
    assert set(study.column("SELECT text FROM documents")) == {text}
