import shutil
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from core.base.errors import Refusal
from core.coding.codebook.labels import Label
from core.coding.codebook.questions import DEFAULT_QUESTION
from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.coding.rounds.labelling import open_block
from core.coding.store.judgments import current_judgments
from core.merging import merge_files
from core.study.file import Study
from tests.browser.conftest import also_in_firefox
from tests.judged import ONE_EACH, first_answers, judged_round, sentence_text, set_labels

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
HOSTILE = '</script><!--<script>alert(1)</script> <img src=x> {{ 7 }} "\u2028" \\ 🚢'


def send(study, format=PacketFormat.HTML):
    return [it.path for it in write_packets(study, study.path.parent / "out", format).packets]


def verdicts(study, evaluator="Ann"):
    return [answer.verdict for answer in first_answers(open_block(study, evaluator))]


@pytest.fixture
def pages(study):
    judged_round(study, {"Ann": "????", "Bo": "????"})
    return send(study)


@pytest.fixture
def ann(computer, pages):
    return computer().open(pages[0]).press("Enter")


@also_in_firefox
def test_a_block_is_labelled_by_keys_and_clicks_and_merges(study, computer, pages):
    tab = computer().open(pages[0])
    assert tab.text_of("title") == "Sentences for Ann · round 1"
    assert "Be brief." in tab.press("1").words  # no key labels behind the guidelines
    tab.click("Start labelling").press("n")
    tab.type("1 odd one")
    time.sleep(0.3)
    tab.press("Enter", "3", "ArrowRight", "0", "2", "Control+z")
    assert tab.sentence == sentence_text(3)
    assert "1 sentence skipped" in tab.click("Fact").click("Skip").click("Skip").click("Skip").words
    assert "One step left" in tab.click("Go to the first").press("5").words

    merged = merge_files(study, [tab.save()])

    assert "All done" in tab.words
    assert verdicts(study) == ["negative", "mixed", "not a sentence", "fact"]
    first = current_judgments(study)[0]
    assert (merged.new, first.note, first.seconds >= 0.3) == (4, "1 odd one", True)


def test_digits_go_by_position_and_letters_by_what_is_on_the_key(study, computer):
    labels = [Label(name, name, key) for name, key in [("one", "1"), ("two", "2"), ("aye", "a")]]
    set_labels(study, labels)
    judged_round(study, {"Ann": "??????"})
    tab = computer().open(send(study)[0]).press("Enter")

    french = [("Digit1", "&"), ("Digit2", "é"), ("Digit0", "à"), ("KeyA", "q"), ("KeyQ", "a")]
    for code, typed in [*french, ("Numpad2", "2"), ("KeyA", "ф")]:
        tab.press_at(code, typed)
    merge_files(study, [tab.save()])

    assert verdicts(study) == ["one", "two", "not a sentence", "aye", "two", "aye"]


def test_a_held_key_or_a_double_click_labels_one_sentence(ann):
    for _ in range(3):
        ann.page.keyboard.down("1")
    ann.page.keyboard.up("1")
    ann.button("Fact").dblclick()
    ann.press("Space", "Enter", "Alt+1")

    assert "2 of 4 done" in ann.words


def test_answers_and_an_unfinished_note_survive_closing_the_tab(computer, pages):
    laptop = computer()
    tab = laptop.open(pages[0]).press("Enter", "1", "3", "n", "h", "m")
    tab.page.on("dialog", lambda question: question.accept())
    with tab.page.expect_event("close"):
        tab.page.close(run_before_unload=True)

    tab = laptop.open(pages[0])

    assert (tab.sentence, tab.page.input_value("#note")) == (sentence_text(2), "hm")
    assert "3 answers not yet saved to a file" in tab.words
    tab.save()
    tab.click("Yes, it is")
    assert "You have a file with all your answers" in laptop.open(pages[0]).words


