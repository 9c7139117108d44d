"""Opening the file that a user names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from core.records.errors import Refusal
from core.study.file import STUDY_SUFFIX, Study
from core.system.files import is_database, is_open_study, is_web_packet
from core.system.imports import on_first_use

with on_first_use():
    from core.exchange import block_sheets, packet_page
    from core.study import packet


def is_packet(path: Path) -> bool:
    """Mail programs rename files, so the content decides, and the name only for a ruined one."""
    if Study.recognises(path):
        return False
    return packet.Packet.recognises(path) or (
        path.suffix == packet.PACKET_SUFFIX and not is_database(path)
    )


def check_name_of_new_study(path: Path) -> None:
    if path.suffix.lower() != STUDY_SUFFIX:
        raise Refusal(f"There is no study at {path}, and a new one's name ends in {STUDY_SUFFIX}.")


def is_evaluators_work(path: Path) -> bool:
    """A packet in any of its formats, which is to be merged and not imported."""
    return (
        is_packet(path)
        or is_web_packet(path)
        or packet_page.is_only_a_page(path)
        or block_sheets.is_sheet_of_a_block(path)
    )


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


@contextmanager
def open_or_pretend(path: Path) -> Iterator[Study]:
    """For a dry run: an empty study that does not last stands in for one that is not there."""
    if path.exists():
        with Study(path, read_only=True) as study:
            yield study
        return
    check_name_of_new_study(path)
    with TemporaryDirectory() as folder, Study.create(Path(folder, path.name)) as study:
        yield study
