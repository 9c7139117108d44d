import pytest

from core.base.errors import Ambiguity, Refusal
from core.corpus.imports import Doubt
from core.debates.debate import Side
from core.debates.store.debates import debate_keys
from core.importing import import_files
from core.tables.input_files import Omission
from tests.core.corpus.corpora import read, write
from tests.core.debates.readers.sittings import DAY
from tests.core.debates.readers.test_cases import CASES, references, speakers


@pytest.fixture
def ferry(tmp_path):
    [recorded], _ = read(write(tmp_path / "debates2031-05-06a.xml", DAY))
    return recorded


def test_a_heading_starts_a_debate_with_its_motion_and_mover(ferry):
    debate = ferry.debate
    assert (debate.title, debate.date, debate.mover) == ("Ferry Bill", "2031-05-06", "Tessa Quill")
    assert debate.motion == "That the Bill be now read a Second time."
    assert debate.speeches[0].text.endswith("\n\nIt is £5.")


def test_namesakes_stay_apart_and_neither_the_chair_nor_the_clerks_speak(ferry):
    namesakes = ["Una Thorne (3)", "Una Thorne (4)"]
    assert speakers(ferry) == ["Tessa Quill", "Odo Brandt", *namesakes]
    assert ferry.debate.speeches[-1].text == "The hon. Member for East Wend errs."


def test_a_marked_reference_counts_once_and_gives_the_seat(ferry):
    assert references(ferry) == [("Tessa Quill", "the Member for Wend, East (Tessa Quill)")]
    assert ferry.debate.seats == {"Tessa Quill": "Wend, East"}


def test_it_is_scored_on_the_motion_where_a_vote_both_ways_is_none(ferry):
    assert ferry.ground_truth.division == "Division 8 (Ferry Bill)"
    assert ferry.ground_truth.votes == {
        "Tessa Quill": Side.SUPPORT,
        "Odo Brandt": Side.OPPOSE,
        "Una Thorne (3)": Side.SUPPORT,
    }
    assert [(it.ayes, it.noes, it.mover) for it in ferry.divisions] == [
        (2, 3, "Odo Brandt"),
        (4, 2, "Tessa Quill"),
    ]


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ('<!ENTITY pound SYSTEM "beside.txt">', "more than a few characters"),
        ('<!ENTITY a "x"><!ENTITY pound "&a;&a;">', "more than a few characters"),
        (f'<!ENTITY pound "{"x" * 1000}">', "more than a few characters"),
        ('<!ENTITY % pound "x">', "more than a few characters"),
        ('<!ATTLIST p class CDATA "x">', "declares attributes"),
        ("", "not valid XML: undefined entity"),
    ],
    ids=["external", "nested", "long", "parameter", "attribute", "undeclared"],
)
def test_a_dtd_may_only_name_characters(tmp_path, declared, cause):
    write(tmp_path / "beside.txt", "text")
    with pytest.raises(Refusal, match=cause):
        read(write(tmp_path / "day.xml", DAY.replace('<!ENTITY pound "&#163;">', declared)))


def test_a_day_that_is_cut_short_is_refused(tmp_path):
    with pytest.raises(Refusal, match="not valid XML"):
        read(write(tmp_path / "day.xml", DAY[:-100]))


def test_an_amendment_that_is_moved_without_a_speech_has_its_own_mover(tmp_path):
    proposed = "<p>Amendment proposed: 5, leave out clause 2.&#8212;(Tessa Quill.)</p>"
    day = DAY.replace("<p>Question put, That the am", f"{proposed}<p>Question put, That the am")
    [recorded], _ = read(write(tmp_path / "a.xml", day))

    assert recorded.divisions[0].mover == "Tessa Quill"
    assert recorded.debate.speeches[-1].text == "The hon. Member for East Wend errs."


def test_the_lords_divide_on_what_was_last_moved_and_no_speech_holds_the_result(tmp_path):
    quill, voss = (f'person_id="uk.org.publicwhip/person/{id}"' for id in (1, 2))
    day = f"""<publicwhip><major-heading id="lords/2031-05-06a.1">Ferry Bill</major-heading>
        <speech {quill} speakername="Lady Quill"><p>It is short. I beg to move.</p>
          <p>Amendment 1 withdrawn.</p></speech>
        <speech {voss} speakername="Lord Voss"><p>It is fair. I beg to move.</p>
          <p>Division on Amendment 2</p><p>Amendment 2 disagreed.</p></speech>
        <division divnumber="1"><lordlist vote="content"><lord {voss}/></lordlist>
          <lordlist vote="not-content"><lord {quill}/></lordlist></division></publicwhip>"""
    [recorded], _ = read(write(tmp_path / "a.xml", day))

    assert recorded.ground_truth.votes == {"Lord Voss": Side.SUPPORT, "Lady Quill": Side.OPPOSE}
    assert (recorded.debate.mover, recorded.debate.motion) == ("Lord Voss", "Ferry Bill")
    assert all(speech.text.endswith("to move.") for speech in recorded.debate.speeches)


def test_a_division_may_be_for_and_against_and_another_word_is_asked_about(tmp_path):
    [recorded], _ = read(CASES / "for_and_against.xml")
    assert [(it.ayes, it.noes) for it in recorded.divisions] == [(1, 1)]
    assert recorded.ground_truth.votes == {"Ann Roe": "support", "Bo Lee": "oppose"}

    welsh = (CASES / "for_and_against.xml").read_text().replace('"for"', '"o blaid"')
    with pytest.raises(Ambiguity, match="the vote “o blaid”"):
        read(write(tmp_path / "a.xml", welsh))
    assert read(tmp_path / "a.xml", values={"o blaid": "support"})[0] == [recorded]


OLD, NEW = sorted((CASES / "superseded").iterdir())


@pytest.mark.parametrize("imports", [[[OLD.parent]], [[OLD, NEW]], [[NEW, OLD]], [[NEW], [OLD]]])
def test_a_superseded_file_gives_way(study, imports):
    *_, imported = [import_files(study, paths) for paths in imports]

    assert debate_keys(study) == ["2024-03-05b.1.0"]
    assert imported.remarks.left_out == {Omission.SUPERSEDED: [str(OLD)]}


def test_a_superseded_file_alone_is_imported_and_named_when_its_successor_comes(study):
    assert import_files(study, [OLD]).debates == 1
    assert import_files(study, [NEW]).remarks.doubts == {Doubt.TWO_VERSIONS: {"2024-03-05a": 1}}