def test_two_packets_never_mix_and_two_tabs_lose_nothing(study, computer, pages):
    laptop = computer()
    one, two = (laptop.open(pages[0]).press("Enter") for _ in range(2))
    one.press("1")
    two.press("ArrowRight", "ArrowRight", "3")
    one.press("2")
    bo = laptop.open(pages[1])
    assert "0 of 4 done" in bo.words
    bo.press("Enter", "7")
    one.page.get_by_text("3 of 4 done").wait_for()

    merge_files(study, [one.save(), bo.save()])

    assert verdicts(study) == ["fact", "positive", "negative", ""]
    assert verdicts(study, "Bo") == ["uncertain", "", "", ""]


@pytest.mark.parametrize(
    "failure",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })",
        "Storage.prototype.setItem = () => { throw new Error('full') }",
    ],
)
def test_a_browser_that_stores_nothing_says_so_and_still_saves(study, computer, pages, failure):
    laptop = computer()
    laptop.context.add_init_script(failure)
    tab = laptop.open(pages[0])

    assert "won't store your answers" in tab.words
    assert merge_files(study, [tab.press("Enter", "1", "2").save()]).new == 2
    assert "not yet saved" not in tab.words


def test_work_goes_on_from_a_file_on_a_computer_whose_clock_is_behind(study, computer, pages, ann):
    first = ann.press("1", "1").save()
    library = computer()
    library.context.clock.set_system_time("2001-01-01")
    tab = library.open(pages[0])

    assert "Loaded 2 answers" in tab.load(first)
    assert tab.sentence == sentence_text(2)
    second = tab.press("ArrowLeft", "3", "2").save()
    assert "Nothing in this browser was changed" in tab.load(first)
    assert "Loaded 2 answers" in ann.load(second)

    merge_files(study, [second, tab.save(), first])
    assert verdicts(study) == ["fact", "negative", "positive", ""]
    assert merge_files(study, [ann.save()]).changed == 0


def test_copies_that_went_separate_ways_lose_no_label_and_conflict(study, computer, pages, ann):
    home = ann.press("1", "2", "4").save()
    tab = computer().open(pages[0]).press("Enter", "3", "2", "n", "x", "Enter")

    assert "Negative opinion here, Fact in the file" in tab.load(home)
    library = tab.save()

    with pytest.raises(Refusal, match="Which counts"):
        merge_files(study, [home, library])
    merge_files(study, [library])
    assert verdicts(study) == ["negative", "positive", "neutral", ""]
    assert current_judgments(study)[2].note == "x"


def test_someone_elses_file_or_a_damaged_one_is_refused(computer, pages, ann):
    file = ann.press("1").save()
    bo = computer().open(pages[1])

    assert "answers of Ann, and this page is for Bo" in bo.load(file)
    assert "not a whole file of answers" in bo.load(pages[1])
    file.write_bytes(file.read_bytes()[:-40])
    assert "not a whole file of answers" in bo.load(file)
    assert "0 of 4 done" in bo.words


def test_text_stays_text_there_and_back_also_from_a_zip(study, computer, tmp_path):
    set_labels(study, [Label("</script>", "<b>&amp;", "1", HOSTILE), Label("b", "B", "2")])
    protocol = replace(ONE_EACH, shows_context=True)
    [id] = judged_round(study, {"</title><!--": "?"}, protocol, f"{HOSTILE} ![a](a.png)")
    study.execute("UPDATE sentences SET text = ? WHERE id = ?", [HOSTILE, id])
    with zipfile.ZipFile(send(study, PacketFormat.ZIP)[0]) as archive:
        [name] = archive.namelist()
        archive.extractall(tmp_path)

    tab = computer().open(tmp_path / name)
    assert "<script>alert(1)</script>" in tab.words
    assert tab.press("Enter").sentence == HOSTILE
    assert "The 🚢 is in." in tab.words
    tab.page.fill("#note", HOSTILE)
    merge_files(study, [tab.click("<b>&amp;").save()])

    [judgment] = current_judgments(study)
    assert (judgment.label, judgment.note) == ("</script>", HOSTILE)


def test_on_a_phone_in_the_dark_every_button_is_in_view_and_fits_a_finger(computer, pages):
    tab = computer(**PHONE, color_scheme="dark").open(pages[0])
    tab.button("Start labelling").tap()
    tab.button("Fact").tap()

    for button in tab.page.get_by_role("button").all():
        box = button.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert (box["x"] + box["width"] <= 360, box["y"] + box["height"] <= 640) == (True, True)
    assert "1 of 4 done" in tab.words
    assert tab.page.evaluate("getComputedStyle(document.body).color") == "rgb(230, 233, 239)"


