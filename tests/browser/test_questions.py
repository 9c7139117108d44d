"""The web page with several questions, many labels, long articles and other languages."""

import random
from dataclasses import replace

import pytest

from core.coding.codebook.questions import FLAG
from core.coding.judgments import AgreedLabel
from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.coding.rounds.answer_keys import set_entry
from core.coding.rounds.feedback import write_feedback
from core.coding.rounds.labelling import open_block, open_packet
from core.merging import merge_files
from tests.browser.conftest import also_in_firefox
from tests.browser.test_packet_page import send
from tests.judged import DESIGN, ONE_EACH, answers_of, judged_articles, judged_round, set_design

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
ARTICLE = "\n".join(f"Paragraph {n} says that the ferry sailed late again." for n in range(90))
ARABIC = "BBC تقول إن العبارة تأخرت."


@pytest.fixture
def page(study):
    set_design(study)
    judged_round(study, {"Ann": "????"})
    return send(study)[0]


@also_in_firefox
def test_keys_answer_each_question_that_is_asked(study, computer, page):
    tab = computer().open(page).press("Enter", "1", "1", "3", "2", "1", "2", "Enter")
    tab.press("2", "1", "2", "Enter", "x")

    merge_files(study, [tab.save()])

    expected = [["yes", "-1", "jobs;tax"], ["no", None, None], ["yes", "0", "none"], FLAG]
    assert answers_of(study) == expected


def test_an_earlier_answer_sets_later_ones_aside_until_it_is_undone(study, computer, page):
    tab = computer().open(page).press("Enter", "1", "3", "2", "Enter", "ArrowLeft", "2")
    merge_files(study, [tab.save()])
    assert answers_of(study)[0] == ["no", None, None]
    assert "Not asked" in tab.press("ArrowLeft", "ArrowDown").words
    assert tab.question == "About the economy?"

    tab.press("Control+z").click("Which frames").press("3", "ArrowUp")  # a tick is kept on leaving
    merge_files(study, [tab.save()])

    assert (tab.question, answers_of(study)[0]) == ("What is its tone?", ["yes", "1", "prices;tax"])


def test_the_page_takes_every_step_as_the_window_does(study, computer, page, tmp_path):
    tab = computer().open(page).press("Enter")
    chance = random.Random(3)
    with open_packet(write_packets(study, tmp_path, PacketFormat.AISLE).packets[0].path) as ours:
        for _ in range(150):
            step = chance.choice(["label"] * 5 + ["x", "Control+z", "ArrowLeft", "ArrowUp"])
            if step == "ArrowLeft" or ours.position == len(ours.items):
                tab.press("ArrowLeft")
                ours.move_to(ours.position - 1)
            elif step == "label":
                label = chance.choice(ours.question.labels)
                held = ours.answers[ours.position].to(ours.question).label or "none"
                ticks = {*ours.question.labels_in(held)} ^ {label.label}
                tab.press(label.key, *["Enter"] * ours.question.is_multiple)
                ours.label(
                    ours.question.joined(ticks) if ours.question.is_multiple else label.label
                )
            else:
                tab.press(step)
                asked = ours.answers[ours.position].asked
                above = asked[max(asked.index(ours.question) - 1, 0)]
                {"x": ours.flag, "Control+z": ours.undo}.get(step, lambda: ours.turn_to(above))()  # noqa: B023
            assert tab.text_of("#count") == f"{ours.done} of 4 done"
            if ours.position < len(ours.items):
                assert tab.sentence == ours.items[ours.position].text
                assert tab.question.startswith(ours.question.title)


def test_work_on_several_questions_goes_on_elsewhere_and_under_new_names(study, computer, page):
    laptop = computer()
    file = laptop.open(page).press("Enter", "1", "1", "1", "3", "Enter", "1").save()
    renamed = DESIGN.replace("tone,", "mood,").replace("tax,Tax", "levy,Levy")
    set_design(study, renamed, {"tone": "mood", "tax": "levy"})
    library = computer().open(send(study)[0])

    assert "Loaded 4 answers" in library.load(file)
    assert library.question == "What is its tone?"
    merge_files(study, [laptop.open(send(study)[0]).press("Enter", "2").save(), library.save()])
    assert answers_of(study)[:2] == [["yes", "-1", "jobs;levy"], ["yes", "0", None]]


@also_in_firefox
def test_among_300_labels_one_or_several_are_chosen_by_typing(study, computer):
    rows = [
        f"{question},{kind},{100 * group + n},{area} {n},{area}"
        for question, kind in [("topic", "single"), ("others", "multiple")]
        for group, area in enumerate(["Énergie", "Health", "Guns"], 1)
        for n in range(100)
    ]
    set_design(study, "\n".join(["question,kind,label,name,group", *rows]))
    judged_round(study, {"Ann": "???"})
    tab = computer().open(send(study)[0]).press("Enter")

    assert [tab.text_of(f".group:nth-child({n}) h3") for n in (2, 3)] == ["Health", "Guns"]
    assert "No label has these words" in tab.type("zzz").press("Enter").words
    tab.press("Escape").type("guns 0").press("Enter")  # G, N and 0 are typed, like any others
    tab.type("energie 4").press("ArrowDown", "Enter").type("207").press("Enter", "Enter")
    tab.press("Escape", "0").type("health 99").press("Enter", "Enter")
    merge_files(study, [tab.save()])

    assert answers_of(study) == [["300", "140;207"], FLAG, ["299", "none"]]


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])
def test_a_long_article_scrolls_and_no_button_moves(study, computer, screen):
    judged_articles(study, [ARTICLE, "Ferry late"])
    set_design(study)
    tab = computer(**screen).open(send(study)[0]).press("Enter")
    scrolled = "() => document.getElementById('sentence').scrollTop"

    def boxes():
        names = ["Something else", "Back", "Can't be coded", "Undo", "Save my answers"]
        return [tab.button(name).bounding_box() for name in names]

    before, size = boxes(), tab.page.viewport_size
    assert tab.sentence.split("\n\n") == ARTICLE.split("\n")
    tab.press("Space").page.wait_for_function(f"() => ({scrolled})() > 100")
    assert tab.press("PageDown", "1", "1").page.evaluate(scrolled) > 100
    tab.click("None of these")

    assert (tab.sentence, boxes()) == ("Ferry late", before)
    assert all(it["y"] + it["height"] <= size["height"] for it in before)
    assert all(it["x"] + it["width"] <= size["width"] for it in before)
    assert tab.press("ArrowLeft").page.evaluate(scrolled) == 0
    assert merge_files(study, [tab.save()]).new == 3


def test_arabic_that_starts_with_bbc_runs_from_the_right(study, computer, tmp_path):
    [id] = judged_articles(study, [ARABIC], "ar", replace(ONE_EACH, is_practice=True))
    set_entry(study, 1, id, AgreedLabel("negative", "It is in English."))

    def directions(tab, text):
        found = tab.page.get_by_text(text)
        return found.evaluate_all("all => all.map(it => getComputedStyle(it).direction)")

    tab = computer().open(send(study)[0]).press("Enter")
    assert (directions(tab, ARABIC), tab.page.get_attribute("#text", "lang")) == (["rtl"], "ar")
    labelling = open_block(study, "Ann")
    labelling.set_note(ARABIC)
    labelling.label("fact")
    feedback = computer().open(write_feedback(study, tmp_path).pages[0].path)

    assert directions(feedback, ARABIC) == ["rtl", "rtl"]
    assert directions(feedback, "It is in English.") == ["ltr"]
