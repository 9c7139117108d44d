import random
import sqlite3
import subprocess
import sys
from dataclasses import replace

import pytest

from core.base.errors import Refusal
from core.coding.codebook.labels import Meaning
from core.coding.rounds import team
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.labelling import open_block, open_packet, screened
from core.coding.rounds.protocol import Protocol
from core.coding.store.judgments import awaited_sentences
from core.corpus.documents import Article, Unit
from core.corpus.store.documents import add_articles
from tests.core.coding.town import PROTOCOL, TEAM, labels_of, row_count
from tests.judged import first_answers


@pytest.fixture(params=["study", "packet"])
def reopen(request, drawn, send):
    """Opens Ann's block afresh, wherever it is."""
    opened = []
    packet = send()["Ann"] if request.param == "packet" else None

    def reopen():
        opened.append(open_packet(packet) if packet else open_block(drawn, "Ann"))
        return opened[-1]

    yield reopen
    for each in opened:
        each.close()


def test_labels_flags_notes_and_the_position_are_there_on_reopening(reopen):
    block = reopen()
    block.label(Meaning.MIXED, seconds=2.5)
    block.set_note("A caption?")
    block.flag()
    block.move_to(6)

    again = reopen()

    assert first_answers(again) == first_answers(block)
    assert (first_answers(again)[0].label, first_answers(again)[0].seconds) == (Meaning.MIXED, 2.5)
    assert (first_answers(again)[1].is_flagged, first_answers(again)[1].note) == (
        True,
        "A caption?",
    )
    assert (again.position, again.done) == (6, 2)


def test_undo_brings_back_the_earlier_label_and_then_none(reopen):
    block = reopen()
    block.label(Meaning.FACT)
    block.move_to(0)
    block.label(Meaning.NEGATIVE)

    block.undo()
    assert (first_answers(reopen())[0].label, reopen().position) == (Meaning.FACT, 0)
    block.undo()
    assert (reopen().done, block.can_undo) == (0, False)


def test_skipped_sentences_come_round_again_before_the_end(reopen):
    block = reopen()
    block.move_to(1)
    for _ in range(9):
        block.label(Meaning.FACT)
    assert block.position == 0

    block.label(Meaning.FACT)
    block.label(Meaning.NEGATIVE)

    assert block.position == len(block.items)
    assert {answer.label for answer in first_answers(reopen())} == {Meaning.FACT}


def test_a_note_alone_is_no_judgment(drawn):
    open_block(drawn, "Ann").set_note("3")

    assert labels_of(drawn, "Ann") == []
    assert len(awaited_sentences(drawn)) == 24


def test_judgments_are_only_ever_added(drawn):
    block = open_block(drawn, "Ann")
    block.label(Meaning.FACT)
    block.undo()
    block.label(Meaning.NEUTRAL)

    assert (row_count(drawn), labels_of(drawn, "Ann")) == (3, [Meaning.NEUTRAL])
    for statement in ("DELETE FROM judgments", "UPDATE judgments SET label = 'fact'"):
        with pytest.raises(sqlite3.IntegrityError):
            drawn.execute(statement)


def test_an_evaluator_sees_nobody_elses_label(town):
    draw_blocks(town, replace(PROTOCOL, overlap=None), TEAM)
    bob = open_block(town, "Bob")
    for _ in bob.items:
        bob.label(Meaning.NEGATIVE)

    assert open_block(town, "Ann").done == 0


@pytest.mark.parametrize("shows_context", [False, True])
def test_neighbouring_sentences_are_shown_only_if_the_study_says_so(town, shows_context):
    draw_blocks(town, replace(PROTOCOL, shows_context=shows_context), TEAM)

    for item in open_block(town, "Ann").items:
        has_earlier = "debated" not in item.text
        assert bool(item.before) == (shows_context and has_earlier)
        assert bool(item.before or item.after) == shows_context


def test_a_neighbour_that_would_give_the_source_away_is_not_shown(study):
    text = "PORTSIDE (AP) — A ferry sank. It had left dock {} late. Nobody was hurt."
    add_articles(study, [Article(f"a{number}", text.format(number)) for number in range(2)])
    draw_blocks(study, Protocol(documents=2, sentences=1, shows_context=True), TEAM[:2])

    neighbours = {(item.before, item.after) for item in open_block(study, "Ann").items}

    assert neighbours == {("", "Nobody was hurt.")}


def test_a_label_that_is_refused_is_not_shown_as_given(drawn):
    block = open_block(drawn, "Ann")
    team.close_round(drawn, 1)

    with pytest.raises(Refusal, match="no longer open"):
        block.label(Meaning.FACT)

    assert (block.done, block.position, block.can_undo, row_count(drawn)) == (0, 0, False, 0)


def test_the_practice_round_comes_before_the_real_one(town):
    draw_blocks(town, replace(PROTOCOL, is_practice=True), TEAM)
    draw_blocks(town, PROTOCOL, TEAM)

    practice = open_block(town, "Ann")
    for _ in practice.items:
        practice.label(Meaning.FACT)

    assert practice.block.is_practice
    assert not open_block(town, "Ann").block.is_practice


LABEL_FOR_EVER = """
import itertools, pathlib, sys
from core.study.file import Study
from core.coding.rounds.labelling import open_block, open_packet

path = pathlib.Path(sys.argv[1])
block = open_block(Study(path), "Ann") if path.suffix == ".aisle" else open_packet(path)
for step in itertools.count(int(sys.argv[2])):
    block.move_to(step % 10)
    block.label(block.question.labels[step % 7].label)
    print(step, flush=True)
"""


def test_a_killed_process_loses_no_label_that_it_reported_saved(drawn, reopen):
    path = reopen().packet_path or drawn.path
    chance = random.Random(0)
    for first in (0, 1001, 2002):
        command = [sys.executable, "-c", LABEL_FOR_EVER, path, str(first)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            reported = [process.stdout.readline() for _ in range(chance.randint(12, 40))]
            process.kill()
            last = int([*reported, *process.stdout][-1])

        # The step after the last report may or may not have been committed.
        labels = [answer.label for answer in first_answers(reopen())]
        for step in range(last - 8, last + 1):
            assert labels[step % 10] == list(Meaning)[step % 7]


@pytest.mark.parametrize(
    ("unit", "language", "neighbour", "shown"),
    [
        ("paragraph", "en", "(CNN) It rained. The vote went ahead.", "[…] The vote went ahead."),
        ("paragraph", "en", "Ann Lee is a columnist for the Post. She lives in Ohio.", ""),
        ("paragraph", "de", "Berlin (dpa) - Es regnet. Man wählt.", "[…] Man wählt."),
        ("paragraph", "nl", "Door onze redacteur Jan de Vries", ""),
        ("sentence", "de", "Von Max Mustermann", ""),
        ("sentence", "zh", "新华社北京3月5日电 会议今天开幕。", ""),
        ("sentence", "ar", "القاهرة (رويترز) - قال الوزير إن الخطة ستبدأ.", ""),
        ("sentence", "de", "Also gut: CDU, CSU, SPD, FDP, BSW und Merz (CDU) stimmen zu.", None),
        ("paragraph", "zh", "会议今天开幕。代表们讨论了移民政策。", None),
    ],
)
def test_a_neighbour_loses_only_what_names_its_source(unit, language, neighbour, shown):
    assert screened(neighbour, Unit(unit), language) == (neighbour if shown is None else shown)
