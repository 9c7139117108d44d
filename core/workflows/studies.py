"""Opening the file that a user names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.records.errors import Refusal
from core.records.files import is_database, is_open_study
from core.study.file import STUDY_SUFFIX, Study
from core.study.packet import PACKET_SUFFIX, Packet


def is_packet(path: Path) -> bool:
    """Mail programs rename files, so the content decides, and the name only for a ruined one."""
    return Packet.recognises(path) or (path.suffix == PACKET_SUFFIX and not is_database(path))


def check_name_of_new_study(path: Path) -> None:
    if path.suffix.lower() != STUDY_SUFFIX:
        raise Refusal(f"There is no study at {path}, and a new one's name ends in {STUDY_SUFFIX}.")


def is_evaluators_work(path: Path) -> bool:
    """A packet in any of its formats, which is to be merged and not imported."""
    from core.exchange.tables import is_sheet_of_a_block  # the readers are slow to load

    return is_packet(path) or is_sheet_of_a_block(path)


@contextmanager
def open_or_create(path: Path) -> Iterator[Study]:
    """A study that was created for work that then fails is not left behind."""
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Name the study first, as in NAME{STUDY_SUFFIX}.")
    if path.exists():
        with Study(path) as study:
            yield study
        return
    check_name_of_new_study(path)
    study = Study.create(path)
    untouched = study.outside_writes()
    try:
        yield study
    except BaseException:
        is_ours_alone = study.outside_writes() == untouched
        study.close()
        if is_ours_alone and not is_open_study(path):
            path.unlink()
        raise
    study.close()