def test_space_scrolls_the_guidelines(study, computer):
    judged_round(study, {"Ann": "?"}, guidelines="A rule.\n\n" * 100)
    tab = computer().open(send(study)[0]).press("Space")

    tab.page.wait_for_function("() => scrollY > 200")
    assert not tab.page.is_visible("#text")


def test_a_download_is_in_doubt_until_the_evaluator_has_seen_the_file(computer, pages):
    tab = computer(accept_downloads=False).open(pages[0]).press("Enter", *"1111", "Control+s")

    assert "Look for Ann-answers-round-1-" in tab.words
    assert ("saved" in tab.words, tab.warns_on_leaving) == (False, True)
    assert not tab.click("Yes, it is").warns_on_leaving
    assert tab.press("ArrowLeft", "2").warns_on_leaving


def test_a_corrected_page_shows_its_guidelines_and_keeps_the_answers(study, computer, pages):
    laptop = computer()
    laptop.open(pages[0]).press("Enter", "1", "7", "2")
    fact, *others, _ = DEFAULT_QUESTION
    report = replace(fact, label="report", group="", definition="could be checked")
    set_labels(study, [report, *others], {"fact": "report", "uncertain": "mixed"})

    corrected = send(study)[0]
    tab = laptop.open(corrected)

    assert corrected.name == "Ann (2).html"
    assert ("could be checked" in tab.words, "3 of 4 done" in tab.words) == (True, True)
    merge_files(study, [tab.press("Enter", "3").save()])
    assert verdicts(study) == ["report", "mixed", "positive", "negative"]


@pytest.mark.parametrize("computer", ["firefox"], indirect=True)
def test_firefox_keeps_answers_for_each_file_so_a_renamed_page_loads_them(computer, pages):
    laptop = computer()
    laptop.open(pages[0]).press("Enter", "1", "2")
    assert "2 of 4 done" in laptop.open(pages[0]).words
    file = laptop.save()

    tab = laptop.open(pages[0].rename(pages[0].with_name("Ann (2).html")))

    assert ("0 of 4 done" in tab.words, "began on another page" in tab.words) == (True, True)
    assert "Loaded 2 answers" in tab.load(file)


def test_another_text_under_the_same_id_gets_none_of_the_stored_answers(study, computer, pages):
    laptop = computer()
    laptop.open(pages[0]).press("Enter", "1")
    pages[0].unlink()
    study.execute("UPDATE sentences SET text = 'In a copy. ' || text")

    assert "0 of 4 done" in laptop.open(send(study)[0]).words


def test_a_deleted_note_goes(study, ann):
    merge_files(study, [ann.press("n", *"hm", "Enter", "1").save()])
    assert current_judgments(study)[0].note == "hm"

    merge_files(study, [ann.press("ArrowLeft", "n", "End", "Backspace", "Backspace").save()])

    assert current_judgments(study)[0].note == ""


def test_a_page_of_format_2_that_was_half_answered_loses_nothing(computer, tmp_path):
    saved = shutil.copytree(Path(__file__).parents[1] / "whole" / "format-2", tmp_path / "saved")
    laptop = computer()
    old = laptop.open(saved / "html.html").press("Enter", "1", "2", "n", *"hm", "Enter", "3")
    early = old.save()
    old.press("0")  # which only the browser holds

    with Study(saved / "study.aisle") as study:
        sent = write_packets(study, saved, PacketFormat.HTML).packets
        [page] = (packet.path for packet in sent if packet.evaluator == "html")
        assert merge_files(study, [early]).new == 3
        assert "Loaded 3 answers" in computer().open(page).load(early)

        new = laptop.open(page)
        assert (page.name, "4 of 7 done" in new.words) == ("html (2).html", True)
        merge_files(study, [new.press("Enter", "2").save(), old.save()])

        expected = ["fact", "praise", "blame", "not a sentence", "praise", "", ""]
        assert verdicts(study, "html") == expected
        assert open_block(study, "html").answers[2].note == "hm"
