"""Creating a study, opening the one that a user names, and changing its codebook."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from core.base.errors import Refusal
from core.base.files import is_open_study, replacing
from core.base.imports import on_first_use
from core.coding.codebook.questions import DEFAULT_CODEBOOK, Question
from core.study.file import STUDY_SUFFIX, Study

with on_first_use():
    from core.coding.codebook import editing
    from core.coding.store import codebook as stored_codebook
    from core.models.store import predictions


def create_study(path: Path) -> Study:
    """A new study with the default codebook. A crash leaves no half-made one."""
    if path.exists():
        raise Refusal(f"{path} already exists. Open it, or choose another name.")
    with replacing(path) as draft, Study.create_empty(draft) as study, study.transaction():
        study.set_setting("uid", uuid.uuid4().hex)
        stored_codebook.store_codebook(study, DEFAULT_CODEBOOK)
    return Study(path)


def check_name_of_new_study(path: Path) -> None:
    if path.suffix.lower() != STUDY_SUFFIX:
        raise Refusal(f"There is no study at {path}, and a new one's name ends in {STUDY_SUFFIX}.")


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
    study = create_study(path)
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
    with temporary_study(path.name) as study:
        yield study


@contextmanager
def temporary_study(name: str = f"files{STUDY_SUFFIX}") -> Iterator[Study]:
    with TemporaryDirectory() as folder, create_study(Path(folder, name)) as study:
        yield study


def set_codebook(
    study: Study,
    questions: Sequence[Question],
    renames: Mapping[int, Mapping[str, str]] | None = None,
) -> list[str]:
    """Change the codebook, drop predictions that no longer fit it, and say what that did.

    `renames` says, by a question's id, what its old labels become.
    """
    with study.transaction():
        before = stored_codebook.load_codebook(study)
        changes = editing.change_codebook(study, questions, renames or {})
        if predictions.drop_unfitting(study, before, stored_codebook.load_codebook(study)):
            changes.append("Predictions in the old labels were removed. Run the models again.")
    return changes
