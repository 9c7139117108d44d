import tarfile
from collections import Counter

import pytest

from core.base.errors import Refusal
from core.debates.debate import GroundTruth, Side, Stage
from tests.core.corpus.corpora import CONVOTE_FILES, OPENING, read, tar_bytes, write


@pytest.fixture
def recorded(tmp_path):
    [debate], remarks = read(write(tmp_path / "convote.tar.gz", tar_bytes(CONVOTE_FILES)))
    assert remarks.lines() == []
    return debate


def test_speeches_come_in_order_with_their_stage_and_no_answer_in_their_key(recorded):
    assert [(speech.key, speech.stage) for speech in recorded.debate.speeches] == [
        ("007_400002_0001001", Stage.TRANSCRIPT),
        ("007_400001_0001002", Stage.CLASSIFIED),
        ("007_400003_0001003", Stage.REFERENCES),
    ]
    assert recorded.ground_truth == GroundTruth(
        {"400001": Side.OPPOSE, "400002": Side.SUPPORT, "400003": Side.SUPPORT},
        {"400001": "D", "400002": "R"},
    )
    assert (recorded.debate.title, recorded.debate.split) == ("H.R. 12", "test")


def test_a_speech_reads_as_prose(recorded):
    assert recorded.debate.speeches[1].text == (
        "Mr. Speaker, I can't back H.R. 12, the “ferry act.” It costs $5 million in New York—too "
        "much. I yield to the gentleman from Maine (Mr. McAlder)."
    )


def test_a_mention_has_its_place_in_the_text_and_in_the_tokens(recorded):
    speech = recorded.debate.speeches[1]
    [mention] = speech.mentions

    assert speech.text[mention.start : mention.end] == "Mr. McAlder"
    assert speech.tokens[mention.token - 3 :] == ("mr.", "mcalder", ")", ".")
    assert recorded.debate.names == {mention.speaker: "McAlder"}


def test_the_sentence_that_stage_three_drops_is_read_but_not_classified(recorded):
    speech = recorded.debate.speeches[1]
    assert speech.tokens[: speech.classified_length] == tuple(OPENING.split())


def test_the_folder_reads_as_the_archive_does(tmp_path, recorded):
    for name, text in CONVOTE_FILES.items():
        write(tmp_path / "unpacked" / name, text.replace("\n", "\r\n"))
    assert read(tmp_path / "unpacked")[0] == [recorded]

    with pytest.raises(Refusal, match="lacks data_stage_three"):
        read(tmp_path / "unpacked" / "data_stage_one")


@pytest.mark.slow
def test_the_real_corpus_keeps_every_token_of_every_stage(real_data):
    path = real_data / "debates" / "convote_v1.1.tar.gz"
    debates = [recorded.debate for recorded in read(path)[0]]
    speeches = {speech.key: speech for debate in debates for speech in debate.speeches}

    assert Counter(debate.split for debate in debates) == {
        "train": 38,
        "development": 5,
        "test": 10,
    }
    # Five speeches of stage three are missing from the 5,962 of stage two.
    assert [sum(s.stage >= stage for s in speeches.values()) for stage in Stage] == [
        8121,
        5967,
        3857,
    ]
    assert not any("xz4" in speech.text.lower() for speech in speeches.values())
    with tarfile.open(path) as archive:
        for entry in archive:
            if entry.isfile() and "data_stage" in entry.name:
                speech = speeches[entry.name[-26:-8]]
                words = archive.extractfile(entry).read().decode().split()
                kept = speech.classified_length if "three" in entry.name else None
                assert list(speech.tokens[:kept]) == [w for w in words if w[:2] != "xz"]
                if "stage_one" in entry.name:
                    tags = [word[2:8] for word in words if word[:2] == "xz"]
                    assert [mention.speaker for mention in speech.mentions] == tags
